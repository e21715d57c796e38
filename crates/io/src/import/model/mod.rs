//! Models, from Wavefront OBJ or glTF. Each reader gives triangles and materials, and the normals
//! that a file lacks are made afterwards.

mod gltf;
mod mtl;
mod normals;
mod obj;
mod polygon;
mod statements;
mod textures;
mod types;
mod wavefront;

use std::io::Read;

use glam::Vec3;

pub use types::{Model, ModelPart, ModelVertex, Transparency, Wrap};

use super::source::Source;
use crate::diagnostic::Result;
use crate::import::Location;

const MAX_BYTES: u64 = 1 << 30;
pub(super) const MAX_TRIANGLES: u64 = 12_000_000;
/// Larger numbers would overflow when they are squared or multiplied together.
pub(super) const MAX_MAGNITUDE: f32 = 1e15;
/// The colour of a material that gives none.
const PLAIN: Vec3 = Vec3::splat(0.7);
const DEFAULT_ROUGHNESS: f32 = 0.7;

/// Reads a model with its materials. What is missing goes to `notices`.
pub fn model(location: &Location, notices: &mut Vec<String>) -> Result<Model> {
    if let Some(model) = super::packed::read_model(location)? {
        return Ok(model);
    }
    let source = Source::new(location)?;
    let mut model = Model { sources: vec![location.clone()], ..Model::default() };
    match source.extension().as_str() {
        "obj" => wavefront::read(&source, &mut model, notices)?,
        "gltf" | "glb" => gltf::read(&source, &mut model, notices)?,
        _ => {
            let remedy = "export it as .glb, .gltf or Wavefront .obj";
            return Err(source.error(format!("this kind of model is not read; {remedy}")));
        }
    }
    if model.indices.is_empty() {
        return Err(source.error("it has no faces that can be seen; export it as a polygon mesh"));
    }
    let positions = || model.vertices.iter().map(|vertex| Vec3::from(vertex.position));
    model.bounds = [positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max)];
    normals::generate_missing(&mut model.vertices, &mut model.indices);
    Ok(model)
}

fn check_bytes(source: &Source, bytes: u64) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(source.error(format!(
            "{bytes} bytes is past the limit of 1 GiB for a model; simplify or split it"
        )));
    }
    Ok(())
}

fn check_triangles(source: &Source, triangles: u64) -> Result<()> {
    if triangles > MAX_TRIANGLES {
        return Err(source.error(format!(
            "{triangles} triangles is past the limit of 12 million for a model; simplify it"
        )));
    }
    Ok(())
}

fn whole_file(source: &Source) -> Result<Vec<u8>> {
    check_bytes(source, source.length)?;
    let mut bytes = Vec::with_capacity(source.length as usize);
    source
        .open()?
        .take(MAX_BYTES)
        .read_to_end(&mut bytes)
        .map_err(|cause| source.damaged(cause))?;
    Ok(bytes)
}
