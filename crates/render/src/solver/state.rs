//! The water on the GPU, and its steps.

use glam::{IVec2, UVec3};
use wgpu::TextureFormat::{Rg32Uint, Rgba32Uint};

use super::batches::Batches;
use super::carried::TRACE_STEPS;
use super::forcing::sites::{self, Edge};
use super::forcing::{Forcing, LONGEST_SHARE};
use super::layout::{
    COURANT, Clock, Grid, LAST_TICK, Record, TILE, initial_displacements, initial_state, seconds_at,
};
use crate::diagnostic::Result;
use crate::gpu::uniform::uniform;
use crate::graph::{
    Bindings, Buffer, Graph, PassBuilder, Persistent, Runtime, Texture, TextureShape,
};
use crate::world::{Flow, FlowEvent, Shared};

/// A submission ends before it could have stepped this many tiles, were they all to wake.
const SUBMISSION_TILES: usize = 1 << 20;
/// Nor has it more steps than this, so that the GPU takes them while the next are recorded.
const SUBMISSION_STEPS: usize = 32;

/// The step by tiles in workgroup memory; and by columns in a subgroup, which is far quicker on lavapipe.
pub(super) const STEPS: [&str; 2] = ["flow/step", "flow/columns"];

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
pub(super) struct SolverBuffers<B> {
    pub clock: B,
    pub lists: B,
    pub stamps: B,
    pub records: B,
    /// Each tile's mass balance.
    pub balances: B,
    /// What has crossed each face at the data's edge.
    pub edges: B,
    /// By how much each cell with terraces is deeper than its mean depth.
    pub displaced: B,
    /// The water's level as each breach began.
    pub breach_levels: B,
}

impl<B> SolverBuffers<B> {
    pub(super) fn map<'a, C>(&'a self, change: impl FnMut(&'a B) -> C) -> SolverBuffers<C> {
        let Self { clock, lists, stamps, records, balances, edges, displaced, breach_levels } =
            self;
        let [clock, lists, stamps, records, balances, edges, displaced, breach_levels] =
            [clock, lists, stamps, records, balances, edges, displaced, breach_levels].map(change);
        SolverBuffers { clock, lists, stamps, records, balances, edges, displaced, breach_levels }
    }

    pub(super) fn each(&mut self) -> [&mut B; 8] {
        let Self { clock, lists, stamps, records, balances, edges, displaced, breach_levels } =
            self;
        [clock, lists, stamps, records, balances, edges, displaced, breach_levels]
    }
}

impl SolverBuffers<Persistent<Buffer>> {
    pub(super) fn blank(graph: &mut Graph, flow: &Flow, grid: &Grid) -> Self {
        let (words, edges) = (4 * grid.tile_count(), flow.openings.len() + 1);
        Self {
            clock: graph.persistent_buffer("flow clock", size_of::<Clock>()),
            lists: graph.persistent_buffer("flow tile lists", 2 * words),
            stamps: graph.persistent_buffer("flow tile stamps", words),
            records: graph.persistent_buffer("flow records", size_of::<Record>() * grid.cells()),
            balances: graph.persistent_buffer("flow mass balance", 6 * words),
            edges: graph.persistent_buffer("flow edges", size_of::<Edge>() * edges),
            displaced: graph
                .persistent_buffer("flow displaced", 4 * (flow.subgrid.details().len() + 1)),
            breach_levels: graph
                .persistent_buffer("flow breach levels", 4 * (flow.breaches.len() + 1)),
        }
    }
}

/// A `Forcing` on the GPU.
struct Forces {
    sites: Persistent<Texture>,
    details: Persistent<Texture>,
    knots: Persistent<Buffer>,
    series: Persistent<Buffer>,
    controls: Persistent<Buffer>,
    culverts: Persistent<Buffer>,
    mouths: Persistent<Buffer>,
    count: u32,
    first_meter: u32,
    has_lists: bool,
    has_one_cover: bool,
}

impl Forces {
    fn upload(graph: &mut Graph, grid: &Grid, mut forcing: Forcing) -> Self {
        let shape = TextureShape::flat(grid.size.as_uvec2(), Rg32Uint);
        let sites = graph.upload_texture("flow sites", shape, &forcing.sites.cells);
        let (size, details) = forcing.sites.details();
        let details =
            graph.upload_texture("flow details", TextureShape::flat(size, Rgba32Uint), details);
        let knots = graph.upload_buffer("flow knots", &forcing.knots);
        let series = graph.upload_buffer("flow series", &forcing.controls);
        let controls = graph.upload_buffer("flow controls", &forcing.values);
        let culverts = graph.upload_buffer("flow culverts", &forcing.culverts.0);
        let mouths = graph.upload_buffer("flow culvert mouths", &forcing.culverts.1);
        Self {
            culverts: graph.persist(&culverts),
            mouths: graph.persist(&mouths),
            sites: graph.persist(&sites),
            details: graph.persist(&details),
            knots: graph.persist(&knots),
            series: graph.persist(&series),
            controls: graph.persist(&controls),
            count: forcing.controls.len() as u32,
            first_meter: forcing.first_meter,
            has_one_cover: forcing.sites.have_one_cover(),
            has_lists: forcing.values.len() > forcing.controls.len(),
        }
    }
}

pub(super) struct Solver {
    pub flow: Shared<Flow>,
    pub grid: Grid,
    pub progress: Progress,
    /// Step `n` reads the one that step `n - 1` wrote, and writes `states[n % 2]`.
    states: [Persistent<Texture>; 2],
    buffers: SolverBuffers<Persistent<Buffer>>,
    groups: [Persistent<Buffer>; 3],
    forces: Forces,
    /// The cells that count what crosses their faces.
    metered: Vec<IVec2>,
    /// One of `STEPS`.
    pub shader: &'static str,
    /// A software driver runs every branch, so it steps plain tiles with a shader that has none.
    has_plain_pass: bool,
    is_software: bool,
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
    pub buffers: SolverBuffers<Buffer>,
    /// The workgroups of that step's tiles.
    pub groups: Buffer,
    /// Of its plain tiles, and of the others.
    groups_by_kind: [Buffer; 2],
    pub controls: Buffer,
}

/// Something that follows a run step by step, and never acts on the water.
pub(super) trait Follower {
    type Handles;

    fn resume(&self, graph: &mut Graph) -> Self::Handles;

    /// The pass that begins a step, but for what every such pass binds.
    fn clock<'graph, 'runtime>(
        graph: &'graph mut Graph<'runtime>,
        _own: &mut Self::Handles,
        water: &mut Handles,
    ) -> PassBuilder<'graph, 'runtime> {
        graph.pass("flow", "flow/clock").write("groups", &mut water.groups)
    }

    fn follow(_graph: &mut Graph, _own: &mut Self::Handles, _water: &mut Handles) {}
    fn end_batch(_graph: &mut Graph, _own: &mut Self::Handles, _water: &mut Handles) {}
}

impl Solver {
    /// At time 0.
    pub(super) fn new(runtime: &mut Runtime, flow: &Shared<Flow>, drifters: usize) -> Result<Self> {
        let grid = Grid::new(flow, drifters);
        let shape = TextureShape::flat(grid.size.as_uvec2(), Rgba32Uint);
        let (is_software, lanes) = (runtime.gpu.is_software(), runtime.gpu.software_lanes());
        let has_plain_pass =
            is_software && !(flow.subgrid.details().is_empty() && flow.openings.is_empty());
        let mut graph = runtime.side_graph();
        let solver = Self {
            flow: flow.clone(),
            grid,
            progress: Progress::default(),
            states: [(); 2].map(|()| graph.persistent_texture("flow state", shape)),
            buffers: SolverBuffers::blank(&mut graph, flow, &grid),
            groups: [(); 3].map(|()| graph.persistent_buffer("flow groups", size_of::<UVec3>())),
            forces: Forces::upload(
                &mut graph,
                &grid,
                Forcing::new(flow, &grid, &[], &[], has_plain_pass),
            ),
            metered: Vec::new(),
            shader: STEPS[usize::from(lanes >= TILE)],
            has_plain_pass,
            is_software,
            batches: Batches::default(),
        };
        let initial = graph.upload_texture("flow at time 0", shape, &initial_state(flow, &grid));
        let mut water = solver.resume(&mut graph);
        water.set_state(&mut graph, &initial);
        let edges = graph.upload_buffer("flow at time 0", &sites::edges(flow));
        graph.copy("flow state", &edges, &mut water.buffers.edges);
        let displaced = graph.upload_buffer("flow at time 0", &initial_displacements(flow));
        graph.copy("flow state", &displaced, &mut water.buffers.displaced);
        solver.wake_all(&mut graph, &mut water);
        graph.submit()?;
        Ok(solver)
    }

    pub(super) fn resume(&self, graph: &mut Graph) -> Handles {
        let Forces { sites, details, knots, series, controls, culverts, mouths, .. } = &self.forces;
        let mut shared = Bindings::default();
        shared.uniform(graph, "grid", &self.grid).read("sites", &graph.resume(sites));
        shared.read("knots", &graph.resume(knots)).read("series", &graph.resume(series));
        shared.read("details", &graph.resume(details));
        shared.read("culverts", &graph.resume(culverts)).read("mouths", &graph.resume(mouths));
        let step = self.progress.clock.step;
        Handles {
            shared,
            before: graph.resume(&self.states[(step as usize + 1) % 2]),
            after: graph.resume(&self.states[step as usize % 2]),
            step,
            buffers: self.buffers.map(|buffer| graph.resume(buffer)),
            groups: graph.resume(&self.groups[0]),
            groups_by_kind: [1, 2].map(|kind| graph.resume(&self.groups[kind])),
            controls: graph.resume(controls),
        }
    }

    /// Forces the water from now on as these events, each at its simulated time, would have it.
    pub(super) fn force(&mut self, graph: &mut Graph, events: &[(f64, FlowEvent)]) -> Result<()> {
        let forcing =
            Forcing::new(&self.flow, &self.grid, events, &self.metered, self.has_plain_pass);
        self.forces = Forces::upload(graph, &self.grid, forcing);
        self.progress.events = events.len();
        Ok(())
    }

    /// Before the first step. Gives the place in `controls` of the first cell's four counts. What the
    /// cells of the culverts' mouths gain comes after the last cell's.
    pub(super) fn meter(&mut self, graph: &mut Graph, cells: Vec<IVec2>) -> Result<u32> {
        self.metered = cells;
        if !self.metered.is_empty() {
            self.force(graph, &[])?;
        }
        Ok(self.forces.first_meter)
    }

    pub(super) fn wake_all(&self, graph: &mut Graph, water: &mut Handles) {
        (graph.pass("flow clock", "flow/clock::wake_all").with(&water.shared))
            .write("clock", &mut water.buffers.clock)
            .write("lists", &mut water.buffers.lists)
            .write("stamps", &mut water.buffers.stamps)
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
            let run = &runs[(water.step % TRACE_STEPS) as usize];
            water.take_step::<F>(graph, self, run, &mut following);
            F::follow(graph, &mut following, &mut water);
            if step % between_cuts == 0 {
                graph.cut();
            }
        }
        F::end_batch(graph, &mut following, &mut water);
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

    fn take_step<F: Follower>(
        &mut self,
        graph: &mut Graph,
        solver: &Solver,
        run: &Bindings,
        follower: &mut F::Handles,
    ) {
        std::mem::swap(&mut self.before, &mut self.after);
        self.step += 1;
        let beginning = F::clock(graph, follower, self);
        let SolverBuffers {
            clock,
            lists,
            stamps,
            records,
            balances,
            edges,
            displaced,
            breach_levels,
        } = &mut self.buffers;
        let [plain_groups, other_groups] = &mut self.groups_by_kind;
        (beginning.with(&self.shared).with(run))
            .write("clock", clock)
            .read("state", &self.before)
            .write("breach_levels", breach_levels)
            .write("controls", &mut self.controls)
            .write("plain_groups", plain_groups)
            .write("other_groups", other_groups)
            .dispatch(UVec3::ONE);
        let has_subgrid = !solver.flow.subgrid.details().is_empty();
        if solver.grid.culverts > 0 {
            (graph.pass("flow", "flow/culverts").with(&self.shared))
                .constant("HAS_SUBGRID", has_subgrid)
                .read("state", &self.before)
                .write("clock", clock)
                .write("controls", &mut self.controls)
                .dispatch(UVec3::new(solver.grid.culverts, 1, 1));
        }
        let kinds = [(false, other_groups), (true, plain_groups)];
        for (is_plain, groups) in kinds.into_iter().take(1 + usize::from(solver.has_plain_pass)) {
            // A GPU keeps one pipeline when the user pours water.
            let has_lists = solver.forces.has_lists || !solver.is_software;
            let needs = [has_subgrid, has_lists, !solver.flow.openings.is_empty()]
                .map(|it| it && !is_plain);
            (graph.pass("flow", solver.shader).with(&self.shared))
                .constant("IS_PLAIN", is_plain)
                .constant("HAS_SUBGRID", needs[0])
                .constant("HAS_LISTS", needs[1])
                .constant("HAS_EDGES", needs[2])
                .constant("HAS_SITES", needs.contains(&true) || !solver.forces.has_one_cover)
                .read("state", &self.before)
                .write("controls", &mut self.controls)
                .write("next_state", &mut self.after)
                .write("clock", clock)
                .write("lists", lists)
                .write("stamps", stamps)
                .write("records", records)
                .write("balances", balances)
                .write("edges", edges)
                .write("displaced", displaced)
                .dispatch_indirect(groups);
        }
    }
}
