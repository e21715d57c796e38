//! Makes a model of an OBJ file and its materials: a part for each material, with a vertex for each
//! combination of position, texture coordinate and normal that its faces use.

use glam::{Vec2, Vec3};

use super::mtl::{self, Material};
use super::obj::{self, Obj};
use super::textures::Textures;
use super::{PLAIN, polygon};
use crate::diagnostic::Result;
use crate::import::source::Source;
use crate::import::{Model, ModelPart, Transparency};

pub(super) fn read(source: &Source, model: &mut Model, notices: &mut Vec<String>) -> Result<()> {
    let obj = obj::read(source)?;
    let materials = mtl::for_groups(source, &obj, &mut model.sources, notices);
    let mut textures = Textures::default();
    let mut numbers = vec![None; obj.vertex_count()];
    for (group, material) in obj.groups.iter().zip(materials) {
        let transparency = Transparency { alpha: material.alpha, transmission: 0.0 };
        if !transparency.is_visible() {
            continue;
        }
        let start = model.indices.len() as u32;
        add_faces(model, (&obj, &group.faces), &material, &mut numbers)
            .map_err(|cause| source.error(cause))?;
        let indices = start..model.indices.len() as u32;
        if !indices.is_empty() {
            model.parts.push(part(indices, &material, transparency, &mut textures, notices));
        }
    }
    model.images = textures.images;
    model.sources.extend(textures.sources);
    Ok(())
}

/// `numbers` has the latest copy in the model of each of the file's vertices. Parts share none.
fn add_faces(
    model: &mut Model,
    (obj, faces): (&Obj, &[std::ops::Range<u32>]),
    material: &Material,
    numbers: &mut [Option<u32>],
) -> Result<(), String> {
    let (scale, offset) =
        material.first_map().map_or((Vec2::ONE, Vec2::ZERO), |map| (map.scale, map.offset));
    let first = model.vertices.len() as u32;
    let (mut corners, mut positions) = (Vec::new(), Vec::new());
    for face in faces {
        corners.clear();
        positions.clear();
        for index in obj.corners(face) {
            let number = numbers[index].filter(|&number| number >= first).unwrap_or_else(|| {
                let mut vertex = obj.vertex(index);
                vertex.uv = (Vec2::from(vertex.uv) * scale + offset).into();
                model.vertices.push(vertex);
                model.vertices.len() as u32 - 1
            });
            numbers[index] = Some(number);
            corners.push(number);
            positions.push(Vec3::from(model.vertices[number as usize].position).as_dvec3());
        }
        polygon::triangulate(&positions, |triangle| {
            model.indices.extend(triangle.map(|corner| corners[corner]));
        })?;
    }
    Ok(())
}

fn part(
    indices: std::ops::Range<u32>,
    material: &Material,
    transparency: Transparency,
    textures: &mut Textures,
    notices: &mut Vec<String>,
) -> ModelPart {
    let color_map = textures.color(material, notices);
    // Maya writes a black Kd beside a texture, meaning that the texture alone counts.
    let is_replaced = |color| material.color_map.is_some() && color == Vec3::ZERO;
    let stated = material.color.filter(|&color| !is_replaced(color));
    let is_textured = color_map.is_some() && material.color_map.is_some();
    ModelPart {
        indices,
        color: stated.unwrap_or(if is_textured { Vec3::ONE } else { PLAIN }),
        emission: material.emission,
        roughness: material.roughness,
        color_map,
        normal_map: textures.normal(material, notices),
        wrap: [material.first_map().map(|map| map.wrap).unwrap_or_default(); 2],
        transparency: (!transparency.is_opaque()).then_some(transparency),
    }
}
