//! The flow's ground and its water at time 0, from the survey, the lakes, the ocean and rasters.

use std::hash::{BuildHasher, Hash, Hasher};

use glam::DVec2;

use super::ground::{self, Ground};
use super::obstacles::{self, Triangle};
use super::subgrid::{Pieces, Plan, Structures, Subgrid};
use super::{Dam, Face, FloodWall, Flow, FlowGrid, initial, walls};
use crate::diagnostic::Result;
use crate::geo::Resampling;
use crate::import::Heightmap;
use crate::scene::{self, Edge};
use crate::world::raster::mask::{Mask, Window};
use crate::world::{Building, Shared, World};

const HIGHEST_M: f32 = 1e5;

pub(super) struct Start {
    pub subgrid: Shared<Subgrid>,
    /// Stands for all that the sub-grid was made from.
    pub inputs: u64,
    pub ground: Ground,
    /// The samples of that which the ocean reaches.
    pub ocean: Option<Mask>,
    /// Metres over each cell's whole area, from `initial_depth`; empty without it.
    pub depths: Vec<f32>,
    pub dams: Vec<Dam>,
    pub walls: Vec<FloodWall>,
    pub lake_middles: Vec<DVec2>,
    /// For each lake, the samples that it covers.
    pub lakes: Vec<Mask>,
}

impl World {
    /// Keeps the sub-grid of `previous` if nothing that it was made from has changed.
    pub(super) fn flow_start(
        &mut self,
        keys: &scene::FlowKeys,
        (survey, grid): (&Heightmap, &FlowGrid),
        ocean_level: Option<f64>,
        previous: Option<&Flow>,
    ) -> Result<Start> {
        // A lagoon that is all the sea there is stays a gap.
        let is_lagoon = keys.sea.as_ref().is_some_and(|sea| sea.edge == Some(Edge::Nodata))
            && !ground::outer_gaps(survey)
                .has_any(FlowGrid::over(survey, survey.cell_size).window());
        let mut ground = Ground::new(survey, grid, !keys.edges.names_nodata() && !is_lagoon);
        self.cover_by_levels(keys, survey, &mut ground)?;
        let depths = self.cover_by_depths(keys, (survey, grid), &mut ground)?;
        let samples = ground.grid;
        let cover =
            |ground: &mut Ground, wet: &Mask, cells: &mut dyn Iterator<Item = _>, level: f64| {
                for index in
                    cells.filter(|&cell| wet.has(cell)).filter_map(|cell| samples.index(cell))
                {
                    ground.cover(index, level as f32);
                }
            };
        let mut walls = self.walls(keys, &ground)?;
        let ocean = ocean_level.map(|level| {
            walls::hold_back(
                initial::ocean(level, &ground),
                (level, None),
                &walls,
                (&ground.as_grid(), samples.window()),
            )
        });
        if let Some((wet, level)) = ocean.as_ref().zip(ocean_level) {
            cover(&mut ground, wet, &mut samples.cells(), level);
        }
        let (mut dams, mut crests, mut lake_middles, mut lakes) = (vec![], vec![], vec![], vec![]);
        for (index, lake) in self.lakes.iter().enumerate() {
            let mut filled = initial::lake(lake, survey, &ground);
            let seed = self.sites.lakes[index].seed.and_then(|it| samples.cell_at(it));
            filled.wet = walls::hold_back(
                filled.wet,
                (lake.level, seed),
                &walls,
                (&ground.as_grid(), samples.window()),
            );
            cover(&mut ground, &filled.wet, &mut filled.bounds.samples(), lake.level);
            lake_middles.push(initial::middle(&filled, lake.level, &ground));
            lakes.push(filled.wet);
            let (dam, parted) = Dam::new(&ground, index, lake, self.scene.keys.lake[index].crest);
            let crest = dam.crest.map_or(f32::INFINITY, |it| it as f32);
            crests.extend(parted.into_iter().map(|face| (face, crest)));
            dams.push(dam);
        }

        let mut obstacles = self.obstacles(&ground)?;
        obstacles.extend(walls.iter().flat_map(FloodWall::triangles));
        let buildings = self.town.as_ref().map_or(&[][..], |town| &town.buildings);
        let inputs =
            fingerprint(&ground, grid, &crests, &obstacles, self.town.as_ref().map(|it| it.id));
        let subgrid = match previous.filter(|old| old.subgrid_inputs == inputs) {
            Some(old) => old.subgrid.clone(),
            None => Shared::new(subgrid(&ground, grid, &crests, (&obstacles, &walls), buildings)),
        };
        dams.iter_mut().for_each(|dam| dam.find_faces(grid, &subgrid.dammed));
        dams.retain(|dam| !dam.faces.is_empty());
        walls.iter_mut().for_each(|wall| wall.find_weirs(grid, &subgrid));
        if subgrid.closed_passages > 0 {
            self.notices.push(format!(
                "cells of {:.1} m cannot keep every way between the buildings, and close {}; a \
                 smaller flow.cell_size keeps more",
                grid.cell_size.max_element(),
                subgrid.closed_passages
            ));
        }
        Ok(Start { subgrid, inputs, ground, ocean, depths, dams, walls, lake_middles, lakes })
    }

    fn cover_by_levels(
        &mut self,
        keys: &scene::FlowKeys,
        survey: &Heightmap,
        ground: &mut Ground,
    ) -> Result<()> {
        let Some(path) = &keys.initial_level else { return Ok(()) };
        let key = "flow.initial_level";
        let levels = self.lengths(key, path, survey, ground)?;
        let pairs = || levels.iter().zip(&ground.heights).filter(|it| !(it.0 - it.1).is_nan());
        // Dry ground may be given as its own height, which rounding may put just under it.
        if pairs().next().is_some() && pairs().all(|(level, height)| *level < height - 0.01) {
            self.notices.push(format!(
                "{key} lies under the ground everywhere, so it wets nothing; if it holds depths, \
                 name it as flow.initial_depth, and if not, check its unit and datum"
            ));
        }
        levels.into_iter().enumerate().for_each(|(index, level)| ground.cover(index, level));
        Ok(())
    }

    /// A depth that is the same all over a cell is that cell's mean, as `simulate` writes it, and is
    /// returned. Finer ones lie on the ground sample by sample.
    fn cover_by_depths(
        &mut self,
        keys: &scene::FlowKeys,
        (survey, grid): (&Heightmap, &FlowGrid),
        ground: &mut Ground,
    ) -> Result<Vec<f32>> {
        let Some(path) = &keys.initial_depth else { return Ok(Vec::new()) };
        let key = "flow.initial_depth";
        let depths = self.lengths(key, path, survey, ground)?;
        if let Some(depth) = depths.iter().find(|&&depth| depth < -0.01) {
            let message = format!(
                "it holds {depth} m, which is no depth; if it holds levels, name it as flow.initial_level"
            );
            return Err(self.scene.error_at(key, message));
        }
        let samples = ground.grid;
        let means = grid.cells().map(|cell| {
            let own =
                || grid.finer_within(cell, &samples).samples().filter_map(|at| samples.index(at));
            let depth = |index: usize| depths[index].max(0.0);
            let first = own().next().map_or(0.0, depth);
            if own().all(|index| depth(index) == first) {
                return first;
            }
            for index in own().filter(|&index| depth(index) > 0.0) {
                ground.cover(index, ground.heights[index] + depth(index));
            }
            0.0
        });
        Ok(means.collect())
    }

    /// A raster in metres, at each sample of the ground.
    fn lengths(
        &mut self,
        key: &str,
        path: &str,
        survey: &Heightmap,
        ground: &Ground,
    ) -> Result<Vec<f32>> {
        let lattice = ground.grid.lattice();
        let values =
            self.raster(key, path, (&lattice, Resampling::Nearest), Some(survey.height_unit))?;
        match values.iter().find(|&&value| value > HIGHEST_M) {
            Some(value) => {
                let message =
                    format!("it holds {value:e}, which is too high; mark dry ground as no data");
                Err(self.scene.error_at(key, message))
            }
            None => Ok(values),
        }
    }
}

fn subgrid(
    ground: &Ground,
    grid: &FlowGrid,
    crests: &[(Face, f32)],
    (obstacles, walls): (&[Triangle], &[FloodWall]),
    buildings: &[Building],
) -> Subgrid {
    let plan = Plan::new(buildings, ground, grid);
    // Buildings are raised in the cells around an obstacle's, too.
    let margin = grid.cell_size * if plan.is_some() { 1.5 } else { 0.0 };
    let footprints = obstacles.iter().map(obstacles::footprint);
    let footprints = Vec::from_iter(footprints.map(|[a, b]| [a - margin, b + margin]));
    let pieces = Pieces::new(&ground.grid, grid, &footprints);
    let mut structures = Structures::default();
    obstacles.iter().for_each(|it| obstacles::add(&mut structures, (grid, &pieces), it));
    plan.iter().for_each(|plan| plan.raise(&pieces, &mut structures));
    structures.buildings = plan;
    walls.iter().for_each(|wall| wall.part_levels(ground, &pieces, &mut structures));
    for &(face, crest) in crests {
        let known = structures.dams.entry(face).or_insert(crest);
        *known = known.max(crest);
        // A sample may straddle cells.
        let reach = ground.grid.cell_size * 0.499;
        let [first, last] = face.cells().map(|sample| ground.grid.middle(sample));
        let corners = [first - reach, last + reach].map(|place| pieces.cell(pieces.at(place)));
        let window = Window { min: corners[0], max: corners[1] };
        structures.cells.extend(window.samples());
    }
    Subgrid::new(ground, grid, pieces, &structures)
}

fn fingerprint(
    ground: &Ground,
    grid: &FlowGrid,
    crests: &[(Face, f32)],
    obstacles: &[Triangle],
    town: Option<u64>,
) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    hasher.write(bytemuck::cast_slice(&ground.heights));
    hasher.write(bytemuck::cast_slice(&ground.levels));
    hasher.write(bytemuck::cast_slice(obstacles));
    hasher.write(bytemuck::cast_slice(&[grid.cell_size, grid.corner, ground.grid.cell_size]));
    crests.iter().for_each(|(face, crest)| (face, crest.to_bits()).hash(&mut hasher));
    town.hash(&mut hasher);
    hasher.finish()
}
