//! Erosion by running water. Each sample drains to a lower neighbour, and the more ground that
//! drains through it, the gentler its slope becomes (the stream power law).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;
use rayon::prelude::*;

use crate::math::mix;
use crate::world::raster::field::Field;
use crate::world::raster::mask::Window;

/// A river's slope falls as this power of the area that it drains.
const CONCAVITY: f32 = 0.52;
/// The steepest slope, in heights of the terrain for each of its widths.
const STEEPEST: f32 = 10.0;
const LEAST_UPLIFT: f32 = 0.08;
/// The share of the way that one round moves the ground.
const SETTLING: f32 = 0.4;
/// A gully's depth, in cells of the slope's fall: for the root of each cell drained, and at most.
const GULLY_DEPTH: (f32, f32) = (0.2, 1.5);

/// Moves the ground toward the shape in which rivers wear away just what `uplift` raises. Streams
/// form where more than the share `hillside` of the terrain drains through a place.
pub(in crate::world) fn carve_valleys(
    heights: &mut Field,
    uplift: &Field,
    hillside: f32,
    rounds: u32,
) {
    let cell = 1.0 / (heights.size.x - 1) as f32;
    let hillside = hillside * heights.values.len() as f32;
    for round in 0..rounds {
        fill_hollows(heights);
        // Rivers need a few rounds in one bed to deepen it.
        let drainage = Drainage::new(heights, round / 4);
        let mut settled = heights.values.clone();
        for &index in drainage.order.iter().rev() {
            let (index, below) = (index as usize, drainage.below[index as usize] as usize);
            settled[index] = if index == below {
                uplift.values[index] * 0.5
            } else {
                let stream = (1.0 + drainage.area[index] / hillside).powf(-CONCAVITY);
                let slope = STEEPEST * (LEAST_UPLIFT + uplift.values[index]) * stream;
                settled[below] + slope * cell * drainage.run(index)
            };
        }
        for (height, settled) in heights.values.iter_mut().zip(settled) {
            *height = mix(*height, settled, SETTLING);
        }
    }
}

/// Cuts each stream into the slope that it runs down.
pub(in crate::world) fn cut_gullies(heights: &mut Field, strength: f32) {
    for round in 0..2 {
        let drainage = Drainage::new(heights, round);
        let mut cut = Field { size: heights.size, values: vec![0.0; heights.values.len()] };
        for &index in drainage.order.iter().rev() {
            let (index, below) = (index as usize, drainage.below[index as usize] as usize);
            let stream = (drainage.area[index] - 1.0).sqrt();
            let power = strength * (GULLY_DEPTH.0 * stream).min(GULLY_DEPTH.1);
            let drop = heights.values[index] - heights.values[below] + cut.values[below];
            cut.values[index] = drop * power / (drainage.run(index) + power);
        }
        let widened = cut.blurred();
        heights.update(|at, height| height - mix(cut.at(at), widened.at(at), 0.75));
    }
}

/// Raises every hollow until it spills, by flooding inward from the border, lowest ground first.
fn fill_hollows(heights: &mut Field) {
    let window = Window::of_size(heights.size);
    let index = |at: IVec2| (at.y * (window.max.x + 1) + at.x) as usize;
    let mut is_reached = vec![false; heights.values.len()];
    // No height is negative, so their bits sort as they do.
    let mut front = BinaryHeap::new();
    for at in window.border() {
        is_reached[index(at)] = true;
        front.push(Reverse((heights.at(at).to_bits(), at.x as u16, at.y as u16)));
    }
    while let Some(Reverse((bits, x, y))) = front.pop() {
        for (step, _) in STEPS {
            let at = IVec2::new(x.into(), y.into()) + step;
            if window.contains(at) && !std::mem::replace(&mut is_reached[index(at)], true) {
                let height = &mut heights.values[index(at)];
                *height = height.max(f32::from_bits(bits) + 1e-5);
                front.push(Reverse((height.to_bits(), at.x as u16, at.y as u16)));
            }
        }
    }
}

const DIAGONAL: f32 = std::f32::consts::SQRT_2;
const STEPS: [(IVec2, f32); 8] = [
    (IVec2::new(1, 0), 1.0),
    (IVec2::new(0, 1), 1.0),
    (IVec2::new(-1, 0), 1.0),
    (IVec2::new(0, -1), 1.0),
    (IVec2::new(1, 1), DIAGONAL),
    (IVec2::new(-1, 1), DIAGONAL),
    (IVec2::new(-1, -1), DIAGONAL),
    (IVec2::new(1, -1), DIAGONAL),
];

struct Drainage {
    columns: usize,
    /// Where each sample drains to: itself, on the border and in a hollow.
    below: Vec<u32>,
    /// Every sample, before the one that it drains to.
    order: Vec<u32>,
    /// The samples that drain through each, itself included.
    area: Vec<f32>,
}

impl Drainage {
    fn new(heights: &Field, seed: u32) -> Self {
        let (columns, count) = (heights.size.x as usize, heights.values.len());
        let mut below: Vec<u32> = (0..count as u32).collect();
        let inner_rows = below[columns..count - columns].par_chunks_mut(columns).with_min_len(64);
        inner_rows.for_each(|row| {
            row[1..columns - 1].iter_mut().for_each(|it| *it = downhill(heights, *it, seed));
        });
        let mut waiting = vec![0_u8; count];
        for (index, &to) in below.iter().enumerate() {
            waiting[to as usize] += u8::from(to as usize != index);
        }
        let (mut order, mut area) = (Vec::with_capacity(count), vec![1.0; count]);
        for mut index in 0..count {
            while waiting[index] == 0 {
                waiting[index] = u8::MAX;
                order.push(index as u32);
                let to = below[index] as usize;
                if to != index {
                    area[to] += area[index];
                    waiting[to] -= 1;
                    index = to;
                }
            }
        }
        Self { columns, below, order, area }
    }

    /// Cells from a sample to the one that it drains to.
    fn run(&self, index: usize) -> f32 {
        let apart = index.abs_diff(self.below[index] as usize);
        if apart == 1 || apart == self.columns { 1.0 } else { DIAGONAL }
    }
}

/// A steep way down. Chance has a say, or streams would run only along the grid's eight directions.
fn downhill(heights: &Field, index: u32, seed: u32) -> u32 {
    let mut chance = (u64::from(index) << 8 | u64::from(seed)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    chance = (chance ^ chance >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let (mut best, mut steepest) = (index, 0.0);
    for (step, run) in STEPS {
        let next = index.wrapping_add_signed(step.y * heights.size.x + step.x);
        let slope = (heights.values[index as usize] - heights.values[next as usize]) / run;
        let slope = slope * (200.0 + f32::from(chance as u8));
        if slope > steepest {
            (best, steepest) = (next, slope);
        }
        chance >>= 8;
    }
    best
}
