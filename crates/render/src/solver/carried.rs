//! What the current carries, for the picture alone: foam, mud, and things that float.

use glam::UVec3;

use super::layout::Grid;
use super::state::{Follower, Handles};
use crate::graph::{Buffer, Graph, Persistent, Texture, TextureShape};
use crate::world::{Drift, Drifter};

/// They advance once in this many steps.
pub(super) const TRACE_STEPS: u32 = 4;

/// The tracers' texture and the drifters' buffer.
pub(super) struct Load<T, B> {
    pub tracers: T,
    pub drifts: B,
}

impl Load<Persistent<Texture>, Persistent<Buffer>> {
    pub(super) fn blank(graph: &mut Graph, grid: &Grid) -> Self {
        let shape = TextureShape::flat(grid.size.as_uvec2(), wgpu::TextureFormat::Rg32Float);
        Self {
            tracers: graph.persistent_texture("flow tracers", shape),
            drifts: graph.persistent_buffer("flow drifts", drift_bytes(grid)),
        }
    }

    pub(super) fn resume(&self, graph: &mut Graph) -> Load<Texture, Buffer> {
        Load { tracers: graph.resume(&self.tracers), drifts: graph.resume(&self.drifts) }
    }
}

impl Load<Texture, Buffer> {
    pub(super) fn copy_to(&self, graph: &mut Graph, other: &mut Self) {
        graph.copy("flow checkpoint", &self.tracers, &mut other.tracers);
        graph.copy("flow checkpoint", &self.drifts, &mut other.drifts);
    }
}

/// A buffer cannot be empty.
pub(super) fn drift_bytes(grid: &Grid) -> usize {
    size_of::<Drift>() * grid.drifters.max(1) as usize
}

pub(super) struct Carried {
    pub load: Load<Persistent<Texture>, Persistent<Buffer>>,
    draughts: Persistent<Buffer>,
    scratch: Persistent<Texture>,
    drifters: u32,
}

pub(super) struct CarriedHandles {
    pub load: Load<Texture, Buffer>,
    pub draughts: Buffer,
    scratch: Texture,
    pub drifters: u32,
}

impl Carried {
    pub(super) fn new(graph: &mut Graph, grid: &Grid, drifters: &[Drifter]) -> Self {
        let load = Load::blank(graph, grid);
        let mut handles = load.resume(graph);
        let draughts = drifters.iter().map(Drifter::least_depth);
        let draughts = graph.upload_buffer("flow draughts", &Vec::from_iter(draughts));
        if !drifters.is_empty() {
            let drifts = Vec::from_iter(drifters.iter().map(Drifter::at_rest));
            let drifts = graph.upload_buffer("flow drifts at time 0", &drifts);
            graph.copy("flow state", &drifts, &mut handles.drifts);
        }
        Self {
            load,
            draughts: graph.persist(&draughts),
            scratch: graph.persistent_texture("flow next tracers", handles.tracers.shape),
            drifters: grid.drifters,
        }
    }
}

impl Follower for Carried {
    type Handles = CarriedHandles;

    fn resume(&self, graph: &mut Graph) -> CarriedHandles {
        CarriedHandles {
            load: self.load.resume(graph),
            draughts: graph.resume(&self.draughts),
            scratch: graph.resume(&self.scratch),
            drifters: self.drifters,
        }
    }

    /// They come up to the step's start, and so are never ahead of a moment within it.
    fn follow(graph: &mut Graph, own: &mut CarriedHandles, water: &mut Handles) {
        if water.step % TRACE_STEPS != 1 {
            return;
        }
        let mut trace = |shader, from: &Texture, to: &mut Texture| {
            (graph.pass("flow", shader).with(&water.shared))
                .read("state", &water.before)
                .read("lists", &water.buffers.lists)
                .read("tracers", from)
                .write("next_tracers", to)
                .write("clock", &mut water.buffers.clock)
                .dispatch_indirect(&water.groups);
        };
        trace("flow/trace", &own.load.tracers, &mut own.scratch);
        trace("flow/trace::commit", &own.scratch, &mut own.load.tracers);
        if own.drifters > 0 {
            (graph.pass("flow", "flow/trace::drift").with(&water.shared))
                .read("state", &water.before)
                .read("draughts", &own.draughts)
                .write("drifts", &mut own.load.drifts)
                .write("clock", &mut water.buffers.clock)
                .dispatch(UVec3::new(own.drifters, 1, 1));
        }
    }
}
