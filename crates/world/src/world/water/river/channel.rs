//! Shapes the drawn ground to hold the rivers, and marks them on the map of shores. Each sample
//! goes by the section nearest to it.

use glam::{Vec2, Vec3Swizzles};
use half::f16;
use rayon::prelude::*;

use super::profile::freeboard;
use super::{FIRST_RIVER, River, Section, Setting};
use crate::math::{mix, ramp, smooth_max};
use crate::world::terrain::{Ground, GroundLayout};
use crate::world::water::Shores;

/// The bed lies this far under the water's edge, so that the ground never breaks the ribbon.
const EDGE_DEPTH_M: f32 = 0.1;
/// Ground within this height of a lake or the sea stays its beach, even beside a river.
const BEACH_M: f32 = 3.0;
/// On the map, ground beside a river rises at least this steeply, so that none counts as sunken.
const SHELVING: f32 = 0.15;

/// The ground with every river's channel in it.
pub(super) fn cut(setting: &Setting, rivers: &[River]) -> Ground {
    let (mut ground, cell) = (setting.ground.clone(), setting.cell());
    let axes = Axes::new(&ground.layout, 1, ground.layout.size);
    // All banks are raised before any bed is dug, so that none dams another river.
    for river in rivers {
        axes.visit(river, &mut ground.heights, cell, |height, beside| {
            let bank = beside.raised(*height);
            if bank > *height && (setting.water_at)(beside.place).is_none() {
                *height = bank;
            }
        });
    }
    for river in rivers {
        axes.visit(river, &mut ground.heights, cell, |height, beside| {
            *height = beside.dug(*height)
        });
    }
    ground
}

/// The `shores` of the `uncut` ground, brought up to date with the rivers.
pub(super) fn marked(
    shores: Option<&Shores>,
    uncut: &Ground,
    ground: &Ground,
    rivers: &[River],
) -> Shores {
    let mut shores = shores.cloned().unwrap_or_else(|| Shores::dry(ground));
    let axes = Axes::new(&ground.layout, shores.stride, shores.size);
    let cell = ground.layout.cell_size.max_element() * shores.stride as f32;
    for (river, own_number) in rivers.iter().zip(FIRST_RIVER..) {
        axes.visit(river, &mut shores.texels, cell, |texel, beside| {
            let [depth, distance, number, _] = texel.map(f32::from);
            let height = ground.height_at(beside.place);
            let inside = beside.section.half_width() - beside.distance;
            let is_still = number < FIRST_RIVER as f32;
            let is_beach = is_still && depth.abs() < BEACH_M;
            let is_kept = is_beach && inside < 0.0 && distance > -8.0 * beside.section.half_width();
            if inside > distance && distance < 0.0 && !is_kept {
                let depth =
                    (beside.bed_level - height).min(beside.section.depth).min(inside * SHELVING);
                let ours = [depth, inside, own_number as f32];
                texel[..3]
                    .copy_from_slice(&ours.map(|value| f16::from_f32(value.clamp(-6e4, 6e4))));
            } else if is_still {
                let dug = uncut.height_at(beside.place) - height;
                texel[0] = f16::from_f32((depth + dug).clamp(-6e4, 6e4));
            }
        });
    }
    shores
}

/// Metres from a place to the line between two sections' centres, and how far along that is.
pub(super) fn nearest_between(from: &Section, to: &Section, place: Vec2) -> (f32, f32) {
    let (start, along) = (from.centre.xz(), (to.centre - from.centre).xz());
    let share = ((place - start).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
    (place.distance(start + along * share), share)
}

/// A sample, as it stands to a river.
struct Beside {
    place: Vec2,
    section: Section,
    /// From the section's centre.
    distance: f32,
    /// The level of the water whose bed this is. Under a fall it is that of the water some way on,
    /// so that the sheet stands clear of the rock.
    bed_level: f32,
    cell: f32,
}

/// How far from its centre a river reshapes the ground.
fn reach(section: &Section, cell: f32) -> f32 {
    3.5 * section.half_width() + 7.0 * cell
}

impl Beside {
    /// Metres beyond the floor of the channel. A river about as narrow as a cell needs a floor
    /// wider than itself, or the triangles from its banks would cross it.
    fn up_bank(&self) -> f32 {
        let half_width = self.section.half_width();
        let margin = mix(1.0, 0.1, ramp(0.3, 1.8, half_width / self.cell));
        self.distance - half_width - margin * self.cell
    }

    /// Ground that lies below the water is banked up to it.
    fn raised(&self, height: f32) -> f32 {
        let crest = self.bed_level + freeboard(2.0 * self.section.half_width());
        let bank = crest - 0.5 * (self.up_bank() - self.cell).max(0.0);
        let is_level = ramp(0.7, 0.3, self.section.descent);
        mix(height, height.max(bank), self.section.presence * is_level * self.nearness())
    }

    fn dug(&self, height: f32) -> f32 {
        let half_width = self.section.half_width();
        let across = (self.distance / half_width).min(1.0);
        let bed = self.bed_level - EDGE_DEPTH_M - self.section.depth * (1.0 - across * across);
        // The deeper the cut, the more it is a gorge.
        let steepness = 0.3 + 2.5 * ramp(0.0, 6.0 * self.cell, height - bed);
        let bank = bed + steepness * self.up_bank().max(0.0);
        let rounded = -smooth_max(-height, -bank, 0.5 * self.up_bank().clamp(0.0, self.cell * 0.2));
        mix(height, rounded, self.nearness())
    }

    /// Falls to 0 at the end of the river's reach.
    fn nearness(&self) -> f32 {
        ramp(1.0, 0.6, self.distance / reach(&self.section, self.cell))
    }
}

/// The x of each column and the z of each row of a map over the ground.
struct Axes {
    xs: Vec<f32>,
    zs: Vec<f32>,
}

impl Axes {
    fn new(layout: &GroundLayout, stride: u32, size: glam::UVec2) -> Self {
        let place =
            |index: u32| layout.place((layout.size - 1).min([index * stride; 2].into()).as_vec2());
        Self {
            xs: (0..size.x).map(|column| place(column).x).collect(),
            zs: (0..size.y).map(|row| place(row).y).collect(),
        }
    }

    /// Calls `change` for each of the map's `values` that is within a river's reach.
    fn visit<T: Send>(
        &self,
        river: &River,
        values: &mut [T],
        cell: f32,
        change: impl Fn(&mut T, &Beside) + Sync,
    ) {
        let sections = &river.sections;
        values.par_chunks_mut(self.xs.len()).zip(&self.zs).for_each(|(values, &z)| {
            for (column, span) in self.nearest_spans(sections, z, cell) {
                let place = Vec2::new(self.xs[column], z);
                let (distance, share) =
                    nearest_between(&sections[span], &sections[span + 1], place);
                let section = sections[span].lerp(&sections[span + 1], share);
                let setback = cell * ramp(0.2, 0.7, section.descent);
                let bed_level = level_after(&section, &sections[span + 1..], setback);
                if distance < reach(&section, cell) {
                    change(
                        &mut values[column],
                        &Beside { place, section, distance, bed_level, cell },
                    );
                }
            }
        });
    }

    /// The columns of a row that may be within reach, each with the span of river nearest to it.
    fn nearest_spans(&self, sections: &[Section], z: f32, cell: f32) -> Vec<(usize, usize)> {
        let mut nearest: Vec<(f32, usize)> = Vec::new();
        for (span, [from, to]) in sections.array_windows().enumerate() {
            let reach = reach(from, cell).max(reach(to, cell));
            let [least, greatest] =
                [from.centre.min(to.centre) - reach, from.centre.max(to.centre) + reach];
            if !(least.z..greatest.z).contains(&z) {
                continue;
            }
            nearest.resize(self.xs.len(), (f32::MAX, 0));
            let [first, end] = [least.x, greatest.x].map(|x| self.xs.partition_point(|&at| at < x));
            for (nearest, &x) in nearest[first..end].iter_mut().zip(&self.xs[first..end]) {
                let (distance, _) = nearest_between(from, to, Vec2::new(x, z));
                if distance < nearest.0 {
                    *nearest = (distance, span);
                }
            }
        }
        let found =
            nearest.into_iter().enumerate().filter(|(_, (distance, _))| *distance < f32::MAX);
        found.map(|(column, (_, span))| (column, span)).collect()
    }
}

/// The level so many metres downstream of a section, which the `rest` follow.
fn level_after(section: &Section, rest: &[Section], mut metres: f32) -> f32 {
    let mut last = section.centre;
    for next in rest {
        let length = last.xz().distance(next.centre.xz());
        if metres < length {
            return mix(last.y, next.centre.y, metres / length);
        }
        (last, metres) = (next.centre, metres - length);
    }
    last.y
}
