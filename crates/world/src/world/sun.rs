//! Where the sun is: as the scene gives it, or on a date, by NREL's Solar Position Algorithm (Reda
//! and Andreas 2004).

use glam::DVec2;
use solar_positioning::{Location, RefractionCorrection, SolarPositions, delta_t};

use super::World;
use crate::diagnostic::{Result, as_written};
use crate::math::ramp;
use crate::scene::{Date, Sun};

/// The algorithm stops refracting once the sun has set, at this true elevation, where the air lifts
/// it by so many degrees. The picture lets that go over a few more, or dusk would come with a jump.
const SUNSET: (f32, f32) = (-0.83337, 0.618);
const REFRACTION_ENDS: f32 = -4.0;

/// In degrees: a bearing from the scene's own north, which is -z, and the angle above the horizon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SunAngles {
    pub azimuth: f32,
    pub elevation: f32,
}

impl World {
    /// Longitude and latitude of the terrain's centre.
    fn lon_lat(&self) -> Option<DVec2> {
        self.survey.as_ref()?.lon_lat(DVec2::ZERO)
    }

    /// Azimuth from true north and apparent elevation on a date; or else as the keys give them.
    pub fn true_sun(&self, keys: &Sun) -> [f64; 2] {
        let place = keys.lon.zip(keys.lat).map(DVec2::from);
        let found =
            keys.at.and_then(|date| solar_position(date, place.or_else(|| self.lon_lat())?));
        found.unwrap_or([keys.azimuth, keys.elevation].map(as_written))
    }

    /// As it is drawn.
    pub fn sun(&self, keys: &Sun) -> SunAngles {
        if keys.at.is_none() {
            return SunAngles { azimuth: keys.azimuth, elevation: keys.elevation };
        }
        let [azimuth, elevation] = self.true_sun(keys).map(|it| it as f32);
        let lift =
            SUNSET.1 * ramp(REFRACTION_ENDS, SUNSET.0, elevation) * f32::from(elevation < SUNSET.0);
        SunAngles {
            azimuth: azimuth + self.bearing_of_north().unwrap_or(0.0),
            elevation: elevation + lift,
        }
    }

    /// A map's grid is turned from true north away from its central meridian.
    fn bearing_of_north(&self) -> Option<f32> {
        const DEGREES: f64 = 1e-3;
        let (survey, centre) = (self.survey.as_ref()?, self.lon_lat()?);
        let [south, north] =
            [-DEGREES, DEGREES].map(|by| survey.place_from_lon_lat(centre + DVec2::Y * by));
        let northward = north? - south?;
        Some(northward.x.atan2(-northward.y).to_degrees() as f32)
    }

    /// A frame has no way to report a date that has no place.
    pub(super) fn check_suns(&self) -> Result<()> {
        let keys = &self.scene.keys;
        let views = keys.view.iter().enumerate();
        let own =
            views.filter_map(|(index, view)| Some((format!("view.{index}.sun.at"), view.sun?)));
        let mut suns = [("sun.at".to_owned(), keys.sun)].into_iter().chain(own);
        match suns
            .find(|(_, sun)| sun.at.is_some() && sun.lon.is_none() && self.lon_lat().is_none())
        {
            Some((key, _)) => {
                let message = "the terrain does not say where on earth it is; give the sun a `lon` and a `lat`";
                Err(self.scene.error_at(&key, message))
            }
            None => Ok(()),
        }
    }
}

fn solar_position(Date(date): Date, place: DVec2) -> Option<[f64; 2]> {
    let location =
        Location { latitude: place.y, longitude: (place.x + 180.0).rem_euclid(360.0) - 180.0 };
    let (delta_t, air) =
        (delta_t::estimate_from_date_like(&date).ok()?, RefractionCorrection::standard());
    let sun = SolarPositions::new().at(&date, location, 0.0, delta_t, Some(air)).ok()?;
    Some([sun.azimuth(), sun.elevation_angle()])
}
