//! Where a picture is taken from.

mod scale_bar;
mod view;

use glam::{DVec3, Vec3};
pub use scale_bar::ScaleBar;
pub use view::{View, ViewKind};

/// A camera that does not roll.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: DVec3,
    /// Compass bearing, in radians.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Vertical field of view, in degrees.
    pub fov: f32,
}

/// A thin lens. The default is a pinhole, through which everything is sharp.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lens {
    /// One over the metres to what is in focus.
    pub dioptres: f32,
    /// One over the f-number.
    pub opening: f32,
}

impl Camera {
    pub fn looking_at(position: DVec3, target: DVec3, fov: f32) -> Self {
        let toward = target - position;
        let level_distance = toward.x.hypot(toward.z);
        // Straight up or down has no bearing; north at the top of the picture is what a map shows.
        let yaw = if level_distance > 0.0 { toward.x.atan2(-toward.z) } else { 0.0 };
        Self { position, yaw: yaw as f32, pitch: toward.y.atan2(level_distance) as f32, fov }
    }

    pub fn forward(&self) -> Vec3 {
        direction(self.yaw, self.pitch)
    }

    pub fn right(&self) -> Vec3 {
        Vec3::new(self.yaw.cos(), 0.0, self.yaw.sin())
    }

    pub fn up(&self) -> Vec3 {
        self.right().cross(self.forward())
    }

    /// The unit ray through a point of the picture, from (-1, -1) at the bottom left to (1, 1).
    pub fn ray(&self, point: glam::Vec2, aspect: f32) -> Vec3 {
        let offset = self.right() * point.x * aspect + self.up() * point.y;
        (self.forward() + offset * (self.fov.to_radians() / 2.0).tan()).normalize()
    }
}

/// The unit vector at a compass bearing and an angle above the horizon, both in radians.
pub fn direction(bearing: f32, elevation: f32) -> Vec3 {
    Vec3::new(bearing.sin() * elevation.cos(), elevation.sin(), -bearing.cos() * elevation.cos())
}
