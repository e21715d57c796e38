//! The survey: one grid of metres, north up, from one elevation file or from many tiles.

mod gaps;
mod mosaic;
mod places;
mod scale;

use glam::DVec2;

pub use places::Lattice;
pub(super) use scale::Scale;

use super::context::{ReadContext, Record};
use super::raster::tiles::{self, Wanted};
use crate::diagnostic::Result;
use crate::geo::{Crs, Georeference, MapUnit, Vertical};
use crate::import::{CellSize, Location, RasterOptions};
use mosaic::Mosaic;

/// Metres between the samples of a file that does not say.
const DEFAULT_CELL_SIZE: f64 = 10.0;

/// Elevations at full resolution, in metres. Row 0 is north.
#[derive(Clone, Debug)]
pub struct Heightmap {
    pub columns: usize,
    pub rows: usize,
    /// Metres between columns, and between rows.
    pub cell_size: DVec2,
    /// Row by row; NaN where the file has no data. At least one is a number.
    pub heights: Vec<f32>,
    /// Metres between the values that the file can store; 0 if it holds fractions.
    pub height_step: f32,
    /// Metres in the file's unit of height.
    pub height_unit: f64,
    pub georeference: Option<Georeference>,
}

/// Reads elevation files, and folders and archives of them, as `keys` say.
pub fn heightmap(
    locations: &[Location],
    keys: &RasterOptions,
    record: &mut Record,
) -> Result<Heightmap> {
    if let Some(survey) = super::packed::read_survey(locations, keys)? {
        return Ok(survey);
    }
    ReadContext::run(record, |context| {
        let mut rasters = tiles::open(locations, Wanted::Heights, keys, context)?;
        let (given, vertical) = keys.crs.as_deref().map_or((None, Vertical::default()), Crs::parse);
        rasters
            .iter_mut()
            .for_each(|it| it.band_info.vertical = it.band_info.vertical.or(vertical));
        let mosaic = Mosaic::new(&rasters, given.as_ref(), keys, context)?;
        let (first, size) = (&rasters[0].source, mosaic.size());
        if size.min_element() < 2 {
            let remedy =
                if keys.crop.is_some() { "widen terrain.crop" } else { "export a larger area" };
            return Err(first.error(format!("a terrain needs at least 2 x 2 samples; {remedy}")));
        }
        let georeference = mosaic.georeference();
        let cell_size = match (
            keys.cell_size,
            georeference.as_ref().and_then(Georeference::cell_size),
        ) {
            (Some(CellSize::Square(size)), _) => DVec2::splat(size),
            (Some(CellSize::PerAxis(size)), _) => size.into(),
            (None, Some(size)) => size,
            (None, None) => {
                let message = format!(
                    "it gives no usable cell size, so samples are taken as {DEFAULT_CELL_SIZE} m \
                     apart; set terrain.cell_size"
                );
                context.notice(first, message);
                DVec2::splat(DEFAULT_CELL_SIZE)
            }
        };
        if let Some(place) = &georeference {
            let is_guessed = given.is_none() && rasters.iter().all(|raster| raster.crs.is_none());
            if is_guessed && keys.cell_size.is_none() {
                let unit = if place.crs.unit == MapUnit::Angle(1.0) { "degrees" } else { "metres" };
                let message = format!(
                    "it names no map unit, so its cell size is taken as {unit}; terrain.crs or \
                     terrain.cell_size settles it"
                );
                context.notice(first, message);
            }
            if given.is_some_and(|given| !given.is_same_map(&place.crs)) {
                context.notice(
                    first,
                    "it names its own coordinate system, so terrain.crs is not used",
                );
            }
        }
        let width = (cell_size * size.as_dvec2()).max_element();
        let (heights, height_step) = mosaic.read(width, keys, context)?;
        if heights.iter().all(|height| height.is_nan()) {
            let remedy = if keys.crop.is_some() { "crop to" } else { "export" };
            let message =
                format!("every sample is marked as no data; {remedy} an area that has some");
            return Err(first.error(message));
        }
        let height_unit =
            scale::height_unit(&rasters[0], georeference.as_ref().map(|it| it.crs.unit), keys);
        let (columns, rows) = (size.x as usize, size.y as usize);
        Ok(Heightmap { columns, rows, cell_size, heights, height_step, height_unit, georeference })
    })
}
