//! The water at time 0: where the lakes and the ocean lie on the flow's ground.

use glam::{DVec2, DVec3, IVec2};

use super::ground::Ground;
use crate::import::Heightmap;
use crate::world::Lake;
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::{Mask, Window};
use crate::world::water::fill::{Dams, Fill, FloodFill, meet};

/// The samples of the flow's ground that a lake covers. Where that is finer than the survey, or has
/// ground in its gaps, the lake is filled again, but never beyond the samples that it touches.
pub(super) fn lake(lake: &Lake, survey: &Heightmap, ground: &Ground) -> FloodFill {
    let grid = &ground.grid;
    if grid.cell_size == survey.cell_size && !ground.has_filled_gaps {
        return FloodFill::clone(&lake.flood);
    }
    let (samples, heights, reach) = (Grid::of_survey(survey), ground.as_grid(), survey.cell_size);
    let sample = |cell| {
        let at = ((grid.middle(cell) - grid.corner) / survey.cell_size).as_ivec2();
        at.min(samples.window().max)
    };
    let around = |cell| samples.between(grid.middle(cell) - reach, grid.middle(cell) + reach);
    let is_open = |cell| {
        heights.height(cell) <= lake.basin.level
            && (lake.flood.wet.has_any(around(cell)) || samples.height(sample(cell)).is_nan())
    };
    let is_seed = |&cell: &IVec2| {
        let is_parted = |&wall| meet(wall, [grid.middle(cell), samples.place(sample(cell))]);
        lake.flood.wet.has(sample(cell)) && !lake.basin.walls.iter().any(is_parted)
    };
    let Window { min, max } = lake.flood.bounds;
    let place = |sample: IVec2| grid.corner + (sample.as_dvec2() + 0.5) * survey.cell_size;
    let seeds = grid.between(place(min) - reach, place(max) + reach).samples().filter(is_seed);
    let dams = Dams::new(&heights, &lake.basin.walls);
    Fill::new(grid.window(), &dams, is_open).flood(seeds)
}

/// The sample of a lake that is nearest its water's centre of mass.
pub(super) fn middle(cover: &FloodFill, level: f64, ground: &Ground) -> DVec2 {
    /// A lake that is stored as its surface has no depth to weigh it by.
    const LEAST_DEPTH_M: f64 = 0.01;
    let (grid, bed) = (&ground.grid, &ground.heights);
    let wet = || cover.bounds.samples().filter(|&cell| cover.wet.has(cell));
    let depth = |cell| grid.index(cell).map_or(0.0, |index| level - f64::from(bed[index]));
    let weighed = |cell| grid.middle(cell).extend(1.0) * depth(cell).max(LEAST_DEPTH_M);
    let sum: DVec3 = wet().map(weighed).sum();
    let away = |place: &DVec2| place.distance_squared(sum.truncate() / sum.z);
    let places = wet().map(|cell| grid.middle(cell));
    places.min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(grid.corner - grid.cell_size)
}

/// The samples that the ocean reaches from the edge, with the gaps in the data that it crosses.
pub(super) fn ocean(level: f64, ground: &Ground) -> Mask {
    let (ground, window) = (ground.as_grid(), ground.grid.window());
    let is_passable = |cell| ground.height(cell) <= level as f32 || ground.height(cell).is_nan();
    let seeds = window.border().chain([window.min]);
    Fill::new(window, &Dams::default(), is_passable).flood(seeds).wet
}

/// Whether the survey shows most of a lake as its surface, and so gives it next to no depth.
pub(super) fn is_stored_flat(lake: &Lake, survey: &Heightmap) -> bool {
    let samples = Grid::of_survey(survey);
    // Users give a level just above such a surface.
    let slack = (0.02 * survey.cell_size.min_element() as f32).clamp(0.1, 1.0);
    let floor = lake.basin.level - slack.max(0.6 * survey.height_step);
    let is_surface = |&at: &IVec2| {
        let (height, next) = (samples.height(at), at + IVec2::X);
        height >= floor && lake.flood.wet.has(next) && samples.height(next) == height
    };
    let wet = lake.flood.bounds.samples().filter(|&at| lake.flood.wet.has(at));
    wet.filter(is_surface).count() as u64 * 2 > lake.cells
}

/// The segments of a lake's dams.
pub(super) fn walls(lake: &Lake) -> Vec<[DVec2; 2]> {
    lake.dams.iter().flat_map(|line| line.windows(2)).map(|ends| [ends[0], ends[1]]).collect()
}
