//! The depth of a flood at each building. A building blocks the flow, so it is read just outside the walls.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use glam::{DVec2, IVec2};
use rayon::prelude::*;

use super::Outline;
use crate::diagnostic::as_written;
use crate::import::Heightmap;
use crate::world::{Building, Flow, Shared, Town, World};

/// From a wall to the first place that is tried, in metres.
const CLEARANCE: f64 = 0.25;
/// And on to each of the others, in cells: the flow has a wall only to an eighth of one.
const STEPS_OUT: [f64; 4] = [0.0, 0.125, 0.25, 0.5];
/// Where the flow has its bed more metres than this above the ground, and half a cell for the
/// slope, it has a roof.
const LOWEST_ROOF: f64 = 1.5;
/// A wall is read at least once a cell, unless it is longer than this many.
const MOST_ALONG_A_WALL: f64 = 256.0;
/// From the outside of a block to its innermost roof.
const MOST_ROOFS_DEEP: usize = 4;

/// Ground beside a building.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallGauge {
    /// The cell whose water stands there.
    pub cell: IVec2,
    /// Metres above that cell's bed.
    pub above_bed: f32,
}

/// A town in a flow.
pub struct BuildingGauges {
    pub town: Shared<Town>,
    flow: Shared<Flow>,
    survey: Shared<Heightmap>,
    /// They are found when first read, since most pictures of a town need none.
    gauges: OnceLock<Vec<Vec<WallGauge>>>,
}

impl World {
    /// Keeps those of `previous` if it has the same town and flow.
    pub(in crate::world) fn place_building_gauges(&mut self, previous: Option<&World>) {
        let (Some(town), Some(flow), Some(survey)) = (&self.town, &self.flow, &self.survey) else {
            return;
        };
        let old = previous.and_then(|old| old.building_gauges.clone());
        let old = old.filter(|it| (&it.town, &it.flow, &it.survey) == (town, flow, survey));
        self.building_gauges = old.or_else(|| {
            let (town, flow, survey) = (town.clone(), flow.clone(), survey.clone());
            Some(Shared::new(BuildingGauges { town, flow, survey, gauges: OnceLock::new() }))
        });
    }
}

impl BuildingGauges {
    /// Each building's, with one for each cell that it faces.
    pub fn all(&self) -> &[Vec<WallGauge>] {
        if let Some(known) = self.gauges.get() {
            return known;
        }
        // Not within `get_or_init`, where a thread that steals work could come back to it.
        let buildings = &self.town.buildings;
        let mut all: Vec<_> = buildings.par_iter().map(|it| self.around(it)).collect();
        // A flood comes to one with no wall on a street, such as a roof within a block or a house on
        // a closed courtyard, through those that it touches.
        for _ in 0..MOST_ROOFS_DEEP {
            let is_inner = |(index, _): &(usize, _)| !all[*index].iter().any(|it| self.is_open(it));
            let inner = buildings.par_iter().enumerate().filter(is_inner);
            let found: Vec<_> =
                inner.map(|(index, it)| (index, self.of_neighbours(it, &all))).collect();
            found.into_iter().for_each(|(index, gauges)| all[index].extend(gauges));
        }
        self.gauges.get_or_init(|| all)
    }

    /// Metres of water at each building's deepest wall, when the flow's cells have these mean depths.
    pub fn depths(&self, mean_depths: &[f32]) -> Vec<f32> {
        let depth = |gauge: &WallGauge| {
            let mean = mean_depths[self.flow.grid.index(gauge.cell)?];
            let storage = || self.flow.subgrid.storage(gauge.cell);
            (mean > 0.0).then(|| storage().depth_holding(mean.into()) as f32 - gauge.above_bed)
        };
        self.all().iter().map(|it| it.iter().filter_map(depth).fold(0.0, f32::max)).collect()
    }

    /// How many of those depths are over `wet_depth`.
    pub fn count_flooded(&self, depths: &[f32]) -> usize {
        depths.iter().filter(|&&depth| depth > self.flow.wet_depth as f32).count()
    }

    /// Each footprint with its own properties, and its depth as `max_depth`.
    pub fn outlines(&self, depths: &[f32]) -> Vec<Outline> {
        let outline = |(building, &depth): (&Building, &f32)| {
            let mut properties = building.properties();
            properties.insert("max_depth".to_owned(), as_written(depth).into());
            Outline { properties: properties.into(), polygons: building.polygons.clone() }
        };
        self.town.buildings.iter().zip(depths).map(outline).collect()
    }

    fn cell_size(&self) -> f64 {
        self.flow.grid.cell_size.min_element()
    }

    /// Places along its walls, each with the direction that leads out of it.
    fn wall_points(&self, building: &Building) -> impl Iterator<Item = (DVec2, DVec2)> {
        let spacing = self.cell_size().min(self.survey.cell_size.min_element());
        let rings = building.polygons.iter().flat_map(|polygon| polygon.iter().enumerate());
        rings.flat_map(move |(index, ring)| {
            let twice_area: f64 = ring.array_windows().map(|[a, b]| a.perp_dot(*b)).sum();
            let side = if (twice_area > 0.0) == (index == 0) { -1.0 } else { 1.0 };
            ring.array_windows().flat_map(move |&[a, b]| {
                let count = (a.distance(b) / spacing).ceil().min(MOST_ALONG_A_WALL) as u32;
                let outward = (b - a).normalize_or_zero().perp() * side;
                let share = move |step: u32| (f64::from(step) + 0.5) / f64::from(count);
                (0..count).map(move |step| (a.lerp(b, share(step)), outward))
            })
        })
    }

    fn around(&self, building: &Building) -> Vec<WallGauge> {
        let beside = |(at, outward): (DVec2, DVec2)| {
            let places =
                STEPS_OUT.map(|cells| at + outward * (CLEARANCE + cells * self.cell_size()));
            let is_open = |&place: &DVec2| {
                self.town.building_at(place).is_none_or(|it| !self.town.buildings[it].is_on_ground)
            };
            places.into_iter().take_while(is_open).find_map(|place| self.gauge_at(place))
        };
        lowest_in_each_cell(self.wall_points(building).filter_map(beside).collect())
    }

    fn is_open(&self, gauge: &WallGauge) -> bool {
        !self.flow.subgrid.is_enclosed(gauge.cell)
    }

    /// Those on a street, of the buildings that it touches. None is lower than its own ground.
    fn of_neighbours(&self, building: &Building, all: &[Vec<WallGauge>]) -> Vec<WallGauge> {
        let beyond =
            |(at, outward): (DVec2, DVec2)| self.town.building_at(at + outward * CLEARANCE);
        let touched = BTreeSet::from_iter(self.wall_points(building).filter_map(beyond));
        let heights = self.wall_points(building).filter_map(|(at, _)| self.survey.height_near(at));
        let ground = heights.reduce(f32::min);
        let raised = |gauge: &WallGauge| {
            let bed = self.flow.heights.elevation(self.flow.bed(gauge.cell)?) as f32;
            Some(WallGauge { above_bed: gauge.above_bed.max(ground? - bed), ..*gauge })
        };
        let open = touched.into_iter().flat_map(|it| &all[it]).filter(|it| self.is_open(it));
        lowest_in_each_cell(open.filter_map(raised).collect())
    }

    /// None where no water can stand.
    fn gauge_at(&self, place: DVec2) -> Option<WallGauge> {
        let (flow, ground) = (&self.flow, self.survey.height_near(place)?);
        let cell = flow.subgrid.cell_at(place)?;
        let above_bed = flow.subgrid.above_bed(cell, place, ground);
        let raised = flow.heights.elevation(flow.bed(cell)?) + f64::from(above_bed - ground);
        (raised < LOWEST_ROOF + self.cell_size() / 2.0).then_some(WallGauge { cell, above_bed })
    }
}

fn lowest_in_each_cell(mut gauges: Vec<WallGauge>) -> Vec<WallGauge> {
    gauges.sort_by(|a, b| {
        a.cell.to_array().cmp(&b.cell.to_array()).then(a.above_bed.total_cmp(&b.above_bed))
    });
    gauges.dedup_by_key(|gauge| gauge.cell);
    gauges
}
