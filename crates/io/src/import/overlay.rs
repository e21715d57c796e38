//! A grid of any quantity, such as roughness or a water level, laid over the terrain.

use super::context::{ReadContext, Record};
use super::heightmap::{Heightmap, Lattice, Scale};
use super::raster::tiles::{self, Wanted};
use crate::diagnostic::Result;
use crate::geo::{Area, Crs, Resampling, Warp};
use crate::import::{Location, RasterOptions};

/// The values of a file, or a folder of tiles, at each sample of `lattice`; NaN where it has none.
/// Its own scale is applied. Lengths have a `unit`: the metres in one of a file that states none.
/// It is stretched over the survey unless both have a map.
pub fn overlay(
    location: &Location,
    (survey, lattice): (&Heightmap, &Lattice),
    resampling: Resampling,
    unit: Option<f64>,
    record: &mut Record,
) -> Result<Vec<f32>> {
    if let Some(values) = super::packed::read_overlay(location, (survey, lattice), resampling)? {
        record.sources.push(location.clone());
        return Ok(values);
    }
    ReadContext::run(record, |context| {
        let (keys, onto) = (RasterOptions::default(), survey.georeference_of(lattice));
        let rasters = tiles::open(std::slice::from_ref(location), Wanted::Heights, &keys, context)?;
        let mut values: Option<Vec<f32>> = None;
        for raster in &rasters {
            let own =
                survey.georeference.as_ref().and_then(|terrain| raster.georeference_over(terrain));
            let place = own
                .unwrap_or_else(|| survey.georeference_of(&survey.lattice()).resized(raster.size));
            if place.crs.lacks_shift_to(&onto.crs) {
                return Err(raster.source.error(Crs::UNKNOWN_SHIFT));
            }
            let area = place.area_of(&onto).padded(1).within(Area::of_size(raster.size));
            if area.count() == 0 {
                continue;
            }
            let mut stored = raster.read(area, &keys, context)?.values;
            let metres = unit.map_or(1.0, |unit| raster.band_info.vertical.metres.unwrap_or(unit));
            Scale::stated(&raster.band_info, metres).apply(&mut stored);
            let mut new = Warp::new(&place.part(area), &onto).resample(&stored, resampling);
            let gaps = new.iter_mut().zip(values.iter().flatten()).filter(|(new, _)| new.is_nan());
            gaps.for_each(|(new, old)| *new = *old);
            values = Some(new);
        }
        values.ok_or_else(|| {
            rasters[0].source.error("it lies outside the terrain; check its coordinate system")
        })
    })
}
