//! Where a grid lies on its map, and how many metres of ground that makes each cell.

use glam::{DAffine2, DVec2, DVec3, IVec2};
use serde::{Deserialize, Serialize};

use super::crs::Crs;
use super::stored::StoredGeoreference;
use super::units::MapUnit;

const WGS84_RADIUS: f64 = 6_378_137.0;
const WGS84_ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
/// A projection whose scale is within this share of true is taken as true.
const TRUE_SCALE: f64 = 0.01;
/// Points along each side of a grid by which its outline is followed onto another map.
const OUTLINE_POINTS: i32 = 16;
/// No area reaches further, in samples, so that sums of them cannot overflow.
const FARTHEST: f64 = (1 << 29) as f64;

/// A box of samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub first: IVec2,
    /// One past the last.
    pub end: IVec2,
}

impl Area {
    pub fn of_size(size: IVec2) -> Self {
        Self { first: IVec2::ZERO, end: size }
    }

    /// The samples whose centres lie in the least box around some points.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let widen = |(least, most): (DVec2, DVec2), point| (least.min(point), most.max(point));
        let (least, most) = points.into_iter().fold((DVec2::MAX, DVec2::MIN), widen);
        let whole =
            |at: DVec2| at.clamp(DVec2::splat(-FARTHEST), DVec2::splat(FARTHEST)).as_ivec2();
        Self { first: whole((least - 1e-6).ceil()), end: whole((most + 1e-6).floor()) + 1 }
    }

    pub fn size(self) -> IVec2 {
        (self.end - self.first).max(IVec2::ZERO)
    }

    pub fn count(self) -> usize {
        self.size().x as usize * self.size().y as usize
    }

    pub fn within(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), end: self.end.min(other.end) }
    }

    pub fn including(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), end: self.end.max(other.end) }
    }

    pub fn padded(self, samples: i32) -> Self {
        Self { first: self.first - samples, end: self.end + samples }
    }

    pub fn moved(self, by: IVec2) -> Self {
        Self { first: self.first + by, end: self.end + by }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "StoredGeoreference", try_from = "StoredGeoreference")]
pub struct Georeference {
    /// Columns and rows.
    pub size: IVec2,
    /// From (column, row), whole numbers being sample centres, to (east, north).
    pub map_from_sample: DAffine2,
    pub crs: Crs,
}

impl Georeference {
    fn middle(&self) -> DVec2 {
        (self.size.as_dvec2() - 1.0) / 2.0
    }

    pub fn map(&self, sample: DVec2) -> DVec2 {
        self.map_from_sample.transform_point2(sample)
    }

    /// The (column, row) of a point of its own map.
    pub fn sample(&self, mut point: DVec2) -> DVec2 {
        point.x += self.turns_toward(point);
        self.map_from_sample.inverse().transform_point2(point)
    }

    /// The whole turns of longitude that bring a point nearest to the grid.
    fn turns_toward(&self, point: DVec2) -> f64 {
        let MapUnit::Angle(degrees) = self.crs.unit else { return 0.0 };
        let turn = 360.0 / degrees;
        ((self.map(self.middle()).x - point.x) / turn).round() * turn
    }

    /// The (column, row) of a sample of another grid.
    pub fn sample_of(&self, other: &Self, sample: DVec2) -> Option<DVec2> {
        let point = other.map(sample);
        if !self.crs.is_same_map(&other.crs) {
            return Some(self.sample(other.crs.convert(point, &self.crs)?));
        }
        let turns = self.turns_toward(other.map(other.middle()));
        Some(self.map_from_sample.inverse().transform_point2(point + DVec2::X * turns))
    }

    /// The outer edges of its cells, in samples.
    fn outline(&self) -> impl Iterator<Item = DVec2> + use<> {
        let size = self.size.as_dvec2();
        (0..=OUTLINE_POINTS).flat_map(move |step| {
            let along = f64::from(step) / f64::from(OUTLINE_POINTS);
            [[along, 0.0], [along, 1.0], [0.0, along], [1.0, along]]
                .map(|share| DVec2::from(share) * size - 0.5)
        })
    }

    /// The samples that another grid covers, were this one to go on without end.
    pub fn area_of(&self, other: &Self) -> Area {
        Area::around(other.outline().filter_map(|edge| self.sample_of(other, edge)))
    }

    /// The grid of an area, which may reach beyond this one.
    pub fn part(&self, area: Area) -> Self {
        self.resampled(area.size(), area.first.as_dvec2(), DVec2::ONE)
    }

    /// A grid whose first sample lies at the (column, row) `first`, and the next `step` further on.
    pub fn resampled(&self, size: IVec2, first: DVec2, step: DVec2) -> Self {
        let old_from_new = DAffine2::from_scale_angle_translation(step, 0.0, first);
        Self { size, map_from_sample: self.map_from_sample * old_from_new, crs: self.crs.clone() }
    }

    /// The same ground in another number of cells.
    pub fn resized(&self, size: IVec2) -> Self {
        let step = self.size.as_dvec2() / size.as_dvec2();
        self.resampled(size, (step - 1.0) / 2.0, step)
    }

    /// West, south, east and north, of the cells' outer edges.
    pub fn bounds(&self) -> [f64; 4] {
        let edges = || self.outline().map(|edge| self.map(edge));
        let (least, most) =
            (edges().fold(DVec2::MAX, DVec2::min), edges().fold(DVec2::MIN, DVec2::max));
        // Rounded to shed what the arithmetic has added.
        [least.x, least.y, most.x, most.y].map(|edge| (edge * 1e9).round() / 1e9)
    }

    /// Metres of ground between columns and between rows at its centre, if that is believable.
    pub fn cell_size(&self) -> Option<DVec2> {
        let (centre, axes) = (self.map(self.middle()), self.map_from_sample.matrix2);
        let axes = [axes.x_axis, axes.y_axis];
        // Measured over about 100 m.
        let on_ground = |reach: f64, lon_lat: &dyn Fn(DVec2) -> Option<DVec2>| {
            let [x, y] = axes.map(|axis| {
                let [a, b] =
                    [-0.5, 0.5].map(|side| lon_lat(centre + axis.normalize() * reach * side));
                Some(geocentric(a?).distance(geocentric(b?)) / reach * axis.length())
            });
            Some(DVec2::new(x?, y?))
        };
        let size = match self.crs.unit {
            MapUnit::Angle(degrees) => on_ground(1e-3 / degrees, &|point| Some(point * degrees))?,
            MapUnit::Length(metres) => {
                let nominal = DVec2::from(axes.map(DVec2::length)) * metres;
                let lon_lat = |point: DVec2| {
                    let lon_lat = self.crs.convert_roughly(point, Crs::lon_lat())?;
                    let back = Crs::lon_lat().convert_roughly(lon_lat, &self.crs)?;
                    (back.distance(point) * metres < 1.0).then_some(lon_lat)
                };
                let is_off = |size: &DVec2| (size / nominal - 1.0).abs().max_element() > TRUE_SCALE;
                on_ground(100.0 / metres, &lon_lat).filter(is_off).unwrap_or(nominal)
            }
        };
        size.to_array().iter().all(|side| (1e-3..=1e6).contains(side)).then_some(size)
    }
}

/// Metres from the Earth's centre to a point on the WGS 84 ellipsoid.
fn geocentric(lon_lat: DVec2) -> DVec3 {
    let (sin, cos) = lon_lat.y.to_radians().sin_cos();
    let prime_vertical = WGS84_RADIUS / (1.0 - WGS84_ECCENTRICITY_SQUARED * sin * sin).sqrt();
    let outward = DVec2::from_angle(lon_lat.x.to_radians()) * cos;
    outward.extend(sin * (1.0 - WGS84_ECCENTRICITY_SQUARED)) * prime_vertical
}
