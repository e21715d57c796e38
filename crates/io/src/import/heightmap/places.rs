//! Between the scene's x and z, which are 0 at the survey's centre, and its map.

use glam::{DAffine2, DVec2, IVec2, UVec2};

use super::Heightmap;
use crate::geo::{Crs, Georeference, MapUnit};

/// An even grid in the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    /// Columns and rows.
    pub size: UVec2,
    /// x and z of the centre of the north-west sample.
    pub first: DVec2,
    /// Metres between columns, and between rows.
    pub step: DVec2,
}

impl Heightmap {
    pub fn crs_code(&self) -> Option<String> {
        Some(format!("EPSG:{}", self.georeference.as_ref()?.crs.code?))
    }

    /// The lowest and highest elevation, and how many samples have none.
    pub fn extremes(&self) -> (f32, f32, u64) {
        self.heights.iter().fold((f32::INFINITY, f32::NEG_INFINITY, 0), |(min, max, nodata), &h| {
            (min.min(h), max.max(h), nodata + u64::from(h.is_nan()))
        })
    }

    pub fn size(&self) -> IVec2 {
        IVec2::new(self.columns as i32, self.rows as i32)
    }

    /// Its own samples.
    pub fn lattice(&self) -> Lattice {
        let first = -(self.size() - 1).as_dvec2() / 2.0 * self.cell_size;
        Lattice { size: self.size().as_uvec2(), first, step: self.cell_size }
    }

    /// The (column, row) at an x and z.
    pub fn sample(&self, place: DVec2) -> DVec2 {
        place / self.cell_size + (self.size() - 1).as_dvec2() / 2.0
    }

    /// The elevation of the sample whose cell holds an x and z.
    pub fn height_near(&self, place: DVec2) -> Option<f32> {
        let at = self.sample(place).round().as_ivec2();
        let is_inside = at.min_element() >= 0 && at.cmplt(self.size()).all();
        let height = is_inside.then(|| self.heights[at.y as usize * self.columns + at.x as usize]);
        height.filter(|height| !height.is_nan())
    }

    /// The x and z of a point of its own map.
    pub fn place_from_map(&self, point: DVec2) -> Option<DVec2> {
        let sample = self.georeference.as_ref()?.sample(point);
        Some((sample - self.sample(DVec2::ZERO)) * self.cell_size)
    }

    /// The x and z of a point of any map.
    pub fn place_from(&self, point: DVec2, crs: &Crs) -> Option<DVec2> {
        self.place_from_map(crs.convert(point, &self.georeference.as_ref()?.crs)?)
    }

    pub fn place_from_lon_lat(&self, lon_lat: DVec2) -> Option<DVec2> {
        self.place_from(lon_lat, Crs::lon_lat())
    }

    /// The point of its own map at an x and z.
    pub fn map(&self, place: DVec2) -> Option<DVec2> {
        Some(self.georeference.as_ref()?.map(self.sample(place)))
    }

    /// Degrees of longitude and latitude at an x and z.
    pub fn lon_lat(&self, place: DVec2) -> Option<DVec2> {
        self.georeference.as_ref()?.crs.convert(self.map(place)?, Crs::lon_lat())
    }

    /// Degrees at its centre, good to some hundreds of metres even if its datum is not known.
    pub fn rough_lon_lat(&self) -> Option<DVec2> {
        self.georeference.as_ref()?.crs.convert_roughly(self.map(DVec2::ZERO)?, Crs::lon_lat())
    }

    /// The direction of true north at its centre, in x and z.
    pub fn northward(&self) -> Option<DVec2> {
        const DEGREES: f64 = 1e-3;
        let (centre, crs) = (self.rough_lon_lat()?, &self.georeference.as_ref()?.crs);
        let [south, north] = [-DEGREES, DEGREES].map(|by| {
            self.place_from_map(Crs::lon_lat().convert_roughly(centre + DVec2::Y * by, crs)?)
        });
        Some(north? - south?)
    }

    /// Where a lattice lies on its map. A survey that has none gets x for easting, and -z for northing.
    pub fn georeference_of(&self, lattice: &Lattice) -> Georeference {
        let own = self.georeference.clone().unwrap_or_else(|| {
            let (own, north_up) = (self.lattice(), DVec2::new(1.0, -1.0));
            let (step, first) = (own.step * north_up, own.first * north_up);
            Georeference {
                size: self.size(),
                map_from_sample: DAffine2::from_scale_angle_translation(step, 0.0, first),
                crs: Crs::unnamed(MapUnit::Length(1.0)),
            }
        });
        let first = (lattice.first - self.lattice().first) / self.cell_size;
        own.resampled(lattice.size.as_ivec2(), first, lattice.step / self.cell_size)
    }
}
