//! Binary glTF 2.0: a node, a mesh and a material for each sheet, over one buffer that holds each
//! sheet's interleaved vertices and then its indices. Vertex colours are white, with shore alpha.

use std::io::{self, Write};

use glam::Vec3;
use serde_json::{Value, json};

use super::{GENERATOR, Sheet, Vertex, write_floats};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34_962;
const ELEMENT_ARRAY_BUFFER: u32 = 34_963;

/// Each attribute's name and its number of floats, in the order written.
const ATTRIBUTES: [(&str, usize); 4] =
    [("POSITION", 3), ("NORMAL", 3), ("TEXCOORD_0", 2), ("COLOR_0", 4)];
const VERTEX_BYTES: usize = 48;
/// The file's header and those of its two chunks.
const HEADER_BYTES: usize = 12 + 8 + 8;

pub(super) fn write(sheets: &[Sheet], file: &mut dyn Write) -> io::Result<()> {
    let mut buffer = Buffer::default();
    let mut json = document(sheets, &mut buffer).to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| {
        let too_large = |_| io::Error::other("a .glb holds at most 4 GiB, so use .ply");
        u32::try_from(number).map(u32::to_le_bytes).map_err(too_large)
    };
    let length = HEADER_BYTES + json.len() + buffer.length;
    file.write_all(
        [*b"glTF", word(2)?, word(length)?, word(json.len())?, *b"JSON"].as_flattened(),
    )?;
    file.write_all(&json)?;
    file.write_all([word(buffer.length)?, *b"BIN\0"].as_flattened())?;
    for sheet in sheets {
        for &Vertex { position: p, normal: n, uv, alpha } in &sheet.vertices {
            write_floats(file, [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, 1.0, 1.0, 1.0, alpha])?;
        }
        for triangle in sheet.triangles() {
            file.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
        }
    }
    Ok(())
}

fn document(sheets: &[Sheet], buffer: &mut Buffer) -> Value {
    let numbered = || sheets.iter().enumerate();
    let nodes = numbered().map(|(index, sheet)| json!({"name": sheet.name, "mesh": index}));
    let meshes = Value::from_iter(numbered().map(|(index, sheet)| {
        let (attributes, indices) = (buffer.add_vertices(sheet), buffer.add_indices(sheet));
        let primitive = json!({"attributes": attributes, "indices": indices, "material": index});
        json!({"name": sheet.name, "primitives": [primitive]})
    }));
    json!({
        "asset": {"version": "2.0", "generator": GENERATOR},
        "scene": 0,
        "scenes": [{"nodes": Value::from_iter(0..sheets.len())}],
        "nodes": Value::from_iter(nodes),
        "meshes": meshes,
        "materials": Value::from_iter(sheets.iter().map(material)),
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": buffer.length}],
    })
}

fn material(sheet: &Sheet) -> Value {
    json!({
        "name": sheet.name,
        "alphaMode": if sheet.is_water { "BLEND" } else { "OPAQUE" },
        "pbrMetallicRoughness": {
            "baseColorFactor": sheet.color.extend(1.0).to_array(),
            "metallicFactor": 0,
            "roughnessFactor": if sheet.is_water { 0.1 } else { 1.0 },
        },
    })
}

/// Describes the binary chunk.
#[derive(Default)]
struct Buffer {
    length: usize,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Gives each attribute's accessor, by name.
    fn add_vertices(&mut self, sheet: &Sheet) -> Value {
        let view = self.add_view(sheet.vertices.len() * VERTEX_BYTES, ARRAY_BUFFER);
        self.views[view]["byteStride"] = VERTEX_BYTES.into();
        let positions = self.accessors.len();
        let (mut attributes, mut offset) = (json!({}), 0);
        for (name, floats) in ATTRIBUTES {
            attributes[name] = self.accessors.len().into();
            self.accessors.push(json!({
                "bufferView": view,
                "byteOffset": offset,
                "componentType": FLOAT,
                "type": format!("VEC{floats}"),
                "count": sheet.vertices.len(),
            }));
            offset += floats * size_of::<f32>();
        }
        let all = || sheet.vertices.iter().map(|vertex| vertex.position);
        self.accessors[positions]["min"] = json!(all().fold(Vec3::MAX, Vec3::min).to_array());
        self.accessors[positions]["max"] = json!(all().fold(Vec3::MIN, Vec3::max).to_array());
        attributes
    }

    /// Gives their accessor.
    fn add_indices(&mut self, sheet: &Sheet) -> usize {
        let view = self.add_view(size_of_val(&sheet.indices[..]), ELEMENT_ARRAY_BUFFER);
        self.accessors.push(json!({
            "bufferView": view,
            "componentType": UNSIGNED_INT,
            "type": "SCALAR",
            "count": sheet.indices.len(),
        }));
        self.accessors.len() - 1
    }

    fn add_view(&mut self, length: usize, target: u32) -> usize {
        let view =
            json!({"buffer": 0, "byteOffset": self.length, "byteLength": length, "target": target});
        self.views.push(view);
        self.length += length;
        self.views.len() - 1
    }
}
