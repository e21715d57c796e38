//! A run to its end, for its figures: the maps, the gauges and the balance of volume.

use std::time::{Duration, Instant};

use super::batches::BATCH_TIME;
use super::gauges::{Gauges, Hydrograph};
use super::layout::{Cell, LAST_TICK, Record, TILE, initial_displacements, seconds_at, tick_at};
use super::state::Solver;
use super::stops::{Stops, depths_at};
use crate::diagnostic::{Error, Result};
use crate::graph::Runtime;
use crate::world::{Flow, FlowSection, Gauge, Heights, Shared};

/// The gauges' table has at least this many rows, a round number of seconds apart.
const LEAST_ROWS: f64 = 1000.0;
/// As in `shaders/flow/lib/grid.wgsl`: thinner water sets no record of speed.
const SPEED_DEPTH: f32 = 1e-3;

/// What a flow came to. Its maps are row by row on the flow's grid, with 0 where it is dry.
/// Their depths are each cell's volume over its area.
pub struct Report {
    pub steps: u32,
    /// Of the tiles that were awake.
    pub cell_updates: u64,
    /// The wall time of the stepping alone.
    pub elapsed: Duration,
    pub volume: Volume,
    /// Square metres, of a played flood: its model's own, which `max_depth` does not give.
    pub flooded_area: Option<f64>,
    pub depth: Vec<f32>,
    pub max_depth: Vec<f32>,
    /// An elevation; NaN where the water never came.
    pub max_level: Vec<f32>,
    /// This and `hazard` are empty if the flow has no velocity.
    pub max_speed: Vec<f32>,
    /// The greatest depth times speed at any one time.
    pub hazard: Vec<f32>,
    /// Seconds; NaN where the water never came.
    pub arrival: Vec<f32>,
    /// The seconds of each row of the gauges' table.
    pub times: Vec<f64>,
    /// For each gauge, its depth at each of those.
    pub gauges: Vec<Vec<f32>>,
    /// And its greatest, of every step.
    pub peaks: Vec<f32>,
    pub sections: Vec<Hydrograph>,
}

/// Cubic metres, each summed on its own.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    pub initial: f64,
    pub added: f64,
    pub lost: f64,
    pub remaining: f64,
}

/// `progress` hears of the simulated seconds every so often, and its error ends the run.
pub fn run_to_end(
    runtime: &mut Runtime,
    flow: &Shared<Flow>,
    placed: &[Gauge],
    sections: &[FlowSection],
    progress: impl FnMut(f64) -> Result<()>,
) -> Result<Report> {
    run_with_stops(runtime, flow, (placed, sections), None, progress)
}

pub fn run_with_stops(
    runtime: &mut Runtime,
    flow: &Shared<Flow>,
    (placed, sections): (&[Gauge], &[FlowSection]),
    stops: Option<Stops>,
    mut progress: impl FnMut(f64) -> Result<()>,
) -> Result<Report> {
    let times = row_times(flow.duration);
    let mut solver = Solver::new(runtime, flow, 0)?;
    let gauges = Gauges::new(runtime, &mut solver, (placed, sections), &times)?;
    // The first step is of one tick, and compiles the shaders.
    solver.run_batch(runtime, &gauges, (1, LAST_TICK), BATCH_TIME)?;
    let began = Instant::now();
    let mut run_to = |runtime: &mut Runtime, solver: &mut Solver, goal: u32| -> Result<()> {
        while solver.progress.clock.end < goal {
            solver.run_batch(runtime, &gauges, (goal, LAST_TICK), BATCH_TIME)?;
            progress(seconds_at(flow, solver.progress.clock.end))?;
        }
        Ok(())
    };
    if let Some(Stops { times, visit }) = stops {
        for &time in times {
            run_to(runtime, &mut solver, tick_at(flow, time))?;
            visit(time, &depths_at(runtime, &solver, time)?)?;
        }
    }
    run_to(runtime, &mut solver, LAST_TICK)?;
    let elapsed = began.elapsed();

    let mut graph = runtime.side_graph();
    let (water, table) = (solver.resume(&mut graph), graph.resume(&gauges.values));
    let results = graph.run()?;
    let cells: Vec<Cell> = results.read(&water.after)?;
    let records: Vec<u32> = results.read(&water.buffers.records)?;
    let records: &[Record] =
        bytemuck::cast_slice(&records[..size_of::<Record>() / 4 * cells.len()]);
    let balances: Vec<u64> = results.read(&water.buffers.balances)?;
    let table: Vec<f32> = results.read(&table)?;
    let (depths, crossed) = table.split_at(placed.len() * times.len());
    let crossed = crossed.chunks(times.len()).take(sections.len());

    let inside = || {
        let index = |(cell, column): (_, &Option<_>)| column.map(|_| solver.grid.index(cell));
        let indices = flow.grid.cells().zip(&flow.columns).map(index);
        indices.map(|index| index.map(|index| (cells[index], records[solver.grid.record(index)])))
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
    let speed = |cell: Cell| {
        glam::Vec2::from(cell.velocity).length() * f32::from(metres(cell.quanta) >= SPEED_DEPTH)
    };
    let deepest = |cell: Cell, record: Record| record.quanta.max(cell.quanta);
    let mean_depths = |quanta: &dyn Fn(Cell, Record) -> i32| {
        let mut depths: Vec<f32> = map(&|cell, record| metres(quanta(cell, record)), 0.0);
        flow.to_mean_depths(&mut depths);
        depths
    };
    let max_level = |cell: Cell, record| match deepest(cell, record) {
        0 => f32::NAN,
        quanta => flow.heights.elevation(cell.surface - cell.quanta + quanta) as f32,
    };
    let at_gauge = |gauge: &Gauge, depth: f32| (depth - gauge.above_bed as f32).max(0.0);
    let peak = |gauge: &Gauge| {
        let index = solver.grid.index(gauge.cell);
        at_gauge(gauge, metres(deepest(cells[index], records[solver.grid.record(index)])))
    };
    let column =
        |(gauge, depths): (_, &[f32])| depths.iter().map(|&it| at_gauge(gauge, it)).collect();

    let cubic_metres =
        |quanta: u64| quanta as f64 * flow.heights.quantum * flow.grid.cell_size.element_product();
    let tiles = || balances.as_chunks::<3>().0.iter().take(solver.grid.tile_count());
    let [added, lost, returned] =
        [0, 1, 2].map(|account| tiles().map(|it| it[account]).sum::<u64>());
    let initial: u64 = flow.columns.iter().flatten().map(|it| (it[1] - it[0]) as u64).sum();
    let remaining: u64 = inside().flatten().map(|(cell, _)| cell.quanta as u64).sum();
    let less = |quanta: u64, displaced: &[i32]| {
        cubic_metres(quanta.saturating_add_signed(displaced.iter().map(|&it| -i64::from(it)).sum()))
    };
    Ok(Report {
        steps: solver.progress.clock.step,
        cell_updates: solver.progress.work * u64::from(TILE * TILE),
        elapsed,
        volume: Volume {
            initial: less(initial, &initial_displacements(flow)),
            added: cubic_metres(added + returned.saturating_sub(lost)),
            lost: cubic_metres(lost.saturating_sub(returned)),
            remaining: less(remaining, &results.read(&water.buffers.displaced)?),
        },
        flooded_area: None,
        depth: mean_depths(&|cell, _| cell.quanta),
        max_depth: mean_depths(&deepest),
        max_level: map(&max_level, f32::NAN),
        max_speed: map(&|cell, record| record.speed.to_f32().max(speed(cell)), 0.0),
        hazard: map(
            &|cell, record| record.hazard.to_f32().max(speed(cell) * metres(cell.quanta)),
            0.0,
        ),
        arrival: map(
            &|_, record| {
                record.arrival.checked_sub(1).map_or(f32::NAN, |it| seconds_at(flow, it) as f32)
            },
            f32::NAN,
        ),
        gauges: placed.iter().zip(depths.chunks(times.len())).map(column).collect(),
        peaks: placed.iter().map(peak).collect(),
        sections: crossed.map(|quanta| Hydrograph::counted(flow, &times, quanta)).collect(),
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
