//! Where the storm stands and how far it has turned: the twin of `storm/lib/model.wgsl`.
//!
//! Shaders know one storm, of a fixed size. *Upright* space is the world moved and stretched to
//! fit it, and *model* space is upright space turning with the cloud.

use glam::{DVec2, Mat4, Vec2, Vec3, Vec3Swizzles};

use crate::gpu::uniform::uniform;
use crate::passes::Stage;
use crate::scene::Storm;
use crate::world::StormEye;

pub(super) const RADIUS: f32 = 2500.0;
pub(super) const HEIGHT: f32 = 4600.0;
pub(super) const BOTTOM: f32 = -400.0;
pub(super) const CEILING: f32 = 5600.0;
pub(super) const DECK: f32 = 4100.0;
const MARGIN: f32 = 1700.0;
/// The detail turns this much faster than the shape.
const DETAIL_GAIN: f64 = 0.25;
/// The detail rises 10 units a second, and its tile is about 1400 high.
const TILES_RISEN_PER_SECOND: f64 = 10.0 / 1400.0;

uniform! {
    #[derive(Default)]
    pub(super) struct StormUniform {
        pub origin: Vec3,
        pub extinction: f32,
        pub scale: Vec3,
        pub ground: f32,
        pub toward_sun: Vec3,
        pub rise: f32,
        pub orb: Vec3,
        pub lean: f32,
        pub flash: Vec3,
        pub curl: f32,
        pub glow: Vec3,
        pub warp: f32,
        pub orb_light: Vec3,
        pub seed: u32,
        pub flash_light: Vec3,
        pub mist: f32,
        pub glow_light: Vec3,
        pub detail_turns: f32,
        pub turn: Vec2,
    }
}

pub(super) struct Model<'a> {
    pub keys: &'a Storm,
    /// `sky.haze`.
    pub haze: f32,
    /// The foot of the axis, in the world.
    pub origin: Vec3,
    /// Model units in a metre.
    pub scale: Vec3,
    /// The model height of the ground or water on the axis.
    pub ground: f32,
    /// Cosine and sine of the turn from upright space to model space.
    pub turn: Vec2,
    /// The share of a turn from there to the detail's.
    pub detail_turns: f32,
    pub rise: f32,
}

impl<'a> Model<'a> {
    pub(super) fn new(stage: &Stage, inputs: &super::Inputs<'a>) -> Self {
        let StormEye { centre, radius, ground, base, top, .. } = inputs.eye;
        let scale = Vec3::new(RADIUS / radius, HEIGHT / (top - base), RADIUS / radius);

        let (keys, degrees) = (inputs.keys, inputs.rotation);
        Self {
            keys,
            haze: inputs.haze,
            origin: Vec3::new(centre.x, base, centre.y),
            scale,
            ground: ((ground - base) * scale.y).min(-1.0),
            turn: DVec2::from_angle(degrees.rem_euclid(360.0).to_radians()).as_vec2(),
            detail_turns: (degrees * DETAIL_GAIN / 360.0).rem_euclid(1.0) as f32,
            rise: (stage.shot.time * TILES_RISEN_PER_SECOND).rem_euclid(1.0) as f32,
        }
    }

    pub(super) fn world_from_upright(&self, point: Vec3) -> Vec3 {
        self.origin + point / self.scale
    }

    pub(super) fn model_from_upright(&self, point: Vec3) -> Vec3 {
        let level = self.turn.rotate(point.xz());
        Vec3::new(level.x, point.y, level.y)
    }

    /// In upright space.
    pub(super) fn orb(&self) -> Vec3 {
        Vec3::Y
            * self
                .keys
                .orb_height
                .map_or(HEIGHT / 4.0, |elevation| (elevation - self.origin.y) * self.scale.y)
    }

    /// The wall's mean radius at a height.
    pub(super) fn wall_radius(&self, height: f32) -> f32 {
        RADIUS * (1.0 + self.keys.lean * 0.9 * (height / HEIGHT).clamp(0.0, 1.0).powf(1.3))
    }

    /// Takes the unit cube to a box around the eye in upright space, with z running away from the sun.
    pub(super) fn upright_from_shadow(&self, toward_sun: Vec3) -> Mat4 {
        let sun = (toward_sun * self.scale).normalize();
        let across = sun.cross(Vec3::Y).normalize_or(Vec3::X);
        let radius = half_width(self.keys.lean);
        let low = self.ground.clamp(-HEIGHT, BOTTOM) - 200.0;
        let side = |axis: Vec3| {
            axis * (2.0 * radius * axis.xz().length() + (CEILING - low) * axis.y.abs())
        };
        let [x, y, z] = [across, across.cross(sun), -sun].map(side);
        let corner = Vec3::Y * (CEILING + low) / 2.0 - (x + y + z) / 2.0;
        Mat4::from_cols(x.extend(0.0), y.extend(0.0), z.extend(0.0), corner.extend(1.0))
    }

    pub(super) fn model_from_shadow(&self, toward_sun: Vec3) -> Mat4 {
        Mat4::from_rotation_y(-self.turn.to_angle()) * self.upright_from_shadow(toward_sun)
    }

    pub(super) fn shadow_from_world(&self, toward_sun: Vec3) -> Mat4 {
        let upright_from_world =
            Mat4::from_scale(self.scale) * Mat4::from_translation(-self.origin);
        self.upright_from_shadow(toward_sun).inverse() * upright_from_world
    }
}

/// Of the shadow volume.
pub(super) fn half_width(lean: f32) -> f32 {
    RADIUS * (1.0 + lean) + MARGIN
}
