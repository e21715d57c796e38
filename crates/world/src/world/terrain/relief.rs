//! Seeded noise in the shapes that land takes.

use glam::Vec2;
use noise::core::simplex::simplex_2d;
use noise::math::vectors::Vector2;
use noise::permutationtable::PermutationTable;

/// The standard deviation of the crate's simplex noise.
const DEVIATION: f32 = 0.383;
/// The mean and standard deviation of the size of `wave`.
const FOLDED: (f32, f32) = (0.84, 0.54);

pub(in crate::world) struct Relief(PermutationTable);

impl Relief {
    pub(in crate::world) fn new(seed: u32) -> Self {
        Self(PermutationTable::new(seed))
    }

    /// Smooth noise of mean 0 and deviation 1, with about a crest to each unit. Each `layer` is
    /// turned and shifted, so that no two line up.
    pub(in crate::world) fn wave(&self, place: Vec2, layer: usize) -> f32 {
        let (sin, cos) = TURNS[layer % TURNS.len()];
        let turned =
            Vec2::new(cos, sin).rotate(place).as_dvec2() * 0.7 + 17.31 * (layer + 1) as f64;
        simplex_2d(Vector2::new(turned.x, turned.y), &self.0).0 as f32 / DEVIATION
    }

    /// Like `wave`, but folded into sharp crests.
    pub(in crate::world) fn ridge(&self, place: Vec2, layer: usize) -> f32 {
        (FOLDED.0 - self.wave(place * 0.6, layer).abs()) / FOLDED.1
    }

    /// Three octaves of `wave`, which use the layers from `layer` on.
    pub(in crate::world) fn rough(&self, place: Vec2, layer: usize) -> f32 {
        self.wave(place, layer) * 0.87
            + self.wave(place * 2.1, layer + 1) * 0.44
            + self.wave(place * 4.4, layer + 2) * 0.22
    }

    /// A smooth offset, for bending other shapes.
    pub(in crate::world) fn bend(&self, place: Vec2, layer: usize) -> Vec2 {
        Vec2::new(self.wave(place, layer), self.wave(place, layer + 1))
    }
}

/// Sines and cosines.
const TURNS: [(f32, f32); 5] =
    [(0.28, 0.96), (0.8, 0.6), (-0.6, 0.8), (0.96, -0.28), (0.471, 0.882)];
