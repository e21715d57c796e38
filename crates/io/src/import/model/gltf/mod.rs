//! glTF 2.0, as text or binary: the meshes of its scene, placed by their nodes, in their rest pose.

mod accessor;
mod file;
mod geometry;
mod materials;
mod meshopt;
mod nodes;
mod primitive;

use gltf::json::{Index, Mesh};

use super::check_triangles;
use crate::diagnostic::Result;
use crate::import::Model;
use crate::import::source::Source;
use file::File;
use geometry::{Geometry, triangle_count};
use materials::Materials;
use nodes::Placement;

pub(super) fn read(source: &Source, model: &mut Model, notices: &mut Vec<String>) -> Result<()> {
    let bytes = super::whole_file(source)?;
    let file = File::open(source, &bytes, &mut model.sources)?;
    let placements = nodes::placements(&file)?;
    let (mut drawn, mut triangles) = (Vec::new(), 0_u64);
    for (&mesh, placements) in &placements {
        let copies = placements.iter().map(Placement::count).fold(0, u64::saturating_add);
        for primitive in &file.get(Index::<Mesh>::new(mesh))?.primitives {
            let count = triangle_count(&file, primitive)?.saturating_mul(copies);
            triangles = triangles.saturating_add(count);
            drawn.extend((count > 0).then_some((primitive, placements, copies)));
        }
    }
    check_triangles(source, triangles)?;

    let (mut materials, mut triangles) = (Materials::new(&file), 0);
    for (primitive, placements, copies) in drawn {
        let material = materials.get(primitive.material, notices)?;
        let geometry = Geometry::read(&file, primitive, material.uv_set)?;
        // A Draco stream may hold more than was declared.
        triangles += geometry.triangles.len() as u64 * copies;
        check_triangles(source, triangles)?;
        primitive::add(source, &geometry, placements, &material, model)?;
    }
    model.images = materials.images;
    Ok(())
}
