//! What the solver of `[flow]` is given: the bed and the water at time 0 on the flow's own grid,
//! and all that acts on them. It comes from the survey, never from the ground as it is drawn.

mod build;
mod cover;
mod culverts;
mod dams;
mod edges;
mod grid;
mod ground;
mod initial;
mod obstacles;
mod playback;
mod sections;
mod series;
mod start;
mod subgrid;
mod walls;

use glam::{DVec2, IVec2, Vec2};

pub use culverts::{Culvert, Mouth};
pub use dams::{Breach, Dam, DamFace, DamGap, Face};
pub use edges::{Beyond, Opening};
pub use grid::{FlowGrid, Heights};
pub use playback::{
    Drift, Drifter, History, Interval, ModelPlace, Playback, Player, Shown, Summary,
};
pub(super) use playback::{bed_survey, read_results};
pub use sections::FlowSection;
pub use series::Series;
pub use subgrid::{CrossSection, Subgrid, Terraces};
pub use walls::{FloodWall, WallStation, Weir};

use super::{Shared, World};
use crate::scene::Date;

/// A flood, ready to be run. Its series run from time 0 to its duration.
#[derive(Clone, Debug, PartialEq)]
pub struct Flow {
    pub grid: FlowGrid,
    pub heights: Heights,
    /// Simulated seconds.
    pub duration: f64,
    /// The date of time 0, if the scene or a series gives one.
    pub start: Option<Date>,
    pub wet_depth: f64,
    /// For each cell, the heights of its bed and of its surface at time 0; none if it has no data.
    pub columns: Vec<Option<[i32; 2]>>,
    pub subgrid: Shared<Subgrid>,
    /// Stands for all that the sub-grid was made from.
    subgrid_inputs: u64,
    /// Manning's n, for each cell.
    pub roughness: Vec<f32>,
    /// The faces at the data's edge that are not walls.
    pub openings: Vec<Opening>,
    /// Metres a second.
    pub rain: Series,
    pub infiltration: Series,
    /// Millimetres an hour that each cell takes in besides; empty if none does.
    pub soil: Vec<f32>,
    pub sea: Option<SeaLevel>,
    pub sources: Vec<Inflow>,
    /// For each lake, a place well inside it at which to read its level.
    pub lake_middles: Vec<DVec2>,
    pub dams: Vec<Dam>,
    pub breaches: Vec<Breach>,
    pub walls: Vec<FloodWall>,
    pub culverts: Vec<Culvert>,
    /// Another model's flood, if this one is played and not solved. Nothing then acts on its water.
    pub playback: Option<Shared<Playback>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SeaLevel {
    pub level: Series,
    /// Whether the edge is held to it, or it is only where a calm sea stands, which lets waves out.
    pub is_imposed: bool,
}

/// A source or a drain.
#[derive(Clone, Debug, PartialEq)]
pub struct Inflow {
    pub cells: Vec<IVec2>,
    /// Metres of depth a second, in each of them.
    pub rate: Series,
}

/// Something that the user did to the flow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlowEvent {
    /// Seconds of scene time.
    pub time: f64,
    pub place: DVec2,
    pub action: FlowAction,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FlowAction {
    /// Cubic metres a second over a circle, for so many simulated seconds.
    Pour { radius: f64, rate: f64, seconds: f64 },
    /// A stretch of the nearest dam goes at once.
    Break { width: f64 },
}

impl Flow {
    /// If not, its current is only drawn, and no speed may be reported.
    pub fn has_velocity(&self) -> bool {
        self.playback.as_ref().is_none_or(|it| it.has_velocity())
    }

    /// The height of a cell's bed, if it is on the grid and has data.
    #[inline]
    pub fn bed(&self, cell: IVec2) -> Option<i32> {
        self.column(cell).map(|[bed, _]| bed)
    }

    /// With that of its surface at time 0.
    #[inline]
    pub fn column(&self, cell: IVec2) -> Option<[i32; 2]> {
        self.columns[self.grid.index(cell)?]
    }

    /// Turns each cell's depth over its bed, row by row, into its volume over its area.
    pub fn to_mean_depths(&self, depths: &mut [f32]) {
        for (cell, detail) in self.subgrid.details() {
            if let Some(index) = self.grid.index(*cell) {
                depths[index] = detail.storage.mean_depth(depths[index].into()) as f32;
            }
        }
    }

    /// The share of a cell's area that is deeper than `wet_depth`, when it has a mean depth.
    pub fn flooded_share(&self, cell: IVec2, mean_depth: f32) -> f64 {
        if mean_depth <= 0.0 {
            return 0.0;
        }
        let storage = self.subgrid.storage(cell);
        storage.wet_share(
            (storage.depth_holding(mean_depth.into()) as f32 - self.wet_depth as f32).into(),
        )
    }

    /// A place, or if its cell is all roof, the nearest on open ground.
    pub(in crate::world) fn off_roofs(&self, place: DVec2) -> DVec2 {
        const REACH_M: f64 = 200.0;
        if !self.subgrid.cell_at(place).is_some_and(|cell| self.subgrid.is_roof(cell)) {
            return place;
        }
        let reach = REACH_M + self.grid.cell_size;
        let near = self.grid.between(place - reach, place + reach).samples();
        let open = near.filter(|&cell| !self.subgrid.is_roof(cell) && self.bed(cell).is_some());
        let places =
            open.map(|cell| self.subgrid.low_point(cell).unwrap_or(self.grid.middle(cell)));
        places.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place))).unwrap_or(place)
    }

    /// The cells whose water stands on a circle.
    fn circle(&self, centre: DVec2, radius: f64) -> Vec<IVec2> {
        let mut cells = self.grid.circle(centre, radius);
        // Its centre may be across a crest from the rest of its cell.
        if let [only] = &mut cells[..] {
            *only = self.subgrid.cell_at(centre).unwrap_or(*only);
        }
        cells
    }

    /// The sea's elevation beyond the grid, at a simulated time.
    pub fn sea_level(&self, time: f64) -> Option<f64> {
        self.sea.as_ref().map(|sea| sea.level.at(time))
    }

    /// The source that an event makes, if it is a pour onto cells with data.
    pub fn pour(&self, event: &FlowEvent, start: f64) -> Option<Inflow> {
        let FlowAction::Pour { radius, rate, seconds } = event.action else { return None };
        // It eases in and out, and so brings its whole volume in a tenth more time.
        let points = [[0.0, 0.0], [0.1, rate], [1.0, rate], [1.1, 0.0]];
        let points = points.map(|[share, rate]| [start + share * seconds, rate]).to_vec();
        self.inflow(self.circle(event.place, radius), &Series { points })
    }

    /// The breach that an event makes, if it is a break and there is a dam.
    pub fn user_breach(&self, event: &FlowEvent, start: f64) -> Option<Breach> {
        let FlowAction::Break { width } = event.action else { return None };
        let distance = |dam: &Dam| dam.nearest(event.place).distance(event.place);
        let dam = self.dams.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(dam.breach(Some((event.place, width)), start, 0.0))
    }

    /// Shares cubic metres a second among those of the cells that have data.
    fn inflow(&self, mut cells: Vec<IVec2>, discharge: &Series) -> Option<Inflow> {
        cells.retain(|&cell| self.bed(cell).is_some());
        let area = cells.len() as f64 * self.grid.cell_size.element_product();
        (area > 0.0).then(|| Inflow { cells, rate: discharge.clipped(self.duration, area.recip()) })
    }
}

impl World {
    /// The simulated seconds at a scene time.
    pub fn flow_time(&self, time: f64) -> f64 {
        let keys = self.scene.keys.flow.as_ref();
        keys.map_or(0.0, |keys| (time * keys.speed).clamp(0.0, keys.duration))
    }

    /// The breaches that have begun by a scene time, the user's among them.
    pub fn dam_gaps(&self, time: f64, events: &[FlowEvent]) -> Vec<DamGap> {
        let Some(flow) = &self.flow else { return Vec::new() };
        let now = self.flow_time(time);
        let by_user = events.iter().filter_map(|it| flow.user_breach(it, self.flow_time(it.time)));
        let planned = flow.breaches.iter().filter_map(|breach| breach.gap(now));
        planned.chain(by_user.filter_map(|breach| breach.gap(now))).collect()
    }
}

/// Each component of the one that is nearer zero, or zero if they differ in sign.
fn minmod(a: Vec2, b: Vec2) -> Vec2 {
    a.min(b).max(a.max(b).min(Vec2::ZERO))
}

/// The rise across a cell along x and z, from the rise to each neighbour that has data.
fn limited_slope(rise: impl Fn(IVec2) -> Option<f32>) -> Vec2 {
    let [before, after] = [-1, 1].map(|sign| {
        let toward = |step: IVec2| rise(step * sign).or_else(|| Some(-rise(step * -sign)?));
        Vec2::from(IVec2::AXES.map(|step| toward(step).unwrap_or(0.0) * sign as f32))
    });
    minmod(before, after)
}
