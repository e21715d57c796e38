//! How a flow lies in the GPU's memory: the Rust side of `shaders/flow/lib/grid.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2, Vec2};
use half::f16;

use crate::gpu::uniform::uniform;
use crate::world::Flow;

/// Cells along a tile's side.
pub(super) const TILE: u32 = 8;
/// Cells stored before the terrain's first, and at least after its last.
const MARGIN: i32 = 2;
/// The tick at which every flow ends.
pub(super) const LAST_TICK: u32 = 1 << 31;
/// The share of a cell that the fastest wave crosses in a step.
pub(super) const COURANT: f64 = 0.45;

uniform! {
    #[derive(Clone, Copy)]
    pub(super) struct Grid {
        pub size: IVec2,
        pub inner_size: IVec2,
        pub cell_size: Vec2,
        pub per_metre: Vec2,
        pub corner: Vec2,
        pub quantum: f32,
        pub quanta_per_metre: f32,
        pub datum: f32,
        pub tick: f32,
        pub wet_depth: i32,
        pub rain_end: u32,
        pub soaks: bool,
        pub drifters: u32,
        pub culverts: u32,
        pub most_narrowing: f32,
        pub cover: u32,
    }
}

impl Grid {
    pub(super) fn new(flow: &Flow, drifters: usize) -> Self {
        let padded = flow.grid.size + 2 * MARGIN as u32;
        Self {
            size: padded.map(|side| side.next_multiple_of(TILE)).as_ivec2(),
            inner_size: flow.grid.size.as_ivec2(),
            cell_size: flow.grid.cell_size.as_vec2(),
            per_metre: flow.grid.cell_size.recip().as_vec2(),
            quanta_per_metre: flow.heights.quantum.recip() as f32,
            corner: flow.grid.corner.as_vec2(),
            quantum: flow.heights.quantum as f32,
            datum: flow.heights.datum as f32,
            tick: seconds_at(flow, 1) as f32,
            wet_depth: (flow.wet_depth / flow.heights.quantum).round() as i32,
            rain_end: flow.rain.positive_span().map_or(0, |[_, end]| tick_at(flow, end)),
            soaks: flow.infiltration.positive_span().is_some() || !flow.soil.is_empty(),
            drifters: drifters as u32,
            culverts: flow.culverts.len() as u32,
            most_narrowing: flow.subgrid.most_narrowing,
            cover: flow.roughness.first().map_or(0, |&it| roughness_units(it).into()),
        }
    }

    pub(super) fn cells(&self) -> usize {
        self.size.element_product() as usize
    }

    /// Columns and rows of tiles.
    pub(super) fn tiles(&self) -> UVec2 {
        self.size.as_uvec2() / TILE
    }

    pub(super) fn tile_count(&self) -> usize {
        self.tiles().element_product() as usize
    }

    /// The texel that holds one of the flow's cells, or one just outside them.
    pub(super) fn texel(cell: IVec2) -> IVec2 {
        cell + MARGIN
    }

    #[inline]
    pub(super) fn index(&self, cell: IVec2) -> usize {
        let texel = Self::texel(cell);
        texel.y as usize * self.size.x as usize + texel.x as usize
    }

    /// From an `index`, that of the cell's record. Those of a tile lie together.
    #[inline]
    pub(super) fn record(&self, index: usize) -> usize {
        let (width, side) = (self.size.x as usize, TILE as usize);
        let (row, column) = (index / width, index % width);
        (row - row % side) * width + (column - column % side + row % side) * side + column % side
    }
}

pub(super) fn roughness_units(manning: f32) -> u16 {
    (manning * 65_536.0 + 0.5) as u16
}

pub(super) fn tick_at(flow: &Flow, seconds: f64) -> u32 {
    ((seconds / flow.duration).clamp(0.0, 1.0) * f64::from(LAST_TICK)).round() as u32
}

pub(super) fn seconds_at(flow: &Flow, tick: u32) -> f64 {
    flow.duration * (f64::from(tick) / f64::from(LAST_TICK))
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(super) struct Clock {
    pub step: u32,
    pub start: u32,
    pub end: u32,
    pub seconds: f32,
    pub dither: f32,
    pub tiles: u32,
    pub scheduled: u32,
    pub fastest: f32,
    pub work: u32,
    pub traced: u32,
    pub traced_seconds: f32,
    pub plain_tiles: u32,
    pub scheduled_plain: u32,
    /// Buffers come in multiples of 16 bytes.
    pub padding: [u32; 3],
}

/// A texel of the state.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(super) struct Cell {
    pub quanta: i32,
    pub surface: i32,
    pub velocity: [f32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Record {
    pub quanta: i32,
    pub speed: f16,
    /// Depth times speed.
    pub hazard: f16,
    pub arrival: u32,
}

/// The state at time 0. The outside stands as high as the highest ground.
pub(super) fn initial_state(flow: &Flow, grid: &Grid) -> Vec<Cell> {
    const BEYOND_OPEN_EDGE: i32 = -1;
    const BEYOND_WALL: i32 = -2;
    let still =
        |[bed, surface]: [i32; 2]| Cell { quanta: surface - bed, surface, velocity: [0.0; 2] };
    let highest = flow.columns.iter().flatten().map(|column| column[0]).max().unwrap_or(0);
    let outside = Cell { quanta: BEYOND_WALL, ..still([highest; 2]) };
    let mut cells = vec![outside; grid.cells()];
    for (cell, column) in flow.grid.cells().zip(&flow.columns) {
        cells[grid.index(cell)] = column.map_or(outside, still);
    }
    for opening in &flow.openings {
        cells[grid.index(opening.outside)].quanta = BEYOND_OPEN_EDGE;
    }
    cells
}

/// At time 0, for each of the cells' details: the quanta by which its depth exceeds its mean depth.
pub(super) fn initial_displacements(flow: &Flow) -> Vec<i32> {
    let cells = flow.subgrid.details().iter().map(|(cell, detail)| {
        let [bed, surface] = flow.column(*cell).unwrap_or_default();
        let mean = detail.storage.mean_depth(f64::from(surface - bed) * flow.heights.quantum);
        surface - bed - (mean / flow.heights.quantum).round() as i32
    });
    [0].into_iter().chain(cells).collect()
}
