//! The triangles of a glTF primitive. A part has one colour and one emission, so where vertex
//! colours or a glowing texture vary them, the triangles are sorted into a part for each tint.

use std::collections::BTreeMap;

use glam::{DMat3, DMat4, DVec3, Vec2, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::file::{Accessor, File};
use super::materials::Material;
use crate::diagnostic::Result;
use crate::import::model::MAX_MAGNITUDE;
use crate::import::{Model, ModelPart, ModelVertex};
use crate::math::{linear_from_srgb, srgb_from_linear};
use foldhash::HashMap;

/// The sRGB factors of a triangle's colour and of its emission, from 0 to `TINT_STEPS`.
type Tint = [[u8; 3]; 2];
const TINT_STEPS: f32 = 63.0;

/// Points and lines have none.
pub(super) fn triangle_count(file: &File, primitive: &Primitive) -> Result<u64> {
    let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
        return Ok(0);
    };
    let corners = file.get(primitive.indices.unwrap_or(positions))?.count.0;
    Ok(match primitive.mode {
        Valid(Mode::Triangles) => corners / 3,
        Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
        _ => 0,
    })
}

pub(super) fn add(
    file: &File,
    primitive: &Primitive,
    transform: DMat4,
    material: &Material,
    model: &mut Model,
) -> Result<()> {
    let attribute =
        |name| primitive.attributes.get(&Valid(name)).map(|&it| file.accessor(it)).transpose();
    let Some(positions) = attribute(Semantic::Positions)? else { return Ok(()) };
    let [x, y, z] = [0, 1, 2].map(|axis| transform.col(axis).truncate());
    let is_mirrored = x.cross(y).dot(z) < 0.0;
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let vertices = Vertices {
        file,
        positions,
        normals: attribute(Semantic::Normals)?,
        uvs: attribute(Semantic::TexCoords(material.uv_set))?,
        colors: attribute(Semantic::Colors(0))?,
        transform,
        normal_transform: if is_mirrored { -cofactors } else { cofactors },
        material,
    };
    let indices = primitive.indices.map(|indices| file.accessor(indices)).transpose()?;
    let index = |corner: usize| match &indices {
        Some(indices) => indices.get(corner, [0.0]).map(|[index]| index as u32),
        None => Ok(corner as u32),
    };

    let mut by_tint: BTreeMap<Tint, Vec<[u32; 3]>> = BTreeMap::new();
    for number in 0..triangle_count(file, primitive)? as usize {
        let [a, b, c] = match primitive.mode {
            Valid(Mode::TriangleStrip) => {
                [number, number + 1 + number % 2, number + 2 - number % 2]
            }
            Valid(Mode::TriangleFan) => [0, number + 1, number + 2],
            _ => [3 * number, 3 * number + 1, 3 * number + 2],
        }
        .map(index);
        let triangle = if is_mirrored { [a?, c?, b?] } else { [a?, b?, c?] };
        let [a, b, c] = triangle.map(|index| vertices.position(index));
        let (a, b, c) = (a?, b?, c?);
        if (b - a).cross(c - a) != DVec3::ZERO {
            by_tint.entry(vertices.tint(triangle)?).or_default().push(triangle);
        }
    }
    for (tint, triangles) in by_tint {
        let (start, mut numbers) = (model.indices.len() as u32, HashMap::default());
        for index in triangles.into_iter().flatten() {
            let next = model.vertices.len() as u32;
            let number = *numbers.entry(index).or_insert(next);
            if number == next {
                model.vertices.push(vertices.vertex(index)?);
            }
            model.indices.push(number);
        }
        let [color, glow] = tint.map(|steps| Vec3::from(steps.map(f32::from)) / TINT_STEPS);
        model.parts.push(ModelPart {
            indices: start..model.indices.len() as u32,
            color: (material.color * color.map(linear_from_srgb)).map(srgb_from_linear),
            emission: material.emission * glow.map(linear_from_srgb),
            roughness: material.roughness,
            color_map: material.color_map,
            normal_map: material.normal_map,
        });
    }
    Ok(())
}

struct Vertices<'a> {
    file: &'a File<'a>,
    positions: Accessor<'a>,
    normals: Option<Accessor<'a>>,
    uvs: Option<Accessor<'a>>,
    colors: Option<Accessor<'a>>,
    transform: DMat4,
    normal_transform: DMat3,
    material: &'a Material,
}

impl Vertices<'_> {
    fn position(&self, index: u32) -> Result<DVec3> {
        let position =
            self.transform.transform_point3(self.positions.get(index as usize, [0.0; 3])?.into());
        if !position.abs().cmple(DVec3::splat(MAX_MAGNITUDE.into())).all() {
            return Err(self.file.source.damaged(format!("a vertex is at {position}")));
        }
        Ok(position)
    }

    /// From the top left of the image.
    fn uv(&self, index: u32) -> Result<Vec2> {
        let uv = optional(&self.uvs, index, [0.0; 2])?.map(|number| number as f32);
        let uv = self.material.uv_transform.transform_point2(uv.into());
        Ok(if uv.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all() { uv } else { Vec2::ZERO })
    }

    fn vertex(&self, index: u32) -> Result<ModelVertex> {
        let normal = self.normal_transform * DVec3::from(optional(&self.normals, index, [0.0; 3])?);
        let uv = self.uv(index)?;
        Ok(ModelVertex {
            position: self.position(index)?.as_vec3().into(),
            normal: normal.normalize_or_zero().as_vec3().into(),
            uv: [uv.x, 1.0 - uv.y],
        })
    }

    fn tint(&self, triangle: [u32; 3]) -> Result<Tint> {
        let [mut color, mut glow] = [Vec3::ONE; 2];
        if self.colors.is_some() {
            let [a, b, c] =
                triangle.map(|index| optional(&self.colors, index, [1.0; 3]).map(DVec3::from));
            color = ((a? + b? + c?) / 3.0).as_vec3().map(srgb_from_linear);
        }
        if let Some(map) = &self.material.glow_map {
            let [a, b, c] = triangle.map(|index| self.uv(index));
            let size = glam::UVec2::from(map.dimensions());
            let texel =
                (((a? + b? + c?) / 3.0).fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
            glow = Vec3::from_slice(&map[texel.into()].0.map(f32::from)) / 255.0;
        }
        let steps = |factor: f32| (factor.min(1.0) * TINT_STEPS).round() as u8;
        Ok([color, glow].map(|factors| factors.to_array().map(steps)))
    }
}

fn optional<const N: usize>(
    list: &Option<Accessor>,
    index: u32,
    absent: [f64; N],
) -> Result<[f64; N]> {
    list.as_ref().map_or(Ok(absent), |list| list.get(index as usize, absent))
}
