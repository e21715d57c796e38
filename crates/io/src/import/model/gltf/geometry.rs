//! A primitive's triangles and vertex attributes, from accessors or from a Draco stream.

use std::collections::BTreeMap;

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};
use serde::Deserialize;

use super::accessor::Accessor;
use super::file::File;
use crate::diagnostic::Result;
use crate::import::model::{MAX_BYTES, MAX_TRIANGLES};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Draco {
    buffer_view: Index<json::buffer::View>,
    /// Each one's number in the stream.
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

pub(super) struct Geometry<'a> {
    pub triangles: Vec<[u32; 3]>,
    pub positions: Option<Accessor<'a>>,
    pub normals: Option<Accessor<'a>>,
    pub uvs: Option<Accessor<'a>>,
    pub colors: Option<Accessor<'a>>,
}

/// As the file declares it. Points and lines have none.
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

impl<'a> Geometry<'a> {
    pub(super) fn read(file: &'a File, primitive: &Primitive, uv_set: u32) -> Result<Self> {
        let extensions = primitive.extensions.as_ref().map(|it| &it.others);
        let draco = file.extension::<Draco>(extensions, &[DRACO])?;
        let draco = draco.map(|it| decode(file, it.buffer_view).map(|mesh| (mesh, it.attributes)));
        let draco = draco.transpose()?;
        let attribute = |semantic| -> Result<_> {
            let name = Valid(semantic);
            let Some(&index) = primitive.attributes.get(&name) else { return Ok(None) };
            let accessor = Accessor::new(file, index)?;
            let Some((mesh, &number)) =
                draco.as_ref().and_then(|it| Some((&it.0, it.1.get(&name)?)))
            else {
                return Ok(Some(accessor));
            };
            let values = mesh.attribute_by_unique_id(number).ok_or_else(|| {
                file.source.damaged(format!("its Draco stream has no attribute {number}"))
            })?;
            Ok(Some(accessor.with_values(values, mesh.num_points())))
        };
        Ok(Self {
            triangles: match &draco {
                Some((mesh, _)) => mesh.faces().iter().map(|face| face.map(|it| it.0)).collect(),
                None => triangles(file, primitive)?,
            },
            positions: attribute(Semantic::Positions)?,
            normals: attribute(Semantic::Normals)?,
            uvs: attribute(Semantic::TexCoords(uv_set))?,
            colors: attribute(Semantic::Colors(0))?,
        })
    }
}

fn decode(file: &File, view: Index<json::buffer::View>) -> Result<draco_core::Mesh> {
    let limits = DecodeLimits::default()
        .with_max_faces(MAX_TRIANGLES)
        .with_max_points(3 * MAX_TRIANGLES)
        .with_max_decoded_bytes(MAX_BYTES);
    let mut stream = DecoderBuffer::new(file.view(view)?).with_limits(limits);
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new()
        .decode(&mut stream, &mut mesh)
        .map_err(|cause| file.source.damaged(format!("Draco: {cause}")))?;
    Ok(mesh)
}

fn triangles(file: &File, primitive: &Primitive) -> Result<Vec<[u32; 3]>> {
    let indices = primitive.indices.map(|indices| Accessor::new(file, indices)).transpose()?;
    let index = |corner: usize| match &indices {
        Some(indices) => indices.get(corner, [0.0]).map(|[index]| index as u32),
        None => Ok(corner as u32),
    };
    let triangle = |number: usize| {
        let [a, b, c] = match primitive.mode {
            Valid(Mode::TriangleStrip) => {
                [number, number + 1 + number % 2, number + 2 - number % 2]
            }
            Valid(Mode::TriangleFan) => [0, number + 1, number + 2],
            _ => [3 * number, 3 * number + 1, 3 * number + 2],
        };
        Ok([index(a)?, index(b)?, index(c)?])
    };
    (0..triangle_count(file, primitive)? as usize).map(triangle).collect()
}
