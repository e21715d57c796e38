//! Sends the solver's steps out in batches, of which only the clock comes back.
//!
//! The viewer sends a batch before the last one's clock has arrived, so it can only guess how many
//! steps are needed. That changes no result: a step does nothing if it would begin past the goal, or
//! if it was declared for the wrong one of the two states.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::carried::TRACE_STEPS;
use super::layout::{Clock, LAST_TICK, seconds_at};
use super::state::{Follower, Solver};
use crate::diagnostic::Result;
use crate::graph::{GraphTime, Readback, Runtime};

/// A batch that is waited for takes about this long.
pub(super) const BATCH_TIME: Duration = Duration::from_millis(100);
const MOST_STEPS: u32 = 512;
/// The viewer has fewer, with its frames in flight.
const MOST_IN_FLIGHT: usize = 4;
/// Steps shorten as the water speeds up, so a guess at their number is raised by this.
const STEP_MARGIN: f64 = 1.25;

/// No result depends on any of this.
#[derive(Default)]
pub(super) struct Batches {
    in_flight: VecDeque<Batch>,
    /// The tick at which the last one stops, if it has steps enough.
    goal: u32,
    /// What a step last took, and how many steps the last batch to arrive had.
    step_time: Duration,
    last_steps: u32,
    /// The timestamps of an earlier batch, and the steps that it took.
    timed: Option<(GraphTime, u32)>,
}

struct Batch {
    steps: u32,
    clock: Readback<Clock>,
    sent: Instant,
    /// None if the adapter has no timestamps, or the batch is waited for.
    time: Option<GraphTime>,
}

impl Solver {
    /// Takes at least one step toward the tick `goal` in about `time`, and waits for it. No step
    /// passes `barrier`.
    pub(super) fn run_batch<F: Follower>(
        &mut self,
        runtime: &mut Runtime,
        follower: &F,
        (goal, barrier): (u32, u32),
        time: Duration,
    ) -> Result<()> {
        self.wait(runtime)?;
        let (began, first) = (Instant::now(), self.progress.clock.step);
        let needed = f64::from(goal.saturating_sub(self.progress.clock.end)) / self.step_ticks();
        let steps = (needed as u32).saturating_add(1).min(self.affordable_steps(time));
        self.send(runtime, follower, (goal, barrier), steps, false)?;
        self.wait(runtime)?;
        self.batches.step_time = began.elapsed() / (self.progress.clock.step - first).max(1);
        Ok(())
    }

    /// The same without waiting. Gives the tick that the water is expected to reach, which is never
    /// earlier than the last, and whether it sent any steps.
    pub(super) fn send_batch<F: Follower>(
        &mut self,
        runtime: &mut Runtime,
        follower: &F,
        (goal, barrier): (u32, u32),
        time: Duration,
    ) -> Result<(u32, bool)> {
        let Clock { step, end, .. } = self.progress.clock;
        // Nothing is known of the steps until the first has found the fastest wave.
        let step_ticks = if step == 0 { 1.0 } else { self.step_ticks() };
        let sent: u32 = self.batches.in_flight.iter().map(|batch| batch.steps).sum();
        let promised = self.batches.goal.max(end);
        if self.batches.in_flight.len() >= MOST_IN_FLIGHT {
            return Ok((promised.min(goal), false));
        }
        let expected = (f64::from(end) + f64::from(sent) * step_ticks).min(promised.into());
        let affordable = self.affordable_steps(time);
        let reach = (expected + f64::from(affordable) * step_ticks) as u32;
        let goal = reach.max(promised).min(goal).min(barrier);
        if f64::from(goal) <= expected {
            return Ok((goal, false));
        }
        let needed = ((f64::from(goal) - expected) / step_ticks * STEP_MARGIN).ceil() as u32;
        let out_of_phase = if self.is_settled() { 0 } else { TRACE_STEPS - 1 };
        let steps = needed.saturating_add(1).min(affordable) + out_of_phase;
        self.send(runtime, follower, (goal, barrier), steps, true)?;
        Ok((goal, true))
    }

    /// Whether `progress` is where the GPU's work will end, and not only where it once was.
    pub(super) fn is_settled(&self) -> bool {
        self.batches.in_flight.is_empty() || self.progress.clock.end >= self.batches.goal
    }

    /// Whether the last step is sure to begin before a tick.
    pub(super) fn is_before(&self, tick: u32) -> bool {
        let Clock { step, start, .. } = self.progress.clock;
        if self.is_settled() { start < tick || step == 0 } else { self.batches.goal <= tick }
    }

    /// For when the state or the forcing is replaced, which outdates the clocks on their way.
    pub(super) fn forget_batches(&mut self) {
        self.batches.in_flight.clear();
        self.batches.goal = 0;
    }

    /// Takes in the clocks that have arrived.
    pub(super) fn receive(&mut self) {
        let batches = &mut self.batches;
        if let Some((time, steps)) = batches.timed.take_if(|(time, _)| time.get().is_some()) {
            batches.step_time = Duration::from_secs_f64(time.wait() / 1e3) / steps;
        }
        while let Some(clocks) = batches.in_flight.front().and_then(|batch| batch.clock.get())
            && let Some(batch) = batches.in_flight.pop_front()
        {
            let taken = clocks[0].step - self.progress.clock.step;
            self.progress.move_to(clocks[0]);
            batches.last_steps = batch.steps;
            match batch.time {
                _ if taken == 0 => {}
                // Its graph may have gone untimed, and then nothing else holds its time.
                Some(time) => {
                    batches.timed.take_if(|(time, _)| Arc::strong_count(time) == 1);
                    batches.timed.get_or_insert((time, taken));
                }
                // The frames in flight had about as long.
                None => batches.step_time = batch.sent.elapsed() / 2 / taken,
            }
        }
    }

    /// Blocks until every clock has arrived.
    pub(super) fn wait(&mut self, runtime: &mut Runtime) -> Result<()> {
        while let Some(batch) = self.batches.in_flight.front() {
            runtime.wait_for(&batch.clock)?;
            self.receive();
        }
        Ok(())
    }

    fn send<F: Follower>(
        &mut self,
        runtime: &mut Runtime,
        follower: &F,
        (goal, barrier): (u32, u32),
        steps: u32,
        is_timed: bool,
    ) -> Result<()> {
        let mut graph = runtime.side_graph();
        let water = self.declare_steps(&mut graph, follower, (goal, barrier), steps);
        let (clock, sent) = (graph.read_later(&water.buffers.clock), Instant::now());
        let time = is_timed.then(|| graph.time()).flatten();
        graph.submit()?;
        self.batches.in_flight.push_back(Batch { steps, clock, sent, time });
        self.batches.goal = goal.min(barrier);
        Ok(())
    }

    fn step_ticks(&self) -> f64 {
        (self.step_seconds() / seconds_at(&self.flow, LAST_TICK) * f64::from(LAST_TICK)).max(1.0)
    }

    fn affordable_steps(&self, time: Duration) -> u32 {
        let Batches { step_time, last_steps, .. } = self.batches;
        // The last batch may have been of sleeping water.
        (time.div_duration_f64(step_time) as u32).min(4 * last_steps).clamp(1, MOST_STEPS)
    }
}
