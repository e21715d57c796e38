//! The fly camera.

use std::collections::HashSet;
use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use winit::keyboard::KeyCode;

use super::keys;
use crate::camera::Camera;
use crate::world::{Moment, World};

const SLOWEST_M_PER_S: f32 = 6.0;
const HEIGHTS_PER_S: f32 = 0.7;
const SHIFT_FACTOR: f32 = 5.0;
const FACTOR_PER_NOTCH: f32 = 1.25;
const GROUND_CLEARANCE: f64 = 0.4;
/// As far as a scene file can place a camera, with room for `look_at`.
const FARTHEST: f64 = 9.9e6;

#[derive(Default)]
pub(super) struct FlyCamera {
    /// Of the wheel, by which the speed differs from what suits the height.
    notches: f32,
    held: HashSet<KeyCode>,
    /// Pressed since the last frame, so that a tap shorter than a slow frame still counts.
    tapped: HashSet<KeyCode>,
}

impl FlyCamera {
    pub(super) fn press(&mut self, key: KeyCode) {
        if keys::direction(key).is_some() {
            self.held.insert(key);
            self.tapped.insert(key);
        }
    }

    pub(super) fn release(&mut self, key: KeyCode) {
        self.held.remove(&key);
    }

    pub(super) fn release_all(&mut self) {
        self.held.clear();
    }

    pub(super) fn is_flying(&self) -> bool {
        !self.held.is_empty() || !self.tapped.is_empty()
    }

    /// The higher the camera, the faster it has to go to seem to move.
    pub(super) fn metres_a_second(&self, camera: &Camera, moment: &Moment) -> f32 {
        let height = camera.position.y as f32 - moment.surface_at(camera.position.xz().as_vec2());
        (SLOWEST_M_PER_S + HEIGHTS_PER_S * height.abs()) * FACTOR_PER_NOTCH.powf(self.notches)
    }

    pub(super) fn turn_wheel(&mut self, notches: f32) {
        self.notches = (self.notches + notches).clamp(-16.0, 16.0);
    }

    pub(super) fn fly(
        &mut self,
        camera: &mut Camera,
        moment: &Moment,
        seconds: f64,
        is_fast: bool,
    ) {
        let way: Vec3 = self.held.union(&self.tapped).filter_map(|&key| keys::direction(key)).sum();
        self.tapped.clear();
        let toward = camera.right() * way.x + Vec3::Y * way.y + camera.forward() * way.z;
        let Some(toward) = toward.try_normalize() else { return };
        let speed = self.metres_a_second(camera, moment) * if is_fast { SHIFT_FACTOR } else { 1.0 };
        camera.position =
            kept_in_bounds(camera.position + (toward * speed).as_dvec3() * seconds, moment.world);
    }
}

/// Above the ground, and where a scene file could put it.
pub(super) fn kept_in_bounds(position: DVec3, world: &World) -> DVec3 {
    let ground = world.ground.as_ref().map_or(f32::MIN, |it| it.height_at(position.xz().as_vec2()));
    position
        .with_y(position.y.max(f64::from(ground) + GROUND_CLEARANCE))
        .clamp(DVec3::splat(-FARTHEST), DVec3::splat(FARTHEST))
}

/// Turns the camera for a drag, which is given in heights of the window.
pub(super) fn look(camera: &mut Camera, drag: Vec2) {
    turn(camera, drag * camera.fov.to_radians() * 1.5);
}

/// By radians to the right and down.
pub(super) fn turn(camera: &mut Camera, angles: Vec2) {
    camera.yaw = (camera.yaw + angles.x) % TAU;
    // Short of straight up or down, where a saved camera would lose its bearing.
    camera.pitch = (camera.pitch - angles.y).clamp(0.01 - FRAC_PI_2, FRAC_PI_2 - 0.01);
}
