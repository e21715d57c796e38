//! Where a grid lies on its map, and how many metres of ground that makes each cell.

use glam::{DAffine2, DVec2};

use super::{Scale, Storage};
use crate::scene::Terrain;

pub(super) const FOOT: f64 = 0.3048;
pub(super) const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

const WGS84_RADIUS: f64 = 6_378_137.0;
const WGS84_ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MapUnit {
    /// Of this many metres.
    Length(f64),
    /// Longitude and latitude, in units of this many degrees.
    Angle(f64),
    /// Metres at the equator, and fewer toward the poles.
    WebMercator,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    /// From (column, row), whole numbers being sample centres, to (east, north).
    pub map_from_sample: DAffine2,
    pub unit: MapUnit,
}

impl Placement {
    /// `None` if the transform cannot be inverted.
    pub(super) fn new(map_from_sample: DAffine2, unit: MapUnit) -> Option<Self> {
        (map_from_sample.is_finite() && map_from_sample.matrix2.determinant().is_normal())
            .then_some(Self { map_from_sample, unit })
    }

    /// A grid stored from the north-west, whose first sample is centred on `first`.
    pub(super) fn north_up(first: DVec2, spacing: DVec2, unit: MapUnit) -> Option<Self> {
        let scale = DVec2::new(spacing.x, -spacing.y);
        Self::new(DAffine2::from_translation(first) * DAffine2::from_scale(scale), unit)
    }

    /// Follows the reversal of the `count` samples along an axis.
    pub(super) fn mirror(&mut self, axis: usize, count: usize) {
        let step = self.map_from_sample.matrix2.col_mut(axis);
        *step = -*step;
        self.map_from_sample.translation -= *step * (count - 1) as f64;
    }

    /// Metres between columns and between rows at the grid's centre, if that is believable.
    pub(super) fn cell_size(&self, columns: usize, rows: usize) -> Option<DVec2> {
        let middle = DVec2::new(columns as f64 - 1.0, rows as f64 - 1.0) / 2.0;
        let north = self.map_from_sample.transform_point2(middle).y;
        let metres_per_unit = match self.unit {
            MapUnit::Length(metres) => DVec2::splat(metres),
            MapUnit::Angle(degrees) => {
                metres_per_radian((north * degrees).to_radians()) * degrees.to_radians()
            }
            MapUnit::WebMercator => {
                let latitude = (north / WGS84_RADIUS).sinh().atan();
                metres_per_radian(latitude) * DVec2::new(1.0, latitude.cos()) / WGS84_RADIUS
            }
        };
        let axes = self.map_from_sample.matrix2;
        let size = [axes.x_axis, axes.y_axis].map(|axis| (axis * metres_per_unit).length());
        size.iter().all(|side| (1e-3..=1e6).contains(side)).then_some(size.into())
    }
}

/// Along a parallel and along a meridian of the WGS 84 ellipsoid.
fn metres_per_radian(latitude: f64) -> DVec2 {
    let squash = 1.0 - WGS84_ECCENTRICITY_SQUARED * latitude.sin().powi(2);
    let prime_vertical = WGS84_RADIUS / squash.sqrt();
    prime_vertical * DVec2::new(latitude.cos(), (1.0 - WGS84_ECCENTRICITY_SQUARED) / squash)
}

/// The unit of a map that names none: degrees if its numbers suit them and are too fine for metres.
pub(super) fn guess_unit(
    corner: DVec2,
    spacing: DVec2,
    keys: &Terrain,
    assumed: &mut Vec<String>,
) -> MapUnit {
    let on_globe = corner.x.abs() <= 361.0 && corner.y.abs() <= 91.0 && corner != DVec2::ZERO;
    let (unit, name) = if on_globe && spacing.abs().max_element() < 0.2 {
        (MapUnit::Angle(1.0), "degrees")
    } else {
        (MapUnit::Length(1.0), "metres")
    };
    if keys.cell_size.is_none() {
        assumed.push(format!(
            "it names no map unit, so its cell size is taken as {name}; terrain.cell_size overrides it"
        ));
    }
    unit
}

/// The scale of heights that name no unit: a map in feet nearly always has its heights in feet.
pub(super) fn guess_height_scale(
    unit: MapUnit,
    storage: Storage,
    keys: &Terrain,
    assumed: &mut Vec<String>,
) -> Scale {
    match unit {
        MapUnit::Length(metres) if (metres - FOOT).abs() < 1e-3 && keys.height_range.is_none() => {
            assumed.push(format!(
                "its map is in feet, so its heights are taken as feet too; if they are metres, set \
                 terrain.height_range = [0, {}]",
                storage.full_scale()
            ));
            Scale { factor: metres, offset: 0.0 }
        }
        _ => Scale::METRES,
    }
}

/// The metres in a unit as GDAL and ESRI spell it.
pub(super) fn metres_in(name: &str) -> Option<f64> {
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    match letters.to_lowercase().as_str() {
        "m" | "metre" | "metres" | "meter" | "meters" => Some(1.0),
        "cm" | "centimetre" | "centimetres" | "centimeter" | "centimeters" => Some(0.01),
        "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => Some(0.001),
        "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => Some(1000.0),
        "ft" | "foot" | "feet" | "internationalfoot" => Some(FOOT),
        "ftus" | "usft" | "footus" | "ussurveyfoot" | "ussurveyfeet" => Some(US_SURVEY_FOOT),
        _ => None,
    }
}
