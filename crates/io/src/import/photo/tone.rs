//! From a TIFF's bands to sRGB. Surveyors' photos seldom say what value is white, and often call
//! an infrared band alpha, so both are judged from a sample that all the tiles share.

use glam::Vec3;

use super::crop::Crop;
use crate::diagnostic::Result;
use crate::geo::Area;
use crate::import::context::ReadContext;
use crate::import::raster::Storage;
use crate::import::raster::tiff::{Colors, Level, Tiff};

/// Tiles that are sampled, rows in all of them, and pixels in each row.
const SAMPLED: (usize, usize, usize) = (8, 24, 1024);
/// The whites of floats, of 8, 10, 11 and 12 bits, of reflectance in parts of 10,000, and of 14 bits.
const COMMON_WHITES: [f32; 7] = [1.0, 255.0, 1023.0, 2047.0, 4095.0, 10_000.0, 16_383.0];
/// A photo whose brightest parts are under this fraction of its white is stretched.
const DARKEST: f32 = 0.5;
/// The fraction of white to which its brightest parts are then brought.
const BRIGHTEST: f32 = 0.9;

pub(super) struct Tone {
    /// The value that is white, in photos of more than 8 bits.
    white: f32,
    /// The value that is opaque; none if the band that is called alpha is not.
    opaque: Option<f32>,
}

fn color_bands(tiff: &Tiff) -> Vec<usize> {
    match tiff.colors {
        Colors::Grey { .. } | Colors::Palette(_) => vec![0],
        Colors::Rgb(bands) => bands.into(),
        Colors::YCbCr => vec![0, 1, 2],
        Colors::Cmyk => vec![0, 1, 2, 3],
    }
}

/// The value that is white, for storage that leaves no doubt of it.
fn plain_white(storage: Storage) -> Option<f32> {
    matches!(storage, Storage::Integer { full_scale: ..=255.0 })
        .then(|| storage.full_scale() as f32)
}

impl Tone {
    pub(super) fn of(crops: &[&Crop], context: &ReadContext) -> Result<Self> {
        let is_in_doubt = |crop: &&&Crop| {
            crop.tiff().is_some_and(|(_, Level { image, .. })| {
                plain_white(image.storage).is_none() || image.alpha_band.is_some()
            })
        };
        let doubtful = Vec::from_iter(crops.iter().filter(is_in_doubt));
        let Some(first) = doubtful.first() else { return Ok(Self { white: 1.0, opaque: None }) };
        let (mut brightnesses, mut alphas) = (Vec::new(), Vec::new());
        let rows = SAMPLED.1 / doubtful.len().min(SAMPLED.0);
        for crop in doubtful.iter().step_by(doubtful.len().div_ceil(SAMPLED.0)) {
            sample(crop, rows, &mut brightnesses, &mut alphas)?;
        }
        let most = alphas.iter().fold(0.0, |most: f32, &alpha| most.max(alpha));
        let extremes = alphas.iter().filter(|&&alpha| alpha == 0.0 || alpha == most).count();
        let is_infrared = extremes * 2 < alphas.len() && first.raster.map_from_sample.is_some();
        if is_infrared {
            context.notice(
                &first.raster.source,
                "the band that it calls alpha is taken as infrared, and left out",
            );
        }
        let opaque = [1.0, 255.0].into_iter().find(|&full| most > 0.0 && most <= full);
        let opaque = opaque.or([4095.0, 32_767.0].into_iter().find(|&full| most == full));
        Ok(Self {
            white: white(brightnesses),
            opaque: (!is_infrared).then_some(opaque.unwrap_or(65_535.0)),
        })
    }

    /// An area of a crop's TIFF.
    pub(super) fn read(&self, crop: &Crop, area: Area, pixels: &mut [[u8; 4]]) -> Result<()> {
        let Some((tiff, Level { image, .. })) = crop.tiff() else { return Ok(()) };
        let (mut bands, plain) = (color_bands(tiff), plain_white(image.storage));
        let (colors, no_data) = (bands.len(), crop.raster.band_info.no_data);
        bands.extend(self.opaque.and(image.alpha_band));
        let gain = 255.0 / plain.unwrap_or(self.white);
        let opaque =
            plain.or(self.opaque).unwrap_or(1.0).min(image.storage.full_scale().max(255.0) as f32);
        image.read(&crop.raster.source, (area, &bands), pixels, |bands, out| {
            let (colors, alphas) = bands.split_at(colors);
            for (index, out) in out.iter_mut().enumerate() {
                let at = |band: usize| colors[band][index];
                let three = || Vec3::new(at(0), at(1), at(2));
                let stored = match &tiff.colors {
                    Colors::Grey { .. } | Colors::Palette(_) => Vec3::splat(at(0)),
                    Colors::YCbCr => rgb_from_ycbcr(three() * gain) / gain,
                    Colors::Rgb(_) | Colors::Cmyk => three(),
                };
                if stored.is_nan()
                    || no_data.is_some_and(|none| stored.abs_diff_eq(Vec3::splat(none), 1e-3))
                {
                    continue;
                }
                let color = match &tiff.colors {
                    Colors::Grey { white_is_zero: true } => 255.0 - stored * gain,
                    Colors::Cmyk => (255.0 - stored * gain) * (1.0 - at(3) * gain / 255.0),
                    Colors::Palette(map) if !map.is_empty() => Vec3::from([0, 1, 2].map(|part| {
                        let entry = (stored.x as usize).min(map.len()) + part * map.len() / 3;
                        map.get(entry).map_or(0.0, |&value| value as f32 / 257.0)
                    })),
                    _ => stored * gain,
                } + 0.5;
                let alpha = alphas.first().map_or(255.0, |alphas| alphas[index] / opaque * 255.0);
                *out = [color.x as u8, color.y as u8, color.z as u8, (alpha + 0.5) as u8];
            }
        })
    }
}

/// Adds the brightest band and the alpha of pixels along some rows.
fn sample(
    crop: &Crop,
    rows: usize,
    brightnesses: &mut Vec<f32>,
    alphas: &mut Vec<f32>,
) -> Result<()> {
    let Some((tiff, Level { image, .. })) = crop.tiff() else { return Ok(()) };
    let (mut bands, size) = (color_bands(tiff), crop.area.size());
    let colors = bands.len();
    bands.extend(image.alpha_band);
    // A row is decoded from the top of its strip, which may be that of the photo.
    let rows = if image.chunk[1] > 2048 { rows.min(3) } else { rows };
    for row in 0..rows {
        let row = crop.area.first.y + ((row as f64 + 0.5) / rows as f64 * f64::from(size.y)) as i32;
        let area = Area { first: crop.area.first.with_y(row), end: crop.area.end.with_y(row + 1) };
        let mut pixels = vec![[f32::NAN; 2]; area.count()];
        image.read(&crop.raster.source, (area, &bands), &mut pixels, |bands, out| {
            for (index, out) in out.iter_mut().enumerate() {
                let brightest =
                    bands[..colors].iter().map(|band| band[index]).fold(f32::NAN, f32::max);
                *out = [brightest, bands.get(colors).map_or(f32::NAN, |alphas| alphas[index])];
            }
        })?;
        for &[brightness, alpha] in pixels.iter().step_by(pixels.len().div_ceil(SAMPLED.2)) {
            let is_data = brightness > 0.0 && Some(brightness) != crop.raster.band_info.no_data;
            if is_data && brightness.is_finite() && plain_white(image.storage).is_none() {
                brightnesses.push(brightness);
            }
            alphas.extend((is_data && alpha.is_finite()).then_some(alpha));
        }
    }
    Ok(())
}

fn white(mut brightnesses: Vec<f32>) -> f32 {
    brightnesses.sort_by(f32::total_cmp);
    let Some(&brightest) = brightnesses.get(brightnesses.len() * 995 / 1000) else {
        return 65_535.0;
    };
    // An 8-bit photo that was saved with 16.
    if brightnesses.iter().all(|value| value % 257.0 == 0.0) {
        return 65_535.0;
    }
    match COMMON_WHITES.into_iter().find(|&white| brightest <= white * 1.05) {
        Some(white) if brightest >= white * DARKEST => white,
        Some(_) => brightest / BRIGHTEST,
        None => brightest.max(65_535.0),
    }
}

/// As in JPEG (ITU-T T.871), from 0 to 255.
fn rgb_from_ycbcr(stored: Vec3) -> Vec3 {
    let (luma, blue, red) = (stored.x, stored.y - 128.0, stored.z - 128.0);
    luma + Vec3::new(1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue)
}
