//! Ambient occlusion and curvature of the ground, found by looking outward in six directions.

use std::f32::consts::TAU;

use glam::{IVec2, UVec2, Vec2};
use rayon::prelude::*;

use crate::world::Ground;

const MAX_SIDE: u32 = 900;
const DIRECTIONS: usize = 6;
/// In texels. The first two tell a gully from a ridge, and all of them hide sky.
const REACHES: [f32; 4] = [1.5, 5.0, 16.0, 48.0];

/// Texel (i, j) describes the ground's sample (i, j) * `stride`.
pub(crate) struct Occlusion {
    pub size: UVec2,
    pub stride: u32,
    /// Row by row: the share of the sky in view, and hollowness about 128.
    pub texels: Vec<[u8; 2]>,
}

impl Occlusion {
    pub(super) fn new(ground: &Ground) -> Self {
        let layout = ground.layout;
        let stride = layout.size.max_element().div_ceil(MAX_SIDE);
        let size = (layout.size - 1) / stride + 1;
        let cells: Vec<Vec2> = (0..size.max_element())
            .map(|texel| Vec2::splat((texel * stride) as f32))
            .map(|sample| layout.place(sample + 0.5) - layout.place(sample - 0.5))
            .collect();
        let directions: [Vec2; DIRECTIONS] =
            std::array::from_fn(|turn| Vec2::from_angle(turn as f32 * TAU / DIRECTIONS as f32));

        let texel = |index: u32| {
            let at = UVec2::new(index % size.x, index / size.x);
            let cell = Vec2::new(cells[at.x as usize].x, cells[at.y as usize].y);
            let sample = (at * stride).as_ivec2();
            let (here, texel_span) =
                (height_of(ground, sample), cell.max_element() * stride as f32);
            let (mut open, mut hollow) = (0.0, 0.0);
            for direction in directions {
                let rises = REACHES.map(|reach| {
                    let step = direction * (reach * texel_span) / cell;
                    let step = (step + Vec2::splat(0.5).copysign(step)).as_ivec2();
                    (height_of(ground, sample + step) - here) / (reach * texel_span)
                });
                let steepest = rises.into_iter().fold(0.0, f32::max);
                open += 1.0 - steepest / (1.0 + steepest * steepest).sqrt();
                hollow += rises[0] + rises[1];
            }
            [open / DIRECTIONS as f32, 0.5 + hollow * 2.0 / DIRECTIONS as f32]
                .map(|share| (share * 255.0 + 0.5) as u8)
        };
        let texels = (0..size.element_product()).into_par_iter().map(texel).collect();
        Self { size, stride, texels }
    }
}

/// The elevation of a sample, which is clamped to the grid.
#[inline]
pub(super) fn height_of(ground: &Ground, sample: IVec2) -> f32 {
    let size = ground.layout.size.as_ivec2();
    let sample = sample.max(IVec2::ZERO).min(size - 1);
    ground.heights[(sample.y * size.x + sample.x) as usize]
}
