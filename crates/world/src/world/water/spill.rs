//! Where water runs out of the data, by priority flood (Barnes, Lehman and Mulla 2014): the lowest
//! sample of the shore is always the next to go under.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::{DVec2, IVec2};

use super::fill::{Dams, Fill, STEPS};
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::{Mask, Window};

/// Past this many samples, most of the rest are covered by seed fills, which are far quicker.
const WIDE: u64 = 1 << 14;
/// Times that those fills halve the range in which the spill level lies.
const HALVINGS: u32 = 6;

/// The lowest level at which a lake would take in a sample on the data's edge or beside no data.
#[derive(Clone, Copy, Debug)]
pub struct Spill {
    pub level: f32,
    /// x and z of the pass that it crosses.
    pub at: DVec2,
    /// How many samples lie below that level, counted up to `WIDE` or more.
    pub(super) samples: u64,
}

/// Water that rises over the samples of a window.
struct Rise<'a> {
    grid: &'a Grid<'a>,
    dams: &'a Dams,
    window: Window,
    reached: Mask,
    /// By height, in an order that integers keep.
    shore: BinaryHeap<Reverse<(i32, [i32; 2])>>,
    under: VecDeque<IVec2>,
}

impl<'a> Rise<'a> {
    fn new(grid: &'a Grid<'a>, dams: &'a Dams, window: Window) -> Self {
        let (shore, under) = Default::default();
        Self { grid, dams, window, reached: Mask::new(window), shore, under }
    }

    fn add_shore(&mut self, at: IVec2) {
        let bits = self.grid.height(at).to_bits() as i32;
        self.reached.add(at);
        self.shore.push(Reverse((if bits < 0 { bits ^ i32::MAX } else { bits }, at.into())));
    }

    /// Floods the lowest sample of the shore and the hollow behind it, and tells `visit` of each
    /// sample until it says to stop. Gives that sample of the shore.
    fn step(&mut self, mut visit: impl FnMut(IVec2, f32) -> bool) -> Option<IVec2> {
        let pass = IVec2::from(self.shore.pop()?.0.1);
        let level = self.grid.height(pass);
        self.under.push_back(pass);
        while let Some(at) = self.under.pop_front().filter(|&at| visit(at, level)) {
            let barred = self.dams.barred(at);
            for (bit, &step) in STEPS.iter().enumerate() {
                let next = at + step;
                if self.reached.has(next) || barred >> bit & 1 == 1 || !self.window.contains(next) {
                    continue;
                }
                let height = self.grid.height(next);
                if height < level {
                    self.reached.add(next);
                    self.under.push_back(next);
                } else if height >= level {
                    self.add_shore(next);
                }
            }
        }
        Some(pass)
    }

    /// Rises at once from `low` to a level a little under that at which it runs out.
    fn leap(&mut self, seed: IVec2, mut low: f32) {
        let (mut high, mut stride, mut halvings, mut held) = (None, 1.0, 0, None);
        while halvings < HALVINGS {
            let level = high.map_or(low + stride, |high| low.midpoint(high));
            (stride, halvings) = (stride * 4.0, halvings + u32::from(high.is_some()));
            match self.held_at(seed, level) {
                Some((_, shore)) if shore.is_empty() => return self.shore.clear(),
                Some(water) => (low, held) = (level, Some(water)),
                None => high = Some(level),
            }
        }
        let Some((wet, shore)) = held else { return };
        self.reached = wet.reframed(self.window);
        self.shore.clear();
        for at in shore {
            if !self.reached.has(at) {
                self.add_shore(at);
            }
        }
    }

    /// The water at a level and the samples of its shore, unless it runs out.
    fn held_at(&self, seed: IVec2, level: f32) -> Option<(Mask, Vec<IVec2>)> {
        let (grid, is_out, shore) = (self.grid, Cell::new(false), RefCell::new(Vec::new()));
        let mut fill = Fill::new(self.window, self.dams, |at| {
            let is_wet = grid.height(at) <= level;
            if !is_wet {
                shore.borrow_mut().push(at);
            }
            is_wet && !is_out.get()
        });
        fill.spread(seed, |run| is_out.set(is_out.get() || has_outlet(grid, run)));
        let wet = fill.flood([]).wet;
        (!is_out.get()).then(|| (wet, shore.into_inner()))
    }
}

/// Whether any of the samples is on the data's edge or beside no data.
#[inline]
fn has_outlet(grid: &Grid, samples: Window) -> bool {
    let Window { min, max } = samples.padded(1);
    let row = |y| &grid.heights[grid.index(min.with_y(y))..=grid.index(max.with_y(y))];
    !(grid.window().contains(min) && grid.window().contains(max))
        || (min.y..max.y + 1).any(|y| row(y).iter().any(|height| height.is_nan()))
}

#[inline]
fn is_outlet(grid: &Grid, at: IVec2) -> bool {
    has_outlet(grid, Window { min: at, max: at })
}

impl Spill {
    /// None if dams or the `window` keep it from every outlet.
    pub(super) fn from_seed(grid: &Grid, dams: &Dams, window: Window, seed: IVec2) -> Option<Self> {
        let mut rise = Rise::new(grid, dams, window);
        rise.add_shore(seed);
        let (mut samples, mut spill) = (0, None::<Self>);
        loop {
            let (before, mut is_out) = (samples, false);
            let pass = rise.step(|at, _| {
                (samples, is_out) = (samples + 1, is_outlet(grid, at));
                !is_out
            })?;
            // Of several samples at one level, the last to go under is the one that leads out.
            let level = grid.height(pass);
            let below = spill.filter(|old| old.level == level).map_or(before, |old| old.samples);
            spill = Some(Self { level, at: grid.place(pass), samples: below });
            if is_out {
                return spill;
            }
            if before < WIDE && samples >= WIDE {
                rise.leap(seed, level);
            }
        }
    }

    /// The lowest sample beside those `inside`.
    pub(super) fn over_rim(grid: &Grid, inside: &Mask, window: Window) -> Option<Self> {
        let (grown, window) = (inside.grown(), window.padded(1).within(grid.window()));
        let is_rim = |at: &IVec2| grown.has(*at) && !inside.has(*at) && !grid.height(*at).is_nan();
        let lowest = window
            .samples()
            .filter(is_rim)
            .min_by(|a, b| grid.height(*a).total_cmp(&grid.height(*b)))?;
        Some(Self { level: grid.height(lowest), at: grid.place(lowest), samples: 0 })
    }
}

/// The deepest sample of the hollow that holds the most water.
pub(super) fn largest_hollow(grid: &Grid, dams: &Dams) -> Option<IVec2> {
    let mut rise = Rise::new(grid, dams, grid.window());
    let is_start = |at: &IVec2| !grid.height(*at).is_nan() && is_outlet(grid, *at);
    grid.window().samples().filter(is_start).for_each(|at| rise.add_shore(at));
    let mut largest = (0.0, None);
    loop {
        let (mut volume, mut deepest) = (0.0, (0.0, None));
        let flooded = rise.step(|at, level| {
            let depth = f64::from(level - grid.height(at));
            volume += depth;
            if depth > deepest.0 {
                deepest = (depth, Some(at));
            }
            true
        });
        if flooded.is_none() {
            return largest.1;
        }
        if volume > largest.0 {
            largest = (volume, deepest.1);
        }
    }
}
