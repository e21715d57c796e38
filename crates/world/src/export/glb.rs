//! Binary glTF 2.0, built up a node at a time over one buffer.

use std::io::{self, Write};

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::{GENERATOR, Sheet, Vertex};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34_962;
const ELEMENT_ARRAY_BUFFER: u32 = 34_963;

/// Each attribute's name and its number of floats, in the order written.
const ATTRIBUTES: [(&str, usize); 4] =
    [("POSITION", 3), ("NORMAL", 3), ("TEXCOORD_0", 2), ("COLOR_0", 4)];
/// The file's header and those of its two chunks.
const HEADER_BYTES: usize = 12 + 8 + 8;

#[derive(Default)]
pub(super) struct Glb {
    /// The document's top level.
    pub json: Map<String, Value>,
    buffer: Vec<u8>,
}

/// A node, a mesh and a material for each sheet.
pub(super) fn write(sheets: &[Sheet], file: &mut dyn Write) -> io::Result<()> {
    let mut glb = Glb::default();
    sheets.iter().for_each(|sheet| glb.add_sheet(sheet, None));
    glb.write(file)
}

impl Glb {
    /// Adds to one of the document's lists, and gives the index there.
    pub(super) fn add(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.entry(list).or_insert(json!([])).as_array_mut();
        list.map_or(0, |list| {
            list.push(item);
            list.len() - 1
        })
    }

    /// Vertex colours are white, with shore alpha. A `texture` takes the place of the sheet's colour.
    pub(super) fn add_sheet(&mut self, sheet: &Sheet, texture: Option<usize>) {
        let mut surface = json!({
            "baseColorFactor": texture.map_or(sheet.color, |_| Vec3::ONE).extend(1.0).to_array(),
            "metallicFactor": 0,
            "roughnessFactor": if sheet.is_water { 0.1 } else { 1.0 },
        });
        if let Some(texture) = texture {
            surface["baseColorTexture"] = json!({"index": texture});
        }
        let mode = if sheet.is_water { "BLEND" } else { "OPAQUE" };
        let material = self.add(
            "materials",
            json!({"name": sheet.name, "alphaMode": mode, "pbrMetallicRoughness": surface}),
        );
        let attributes = self.add_vertices(sheet.vertices.iter().map(
            |&Vertex { position: p, normal: n, uv, alpha }| {
                [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, 1.0, 1.0, 1.0, alpha]
            },
        ));
        let primitive = json!({"attributes": attributes, "indices": self.add_indices(&sheet.indices), "material": material});
        let mesh = self.add("meshes", json!({"name": sheet.name, "primitives": [primitive]}));
        self.add("nodes", json!({"name": sheet.name, "mesh": mesh}));
    }

    /// Each has as many of `ATTRIBUTES` as fit it. Gives their accessors, by name.
    pub(super) fn add_vertices<const FLOATS: usize>(
        &mut self,
        vertices: impl Iterator<Item = [f32; FLOATS]>,
    ) -> Value {
        let (start, mut count, mut bounds) = (self.buffer.len(), 0, [Vec3::MAX, Vec3::MIN]);
        for vertex in vertices {
            let position = Vec3::from_slice(&vertex);
            (count, bounds) = (count + 1, [bounds[0].min(position), bounds[1].max(position)]);
            self.buffer.extend_from_slice(vertex.map(f32::to_le_bytes).as_flattened());
        }
        let view = self.add_view(start, json!({"target": ARRAY_BUFFER, "byteStride": 4 * FLOATS}));
        let (mut attributes, mut offset) = (json!({}), 0);
        for (name, floats) in ATTRIBUTES {
            let mut accessor = json!({
                "bufferView": view,
                "byteOffset": 4 * offset,
                "componentType": FLOAT,
                "type": format!("VEC{floats}"),
                "count": count,
            });
            if offset == 0 {
                [accessor["min"], accessor["max"]] = bounds.map(|corner| json!(corner.to_array()));
            }
            offset += floats;
            if offset <= FLOATS {
                attributes[name] = self.add("accessors", accessor).into();
            }
        }
        attributes
    }

    /// Gives their accessor.
    pub(super) fn add_indices(&mut self, indices: &[u32]) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(indices.iter().flat_map(|index| index.to_le_bytes()));
        let view = self.add_view(start, json!({"target": ELEMENT_ARRAY_BUFFER}));
        self.add("accessors", json!({"bufferView": view, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len()}))
    }

    /// Gives its texture. A picture with no holes in it becomes a JPEG.
    pub(super) fn add_picture(
        &mut self,
        picture: &image::RgbaImage,
        repeats: bool,
    ) -> io::Result<usize> {
        use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};
        const WRAPS: [u32; 2] = [33_071, 10_497];
        let (start, is_cut_out) = (self.buffer.len(), has_holes(picture));
        let encoded = match is_cut_out {
            true => picture.write_with_encoder(PngEncoder::new(&mut self.buffer)),
            false => JpegEncoder::new_with_quality(&mut self.buffer, 94).encode_image(picture),
        };
        encoded.map_err(io::Error::other)?;
        let (view, wrap) = (self.add_view(start, json!({})), WRAPS[usize::from(repeats)]);
        let kind = if is_cut_out { "image/png" } else { "image/jpeg" };
        let source = self.add("images", json!({"bufferView": view, "mimeType": kind}));
        let sampler = self.add("samplers", json!({"wrapS": wrap, "wrapT": wrap}));
        Ok(self.add("textures", json!({"source": source, "sampler": sampler})))
    }

    /// Of all that the buffer has gained since `start`.
    fn add_view(&mut self, start: usize, mut view: Value) -> usize {
        (view["buffer"], view["byteOffset"]) = (0.into(), start.into());
        view["byteLength"] = (self.buffer.len() - start).into();
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub(super) fn write(mut self, file: &mut dyn Write) -> io::Result<()> {
        let nodes = self.json.get("nodes").and_then(Value::as_array).map_or(0, Vec::len);
        let scene = self.add("scenes", json!({"nodes": Value::from_iter(0..nodes)}));
        self.add("buffers", json!({"byteLength": self.buffer.len()}));
        self.json.insert("scene".into(), scene.into());
        self.json.insert("asset".into(), json!({"version": "2.0", "generator": GENERATOR}));
        let mut json = Value::from(self.json).to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| {
            let too_large =
                |_| io::Error::other("a .glb holds at most 4 GiB, so use .ply or --max-error");
            u32::try_from(number).map(u32::to_le_bytes).map_err(too_large)
        };
        let length = HEADER_BYTES + json.len() + self.buffer.len();
        file.write_all(
            [*b"glTF", word(2)?, word(length)?, word(json.len())?, *b"JSON"].as_flattened(),
        )?;
        file.write_all(&json)?;
        file.write_all([word(self.buffer.len())?, *b"BIN\0"].as_flattened())?;
        file.write_all(&self.buffer)
    }
}

pub(super) fn has_holes(picture: &image::RgbaImage) -> bool {
    picture.pixels().any(|pixel| pixel[3] < 128)
}
