//! Lakes: filling the survey for the figures, and filling the drawn ground to match.

use std::sync::Arc;

use glam::{DVec2, IVec2};
use serde_json::{Value, json};

use super::WaterMesh;
use super::basin::Basin;
use super::bay::Bay;
use super::fill::{Dams, Fill, FloodFill};
use super::mesh::WaterMesher;
use super::rising::Rising;
use super::seed;
use super::site::LakeSite;
use super::spill::Spill;
use crate::diagnostic::{Result, as_written};
use crate::import::Heightmap;
use crate::scene::Scene;
use crate::world::Shared;
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::Window;
use crate::world::terrain::Ground;

/// A filled lake and its figures, which come from the full-resolution elevations.
#[derive(Clone)]
pub struct Lake {
    pub name: String,
    pub level: f64,
    /// The lowest and highest that it ever stands. Its meshes are those of the highest.
    pub levels: [f64; 2],
    pub cells: u64,
    pub area: f64,
    pub volume: f64,
    pub max_depth: f64,
    /// Its greatest depth at its highest.
    pub deepest: f64,
    /// The x and z of the points of each of its dams.
    pub dams: Vec<Vec<DVec2>>,
    /// On the survey: what `info` counts and `export` writes.
    pub mesh: Shared<WaterMesh>,
    /// On the drawn ground, carrying on into its margin.
    pub drawn: Shared<WaterMesh>,
    /// The sample that it was filled from.
    pub(super) seed: IVec2,
    /// Where it runs over, if that has been found.
    pub(super) spill: Option<Spill>,
    /// Present if its level moves.
    pub(in crate::world) rising: Option<Arc<Rising>>,
    pub(in crate::world) basin: Basin,
    pub(in crate::world) flood: Arc<FloodFill>,
    pub(in crate::world) drawn_flood: Option<Arc<FloodFill>>,
}

impl Lake {
    /// What the scene calls it, or else `lake 0`, `lake 1` and so on.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The elevation of its surface, in metres.
    pub fn level(&self) -> f64 {
        self.level
    }

    /// Its surface, in square metres.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The water that it holds, in cubic metres.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// Its greatest depth, in metres.
    pub fn max_depth(&self) -> f64 {
        self.max_depth
    }

    /// Where it would run out of the data, or over the rim of its outline. None if it never would.
    pub fn spill(&self, survey: &Heightmap) -> Option<Spill> {
        self.spill.or_else(|| {
            let grid = Grid::of_survey(survey);
            let window = grid.between(self.basin.extent[0], self.basin.extent[1]);
            Spill::from_seed(&grid, &Dams::new(&grid, &self.basin.walls), window, self.seed)
        })
    }

    /// Those of its figures that follow its level.
    pub(in crate::world) fn contents(&self) -> Value {
        json!({
            "name": self.name,
            "level": self.level,
            "cells": self.cells,
            "area": self.area,
            "volume": self.volume,
            "max_depth": self.max_depth,
        })
    }

    /// What `info --json` and an exported outline say of it.
    pub fn figures(&self, survey: &Heightmap) -> Value {
        let (spill, mut figures) = (self.spill(survey), self.contents());
        figures["spill_level"] = json!(spill.map(|spill| as_written(spill.level)));
        figures["spill_at"] = json!(spill.map(|spill| spill.at.to_array()));
        figures
    }

    /// Fills the scene's lake `index` on the survey.
    pub(in crate::world) fn fill(
        scene: &Scene,
        index: usize,
        site: &LakeSite,
        survey: &Heightmap,
    ) -> Result<Self> {
        let keys = &scene.keys.lake[index];
        let grid = Grid::of_survey(survey);
        let seed::Start { seeds, basin, dams, level, spill } =
            seed::start(scene, index, site, survey)?;
        let window = grid.between(basin.extent[0], basin.extent[1]);
        let mut fill = Fill::new(window, &dams, |at| grid.height(at) <= basin.level);
        let (mut cells, mut depths, mut max_depth) = (0, 0.0, 0.0_f64);
        for &seed in &seeds {
            fill.spread(seed, |run| {
                for &height in &grid.heights[grid.index(run.min)..=grid.index(run.max)] {
                    let depth = (level - f64::from(height)).max(0.0);
                    (cells, depths, max_depth) = (cells + 1, depths + depth, max_depth.max(depth));
                }
            });
        }
        let flood = fill.flood([]);
        let sheet = WaterMesher { grid: &grid, flood: &flood, basin: &basin };
        let mesh = Shared::new(if cells > 0 { sheet.fitted() } else { WaterMesh::default() });
        let (cell_area, lowest) =
            (survey.cell_size.element_product(), site.lowest.unwrap_or(level));
        let rising = || Arc::new(Rising::new((&grid, &dams, &flood), &seeds, cell_area));
        Ok(Self {
            name: keys.name.clone().unwrap_or_else(|| format!("lake {index}")),
            level,
            levels: [lowest, level],
            rising: (lowest < level).then(rising),
            cells,
            area: cells as f64 * cell_area,
            volume: depths * cell_area,
            max_depth,
            deepest: max_depth,
            dams: site.dams.clone(),
            seed: seeds[0],
            spill,
            drawn: mesh.clone(),
            mesh,
            basin,
            flood: Arc::new(flood),
            drawn_flood: None,
        })
    }

    /// Spreads the lake over the drawn ground: into gaps, up to the smoothed shore, and out into
    /// its `bay`, but never into a hollow that the survey left dry.
    pub(in crate::world) fn spread(
        &self,
        survey: &Heightmap,
        ground: &Ground,
        bay: Option<&Bay>,
    ) -> FloodFill {
        if self.cells == 0 {
            return FloodFill::clone(&self.flood);
        }
        let (grid, core) = (ground.grid(), ground.layout.core());
        let surveyed = ground.layout.survey_samples(survey);
        let is_wet = |at: IVec2| self.flood.wet.has(surveyed.nearest(at));
        let is_open = |at: IVec2| {
            grid.height(at) <= self.basin.level
                && if core.contains(at) {
                    let height = surveyed.height(at);
                    height > self.basin.level || height.is_nan() || is_wet(at)
                } else {
                    bay.is_some_and(|bay| bay.holds(at))
                }
        };
        let dams = Dams::new(&grid, &self.basin.walls);
        let slack = ground.layout.cell_size.as_dvec2() / 100.0;
        let window = grid.between(self.basin.extent[0] - slack, self.basin.extent[1] + slack);
        let seeds: Window = surveyed.covering(self.flood.bounds);
        Fill::new(window, &dams, is_open).flood(seeds.samples().filter(|&at| is_wet(at)))
    }

    /// Gives it the mesh that is drawn.
    pub(in crate::world) fn lay(&mut self, survey: &Heightmap, ground: &Ground, bay: Option<&Bay>) {
        self.drawn_flood = Some(Arc::new(self.spread(survey, ground, bay)));
        self.mesh_over(ground);
    }

    /// Makes the drawn mesh for the water as it was laid.
    pub(in crate::world) fn mesh_over(&mut self, ground: &Ground) {
        self.drawn = match self.drawn_flood.as_deref() {
            Some(flood) if flood.bounds != Window::EMPTY => {
                Shared::new(WaterMesher { grid: &ground.grid(), flood, basin: &self.basin }.drawn())
            }
            _ => self.mesh.clone(),
        };
    }
}
