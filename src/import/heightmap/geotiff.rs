//! The samples of a GeoTIFF. Strips or tiles of the first image, which is the full-resolution one,
//! are decoded in parallel straight into the grid, so little more than the grid is ever in memory.

use std::io::{self, Read, SeekFrom};

use rayon::prelude::*;
use tiff::TiffError;
use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::{ByteOrder, Tag};

use super::geokeys::Georeference;
use super::tiff_rows::{Coding, Compression, FLOAT, Predictor, Rows, SIGNED, UNSIGNED};
use super::{Raster, Scale, Storage, sidecar};
use crate::diagnostic::{Error, Result};
use crate::import::source::{Reader, Source};
use crate::import::tiff_size;
use crate::scene::Terrain;

pub(super) type Tiff = Decoder<Box<dyn Reader>>;

/// LZW reaches about 2,700 to 1, and Deflate 1,032.
const MAX_COMPRESSION_RATIO: u64 = 4096;

pub(super) fn read(source: &Source, keys: &Terrain, assumed: &mut Vec<String>) -> Result<Raster> {
    tiff_size::check(source)?;
    let mut tiff = Decoder::new(source.open()?).map_err(|cause| explain(source, cause))?;
    let layout = Layout::of(source, &mut tiff, keys)?;

    let georeference = Georeference::read(&mut tiff);
    let placement = (georeference.placement(keys, assumed))
        .or_else(|| sidecar::placement(source, "tfw", keys, assumed));
    let scale = georeference.height_scale(placement, layout.storage, keys, assumed);
    if layout.bands > 1 && layout.alpha_band != Some(1) && keys.encoding.is_none() {
        assumed.push(format!(
            "the first of its {} bands is used; if heights are packed into its colours, set \
             terrain.encoding",
            layout.bands
        ));
    }
    let mut values = layout.read(source)?;
    apply_mask(source, &mut tiff, &mut values)?;
    Ok(Raster {
        columns: layout.columns,
        rows: layout.rows,
        values,
        storage: layout.storage,
        // Paint programs write no signed samples; surveys do.
        scale: scale.or((layout.coding.format == SIGNED).then_some(Scale::METRES)),
        placement,
    })
}

/// Instead of a no-data value, GDAL may keep a later image that is 0 where there is none.
fn apply_mask(source: &Source, tiff: &mut Tiff, values: &mut [f32]) -> Result<()> {
    const FULL_SIZE_MASK: u64 = 4;
    let size = tiff.dimensions().ok();
    while tiff.more_images() && tiff.next_image().is_ok() {
        if list(source, tiff, Tag::NewSubfileType)? == [FULL_SIZE_MASK]
            && tiff.dimensions().ok() == size
        {
            let mask = Layout::of(source, tiff, &Terrain::default())?.read(source)?;
            clear_where_zero(values.iter_mut().zip(&mask));
            break;
        }
    }
    Ok(())
}

fn clear_where_zero<'a>(values_and_mask: impl Iterator<Item = (&'a mut f32, &'a f32)>) {
    values_and_mask.filter(|&(_, &mask)| mask == 0.0).for_each(|(value, _)| *value = f32::NAN);
}

fn explain(source: &Source, cause: TiffError) -> Error {
    match cause {
        TiffError::UnsupportedError(cause) => unsupported(source, &cause.to_string()),
        cause => source.damaged(cause),
    }
}

fn unsupported(source: &Source, what: &str) -> Error {
    source.error(format!(
        "this kind of TIFF is not read ({what}); convert it with \
         `gdal_translate -ot Float32 -co COMPRESS=DEFLATE IN OUT.tif`"
    ))
}

/// A tag's whole numbers; none if it is absent.
fn list(source: &Source, tiff: &mut Tiff, tag: Tag) -> Result<Vec<u64>> {
    Ok(tiff.find_tag_unsigned_vec(tag).map_err(|cause| explain(source, cause))?.unwrap_or_default())
}

/// Every tag that is read this way defaults to 1.
fn first(source: &Source, tiff: &mut Tiff, tag: Tag) -> Result<u64> {
    Ok(list(source, tiff, tag)?.first().copied().unwrap_or(1))
}

fn coding(source: &Source, tiff: &mut Tiff, stride: usize) -> Result<Coding> {
    let compression = match first(source, tiff, Tag::Compression)? {
        1 => Compression::None,
        5 => Compression::Lzw,
        8 | 32_946 => Compression::Deflate,
        32_773 => Compression::PackBits,
        6 | 7 => return Err(unsupported(source, "JPEG compression")),
        34_887 => return Err(unsupported(source, "LERC compression")),
        50_000 => return Err(unsupported(source, "Zstandard compression")),
        other => return Err(unsupported(source, &format!("compression number {other}"))),
    };
    let predictor = match (compression, first(source, tiff, Tag::Predictor)?) {
        (Compression::Lzw | Compression::Deflate, 2) => Predictor::Horizontal,
        (Compression::Lzw | Compression::Deflate, 3) => Predictor::FloatingPoint,
        _ => Predictor::None,
    };
    let format = first(source, tiff, Tag::SampleFormat)?;
    let bits = first(source, tiff, Tag::BitsPerSample)?;
    if !matches!((format, bits), (UNSIGNED | SIGNED, 1..16) | (UNSIGNED..=FLOAT, 16 | 32 | 64)) {
        return Err(unsupported(source, &format!("{bits}-bit samples of format {format}")));
    }
    let big_endian = tiff.byte_order() == ByteOrder::BigEndian;
    Ok(Coding { compression, predictor, big_endian, format, bits: bits as usize, stride })
}

/// How the samples are cut into chunks. A shelf is a strip, or a row of tiles.
struct Layout {
    columns: usize,
    rows: usize,
    chunk_columns: usize,
    chunk_rows: usize,
    bands: usize,
    alpha_band: Option<usize>,
    coding: Coding,
    storage: Storage,
    no_data: Option<f32>,
    /// Each chunk's offset and length in the file, plane by plane.
    extents: Vec<(u64, u64)>,
}

impl Layout {
    fn of(source: &Source, tiff: &mut Tiff, keys: &Terrain) -> Result<Self> {
        let (columns, rows) = tiff.dimensions().map_err(|cause| explain(source, cause))?;
        source.check_sides(columns.into(), rows.into())?;
        let (chunk_columns, chunk_rows) = tiff.chunk_dimensions();
        let (offsets, lengths) = match tiff.get_chunk_type() {
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        };
        let bands = first(source, tiff, Tag::SamplesPerPixel)? as usize;
        let is_planar = first(source, tiff, Tag::PlanarConfiguration)? == 2;
        let extra_bands = list(source, tiff, Tag::ExtraSamples)?;
        let coding = coding(source, tiff, if is_planar { 1 } else { bands })?;
        let bits = coding.bits as f64;
        let storage = match (keys.encoding, coding.format) {
            (Some(encoding), _) if coding.bits == 8 && bands >= 3 => Storage::Packed(encoding),
            (_, FLOAT) => Storage::Float,
            (_, SIGNED) => Storage::Integer { full_scale: (bits - 1.0).exp2() - 1.0 },
            _ => Storage::Integer { full_scale: bits.exp2() - 1.0 },
        };
        let no_data = tiff.get_tag_ascii_string(Tag::GdalNodata).ok();
        let no_data = no_data.and_then(|text| text.trim().parse::<f64>().ok());
        Ok(Self {
            columns: columns as usize,
            rows: rows as usize,
            chunk_columns: chunk_columns as usize,
            chunk_rows: chunk_rows.min(rows) as usize,
            bands,
            alpha_band: (extra_bands.iter().position(|kind| matches!(kind, 1 | 2)))
                .map(|extra| bands - extra_bands.len() + extra),
            storage,
            no_data: no_data.map(|value| match (coding.format, coding.bits) {
                (FLOAT, 16) => half::f16::from_f64(value).to_f32(),
                _ => value as f32,
            }),
            coding,
            extents: list(source, tiff, offsets)?
                .into_iter()
                .zip(list(source, tiff, lengths)?)
                .collect(),
        })
    }

    fn shelves(&self) -> usize {
        self.rows.div_ceil(self.chunk_rows)
    }

    fn chunks_across(&self) -> usize {
        self.columns.div_ceil(self.chunk_columns)
    }

    /// Refuses chunks that claim more than the file can hold.
    fn check_extents(&self, source: &Source) -> Result<()> {
        let is_plain = self.coding.compression == Compression::None;
        let ratio = if is_plain { 1 } else { MAX_COMPRESSION_RATIO };
        let row_bytes = self.coding.row_bytes(self.chunk_columns) as u64;
        for (chunk, &(offset, length)) in self.extents.iter().enumerate() {
            let shelf = chunk / self.chunks_across() % self.shelves();
            let rows = self.chunk_rows.min(self.rows - shelf * self.chunk_rows) as u64;
            let present = length.min(source.length.saturating_sub(offset));
            if length > 0 && row_bytes.saturating_mul(rows) > present.saturating_mul(ratio) {
                return Err(source.damaged(format!("strip or tile {chunk} is incomplete")));
            }
        }
        Ok(())
    }

    fn read(&self, source: &Source) -> Result<Vec<f32>> {
        self.check_extents(source)?;
        // Zeroed memory costs nothing until it is written, so a damaged file is refused cheaply.
        let mut values = vec![0.0; self.columns * self.rows];
        let shelves = values.par_chunks_mut(self.columns * self.chunk_rows).enumerate();
        shelves.try_for_each(|(shelf, values)| {
            self.read_shelf(&mut source.open()?, shelf, values)
                .map_err(|cause| source.damaged(cause))
        })?;
        Ok(values)
    }

    fn read_shelf(
        &self,
        file: &mut dyn Reader,
        shelf: usize,
        values: &mut [f32],
    ) -> io::Result<()> {
        let is_packed = matches!(self.storage, Storage::Packed(_));
        let bands: Vec<_> = (0..if is_packed { 3 } else { 1 }).chain(self.alpha_band).collect();
        let (stride, mut stored) = (self.coding.stride, Vec::new());
        for bands in bands.chunk_by(|a, b| a / stride == b / stride) {
            let first_chunk = (bands[0] / stride * self.shelves() + shelf) * self.chunks_across();
            for (across, left) in (0..self.columns).step_by(self.chunk_columns).enumerate() {
                let span = left..self.columns.min(left + self.chunk_columns);
                let rows = values.chunks_mut(self.columns).map(|row| &mut row[span.clone()]);
                let (offset, length) = self.extents[first_chunk + across];
                // GDAL's sparse files leave out chunks that hold nothing.
                if length == 0 {
                    rows.filter(|_| self.no_data.is_some()).for_each(|row| row.fill(f32::NAN));
                    continue;
                }
                file.seek(SeekFrom::Start(offset))?;
                let mut chunk =
                    Rows::new((&mut *file).take(length), &self.coding, self.chunk_columns)?;
                for row in rows {
                    chunk.read(&mut stored)?;
                    bands.iter().for_each(|&band| self.merge(band, &stored, row));
                }
            }
        }
        Ok(())
    }

    /// Works one band of a stored row into the grid's.
    fn merge(&self, band: usize, stored: &[f32], row: &mut [f32]) {
        let stride = self.coding.stride;
        let pairs = row.iter_mut().zip(stored[band % stride..].iter().step_by(stride));
        if Some(band) == self.alpha_band {
            clear_where_zero(pairs);
        } else if let Storage::Packed(_) = self.storage {
            pairs.for_each(|(value, byte)| *value = *value * 256.0 + byte);
        } else {
            let no_data = self.no_data.unwrap_or(f32::NAN);
            pairs.for_each(|(value, &new)| *value = if new == no_data { f32::NAN } else { new });
        }
    }
}
