//! Adds a glTF primitive to a model. A part has one colour, emission and transparency, so where
//! vertex colours or textures vary those, the triangles are sorted into a part for each tint.

use std::collections::BTreeMap;

use glam::{DMat3, DMat4, DVec3, DVec4, Vec2, Vec3, Vec4};

use super::accessor::optional;
use super::geometry::Geometry;
use super::materials::{Alpha, Material};
use super::nodes::Placement;
use crate::diagnostic::Result;
use crate::import::model::MAX_MAGNITUDE;
use crate::import::source::Source;
use crate::import::{Model, ModelPart, ModelVertex, Transparency};
use crate::math::{linear_from_srgb, srgb_from_linear};
use foldhash::HashMap;

const TINT_STEPS: f32 = 63.0;

/// The factors by which a triangle differs from its material, from 0 to `TINT_STEPS`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Tint {
    /// In sRGB, as is the next.
    color: [u8; 3],
    emission: [u8; 3],
    alpha: u8,
    transmission: u8,
    /// Whether the colour texture is partly transparent on it, and no mere cut-out.
    has_soft_alpha: bool,
}

pub(super) fn add(
    source: &Source,
    geometry: &Geometry,
    placements: &[Placement],
    material: &Material,
    model: &mut Model,
) -> Result<()> {
    let mut by_tint: BTreeMap<Tint, Vec<[u32; 3]>> = BTreeMap::new();
    for &triangle in &geometry.triangles {
        by_tint.entry(Tint::of(geometry, material, triangle)?).or_default().push(triangle);
    }
    for (tint, triangles) in by_tint {
        let Some(mut part) = tint.part(material) else { continue };
        part.indices.start = model.indices.len() as u32;
        for transform in placements.iter().flat_map(Placement::transforms) {
            add_copy(source, (geometry, material), &triangles, transform?, model)?;
        }
        part.indices.end = model.indices.len() as u32;
        model.parts.extend((!part.indices.is_empty()).then_some(part));
    }
    Ok(())
}

/// Leaves out the triangles that have no area.
fn add_copy(
    source: &Source,
    (geometry, material): (&Geometry, &Material),
    triangles: &[[u32; 3]],
    transform: DMat4,
    model: &mut Model,
) -> Result<()> {
    let [x, y, z] = [0, 1, 2].map(|axis| transform.col(axis).truncate());
    let is_mirrored = x.cross(y).dot(z) < 0.0;
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let normal_transform = if is_mirrored { -cofactors } else { cofactors };
    let position = |index| {
        let local = optional(&geometry.positions, index, [0.0; 3])?;
        let position = transform.transform_point3(local.into());
        match position.abs().cmple(DVec3::splat(MAX_MAGNITUDE.into())).all() {
            true => Ok(position),
            false => Err(source.damaged(format!("a vertex is at {position}"))),
        }
    };
    let mut numbers = HashMap::default();
    for &[a, b, c] in triangles {
        let triangle = if is_mirrored { [a, c, b] } else { [a, b, c] };
        let [a, b, c] = triangle.map(position);
        let corners @ [a, b, c] = [a?, b?, c?];
        if (b - a).cross(c - a) == DVec3::ZERO {
            continue;
        }
        for (index, position) in triangle.into_iter().zip(corners) {
            let next = model.vertices.len() as u32;
            let number = *numbers.entry(index).or_insert(next);
            if number == next {
                let normal = DVec3::from(optional(&geometry.normals, index, [0.0; 3])?);
                let uv = uv(geometry, material, index)?;
                model.vertices.push(ModelVertex {
                    position: position.as_vec3().into(),
                    normal: (normal_transform * normal).normalize_or_zero().as_vec3().into(),
                    uv: [uv.x, 1.0 - uv.y],
                });
            }
            model.indices.push(number);
        }
    }
    Ok(())
}

/// From the top left of the image.
fn uv(geometry: &Geometry, material: &Material, index: u32) -> Result<Vec2> {
    let uv = optional(&geometry.uvs, index, [0.0; 2])?.map(|number| number as f32);
    let uv = material.uv_transform.transform_point2(uv.into());
    Ok(if uv.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all() { uv } else { Vec2::ZERO })
}

impl Tint {
    fn of(geometry: &Geometry, material: &Material, triangle: [u32; 3]) -> Result<Self> {
        let mut color = Vec4::ONE;
        if geometry.colors.is_some() {
            let [a, b, c] =
                triangle.map(|it| optional(&geometry.colors, it, [1.0; 4]).map(DVec4::from));
            let mean = ((a? + b? + c?) / 3.0).as_vec4();
            color = mean.truncate().map(srgb_from_linear).extend(mean.w);
        }
        let maps = [&material.emission_map, &material.transmission_map, &material.alpha_map];
        let mut uvs = [Vec2::ZERO; 3];
        if maps.iter().any(|map| map.is_some()) {
            let [a, b, c] = triangle.map(|index| uv(geometry, material, index));
            uvs = [a?, b?, c?];
        }
        let [emission, transmission] = [maps[0], maps[1]].map(|map| {
            let centre = uvs.iter().sum::<Vec2>() / 3.0;
            map.as_ref().map_or(Vec4::ONE, |map| material.texel(map, centre))
        });
        let steps = |factor: f32| (factor.min(1.0) * TINT_STEPS).round() as u8;
        Ok(Self {
            color: color.truncate().to_array().map(steps),
            emission: emission.truncate().to_array().map(steps),
            alpha: steps(if matches!(material.alpha, Alpha::Blend(_)) { color.w } else { 1.0 }),
            transmission: steps(transmission.x),
            has_soft_alpha: maps[2]
                .as_ref()
                .is_some_and(|map| is_soft(uvs, |uv| material.texel(map, uv).w)),
        })
    }

    /// With no indices yet. None if it is invisible.
    fn part(&self, material: &Material) -> Option<ModelPart> {
        let share = |steps: u8| f32::from(steps) / TINT_STEPS;
        let linear = |steps: [u8; 3]| Vec3::from(steps.map(share).map(linear_from_srgb));
        let alpha = match material.alpha {
            Alpha::Opaque => 1.0,
            Alpha::Mask(cutoff) => f32::from(cutoff <= 1.0),
            Alpha::Blend(factor) => factor * share(self.alpha),
        };
        let transmission = material.transmission * share(self.transmission);
        let transparency = Transparency { alpha, transmission };
        transparency.is_visible().then(|| ModelPart {
            indices: 0..0,
            color: (material.color * linear(self.color)).map(srgb_from_linear),
            emission: material.emission * linear(self.emission),
            roughness: material.roughness,
            color_map: material.color_map,
            normal_map: material.normal_map,
            wrap: material.wrap,
            transparency: (self.has_soft_alpha || !transparency.is_opaque())
                .then_some(transparency),
        })
    }
}

/// Whether much of a triangle is partly transparent. Exporters mark leaves and fences as blended
/// too, but those are better cut out: they then have depth and cast shadows.
fn is_soft([a, b, c]: [Vec2; 3], alpha_at: impl Fn(Vec2) -> f32) -> bool {
    const SAMPLES: u8 = 16;
    /// The R2 sequence (Roberts 2018).
    const STEP: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
    let (mut partial, mut solid) = (0, 0);
    for sample in 0..SAMPLES {
        let at = (STEP * f32::from(sample) + 0.3).fract();
        let at = if at.element_sum() > 1.0 { 1.0 - at } else { at };
        match alpha_at(a + (b - a) * at.x + (c - a) * at.y) {
            ..0.02 => {}
            0.02..0.95 => partial += 1,
            _ => solid += 1,
        }
    }
    partial > solid && partial >= SAMPLES / 4
}
