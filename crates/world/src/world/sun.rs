//! Where the sun is: as the scene gives it, or on a date, by NREL's Solar Position Algorithm (Reda
//! and Andreas 2004).

use glam::DVec2;
use solar_positioning::{Location, RefractionCorrection, SolarPositions, delta_t};

use crate::diagnostic::{Result, as_written};
use crate::import::Heightmap;
use crate::math::ramp;
use crate::scene::{Date, Scene, Sun};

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

impl SunAngles {
    /// As it is drawn over a terrain.
    pub fn new(keys: &Sun, survey: Option<&Heightmap>) -> Self {
        if keys.at.is_none() {
            return Self { azimuth: keys.azimuth, elevation: keys.elevation };
        }
        let [azimuth, elevation] = Self::from_true_north(keys, survey).map(|it| it as f32);
        let lift =
            SUNSET.1 * ramp(REFRACTION_ENDS, SUNSET.0, elevation) * f32::from(elevation < SUNSET.0);
        Self { azimuth: azimuth + bearing_of_north(survey), elevation: elevation + lift }
    }

    /// Azimuth from true north and apparent elevation on a date; or else as the keys give them.
    pub fn from_true_north(keys: &Sun, survey: Option<&Heightmap>) -> [f64; 2] {
        let place = keys.lon.zip(keys.lat).map(DVec2::from);
        let found =
            keys.at.and_then(|date| solar_position(date, place.or_else(|| centre_of(survey))?));
        found.unwrap_or([keys.azimuth, keys.elevation].map(as_written))
    }
}

/// In longitude and latitude.
fn centre_of(survey: Option<&Heightmap>) -> Option<DVec2> {
    survey?.rough_lon_lat()
}

/// Degrees from -z to true north. A map's grid is turned from it away from its central meridian.
pub fn bearing_of_north(survey: Option<&Heightmap>) -> f32 {
    let northward = survey.and_then(Heightmap::northward);
    northward.map_or(0.0, |it| it.x.atan2(-it.y).to_degrees() as f32)
}

/// Refuses a date that has no place on the Earth, which a frame could not report.
pub(super) fn check_places(scene: &Scene, survey: Option<&Heightmap>) -> Result<()> {
    let views = scene.keys.view.iter().enumerate();
    let own = views.filter_map(|(index, view)| Some((format!("view.{index}.sun.at"), view.sun?)));
    let mut suns = [("sun.at".to_owned(), scene.keys.sun)].into_iter().chain(own);
    match suns.find(|(_, sun)| sun.at.is_some() && sun.lon.is_none() && centre_of(survey).is_none())
    {
        Some((key, _)) => {
            let message =
                "the terrain does not say where on earth it is; give the sun a `lon` and a `lat`";
            Err(scene.error_at(&key, message))
        }
        None => Ok(()),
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
