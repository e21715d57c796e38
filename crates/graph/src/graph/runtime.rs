//! What lasts from one graph to the next, and the submitting of graphs in their order.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use bytemuck::Pod;

use super::bind_groups::BindGroups;
use super::execute::Planned;
use super::record::{Ready, Recorder};
use super::resource::{Memory, Shape};
use super::timings::Timings;
use super::{BakeCache, Budget, Graph, PassTimes, Readback};
use crate::Result;
use crate::gpu::Gpu;
use crate::gpu::pipelines::Pipelines;
use crate::gpu::shaders::Library;

/// Pixels drawn or invocations run in one submission: a 4K picture's four times over. Windows resets
/// a GPU that takes two seconds over one, which at this many needs 60 ns a pixel.
const SUBMISSION_PIXELS: u64 = 4 * 3840 * 2160;
/// Several kinds of side graph come between two frames, and each finds its bind groups again.
const IDLE_SIDE_GRAPHS: u32 = 12;

pub struct Runtime {
    pub gpu: Gpu,
    pub timings: Timings,
    pub pipelines: Pipelines,
    pub bake_cache: Option<BakeCache>,
    /// Whether `Graph::submit` queues a graph whose pipelines are missing, in place of waiting for them.
    pub compiles_in_background: bool,
    pub(super) library: Library,
    /// For frames, and for the work between them.
    pub(super) scratch: [Scratch; 2],
    /// What effects hold, so that it can be counted.
    pub(super) persistent: Vec<Weak<Memory>>,
    pub(super) submission_pixels: u64,
    /// Graphs that wait for their pipelines, or for an earlier one's.
    pub(super) queued: VecDeque<Planned>,
    /// While costs are being counted.
    pub(super) budget: Option<Budget>,
}

/// What a graph leaves for the next to use again.
pub(super) struct Scratch {
    bind_groups: BindGroups,
    /// Its transient memory, and for how many frames each piece has lain idle.
    pub pool: Vec<(Arc<Memory>, u32)>,
    /// The uniform and geometry arenas.
    arenas: [Option<Arc<Memory>>; 2],
}

impl Runtime {
    pub fn new(gpu: Gpu, library: Library) -> Self {
        Self {
            timings: Default::default(),
            pipelines: Default::default(),
            bake_cache: None,
            compiles_in_background: false,
            library,
            scratch: [(); 2].map(|()| Scratch {
                bind_groups: BindGroups::new(&gpu.device),
                pool: Vec::new(),
                arenas: Default::default(),
            }),
            persistent: Vec::new(),
            submission_pixels: SUBMISSION_PIXELS,
            queued: VecDeque::new(),
            budget: None,
            gpu,
        }
    }

    /// Lets `edit` change the library. If it says that it did, `program` is compiled again.
    pub fn edit_shaders<E>(
        &mut self,
        program: &'static str,
        edit: impl FnOnce(&mut Library) -> Result<bool, E>,
    ) -> Result<(), E> {
        if edit(&mut self.library)? {
            self.pipelines.forget(program);
        }
        Ok(())
    }

    /// Begins a frame.
    pub fn graph(&mut self) -> Graph<'_> {
        Graph::new(self)
    }

    /// Begins work between frames, which leaves their memory and bind groups alone.
    pub fn side_graph(&mut self) -> Graph<'_> {
        Graph { is_aside: true, ..self.graph() }
    }

    /// Begins a frame that will only be compiled or drawn as a diagram, and so replaces no bake.
    pub fn dry_graph(&mut self) -> Graph<'_> {
        Graph { is_dry: true, ..self.graph() }
    }

    /// Takes in the readbacks that have arrived, and submits the graphs whose pipelines have.
    /// It never blocks.
    pub fn poll(&mut self) -> Result<()> {
        self.gpu.poll()?;
        self.timings.poll(&self.gpu);
        self.bake_cache.iter_mut().for_each(BakeCache::write_arrived);
        // With no thread at work, what is missing will never come, and is compiled here.
        let is_compiling = self.pipelines.poll();
        while let Some(graph) = self.queued.pop_front_if(|it| it.is_compiled() || !is_compiling) {
            self.execute(graph)?;
        }
        Ok(())
    }

    /// Whether any graph waits for its pipelines.
    pub fn is_compiling(&self) -> bool {
        !self.queued.is_empty()
    }

    /// Blocks until every graph has been submitted, and the GPU has finished them.
    pub fn wait(&mut self) -> Result<()> {
        self.submit_queued()?;
        self.gpu.wait()?;
        self.poll()
    }

    /// Blocks until a readback has arrived. Its graph must have been run or submitted.
    pub fn wait_for<T: Pod>(&mut self, readback: &Readback<T>) -> Result<Vec<T>> {
        if let Some(arrived) = readback.get() {
            return Ok(arrived);
        }
        self.submit_queued()?;
        readback.wait(&self.gpu)
    }

    /// Blocks until the last frame's times have arrived. There are none if it was not timed.
    pub fn wait_for_times(&mut self) -> Result<PassTimes> {
        while self.is_compiling() || self.timings.is_pending() {
            self.wait()?;
        }
        Ok(self.timings.take().unwrap_or_default())
    }

    /// Counts what every graph costs, until `end_budget`.
    pub fn begin_budget(&mut self) {
        self.budget = Some(Budget { waits: self.gpu.waits(), ..Budget::default() });
    }

    pub fn end_budget(&mut self) -> Budget {
        let budget = self.budget.take().unwrap_or_default();
        Budget { waits: self.gpu.waits() - budget.waits, ..budget }
    }

    /// The size of every texture and buffer that it has made and that is still held.
    pub fn bytes(&self) -> u64 {
        let transient = self.scratch.iter().flat_map(|it| {
            it.pool.iter().map(|(memory, _)| memory).chain(it.arenas.iter().flatten())
        });
        let persistent = self.persistent.iter().filter_map(Weak::upgrade);
        transient.cloned().chain(persistent).map(|memory| memory.bytes()).sum()
    }

    pub(super) fn submit_queued(&mut self) -> Result<()> {
        while let Some(graph) = self.queued.pop_front() {
            self.execute(graph)?;
        }
        Ok(())
    }

    /// Records and submits a graph, compiling what it lacks. Gives the number of submissions.
    pub(super) fn execute(&mut self, graph: Planned) -> Result<usize> {
        let Self { gpu, timings, scratch: [of_frames, aside], .. } = self;
        if !graph.is_aside {
            aside.bind_groups.end_frame(IDLE_SIDE_GRAPHS);
        }
        let scratch = if graph.is_aside { aside } else { of_frames };
        let uniforms = fill_arena(gpu, &mut scratch.arenas[0], &graph.uniforms);
        let geometry = fill_arena(gpu, &mut scratch.arenas[1], &graph.geometry);

        let mut ready = Vec::with_capacity(graph.plan.passes.len());
        for (&number, pipeline) in graph.plan.passes.iter().zip(&graph.pipelines) {
            let (node, compiled) = (&graph.nodes[number], pipeline.as_ref().map(|it| it.get()));
            let bound = node.pass().zip(compiled).filter(|(pass, _)| !pass.values.is_empty());
            let bind_group = bound.map(|(pass, compiled)| {
                scratch.bind_groups.get(&gpu.device, pass, compiled, &graph.resources, &uniforms)
            });
            let pipeline = compiled.map(|it| &it.pipeline);
            ready.push(Ready { number, node, pipeline, bind_group: bind_group.transpose()? });
        }
        let idle = if graph.is_aside { IDLE_SIDE_GRAPHS } else { graph.idle_frames };
        scratch.bind_groups.end_frame(idle);

        let mut timer = timings.begin(gpu, graph.time.clone(), !graph.is_aside);
        let recorder = Recorder { graph: &graph, geometry: &geometry };
        let submissions = recorder.submit(gpu, &ready, timer.as_mut(), self.submission_pixels);
        timer.into_iter().for_each(|timer| timings.end(gpu, timer));
        gpu.check().map(|()| submissions)
    }
}

fn fill_arena(gpu: &Gpu, arena: &mut Option<Arc<Memory>>, bytes: &[u8]) -> Arc<Memory> {
    // Always longer than its contents, so that an empty stream at the end can still be bound.
    let needed = bytes.len() as u64 + 1;
    arena.take_if(|memory| memory.bytes() < needed);
    let shape = Shape::Buffer { bytes: needed.next_power_of_two().max(1 << 16) };
    let allocate = || Memory::allocate(&gpu.device, "arena", shape, wgpu::TextureUsages::empty());
    let memory = arena.get_or_insert_with(allocate);
    if let Some(buffer) = memory.buffer() {
        gpu.queue.write_buffer(buffer, 0, bytes);
    }
    memory.clone()
}
