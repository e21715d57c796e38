//! The camera that frames a scene which gives none.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::subject::nearest;
use super::terrain::Ground;
use super::{Moment, SunAngles, Weather, World};
use crate::camera::direction;

const DEFAULT_FOV: f32 = 60.0;
/// Degrees that the framing view looks down: little enough to leave some sky in the picture.
const TILT: f32 = 21.0;
/// Over a played flood it looks further down, since low water is soon hidden.
const FLOOD_TILT: f32 = 27.0;
/// It backs away a tenth at a time, until it sees this share of a played flood.
const FLOOD_SHARE: f64 = 0.98;
const MOST_RETREATS: u32 = 6;
/// The compass bearing that it prefers: near north, like a map, but not square to the grid.
const BEARING: f32 = -15.0;
/// Its distance from what it frames, in radii of that.
const DISTANCE: f32 = 1.55;
/// Metres above open water.
const EYE_HEIGHT: f64 = 6.0;
/// The tilt and the field of view in a storm's eye: lower and wider, to hold the wall as well.
const IN_EYE: (f32, f32) = (14.0, 75.0);
/// How far above its subject the camera then looks, for each metre of distance.
const LOOK_UP_IN_EYE: f64 = 0.2;
/// The share of an eye's radius that is framed, to each side of its axis.
const FLOOR_SHARE: f32 = 0.45;
/// The radius in metres of the least ground that is framed.
const NEAREST: f32 = 4.0;

/// Over a cut block: the bearing, the tilt, the field of view, and the distance in its radii.
const OVER_BLOCK: (f32, f32, f32, f32) = (-32.0, 29.0, 30.0, 2.9);

#[derive(Clone, Copy)]
pub(super) struct Framing {
    pub position: DVec3,
    pub target: DVec3,
    pub fov: f32,
}

impl From<[DVec3; 2]> for Framing {
    fn from([position, target]: [DVec3; 2]) -> Self {
        Self { position, target, fov: DEFAULT_FOV }
    }
}

impl Framing {
    /// It holds still, so it is found once, with all water at its highest.
    pub(super) fn of(world: &World) -> Self {
        *world.framing.get_or_init(|| Moment::at_high_water(world).frame())
    }
}

/// Of a wide picture, with a margin.
fn share_in_frame([position, target]: [DVec3; 2], points: &[DVec3]) -> f64 {
    let reach =
        DVec2::new(16.0 / 9.0, 1.0) * 0.92 * f64::from(DEFAULT_FOV / 2.0).to_radians().tan();
    let forward = (target - position).normalize();
    let right = forward.cross(DVec3::Y).normalize();
    let is_in = |point: &&DVec3| {
        let offset = **point - position;
        let across = DVec2::new(offset.dot(right), offset.dot(right.cross(forward)));
        across.abs().cmplt(reach * offset.dot(forward)).all()
    };
    points.iter().filter(is_in).count() as f64 / points.len() as f64
}

impl Moment<'_> {
    fn frame(&self) -> Framing {
        match &self.world.ground {
            Some(ground) => self.frame_ground(ground),
            None if !self.props.is_empty() => self.frame_props().into(),
            None => self.frame_horizon().into(),
        }
    }

    fn frame_horizon(&self) -> [DVec3; 2] {
        let keys = &self.keys;
        let level = keys.ocean.as_ref().map_or(0.0, |ocean| ocean.level);
        // Stay above the crests, which grow as the square of the wind.
        let height = EYE_HEIGHT
            + 0.03 * self.world.scene.span("wind.speed", keys.wind.speed.into())[1].powi(2);
        let position = DVec3::new(0.0, level + height, 0.0);
        let (position, bearing, pitch) = match self.weather().storm {
            Some(eye) => {
                let south = eye.centre.y + 0.6 * eye.radius;
                (DVec3::new(eye.centre.x.into(), position.y, south.into()), 0.0, 18_f32)
            }
            None => (position, self.sun_azimuth() + 25.0, -4.0),
        };
        [position, position + direction(bearing.to_radians(), pitch.to_radians()).as_dvec3() * 1e3]
    }

    fn frame_props(&self) -> [DVec3; 2] {
        let (mut least, mut greatest) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for (prop, position) in self.props.iter().zip(self.poses.iter().map(|it| it.position)) {
            least = least.min(position + prop.bounds[0].as_dvec3());
            greatest = greatest.max(position + prop.bounds[1].as_dvec3());
        }
        let (centre, size) = (least.midpoint(greatest), least.distance(greatest).max(0.1));
        let toward = direction(-0.6, -0.25).as_dvec3();
        [self.lifted(centre - toward * size * 1.25, 1.0), centre]
    }

    /// Looks at the largest lake, or else all the land, from the side that shows most of it.
    fn frame_ground(&self, ground: &Ground) -> Framing {
        let (half, weather) = (self.world.half_size(), self.weather());
        // From within an eye only its floor shows, so that is all that is framed.
        let around = weather.storm.filter(|eye| eye.opens_on(half));
        let is_played = self.keys.results().is_some();
        if let Some(block) = self.cut_block().filter(|_| weather.storm.is_none()) {
            let framing = self.frame_block(block);
            if weather.backdrop(framing.position.as_vec3()) == 1.0 {
                return framing;
            }
        }
        let bounds = around.map_or([-half, half], |eye| {
            [-1.0, 1.0]
                .map(|side| (eye.centre + side * FLOOR_SHARE * eye.radius).clamp(-half, half))
        });
        let points = self.subject(bounds);
        let mut centre = points.iter().sum::<DVec3>() / points.len() as f64;
        let spread = points.iter().map(|point| point.distance_squared(centre)).sum::<f64>();
        let radius = (2.0 * spread / points.len() as f64).sqrt() as f32;
        let mut radius = radius.max(8.0 * ground.layout.cell_size.max_element());
        let (tilt, fov) = if around.is_some() {
            IN_EYE
        } else {
            (if is_played { FLOOD_TILT } else { TILT }, DEFAULT_FOV)
        };
        let tilt = (tilt.to_radians().tan() / self.keys.exaggeration()).atan().to_degrees();
        let mut position = self.vantage(ground, &points, centre, radius, tilt);
        // A flood is seldom round, and its nearest end would lie under the picture.
        for _ in (0..MOST_RETREATS).filter(|_| is_played && around.is_none()) {
            if share_in_frame([position, centre], &points) < FLOOD_SHARE {
                radius *= 1.1;
                position = self.vantage(ground, &points, centre, radius, tilt);
            }
        }
        // Weather that hides the whole of it still leaves a part to be seen from closer.
        while !weather.is_clear_between(position.as_vec3(), centre.as_vec3()) && radius > NEAREST {
            centre = nearest(&points, centre);
            radius *= 0.7;
            let offsets = (0..12).map(|turn| DVec2::from_angle(f64::from(turn) * TAU / 12.0));
            let ring = offsets.map(|offset| centre.xz() + offset * f64::from(radius) * 0.5);
            let ring: Vec<_> = ring.map(|place| self.on_surface(place)).collect();
            position = self.vantage(ground, &ring, centre, radius, tilt);
        }
        if around.is_some() {
            centre.y += position.distance(centre) * LOOK_UP_IN_EYE;
        }
        Framing { position, target: centre, fov }
    }

    /// The whole of a cut block, from over one corner.
    fn frame_block(&self, corners: [Vec3; 2]) -> Framing {
        let stretch = Vec3::new(1.0, self.keys.exaggeration(), 1.0);
        let [least, greatest] = corners.map(|corner| corner * stretch);
        let radius = least.distance(greatest) / 2.0;
        let (bearing, tilt, fov, radii) = OVER_BLOCK;
        let target =
            least.lerp(greatest, 0.5).with_y(least.y + 0.4 * (greatest.y - least.y) - 0.1 * radius);
        let position =
            target - direction(bearing.to_radians(), -tilt.to_radians()) * radius * radii;
        Framing {
            position: (position / stretch).as_dvec3(),
            target: (target / stretch).as_dvec3(),
            fov,
        }
    }

    /// The place to see most of `points` from, which lie within about `radius` of `centre`.
    fn vantage(
        &self,
        ground: &Ground,
        points: &[DVec3],
        centre: DVec3,
        radius: f32,
        tilt: f32,
    ) -> DVec3 {
        let weather = self.weather();
        // In an eye, the wall to look at is the one that the sun lights.
        let bearing = match weather.storm {
            Some(_) => self.sun_azimuth() + 180.0 - 25.0,
            None => BEARING,
        };
        let candidates = [0, 1, -1, 2, -2, 3, -3, 4].map(|turn: i32| {
            let toward = direction((bearing + 45.0 * turn as f32).to_radians(), -tilt.to_radians());
            let wanted = centre - (toward * radius * DISTANCE).as_dvec3();
            let position = self.lifted(wanted, f64::from(radius / self.keys.exaggeration()) * 0.15);
            let is_seen = |point: &&DVec3| {
                let hit = ground.hit(position, (**point - position).normalize());
                hit.is_none_or(|distance| distance > 0.95 * point.distance(position))
            };
            let sample = points.iter().step_by(points.len().div_ceil(40));
            let seen = sample.clone().filter(is_seen).count() as f64 / sample.count() as f64;
            let climb = (position.y - wanted.y) / f64::from(radius);
            let is_clear =
                f64::from(weather.is_clear_between(position.as_vec3(), centre.as_vec3()));
            (seen + 0.5 * is_clear - 0.05 * f64::from(turn.abs()) - climb, position)
        });
        let best = candidates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(centre + DVec3::Y, |(_, position)| position)
    }

    fn weather(&self) -> Weather<'_> {
        Weather::new(self, self.keys.effects.storm)
    }

    fn sun_azimuth(&self) -> f32 {
        SunAngles::new(&self.keys.sun, self.world.survey.as_deref()).azimuth
    }
}
