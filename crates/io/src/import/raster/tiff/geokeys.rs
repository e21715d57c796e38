//! What a GeoTIFF says of its place and units, in the tags and keys of OGC GeoTIFF 1.1.

use std::fmt::Write;

use geotiff_core::geokeys::{
    GEOG_ANGULAR_UNITS, GEOG_GEODETIC_DATUM, GEOGRAPHIC_TYPE, GT_MODEL_TYPE, GT_RASTER_TYPE,
    GeoKeyDirectory, PROJ_COORD_TRANS, PROJ_LINEAR_UNITS, PROJECTED_CS_TYPE, PROJECTION,
    VERTICAL_CS_TYPE, VERTICAL_UNITS,
};
use glam::{DAffine2, DVec2};
use tiff::tags::Tag;

use super::layout::Tags;
use crate::geo::{Crs, MapUnit, Vertical, metres_in_unit};
use crate::import::context::ReadContext;
use crate::import::raster::Raster;

const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const TO_WGS84: u16 = 2062;
const LINEAR_UNIT_SIZE: u16 = 3077;

const MODEL_PROJECTED: u16 = 1;
const MODEL_GEOGRAPHIC: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const GRAD: u16 = 9105;
const USER_DEFINED: u16 = 32_767;
const POLAR_STEREOGRAPHIC: u16 = 15;

/// PROJ's name for each parameter of a projection, and the keys that may hold it.
const PARAMETERS: [(&str, &[u16]); 9] = [
    ("lat_1", &[3078, 3081]),
    ("lat_2", &[3079]),
    ("lat_0", &[3081, 3085, 3089]),
    ("lon_0", &[3080, 3084, 3088, 3095]),
    ("k_0", &[3092, 3093]),
    ("x_0", &[3082, 3086, 3090]),
    ("y_0", &[3083, 3087, 3091]),
    ("alpha", &[3094]),
    ("gamma", &[3096]),
];

pub(super) fn read(tags: &mut Tags, raster: &mut Raster, context: &ReadContext) {
    let mut doubles = |tag| tags.get_tag_f64_vec(tag).unwrap_or_default();
    let [scale, ties, matrix, doubles] = [
        Tag::ModelPixelScaleTag,
        Tag::ModelTiepointTag,
        Tag::ModelTransformationTag,
        Tag::GeoDoubleParamsTag,
    ]
    .map(&mut doubles);
    let directory = tags.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let citations = tags.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default();
    let keys = Keys(GeoKeyDirectory::parse(&directory, &doubles, &citations).unwrap_or_default());

    // As in GDAL, rows run south even if the writer gave the scale a minus sign to say so.
    let map_from_raster = match (&scale[..], &ties[..], &matrix[..]) {
        (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => {
            Some([dx, 0.0, 0.0, -dy.abs(), x - column * dx, y + row * dy.abs()])
        }
        (_, _, &[xx, xy, _, x, yx, yy, _, y, ..]) => Some([xx, yx, xy, yy, x, y]),
        (&[dx, dy, ..], _, _) => Some([dx, 0.0, 0.0, -dy.abs(), 0.0, 0.0]),
        _ => None,
    };
    let centre = if keys.0.get_short(GT_RASTER_TYPE) == Some(PIXEL_IS_POINT) { 0.0 } else { 0.5 };
    raster.map_from_sample = map_from_raster.map(|columns| {
        DAffine2::from_cols_array(&columns) * DAffine2::from_translation(DVec2::splat(centre))
    });

    // ArcGIS, and GDAL after it, put well-known text here when the keys cannot say a system.
    let cited = citations.split_once("ESRI PE String = ").map(|(_, text)| context.crs(text));
    let (cited, cited_vertical) = cited.unwrap_or_default();
    raster.crs = match keys.crs() {
        Some(crs) if crs.code.is_some() && crs.is_on_earth() => Some(crs),
        other => cited.filter(Crs::is_on_earth).or(Crs::from_citation(&citations)).or(other),
    };
    let system = keys.0.get_short(VERTICAL_CS_TYPE);
    let metres = keys.0.get_short(VERTICAL_UNITS).and_then(metres_in_unit);
    raster.band_info.vertical = Vertical { metres, is_depth: false }
        .or(system.map(Vertical::from_code).unwrap_or_default())
        .or(cited_vertical);
    // With a vertical system, GDAL keeps the scale and offset in the tie point's third axis.
    if let (&[_, _, dz], &[_, _, value, _, _, z, ..], Some(_)) = (&scale[..], &ties[..], system)
        && dz.is_normal()
    {
        (raster.band_info.factor, raster.band_info.offset) = (Some(dz), Some(z - value * dz));
    }
}

struct Keys(GeoKeyDirectory);

impl Keys {
    fn code(&self, key: u16) -> Option<u16> {
        self.0.get_short(key).filter(|code| (1..USER_DEFINED).contains(code))
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.0.get_double(key)?.first().copied()
    }

    fn crs(&self) -> Option<Crs> {
        let model = self.0.get_short(GT_MODEL_TYPE);
        let metres = (self.code(PROJ_LINEAR_UNITS).and_then(metres_in_unit))
            .or(self.number(LINEAR_UNIT_SIZE).filter(|size| size.is_normal() && *size > 0.0));
        let is_projected = model == Some(MODEL_PROJECTED)
            || metres.is_some()
            || self.0.get_short(PROJECTED_CS_TYPE).is_some();
        if is_projected && model != Some(MODEL_GEOGRAPHIC) {
            let coded = self.code(PROJECTED_CS_TYPE).map(|code| Crs::from_code(code.into()));
            let crs = (coded.filter(|crs| matches!(crs.unit, MapUnit::Length(_))))
                .or_else(|| Crs::from_proj(&self.projection(metres.unwrap_or(1.0))?))
                .unwrap_or(Crs::unnamed(MapUnit::Length(1.0)));
            return Some(metres.into_iter().fold(crs, Crs::in_unit));
        }
        if model != Some(MODEL_GEOGRAPHIC) && self.0.get_short(GEOGRAPHIC_TYPE).is_none() {
            return None;
        }
        let degrees = if self.code(GEOG_ANGULAR_UNITS) == Some(GRAD) { 0.9 } else { 1.0 };
        let custom = || Crs::from_proj(&format!("+proj=longlat {}", self.datum()?));
        let crs = self.geographic().or_else(|| custom().filter(|_| degrees == 1.0));
        Some(crs.unwrap_or(Crs::unnamed(MapUnit::Angle(degrees))))
    }

    /// The registry numbers a datum's geographic system 2,000 below the datum.
    fn geographic(&self) -> Option<Crs> {
        let of_datum = self.code(GEOG_GEODETIC_DATUM).filter(|code| (6001..7000).contains(code));
        let code = self.code(GEOGRAPHIC_TYPE).or(of_datum.map(|code| code - 2000))?;
        Some(Crs::from_code(code.into())).filter(|crs| matches!(crs.unit, MapUnit::Angle(_)))
    }

    /// The ellipsoid and its shift to WGS 84, in PROJ's words.
    fn datum(&self) -> Option<String> {
        if let Some(definition) = self.geographic().as_ref().and_then(Crs::definition) {
            return Some(definition.replace("+proj=longlat", ""));
        }
        let major = self.number(SEMI_MAJOR_AXIS)?;
        let flattened = self.number(INVERSE_FLATTENING).filter(|&inverse| inverse > 0.0);
        let minor =
            flattened.map(|inverse| major - major / inverse).or(self.number(SEMI_MINOR_AXIS));
        let shift = self.0.get_double(TO_WGS84).map_or(String::new(), |shift| {
            format!("+towgs84={}", Vec::from_iter(shift.iter().map(f64::to_string)).join(","))
        });
        Some(format!("+a={major} +b={} {shift}", minor.unwrap_or(major)))
    }

    /// A projection that the file spells out, in PROJ's words.
    fn projection(&self, metres: f64) -> Option<String> {
        let rest = format!("{} +to_meter={metres}", self.datum()?);
        match self.code(PROJECTION) {
            Some(code @ 16_001..=16_060) => {
                return Some(format!("+proj=utm +zone={} {rest}", code % 100));
            }
            Some(code @ 16_101..=16_160) => {
                return Some(format!("+proj=utm +south +zone={} {rest}", code % 100));
            }
            _ => {}
        }
        let method = self.code(PROJ_COORD_TRANS)?;
        let name = match method {
            1 => "tmerc",
            3 => "omerc +no_uoff",
            7 => "merc",
            8 | 9 => "lcc",
            10 => "laea",
            11 => "aea",
            12 => "aeqd",
            13 => "eqdc",
            14 | POLAR_STEREOGRAPHIC => "stere",
            16 => "sterea",
            17 => "eqc",
            18 => "cass",
            22 => "poly",
            24 => "sinu",
            26 => "nzmg",
            28 => "cea",
            9815 => "omerc",
            _ => return None,
        };
        let mut text = format!("+proj={name} {rest}");
        for (parameter, keys) in PARAMETERS {
            let Some(value) = keys.iter().find_map(|&key| self.number(key)) else { continue };
            match (parameter, name) {
                ("x_0" | "y_0", _) => write!(text, " +{parameter}={}", value * metres),
                ("lon_0", "omerc" | "omerc +no_uoff") => write!(text, " +lonc={value}"),
                ("lat_1", "merc" | "eqc" | "cea") if self.number(keys[0]).is_some() => {
                    write!(text, " +lat_ts={value}")
                }
                ("lat_0", _) if method == POLAR_STEREOGRAPHIC => {
                    write!(text, " +lat_ts={value} +lat_0={}", 90_f64.copysign(value))
                }
                ("lat_1", _) if !matches!(name, "lcc" | "aea" | "eqdc") => Ok(()),
                _ => write!(text, " +{parameter}={value}"),
            }
            .ok()?;
        }
        Some(text)
    }
}
