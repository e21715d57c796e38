//! glTF's accessors: typed lists in a buffer view. Every index and range is checked as it is used.

use std::borrow::Cow;

use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::file::File;
use crate::diagnostic::Result;
use crate::import::source::Source;
use foldhash::HashMap;

/// A list of numbers or vectors, of any type.
pub(super) struct Accessor<'a> {
    source: &'a Source,
    pub count: u64,
    component: ComponentType,
    /// The stored value that stands for 1, if it is normalized.
    full_scale: Option<f64>,
    /// Bytes in an element.
    size: usize,
    /// Their bytes and stride; none if all are zero.
    elements: Option<(Cow<'a, [u8]>, usize)>,
    /// Those of a sparse accessor.
    replacements: HashMap<usize, &'a [u8]>,
}

impl<'a> Accessor<'a> {
    pub(super) fn new(file: &'a File, index: Index<json::Accessor>) -> Result<Self> {
        let accessor = file.get(index)?;
        let unknown = || file.source.damaged(format!("accessor {index} has an unknown type"));
        let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(unknown());
        };
        let from = |view, offset: u64| {
            file.view(view).map(|it| it.get(offset as usize..).unwrap_or_default())
        };
        let size = component.0.size() * shape.multiplicity();
        let mut elements = None;
        if let Some(view) = accessor.buffer_view {
            let stride = file.get(view)?.byte_stride.map_or(size, |stride| stride.0.max(size));
            let bytes = from(view, accessor.byte_offset.unwrap_or_default().0)?;
            elements = Some((bytes.into(), stride));
        }
        let mut replacements = HashMap::default();
        if let Some(Sparse { count, indices, values, .. }) = &accessor.sparse {
            let Valid(kind) = indices.component_type else { return Err(unknown()) };
            let places =
                from(indices.buffer_view, indices.byte_offset.0)?.chunks_exact(kind.0.size());
            let places = places.map(|bytes| stored(kind.0, bytes) as usize);
            let values = from(values.buffer_view, values.byte_offset.0)?.chunks_exact(size);
            replacements.extend(places.zip(values).take(count.0 as usize));
        }
        Ok(Self {
            source: file.source,
            count: accessor.count.0,
            component: component.0,
            full_scale: full_scale(component.0).filter(|_| accessor.normalized),
            size,
            elements,
            replacements,
        })
    }

    /// Takes its elements from a Draco attribute, whose count may differ from the one declared.
    pub(super) fn with_values(self, attribute: &draco_core::PointAttribute, count: usize) -> Self {
        let components = self.size / self.component.size();
        let values = attribute.read_f32s(count, components);
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let is_float = attribute.data_type() == draco_core::DataType::Float32;
        Self {
            count: count as u64,
            component: ComponentType::F32,
            full_scale: self.full_scale.filter(|_| !is_float),
            size: 4 * components,
            elements: Some((bytes, 4 * components)),
            replacements: HashMap::default(),
            ..self
        }
    }

    /// An element, with `values` for any components that it lacks.
    pub(super) fn get<const N: usize>(
        &self,
        index: usize,
        mut values: [f64; N],
    ) -> Result<[f64; N]> {
        let bytes = self.replacements.get(&index).copied().or_else(|| match &self.elements {
            Some((bytes, stride)) => bytes.get(index.checked_mul(*stride)?..)?.get(..self.size),
            None => Some(&[0; 64][..self.size]),
        });
        let bytes = bytes.filter(|_| (index as u64) < self.count).ok_or_else(|| {
            self.source.damaged(format!("it uses element {index} of a list that has fewer"))
        })?;
        for (value, bytes) in values.iter_mut().zip(bytes.chunks_exact(self.component.size())) {
            let number = stored(self.component, bytes);
            *value = self.full_scale.map_or(number, |scale| (number / scale).max(-1.0));
        }
        Ok(values)
    }
}

/// An element of a list that may be absent.
pub(super) fn optional<const N: usize>(
    list: &Option<Accessor>,
    index: u32,
    absent: [f64; N],
) -> Result<[f64; N]> {
    list.as_ref().map_or(Ok(absent), |list| list.get(index as usize, absent))
}

fn stored(component: ComponentType, bytes: &[u8]) -> f64 {
    let bits = bytes.iter().rfold(0_u32, |bits, &byte| bits << 8 | u32::from(byte));
    match component {
        ComponentType::I8 => (bits as i8).into(),
        ComponentType::I16 => (bits as i16).into(),
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => bits.into(),
        ComponentType::F32 => f32::from_bits(bits).into(),
    }
}

fn full_scale(component: ComponentType) -> Option<f64> {
    match component {
        ComponentType::I8 => Some(i8::MAX.into()),
        ComponentType::U8 => Some(u8::MAX.into()),
        ComponentType::I16 => Some(i16::MAX.into()),
        ComponentType::U16 => Some(u16::MAX.into()),
        ComponentType::U32 => Some(u32::MAX.into()),
        ComponentType::F32 => None,
    }
}
