//! Textures, drapes and skies, decoded by the `image` crate once their headers pass the limits.

use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgb32FImage};

use super::source::Source;
use super::tiff_size;
use crate::diagnostic::{Error, Result};
use crate::import::Location;
use crate::math::linear_from_srgb;

/// The most light that a half-float texture holds.
const BRIGHTEST: f32 = 65_504.0;

/// Reads an equirectangular sky as finite, linear light.
pub fn panorama(location: &Location) -> Result<Rgb32FImage> {
    let image = decode(&Source::new(location)?)?;
    let is_linear = matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    let mut sky = image.into_rgb32f();
    for value in sky.iter_mut() {
        let light = if is_linear { *value } else { linear_from_srgb(*value) };
        *value = if light.is_nan() { 0.0 } else { light.clamp(0.0, BRIGHTEST) };
    }
    Ok(sky)
}

/// Whether a file is a picture in colour, and so a photo rather than a heightmap.
pub fn is_in_color(file: &Location) -> bool {
    use tiff::ColorType::{Palette, RGB, RGBA, YCbCr};
    let as_tiff = || tiff::decoder::Decoder::new(file.open().ok()?).ok()?.colortype().ok();
    let as_other = || decoder(&Source::new(file).ok()?).ok().map(|it| it.color_type().has_color());
    as_tiff().map(|it| matches!(it, RGB(_) | RGBA(_) | YCbCr(_) | Palette(_))).or_else(as_other)
        == Some(true)
}

pub(super) fn decode(source: &Source) -> Result<DynamicImage> {
    DynamicImage::from_decoder(decoder(source)?).map_err(|cause| explain(source, cause))
}

/// Columns and rows.
pub(super) fn dimensions(source: &Source) -> Result<[u32; 2]> {
    Ok(decoder(source)?.dimensions().into())
}

fn explain(source: &Source, cause: ImageError) -> Error {
    match cause {
        ImageError::Unsupported(cause) => source.error(format!(
            "cannot be read ({cause}); save it as PNG, JPEG, WebP, TGA, BMP, TIFF, Radiance HDR or EXR"
        )),
        cause => source.damaged(cause),
    }
}

fn decoder(source: &Source) -> Result<Box<dyn ImageDecoder>> {
    tiff_size::check(source)?;
    let explain = |cause| explain(source, cause);
    let mut reader = ImageReader::new(source.open()?);
    if let Some(format) = ImageFormat::from_extension(source.extension()) {
        reader.set_format(format);
    }
    let mut reader = reader.with_guessed_format().map_err(|cause| source.damaged(cause))?;
    // The crate's own limit is below ours.
    reader.no_limits();
    let decoder: Box<dyn ImageDecoder> = if reader.format() == Some(ImageFormat::Hdr) {
        // Strict reading refuses the signature "#?RGBE", which many tools write.
        Box::new(HdrDecoder::with_strictness(reader.into_inner(), false).map_err(explain)?)
    } else {
        Box::new(reader.into_decoder().map_err(explain)?)
    };
    let (width, height) = decoder.dimensions();
    source.check_header(width.into(), height.into())?;
    Ok(decoder)
}
