//! The flow as it is seen. Its surface joins the lakes' and the ocean's in the water's G-buffer and
//! is shaded with them; here it is laid on the drawn ground and meshed.

mod inputs;
mod marks;
mod patches;
mod readback;
mod spray;
#[cfg(test)]
mod tests;

use glam::{DVec3, Vec2};
use inputs::Inputs;
pub(crate) use patches::Surface;
pub use readback::Probe;
pub(crate) use readback::{FloodReadback, drifters};

use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Buffer, Graph, Latest, Persistent, TextureShape};
use crate::passes::land::terrain::Terrain;
use crate::passes::{HALF, Stage, binds};
use crate::solver::FlowFields;

#[derive(Default)]
pub(crate) struct State {
    /// The flood on show, whatever has filled it.
    fields: Option<FlowFields>,
    readbacks: Latest<readback::Request, readback::Tile>,
    /// The world that it is of, and the last survey of the tiles.
    survey: Option<(u64, Persistent<Buffer>)>,
    /// By the version of the fields, and the ray.
    rays: Latest<(u64, [DVec3; 2]), readback::Hit>,
    marks: marks::State,
    patches: patches::State,
}

/// What `shaders/floodwater/lib` reads. A scene with no flow has one too, of blank maps.
pub(crate) struct Floodwater {
    pub readback: Option<FloodReadback>,
    pub surface: Option<Surface>,
    bindings: Bindings,
}
binds!(Floodwater);

uniform! {
    #[derive(Default)]
    struct FloodUniform {
        corner: Vec2,
        cell_size: Vec2,
        size: Vec2,
        speed: f32,
    }
}

impl State {
    /// Draws this flood from now on.
    pub(crate) fn show(&mut self, fields: Option<FlowFields>) {
        if fields.is_none() {
            (self.readbacks, self.rays, self.survey) = Default::default();
        }
        self.fields = fields;
    }

    /// The flood's fields, for any shader that imports `floodwater/lib/cells`.
    fn cells(&mut self, graph: &mut Graph, inputs: Inputs) -> Bindings {
        let fields = self.fields.as_ref().map(|fields| fields.resume(graph));
        let marks = self.marks.texture(graph, inputs);
        let flow = inputs.flow;
        let settings = flow.map_or_else(FloodUniform::default, |(flow, speed)| FloodUniform {
            corner: flow.grid.corner.as_vec2(),
            cell_size: flow.grid.cell_size.as_vec2(),
            size: flow.grid.size.as_vec2(),
            speed: speed as f32,
        });
        let mut bindings = Bindings::default();
        bindings
            .constant("HAS_FLOW", flow.is_some())
            .constant("HAS_WALLS", flow.is_some_and(|(flow, _)| !flow.walls.is_empty()))
            .uniform(graph, "flood", &settings)
            .read_or_blank("flow_level", fields.as_ref().map(|it| &it.level))
            .read_or_blank("flow_current", fields.as_ref().map(|it| &it.current))
            .read_or_blank("flow_history", fields.as_ref().map(|it| &it.history))
            .read_or_blank("flood_marks", marks.as_ref());
        bindings
    }
}

impl Floodwater {
    pub(crate) fn drape(
        graph: &mut Graph,
        stage: &Stage,
        inputs: Inputs,
        state: &mut State,
        terrain: &Terrain,
        readback: Option<FloodReadback>,
    ) -> Self {
        let mut bindings = state.cells(graph, inputs);
        let draped = readback.as_ref().map(|readback| {
            let shape = |format| TextureShape::flat(readback.grid.size, format);
            let mut slopes = graph.texture("flood shape", shape(HALF));
            let mut surface = graph.texture("flood surface", shape(wgpu::TextureFormat::Rg32Uint));
            let tiles = Vec::from_iter(readback.flooded_tiles().map(|(origin, _)| origin));
            (graph.pass("floodwater", "floodwater/drape").with(terrain).with(&bindings))
                .instances(&tiles)
                .target(&mut slopes)
                .target(&mut surface)
                .draw_quads(tiles.len() as u32);
            (slopes, surface)
        });
        bindings
            .read_or_blank("flood_shape", draped.as_ref().map(|it| &it.0))
            .read_or_blank("flood_surface", draped.as_ref().map(|it| &it.1));
        let surface =
            readback.as_ref().map(|it| Surface::new(graph, stage, &mut state.patches, it));
        Self { readback, surface, bindings }
    }
}
