//! Decodes a crop of a photo a few strips at a time, and shrinks it.

use glam::Vec4;
use image::RgbaImage;
use rayon::prelude::*;

use super::crop::Crop;
use super::tone::Tone;
use crate::diagnostic::Result;
use crate::geo::Area;
use crate::import::images::decode;

/// About how many pixels are decoded at once.
const BATCH: usize = 1 << 23;

pub(super) fn read(crop: &Crop, tone: &Tone) -> Result<RgbaImage> {
    let (source, size) = (&crop.raster.source, crop.size());
    // A photo that is turned or stretched on the map needs more than the drape holds.
    if size.x as u64 * size.y as u64 > 1 << 29 {
        source.check_sides(size.x as u64, size.y as u64)?;
    }
    let mut shrunk = RgbaImage::new(size.x as u32, size.y as u32);
    let decoded = crop.tiff().is_none().then(|| decode(source)).transpose()?;
    let decoded = decoded.map(|image| image.into_rgba8());
    let width = crop.area.size().x as usize;
    // Whole strips or tiles, so that few are decoded twice.
    let chunk_rows = crop.tiff().map_or(1, |(_, level)| level.image.chunk[1]);
    let rows = (BATCH / width).max(2 * chunk_rows).div_ceil(crop.reduction as usize);
    let rows = rows.min(size.y as usize);
    for (batch, out) in shrunk.as_chunks_mut().0.chunks_mut(rows * size.x as usize).enumerate() {
        let top = crop.area.first.y + (batch * rows) as i32 * crop.reduction;
        let bottom = (top + rows as i32 * crop.reduction).min(crop.area.end.y);
        let area = Area { first: crop.area.first.with_y(top), end: crop.area.end.with_y(bottom) };
        let mut pixels = vec![[0; 4]; area.count()];
        if let Some(image) = &decoded {
            let rows = image.as_chunks().0.chunks(image.width() as usize).skip(top as usize);
            for (out, row) in pixels.chunks_mut(width).zip(rows) {
                out.copy_from_slice(&row[area.first.x as usize..][..width]);
            }
        } else {
            tone.read(crop, area, &mut pixels)?;
        }
        let own_mask = crop.tiff().and_then(|(_, level)| Some((source, level.mask.as_ref()?)));
        for (source, mask) in
            own_mask.into_iter().chain(crop.raster.mask.iter().map(|(a, b)| (a, b)))
        {
            mask.clear_masked(source, area, &mut pixels, [0; 4])?;
        }
        shrink(&pixels, width, crop.reduction as usize, out);
    }
    Ok(shrunk)
}

/// Averages squares of `side` pixels.
fn shrink(pixels: &[[u8; 4]], width: usize, side: usize, out: &mut [[u8; 4]]) {
    if side == 1 {
        return out.copy_from_slice(pixels);
    }
    let rows = out.par_chunks_mut(width.div_ceil(side)).zip(pixels.par_chunks(width * side));
    rows.for_each(|(out, rows)| {
        for (index, out) in out.iter_mut().enumerate() {
            let columns = index * side..width.min((index + 1) * side);
            *out =
                mean(rows.chunks(width).flat_map(|row| &row[columns.clone()]).map(|&it| (it, 1.0)));
        }
    });
}

/// The weighted mean of pixels, in which the colour of a clear one does not count.
#[inline]
pub(super) fn mean(pixels: impl IntoIterator<Item = ([u8; 4], f32)>) -> [u8; 4] {
    let (mut sum, mut weights) = (Vec4::ZERO, 0.0);
    for ([red, green, blue, alpha], weight) in pixels {
        sum += Vec4::new(red.into(), green.into(), blue.into(), 1.0) * (f32::from(alpha) * weight);
        weights += weight;
    }
    let mean = (sum / sum.w).with_w(sum.w / weights) + 0.5;
    [mean.x as u8, mean.y as u8, mean.z as u8, mean.w as u8]
}
