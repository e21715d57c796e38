//! A lake once a flow has moved its water: the cells that it then covers, and its figures.

use glam::IVec2;

use super::FloodSnapshot;
use crate::import::Heightmap;
use crate::world::Lake;
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::{Mask, Window};
use crate::world::water::fill::{Dams, Fill};

/// Levels within this many metres are the same.
const SAME_LEVEL_M: f32 = 1e-3;

/// A flood at time 0 and at a later time, over its terrain.
pub(super) struct Change<'a> {
    pub survey: &'a Heightmap,
    pub start: &'a FloodSnapshot,
    pub now: &'a FloodSnapshot,
    pub wet_depth: f32,
}

impl Change<'_> {
    /// The cells that a lake covers at time 0, and a box around them.
    pub(super) fn first_cells(&self, lake: &Lake) -> (Mask, Window) {
        if lake.cells == 0 {
            return (Mask::new(Window::EMPTY), Window::EMPTY);
        }
        let (samples, grid) = (Grid::of_survey(self.survey), &self.start.grid);
        let half = grid.cell_size.max(self.survey.cell_size) / 2.0;
        let Window { min, max } = lake.flood.bounds;
        let window =
            self.start.surface().between(samples.place(min) - half, samples.place(max) + half);
        let is_covered = |cell| {
            let (water, middle) = (self.start.at(cell), grid.middle(cell));
            // A coarse cell can hold some of the lake, with dry ground at its middle.
            let holds_a_part = || {
                water.depth > 0.0
                    && (water.level - lake.level as f32).abs() <= SAME_LEVEL_M
                    && lake.flood.wet.has_any(samples.between(middle - half, middle + half))
            };
            let is_under = lake.flood.wet.has(self.survey.sample(middle).round().as_ivec2());
            !water.level.is_nan() && (is_under || holds_a_part())
        };
        (Mask::from_fn(window, is_covered), window)
    }

    /// Whether water counts as a lake's, and not as the film that a drained one leaves.
    pub(super) fn is_lake_water(&self, depth: f32, first_depth: f32) -> bool {
        depth > self.wet_depth.min(first_depth / 2.0)
    }

    /// The lake with its figures now, and its cells: those of time 0, and any that it has risen over.
    pub(super) fn lake(&self, lake: &Lake) -> (Lake, Mask) {
        let Self { start, now, .. } = *self;
        let (first, window) = self.first_cells(lake);
        let own = || window.samples().filter(|&cell| first.has(cell));
        if own().all(|cell| (now.at(cell).level - start.at(cell).level).abs() <= SAME_LEVEL_M) {
            return (lake.clone(), first);
        }
        let level = self.mean_level(own());
        let is_reached = |cell| {
            let water = now.at(cell);
            // A river that feeds it runs on a higher bed, and its overflow at a lower level.
            let is_part =
                water.level - water.depth < level && water.level >= level - self.wet_depth;
            level > lake.level as f32 && water.is_wet() && is_part && !start.at(cell).is_wet()
        };
        let surface = now.surface();
        let dams = Dams::new(&surface, &lake.basin.walls);
        let covered =
            Fill::new(surface.window(), &dams, |cell| first.has(cell) || is_reached(cell))
                .flood(own());

        let mut changed = lake.clone();
        let cells = covered.bounds.samples().filter(|&cell| covered.wet.has(cell));
        let depths: f64 = cells.map(|cell| f64::from(now.at(cell).depth)).sum();
        changed.volume = depths * now.grid.cell_size.element_product();
        changed.level = crate::diagnostic::as_written(level);
        (changed.cells, changed.max_depth) = self.measure(lake, &covered.wet, covered.bounds);
        changed.area = changed.cells as f64 * self.survey.cell_size.element_product();
        (changed, covered.wet)
    }

    /// Weighted by depth, since the surface slopes while it drains. With no water, the lowest bed.
    fn mean_level(&self, cells: impl Iterator<Item = IVec2>) -> f32 {
        let (mut sum, mut weight, mut lowest) = (0.0, 0.0, f32::INFINITY);
        for water in cells.map(|cell| self.now.at(cell)) {
            sum += f64::from(water.level) * f64::from(water.depth);
            weight += f64::from(water.depth);
            lowest = lowest.min(water.level);
        }
        if weight > 0.0 { (sum / weight) as f32 } else { lowest }
    }

    /// The survey's samples under the lake, and its greatest depth. They are not counted in the
    /// flow's cells, which may be wider than the lake.
    fn measure(&self, lake: &Lake, cells: &Mask, bounds: Window) -> (u64, f64) {
        let (samples, grid) = (Grid::of_survey(self.survey), &self.now.grid);
        let window = samples.between(
            grid.middle(bounds.min) - grid.cell_size,
            grid.middle(bounds.max) + grid.cell_size,
        );
        let depths = window.samples().filter_map(|at| {
            let cell = grid.cell_at(samples.place(at)).filter(|&cell| cells.has(cell))?;
            let (water, ground) = (self.now.at(cell), samples.height(at));
            let (depth, first_depth) = (water.level - ground, lake.level as f32 - ground);
            let is_beyond_a_dam =
                first_depth > 0.0 && !lake.flood.wet.has(at) && self.start.at(cell).is_wet();
            let counts = water.is_wet() && self.is_lake_water(depth, first_depth.max(0.0));
            (counts && !is_beyond_a_dam).then_some(depth)
        });
        let (count, deepest) =
            depths.fold((0, 0.0_f32), |(count, deepest), depth| (count + 1, deepest.max(depth)));
        (count, deepest.into())
    }
}
