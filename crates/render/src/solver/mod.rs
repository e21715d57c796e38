//! Water that moves: the shallow-water equations in compute passes.
//!
//! Each step's length follows from the water alone, so the steps from time 0 are the same whichever
//! moments are asked for. A [`Simulation`] blends the two states around a moment for drawing, and
//! [`run_to_end`] takes the same steps for their figures.

mod carried;
mod checkpoints;
mod fields;
mod forcing;
mod layout;
mod report;
mod snapshot;
mod solver;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

pub use carried::{Drift, Drifter};
pub use fields::FlowFields;
pub use report::{Report, run_to_end};

use crate::diagnostic::Result;
use crate::graph::{Graph, Runtime};
use crate::world::{Flow, FlowEvent, Shared, World};
use carried::Carried;
use checkpoints::Checkpoints;
use fields::Fields;
use layout::{LAST_TICK, seconds_at, tick_at};
use solver::{BATCH_TIME, Solver};

/// Everything but the world that decides the flow in a picture.
#[derive(Clone, Copy, Debug, Default)]
pub struct FlowMoment<'a> {
    /// Seconds of scene time.
    pub time: f64,
    /// In rising time.
    pub events: &'a [FlowEvent],
    pub drifters: &'a [Drifter],
}

/// A world's flow, kept near the moment that was last asked for.
#[derive(Default)]
pub struct Simulation {
    run: Option<Run>,
    checkpoints: Checkpoints,
    /// What those were made with. Each event has its simulated time.
    events: Vec<(f64, FlowEvent)>,
    drifters: Vec<Drifter>,
}

struct Run {
    solver: Solver,
    carried: Carried,
    fields: Fields,
}

impl Simulation {
    /// Brings the flow to a moment, or as near as it comes in about `budget`, and gives the scene
    /// time that it shows. It runs graphs of its own, so it comes before the frame's.
    pub fn seek(
        &mut self,
        runtime: &mut Runtime,
        world: &World,
        moment: FlowMoment,
        budget: Option<Duration>,
    ) -> Result<f64> {
        let began = Instant::now();
        let (Some(flow), Some(keys)) = (&world.flow, &world.scene.keys.flow) else {
            *self = Self::default();
            return Ok(moment.time);
        };
        // If anything fails, nothing is left half done.
        let mut old = std::mem::take(self);
        if old.run.as_ref().is_none_or(|run| run.solver.flow != *flow)
            || old.drifters != moment.drifters
        {
            old = Self { drifters: moment.drifters.to_vec(), ..Self::default() };
        }
        let events = moment.events.iter().map(|event| (world.flow_time(event.time), *event));
        let goal = tick_at(flow, world.flow_time(moment.time));
        let mut run = old.start_for(runtime, flow, events.collect(), goal)?;
        while run.solver.progress.clock.end < goal {
            let left = budget.map_or(BATCH_TIME, |budget| budget.saturating_sub(began.elapsed()));
            old.advance(runtime, &mut run, goal, left.min(BATCH_TIME))?;
            if budget.is_some_and(|budget| began.elapsed() >= budget) {
                break;
            }
        }
        let tick = goal.min(run.solver.progress.clock.end);
        if run.fields.drawn != Some((run.solver.progress.clock.step, tick)) {
            let mut graph = runtime.side_graph();
            run.fields.draw(&mut graph, &run.solver, &run.carried, tick);
            graph.run()?;
        }
        *self = Self { run: Some(run), ..old };
        Ok(if tick < goal { seconds_at(flow, tick) / keys.speed } else { moment.time })
    }

    /// The flow as `seek` left it.
    pub fn fields(&self, graph: &mut Graph) -> Option<FlowFields> {
        self.run.as_ref().map(|run| run.fields.resume(graph))
    }

    /// Takes on new events, and gives the run that is nearest before `goal` and true to them.
    fn start_for(
        &mut self,
        runtime: &mut Runtime,
        flow: &Shared<Flow>,
        events: Vec<(f64, FlowEvent)>,
        goal: u32,
    ) -> Result<Run> {
        let same = self.events.iter().zip(&events).take_while(|(old, new)| old == new).count();
        let changed = self.events[same..].iter().chain(&events[same..]);
        let true_until = changed.map(|(time, _)| tick_at(flow, *time)).min().unwrap_or(u32::MAX);
        self.events = events;
        self.checkpoints.forget_from(true_until);

        let checkpoint = self.checkpoints.before(goal);
        let is_nearest = |run: &Run| {
            let clock = run.solver.progress.clock;
            let is_before = clock.start < goal && clock.end < true_until;
            (is_before || clock.step == 0)
                && checkpoint.is_none_or(|it| it.progress.clock.step <= clock.step)
        };
        let mut run = match self.run.take() {
            Some(run) if is_nearest(&run) => return Ok(run),
            Some(run) if checkpoint.is_some() => run,
            old => {
                drop(old);
                Run::new(runtime, flow, &self.drifters)?
            }
        };
        if let Some(checkpoint) = checkpoint {
            let mut graph = runtime.side_graph();
            let events = checkpoint.progress.events;
            if run.solver.progress.events > events.min(same) || run.solver.progress.events < events
            {
                run.solver.force(&mut graph, &self.events[..events])?;
            }
            checkpoint.restore(&mut graph, &mut run.solver, &run.carried);
            run.fields.drawn = None;
            graph.run()?;
        }
        Ok(run)
    }

    /// One batch of steps. A step ends at each event, and the event acts from the next.
    fn advance(
        &mut self,
        runtime: &mut Runtime,
        run: &mut Run,
        goal: u32,
        time: Duration,
    ) -> Result<()> {
        let Run { solver, carried, .. } = run;
        let flow = solver.flow.clone();
        let mut ticks = self.events.iter().map(|(time, _)| tick_at(&flow, *time)).peekable();
        let now = solver.progress.clock.end;
        let due = std::iter::from_fn(|| ticks.next_if(|&tick| tick <= now)).count();
        if due > solver.progress.events {
            let mut graph = runtime.side_graph();
            solver.force(&mut graph, &self.events[..due])?;
            let mut water = solver.resume(&mut graph);
            solver.wake_all(&mut graph, &mut water);
            graph.run()?;
        }
        solver.run_batch(runtime, carried, (goal, ticks.next().unwrap_or(LAST_TICK)), time)?;
        if self.checkpoints.is_due(solver) {
            let mut graph = runtime.side_graph();
            self.checkpoints.add(&mut graph, solver, carried);
            graph.run()?;
        }
        Ok(())
    }
}

impl Run {
    /// At time 0.
    fn new(runtime: &mut Runtime, flow: &Shared<Flow>, drifters: &[Drifter]) -> Result<Self> {
        let solver = Solver::new(runtime, flow, drifters.len())?;
        let mut graph = runtime.side_graph();
        let carried = Carried::new(&mut graph, &solver.grid, drifters);
        let fields = Fields::new(&mut graph, &solver.grid);
        graph.run()?;
        Ok(Self { solver, carried, fields })
    }
}
