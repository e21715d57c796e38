//! PNG and other pictures as heights: grey of 8 or 16 bits, or metres packed into colour as map
//! tiles have them.

use image::{DynamicImage, ImageFormat};

use super::{Format, Raster, Samples, Storage};
use crate::diagnostic::Result;
use crate::import::context::ReadContext;
use crate::import::images::{decode, dimensions};
use crate::import::source::Source;
use crate::import::{Encoding, RasterOptions};

const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "webp", "bmp", "tga", "hdr"];

pub(super) fn is_picture(start: &[u8], extension: &str) -> bool {
    use ImageFormat::{Jpeg, Png, WebP};
    EXTENSIONS.contains(&extension) || matches!(image::guess_format(start), Ok(Png | Jpeg | WebP))
}

pub(super) fn open(source: &Source) -> Result<Raster> {
    Raster::new(source, dimensions(source)?.map(u64::from), Format::Picture)
}

pub(super) fn read(
    source: &Source,
    keys: &RasterOptions,
    context: &ReadContext,
) -> Result<Samples> {
    let image = decode(source)?;
    let channels = usize::from(image.color().channel_count());
    let (values, storage) = if let Some(wide) = image.as_flat_samples_u16() {
        (values(wide.samples, channels, false), Storage::Integer { full_scale: 65_535.0 })
    } else if let Some(narrow) = image.as_flat_samples_u8() {
        let encoding = (channels >= 3).then(|| encoding(source, &image, keys, context)).flatten();
        let storage = encoding.map_or(Storage::Integer { full_scale: 255.0 }, Storage::Packed);
        (values(narrow.samples, channels, encoding.is_some()), storage)
    } else {
        return Err(source.error("it holds light, not heights; save it as a TIFF or an EXR"));
    };
    Ok(Samples { values, storage })
}

/// The first channel or the packed colour. Transparent pixels have no data, unless all are.
fn values<T: Copy + Into<f32>>(samples: &[T], channels: usize, is_packed: bool) -> Vec<f32> {
    let is_clear = |pixel: &[T]| channels.is_multiple_of(2) && pixel[channels - 1].into() == 0.0;
    let has_mask = !samples.chunks(channels).all(is_clear);
    let value = |pixel: &[T]| match pixel {
        _ if has_mask && is_clear(pixel) => f32::NAN,
        _ if is_packed => pixel[..3].iter().fold(0.0, |value, &byte| value * 256.0 + byte.into()),
        _ => pixel[0].into(),
    };
    samples.chunks(channels).map(value).collect()
}

/// The scene's encoding, or else the one under which all the colours are heights found on Earth.
fn encoding(
    source: &Source,
    image: &DynamicImage,
    keys: &RasterOptions,
    context: &ReadContext,
) -> Option<Encoding> {
    let pixels = || image.as_bytes().chunks(image.color().channel_count().into());
    if keys.encoding.is_some() || pixels().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2])
    {
        return keys.encoding;
    }
    let candidates = [
        (Encoding::TerrainRgb, "terrain-rgb", 0..=2),
        (Encoding::Terrarium, "terrarium", 85..=162),
    ];
    let fitting = candidates.into_iter().find(|(_, _, reds)| {
        keys.height_range.is_none()
            && pixels().all(|pixel| reds.contains(&pixel[0]) || pixel.get(3) == Some(&0))
    });
    context.notice(
        source,
        match &fitting {
            Some((_, name, _)) => format!("its colours are read as terrain.encoding = \"{name}\""),
            None => {
                "it is in colour, and its red is used; if heights are packed into its colours, \
                 set terrain.encoding"
                    .into()
            }
        },
    );
    fitting.map(|(encoding, ..)| encoding)
}
