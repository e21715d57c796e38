//! What a GeoTIFF says of its place and units: the tags and keys of OGC GeoTIFF 1.1, and GDAL's
//! metadata tag.

use glam::{DAffine2, DVec2};
use tiff::tags::Tag;

use super::geotiff::Tiff;
use super::placement::{MapUnit, Placement, guess_height_scale, guess_unit, metres_in};
use super::{Scale, Storage, epsg};
use crate::scene::Terrain;

const GDAL_METADATA: Tag = Tag::Unknown(42_112);

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const ANGULAR_UNIT: u16 = 2054;
const PROJECTED_CRS: u16 = 3072;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const MODEL_PROJECTED: u16 = 1;
const MODEL_GEOGRAPHIC: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const GRAD: u16 = 9105;

/// The tags as they are stored; those that are absent are empty.
pub(super) struct Georeference {
    pixel_scale: Vec<f64>,
    tie_points: Vec<f64>,
    transformation: Vec<f64>,
    /// A header, then each key's number, the tag that holds its value, a count, and its value or index.
    directory: Vec<u16>,
    doubles: Vec<f64>,
    citations: String,
    metadata: String,
}

impl Georeference {
    pub(super) fn read(tiff: &mut Tiff) -> Self {
        let mut doubles = |tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
        Self {
            pixel_scale: doubles(Tag::ModelPixelScaleTag),
            tie_points: doubles(Tag::ModelTiepointTag),
            transformation: doubles(Tag::ModelTransformationTag),
            doubles: doubles(Tag::GeoDoubleParamsTag),
            directory: tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
            citations: tiff.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
            metadata: tiff.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default(),
        }
    }

    fn key(&self, key: u16) -> Option<u16> {
        let entries = self.directory.as_chunks::<4>().0;
        entries.iter().skip(1).find(|entry| entry[0] == key).map(|entry| entry[3])
    }

    pub(super) fn placement(&self, keys: &Terrain, assumed: &mut Vec<String>) -> Option<Placement> {
        let map_from_raster =
            match (&self.pixel_scale[..], &self.tie_points[..], &self.transformation[..]) {
                (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => {
                    DAffine2::from_cols_array(&[dx, 0.0, 0.0, -dy, x - column * dx, y + row * dy])
                }
                (_, _, &[xx, xy, _, x, yx, yy, _, y, ..]) => {
                    DAffine2::from_cols_array(&[xx, yx, xy, yy, x, y])
                }
                (&[dx, dy, ..], _, _) => DAffine2::from_scale(DVec2::new(dx, -dy)),
                _ => return None,
            };
        let centre = if self.key(RASTER_TYPE) == Some(PIXEL_IS_POINT) { 0.0 } else { 0.5 };
        let unit = self.map_unit().unwrap_or_else(|| {
            let axes = map_from_raster.matrix2;
            let spacing = DVec2::new(axes.x_axis.length(), axes.y_axis.length());
            guess_unit(map_from_raster.translation, spacing, keys, assumed)
        });
        Placement::new(map_from_raster * DAffine2::from_translation(DVec2::splat(centre)), unit)
    }

    fn map_unit(&self) -> Option<MapUnit> {
        let (model, projection) = (self.key(MODEL_TYPE), self.key(PROJECTED_CRS));
        let degrees = MapUnit::Angle(if self.key(ANGULAR_UNIT) == Some(GRAD) { 0.9 } else { 1.0 });
        if model == Some(MODEL_GEOGRAPHIC) {
            return Some(degrees);
        }
        if projection.is_some_and(epsg::is_web_mercator)
            || epsg::names_web_mercator(&self.citations)
        {
            return Some(MapUnit::WebMercator);
        }
        let metres = (self.key(LINEAR_UNIT).and_then(epsg::metres_in_unit))
            .or_else(|| self.doubles.get(usize::from(self.key(LINEAR_UNIT_SIZE)?)).copied())
            .or_else(|| projection.map(epsg::metres_in_projected_unit))
            .or((model == Some(MODEL_PROJECTED)).then_some(1.0));
        metres.map(MapUnit::Length).or(self.key(GEOGRAPHIC_CRS).and(Some(degrees)))
    }

    /// `None` for a plain image, which says nothing of what its values mean.
    pub(super) fn height_scale(
        &self,
        placement: Option<Placement>,
        storage: Storage,
        keys: &Terrain,
        assumed: &mut Vec<String>,
    ) -> Option<Scale> {
        let number = |role| self.band_item(role)?.parse().ok().filter(|n: &f64| n.is_finite());
        let (factor, offset) = (number("scale"), number("offset"));
        let stated = (self.band_item("unittype").and_then(metres_in))
            .or_else(|| self.key(VERTICAL_UNIT).and_then(epsg::metres_in_unit))
            .or_else(|| self.key(VERTICAL_CRS).and_then(epsg::metres_in_vertical_unit));
        let metres = match (stated, placement) {
            (Some(metres), _) => metres,
            (None, Some(placed)) => guess_height_scale(placed.unit, storage, keys, assumed).factor,
            (None, None) => factor.or(offset).and(Some(1.0))?,
        };
        // With a vertical system, GDAL keeps the scale and offset in the tie point's third axis.
        let (tied_factor, tied_offset) = match (&self.pixel_scale[..], &self.tie_points[..]) {
            (&[_, _, dz], &[_, _, value, _, _, z, ..])
                if dz.is_normal() && self.key(VERTICAL_CRS).is_some() =>
            {
                (dz, z - value * dz)
            }
            _ => (1.0, 0.0),
        };
        Some(Scale {
            factor: factor.unwrap_or(tied_factor) * metres,
            offset: offset.unwrap_or(tied_offset) * metres,
        })
    }

    /// The text of the first band's `<Item sample="0" role="...">`.
    fn band_item(&self, role: &str) -> Option<&str> {
        self.metadata.split("<Item").find_map(|item| {
            let (attributes, rest) = item.split_once('>')?;
            let wanted = attributes.contains(&format!("role=\"{role}\""))
                && attributes.contains("sample=\"0\"");
            Some(rest.split_once('<').filter(|_| wanted)?.0.trim())
        })
    }
}
