//! The depths of a run at chosen times on its way. Stopping for them changes none of its steps.

use super::layout::{Cell, tick_at};
use super::state::Solver;
use crate::diagnostic::Result;
use crate::graph::Runtime;

/// Simulated seconds in rising order, and what is given the map of depths at each of them.
pub struct Stops<'a> {
    pub times: &'a [f64],
    pub visit: &'a mut dyn FnMut(f64, &[f32]) -> Result<()>,
}

/// Each cell's volume over its area, at a time within the solver's last step.
pub(super) fn depths_at(runtime: &mut Runtime, solver: &Solver, time: f64) -> Result<Vec<f32>> {
    let (flow, clock) = (&solver.flow, solver.progress.clock);
    let mut graph = runtime.side_graph();
    let water = solver.resume(&mut graph);
    let results = graph.run()?;
    let (before, after): (Vec<Cell>, Vec<Cell>) =
        (results.read(&water.before)?, results.read(&water.after)?);
    let share = f64::from(tick_at(flow, time).saturating_sub(clock.start))
        / f64::from((clock.end - clock.start).max(1));
    let depth = |(cell, column): (_, &Option<_>)| {
        let [first, last] =
            [&before, &after].map(|it| f64::from(it[solver.grid.index(cell)].quanta));
        if column.is_some() {
            ((first + share * (last - first)) * flow.heights.quantum) as f32
        } else {
            0.0
        }
    };
    let mut depths = Vec::from_iter(flow.grid.cells().zip(&flow.columns).map(depth));
    flow.to_mean_depths(&mut depths);
    Ok(depths)
}
