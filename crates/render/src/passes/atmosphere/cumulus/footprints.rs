//! Where clouds stand on the layer's tile.

use glam::{IVec2, Vec2};
use half::f16;

use super::TILE_M;
use crate::passes::atmosphere::volumetrics::Random;

pub(super) const SIDE: u32 = 200;
const TEXEL_M: f32 = TILE_M / SIDE as f32;
/// No place is held to be farther than this from a cloud.
const FARTHEST_M: f32 = 1500.0;

/// Kilometres from each texel to the edge of the nearest cloud's foot.
pub(super) struct Footprints {
    pub texels: Vec<f16>,
    rising: Vec<f32>,
}

/// Metres, from the largest down. Their number follows a power law, as that of real cumulus does.
/// The last are below zero, and appear only as the cover grows.
fn radii() -> impl Iterator<Item = f32> {
    const CLOUDS: u16 = 420;
    const LARGEST_M: f32 = 1700.0;
    let share = |rank| (f32::from(rank) + 0.5) / f32::from(CLOUDS);
    (0..CLOUDS).map(move |rank| (520.0 * share(rank).powf(-0.3) - 600.0).min(LARGEST_M))
}

impl Footprints {
    /// Each cloud is a cluster of discs.
    pub(super) fn scatter() -> Self {
        /// The R2 sequence (Roberts 2018), which keeps the largest apart.
        const STRIDE: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
        const JITTER_M: f32 = 2400.0;
        let mut random = Random::new(1);
        let mut metres = vec![FARTHEST_M; SIDE.pow(2) as usize];
        for (rank, radius) in radii().enumerate() {
            let jitter = (Vec2::new(random.unit(), random.unit()) - 0.5) * JITTER_M;
            let centre = (STRIDE * rank as f32).fract() * TILE_M + jitter;
            for _ in 0..2 + (radius / 200.0) as u32 {
                let offset = Vec2::new(random.unit(), random.unit()) - 0.5;
                let shrinking = radius.max(0.0) * 0.7 * random.unit();
                stamp(&mut metres, centre + offset * (2.0 * radius + 400.0), radius - shrinking);
            }
        }
        let texels = metres.iter().map(|metres| f16::from_f32(metres / 1000.0)).collect();
        metres.sort_unstable_by(f32::total_cmp);
        Self { texels, rising: metres }
    }

    /// The metres by which they have to grow, to cover a share of the ground.
    pub(super) fn growth(&self, cover: f32) -> f32 {
        /// Billows reach this far beyond a footprint, so none is left at a cover of 0, and no gap at 1.
        const MARGIN_M: f32 = 400.0;
        let margin = MARGIN_M * (2.0 * cover - 1.0).powi(31);
        self.rising[(cover * (self.rising.len() - 1) as f32) as usize] + margin
    }
}

/// Adds a disc to a map of distances, which wraps.
fn stamp(metres: &mut [f32], centre: Vec2, radius: f32) {
    let [first, last] =
        [-1.0, 1.0].map(|side| ((centre + side * (radius + FARTHEST_M)) / TEXEL_M).as_ivec2());
    for y in first.y..=last.y {
        for x in first.x..=last.x {
            let (texel, side) = (IVec2::new(x, y), SIDE as i32);
            let held = &mut metres[(y.rem_euclid(side) * side + x.rem_euclid(side)) as usize];
            *held = held.min(((texel.as_vec2() + 0.5) * TEXEL_M).distance(centre) - radius);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_doubling_of_size_has_fewer_clouds_than_the_last() {
        let within =
            |least: f32| super::radii().filter(|it| (least..2.0 * least).contains(it)).count();
        let counts = [110.0, 220.0, 440.0, 880.0].map(within);
        assert!(counts.is_sorted_by(|more, fewer| more > fewer) && counts[3] > 3, "{counts:?}");
    }
}
