//! Elevation files. Each format's reader gives a `Raster` of the numbers as stored, with whatever
//! the file says about them; this module turns that into metres, north up.

mod asc;
mod epsg;
mod geokeys;
mod geotiff;
mod hgt;
mod openexr;
mod placement;
mod png;
mod raw;
mod sidecar;
mod tiff_rows;

use glam::DVec2;
use rayon::prelude::*;

use super::Heightmap;
use super::source::Source;
use crate::diagnostic::Result;
use crate::scene::{CellSize, Encoding, Location, Terrain};
use placement::Placement;

/// Metres between the samples of a file that does not say.
const DEFAULT_CELL_SIZE: f64 = 10.0;
/// The relief of a file with no vertical scale, as a share of its width, and at most in metres.
const DEFAULT_RELIEF: (f64, f64) = (0.12, 3000.0);
/// No ground is this many metres from sea level. Beyond lie markers such as the lowest float.
const MAX_ELEVATION: f64 = 1e6;
/// Marks of no data that files use without declaring them.
const CUSTOMARY_GAPS: [f32; 5] = [-9999.0, -32_767.0, -32_768.0, -99_999.0, -999_999.0];

/// A grid as its file stores it.
struct Raster {
    columns: usize,
    rows: usize,
    /// Row by row; NaN where the file declares no data.
    values: Vec<f32>,
    storage: Storage,
    /// What the values mean, if the file says.
    scale: Option<Scale>,
    placement: Option<Placement>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Storage {
    Integer {
        full_scale: f64,
    },
    Float,
    /// Three bytes of colour, read as one big-endian number, which an `f32` holds exactly.
    Packed(Encoding),
}

impl Storage {
    fn full_scale(self) -> f64 {
        match self {
            Self::Integer { full_scale } => full_scale,
            Self::Float | Self::Packed(_) => 1.0,
        }
    }
}

/// Metres = `offset` + `factor` * value.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Scale {
    factor: f64,
    offset: f64,
}

impl Scale {
    const METRES: Self = Self { factor: 1.0, offset: 0.0 };
}

/// Reads an elevation file, scaled as `keys` say. What had to be assumed goes to `notices`.
pub(crate) fn heightmap(
    location: &Location,
    keys: &Terrain,
    notices: &mut Vec<String>,
) -> Result<Heightmap> {
    let source = Source::new(location)?;
    let mut assumed = Vec::new();
    let mut raster = read(&source, keys, &mut assumed)?;
    if raster.columns.min(raster.rows) < 2 {
        return Err(source.error("a terrain needs at least 2 x 2 samples; export a larger area"));
    }
    if keys.encoding.is_some() && !matches!(raster.storage, Storage::Packed(_)) {
        return Err(source.error("it is not an 8-bit colour image; remove terrain.encoding"));
    }
    turn_north_up(&mut raster, &mut assumed);
    clear_undeclared_gaps(&mut raster.values, &mut assumed);
    let cell_size = cell_size(&raster, keys, &mut assumed);
    let scale = vertical_scale(&raster, keys, cell_size, &mut assumed);
    let height_step = (stored_step(&raster) * scale.factor.abs()) as f32;

    raster.values.par_chunks_mut(1 << 16).for_each(|values| {
        for value in values {
            let metres = scale.offset + scale.factor * f64::from(*value);
            *value = if metres.abs() <= MAX_ELEVATION { metres as f32 } else { f32::NAN };
        }
    });
    if raster.values.iter().all(|height| height.is_nan()) {
        return Err(source.error("every sample is marked as no data; export an area that has some"));
    }
    notices.extend(assumed.iter().map(|message| source.remark(message)));
    Ok(Heightmap {
        columns: raster.columns,
        rows: raster.rows,
        cell_size,
        heights: raster.values,
        height_step: height_step.min(MAX_ELEVATION as f32),
        sample_from_map: raster.placement.map(|placement| placement.map_from_sample.inverse()),
    })
}

fn read(source: &Source, keys: &Terrain, assumed: &mut Vec<String>) -> Result<Raster> {
    match source.extension().as_str() {
        "tif" | "tiff" => geotiff::read(source, keys, assumed),
        "hgt" => hgt::read(source),
        "asc" => asc::read(source, keys, assumed),
        "png" => png::read(source, keys, assumed),
        "exr" => openexr::read(source),
        "raw" | "r16" | "r32" => raw::read(source, keys, assumed),
        _ => Err(source.error(
            "this kind of heightmap is not read; use .tif, .hgt, .asc, .png, .exr, .raw, .r16 or \
             .r32 (`gdal_translate IN OUT.tif` converts most others)",
        )),
    }
}

/// Mirrors a grid that is stored from the south or from the east.
fn turn_north_up(raster: &mut Raster, assumed: &mut Vec<String>) {
    let Some(placement) = &mut raster.placement else { return };
    let axes = placement.map_from_sample.matrix2;
    if axes.x_axis.x < 0.0 {
        raster.values.chunks_mut(raster.columns).for_each(<[f32]>::reverse);
        placement.mirror(0, raster.columns);
    }
    if placement.map_from_sample.matrix2.determinant() > 0.0 {
        raster.values.reverse();
        raster.values.chunks_mut(raster.columns).for_each(<[f32]>::reverse);
        placement.mirror(1, raster.rows);
    }
    let turn = placement.map_from_sample.matrix2.x_axis.to_angle().to_degrees();
    if turn.abs() > 0.5 {
        assumed.push(format!(
            "its grid is turned {turn:.1} degrees from the map's, so its top is taken as north"
        ));
    }
}

/// Takes a customary marker as no data when it lies far below everything else.
fn clear_undeclared_gaps(values: &mut [f32], assumed: &mut Vec<String>) {
    let lowest_above = |floor: f32| {
        let lowest = |chunk: &[f32]| {
            chunk.iter().fold(f32::MAX, |low, &v| if v > floor && v < low { v } else { low })
        };
        values.par_chunks(1 << 16).map(lowest).reduce(|| f32::MAX, f32::min)
    };
    let lowest = lowest_above(-MAX_ELEVATION as f32);
    if CUSTOMARY_GAPS.contains(&lowest) && lowest_above(lowest) > lowest / 2.0 {
        values.iter_mut().filter(|value| **value == lowest).for_each(|value| *value = f32::NAN);
        assumed.push(format!("samples of {lowest} are taken as no data"));
    }
}

fn cell_size(raster: &Raster, keys: &Terrain, assumed: &mut Vec<String>) -> DVec2 {
    let stated = raster.placement.and_then(|place| place.cell_size(raster.columns, raster.rows));
    match (keys.cell_size, stated) {
        (Some(CellSize::Square(size)), _) => DVec2::splat(size),
        (Some(CellSize::PerAxis(size)), _) => size.into(),
        (None, Some(size)) => size,
        (None, None) => {
            assumed.push(format!(
                "it gives no usable cell size, so samples are taken as {DEFAULT_CELL_SIZE} m apart; \
                 set terrain.cell_size"
            ));
            DVec2::splat(DEFAULT_CELL_SIZE)
        }
    }
}

fn vertical_scale(
    raster: &Raster,
    keys: &Terrain,
    cell_size: DVec2,
    assumed: &mut Vec<String>,
) -> Scale {
    let spanning = |[low, high]: [f64; 2]| Scale {
        factor: (high - low) / raster.storage.full_scale(),
        offset: low,
    };
    if let Storage::Packed(encoding) = raster.storage {
        if keys.height_range.is_some() {
            assumed.push("its colours hold metres, so terrain.height_range is not used".into());
        }
        return match encoding {
            Encoding::TerrainRgb => Scale { factor: 0.1, offset: -10_000.0 },
            Encoding::Terrarium => Scale { factor: 1.0 / 256.0, offset: -32_768.0 },
        };
    }
    if let Some(scale) = keys.height_range.map(spanning).or(raster.scale) {
        return scale;
    }
    let beyond_a_fraction = |value: &f32| (2.0..MAX_ELEVATION as f32).contains(&value.abs());
    if raster.storage == Storage::Float && raster.values.iter().any(beyond_a_fraction) {
        assumed.push("its values are taken as metres; terrain.height_range scales them".into());
        return Scale::METRES;
    }
    let width = (cell_size * DVec2::new(raster.columns as f64, raster.rows as f64)).max_element();
    let relief = (width * DEFAULT_RELIEF.0).min(DEFAULT_RELIEF.1).ceil();
    assumed.push(format!(
        "it gives no heights in metres, so 0 to {relief} m is taken; set terrain.height_range"
    ));
    spanning([0.0, relief])
}

/// The interval between stored values, which shows as terraces unless it is smoothed.
fn stored_step(raster: &Raster) -> f64 {
    let all_multiples_of =
        |step: f32| raster.values.par_iter().all(|value| value.is_nan() || value % step == 0.0);
    match raster.storage {
        // An 8-bit image that was saved with 16.
        Storage::Integer { full_scale: 65_535.0 } if all_multiples_of(257.0) => 257.0,
        Storage::Integer { .. } | Storage::Packed(_) => 1.0,
        Storage::Float if raster.scale.is_some() && all_multiples_of(1.0) => 1.0,
        Storage::Float => 0.0,
    }
}
