//! A glTF document with its buffers. The crate's own readers panic on some damaged files and refuse
//! quantized ones, so it only parses, and every index and range is checked here as it is used.

use std::borrow::Cow;

use base64::Engine;
use gltf::json::root::Get;
use gltf::json::{self, Index, Root};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::meshopt::{self, Compressed};
use crate::diagnostic::Result;
use crate::import::Location;
use crate::import::model::{check_bytes, whole_file};
use crate::import::source::{Source, quoted};
use foldhash::HashMap;

/// Beginnings of the names of extensions that are read, or that leave the shape as it is.
const HARMLESS_EXTENSIONS: [&str; 13] = [
    super::geometry::DRACO,
    super::nodes::INSTANCING,
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
    "KHR_mesh_quantization",
    "KHR_animation_",
    "KHR_materials_",
    "KHR_lights_",
    "KHR_texture_",
    "KHR_xmp",
    "EXT_materials_",
    "EXT_lights_",
    "EXT_texture_",
];
const GLB_HEADER_BYTES: u32 = 12;

pub(super) struct File<'a> {
    pub source: &'a Source,
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// By the number of the view.
    decompressed: HashMap<usize, Vec<u8>>,
}

/// What a URI leads to.
pub(super) enum Resource {
    Embedded(Vec<u8>),
    Beside(Location),
}

impl<'a> File<'a> {
    /// Adds every file that it names to `sources`.
    pub(super) fn open(
        source: &'a Source,
        bytes: &'a [u8],
        sources: &mut Vec<Location>,
    ) -> Result<Self> {
        let (text, mut binary) = match bytes.split_first_chunk::<12>() {
            Some((&[b'g', b'l', b'T', b'F', .., a, b, c, d], _)) => {
                if u32::from_le_bytes([a, b, c, d]) < GLB_HEADER_BYTES {
                    return Err(source.damaged("its header has no length"));
                }
                let glb = gltf::Glb::from_slice(bytes).map_err(|cause| source.damaged(cause))?;
                (glb.json, glb.bin)
            }
            _ => (bytes.into(), None),
        };
        let (text, ..) = encoding_rs::UTF_8.decode(&text);
        let root = parse(text.trim_end_matches('\0')).map_err(|cause| {
            source.error(format!("it is not whole glTF 2.0 ({cause}); export it again"))
        })?;
        let is_harmless =
            |name: &str| HARMLESS_EXTENSIONS.iter().any(|start| name.starts_with(start));
        if let Some(name) = root.extensions_required.iter().find(|name| !is_harmless(name)) {
            return Err(source.error(format!(
                "it needs the extension {}, which is not read; export it without that",
                quoted(name)
            )));
        }

        let mut file = Self { source, root, buffers: Vec::new(), decompressed: HashMap::default() };
        let mut length = source.length;
        for buffer in &file.root.buffers {
            // It holds the compressed views again, for readers that cannot decode them.
            let extensions = buffer.extensions.as_ref().map(|it| &it.others);
            let meshopt = file.extension::<Value>(extensions, &meshopt::EXTENSIONS)?;
            if meshopt.is_some_and(|it| it["fallback"] == true) {
                file.buffers.push(Cow::default());
                continue;
            }
            let bytes = match buffer.uri.as_deref().map(|uri| file.resource(uri)).transpose()? {
                None => binary.take().unwrap_or_default(),
                Some(Resource::Embedded(bytes)) => bytes.into(),
                Some(Resource::Beside(location)) => {
                    let beside = Source::new(&location)?;
                    length += beside.length;
                    check_bytes(source, length)?;
                    sources.push(location);
                    whole_file(&beside)?.into()
                }
            };
            file.buffers.push(bytes);
        }
        file.decompressed = file.decompress_views()?;
        let uris = file.root.images.iter().filter_map(|image| image.uri.as_deref());
        for uri in uris.filter(|uri| !uri.starts_with("data:")) {
            if let Resource::Beside(location) = file.resource(uri)? {
                // Even one that is not drawn is kept from being written over.
                let _ = Source::new(&location);
                sources.push(location);
            }
        }
        Ok(file)
    }

    pub(super) fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| {
            let kind = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default();
            self.source.damaged(format!("it has no {} {index}", kind.to_lowercase()))
        })
    }

    pub(super) fn resource(&self, uri: &str) -> Result<Resource> {
        let Some(data) = uri.strip_prefix("data:") else {
            // Exporters often leave a name as it is, with any % in it.
            let [decoded, raw] =
                [&percent_encoding::percent_decode_str(uri).decode_utf8_lossy(), uri]
                    .map(|path: &str| self.source.neighbour(path));
            let is_raw = Source::new(&decoded).is_err() && Source::new(&raw).is_ok();
            return Ok(Resource::Beside(if is_raw { raw } else { decoded }));
        };
        let text = data.split_once(',').map_or(data, |(_, text)| text).trim_end_matches('=');
        let bytes = base64::prelude::BASE64_STANDARD_NO_PAD.decode(text);
        bytes.map(Resource::Embedded).map_err(|cause| self.source.damaged(cause))
    }

    pub(super) fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8]> {
        if let Some(bytes) = self.decompressed.get(&index.value()) {
            return Ok(bytes);
        }
        let view = self.get(index)?;
        self.slice(view.buffer.value(), view.byte_offset.unwrap_or_default().0, view.byte_length.0)
    }

    fn slice(&self, buffer: usize, start: u64, length: u64) -> Result<&[u8]> {
        let bytes = self.buffers.get(buffer);
        let bytes = bytes.and_then(|bytes| bytes.get(start as usize..)?.get(..length as usize));
        bytes.ok_or_else(|| self.source.damaged("a view is outside its buffer"))
    }

    /// The first of `names` that is among an object's extensions.
    pub(super) fn extension<T: DeserializeOwned>(
        &self,
        extensions: Option<&Map<String, Value>>,
        names: &[&str],
    ) -> Result<Option<T>> {
        let found = names.iter().find_map(|&name| extensions?.get_key_value(name));
        let parse = |(name, value)| {
            T::deserialize(value).map_err(|cause| self.source.damaged(format!("{name}: {cause}")))
        };
        found.map(parse).transpose()
    }

    fn decompress_views(&self) -> Result<HashMap<usize, Vec<u8>>> {
        let mut views = Vec::new();
        for (index, view) in self.root.buffer_views.iter().enumerate() {
            let extensions = view.extensions.as_ref().map(|it| &it.others);
            let compressed = self.extension::<Compressed>(extensions, &meshopt::EXTENSIONS)?;
            views.extend(compressed.map(|it| (index, it)));
        }
        let lengths = views.iter().map(|(_, view)| view.decoded_length());
        check_bytes(self.source, lengths.fold(0, u64::saturating_add))?;
        let decode = |(index, view): (usize, Compressed)| {
            let bytes = view.decode(self.slice(view.buffer, view.byte_offset, view.byte_length)?);
            let damaged = || self.source.damaged(format!("view {index} is no meshopt stream"));
            Ok((index, bytes.ok_or_else(damaged)?))
        };
        views.into_iter().map(decode).collect()
    }
}

/// The crate's types require members that the format lets a file leave out, so what is never drawn
/// is dropped first.
fn parse(text: &str) -> serde_json::Result<Root> {
    let mut document: Map<String, Value> = serde_json::from_str(text)?;
    document.retain(|key, _| !matches!(key.as_str(), "animations" | "cameras" | "extensions"));
    let scenes = document.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    serde_json::from_value(document.into())
}
