//! What a flood comes to at one time: its area and volume, its gauges, its lakes and its outlines.

use glam::IVec2;
use serde_json::{Value, json};

use super::lakes::Change;
use super::{CellWater, FloodSnapshot};
use crate::world::raster::contour::{self, Polygon};
use crate::world::raster::mask::{Mask, Window};
use crate::world::{Flow, FlowGrid, Lake, World};

pub struct FloodFigures {
    /// Square metres that are deeper than `wet_depth`, and were not at time 0.
    pub flooded_area: f64,
    /// Cubic metres of all the water on the flow's grid.
    pub volume: f64,
    /// In the order of the scene's.
    pub gauges: Vec<CellWater>,
    pub lakes: Vec<Lake>,
    /// With a town: how many have more than `wet_depth` at a wall.
    pub wet_buildings: Option<usize>,
}

/// A body of water as a GIS wants it.
#[derive(Clone)]
pub struct Outline {
    pub properties: Value,
    pub polygons: Vec<Polygon>,
}

impl Outline {
    /// Of the ground that is flooded when each of a flow's cells has these depths.
    pub fn of_flooding(flow: &Flow, depths: &[f32]) -> Self {
        let start = before(flow);
        let is_flooded = |cell| {
            let index = flow.grid.index(cell);
            index.is_some_and(|it| newly_flooded(flow, cell, start.depths[it], depths[it]) > 0.0)
        };
        let area = flooded_area(flow, &start, depths);
        Self::of_cells(&flow.grid, json!({"name": "flood", "flooded_area": area}), is_flooded)
    }

    fn of_cells(grid: &FlowGrid, properties: Value, has: impl Fn(IVec2) -> bool + Sync) -> Self {
        let window = Window::of_size(grid.size.as_ivec2());
        let cells = Mask::from_fn(window, has);
        Self {
            properties,
            polygons: contour::polygons(&cells, window, &grid.lattice(), |_, _| 0.5),
        }
    }
}

/// What flooding is measured from.
fn before(flow: &Flow) -> FloodSnapshot {
    let mut start = FloodSnapshot::initial(flow);
    if flow.playback.as_ref().is_some_and(|it| !it.has_before()) {
        start.depths.fill(0.0);
    }
    start
}

/// The share of a cell that is flooded at a mean depth, and was not at first.
fn newly_flooded(flow: &Flow, cell: IVec2, first_depth: f32, depth: f32) -> f64 {
    (flow.flooded_share(cell, depth) - flow.flooded_share(cell, first_depth)).max(0.0)
}

fn flooded_area(flow: &Flow, start: &FloodSnapshot, depths: &[f32]) -> f64 {
    let cells = flow.grid.cells().zip(&start.depths).zip(depths);
    let shares = cells.map(|((cell, &first), &depth)| newly_flooded(flow, cell, first, depth));
    shares.sum::<f64>() * flow.grid.cell_size.element_product()
}

// In each of these, `world` is the one whose flow the snapshot is of.
impl FloodSnapshot {
    pub fn figures(&self, world: &World) -> Option<FloodFigures> {
        let wet_buildings = world
            .building_gauges
            .as_ref()
            .map(|town| town.count_flooded(&town.depths(&self.depths)));
        if let Some((flow, playback)) =
            world.flow.as_ref().and_then(|it| Some((it, it.playback.as_ref()?)))
        {
            let own = playback.figures(self.time, &world.gauges, flow.wet_depth).ok()?;
            return Some(FloodFigures { wet_buildings, ..own });
        }
        self.since_start(world, |flow, change| FloodFigures {
            flooded_area: flooded_area(flow, change.start, &self.depths),
            volume: self.depths.iter().map(|&depth| f64::from(depth)).sum::<f64>()
                * self.grid.cell_size.element_product(),
            gauges: world.gauges.iter().map(|it| it.read(flow, self.at(it.cell))).collect(),
            lakes: world.lakes.iter().map(|lake| change.lake(lake).0).collect(),
            wet_buildings,
        })
    }

    /// Each lake, the flooded ground, and any other water that was there at time 0.
    pub fn outlines(&self, world: &World) -> Vec<Outline> {
        let outlines = self.since_start(world, |flow, change| {
            let (start, mut outlines, mut in_lakes) = (change.start, Vec::new(), Vec::new());
            for (lake, cells) in world.lakes.iter().map(|lake| change.lake(lake)) {
                let is_under = |cell| {
                    cells.has(cell)
                        && change.is_lake_water(self.at(cell).depth, start.at(cell).depth)
                };
                outlines.push(Outline::of_cells(&self.grid, lake.figures(change.survey), is_under));
                in_lakes.push(cells);
            }
            let is_other = |cell| {
                start.at(cell).depth.min(self.at(cell).depth) > change.wet_depth
                    && !in_lakes.iter().any(|cells| cells.has(cell))
            };
            let other = Outline::of_cells(&self.grid, json!({"name": "other water"}), is_other);
            let mut flood = Outline::of_flooding(flow, &self.depths);
            flood.properties["time"] = self.time.into();
            outlines
                .into_iter()
                .chain([flood, other])
                .filter(|it| !it.polygons.is_empty())
                .collect()
        });
        outlines.unwrap_or_default()
    }

    /// Whether it is no more than the lakes and the ocean at time 0, which the survey gives more finely.
    pub fn is_still_water(&self, world: &World) -> bool {
        let sea = world.scene.keys.ocean.as_ref().map(|ocean| ocean.level as f32);
        let is_all_known = |_: &Flow, change: &Change| {
            let lakes = Vec::from_iter(world.lakes.iter().map(|lake| change.first_cells(lake).0));
            self.grid.cells().all(|cell| {
                let water = self.at(cell);
                let is_at = |level: f32| (water.level - level).abs() < CellWater::LEAST_DEPTH_M;
                let mut lakes = world.lakes.iter().zip(&lakes);
                !water.is_wet()
                    || sea.is_some_and(is_at)
                    || lakes.any(|(lake, cells)| cells.has(cell) && is_at(lake.level as f32))
            })
        };
        self.time == 0.0 && self.since_start(world, is_all_known) == Some(true)
    }

    fn since_start<T>(&self, world: &World, find: impl FnOnce(&Flow, &Change) -> T) -> Option<T> {
        let (flow, survey) = (world.flow.as_deref()?, world.survey.as_deref()?);
        let (start, wet_depth) = (&before(flow), flow.wet_depth as f32);
        Some(find(flow, &Change { survey, start, now: self, wet_depth }))
    }
}
