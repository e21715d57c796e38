//! Buffer views that are compressed by `EXT_meshopt_compression` or its `KHR_` successor.

use bytemuck::cast_slice_mut as cast;
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Where a view's compressed bytes are, and how they were encoded.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: String,
    filter: Option<String>,
}

impl Compressed {
    pub(super) fn decoded_length(&self) -> u64 {
        u64::from(self.count) * u64::from(self.byte_stride)
    }

    /// None if the stream is damaged, or its layout is one that the format forbids.
    pub(super) fn decode(&self, stream: &[u8]) -> Option<Vec<u8>> {
        let (count, stride) = (self.count as usize, usize::from(self.byte_stride));
        // Words, so that it is aligned for every component type.
        let mut words = vec![0_u32; (count * stride).div_ceil(4)];
        match (self.mode.as_str(), stride) {
            ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
                vertexcodec::decode_vertex_buffer(cast(&mut words), count, stride, stream).ok()
            }
            ("TRIANGLES", 2) if count % 3 == 0 => {
                indexcodec::decode_index_buffer::<u16>(&mut cast(&mut words)[..count], stream).ok()
            }
            ("TRIANGLES", 4) if count % 3 == 0 => {
                indexcodec::decode_index_buffer(&mut words, stream).ok()
            }
            ("INDICES", 2) => {
                indexcodec::decode_index_sequence::<u16>(&mut cast(&mut words)[..count], stream)
                    .ok()
            }
            ("INDICES", 4) => indexcodec::decode_index_sequence(&mut words, stream).ok(),
            _ => None,
        }?;
        match (self.filter.as_deref().unwrap_or("NONE"), stride) {
            ("NONE", _) => {}
            ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast(&mut words)),
            ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast(&mut words)),
            ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast(&mut words)),
            ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(&mut words),
            ("COLOR", 4) => vertexfilter::decode_filter_color8(cast(&mut words)),
            ("COLOR", 8) => vertexfilter::decode_filter_color16(cast(&mut words)),
            _ => return None,
        }
        Some(bytemuck::cast_slice(&words)[..count * stride].to_vec())
    }
}
