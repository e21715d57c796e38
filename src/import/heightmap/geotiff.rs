//! The samples of a GeoTIFF. Strips or tiles of the first image, which is the full-resolution one,
//! are decoded in parallel straight into the grid, so little more than the grid is ever in memory.

use std::io::{self, Read, Seek, SeekFrom};

use rayon::prelude::*;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use super::geokeys::Georeference;
use super::{Raster, Scale, Storage, packed, sidecar};
use crate::diagnostic::{Error, Result};
use crate::import::source::{Reader, Source};
use crate::scene::Terrain;

pub(super) type Tiff = Decoder<AsGrey>;

/// LZW reaches about 2,700 to 1, and Deflate 1,032.
const MAX_COMPRESSION_RATIO: u64 = 4096;
/// The most memory for one tag's values: the offsets of every 16-sample tile of the largest grid.
const MAX_TAG_BYTES: usize = 64 << 20;

pub(super) fn read(source: &Source, keys: &Terrain, assumed: &mut Vec<String>) -> Result<Raster> {
    let explain = |cause| explain(source, cause);
    let mut tiff = open(source)?;
    let (columns, rows) = tiff.dimensions().map_err(explain)?;
    source.check_sides(columns.into(), rows.into())?;
    let layout = Layout::of(&mut tiff, keys).map_err(explain)?;
    layout.check(source)?;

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

    // Zeroed memory costs nothing until it is written, so a damaged file is refused cheaply.
    let mut values = vec![0.0; layout.columns * layout.rows];
    let shelf_length = layout.columns * layout.chunk_rows;
    let shelves_per_task = layout.shelves().div_ceil(rayon::current_num_threads() * 2);
    values.par_chunks_mut(shelf_length * shelves_per_task).enumerate().try_for_each(
        |(task, values)| {
            let mut tiff = open(source)?.with_limits(Limits::unlimited());
            (values.chunks_mut(shelf_length).zip(task * shelves_per_task..))
                .try_for_each(|(values, shelf)| layout.read_shelf(&mut tiff, shelf, values))
                .map_err(explain)
        },
    )?;
    Ok(Raster {
        columns: layout.columns,
        rows: layout.rows,
        values,
        storage: layout.storage,
        // Paint programs write no signed samples; surveys do.
        scale: scale.or((layout.sample_format == SIGNED).then_some(Scale::METRES)),
        placement,
    })
}

fn open(source: &Source) -> Result<Tiff> {
    let reader = AsGrey::new(source.open()?).map_err(|cause| source.damaged(cause))?;
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_TAG_BYTES;
    Ok(Decoder::new(reader).map_err(|cause| explain(source, cause))?.with_limits(limits))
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

const SIGNED: u64 = 2;
const FLOAT: u64 = 3;

/// How the samples are cut into chunks. A shelf is a strip, or a row of tiles.
struct Layout {
    columns: usize,
    rows: usize,
    chunk_columns: usize,
    chunk_rows: usize,
    bands: usize,
    /// Whether each band has chunks of its own.
    planar: bool,
    alpha_band: Option<usize>,
    bits: u64,
    sample_format: u64,
    compression: u64,
    storage: Storage,
    no_data: Option<f32>,
    /// Each chunk's offset and length in the file.
    extents: Vec<(u64, u64)>,
}

impl Layout {
    fn of(tiff: &mut Tiff, keys: &Terrain) -> TiffResult<Self> {
        let (columns, rows) = tiff.dimensions()?;
        let (chunk_columns, chunk_rows) = tiff.chunk_dimensions();
        let (offsets, lengths) = match tiff.get_chunk_type() {
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        };
        let no_data = tiff.get_tag_ascii_string(Tag::GdalNodata).ok();
        let no_data = no_data.and_then(|text| text.trim().parse::<f64>().ok());
        let mut list = |tag| tiff.find_tag_unsigned_vec::<u64>(tag).map(Option::unwrap_or_default);
        let extents = list(offsets)?.into_iter().zip(list(lengths)?).collect();
        let extra_bands = list(Tag::ExtraSamples)?;
        let mut first = |tag| list(tag).map(|values| values.first().copied().unwrap_or(1));
        let (bits, sample_format) = (first(Tag::BitsPerSample)?, first(Tag::SampleFormat)?);
        let bands = first(Tag::SamplesPerPixel)? as usize;
        let storage = match (keys.encoding, sample_format) {
            (Some(encoding), _) if bits == 8 && bands >= 3 => Storage::Packed(encoding),
            (_, FLOAT) => Storage::Float,
            (_, SIGNED) => Storage::Integer { full_scale: (bits as f64 - 1.0).exp2() - 1.0 },
            _ => Storage::Integer { full_scale: (bits as f64).exp2() - 1.0 },
        };
        Ok(Self {
            columns: columns as usize,
            rows: rows as usize,
            chunk_columns: chunk_columns as usize,
            chunk_rows: chunk_rows.min(rows) as usize,
            bands,
            planar: first(Tag::PlanarConfiguration)? == 2,
            alpha_band: (extra_bands.iter().position(|kind| matches!(kind, 1 | 2)))
                .map(|extra| bands - extra_bands.len() + extra),
            bits,
            sample_format,
            compression: first(Tag::Compression)?,
            storage,
            no_data: no_data.map(|value| match (sample_format, bits) {
                (FLOAT, 16) => half::f16::from_f64(value).to_f32(),
                _ => value as f32,
            }),
            extents,
        })
    }

    fn shelves(&self) -> usize {
        self.rows.div_ceil(self.chunk_rows)
    }

    fn chunks_across(&self) -> usize {
        self.columns.div_ceil(self.chunk_columns)
    }

    /// Values to a sample within a chunk.
    fn stride(&self) -> usize {
        if self.planar { 1 } else { self.bands }
    }

    /// Refuses what cannot be decoded, and chunks that claim more than the file can hold.
    fn check(&self, source: &Source) -> Result<()> {
        let ratio = match self.compression {
            1 => 1,
            5 | 8 | 32_773 | 32_946 => MAX_COMPRESSION_RATIO,
            6 | 7 => return Err(unsupported(source, "JPEG compression")),
            34_887 => return Err(unsupported(source, "LERC compression")),
            50_000 => return Err(unsupported(source, "Zstandard compression")),
            other => return Err(unsupported(source, &format!("compression number {other}"))),
        };
        if !matches!((self.sample_format, self.bits), (1 | SIGNED, 8) | (1..=FLOAT, 16 | 32 | 64)) {
            let what = format!("{}-bit samples of format {}", self.bits, self.sample_format);
            return Err(unsupported(source, &what));
        }
        let row_bytes = self.chunk_columns as u64 * self.stride() as u64 * self.bits / 8;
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

    fn read_shelf(&self, tiff: &mut Tiff, shelf: usize, values: &mut [f32]) -> TiffResult<()> {
        let is_packed = matches!(self.storage, Storage::Packed(_));
        let mut bands = if is_packed { vec![0, 1, 2] } else { vec![0] };
        bands.extend(self.alpha_band);
        let planes = if self.planar { &bands[..] } else { &[0] };
        for across in 0..self.chunks_across() {
            let left = across * self.chunk_columns;
            let width = self.chunk_columns.min(self.columns - left);
            let count = width * (values.len() / self.columns) * self.stride();
            let chunks = planes.iter().map(|plane| {
                let chunk = (plane * self.shelves() + shelf) * self.chunks_across() + across;
                self.read_chunk(tiff, chunk, count)
            });
            let chunks = chunks.collect::<TiffResult<Vec<_>>>()?;
            let channels: Vec<&[f32]> = (bands.iter().enumerate())
                .map(|(nth, &band)| if self.planar { &chunks[nth] } else { &chunks[0][band..] })
                .collect();
            let alpha = self.alpha_band.and(channels.last());
            let (stride, no_data) = (self.stride(), self.no_data.filter(|_| !is_packed));
            for (row, values) in values.chunks_mut(self.columns).enumerate() {
                for (column, value) in values[left..left + width].iter_mut().enumerate() {
                    let at = (row * width + column) * stride;
                    let first = channels[0][at];
                    *value = if Some(first) == no_data || alpha.is_some_and(|a| a[at] == 0.0) {
                        f32::NAN
                    } else if is_packed {
                        packed(first, channels[1][at], channels[2][at])
                    } else {
                        first
                    };
                }
            }
        }
        Ok(())
    }

    /// The `count` values of a chunk, without its padding.
    fn read_chunk(&self, tiff: &mut Tiff, chunk: usize, count: usize) -> TiffResult<Vec<f32>> {
        // GDAL's sparse files leave out chunks that hold nothing.
        if self.extents.get(chunk).is_none_or(|&(_, length)| length == 0) {
            return Ok(vec![self.no_data.unwrap_or(0.0); count]);
        }
        fn convert<T>(values: Vec<T>, to_f32: impl Fn(T) -> f32) -> Vec<f32> {
            values.into_iter().map(to_f32).collect()
        }
        let values = match tiff.read_chunk(chunk as u32)? {
            DecodingResult::F32(values) => values,
            DecodingResult::F16(values) => convert(values, f32::from),
            DecodingResult::F64(values) => convert(values, |value| value as f32),
            DecodingResult::U8(values) => convert(values, f32::from),
            DecodingResult::U16(values) => convert(values, f32::from),
            DecodingResult::U32(values) => convert(values, |value| value as f32),
            DecodingResult::U64(values) => convert(values, |value| value as f32),
            DecodingResult::I8(values) => convert(values, f32::from),
            DecodingResult::I16(values) => convert(values, f32::from),
            DecodingResult::I32(values) => convert(values, |value| value as f32),
            DecodingResult::I64(values) => convert(values, |value| value as f32),
        };
        if values.len() < count {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        Ok(values)
    }
}

/// Shows a TIFF to its decoder as plain grey. Elevations are the stored numbers however they are
/// meant to be displayed, but the decoder would invert WhiteIsZero and refuse a palette.
pub(super) struct AsGrey {
    file: Box<dyn Reader>,
    position: u64,
    /// Where the low byte of the PhotometricInterpretation tag's value lies.
    interpretation_at: Option<u64>,
}

impl AsGrey {
    fn new(mut file: Box<dyn Reader>) -> io::Result<Self> {
        let interpretation_at = Self::find_interpretation(&mut file)?;
        file.rewind()?;
        Ok(Self { file, position: 0, interpretation_at })
    }

    fn find_interpretation(file: &mut dyn Reader) -> io::Result<Option<u64>> {
        let mut order = [0; 2];
        file.read_exact(&mut order)?;
        if !matches!(&order, b"II" | b"MM") {
            return Err(io::Error::other("it does not begin as a TIFF does"));
        }
        let big_endian = &order == b"MM";
        let number_at = |file: &mut dyn Reader, at: u64, size: u64| {
            let mut bytes = vec![0; size as usize];
            file.seek(SeekFrom::Start(at))?;
            file.read_exact(&mut bytes)?;
            if !big_endian {
                bytes.reverse();
            }
            io::Result::Ok(bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
        };
        let is_bigtiff = number_at(file, 2, 2)? == 43;
        let (word, count_size) = if is_bigtiff { (8, 8) } else { (4, 2) };
        let directory = number_at(file, word, word)?;
        for entry in 0..number_at(file, directory, count_size)?.min(u16::MAX.into()) {
            let at = directory + count_size + entry * (4 + 2 * word);
            if number_at(file, at, 2)? == u64::from(Tag::PhotometricInterpretation.to_u16()) {
                let is_short = number_at(file, at + 2, 2)? == 3;
                return Ok(is_short.then_some(at + 4 + word + u64::from(big_endian)));
            }
        }
        Ok(None)
    }
}

impl Read for AsGrey {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const BLACK_IS_ZERO: u8 = 1;
        let count = self.file.read(buffer)?;
        let within = self.interpretation_at.and_then(|at| at.checked_sub(self.position));
        if let Some(index) = within.filter(|&index| index < count as u64) {
            buffer[index as usize] = BLACK_IS_ZERO;
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for AsGrey {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(to)?;
        Ok(self.position)
    }
}
