//! Water whose level is on a track. It is filled once, at its highest, and one priority flood then
//! finds the level at which each sample joins it. Any lower level needs no more than a lookup.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, UVec2};

use super::Lake;
use super::fill::{Dams, FloodFill, STEPS};
use crate::import::Heightmap;
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::Window;
use crate::world::terrain::Ground;

/// The sill of ground that is wet as soon as the water is above it.
const NO_SILL: f32 = f32::MIN;

/// The level at which each sample of a flood joins it; infinite for any other.
pub(in crate::world) struct Joins {
    window: Window,
    levels: Vec<f32>,
}

fn index(window: Window, at: IVec2) -> Option<usize> {
    let offset = at - window.min;
    window.contains(at).then(|| offset.y as usize * window.size().x as usize + offset.x as usize)
}

/// Bits that sort as the number does. It is its own inverse.
fn ordered(bits: i32) -> i32 {
    if bits < 0 { bits ^ i32::MAX } else { bits }
}

impl Joins {
    fn new(flood: &FloodFill) -> Self {
        let count = flood.bounds.size().element_product() as usize;
        Self { window: flood.bounds, levels: vec![f32::INFINITY; count] }
    }

    fn at(&self, at: IVec2) -> f32 {
        index(self.window, at).map_or(f32::INFINITY, |index| self.levels[index])
    }

    fn set(&mut self, at: IVec2, level: f32) {
        if let Some(index) = index(self.window, at) {
            self.levels[index] = level;
        }
    }

    /// Rises from `starts`, whose levels are set, over the rest of the flood. `visit` hears of each
    /// sample and its level, lowest first.
    fn spread(
        &mut self,
        (grid, dams, flood): (&Grid, &Dams, &FloodFill),
        starts: impl IntoIterator<Item = IVec2>,
        mut visit: impl FnMut(IVec2, f32),
    ) {
        let entry =
            |at: IVec2, level: f32| Reverse((ordered(level.to_bits() as i32), at.to_array()));
        let mut shore = BinaryHeap::from_iter(starts.into_iter().map(|at| entry(at, self.at(at))));
        let mut hollow = Vec::new();
        while let Some(at) = hollow.pop().or_else(|| Some(shore.pop()?.0.1.into())) {
            let (level, barred) = (self.at(at), dams.barred(at));
            visit(at, level);
            for (bit, step) in STEPS.into_iter().enumerate() {
                let next = at + step;
                if barred >> bit & 1 == 0 && flood.wet.has(next) && self.at(next) == f32::INFINITY {
                    let height = grid.height(next);
                    self.set(next, height.max(level));
                    if height <= level {
                        hollow.push(next)
                    } else {
                        shore.push(entry(next, height))
                    }
                }
            }
        }
    }

    /// From some samples, each of which is wet once the water is above it.
    fn from_seeds(
        water @ (grid, _, flood): (&Grid, &Dams, &FloodFill),
        seeds: impl IntoIterator<Item = IVec2>,
        visit: impl FnMut(IVec2, f32),
    ) -> Self {
        let mut joins = Self::new(flood);
        let seeds = Vec::from_iter(seeds.into_iter().filter(|&at| flood.wet.has(at)));
        seeds.iter().for_each(|&at| joins.set(at, grid.height(at)));
        joins.spread(water, seeds, visit);
        joins
    }
}

/// What a lake holds once it has reached a level.
#[derive(Clone, Copy)]
struct StoragePoint {
    level: f32,
    deepest: f32,
    cells: u64,
    /// Of the bed's elevations.
    sum: f64,
}

/// A lake's figures at every level: its stage-storage curve.
pub(in crate::world) struct Rising {
    stages: Vec<StoragePoint>,
    cell_area: f64,
    joins: Joins,
}

impl Rising {
    pub(super) fn new(
        water @ (grid, ..): (&Grid, &Dams, &FloodFill),
        seeds: &[IVec2],
        cell_area: f64,
    ) -> Self {
        let mut stages =
            vec![StoragePoint { level: f32::MIN, deepest: f32::MAX, cells: 0, sum: 0.0 }];
        let joins = Joins::from_seeds(water, seeds.iter().copied(), |at, level| {
            let (StoragePoint { deepest, cells, sum, .. }, bed) =
                (stages[stages.len() - 1], grid.height(at));
            stages.pop_if(|last| last.level == level);
            stages.push(StoragePoint {
                level,
                deepest: deepest.min(bed),
                cells: cells + 1,
                sum: sum + f64::from(bed),
            });
        });
        Self { stages, cell_area, joins }
    }
}

impl Lake {
    /// With the figures of a level that is no higher than it was filled to. Its meshes stay.
    pub(in crate::world) fn lowered_to(&self, level: f64) -> Self {
        let Some(rising) = &self.rising else { return self.clone() };
        let reached = rising.stages.partition_point(|stage| stage.level <= level as f32);
        let StoragePoint { deepest, cells, sum, .. } = rising.stages[reached.max(1) - 1];
        Self {
            level,
            cells,
            area: cells as f64 * rising.cell_area,
            volume: (level * cells as f64 - sum).max(0.0) * rising.cell_area,
            max_depth: (level - f64::from(deepest)).max(0.0),
            ..self.clone()
        }
    }
}

/// For each cell of the drawn ground, the level below which moving water stays out of it though
/// the ground may be lower: that of the pass into its hollow.
pub struct Sills {
    /// The ground's sample at the first cell's north-west corner.
    pub first: IVec2,
    pub size: UVec2,
    /// Row by row: for the ocean, and for lakes.
    pub cells: Vec<[f32; 2]>,
}

impl Sills {
    /// `sea` is given if its level moves. None if no water's does.
    pub(in crate::world) fn new(
        survey: &Heightmap,
        ground: &Ground,
        sea: Option<&FloodFill>,
        lakes: &[Lake],
    ) -> Option<Self> {
        let grid = ground.grid();
        let moving = || {
            lakes.iter().filter_map(|lake| {
                Some((lake, lake.rising.as_ref()?, lake.drawn_flood.as_deref()?))
            })
        };
        let floods = sea.into_iter().chain(moving().map(|(.., flood)| flood));
        let window = floods.map(|flood| flood.bounds).filter(|it| *it != Window::EMPTY);
        let window = window.reduce(|a, b| a.including(b.min).including(b.max))?;
        // The outermost cells have no sill, and stand for all beyond them.
        let window = window.padded(2);
        let cells = vec![[NO_SILL; 2]; window.size().element_product() as usize];
        let mut sills = Self { first: window.min, size: window.size().as_uvec2(), cells };

        if let Some(sea) = sea {
            let rings =
                (0..=ground.layout.margin as i32).map(|ring| ground.layout.core().padded(ring));
            let joins = Joins::from_seeds(
                (&grid, &Dams::default(), sea),
                rings.flat_map(Window::border),
                |_, _| (),
            );
            sills.add(0, &joins, |at| grid.height(at));
        }
        let (surveyed, core) = (ground.layout.survey_samples(survey), ground.layout.core());
        for (lake, rising, flood) in moving() {
            // As the figures have it, and from there out into gaps and beyond the data.
            let measured = |at| {
                Some(rising.joins.at(surveyed.nearest(at)))
                    .filter(|it| core.contains(at) && it.is_finite())
            };
            let mut joins = Joins::new(flood);
            let wet = || flood.bounds.samples().filter(|&at| flood.wet.has(at));
            wet().for_each(|at| joins.set(at, measured(at).unwrap_or(f32::INFINITY)));
            let is_open = |at: IVec2| flood.wet.has(at) && joins.at(at) == f32::INFINITY;
            let is_start =
                |at: &IVec2| !is_open(*at) && STEPS.iter().any(|&step| is_open(at + step));
            let starts = Vec::from_iter(wet().filter(is_start));
            joins.spread((&grid, &Dams::new(&grid, &lake.basin.walls), flood), starts, |_, _| ());
            sills.add(1, &joins, |at| match measured(at) {
                Some(_) => surveyed.height(at),
                None => grid.height(at),
            });
        }
        Some(sills)
    }

    fn window(&self) -> Window {
        Window { min: self.first, max: self.first + self.size.as_ivec2() - 1 }
    }

    /// No corner of a cell is wet before one that lies in a hollow, since the two touch.
    fn add(&mut self, channel: usize, joins: &Joins, bed: impl Fn(IVec2) -> f32) {
        let window = self.window();
        for (at, &level) in joins.window.samples().zip(&joins.levels) {
            if level.is_finite() && level > bed(at) {
                for cell in
                    (Window { min: at - 1, max: at }).samples().filter_map(|it| index(window, it))
                {
                    self.cells[cell][channel] = self.cells[cell][channel].max(level);
                }
            }
        }
    }

    /// Of the cell whose north-west corner is this sample.
    pub fn at(&self, corner: IVec2, is_sea: bool) -> f32 {
        index(self.window(), corner).map_or(NO_SILL, |cell| self.cells[cell][usize::from(!is_sea)])
    }
}
