//! A lake on the survey's own samples: its shoreline, and its depths.

use super::Lake;
use crate::import::Heightmap;
use crate::world::raster::contour::{self, Polygon};
use crate::world::raster::grid::Grid;

impl Lake {
    /// With its islands as holes.
    pub fn shoreline(&self, survey: &Heightmap) -> Vec<Polygon> {
        let (grid, level) = (Grid::of_survey(survey), self.basin.level);
        contour::polygons(&self.flood.wet, self.flood.bounds, &survey.lattice(), |wet, dry| {
            let beyond = grid.window().contains(dry).then(|| grid.height(dry));
            // At a dam, a gap or the edge, the water ends with its cell.
            beyond
                .filter(|&height| height > level)
                .map_or(0.5, |height| (level - grid.height(wet)) / (height - grid.height(wet)))
        })
    }

    /// Raises each of `depths`, on the survey's own samples, to its depth there.
    pub fn add_depths(&self, survey: &Heightmap, depths: &mut [f32]) {
        let grid = Grid::of_survey(survey);
        for at in self.flood.bounds.samples().filter(|&at| self.flood.wet.has(at)) {
            let depth = (self.level - f64::from(grid.height(at))).max(0.0) as f32;
            depths[grid.index(at)] = depths[grid.index(at)].max(depth);
        }
    }
}
