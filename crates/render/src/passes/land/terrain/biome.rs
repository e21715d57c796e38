//! The colours and the plants of each kind of cover.

use glam::Vec3;

use crate::scene::Cover;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Biome {
    /// Albedos of open ground, in hollows and on ridges.
    pub(super) lush: Vec3,
    pub(super) dry: Vec3,
    /// These multiply the colours of `terrain/lib/palette.wgsl`.
    pub(super) rock_tint: Vec3,
    pub(super) leaf_tint: Vec3,
    /// Added to the scene's `forest`.
    pub(super) forest: f32,
    /// Beside what temperate land has: of lone trees, of bushes and of grass.
    pub plants: Vec3,
}

const TEMPERATE: Biome = Biome {
    lush: Vec3::new(0.078, 0.12, 0.034),
    dry: Vec3::new(0.18, 0.175, 0.072),
    rock_tint: Vec3::ONE,
    leaf_tint: Vec3::ONE,
    forest: 0.0,
    plants: Vec3::ONE,
};

impl Biome {
    pub(super) fn of(cover: Cover) -> Self {
        match cover {
            Cover::Temperate | Cover::Clay => TEMPERATE,
            Cover::Arid => Self {
                lush: Vec3::new(0.27, 0.195, 0.11),
                dry: Vec3::new(0.42, 0.29, 0.16),
                rock_tint: Vec3::new(1.5, 1.05, 0.74),
                leaf_tint: Vec3::new(1.35, 0.95, 1.4),
                forest: -0.95,
                plants: Vec3::new(0.0, 0.4, 0.06),
            },
            Cover::Tropical => Self {
                lush: Vec3::new(0.055, 0.125, 0.025),
                dry: Vec3::new(0.13, 0.175, 0.045),
                rock_tint: Vec3::new(0.72, 0.72, 0.6),
                leaf_tint: Vec3::new(0.72, 0.92, 0.7),
                forest: 0.3,
                plants: Vec3::new(3.0, 1.3, 1.0),
            },
            Cover::Polar => Self {
                lush: Vec3::new(0.085, 0.1, 0.045),
                dry: Vec3::new(0.17, 0.14, 0.085),
                rock_tint: Vec3::new(0.8, 0.8, 0.84),
                leaf_tint: Vec3::new(1.2, 0.85, 0.9),
                forest: -1.2,
                plants: Vec3::new(0.0, 0.0, 0.45),
            },
        }
    }
}
