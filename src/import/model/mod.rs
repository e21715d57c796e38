//! Wavefront OBJ models. The text is checked and tidied for tobj, which indexes the vertices;
//! polygons are then cut into triangles, missing normals made, and materials and textures read.

mod mtl;
mod normals;
mod obj;
mod polygon;
mod statements;
mod textures;

use glam::{Vec2, Vec3};

use super::source::Source;
use super::{Model, ModelPart, ModelVertex};
use crate::diagnostic::Result;
use crate::scene::Location;
use mtl::Material;
use textures::Textures;

const MAX_BYTES: u64 = 1 << 30;
/// The colour of a material that gives none.
const PLAIN: Vec3 = Vec3::splat(0.7);

/// Reads an OBJ file with its materials. What is missing goes to `notices`.
pub(crate) fn model(location: &Location, notices: &mut Vec<String>) -> Result<Model> {
    let source = Source::new(location)?;
    if source.extension() != "obj" {
        return Err(source.error("this kind of model is not read; export it as Wavefront .obj"));
    }
    let obj = obj::read(&source)?;
    let mut model = Model {
        bounds: [Vec3::INFINITY, Vec3::NEG_INFINITY],
        sources: vec![location.clone()],
        ..Model::default()
    };
    let materials = mtl::for_meshes(&source, &obj, &mut model.sources, notices);
    let mut textures = Textures::default();
    for ((_, mesh), material) in obj.meshes.into_iter().zip(materials) {
        let start = model.indices.len() as u32;
        append(&mut model, &mesh, &material);
        let indices = start..model.indices.len() as u32;
        if !indices.is_empty() {
            model.parts.push(part(indices, &material, &mut textures, notices));
        }
    }
    if model.indices.is_empty() {
        return Err(source.error("it has no faces with any area; export it as a polygon mesh"));
    }
    normals::generate_missing(&mut model.vertices, &mut model.indices);
    model.images = textures.images;
    model.sources.extend(textures.sources);
    Ok(model)
}

fn whole_text(source: &Source) -> Result<String> {
    if source.length > MAX_BYTES {
        return Err(source.error(format!(
            "{} bytes is past the limit of 1 GiB for a model; simplify or split it",
            source.length
        )));
    }
    source.text(MAX_BYTES)
}

fn append(model: &mut Model, mesh: &tobj::Mesh, material: &Material) {
    let base = model.vertices.len() as u32;
    let maps = [&material.color_map, &material.alpha_map, &material.normal_map, &material.bump_map];
    let (uv_scale, uv_offset) =
        maps.into_iter().flatten().next().map_or((Vec2::ONE, Vec2::ZERO), |m| (m.scale, m.offset));
    let positions = mesh.positions.as_chunks::<3>().0;
    let attributes = mesh.normals.as_chunks::<3>().0.iter().zip(mesh.texcoords.as_chunks::<2>().0);
    for (&position, (&normal, &uv)) in positions.iter().zip(attributes) {
        let [least, greatest] = model.bounds;
        model.bounds = [least.min(position.into()), greatest.max(position.into())];
        model.vertices.push(ModelVertex {
            position,
            normal: Vec3::from(normal).normalize_or_zero().into(),
            uv: (Vec2::from(uv) * uv_scale + uv_offset).into(),
        });
    }
    // tobj lists no corner counts when all are 3.
    let mut counts = mesh.face_arities.iter().map(|&count| count as usize);
    let mut rest = &mesh.indices[..];
    let mut corners = Vec::new();
    while let Some((face, later)) = rest.split_at_checked(counts.next().unwrap_or(3)) {
        corners.clear();
        corners.extend(face.iter().map(|&index| Vec3::from(positions[index as usize]).as_dvec3()));
        polygon::triangulate(&corners, |triangle| {
            model.indices.extend(triangle.map(|corner| base + face[corner]));
        });
        rest = later;
    }
}

fn part(
    indices: std::ops::Range<u32>,
    material: &Material,
    textures: &mut Textures,
    notices: &mut Vec<String>,
) -> ModelPart {
    let color_map = textures.color(material, notices);
    // Maya writes a black Kd beside a texture, meaning that the texture alone counts.
    let stated = material.color.filter(|&c| c != Vec3::ZERO || material.color_map.is_none());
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
