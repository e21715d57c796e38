//! The flow at one moment, as textures on its own grid. They last, and only tiles that have been
//! awake since the last moment are drawn again.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{UVec2, UVec3};
use wgpu::TextureFormat::{Rg32Float, Rgba16Float};

use super::carried::{Carried, drift_bytes};
use super::layout::Grid;
use super::state::{Follower, Solver};
use crate::gpu::uniform::uniform;
use crate::graph::{Buffer, Graph, Persistent, Texture, TextureShape};

uniform! {
    struct Moment {
        tick: u32,
        drawn_step: u32,
    }
}

/// A flood at one moment: all that drawing needs of it. Anything that fills these is drawn alike.
#[derive(Clone)]
pub struct FlowFields<T = Persistent<Texture>, B = Persistent<Buffer>> {
    /// The elevations of the surface and of the bed, which are the same where it is dry.
    pub level: T,
    /// Velocity along x and z in metres a simulated second, depth, and foam from 0 to 1.
    pub current: T,
    /// The greatest depth so far, the greatest depth times speed, the water's arrival as a share of
    /// the duration or -1, and mud from 0 to 1.
    pub history: T,
    /// A `Drift` for each drifter.
    pub drifters: B,
    /// From `new_version`, each time that their contents change.
    pub version: u64,
}

impl FlowFields {
    pub(super) fn blank(graph: &mut Graph, size: UVec2, drift_bytes: usize) -> Self {
        let shape = |format| TextureShape::flat(size, format);
        Self {
            level: graph.persistent_texture("flow level", shape(Rg32Float)),
            current: graph.persistent_texture("flow current", shape(Rgba16Float)),
            history: graph.persistent_texture("flow history", shape(Rgba16Float)),
            drifters: graph.persistent_buffer("flow drifters", drift_bytes),
            version: Self::new_version(),
        }
    }

    pub fn new_version() -> u64 {
        static VERSIONS: AtomicU64 = AtomicU64::new(0);
        VERSIONS.fetch_add(1, Ordering::Relaxed)
    }

    pub fn resume(&self, graph: &mut Graph) -> FlowFields<Texture, Buffer> {
        FlowFields {
            level: graph.resume(&self.level),
            current: graph.resume(&self.current),
            history: graph.resume(&self.history),
            drifters: graph.resume(&self.drifters),
            version: self.version,
        }
    }
}

pub(super) struct Fields {
    pub shown: FlowFields,
    stale: Persistent<Buffer>,
    groups: Persistent<Buffer>,
    /// The last step that was known of, and the tick that they show; none if the run has since jumped.
    pub drawn: Option<(u32, u32)>,
}

impl Fields {
    pub(super) fn new(graph: &mut Graph, grid: &Grid) -> Self {
        Self {
            shown: FlowFields::blank(graph, grid.inner_size.as_uvec2(), drift_bytes(grid)),
            stale: graph.persistent_buffer("flow stale tiles", 4 * (1 + grid.tile_count())),
            groups: graph.persistent_buffer("flow stale groups", size_of::<UVec3>()),
            drawn: None,
        }
    }

    /// Shows a tick within the solver's last step.
    pub(super) fn draw(
        &mut self,
        graph: &mut Graph,
        solver: &Solver,
        carried: &Carried,
        tick: u32,
    ) {
        let (mut water, carried) = (solver.resume(graph), carried.resume(graph));
        let earlier = self.drawn.replace((water.step, tick));
        let drawn_step = earlier.map_or(0, |(step, _)| step);
        let mut states = [&water.after, &water.before];
        states.rotate_left(water.step as usize % 2);
        (water.shared.uniform(graph, "moment", &Moment { tick, drawn_step }))
            .read("even", states[0])
            .read("odd", states[1])
            .read("stamps", &water.buffers.stamps)
            .read("records", &water.buffers.records)
            .read("tracers", &carried.load.tracers)
            .read("drifts", &carried.load.drifts)
            .read("draughts", &carried.draughts);
        self.shown.version = FlowFields::new_version();
        let mut fields = self.shown.resume(graph);
        let (mut stale, mut groups) = (graph.resume(&self.stale), graph.resume(&self.groups));
        graph.clear("flow fields", &mut stale);
        (graph.pass("flow fields", "flow/fields::list_stale").with(&water.shared))
            .write("stale", &mut stale)
            .dispatch_2d(solver.grid.tiles());
        (graph.pass("flow fields", "flow/fields::count_stale"))
            .write("stale", &mut stale)
            .write("groups", &mut groups)
            .dispatch(UVec3::ONE);
        (graph.pass("flow fields", "flow/fields").with(&water.shared))
            .write("clock", &mut water.buffers.clock)
            .write("stale", &mut stale)
            .write("level", &mut fields.level)
            .write("current", &mut fields.current)
            .write("history", &mut fields.history)
            .dispatch_indirect(&groups);
        if carried.drifters > 0 {
            (graph.pass("flow fields", "flow/fields::drift").with(&water.shared))
                .write("clock", &mut water.buffers.clock)
                .write("drifts_now", &mut fields.drifters)
                .dispatch(UVec3::new(carried.drifters, 1, 1));
        }
    }
}
