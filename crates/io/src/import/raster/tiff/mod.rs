//! TIFF and GeoTIFF. The `tiff` crate reads the directories, of which the first is the image at
//! full resolution, and later ones may be its mask and its overviews.

mod codecs;
mod geokeys;
mod layout;
mod rows;

use tiff::decoder::Decoder;
use tiff::tags::Tag;

pub(in crate::import) use layout::Layout;

use super::{Format, Raster, Samples, Storage};
use crate::diagnostic::Result;
use crate::geo::{Area, Vertical, metres_in};
use crate::import::RasterOptions;
use crate::import::context::ReadContext;
use crate::import::source::Source;
use crate::import::tiff_size;
use layout::{Refusal, Tags, first, list};

const GDAL_METADATA: Tag = Tag::Unknown(42_112);
/// Bits of the tag NewSubfileType.
const OVERVIEW: u64 = 1;
const MASK: u64 = 4;
/// More than any pyramid has, with its masks.
const MAX_IMAGES: usize = 64;

/// An image and its mask.
pub(in crate::import) struct Level {
    pub image: Layout,
    pub mask: Option<Layout>,
}

pub(in crate::import) struct Tiff {
    /// The full resolution, and then any overviews.
    pub levels: Vec<Level>,
    pub colors: Colors,
    /// Whether eyewall wrote it.
    pub is_ours: bool,
}

/// How its bands are meant to be shown.
pub(in crate::import) enum Colors {
    Grey {
        white_is_zero: bool,
    },
    /// With the bands that hold red, green and blue.
    Rgb([usize; 3]),
    YCbCr,
    Cmyk,
    /// All the reds, then the greens and the blues, of 16 bits.
    Palette(Vec<u64>),
}

pub(super) fn begins(start: &[u8]) -> bool {
    matches!(start, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

/// The inner error is what the file has that is not read here.
pub(in crate::import) fn open(
    source: &Source,
    context: &ReadContext,
) -> Result<Result<Raster, String>> {
    tiff_size::check_chunks(source)?;
    let mut tags = match Decoder::new(source.open()?).map_err(Refusal::from) {
        Ok(tags) => tags,
        Err(Refusal::Unsupported(what)) => return Ok(Err(what)),
        Err(damage) => return tiff_size::check(source).and(Err(damage.error(source))),
    };
    let (columns, rows) = tags.dimensions().map_err(|cause| source.damaged(cause))?;
    let mut raster = Raster::new(source, [columns.into(), rows.into()], Format::Picture)?;
    geokeys::read(&mut tags, &mut raster, context);
    let metadata = Metadata::read(&mut tags);
    metadata.explain(&mut raster);
    // The `image` crate decodes the fax compressions of scanned maps.
    if matches!(first(&mut tags, Tag::Compression), Ok(2..=4)) {
        return Ok(Ok(raster));
    }
    match Tiff::new(&mut tags, &metadata) {
        Ok(tiff) => {
            raster.band_info.no_data = tiff.levels[0].image.no_data;
            // Earlier versions wrote metres, on a map in any unit, and did not say so.
            let vertical = &mut raster.band_info.vertical;
            vertical.metres = vertical.metres.or(tiff.is_ours.then_some(1.0));
            // Paint programs write no signed samples; surveys do.
            raster.band_info.is_survey = tiff.levels[0].image.is_signed;
            Ok(Ok(Raster { format: Format::Tiff(Box::new(tiff)), ..raster }))
        }
        Err(Refusal::Unsupported(what)) => Ok(Err(what)),
        Err(damage) => Err(damage.error(source)),
    }
}

/// The first image of a file that is a mask.
pub(super) fn open_mask(source: &Source) -> Result<Layout> {
    tiff_size::check_chunks(source)?;
    let mut tags = Decoder::new(source.open()?).map_err(|cause| source.damaged(cause))?;
    Layout::of(&mut tags).map_err(|refusal| refusal.error(source))
}

impl Tiff {
    fn new(tags: &mut Tags, metadata: &Metadata) -> Result<Self, Refusal> {
        let image = Layout::of(tags)?;
        let color_bands = image.bands - usize::from(image.alpha_band.is_some());
        let colors = match (first(tags, Tag::PhotometricInterpretation)?, color_bands) {
            (3, _) => Colors::Palette(list(tags, Tag::ColorMap).unwrap_or_default()),
            (5, 4..) => Colors::Cmyk,
            (6, 3..) if image.is_jpeg() || list(tags, Tag::ChromaSubsampling)? == [1, 1] => {
                Colors::YCbCr
            }
            (6, 3..) => return Err(Refusal::Unsupported("subsampled chroma".to_owned())),
            (_, 3..) => Colors::Rgb(metadata.color_bands(image.bands).unwrap_or([0, 1, 2])),
            (shown, _) => Colors::Grey { white_is_zero: shown == 0 },
        };
        let software = tags.get_tag_ascii_string(Tag::Software).unwrap_or_default();
        let mut levels = vec![Level { image, mask: None }];
        for _ in 0..MAX_IMAGES {
            if !tags.more_images() || tags.next_image().is_err() {
                break;
            }
            let kind = list(tags, Tag::NewSubfileType)?.first().copied().unwrap_or(0);
            match Layout::of(tags) {
                Ok(mask) if kind & MASK != 0 => {
                    let masked = levels.iter_mut().find(|level| level.image.size == mask.size);
                    masked.map(|level| level.mask.get_or_insert(mask));
                }
                Ok(image) if kind == OVERVIEW && image.bands == levels[0].image.bands => {
                    levels.push(Level { image, mask: None });
                }
                Err(refusal) if kind == MASK => return Err(refusal),
                _ => {}
            }
        }
        Ok(Self { levels, colors, is_ours: software.starts_with("eyewall") })
    }

    /// Whether it holds colours or shades, rather than measurements.
    pub(super) fn is_picture(&self) -> bool {
        let image = &self.levels[0].image;
        !matches!(self.colors, Colors::Grey { .. } | Colors::Palette(_))
            || image.storage == Storage::Integer { full_scale: 255.0 }
    }

    pub(super) fn read(
        &self,
        source: &Source,
        area: Area,
        keys: &RasterOptions,
        context: &ReadContext,
    ) -> Result<Samples> {
        let Level { image, mask } = &self.levels[0];
        let holds_bytes = image.storage.full_scale() == 255.0 && image.bands >= 3;
        let packing = keys.encoding.filter(|_| holds_bytes);
        if image.bands > 1 && image.alpha_band != Some(1) && keys.encoding.is_none() {
            let message = format!(
                "the first of its {} bands is used; if heights are packed into its colours, set \
                 terrain.encoding",
                image.bands
            );
            context.notice(source, message);
        }
        let count = if packing.is_some() { 3 } else { 1 };
        let bands: Vec<_> = (0..count).chain(image.alpha_band).collect();
        // Zeroed memory costs nothing until it is written, so a damaged file is refused cheaply.
        let mut values = vec![0.0; area.count()];
        image.read(source, (area, &bands), &mut values, |bands, out| {
            out.copy_from_slice(&bands[0]);
            for bytes in &bands[1..count] {
                out.iter_mut().zip(bytes).for_each(|(value, byte)| *value = *value * 256.0 + byte);
            }
            let alphas = out.iter_mut().zip(bands.get(count).into_iter().flatten());
            alphas.filter(|&(_, &alpha)| alpha == 0.0).for_each(|(value, _)| *value = f32::NAN);
        })?;
        if let Some(mask) = mask {
            mask.clear_masked(source, area, &mut values, f32::NAN)?;
        }
        Ok(Samples { values, storage: packing.map_or(image.storage, Storage::Packed) })
    }
}

/// The items of GDAL's metadata tag that are about a band: its number, their name, and their text.
struct Metadata(Vec<(usize, String, String)>);

impl Metadata {
    fn read(tags: &mut Tags) -> Self {
        let text = tags.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default();
        let document = roxmltree::Document::parse(&text);
        let items = document.iter().flat_map(|it| it.descendants()).filter_map(|item| {
            let name = item.attribute("role").or(item.attribute("name"))?.to_lowercase();
            Some((
                item.attribute("sample")?.parse().ok()?,
                name,
                item.text()?.trim().to_lowercase(),
            ))
        });
        Self(items.collect())
    }

    fn of_first_band(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|item| item.0 == 0 && item.1 == name).map(|item| item.2.as_str())
    }

    fn explain(&self, raster: &mut Raster) {
        let number = |name| self.of_first_band(name)?.parse().ok().filter(|n: &f64| n.is_finite());
        let band_info = &mut raster.band_info;
        band_info.factor = number("scale").or(band_info.factor);
        band_info.offset = number("offset").or(band_info.offset);
        let metres = self.of_first_band("unittype").and_then(metres_in);
        let is_depth = self.of_first_band("positive") == Some("down");
        band_info.vertical = Vertical { metres, is_depth }.or(band_info.vertical);
    }

    /// Satellites' files often begin with blue, and say so.
    fn color_bands(&self, bands: usize) -> Option<[usize; 3]> {
        let [red, green, blue] = ["red", "green", "blue"].map(|color| {
            let names = |name: &str| matches!(name, "colorinterp" | "description");
            let item =
                self.0.iter().find(|item| item.0 < bands && names(&item.1) && item.2 == color);
            item.map(|item| item.0)
        });
        Some([red?, green?, blue?])
    }
}
