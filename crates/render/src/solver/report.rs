//! A run to its end, for its figures: the maps, the gauges and the balance of volume.

use std::time::{Duration, Instant};

use glam::UVec3;

use super::batches::BATCH_TIME;
use super::layout::{Cell, Grid, LAST_TICK, Record, TILE, seconds_at, tick_at};
use super::solver::{Follower, Handles, Solver};
use crate::diagnostic::{Error, Result};
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Buffer, Graph, Persistent, Runtime};
use crate::world::{Flow, Heights, Shared};

/// The gauges' table has at least this many rows, a round number of seconds apart.
const LEAST_ROWS: f64 = 1000.0;
/// As in `shaders/flow/lib/grid.wgsl`: thinner water sets no record of speed.
const SPEED_DEPTH: f32 = 1e-3;

/// What a flow came to. Its maps are row by row on the flow's grid, with 0 where it is dry.
pub struct Report {
    pub steps: u32,
    /// Of the tiles that were awake.
    pub cell_updates: u64,
    /// The wall time of the stepping alone.
    pub elapsed: Duration,
    pub volume: Volume,
    pub depth: Vec<f32>,
    pub max_depth: Vec<f32>,
    pub max_speed: Vec<f32>,
    /// Seconds; NaN where the water never came.
    pub arrival: Vec<f32>,
    /// The seconds of each row of the gauges' table.
    pub times: Vec<f64>,
    /// For each gauge, its depth at each of those.
    pub gauges: Vec<Vec<f32>>,
}

/// Cubic metres, each summed on its own.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    pub initial: f64,
    pub added: f64,
    pub lost: f64,
    pub remaining: f64,
}

uniform! {
    #[derive(Clone, Copy)]
    struct Table {
        gauges: u32,
        rows: u32,
    }
}

struct Gauges {
    table: Table,
    gauges: Persistent<Buffer>,
    ticks: Persistent<Buffer>,
    depths: Persistent<Buffer>,
}

impl Gauges {
    fn new(runtime: &mut Runtime, flow: &Flow, times: &[f64]) -> Result<Self> {
        let table = Table { gauges: flow.gauges.len() as u32, rows: times.len() as u32 };
        let gauges = flow.gauges.iter().zip(0..).map(|((_, cell), index)| {
            let texel = Grid::texel(*cell).as_uvec2();
            [texel.x, texel.y, 0, index * table.rows]
        });
        let ticks = Vec::from_iter(times.iter().map(|&time| tick_at(flow, time)));
        let mut graph = runtime.side_graph();
        let gauges = graph.upload_buffer("flow gauges", &Vec::from_iter(gauges));
        let ticks = graph.upload_buffer("flow gauge ticks", &ticks);
        let bytes = size_of::<f32>() * flow.gauges.len() * times.len();
        let depths = graph.persistent_buffer("flow gauge depths", bytes);
        let made =
            Self { table, gauges: graph.persist(&gauges), ticks: graph.persist(&ticks), depths };
        graph.run()?;
        Ok(made)
    }
}

impl Follower for Gauges {
    type Handles = (u32, Bindings, Buffer, Buffer);

    fn resume(&self, graph: &mut Graph) -> Self::Handles {
        let mut shared = Bindings::default();
        shared.uniform(graph, "table", &self.table).read("ticks", &graph.resume(&self.ticks));
        (self.table.gauges, shared, graph.resume(&self.gauges), graph.resume(&self.depths))
    }

    fn follow(graph: &mut Graph, own: &mut Self::Handles, water: &mut Handles) {
        let (count, shared, gauges, depths) = own;
        if *count > 0 {
            (graph.pass("flow", "flow/gauges").with(&water.shared).with(shared))
                .read("before", &water.before)
                .read("after", &water.after)
                .write("clock", &mut water.books.clock)
                .write("gauges", gauges)
                .write("depths", depths)
                .dispatch(UVec3::new(*count, 1, 1));
        }
    }
}

/// `progress` hears of the simulated seconds every so often.
pub fn run_to_end(
    runtime: &mut Runtime,
    flow: &Shared<Flow>,
    mut progress: impl FnMut(f64),
) -> Result<Report> {
    let times = row_times(flow.duration);
    let gauges = Gauges::new(runtime, flow, &times)?;
    let mut solver = Solver::new(runtime, flow, 0)?;
    // The first step is of one tick, and compiles the shaders.
    solver.run_batch(runtime, &gauges, (1, LAST_TICK), BATCH_TIME)?;
    let began = Instant::now();
    while solver.progress.clock.end < LAST_TICK {
        solver.run_batch(runtime, &gauges, (LAST_TICK, LAST_TICK), BATCH_TIME)?;
        progress(seconds_at(flow, solver.progress.clock.end));
    }
    let elapsed = began.elapsed();

    let mut graph = runtime.side_graph();
    let (water, depths) = (solver.resume(&mut graph), graph.resume(&gauges.depths));
    let results = graph.run()?;
    let cells: Vec<Cell> = results.read(&water.after)?;
    let records: Vec<u32> = results.read(&water.books.records)?;
    let records: &[Record] = bytemuck::cast_slice(&records[..3 * cells.len()]);
    let ledgers: Vec<[u64; 2]> = results.read(&water.books.ledgers)?;
    let depths: Vec<f32> = results.read(&depths)?;

    let inside = || {
        let index = |(cell, column): (_, &Option<_>)| column.map(|_| solver.grid.index(cell));
        let indices = flow.grid.cells().zip(&flow.columns).map(index);
        indices.map(|index| index.map(|index| (cells[index], records[index])))
    };
    if inside().flatten().any(|(cell, record)| {
        cell.surface - cell.quanta >= Heights::CEILING - record.quanta.max(cell.quanta)
    }) {
        let top = flow.heights.elevation(Heights::CEILING);
        return Err(Error::new(format!(
            "the water rose to {top:.0} m, the most that this terrain's flow can hold; check the \
             units of its sources, or open an edge"
        )));
    }
    let map = |value: &dyn Fn(Cell, Record) -> f32, outside: f32| {
        inside().map(|it| it.map_or(outside, |(cell, record)| value(cell, record))).collect()
    };
    let metres = |quanta: i32| quanta as f32 * solver.grid.quantum;
    let speed = |cell: Cell| glam::Vec2::from(cell.velocity).length();
    let cubic_metres = flow.heights.quantum * flow.grid.cell_size.element_product();
    let total = |quanta: &mut dyn Iterator<Item = u64>| quanta.sum::<u64>() as f64 * cubic_metres;
    Ok(Report {
        steps: solver.progress.clock.step,
        cell_updates: solver.progress.work * u64::from(TILE * TILE),
        elapsed,
        volume: Volume {
            initial: total(&mut flow.columns.iter().flatten().map(|it| (it[1] - it[0]) as u64)),
            added: total(&mut ledgers.iter().map(|ledger| ledger[0])),
            lost: total(&mut ledgers.iter().map(|ledger| ledger[1])),
            remaining: total(&mut inside().flatten().map(|(cell, _)| cell.quanta as u64)),
        },
        depth: map(&|cell, _| metres(cell.quanta), 0.0),
        max_depth: map(&|cell, record| metres(record.quanta.max(cell.quanta)), 0.0),
        max_speed: map(
            &|cell, record| {
                record.speed.max(speed(cell) * f32::from(metres(cell.quanta) >= SPEED_DEPTH))
            },
            0.0,
        ),
        arrival: map(
            &|_, record| {
                record.arrival.checked_sub(1).map_or(f32::NAN, |it| seconds_at(flow, it) as f32)
            },
            f32::NAN,
        ),
        gauges: depths.chunks(times.len()).take(flow.gauges.len()).map(<[f32]>::to_vec).collect(),
        times,
    })
}

/// From 0 to the end, 1, 2 or 5 times a power of ten apart.
fn row_times(duration: f64) -> Vec<f64> {
    let most = duration / LEAST_ROWS;
    let exponent = most.log10().floor() as i32;
    // Dividing by a power of ten gives 0.3 where multiplying by its inverse gives 0.30000000000000004.
    let time = |count: u32| {
        f64::from(count) * 10_f64.powi(exponent.max(0)) / 10_f64.powi(-exponent.min(0))
    };
    let stride = [5, 2].into_iter().find(|&stride| time(stride) <= most).unwrap_or(1);
    let round = (0..).map(|row| time(row * stride)).take_while(|&time| time < duration);
    round.chain([duration]).collect()
}
