//! A glTF document with its buffers. The crate's own readers panic on some damaged files and refuse
//! quantized ones, so it only parses, and every index and range is checked here as it is used.

use std::borrow::Cow;

use base64::Engine;
use gltf::json::accessor::ComponentType;
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};

use crate::diagnostic::Result;
use crate::import::Location;
use crate::import::model::{check_bytes, whole_file};
use crate::import::source::{Source, quoted};
use foldhash::HashMap;

/// Beginnings of the names of extensions that are read, or that leave the shape as it is.
const HARMLESS_EXTENSIONS: [&str; 5] =
    ["KHR_mesh_quantization", "KHR_materials_", "KHR_lights_", "KHR_texture_", "EXT_texture_"];
const GLB_HEADER_BYTES: u32 = 12;

pub(super) struct File<'a> {
    pub source: &'a Source,
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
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
        let root = Root::from_str(text.trim_end_matches('\0')).map_err(|cause| {
            source.error(format!("it is not whole glTF 2.0 ({cause}); export it again"))
        })?;
        let is_harmless =
            |name: &str| HARMLESS_EXTENSIONS.iter().any(|start| name.starts_with(start));
        if let Some(name) = root.extensions_required.iter().find(|name| !is_harmless(name)) {
            return Err(source.error(format!(
                "it needs the extension {}, which is not read; export it without compression or instancing",
                quoted(name)
            )));
        }

        let mut file = Self { source, root, buffers: Vec::new() };
        let mut length = source.length;
        for buffer in &file.root.buffers {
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
        let view = self.get(index)?;
        let start = view.byte_offset.unwrap_or_default().0 as usize;
        let buffer = self.buffers.get(view.buffer.value());
        let bytes =
            buffer.and_then(|buffer| buffer.get(start..)?.get(..view.byte_length.0 as usize));
        bytes.ok_or_else(|| self.source.damaged(format!("view {index} is outside its buffer")))
    }

    pub(super) fn accessor(&self, index: Index<json::Accessor>) -> Result<Accessor<'_>> {
        let accessor = self.get(index)?;
        let unknown = || self.source.damaged(format!("accessor {index} has an unknown type"));
        let (Checked::Valid(component), Checked::Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(unknown());
        };
        let from = |view, offset: u64| {
            Ok::<_, crate::diagnostic::Error>(
                self.view(view)?.get(offset as usize..).unwrap_or_default(),
            )
        };
        let size = component.0.size() * shape.multiplicity();
        let mut elements = None;
        if let Some(view) = accessor.buffer_view {
            let stride = self.get(view)?.byte_stride.map_or(size, |stride| stride.0.max(size));
            elements = Some((from(view, accessor.byte_offset.unwrap_or_default().0)?, stride));
        }
        let mut replacements = HashMap::default();
        if let Some(json::accessor::sparse::Sparse { count, indices, values, .. }) =
            &accessor.sparse
        {
            let Checked::Valid(kind) = indices.component_type else { return Err(unknown()) };
            let places =
                from(indices.buffer_view, indices.byte_offset.0)?.chunks_exact(kind.0.size());
            let places = places.map(|bytes| stored(kind.0, bytes).0 as usize);
            let values = from(values.buffer_view, values.byte_offset.0)?.chunks_exact(size);
            replacements.extend(places.zip(values).take(count.0 as usize));
        }
        Ok(Accessor {
            source: self.source,
            count: accessor.count.0,
            component: component.0,
            is_normalized: accessor.normalized,
            size,
            elements,
            replacements,
        })
    }
}

/// A list of numbers or vectors, of any type.
pub(super) struct Accessor<'a> {
    source: &'a Source,
    count: u64,
    component: ComponentType,
    is_normalized: bool,
    /// Bytes in an element.
    size: usize,
    /// Their bytes and stride; none if all are zero.
    elements: Option<(&'a [u8], usize)>,
    /// Those of a sparse accessor.
    replacements: HashMap<usize, &'a [u8]>,
}

impl Accessor<'_> {
    /// An element, with `values` for any components that it lacks.
    pub(super) fn get<const N: usize>(
        &self,
        index: usize,
        mut values: [f64; N],
    ) -> Result<[f64; N]> {
        let bytes = self.replacements.get(&index).copied().or_else(|| match self.elements {
            Some((bytes, stride)) => bytes.get(index.checked_mul(stride)?..)?.get(..self.size),
            None => Some(&[0; 64][..self.size]),
        });
        let bytes = bytes.filter(|_| (index as u64) < self.count).ok_or_else(|| {
            self.source.damaged(format!("it uses element {index} of a list that has fewer"))
        })?;
        for (value, bytes) in values.iter_mut().zip(bytes.chunks_exact(self.component.size())) {
            let (number, full_scale) = stored(self.component, bytes);
            *value = if self.is_normalized { (number / full_scale).max(-1.0) } else { number };
        }
        Ok(values)
    }
}

/// A number, and what stands for 1 when it is normalized.
fn stored(component: ComponentType, bytes: &[u8]) -> (f64, f64) {
    let bits = bytes.iter().rfold(0_u32, |bits, &byte| bits << 8 | u32::from(byte));
    match component {
        ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
        ComponentType::U8 => (bits.into(), u8::MAX.into()),
        ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
        ComponentType::U16 => (bits.into(), u16::MAX.into()),
        ComponentType::U32 => (bits.into(), u32::MAX.into()),
        ComponentType::F32 => (f32::from_bits(bits).into(), 1.0),
    }
}
