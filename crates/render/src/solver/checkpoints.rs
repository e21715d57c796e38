//! Copies of a run's whole state, so that going back in time costs a few steps. Each is exact, so
//! which of them exist changes no picture.

use super::carried::{Carried, Load};
use super::layout::{Cell, Clock, Grid, Record};
use super::state::{Progress, Solver, SolverBuffers};
use crate::graph::{Buffer, Graph, Persistent, Readback, Texture};

/// What they may take in all, and how many there may be.
pub(super) const BUDGET: usize = 256 << 20;
const MOST: usize = 24;
/// There is at most one for each so many steps of the whole grid, so that copying costs little.
const SPACING: u64 = 8;
/// A step's fixed cost, in tiles.
const STEP_WORK: u64 = 32;

pub(super) struct Checkpoint {
    pub progress: Progress,
    state: Persistent<Texture>,
    buffers: SolverBuffers<Persistent<Buffer>>,
    load: Load<Persistent<Texture>, Persistent<Buffer>>,
}

impl Checkpoint {
    pub(super) fn bytes(grid: &Grid) -> usize {
        // Besides the water and its records: two tracers, and under a byte for the tiles' buffers.
        grid.cells() * (size_of::<Cell>() + size_of::<Record>() + 9)
    }

    fn take(graph: &mut Graph, solver: &Solver, carried: &Carried) -> Self {
        let mut water = solver.resume(graph);
        let taken = Self {
            progress: solver.progress,
            state: graph.persistent_texture("flow checkpoint", water.after.shape),
            buffers: SolverBuffers::blank(graph, &solver.flow, &solver.grid),
            load: Load::blank(graph, &solver.grid),
        };
        let mut state = graph.resume(&taken.state);
        graph.copy("flow checkpoint", &water.after, &mut state);
        let mut buffers = taken.buffers.map(|buffer| graph.resume(buffer));
        for (from, to) in water.buffers.each().into_iter().zip(buffers.each()) {
            graph.copy("flow checkpoint", &*from, to);
        }
        let mut load = taken.load.resume(graph);
        carried.load.resume(graph).copy_to(graph, &mut load);
        taken
    }

    /// It holds the state after its last step only, so the solver must step again before it is drawn.
    pub(super) fn restore(&self, graph: &mut Graph, solver: &mut Solver, carried: &Carried) {
        solver.progress = self.progress;
        solver.forget_batches();
        let (mut water, state) = (solver.resume(graph), graph.resume(&self.state));
        water.set_state(graph, &state);
        let mut buffers = self.buffers.map(|buffer| graph.resume(buffer));
        for (from, to) in buffers.each().into_iter().zip(water.buffers.each()) {
            graph.copy("flow checkpoint", &*from, to);
        }
        let mut load = carried.load.resume(graph);
        self.load.resume(graph).copy_to(graph, &mut load);
    }
}

/// One that was taken while steps were in flight. Its clock will tell which state is the later.
struct Unsettled {
    checkpoint: Checkpoint,
    other_state: Persistent<Texture>,
    clock: Readback<Clock>,
}

#[derive(Default)]
pub(super) struct Checkpoints {
    /// In order of time.
    kept: Vec<Checkpoint>,
    unsettled: Option<Unsettled>,
}

impl Checkpoints {
    #[cfg(test)]
    pub(super) fn count(&self) -> usize {
        self.kept.len()
    }

    /// The latest from before a tick.
    pub(super) fn before(&self, tick: u32) -> Option<&Checkpoint> {
        self.kept.iter().rfind(|it| it.progress.clock.end < tick)
    }

    pub(super) fn forget_from(&mut self, tick: u32) {
        self.unsettled = None;
        self.kept.retain(|it| it.progress.clock.end < tick);
    }

    /// Whether the solver is in an interval of the run that has none. Intervals count from time 0 and
    /// not from the last one, whose place depends on how many steps this machine took in a batch.
    pub(super) fn is_due(&self, solver: &Solver) -> bool {
        let spacing = SPACING * (solver.grid.tile_count() as u64 + STEP_WORK);
        let interval = |progress| effort(progress) / spacing;
        let taken = self.kept.iter().map(|it| interval(&it.progress));
        self.unsettled.is_none()
            && Checkpoint::bytes(&solver.grid) <= BUDGET
            && taken.chain([0]).all(|it| it != interval(&solver.progress))
    }

    /// When they are full, the one that leaves the least gap makes way. So they stay spread over
    /// the run, with one close behind the present.
    pub(super) fn add(&mut self, graph: &mut Graph, solver: &Solver, carried: &Carried) {
        let now = effort(&solver.progress);
        if self.kept.len() >= MOST.min(BUDGET / Checkpoint::bytes(&solver.grid)) {
            let efforts = || self.kept.iter().map(|it| effort(&it.progress)).chain([0, now]);
            let gap = |&index: &usize| {
                let own = effort(&self.kept[index].progress);
                let earlier = efforts().filter(|&other| other < own).max().unwrap_or(0);
                efforts().filter(|&other| other > own).min().unwrap_or(u64::MAX) - earlier
            };
            if let Some(index) = (0..self.kept.len()).min_by_key(gap) {
                self.kept.remove(index);
            }
        }
        let checkpoint = Checkpoint::take(graph, solver, carried);
        if solver.is_settled() {
            return self.insert(checkpoint);
        }
        let water = solver.resume(graph);
        let other_state = graph.persistent_texture("flow checkpoint", water.before.shape);
        let mut copy = graph.resume(&other_state);
        graph.copy("flow checkpoint", &water.before, &mut copy);
        let clock = graph.read_later(&water.buffers.clock);
        self.unsettled = Some(Unsettled { checkpoint, other_state, clock });
    }

    /// Takes in the clock of the last one, if that has arrived.
    pub(super) fn receive(&mut self) {
        if let Some(clocks) = self.unsettled.as_ref().and_then(|it| it.clock.get())
            && let Some(Unsettled { mut checkpoint, other_state, .. }) = self.unsettled.take()
        {
            if (clocks[0].step - checkpoint.progress.clock.step) % 2 == 1 {
                checkpoint.state = other_state;
            }
            checkpoint.progress.move_to(clocks[0]);
            self.insert(checkpoint);
        }
    }

    fn insert(&mut self, checkpoint: Checkpoint) {
        let own = effort(&checkpoint.progress);
        let place = self.kept.partition_point(|it| effort(&it.progress) < own);
        self.kept.insert(place, checkpoint);
    }
}

/// What it costs to come this far from time 0, in tiles stepped.
fn effort(progress: &Progress) -> u64 {
    progress.work + STEP_WORK * u64::from(progress.clock.step)
}
