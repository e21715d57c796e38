//! A smooth loop through a scene's views.
//!
//! Each quantity follows a monotone cubic (Fritsch and Butland), which never overshoots, so a low
//! view next to a high one does not take the camera under water. Each leg arches over the ground.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec3Swizzles};

use super::{SunAngles, ViewSetup, World};
use crate::camera::{Camera, Lens};
use crate::diagnostic::Result;
use crate::math::{hermite, monotone_slope};

/// Metres that the camera keeps above the ground, midway along a leg.
const CLEARANCE: f64 = 5.0;

#[derive(Debug, PartialEq)]
pub struct Flight {
    /// Views by name, which may themselves be moving.
    stops: Vec<Option<String>>,
    /// Metres by which the middle of each leg is raised.
    arches: Vec<f64>,
    /// The scene time at which it sets off.
    start: f64,
    leg_seconds: f64,
}

impl Flight {
    /// Starts from the view called `first`, or else from the scene's own camera.
    pub fn new(world: &World, first: Option<&str>, start: f64, leg_seconds: f64) -> Result<Self> {
        let mut names: Vec<&str> = world.scene.keys.view.iter().map(|v| v.name.as_str()).collect();
        let number = names.iter().position(|&name| Some(name) == first).unwrap_or(0);
        names.rotate_left(number);
        let (mut stops, home) = (vec![first.map(str::to_owned)], world.view(first, start)?);
        for name in names {
            if world.view(Some(name), start)? != home {
                stops.push(Some(name.to_owned()));
            }
        }
        if stops.len() < 2 {
            let message = "--fly needs two different views; add a [[view]] to the scene";
            return Err(world.scene.error_at("view", message));
        }
        let mut flight = Self { stops, arches: Vec::new(), start, leg_seconds };
        flight.arches =
            (0..flight.stops.len()).map(|leg| flight.arch(world, leg)).collect::<Result<_>>()?;
        Ok(flight)
    }

    pub fn at(&self, world: &World, time: f64) -> Result<ViewSetup> {
        let legs = ((time - self.start) / self.leg_seconds).rem_euclid(self.stops.len() as f64);
        let (leg, t) = (legs as usize % self.stops.len(), legs.fract());
        let mut setup = along(self.around(world, leg, time)?, t);
        let position = &mut setup.camera.position;
        position.y =
            (position.y + self.arches[leg] * bump(t)).max(lowest_allowed(world, *position, t));
        Ok(setup)
    }

    /// The least arch that clears the ground. Right by a view, `at` follows the ground instead.
    fn arch(&self, world: &World, leg: usize) -> Result<f64> {
        let near = self.around(world, leg, self.start + self.leg_seconds * leg as f64)?;
        let needed = (10..=90).map(|percent| {
            let t = f64::from(percent) / 100.0;
            let position = along(near, t).camera.position;
            (lowest_allowed(world, position, t) - position.y) / bump(t)
        });
        Ok(needed.fold(0.0, f64::max))
    }

    /// A leg's two stops, between the one before and the one after.
    fn around(&self, world: &World, leg: usize, time: f64) -> Result<[ViewSetup; 4]> {
        let count = self.stops.len();
        let stop = |offset: usize| world.view(self.stops[(leg + offset) % count].as_deref(), time);
        Ok([stop(count - 1)?, stop(0)?, stop(1)?, stop(2)?])
    }
}

fn along(near: [ViewSetup; 4], t: f64) -> ViewSetup {
    let plain = |of: fn(ViewSetup) -> f64| monotone_cubic(near.map(of), t);
    let turning = |of: fn(ViewSetup) -> f64, full_turn| {
        monotone_cubic(unwrap_angles(near.map(of), full_turn), t) as f32
    };
    let camera = Camera {
        position: DVec3::new(
            plain(|stop| stop.camera.position.x),
            plain(|stop| stop.camera.position.y),
            plain(|stop| stop.camera.position.z),
        ),
        yaw: turning(|stop| stop.camera.yaw.into(), TAU),
        pitch: plain(|stop| stop.camera.pitch.into()) as f32,
        fov: plain(|stop| stop.camera.fov.into()) as f32,
    };
    let sun = SunAngles {
        azimuth: turning(|stop| stop.sun.azimuth.into(), 360.0),
        elevation: plain(|stop| stop.sun.elevation.into()) as f32,
    };
    let lens = Lens {
        dioptres: plain(|stop| stop.lens.dioptres.into()) as f32,
        opening: plain(|stop| stop.lens.opening.into()) as f32,
    };
    ViewSetup { camera, sun, lens }
}

/// 0 at both ends of a leg and 1 in its middle.
fn bump(t: f64) -> f64 {
    (PI * t).sin().powi(2)
}

fn lowest_allowed(world: &World, position: DVec3, t: f64) -> f64 {
    world.ground.as_ref().map_or(f64::NEG_INFINITY, |ground| {
        f64::from(ground.height_at(position.xz().as_vec2())) + CLEARANCE * bump(t)
    })
}

/// Makes each step the shorter way round, leaving the second angle as it is.
fn unwrap_angles([a, b, c, d]: [f64; 4], full_turn: f64) -> [f64; 4] {
    let nearest = |angle: f64, to: f64| angle - ((angle - to) / full_turn).round() * full_turn;
    let c = nearest(c, b);
    [nearest(a, b), b, c, nearest(d, c)]
}

/// From `b` to `c` as `t` goes from 0 to 1.
fn monotone_cubic([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    hermite([b, c], [monotone_slope(b - a, c - b), monotone_slope(c - b, d - c)], t)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    fn world(text: &str) -> World {
        World::load(&Scene::parse(text).unwrap()).unwrap()
    }

    #[test]
    fn it_meets_each_view_without_jumps_or_overshoot() {
        let world = world(
            "camera = { position = [0, 2, 0], look_at = [-1, 2, 10] }
             view = [{ name = 'a', position = [10, 2, 0], look_at = [11, 2, 10] },
                     { name = 'b', position = [900, 3000, 0], look_at = [0, 0, 0] }]",
        );
        let flight = Flight::new(&world, None, 0.0, 2.0).unwrap();
        for (seconds, name) in [(0.0, None), (2.0, Some("a")), (4.0, Some("b")), (6.0, None)] {
            assert_eq!(flight.at(&world, seconds), world.view(name, 0.0));
        }
        let cameras: Vec<_> =
            (0..700).map(|i| flight.at(&world, f64::from(i) / 100.0).unwrap().camera).collect();
        assert!(cameras.iter().all(|camera| camera.position.y >= 2.0));
        assert!(
            cameras[..200].iter().all(|camera| camera.forward().z > 0.99),
            "the long way round"
        );
        for three in cameras.windows(3) {
            let jolt = three[0].position - 2.0 * three[1].position + three[2].position;
            assert!(jolt.length() < 0.5, "{jolt}");
        }
    }

    #[test]
    fn it_flies_over_a_hill_between_two_views() {
        let world = world(
            "terrain.height_range = [0, 10]
             terrain.noise = { samples = 129, landform = [{ at = [0, 0], radius = 40, elevation = 150 }] }
             camera = { position = [-200, 30, 0], look_at = [0, 30, 0] }
             view = [{ name = 'far', position = [200, 30, 0], look_at = [0, 30, 0] }]",
        );
        let middle =
            Flight::new(&world, None, 0.0, 2.0).unwrap().at(&world, 1.0).unwrap().camera.position;
        let summit = world.ground.as_ref().unwrap().height_at(glam::Vec2::ZERO);
        assert!(summit > 100.0 && middle.y > summit.into(), "{middle} over {summit}");
    }
}
