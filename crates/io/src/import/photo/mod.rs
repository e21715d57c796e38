//! The drape: one picture from the terrain's first sample to its last, north up, made of photos that
//! each land where their own georeference says. Its alpha is 0 where there is none.

mod crop;
mod pixels;
mod tone;

use glam::{DVec2, IVec2};
use image::RgbaImage;
use rayon::prelude::*;

use super::context::{ReadContext, Record};
use super::heightmap::Heightmap;
use super::images::decode;
use super::raster::tiles::{self, Wanted};
use super::raster::{Raster, tiff};
use super::source::Source;
use crate::diagnostic::Result;
use crate::geo::{Area, Crs, Georeference, Warp};
use crate::import::{Location, RasterOptions};
use crop::Crop;
use tone::Tone;

/// The most pixels in a drape that is made from placed photos, and along a side of it.
const MAX_PIXELS: f64 = 8192.0 * 8192.0;
const MAX_SIDE: f64 = 16_384.0;
/// A small photo gets twice the pixels each way, so that resampling it does not soften it.
const SMALL: f64 = 1500.0 * 1500.0;

/// Reads an sRGB picture, whatever it says of its place.
pub fn picture(location: &Location) -> Result<RgbaImage> {
    let source = Source::new(location)?;
    decode(&source).map(|image| image.into_rgba8()).or_else(|error| {
        // `image` refuses TIFFs of luma and chroma, which most aerial photos are.
        ReadContext::run(&mut Record::default(), |context| match tiff::open(&source, context) {
            Ok(Ok(raster)) => whole(raster, context),
            _ => Err(error),
        })
    })
}

/// Reads photos, and folders and archives of them. One that cannot be placed is stretched.
pub fn drape(locations: &[Location], survey: &Heightmap, record: &mut Record) -> Result<RgbaImage> {
    ReadContext::run(record, |context| {
        let mut rasters =
            tiles::open(locations, Wanted::Photos, &RasterOptions::default(), context)?;
        let place = |raster: &Raster| raster.georeference_over(survey.georeference.as_ref()?);
        if let [only] = &rasters[..]
            && place(only).is_none()
        {
            if only.map_from_sample.is_some() {
                context.notice(
                    &only.source,
                    "the terrain has no map coordinates, so this is stretched over it",
                );
            }
            return whole(rasters.remove(0), context);
        }
        let terrain = survey.georeference_of(&survey.lattice());
        let placed = rasters.into_iter().map(|raster| match place(&raster) {
            Some(place) if place.crs.lacks_shift_to(&terrain.crs) => Err(raster.source.error(Crs::UNKNOWN_SHIFT)),
            Some(place) => Ok((raster, place)),
            None => Err(raster.source.error(
                "it cannot be placed among other photos unless both it and the terrain have map coordinates",
            )),
        });
        mosaic(placed.collect::<Result<_>>()?, &terrain, context)
    })
}

fn whole(raster: Raster, context: &ReadContext) -> Result<RgbaImage> {
    raster.source.check_sides(raster.size.x as u64, raster.size.y as u64)?;
    let area = Area::of_size(raster.size);
    let crop = Crop::new(raster, area, 1, context)?;
    pixels::read(&crop, &Tone::of(&[&crop], context)?)
}

fn mosaic(
    mut photos: Vec<(Raster, Georeference)>,
    terrain: &Georeference,
    context: &ReadContext,
) -> Result<RgbaImage> {
    let area_in =
        |place: &Georeference| place.area_of(terrain).padded(1).within(Area::of_size(place.size));
    let (first, bounds) = (photos[0].0.source.clone(), photos[0].1.bounds());
    photos.retain(|(_, place)| {
        area_in(place).size().min_element() > 1 || place.size.min_element() == 1
    });
    photos.retain(|(_, place)| area_in(place).count() > 0);
    let finest = photos.iter().filter_map(|(_, place)| density(place, terrain)).reduce(DVec2::max);
    let Some(finest) = finest else {
        let message = format!(
            "it lies outside the terrain, and is not drawn: its bounds are {bounds:?}, and the \
             terrain's are {:?}",
            terrain.bounds()
        );
        context.notice(&first, message);
        return Ok(RgbaImage::new(1, 1));
    };
    let cells = (terrain.size - 1).as_dvec2();
    let wanted = cells * finest;
    let scale = if wanted.element_product() <= SMALL { 2.0 } else { 1.0_f64 }
        .min((MAX_PIXELS / wanted.element_product()).sqrt())
        .min(MAX_SIDE / wanted.max_element());
    let size = (wanted * scale).round().as_ivec2().max(IVec2::ONE);
    if scale < 0.99 {
        let message = format!(
            "it is drawn at {} x {} pixels; crop the terrain to see it finer",
            size.x, size.y
        );
        context.notice(&first, message);
    }
    let step = cells / size.as_dvec2();
    let canvas = terrain.resampled(size, step / 2.0, step);

    let crop = |(raster, place): (Raster, Georeference)| {
        let density = density(&place, &canvas).unwrap_or(DVec2::ONE);
        let reduction = density.min_element().round().clamp(1.0, 1e4) as i32;
        let area = place.area_of(&canvas).padded(2 * reduction).within(Area::of_size(place.size));
        let crop = Crop::new(raster, area, reduction, context)?;
        Ok((density.element_product(), crop.place(&place), crop))
    };
    let mut crops = photos.into_iter().map(crop).collect::<Result<Vec<_>>>()?;
    // Fine lies over coarse, and otherwise later over earlier.
    crops.sort_by_key(|(density, ..)| (density.log2() * 2.0).round() as i32);
    let tone = Tone::of(&Vec::from_iter(crops.iter().map(|(.., crop)| crop)), context)?;
    let mut drape = RgbaImage::new(size.x as u32, size.y as u32);
    for (_, place, crop) in &crops {
        lay(&pixels::read(crop, &tone)?, place, &mut drape, &canvas);
    }
    Ok(drape)
}

/// A photo's pixels for each cell of a grid, along its columns and its rows.
fn density(photo: &Georeference, grid: &Georeference) -> Option<DVec2> {
    let middle = grid.size.as_dvec2() / 2.0;
    let [a, b, c] =
        [DVec2::ZERO, DVec2::X, DVec2::Y].map(|step| photo.sample_of(grid, middle + step));
    Some(DVec2::new(a?.distance(b?), a?.distance(c?))).filter(|it| it.element_product().is_normal())
}

fn lay(photo: &RgbaImage, place: &Georeference, drape: &mut RgbaImage, canvas: &Georeference) {
    let area = canvas.area_of(place).padded(1).within(Area::of_size(canvas.size));
    if area.count() == 0 {
        return;
    }
    let (warp, pixels) = (Warp::new(place, &canvas.part(area)), photo.as_chunks::<4>().0);
    let rows = drape.as_chunks_mut::<4>().0.par_chunks_mut(canvas.size.x as usize);
    rows.skip(area.first.y as usize).take(area.size().y as usize).enumerate().for_each(
        |(row, out)| {
            for (column, out) in
                out[area.first.x as usize..area.end.x as usize].iter_mut().enumerate()
            {
                let Some(taps) = warp.taps(column, row) else { continue };
                let nearest = pixels[taps[0].0];
                // A black collar hides no other photo.
                if nearest[3] > 0 && (out[3] == 0 || nearest[..3] != [0; 3]) {
                    let [red, green, blue, _] =
                        pixels::mean(taps.map(|(index, weight)| (pixels[index], weight)));
                    *out = [red, green, blue, nearest[3].max(out[3])];
                }
            }
        },
    );
}
