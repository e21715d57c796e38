//! The water on the GPU, and its steps.

use glam::UVec3;
use wgpu::TextureFormat::{Rg32Uint, Rgba32Uint};

use super::batches::Batches;
use super::carried::TRACE_STEPS;
use super::forcing::{Forcing, LONGEST_SHARE};
use super::layout::{COURANT, Clock, Grid, LAST_TICK, Record, initial_state, seconds_at};
use crate::diagnostic::Result;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Buffer, Graph, Persistent, Runtime, Texture, TextureShape};
use crate::world::{Flow, FlowEvent, Shared};

/// A submission ends before it could have stepped this many tiles, were they all to wake.
const SUBMISSION_TILES: usize = 1 << 20;
/// Nor has it more steps than this, so that the GPU takes them while the next are recorded.
const SUBMISSION_STEPS: usize = 32;

uniform! {
    struct Run {
        goal: u32,
        barrier: u32,
        controls: u32,
        phase: u32,
    }
}

/// Where a run stands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    pub clock: Clock,
    /// Tiles stepped since time 0.
    pub work: u64,
    /// How many of the user's events have taken effect.
    pub events: usize,
}

impl Progress {
    pub(super) fn move_to(&mut self, clock: Clock) {
        let earlier = std::mem::replace(&mut self.clock, clock);
        self.work += u64::from(clock.work.wrapping_sub(earlier.work));
    }
}

/// What a step hands on to the next, but for the water itself.
pub(super) struct Books<B> {
    pub clock: B,
    pub lists: B,
    pub stamps: B,
    pub records: B,
    pub ledgers: B,
}

impl<B> Books<B> {
    pub(super) fn map<'a, C>(&'a self, mut change: impl FnMut(&'a B) -> C) -> Books<C> {
        let Self { clock, lists, stamps, records, ledgers } = self;
        let [clock, lists, stamps, records, ledgers] =
            [clock, lists, stamps, records, ledgers].map(&mut change);
        Books { clock, lists, stamps, records, ledgers }
    }

    pub(super) fn each(&mut self) -> [&mut B; 5] {
        [&mut self.clock, &mut self.lists, &mut self.stamps, &mut self.records, &mut self.ledgers]
    }
}

impl Books<Persistent<Buffer>> {
    pub(super) fn blank(graph: &mut Graph, grid: &Grid) -> Self {
        let words = 4 * grid.tile_count();
        Self {
            clock: graph.persistent_buffer("flow clock", size_of::<Clock>()),
            lists: graph.persistent_buffer("flow tile lists", 2 * words),
            stamps: graph.persistent_buffer("flow tile stamps", words),
            records: graph.persistent_buffer("flow records", size_of::<Record>() * grid.cells()),
            ledgers: graph.persistent_buffer("flow ledgers", 4 * words),
        }
    }
}

/// A `Forcing` on the GPU.
struct Forces {
    sites: Persistent<Texture>,
    knots: Persistent<Buffer>,
    series: Persistent<Buffer>,
    controls: Persistent<Buffer>,
    count: u32,
}

impl Forces {
    fn upload(graph: &mut Graph, grid: &Grid, forcing: &Forcing) -> Self {
        let shape = TextureShape::flat(grid.size.as_uvec2(), Rg32Uint);
        let sites = graph.upload_texture("flow sites", shape, &forcing.sites);
        let knots = graph.upload_buffer("flow knots", &forcing.knots);
        let series = graph.upload_buffer("flow series", &forcing.controls);
        Self {
            sites: graph.persist(&sites),
            knots: graph.persist(&knots),
            series: graph.persist(&series),
            controls: graph.persistent_buffer("flow controls", 4 * forcing.controls.len()),
            count: forcing.controls.len() as u32,
        }
    }
}

pub(super) struct Solver {
    pub flow: Shared<Flow>,
    pub grid: Grid,
    pub progress: Progress,
    /// Step `n` reads the one that step `n - 1` wrote, and writes `states[n % 2]`.
    states: [Persistent<Texture>; 2],
    books: Books<Persistent<Buffer>>,
    groups: Persistent<Buffer>,
    forces: Forces,
    pub batches: Batches,
}

/// A solver's resources in one graph.
pub(super) struct Handles {
    /// The grid, the sites and the series.
    pub shared: Bindings,
    /// Of the last step declared: the states before and after it, and its number.
    pub before: Texture,
    pub after: Texture,
    pub step: u32,
    pub books: Books<Buffer>,
    /// The workgroups of that step's tiles.
    pub groups: Buffer,
    pub controls: Buffer,
}

/// Something that follows a run step by step, and never acts on the water.
pub(super) trait Follower {
    type Handles;

    fn resume(&self, graph: &mut Graph) -> Self::Handles;
    fn follow(graph: &mut Graph, own: &mut Self::Handles, water: &mut Handles);
}

impl Solver {
    /// At time 0.
    pub(super) fn new(runtime: &mut Runtime, flow: &Shared<Flow>, drifters: usize) -> Result<Self> {
        let grid = Grid::new(flow, drifters);
        let shape = TextureShape::flat(grid.size.as_uvec2(), Rgba32Uint);
        let mut graph = runtime.side_graph();
        let solver = Self {
            flow: flow.clone(),
            grid,
            progress: Progress::default(),
            states: [(); 2].map(|()| graph.persistent_texture("flow state", shape)),
            books: Books::blank(&mut graph, &grid),
            groups: graph.persistent_buffer("flow groups", size_of::<UVec3>()),
            forces: Forces::upload(&mut graph, &grid, &Forcing::new(flow, &grid, &[])?),
            batches: Batches::default(),
        };
        let initial = graph.upload_texture("flow at time 0", shape, &initial_state(flow, &grid));
        let mut water = solver.resume(&mut graph);
        water.set_state(&mut graph, &initial);
        solver.wake_all(&mut graph, &mut water);
        graph.submit()?;
        Ok(solver)
    }

    pub(super) fn resume(&self, graph: &mut Graph) -> Handles {
        let Forces { sites, knots, series, controls, .. } = &self.forces;
        let mut shared = Bindings::default();
        shared.uniform(graph, "grid", &self.grid).read("sites", &graph.resume(sites));
        shared.read("knots", &graph.resume(knots)).read("series", &graph.resume(series));
        let step = self.progress.clock.step;
        Handles {
            shared,
            before: graph.resume(&self.states[(step as usize + 1) % 2]),
            after: graph.resume(&self.states[step as usize % 2]),
            step,
            books: self.books.map(|buffer| graph.resume(buffer)),
            groups: graph.resume(&self.groups),
            controls: graph.resume(controls),
        }
    }

    /// Forces the water from now on as these events, each at its simulated time, would have it.
    pub(super) fn force(&mut self, graph: &mut Graph, events: &[(f64, FlowEvent)]) -> Result<()> {
        let forcing = Forcing::new(&self.flow, &self.grid, events)?;
        self.forces = Forces::upload(graph, &self.grid, &forcing);
        self.progress.events = events.len();
        Ok(())
    }

    pub(super) fn wake_all(&self, graph: &mut Graph, water: &mut Handles) {
        (graph.pass("flow clock", "flow/clock::wake_all").with(&water.shared))
            .write("clock", &mut water.books.clock)
            .write("lists", &mut water.books.lists)
            .write("stamps", &mut water.books.stamps)
            .dispatch_2d(self.grid.tiles());
    }

    /// Those that would begin at or past the tick `goal` do nothing. No step passes `barrier`.
    pub(super) fn declare_steps<F: Follower>(
        &self,
        graph: &mut Graph,
        follower: &F,
        (goal, barrier): (u32, u32),
        steps: u32,
    ) -> Handles {
        let (mut water, mut following) = (self.resume(graph), follower.resume(graph));
        let runs = Vec::from_iter((0..TRACE_STEPS).map(|phase| {
            let run = Run { goal: goal.min(barrier), barrier, controls: self.forces.count, phase };
            Bindings::default().uniform(graph, "run", &run).clone()
        }));
        let between_cuts =
            (SUBMISSION_TILES / self.grid.tile_count()).clamp(1, SUBMISSION_STEPS) as u32;
        for step in 1..=steps {
            water.take_step(graph, &runs[(water.step % TRACE_STEPS) as usize]);
            F::follow(graph, &mut following, &mut water);
            if step % between_cuts == 0 {
                graph.cut();
            }
        }
        water
    }

    /// A guess at the length of the next step.
    pub(super) fn step_seconds(&self) -> f64 {
        let longest = seconds_at(&self.flow, LAST_TICK) * LONGEST_SHARE;
        (COURANT / f64::from(self.progress.clock.fastest)).min(longest)
    }
}

impl Handles {
    /// Tiles that sleep must be the same in both states.
    pub(super) fn set_state(&mut self, graph: &mut Graph, state: &Texture) {
        graph.copy("flow state", state, &mut self.before);
        graph.copy("flow state", state, &mut self.after);
    }

    fn take_step(&mut self, graph: &mut Graph, run: &Bindings) {
        std::mem::swap(&mut self.before, &mut self.after);
        self.step += 1;
        let Books { clock, lists, stamps, records, ledgers } = &mut self.books;
        (graph.pass("flow", "flow/clock").with(&self.shared).with(run))
            .write("clock", clock)
            .write("controls", &mut self.controls)
            .write("groups", &mut self.groups)
            .dispatch(UVec3::ONE);
        (graph.pass("flow", "flow/step").with(&self.shared))
            .read("state", &self.before)
            .read("controls", &self.controls)
            .write("next_state", &mut self.after)
            .write("clock", clock)
            .write("lists", lists)
            .write("stamps", stamps)
            .write("records", records)
            .write("ledgers", ledgers)
            .dispatch_indirect(&self.groups);
    }
}
