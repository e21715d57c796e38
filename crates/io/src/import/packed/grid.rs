//! The survey, and the rasters that lie over it.

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::GRID;
use crate::diagnostic::{Error, Result};
use crate::geo::{Georeference, Resampling, Warp};
use crate::import::source::MAX_SIDE;
use crate::import::{Heightmap, Lattice, Location, RasterOptions};
use crate::pack::{ArrayReader, ArrayWriter};

/// As the readers leave them.
const MAX_VALUE: f32 = 1e6;
const CELL_SIZES: std::ops::RangeInclusive<f64> = 1e-3..=1e6;

#[derive(Serialize, Deserialize)]
struct SurveyHeader {
    size: [u32; 2],
    cell_size: [f64; 2],
    height_step: f32,
    height_unit: f64,
    georeference: Option<Georeference>,
}

#[derive(Serialize, Deserialize)]
struct OverlayHeader {
    size: [u32; 2],
    first: [f64; 2],
    step: [f64; 2],
}

pub fn survey(survey: &Heightmap) -> Result<Vec<u8>> {
    let header = SurveyHeader {
        size: survey.size().as_uvec2().into(),
        cell_size: survey.cell_size.into(),
        height_step: survey.height_step,
        height_unit: survey.height_unit,
        georeference: survey.georeference.clone(),
    };
    ArrayWriter::new(GRID, &header).with(&survey.heights).finish()
}

pub fn overlay(lattice: &Lattice, values: &[f32]) -> Result<Vec<u8>> {
    let Lattice { size, first, step } = *lattice;
    let header = OverlayHeader { size: size.into(), first: first.into(), step: step.into() };
    ArrayWriter::new(GRID, &header).with(values).finish()
}

fn read_values(file: &mut ArrayReader, size: UVec2) -> Result<Vec<f32>> {
    let values = file.array::<f32>()?;
    let is_whole =
        !values.is_empty() && u64::from(size.x) * u64::from(size.y) == values.len() as u64;
    file.require(is_whole, "its size does not match its samples")?;
    let is_in_range = values.iter().all(|it| it.is_nan() || it.abs() <= MAX_VALUE);
    file.require(is_in_range, "a sample is out of range").map(|()| values)
}

pub(in crate::import) fn read_survey(
    locations: &[Location],
    keys: &RasterOptions,
) -> Result<Option<Heightmap>> {
    let [location] = locations else { return Ok(None) };
    let Some(mut file) = ArrayReader::open(location, GRID)? else { return Ok(None) };
    if *keys != RasterOptions::default() {
        return Err(Error::new(
            "a pack's terrain is already cut, placed and scaled; set that key in the scene that it \
             was made from, and export it again",
        ));
    }
    let SurveyHeader { size, cell_size, height_step, height_unit, georeference } = file.header()?;
    let is_sound = size.iter().all(|&side| (2..=MAX_SIDE).contains(&side.into()))
        && cell_size.iter().all(|side| CELL_SIZES.contains(side))
        && (0.0..=MAX_VALUE).contains(&height_step)
        && height_unit.is_normal()
        && georeference.as_ref().is_none_or(|it| it.size == UVec2::from(size).as_ivec2());
    file.require(is_sound, "its header is out of range")?;
    let heights = read_values(&mut file, size.into())?;
    file.require(heights.iter().any(|height| !height.is_nan()), "it has no data")?;
    let ([columns, rows], cell_size) = (size.map(|side| side as usize), cell_size.into());
    Ok(Some(Heightmap {
        columns,
        rows,
        cell_size,
        heights,
        height_step,
        height_unit,
        georeference,
    }))
}

/// It is resampled only if the pack's scene has been given other cells.
pub(in crate::import) fn read_overlay(
    location: &Location,
    (survey, wanted): (&Heightmap, &Lattice),
    resampling: Resampling,
) -> Result<Option<Vec<f32>>> {
    let Some(mut file) = ArrayReader::open(location, GRID)? else { return Ok(None) };
    let OverlayHeader { size, first, step } = file.header()?;
    let own = Lattice { size: size.into(), first: first.into(), step: step.into() };
    let is_sound =
        own.first.is_finite() && own.step.is_finite() && own.step.cmpgt(DVec2::ZERO).all();
    file.require(is_sound, "its header is out of range")?;
    let values = read_values(&mut file, own.size)?;
    if own == *wanted {
        return Ok(Some(values));
    }
    let warp = Warp::new(&survey.georeference_of(&own), &survey.georeference_of(wanted));
    Ok(Some(warp.resample(&values, resampling)))
}
