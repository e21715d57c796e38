//! Lakes: finding the seed, filling the survey for the figures, and filling the drawn ground to match.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::WaterMesh;
use super::basin::Basin;
use super::bay::Bay;
use super::fill::{Dams, Fill, Flood};
use super::mesh::Sheet;
use crate::diagnostic::Result;
use crate::import::Heightmap;
use crate::scene::Scene;
use crate::world::Shared;
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::Window;
use crate::world::terrain::Ground;

/// A filled lake and its figures, which come from the full-resolution elevations.
#[derive(Clone)]
pub struct Lake {
    pub(crate) name: String,
    pub(crate) level: f64,
    pub(crate) cells: u64,
    pub(crate) area: f64,
    pub(crate) volume: f64,
    pub(crate) max_depth: f64,
    /// On the survey: what `info` counts and `export` writes.
    pub(crate) mesh: Shared<WaterMesh>,
    /// On the drawn ground, carrying on into its margin.
    pub(crate) drawn: Shared<WaterMesh>,
    pub(in crate::world) basin: Basin,
    pub(in crate::world) flood: Arc<Flood>,
    pub(in crate::world) drawn_flood: Option<Arc<Flood>>,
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

    /// Fills the scene's lake `index` on the survey.
    pub(in crate::world) fn fill(scene: &Scene, index: usize, survey: &Heightmap) -> Result<Self> {
        let keys = &scene.keys.lake[index];
        let grid = Grid::of_survey(survey);
        let (seed, seed_place) = seed(scene, index, survey, &grid)?;
        let mut basin = Basin::new(keys, seed_place);
        // However small the extent, it holds the seed's sample and some water around it.
        let least = [-0.25, 0.25].map(|cells| grid.place(seed) + survey.cell_size * cells);
        basin.extent = [basin.extent[0].min(least[0]), basin.extent[1].max(least[1])];

        let dams = Dams::new(&grid, &basin.walls);
        if dams.barred(seed) == u8::MAX {
            let message = "the seed is on a dam; move it to the side that is to be flooded";
            return Err(scene.error_at(&format!("lake.{index}.dams"), message));
        }
        let window = grid.between(basin.extent[0], basin.extent[1]);
        let mut fill = Fill::new(window, &dams, |at| grid.height(at) <= basin.level);
        let (mut cells, mut depths, mut max_depth) = (0, 0.0, 0.0_f64);
        fill.spread(seed, |run| {
            for &height in &grid.heights[grid.index(run.min)..=grid.index(run.max)] {
                let depth = (keys.level - f64::from(height)).max(0.0);
                (cells, depths, max_depth) = (cells + 1, depths + depth, max_depth.max(depth));
            }
        });
        let flood = fill.flood([]);
        let mesh = Shared::new(Sheet { grid: &grid, flood: &flood, basin: &basin }.fitted());
        let cell_area = survey.cell_size.element_product();
        Ok(Self {
            name: keys.name.clone().unwrap_or_else(|| format!("lake {index}")),
            level: keys.level,
            cells,
            area: cells as f64 * cell_area,
            volume: depths * cell_area,
            max_depth,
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
    ) -> Flood {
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
                Shared::new(Sheet { grid: &ground.grid(), flood, basin: &self.basin }.drawn())
            }
            _ => self.mesh.clone(),
        };
    }
}

/// The sample that a lake fills from, and the x and z that the scene gives for it.
fn seed(scene: &Scene, index: usize, survey: &Heightmap, grid: &Grid) -> Result<(IVec2, DVec2)> {
    let keys = &scene.keys.lake[index];
    let fail = |key: &str, message: String| scene.error_at(&format!("lake.{index}.{key}"), message);
    let middle = grid.window().max.as_dvec2() / 2.0;
    let (key, place) = match (keys.at, keys.map_at, survey.sample_from_map) {
        (Some(at), ..) => ("at", at.into()),
        (None, Some(at), Some(sample_from_map)) => {
            ("map_at", (sample_from_map.transform_point2(at.into()) - middle) * survey.cell_size)
        }
        (None, Some(_), None) => {
            let message = "the terrain has no map coordinates; give the seed as `at = [x, z]`";
            return Err(fail("map_at", message.to_owned()));
        }
        (None, None, _) => ("level", grid.place(lowest(grid))),
    };
    let sample = place / survey.cell_size + middle;
    if !(sample - middle).abs().cmple(middle + 0.5).all() {
        let span = span(survey, grid, key == "map_at");
        return Err(fail(key, format!("the seed is outside the terrain; keep it within {span}")));
    }
    let seed = sample.round().as_ivec2().clamp(IVec2::ZERO, grid.window().max);
    let (height, level) = (grid.height(seed), keys.level);
    let message = if height.is_nan() {
        "the terrain has no data at the seed; move it to surveyed ground".to_owned()
    } else if height <= level as f32 {
        return Ok((seed, place));
    } else if key == "level" {
        format!("all ground is dry at {level} m: the lowest is at {height} m; raise the level")
    } else {
        format!(
            "the seed is on dry ground: the ground there is at {height} m, above the level of \
             {level} m; raise the level or move the seed"
        )
    };
    Err(fail(key, message))
}

fn lowest(grid: &Grid) -> IVec2 {
    let mut lowest = (0, f32::INFINITY);
    for (index, &height) in grid.heights.iter().enumerate() {
        if height < lowest.1 {
            lowest = (index, height);
        }
    }
    IVec2::new((lowest.0 % grid.xs.len()) as i32, (lowest.0 / grid.xs.len()) as i32)
}

/// The terrain's corners in words.
fn span(survey: &Heightmap, grid: &Grid, on_map: bool) -> String {
    let map_from_sample = survey.sample_from_map.filter(|_| on_map).map(|map| map.inverse());
    let [a, b] = [IVec2::ZERO, grid.window().max].map(|corner| {
        map_from_sample.map_or(grid.place(corner), |map| map.transform_point2(corner.as_dvec2()))
    });
    let (least, greatest) = (a.min(b).as_vec2(), a.max(b).as_vec2());
    format!("[{}, {}] to [{}, {}]", least.x, least.y, greatest.x, greatest.y)
}
