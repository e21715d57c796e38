//! What only the renderer knows of a world, gathered for an engine.

use glam::{Vec2, Vec3};
use image::RgbaImage;

use crate::camera::Camera;
use crate::world::Pose;

pub struct Scenery {
    /// The ground's colour with no light on it, from its first sample to its last.
    pub albedo: RgbaImage,
    pub plants: Vec<Plant>,
    /// Each material's name, its linear colour, and the position and normal of each triangle's corners.
    pub dams: Vec<(&'static str, Vec3, Vec<[Vec3; 2]>)>,
    /// Of each prop.
    pub poses: Vec<Pose>,
    pub camera: Camera,
    pub aspect: f32,
    pub toward_sun: Vec3,
    /// Irradiance, where sunlit white is about 1.
    pub sunlight: Vec3,
    /// With a flow, the depth and the velocity at each sample.
    pub floodwater: Option<Vec<(f32, Vec2)>>,
}

/// A tree or a rock.
pub struct Plant {
    pub kind: String,
    pub position: Vec3,
    /// Width and height.
    pub size: Vec2,
    /// Degrees clockwise from above.
    pub turn: f32,
}
