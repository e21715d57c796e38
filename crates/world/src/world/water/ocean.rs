//! The ocean as a mesh for export: the part of it that lies over the survey.

use glam::DVec2;

use super::basin::Basin;
use super::fill::{Dams, Fill};
use super::mesh::{WaterMesh, WaterMesher};
use crate::import::Heightmap;
use crate::scene;
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::Window;

impl WaterMesh {
    /// Fills from the survey's edge. The sea crosses gaps in the data, but is not meshed over them.
    pub fn ocean(survey: &Heightmap, level: f32) -> Self {
        let (grid, dams) = (Grid::of_survey(survey), Dams::default());
        let is_passable = |at| grid.height(at) <= level || grid.height(at).is_nan();
        let reach = Fill::new(grid.window(), &dams, is_passable).flood(grid.window().border());
        let is_wet = |at| grid.height(at) <= level && reach.wet.has(at);
        let flood = Fill::new(grid.window(), &dams, is_wet).flood(grid.window().samples());
        let basin = Basin {
            level,
            fade_depth: scene::fade_depth(),
            tolerance: scene::tolerance(),
            walls: Vec::new(),
            extent: [DVec2::NEG_INFINITY, DVec2::INFINITY],
        };
        if flood.bounds == Window::EMPTY {
            return Self::default();
        }
        WaterMesher { grid: &grid, flood: &flood, basin: &basin }.fitted()
    }
}
