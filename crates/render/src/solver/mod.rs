//! Water that moves: the shallow-water equations in compute passes.
//!
//! Each step's length follows from the water alone, so the steps from time 0 are the same whichever
//! moments are asked for. A [`Simulation`] blends the two states around a moment for drawing, and
//! [`run_to_end`] takes the same steps for their figures.

mod batches;
mod carried;
mod checkpoints;
mod fields;
mod forcing;
mod gauges;
mod layout;
mod played;
mod played_report;
mod report;
mod snapshot;
mod state;
mod stops;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use crate::world::{Drift, Drifter};
pub use fields::FlowFields;
pub use gauges::Hydrograph;
pub use played_report::play_to_end;
pub use report::{Report, run_to_end, run_with_stops};
pub use snapshot::LateSnapshot;
pub use stops::Stops;

use crate::diagnostic::Result;
use crate::graph::Runtime;
use crate::world::{Flow, FlowEvent, Shared, World};
use batches::BATCH_TIME;
use carried::Carried;
use checkpoints::Checkpoints;
use fields::Fields;
use layout::{LAST_TICK, seconds_at, tick_at};
use played::Played;
use state::Solver;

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
    /// In place of a run, for another model's flood.
    played: Option<Played>,
    checkpoints: Checkpoints,
    /// What those were made with. Each event has its simulated time.
    events: Vec<(f64, FlowEvent)>,
    drifters: Vec<Drifter>,
    is_exact: bool,
}

struct Run {
    solver: Solver,
    carried: Carried,
    fields: Fields,
}

impl Simulation {
    /// Brings the flow to a moment, and waits for it. With a `budget` it waits for nothing, and gives
    /// the GPU about so much to do. Gives the scene time that the fields will show.
    /// It submits graphs of its own, so it comes before the frame's.
    pub fn seek(
        &mut self,
        runtime: &mut Runtime,
        world: &World,
        moment: FlowMoment,
        budget: Option<Duration>,
    ) -> Result<f64> {
        let (Some(flow), Some(keys)) = (&world.flow, &world.scene.keys.flow) else {
            *self = Self::default();
            return Ok(moment.time);
        };
        // If anything fails, nothing is left half done.
        let mut old = std::mem::take(self);
        let known =
            old.run.as_ref().map(|it| &it.solver.flow).or(old.played.as_ref().map(|it| &it.flow));
        if known != Some(flow) || old.drifters != moment.drifters {
            old = Self { drifters: moment.drifters.to_vec(), ..Self::default() };
            old.played = Played::new(runtime, flow, moment.drifters)?;
        }
        if let Some(played) = &mut old.played {
            let time = world.flow_time(moment.time);
            old.is_exact = played.seek(runtime, time, budget.is_none())?;
            let reached =
                if played.time() < time { played.time() / keys.speed } else { moment.time };
            *self = old;
            return Ok(reached);
        }
        let events = moment.events.iter().map(|event| (world.flow_time(event.time), *event));
        let goal = tick_at(flow, world.flow_time(moment.time));
        if let Some(run) = &mut old.run {
            if budget.is_none() {
                run.solver.wait(runtime)?;
            }
            run.solver.receive();
        }
        old.checkpoints.receive();
        let mut run = old.start_for(runtime, flow, events.collect(), goal)?;
        let (mut tick, mut has_stepped) = (goal, false);
        while run.solver.progress.clock.end < goal {
            let barrier = old.apply_events(runtime, &mut run.solver)?;
            let Run { solver, carried, .. } = &mut run;
            (tick, has_stepped) = match budget {
                Some(time) => solver.send_batch(runtime, carried, (goal, barrier), time)?,
                None => (solver.run_batch(runtime, carried, (goal, barrier), BATCH_TIME))
                    .map(|()| (goal, true))?,
            };
            if has_stepped && old.checkpoints.is_due(solver) {
                let mut graph = runtime.side_graph();
                old.checkpoints.add(&mut graph, solver, carried);
                graph.submit()?;
            }
            if budget.is_some() {
                break;
            }
        }
        if has_stepped || run.fields.drawn.is_none_or(|(_, drawn)| drawn != tick) {
            let mut graph = runtime.side_graph();
            run.fields.draw(&mut graph, &run.solver, &run.carried, tick);
            graph.submit()?;
        }
        old.is_exact = run.solver.progress.clock.end >= goal;
        *self = Self { run: Some(run), ..old };
        Ok(if tick < goal { seconds_at(flow, tick) / keys.speed } else { moment.time })
    }

    /// The flow as `seek` left it.
    pub fn fields(&self) -> Option<&FlowFields> {
        self.run.as_ref().map(|it| &it.fields.shown).or(self.played.as_ref().map(|it| &it.fields))
    }

    /// Whether the fields are known to show the very moment that was asked for.
    pub fn is_exact(&self) -> bool {
        self.is_exact || self.fields().is_none()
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
        let true_until = changed.map(|(time, _)| tick_at(flow, *time)).min();
        self.events = events;
        true_until.into_iter().for_each(|tick| self.checkpoints.forget_from(tick));

        let checkpoint = self.checkpoints.before(goal);
        let is_nearest = |run: &Run| {
            let clock = run.solver.progress.clock;
            let is_true = true_until.is_none_or(|tick| {
                run.solver.is_settled() && (clock.end < tick || clock.step == 0)
            });
            run.solver.is_before(goal)
                && is_true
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
            graph.submit()?;
        }
        Ok(run)
    }

    /// A step ends at each event, and the event acts from the next. Gives the next event's tick.
    fn apply_events(&self, runtime: &mut Runtime, solver: &mut Solver) -> Result<u32> {
        let flow = solver.flow.clone();
        let mut ticks = self.events.iter().map(|(time, _)| tick_at(&flow, *time)).peekable();
        let now = solver.progress.clock.end;
        let due = std::iter::from_fn(|| ticks.next_if(|&tick| tick <= now)).count();
        if due > solver.progress.events {
            let mut graph = runtime.side_graph();
            solver.forget_batches();
            solver.force(&mut graph, &self.events[..due])?;
            let mut water = solver.resume(&mut graph);
            solver.wake_all(&mut graph, &mut water);
            graph.submit()?;
        }
        Ok(ticks.next().unwrap_or(LAST_TICK))
    }
}

impl Run {
    /// At time 0.
    fn new(runtime: &mut Runtime, flow: &Shared<Flow>, drifters: &[Drifter]) -> Result<Self> {
        let solver = Solver::new(runtime, flow, drifters.len())?;
        let mut graph = runtime.side_graph();
        let carried = Carried::new(&mut graph, &solver.grid, drifters);
        let fields = Fields::new(&mut graph, &solver.grid);
        graph.submit()?;
        Ok(Self { solver, carried, fields })
    }
}
