//! The flow as it is seen. Its surface joins the lakes' and the ocean's in the water's G-buffer and
//! is shaded with them; here it is laid on the drawn ground and meshed.

mod marks;
mod patches;
mod soundings;
mod spray;
#[cfg(test)]
mod tests;

use std::time::Duration;

use glam::{DVec2, Vec2};
pub(crate) use patches::Surface;
pub use soundings::Sounding;
pub(crate) use soundings::Soundings;

use crate::diagnostic::Result;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Runtime, TextureShape};
use crate::passes::land::terrain::Terrain;
use crate::passes::{HALF, Stage, binds};
use crate::shot::Shot;
use crate::solver::{FlowMoment, Simulation};
use crate::world::{Moment, World};

#[derive(Default)]
pub(crate) struct State {
    pub simulation: Simulation,
    marks: marks::State,
    patches: patches::State,
}

/// What `shaders/floodwater/lib` reads. A scene with no flow has one too, of blank maps.
pub(crate) struct Floodwater {
    pub soundings: Option<Soundings>,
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
    /// Runs the flow toward the shot's time, for about `budget` at most. Gives the time reached.
    pub(crate) fn seek(
        &mut self,
        runtime: &mut Runtime,
        world: &World,
        shot: &Shot,
        budget: Option<Duration>,
    ) -> Result<f64> {
        let drifters = &soundings::drifters(world);
        let moment = FlowMoment { time: shot.time, events: &shot.flow_events, drifters };
        self.simulation.seek(runtime, world, moment, budget)
    }

    /// Brings the flow to the shot's time, and moves the props that float on it. It runs graphs of
    /// its own and waits for them, so it comes before the frame's.
    pub(crate) fn advance(
        &mut self,
        runtime: &mut Runtime,
        moment: &mut Moment,
        shot: &Shot,
    ) -> Result<Option<Soundings>> {
        self.seek(runtime, moment.world, shot, None)?;
        soundings::take(runtime, self, moment, shot)
    }

    /// The water at a place as `seek` left it, if the flow has data there.
    pub(crate) fn sound(
        &mut self,
        runtime: &mut Runtime,
        world: &World,
        place: DVec2,
    ) -> Result<Option<Sounding>> {
        soundings::at(runtime, self, world, place)
    }

    /// The solver's fields, for any shader that imports `floodwater/lib/cells`.
    fn cells(&mut self, graph: &mut Graph, world: &World) -> Bindings {
        let (fields, marks) = (self.simulation.fields(graph), self.marks.texture(graph, world));
        let flow = world.flow.as_ref().zip(world.scene.keys.flow.as_ref());
        let settings = flow.map_or_else(FloodUniform::default, |(flow, keys)| FloodUniform {
            corner: flow.grid.corner.as_vec2(),
            cell_size: flow.grid.cell_size.as_vec2(),
            size: flow.grid.size.as_vec2(),
            speed: keys.speed as f32,
        });
        let mut bindings = Bindings::default();
        bindings
            .constant("HAS_FLOW", flow.is_some())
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
        state: &mut State,
        terrain: &Terrain,
        soundings: Option<Soundings>,
    ) -> Self {
        let mut bindings = state.cells(graph, stage.world);
        let draped = soundings.as_ref().map(|soundings| {
            let shape = |format| TextureShape::flat(soundings.grid.size, format);
            let mut slopes = graph.texture("flood shape", shape(HALF));
            let mut surface = graph.texture("flood surface", shape(wgpu::TextureFormat::Rg32Uint));
            let tiles = Vec::from_iter(soundings.flooded_tiles().map(|(origin, _)| origin));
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
            soundings.as_ref().map(|it| Surface::new(graph, stage, &mut state.patches, it));
        Self { soundings, surface, bindings }
    }
}
