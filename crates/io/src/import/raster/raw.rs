//! Headerless heightmaps, as game engines and terrain generators write them. The file's length
//! gives the size of a square grid, or the width of a sample once `raw_size` gives the grid.

use std::convert::identity;
use std::io::Read;
use std::sync::Mutex;

use super::{Format, Raster, Samples, Storage};
use crate::diagnostic::{Error, Result};
use crate::import::context::ReadContext;
use crate::import::source::Source;
use crate::import::{ByteOrder, RasterOptions};

pub(super) fn open(source: &Source, keys: &RasterOptions, context: &ReadContext) -> Result<Raster> {
    // A square of bytes with an even side is as long as a square of floats; floats have .r32.
    let sample_sizes: &[u64] = match source.extension().as_str() {
        "r16" => &[2],
        "r32" => &[4],
        _ => &[2, 1, 4],
    };
    let fitting = sample_sizes.iter().find_map(|&bytes| {
        let side = (source.length / bytes).isqrt();
        let [columns, rows] = keys.raw_size.map_or([side; 2], |size| size.map(u64::from));
        ((columns * rows).checked_mul(bytes) == Some(source.length))
            .then_some((bytes, columns, rows))
    });
    let Some((mut bytes, mut columns, mut rows)) = fitting else {
        let side = (source.length / sample_sizes[0]).isqrt();
        source.check_sides(side.max(1), side.max(1))?;
        return Err(size_error(source, keys));
    };
    let big_endian = keys.byte_order == Some(ByteOrder::Big);
    let float = if big_endian { f32::from_be_bytes } else { f32::from_le_bytes };
    let short = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    if bytes == 1 && keys.raw_size.is_none() && side_suits_floats(columns) {
        let start = samples(source, columns as usize / 2, 1, float)?;
        if start.iter().all(|&value| value == 0.0 || (1e-9..1e5).contains(&value.abs())) {
            (bytes, columns, rows) = (4, columns / 2, rows / 2);
        }
    }
    source.check_sides(columns, rows)?;
    let (columns, rows) = (columns as usize, rows as usize);
    let (values, storage) = match bytes {
        1 => (
            samples(source, columns, rows, |[byte]| byte.into())?,
            Storage::Integer { full_scale: 255.0 },
        ),
        2 => (
            samples(source, columns, rows, |pair| short(pair).into())?,
            Storage::Integer { full_scale: 65_535.0 },
        ),
        _ => (samples(source, columns, rows, float)?, Storage::Float),
    };
    if bytes == 1 && keys.raw_size.is_none() && are_halves_of_shorts(&values) {
        return Err(size_error(source, keys));
    }
    if sample_sizes.len() > 1 && bytes != 2 && keys.raw_size.is_none() {
        context.notice(source, format!(
            "it is read as {columns} x {rows} samples of {} bits; if that is wrong, set terrain.raw_size",
            bytes * 8
        ));
    }
    if bytes == 2 && keys.byte_order.is_none() && is_smoother_swapped(&values) {
        context.notice(
            source,
            "it looks big-endian; if it is spiky, set terrain.byte_order = \"big\"",
        );
    }
    let samples = Mutex::new(Some(Samples { values, storage }));
    Raster::new(source, [columns as u64, rows as u64], Format::Raw(samples))
}

fn side_suits_floats(bytes_a_side: u64) -> bool {
    bytes_a_side.is_multiple_of(2) && bytes_a_side / 2 <= crate::import::source::MAX_SIDE
}

fn size_error(source: &Source, keys: &RasterOptions) -> Error {
    let shape = keys.raw_size.map_or("a square".into(), |[x, y]| format!("a {x} x {y}"));
    source.error(format!(
        "its {} bytes do not make {shape} grid; set terrain.raw_size = [columns, rows]",
        source.length
    ))
}

/// The sum of the steps between values that lie `apart`, from a spread of places.
fn roughness(values: &[f32], apart: usize, read: fn(u16) -> u16) -> u64 {
    let runs = values.windows(apart + 1).step_by((values.len() / 10_000) | 1);
    runs.map(|run| u64::from(read(run[0] as u16).abs_diff(read(run[apart] as u16)))).sum()
}

fn is_smoother_swapped(shorts: &[f32]) -> bool {
    roughness(shorts, 1, u16::swap_bytes) * 4 < roughness(shorts, 1, identity)
}

/// A 16-bit grid twice as wide as it is long is as many bytes as a square. On real ground,
/// though, a sample is more like its neighbour than like the one beyond.
fn are_halves_of_shorts(bytes: &[f32]) -> bool {
    roughness(bytes, 2, identity) * 5 < roughness(bytes, 1, identity) * 4
}

/// Reads a row at a time, so that the file is never in memory beside the grid.
pub(super) fn samples<const BYTES: usize>(
    source: &Source,
    columns: usize,
    rows: usize,
    value: impl Fn([u8; BYTES]) -> f32,
) -> Result<Vec<f32>> {
    let mut file = source.open()?;
    let mut values = Vec::with_capacity(columns * rows);
    let mut row = vec![[0; BYTES]; columns];
    for _ in 0..rows {
        file.read_exact(row.as_flattened_mut()).map_err(|cause| source.damaged(cause))?;
        values.extend(row.iter().map(|&bytes| value(bytes)));
    }
    Ok(values)
}
