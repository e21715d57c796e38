//! A flood's water at one time, on the CPU. Every figure and export of a flood is made from one.

use glam::IVec2;

use crate::world::raster::grid::Grid;
use crate::world::{Flow, FlowGrid};

/// Each list runs row by row over `grid`.
#[derive(Clone, Debug, PartialEq)]
pub struct FloodSnapshot {
    /// Simulated seconds.
    pub time: f64,
    pub grid: FlowGrid,
    /// The elevation of the water's surface, or of the bed where it is dry; NaN with no data.
    pub levels: Vec<f32>,
    /// Each cell's volume over its area.
    pub depths: Vec<f32>,
    /// Metres a simulated second.
    pub speeds: Vec<f32>,
}

/// One cell of a snapshot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellWater {
    pub level: f32,
    pub depth: f32,
    pub speed: f32,
}

impl CellWater {
    /// A thinner film of water is only wet ground.
    pub const LEAST_DEPTH_M: f32 = 1e-3;

    pub fn is_wet(self) -> bool {
        self.depth >= Self::LEAST_DEPTH_M
    }
}

impl FloodSnapshot {
    /// At time 0, which needs no solver.
    pub fn initial(flow: &Flow) -> Self {
        let water = |[bed, surface]: [i32; 2]| {
            let depth = f64::from(surface - bed) * flow.heights.quantum;
            (flow.heights.elevation(surface) as f32, depth as f32)
        };
        let (levels, mut depths): (_, Vec<_>) =
            flow.columns.iter().map(|column| column.map_or((f32::NAN, 0.0), water)).unzip();
        flow.to_mean_depths(&mut depths);
        Self { time: 0.0, grid: flow.grid, levels, depths, speeds: vec![0.0; flow.columns.len()] }
    }

    /// Beyond the grid there is no data.
    #[inline]
    pub fn at(&self, cell: IVec2) -> CellWater {
        match self.grid.index(cell) {
            Some(index) => CellWater {
                level: self.levels[index],
                depth: self.depths[index],
                speed: self.speeds[index],
            },
            None => CellWater { level: f32::NAN, depth: 0.0, speed: 0.0 },
        }
    }

    /// Its levels, as a grid for seed fills.
    pub(super) fn surface(&self) -> Grid<'_> {
        let axis = |axis: usize| {
            let cells = 0..self.grid.size[axis] as i32;
            cells.map(|it| self.grid.middle(IVec2::splat(it))[axis]).collect()
        };
        Grid { heights: &self.levels, xs: axis(0), zs: axis(1) }
    }
}
