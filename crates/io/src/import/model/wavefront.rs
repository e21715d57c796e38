//! Makes a model of an OBJ file and its materials: a part for each material, with a vertex for each
//! combination of position, texture coordinate and normal that its faces use.

use glam::{Vec2, Vec3};

use super::mtl::{self, Material};
use super::obj::{self, Attributes, Group};
use super::textures::Textures;
use super::{PLAIN, polygon};
use crate::diagnostic::Result;
use crate::import::source::Source;
use crate::import::{Model, ModelPart, ModelVertex};
use foldhash::HashMap;

pub(super) fn read(source: &Source, model: &mut Model, notices: &mut Vec<String>) -> Result<()> {
    let obj = obj::read(source)?;
    let materials = mtl::for_groups(source, &obj, &mut model.sources, notices);
    let mut textures = Textures::default();
    let mut first_uses = vec![None; obj.attributes.positions.len()];
    for (group, material) in obj.groups.into_iter().zip(materials) {
        let start = model.indices.len() as u32;
        let corners = add_vertices(model, &group, &obj.attributes, &material, &mut first_uses);
        drop(group.corners);
        add_faces(model, &corners, &group.sides).map_err(|cause| source.error(cause))?;
        let indices = start..model.indices.len() as u32;
        if !indices.is_empty() {
            model.parts.push(part(indices, &material, &mut textures, notices));
        }
    }
    model.images = textures.images;
    model.sources.extend(textures.sources);
    Ok(())
}

/// Gives each corner's vertex. Most positions have only one, so `first_uses` holds each one's first
/// in the group, with its other two indices, and spares the hashing.
fn add_vertices(
    model: &mut Model,
    group: &Group,
    attributes: &Attributes,
    material: &Material,
    first_uses: &mut [Option<(u32, [u32; 2])>],
) -> Vec<u32> {
    let maps = [&material.color_map, &material.alpha_map, &material.normal_map, &material.bump_map];
    let (uv_scale, uv_offset) =
        maps.into_iter().flatten().next().map_or((Vec2::ONE, Vec2::ZERO), |m| (m.scale, m.offset));
    let base = model.vertices.len() as u32;
    let mut add = |corner| {
        let (position, uv, normal) = attributes.of(corner);
        model.vertices.push(ModelVertex {
            position: position.into(),
            normal: normal.normalize_or_zero().into(),
            uv: (uv * uv_scale + uv_offset).into(),
        });
        model.vertices.len() as u32 - 1
    };
    let mut later_uses = HashMap::default();
    let vertex = |&corner: &[u32; 3]| {
        let [position, rest @ ..] = corner;
        let first_use = &mut first_uses[position as usize - 1];
        match first_use.filter(|&(vertex, _)| vertex >= base) {
            Some((vertex, first)) if first == rest => vertex,
            Some(_) => *later_uses.entry(corner).or_insert_with(|| add(corner)),
            None => first_use.insert((add(corner), rest)).0,
        }
    };
    group.corners.iter().map(vertex).collect()
}

fn add_faces(model: &mut Model, mut corners: &[u32], sides: &[u32]) -> Result<(), String> {
    let mut places = Vec::new();
    for &count in sides {
        let face;
        (face, corners) = corners.split_at(count as usize);
        let place = |&index: &u32| Vec3::from(model.vertices[index as usize].position).as_dvec3();
        places.clear();
        places.extend(face.iter().map(place));
        polygon::triangulate(&places, |triangle| {
            model.indices.extend(triangle.map(|corner| face[corner]));
        })?;
    }
    Ok(())
}

fn part(
    indices: std::ops::Range<u32>,
    material: &Material,
    textures: &mut Textures,
    notices: &mut Vec<String>,
) -> ModelPart {
    let color_map = textures.color(material, notices);
    // Maya writes a black Kd beside a texture, meaning that the texture alone counts.
    let is_replaced = |color| material.color_map.is_some() && color == Vec3::ZERO;
    let stated = material.color().filter(|&color| !is_replaced(color));
    let is_textured = color_map.is_some() && material.color_map.is_some();
    ModelPart {
        indices,
        color: stated.unwrap_or(if is_textured { Vec3::ONE } else { PLAIN }),
        emission: material.emission,
        roughness: material.roughness(),
        color_map,
        normal_map: textures.normal(material, notices),
    }
}
