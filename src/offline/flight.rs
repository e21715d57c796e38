//! A smooth loop through a scene's views.
//!
//! Each quantity follows a monotone cubic (Fritsch and Butland), which never overshoots, so a low
//! view next to a high one does not take the camera under water. Each leg arches over the ground.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec3Swizzles};

use crate::camera::Camera;
use crate::diagnostic::Result;
use crate::scene::Sun;
use crate::world::World;

/// Metres that the camera keeps above the ground, midway along a leg.
const CLEARANCE: f64 = 5.0;

#[derive(Debug)]
pub(crate) struct Flight {
    stops: Vec<(Camera, Sun)>,
    /// Metres by which the middle of each leg is raised.
    arches: Vec<f64>,
    leg_seconds: f64,
}

impl Flight {
    /// Starts from the view called `first`, or else from the scene's own camera.
    pub(crate) fn new(world: &World, first: Option<&str>, leg_seconds: f64) -> Result<Self> {
        let mut names: Vec<&str> = world.scene.keys.view.iter().map(|v| v.name.as_str()).collect();
        let start = names.iter().position(|&name| Some(name) == first).unwrap_or(0);
        names.rotate_left(start);
        let mut stops = vec![world.view(first)?];
        for name in names {
            let stop = world.view(Some(name))?;
            if stop != stops[0] {
                stops.push(stop);
            }
        }
        if stops.len() < 2 {
            let message = "--fly needs two different views; add a [[view]] to the scene";
            return Err(world.scene.error_at("view", message));
        }
        let mut flight = Self { stops, arches: Vec::new(), leg_seconds };
        flight.arches = (0..flight.stops.len()).map(|leg| flight.arch(world, leg)).collect();
        Ok(flight)
    }

    pub(crate) fn at(&self, world: &World, seconds: f64) -> (Camera, Sun) {
        let legs = seconds / self.leg_seconds;
        let (leg, t) = (legs as usize % self.stops.len(), legs.fract());
        let (mut camera, sun) = self.along(leg, t);
        let arched = camera.position.y + self.arches[leg] * bump(t);
        camera.position.y = arched.max(lowest_allowed(world, camera.position, t));
        (camera, sun)
    }

    /// The least arch that clears the ground. Right by a view, `at` follows the ground instead.
    fn arch(&self, world: &World, leg: usize) -> f64 {
        let needed = (10..=90).map(|percent| {
            let t = f64::from(percent) / 100.0;
            let position = self.along(leg, t).0.position;
            (lowest_allowed(world, position, t) - position.y) / bump(t)
        });
        needed.fold(0.0, f64::max)
    }

    fn along(&self, leg: usize, t: f64) -> (Camera, Sun) {
        let count = self.stops.len();
        let near = [count - 1, 0, 1, 2].map(|offset| self.stops[(leg + offset) % count]);
        let plain = |of: fn((Camera, Sun)) -> f64| monotone_cubic(near.map(of), t);
        let turning = |of: fn((Camera, Sun)) -> f64, full_turn| {
            monotone_cubic(unwrap_angles(near.map(of), full_turn), t) as f32
        };
        let camera = Camera {
            position: DVec3::new(
                plain(|stop| stop.0.position.x),
                plain(|stop| stop.0.position.y),
                plain(|stop| stop.0.position.z),
            ),
            yaw: turning(|stop| stop.0.yaw.into(), TAU),
            pitch: plain(|stop| stop.0.pitch.into()) as f32,
            fov: plain(|stop| stop.0.fov.into()) as f32,
        };
        let sun = Sun {
            azimuth: turning(|stop| stop.1.azimuth.into(), 360.0),
            elevation: plain(|stop| stop.1.elevation.into()) as f32,
        };
        (camera, sun)
    }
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
    let slope = |before: f64, after: f64| {
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    let (step, leaving, arriving) = (c - b, slope(b - a, c - b), slope(c - b, d - c));
    let square = 3.0 * step - 2.0 * leaving - arriving;
    b + t * (leaving + t * (square + t * (leaving + arriving - 2.0 * step)))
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
        let flight = Flight::new(&world, None, 2.0).unwrap();
        for (seconds, name) in [(0.0, None), (2.0, Some("a")), (4.0, Some("b")), (6.0, None)] {
            assert_eq!(flight.at(&world, seconds), world.view(name).unwrap());
        }
        let cameras: Vec<_> = (0..700).map(|i| flight.at(&world, f64::from(i) / 100.0).0).collect();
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
        let middle = Flight::new(&world, None, 2.0).unwrap().at(&world, 1.0).0.position;
        let summit = world.ground.as_ref().unwrap().height_at(glam::Vec2::ZERO);
        assert!(summit > 100.0 && middle.y > summit.into(), "{middle} over {summit}");
    }
}
