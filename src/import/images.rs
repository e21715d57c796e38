//! Textures, drapes and skies, decoded by the `image` crate once their headers pass the limits.

use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use image::{Rgb32FImage, RgbaImage};
use tiff::decoder::{Decoder, DecodingResult, Limits};

use super::source::Source;
use super::tiff_size;
use crate::diagnostic::Result;
use crate::math::linear_from_srgb;
use crate::scene::Location;

/// The most light that a half-float texture holds.
const BRIGHTEST: f32 = 65_504.0;

/// Reads an sRGB picture.
pub(crate) fn picture(location: &Location) -> Result<RgbaImage> {
    let source = Source::new(location)?;
    decode(&source)
        .map(DynamicImage::into_rgba8)
        .or_else(|error| aerial_photo(&source).unwrap_or(Err(error)))
}

/// Aerial photographs mostly come as TIFFs of luma and chroma, which `image` refuses. `None` for
/// any other file.
fn aerial_photo(source: &Source) -> Option<Result<RgbaImage>> {
    tiff_size::check(source).ok()?;
    let mut tiff = Decoder::new(source.open().ok()?).ok()?;
    let (width, height) = tiff.dimensions().ok()?;
    if tiff.colortype().ok()? != tiff::ColorType::YCbCr(8) {
        return None;
    }
    if let Err(refusal) = source.check_header(width.into(), height.into()) {
        return Some(Err(refusal));
    }
    let mut limits = Limits::default();
    limits.decoding_buffer_size = usize::MAX;
    let DecodingResult::U8(samples) = tiff.with_limits(limits).read_image().ok()? else {
        return None;
    };
    let pixels = samples.as_chunks().0.iter().flat_map(|&[luma, blue, red]| {
        let (y, cb, cr) = (f32::from(luma), f32::from(blue) - 128.0, f32::from(red) - 128.0);
        // As in JPEG.
        [y + 1.402 * cr, y - 0.344_136 * cb - 0.714_136 * cr, y + 1.772 * cb, 255.0]
            .map(|value| value.round() as u8)
    });
    RgbaImage::from_vec(width, height, pixels.collect()).map(Ok)
}

/// Reads an equirectangular sky as finite, linear light.
pub(crate) fn panorama(location: &Location) -> Result<Rgb32FImage> {
    let image = decode(&Source::new(location)?)?;
    let is_linear = matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    let mut sky = image.into_rgb32f();
    for value in sky.iter_mut() {
        let light = if is_linear { *value } else { linear_from_srgb(*value) };
        *value = if light.is_nan() { 0.0 } else { light.clamp(0.0, BRIGHTEST) };
    }
    Ok(sky)
}

pub(super) fn decode(source: &Source) -> Result<DynamicImage> {
    tiff_size::check(source)?;
    let explain = |cause: ImageError| match cause {
        ImageError::Unsupported(cause) => source.error(format!(
            "cannot be read ({cause}); save it as PNG, JPEG, TGA, BMP, TIFF, Radiance HDR or EXR"
        )),
        cause => source.damaged(cause),
    };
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
    DynamicImage::from_decoder(decoder).map_err(explain)
}
