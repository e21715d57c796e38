//! The water at time 0: where the lakes and the ocean lie on the flow's grid.

use glam::{DVec2, DVec3, IVec2};

use super::grid::FlowGrid;
use crate::import::Heightmap;
use crate::world::Lake;
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::{Mask, Window};
use crate::world::water::fill::{Dams, Fill, Flood, meet};

/// The cells that a lake covers. On a grid of other cells than the survey's it is filled again,
/// but never beyond the cells that it touches, whatever averaging has done to its rim.
pub(super) fn lake(lake: &Lake, survey: &Heightmap, grid: &FlowGrid, bed: &[f32]) -> Flood {
    if grid.cell_size == survey.cell_size {
        return Flood::clone(&lake.flood);
    }
    let (samples, ground) = (Grid::of_survey(survey), grid.of_heights(bed));
    let reach = grid.cell_size.max(survey.cell_size) * 0.5 + survey.cell_size * 0.5;
    let around = |cell| samples.between(grid.middle(cell) - reach, grid.middle(cell) + reach);
    let is_open =
        |cell| ground.height(cell) <= lake.basin.level && lake.flood.wet.has_any(around(cell));
    let is_seed = |&cell: &IVec2| {
        let sample = ((grid.middle(cell) - grid.corner) / survey.cell_size).as_ivec2();
        let is_parted = |&wall| meet(wall, [grid.middle(cell), samples.place(sample)]);
        lake.flood.wet.has(sample) && !lake.basin.walls.iter().any(is_parted)
    };
    let Window { min, max } = lake.flood.bounds;
    let place = |sample: IVec2| grid.corner + (sample.as_dvec2() + 0.5) * survey.cell_size;
    let window = grid.between(place(min) - reach, place(max) + reach);
    let dams = Dams::new(&ground, &lake.basin.walls);
    Fill::new(window, &dams, is_open).flood(window.samples().filter(is_seed))
}

/// The middle of a lake's cell that is nearest its water's centre of mass.
pub(super) fn middle(cover: &Flood, level: f64, grid: &FlowGrid, bed: &[f32]) -> DVec2 {
    /// A lake that is stored as its surface has no depth to weigh it by.
    const LEAST_DEPTH_M: f64 = 0.01;
    let wet = || cover.bounds.samples().filter(|&cell| cover.wet.has(cell));
    let depth = |cell| grid.index(cell).map_or(0.0, |index| level - f64::from(bed[index]));
    let weighed = |cell| grid.middle(cell).extend(1.0) * depth(cell).max(LEAST_DEPTH_M);
    let sum: DVec3 = wet().map(weighed).sum();
    let away = |place: &DVec2| place.distance_squared(sum.truncate() / sum.z);
    let places = wet().map(|cell| grid.middle(cell));
    places.min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(grid.corner - grid.cell_size)
}

/// The cells that the ocean reaches from the edge, with the gaps in the data that it crosses.
pub(super) fn ocean(level: f64, grid: &FlowGrid, bed: &[f32]) -> Mask {
    let (ground, window) = (grid.of_heights(bed), grid.window());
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
