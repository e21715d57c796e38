//! Where a lake meets the data's edge it carries on into a bay of the generated land. Low ground
//! around the bay is raised into hills, so that the water ends at a shore and does not find its
//! way around to another valley.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::fill::FloodFill;
use crate::math::{mix, ramp, smooth_max};
use crate::world::raster::mask::Window;
use crate::world::terrain::relief::Relief;
use crate::world::terrain::surround::along_border;
use crate::world::terrain::{Ground, GroundLayout};

/// The rim's crest, in the measure of `Bay::outward`, and where its slopes begin and end.
const CREST: [f32; 2] = [0.9, 1.15];
const FEET: [f32; 2] = [0.15, 2.2];
/// The rim rises at this slope from the data's edge.
const RIM_SLOPE: f32 = 0.12;

pub(in crate::world) struct Bay {
    layout: GroundLayout,
    level: f32,
    /// For each sample of the core's border, metres along it to the lake, and to low ground
    /// that must stay dry.
    to_lake: Vec<f32>,
    to_hollow: Vec<f32>,
    /// Metres from the edge to the rim, on average.
    reach: f32,
    relief: Relief,
}

impl Bay {
    /// `flood` is the lake within the core.
    pub(in crate::world) fn new(ground: &Ground, flood: &FloodFill, level: f32) -> Option<Self> {
        let (layout, grid) = (ground.layout, ground.grid());
        let border: Vec<IVec2> = layout.core().border().collect();
        let wet = border.iter().filter(|&&at| flood.wet.has(at)).count();
        let (cell, width) = (layout.cell_size.max_element(), layout.core_size().max_element());
        let is_hollow = |at| grid.height(at) <= level && !flood.wet.has(at);
        (wet > 0).then(|| Self {
            layout,
            level,
            to_lake: distances_along(&border, layout.cell_size, |at| flood.wet.has(at)),
            to_hollow: distances_along(&border, layout.cell_size, is_hollow),
            reach: (wet as f32 * cell).min(0.4 * width).max(12.0 * cell),
            relief: Relief::new(0xba1),
        })
    }

    /// For a sample of the margin: 0 at the lake's edge and 1 at the rim; and metres from the core.
    fn outward(&self, at: IVec2) -> (f32, f32) {
        let (place, half) = (self.layout.place(at.as_vec2()), self.layout.core_size() / 2.0);
        let distance = place.distance(place.clamp(-half, half));
        if distance > 4.0 * self.reach {
            return (FEET[1], distance);
        }
        // Without a bend, the shores would run straight out from the edge.
        let bend = self.relief.bend(place * 1.5 / self.reach, 7).clamp_length_max(2.0);
        let edge = (place + bend * 0.25 * distance.min(self.reach / 2.0)).clamp(-half, half);
        let along = along_border(self.layout.core(), self.layout.sample(edge)).round();
        let along = along as usize % self.to_lake.len();
        let [to_lake, to_hollow] =
            [self.to_lake[along], self.to_hollow[along]].map(|along| along.hypot(distance));
        let reach = self.reach * (1.0 + 0.2 * self.relief.rough(place / self.reach, 0)).max(0.4);
        let toward_hollow = 1.0 + (to_lake - to_hollow) / to_lake.min(to_hollow).max(1e-9);
        ((to_lake / reach).max(toward_hollow), distance)
    }

    /// Whether the lake may spread to a sample of the margin.
    pub(in crate::world) fn holds(&self, at: IVec2) -> bool {
        self.outward(at).0 < CREST[1]
    }

    pub(in crate::world) fn raise_rim(&self, ground: &mut Ground) {
        let core = self.layout.core();
        let tallest = (0.15 * (ground.range[1] - self.level)).min(0.03 * self.reach);
        let tallest = tallest.max(0.004 * self.reach);
        let near = [-1.0, 1.0].map(|side| {
            self.layout.sample(side * (self.layout.core_size() / 2.0 + 4.0 * self.reach)).as_ivec2()
        });
        let near = Window { min: near[0], max: near[1] };
        let rows = ground.heights.par_chunks_mut(self.layout.size.x as usize);
        rows.enumerate().for_each(|(row, heights)| {
            for (column, height) in heights.iter_mut().enumerate() {
                let at = IVec2::new(column as i32, row as i32);
                if near.contains(at) && !core.contains(at) && *height < self.level + 4.0 * tallest {
                    *height = self.raised(at, *height, tallest);
                }
            }
        });
    }

    fn raised(&self, at: IVec2, height: f32, tallest: f32) -> f32 {
        let (outward, distance) = self.outward(at);
        let share = ramp(FEET[0], CREST[0], outward) * ramp(FEET[1], CREST[1], outward);
        if share == 0.0 {
            return height;
        }
        let place = self.layout.place(at.as_vec2());
        let cell = self.layout.cell_size_at(place).max_element();
        let ridges = (0..5).map(|octave| {
            let wavelength = 0.5 * self.reach / 2_f32.powi(octave);
            let strength = ramp(1.5 * cell, 3.5 * cell, wavelength) * wavelength / self.reach;
            self.relief.ridge(place / wavelength, octave as usize) * strength
        });
        let hills = smooth_max(1.0 + ridges.sum::<f32>(), 0.1, 0.8);
        let rise = tallest.min(distance * RIM_SLOPE);
        mix(height, smooth_max(height, self.level + rise * hills, 1.5 * rise), share)
    }
}

/// Metres around the closed `border` from each of its samples to the nearest that `is_goal`.
fn distances_along(border: &[IVec2], cell: Vec2, is_goal: impl Fn(IVec2) -> bool) -> Vec<f32> {
    let mut distances: Vec<f32> =
        border.iter().map(|&at| if is_goal(at) { 0.0 } else { f32::INFINITY }).collect();
    let count = border.len();
    let pairs = (0..2 * count).map(|index| (index % count, (index + 1) % count));
    for (from, to) in pairs.clone().chain(pairs.rev().map(|(a, b)| (b, a))) {
        let step = ((border[to] - border[from]).as_vec2() * cell).length();
        distances[to] = distances[to].min(distances[from] + step);
    }
    distances
}
