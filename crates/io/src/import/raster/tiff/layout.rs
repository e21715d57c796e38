//! One image of a TIFF. The strips or tiles that an area needs are decoded in parallel straight
//! into the result, so little more than the result is ever in memory.

use std::io::{self, Read, SeekFrom};

use glam::IVec2;
use rayon::prelude::*;
use tiff::TiffError;
use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::{ByteOrder, Tag};

use super::rows::{Coding, Compression, FLOAT, Predictor, Rows, SIGNED, UNSIGNED};
use crate::diagnostic::{Error, Result};
use crate::geo::Area;
use crate::import::raster::Storage;
use crate::import::source::{Reader, Source};

pub(super) type Tags = Decoder<Box<dyn Reader>>;

const LERC_PARAMETERS: Tag = Tag::Unknown(50_674);
/// LZW reaches about 2,700 to 1, and Deflate 1,032.
const MAX_COMPRESSION_RATIO: u64 = 4096;
/// Values in a row of a chunk, and in the whole of one that is decoded at once.
const MAX_CHUNK: (usize, usize) = (1 << 24, 1 << 30);

/// Why an image cannot be read here.
pub(super) enum Refusal {
    /// What it has that GDAL may read.
    Unsupported(String),
    Damaged(String),
}

impl From<TiffError> for Refusal {
    fn from(cause: TiffError) -> Self {
        match cause {
            TiffError::UnsupportedError(cause) => Self::Unsupported(cause.to_string()),
            cause => Self::Damaged(cause.to_string()),
        }
    }
}

impl Refusal {
    pub(super) fn error(self, source: &Source) -> Error {
        let (Self::Unsupported(cause) | Self::Damaged(cause)) = self;
        source.damaged(cause)
    }
}

/// A tag's whole numbers; none if it is absent.
pub(super) fn list(tags: &mut Tags, tag: Tag) -> Result<Vec<u64>, Refusal> {
    Ok(tags.find_tag_unsigned_vec(tag)?.unwrap_or_default())
}

/// Every tag that is read this way defaults to 1.
pub(super) fn first(tags: &mut Tags, tag: Tag) -> Result<u64, Refusal> {
    Ok(list(tags, tag)?.first().copied().unwrap_or(1))
}

fn coding(tags: &mut Tags, stride: usize) -> Result<Coding, Refusal> {
    use Compression::{Deflate, Jpeg, Lerc, Lzw, PackBits, WebP, Zstandard};
    let compression = match first(tags, Tag::Compression)? {
        1 => Compression::None,
        5 => Lzw,
        7 => Jpeg(tags.get_tag_u8_vec(Tag::JPEGTables).unwrap_or_default()),
        8 | 32_946 => Deflate,
        32_773 => PackBits,
        34_887 => Lerc(Box::new(match list(tags, LERC_PARAMETERS)?.get(1) {
            Some(1) => Deflate,
            Some(2) => Zstandard,
            _ => Compression::None,
        })),
        50_000 => Zstandard,
        50_001 => WebP,
        other => return Err(Refusal::Unsupported(format!("compression number {other}"))),
    };
    let predictor = match (&compression, first(tags, Tag::Predictor)?) {
        (Lzw | Deflate | Zstandard, 2) => Predictor::Horizontal,
        (Lzw | Deflate | Zstandard, 3) => Predictor::FloatingPoint,
        _ => Predictor::None,
    };
    let (format, bits) = (first(tags, Tag::SampleFormat)?, first(tags, Tag::BitsPerSample)?);
    if !matches!((format, bits), (UNSIGNED | SIGNED, 1..16) | (UNSIGNED..=FLOAT, 16 | 32 | 64))
        || (matches!(compression, Jpeg(_) | WebP) && bits != 8)
    {
        return Err(Refusal::Unsupported(format!("{bits}-bit samples of format {format}")));
    }
    let big_endian = tags.byte_order() == ByteOrder::BigEndian;
    // libtiff swaps the bytes of the values inside the blob.
    if big_endian && bits > 8 && matches!(compression, Lerc(_)) {
        return Err(Refusal::Unsupported("big-endian LERC".to_owned()));
    }
    Ok(Coding { compression, predictor, big_endian, format, bits: bits as usize, stride })
}

/// How the samples are cut into chunks. A row of chunks is a strip, or a row of tiles.
pub(in crate::import) struct Layout {
    pub size: IVec2,
    pub bands: usize,
    pub alpha_band: Option<usize>,
    pub storage: Storage,
    pub(super) is_signed: bool,
    pub(super) no_data: Option<f32>,
    /// Columns and rows.
    pub chunk: [usize; 2],
    coding: Coding,
    /// Each chunk's offset and length in the file, plane by plane.
    extents: Vec<(u64, u64)>,
}

impl Layout {
    pub(super) fn of(tags: &mut Tags) -> Result<Self, Refusal> {
        let ((columns, rows), chunk) = (tags.dimensions()?, tags.chunk_dimensions());
        let chunk = [chunk.0 as usize, chunk.1 as usize];
        let (offsets, lengths) = match tags.get_chunk_type() {
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        };
        let bands = first(tags, Tag::SamplesPerPixel)? as usize;
        let is_planar = first(tags, Tag::PlanarConfiguration)? == 2;
        let extra_bands = list(tags, Tag::ExtraSamples)?;
        let mut coding = coding(tags, if is_planar { 1 } else { bands })?;
        let is_whole = matches!(
            coding.compression,
            Compression::Lerc(_) | Compression::Jpeg(_) | Compression::WebP
        );
        let row_values = chunk[0].saturating_mul(coding.stride);
        if row_values > MAX_CHUNK.0 || (is_whole && row_values * chunk[1] > MAX_CHUNK.1) {
            return Err(Refusal::Unsupported(format!(
                "strips or tiles of {} x {}",
                chunk[0], chunk[1]
            )));
        }
        let bits = coding.bits as f64;
        let storage = match coding.format {
            FLOAT => Storage::Float,
            SIGNED => Storage::Integer { full_scale: (bits - 1.0).exp2() - 1.0 },
            _ => Storage::Integer { full_scale: bits.exp2() - 1.0 },
        };
        let no_data = tags.get_tag_ascii_string(Tag::GdalNodata).ok();
        let no_data = no_data.and_then(|text| text.trim().parse::<f64>().ok());
        let no_data = no_data.map(|value| match (coding.format, coding.bits) {
            (FLOAT, 16) => half::f16::from_f64(value).to_f32(),
            _ => value as f32,
        });
        let is_signed = coding.format == SIGNED;
        if let Compression::Lerc(_) = coding.compression {
            coding = Coding { format: FLOAT, bits: 32, big_endian: false, ..coding };
        }
        Ok(Self {
            size: IVec2::new(columns as i32, rows as i32),
            bands,
            alpha_band: (extra_bands.iter().position(|kind| matches!(kind, 1 | 2)))
                .map(|extra| bands - extra_bands.len() + extra),
            storage,
            is_signed,
            no_data,
            chunk,
            coding,
            extents: list(tags, offsets)?.into_iter().zip(list(tags, lengths)?).collect(),
        })
    }

    pub(super) fn is_jpeg(&self) -> bool {
        matches!(self.coding.compression, Compression::Jpeg(_))
    }

    /// Decodes an area into `out`, a piece of a row at a time. `merge` gets the values of each of
    /// `bands` there, and the place for them.
    pub(in crate::import) fn read<T: Send>(
        &self,
        source: &Source,
        (area, bands): (Area, &[usize]),
        mut out: &mut [T],
        merge: impl Fn(&[Vec<f32>], &mut [T]) + Sync,
    ) -> Result<()> {
        let (mut chunk_rows, mut top) = (Vec::new(), area.first.y);
        while top < area.end.y {
            let bottom = (top as usize / self.chunk[1] + 1) * self.chunk[1];
            let bottom = bottom.min(area.end.y as usize) as i32;
            let chunk_row = Area { first: area.first.with_y(top), end: area.end.with_y(bottom) };
            chunk_rows.extend(out.split_off_mut(..chunk_row.count()).map(|out| (chunk_row, out)));
            top = bottom;
        }
        chunk_rows.into_par_iter().try_for_each(|(chunk_row, out)| {
            let first = chunk_row.first.x as usize / self.chunk[0];
            (first..(chunk_row.end.x as usize).div_ceil(self.chunk[0])).try_for_each(|across| {
                self.read_chunk(source, (chunk_row, bands), across, out, &merge)
            })
        })
    }

    fn read_chunk<T>(
        &self,
        source: &Source,
        (chunk_row, bands): (Area, &[usize]),
        across: usize,
        out: &mut [T],
        merge: &impl Fn(&[Vec<f32>], &mut [T]),
    ) -> Result<()> {
        let (stride, chunk_left) = (self.coding.stride, across * self.chunk[0]);
        let left = chunk_left.max(chunk_row.first.x as usize);
        let width = (chunk_left + self.chunk[0]).min(chunk_row.end.x as usize) - left;
        let mut planes: Vec<usize> = bands.iter().map(|band| band / stride).collect();
        planes.dedup();
        let open = |&plane: &usize| Ok((plane, self.rows(source, plane, chunk_row, across)?));
        let mut planes = planes.iter().map(open).collect::<Result<Vec<_>>>()?;
        // GDAL's sparse files leave out chunks that hold nothing.
        let absent = if self.no_data.is_some() { f32::NAN } else { 0.0 };
        let (mut values, mut stored) = (vec![vec![absent; width]; bands.len()], Vec::new());
        for row in out.chunks_mut(chunk_row.size().x as usize) {
            for (plane, rows) in &mut planes {
                let Some(rows) = rows else { continue };
                rows.read(&mut stored).map_err(|cause| source.damaged(cause))?;
                let stored = &stored[(left - chunk_left) * stride..];
                for (band, values) in bands.iter().zip(&mut values) {
                    if stride == 1 && band == plane {
                        values.copy_from_slice(&stored[..width]);
                    } else if band / stride == *plane {
                        let stored = stored[band % stride..].iter().step_by(stride);
                        values.iter_mut().zip(stored).for_each(|(value, &new)| *value = new);
                    }
                }
            }
            merge(&values, &mut row[left - chunk_row.first.x as usize..][..width]);
        }
        Ok(())
    }

    /// A chunk's rows from the top of `chunk_row` on, unless it is left out.
    fn rows(
        &self,
        source: &Source,
        plane: usize,
        chunk_row: Area,
        across: usize,
    ) -> Result<Option<Rows<'_>>> {
        let [chunks_across, chunks_down] =
            [0, 1].map(|axis| (self.size[axis] as usize).div_ceil(self.chunk[axis]));
        let (down, skipped) = (
            chunk_row.first.y as usize / self.chunk[1],
            chunk_row.first.y as usize % self.chunk[1],
        );
        let chunk = (plane * chunks_down + down) * chunks_across + across;
        let incomplete = || source.damaged(format!("strip or tile {chunk} is incomplete"));
        let &(offset, length) = self.extents.get(chunk).ok_or_else(incomplete)?;
        if length == 0 {
            return Ok(None);
        }
        let row_bytes = self.coding.row_bytes(self.chunk[0]) as u64;
        let (ratio, jump) = match self.coding.compression {
            Compression::None => (1, skipped),
            Compression::PackBits | Compression::Lzw | Compression::Deflate => {
                (MAX_COMPRESSION_RATIO, 0)
            }
            _ => (u64::MAX, 0),
        };
        let present = length.min(source.length.saturating_sub(offset));
        if row_bytes * (skipped as u64 + chunk_row.size().y as u64) > present.saturating_mul(ratio)
        {
            return Err(incomplete());
        }
        let mut file = source.open()?;
        let jumped = jump as u64 * row_bytes;
        let open = || -> io::Result<Rows> {
            file.seek(SeekFrom::Start(offset + jumped))?;
            let mut rows = Rows::new(file.take(length - jumped), &self.coding, self.chunk)?;
            rows.skip(skipped - jump)?;
            Ok(rows)
        };
        open().map(Some).map_err(|cause| source.damaged(cause))
    }

    /// Takes this image as a mask: where it is 0, `out` becomes `cleared`.
    pub(in crate::import) fn clear_masked<T: Copy + Send + Sync>(
        &self,
        source: &Source,
        area: Area,
        out: &mut [T],
        cleared: T,
    ) -> Result<()> {
        self.read(source, (area, &[0]), out, |mask, out| {
            let masked = out.iter_mut().zip(&mask[0]).filter(|&(_, &mask)| mask == 0.0);
            masked.for_each(|(value, _)| *value = cleared);
        })
    }
}
