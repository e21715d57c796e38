//! The frame, from top to bottom. Each effect takes those that it reads, so this is its diagram.

use crate::camera::View;
use crate::graph::{Graph, Texture};
use crate::passes::aov::Nearest;
use crate::passes::block::Block;
use crate::passes::dams::{self, Dams};
use crate::passes::deferred::{self, ScreenSpace};
use crate::passes::environment::Environment;
use crate::passes::floodwater::{self, Floodwater, Soundings};
use crate::passes::gbuffer::{GBuffer, Solid};
use crate::passes::lighting::Lighting;
use crate::passes::noise::{self, Noise};
use crate::passes::post::HdrFrame;
use crate::passes::props::{self, Props};
use crate::passes::rivers::{self, Rivers};
use crate::passes::scatter::{self, Scatter};
use crate::passes::shadows::Shadows;
use crate::passes::sky::{self, Sky};
use crate::passes::storm::{self, Storm};
use crate::passes::terrain::{self, Terrain};
use crate::passes::water::{self, Mirror, MirrorImages, Water};
use crate::passes::wetness::Wetness;
use crate::passes::{Stage, daylight, haze, rain, ssr};
use crate::shot::Shot;
use crate::world::Moment;

/// All that outlives a frame. None of it changes the picture; it only saves making things again.
#[derive(Default)]
pub(super) struct State {
    daylight: daylight::State,
    noise: noise::State,
    sky: sky::State,
    storm: storm::State,
    terrain: terrain::State,
    pub floodwater: floodwater::State,
    water: water::State,
    rivers: rivers::State,
    dams: dams::State,
    props: props::State,
    scatter: scatter::State,
}

/// What every view is drawn from.
struct Scenery<'a> {
    stage: &'a Stage<'a>,
    solids: [&'a dyn Solid; 5],
    floodwater: &'a Floodwater,
    water: &'a Water,
    rivers: &'a Rivers,
    lighting: &'a Lighting<'a>,
}

pub(super) fn declare(
    graph: &mut Graph,
    state: &mut State,
    moment: &Moment,
    shot: &Shot,
    soundings: Option<Soundings>,
) -> (HdrFrame, Nearest) {
    graph.section("world");
    let stage = &Stage::new(graph, &mut state.daylight, moment, shot);
    let noise = &Noise::bake(graph, &mut state.noise);
    let sky = &Sky::prepare(graph, stage, &mut state.sky, noise);
    let storm = &Storm::prepare(graph, stage, &mut state.storm);
    let terrain =
        &Terrain::prepare(graph, stage, &mut state.terrain, noise, scatter::tree_reach(stage));
    let floodwater = &Floodwater::drape(graph, stage, &mut state.floodwater, terrain, soundings);
    let water = &Water::prepare(graph, stage, &mut state.water, terrain, floodwater);
    let rivers = &Rivers::prepare(graph, stage, &mut state.rivers, water);
    let block = &Block { terrain, water };
    let dams = &Dams::build(graph, stage, &mut state.dams, terrain);
    let props = &Props::place(graph, stage, &mut state.props, water);
    let scatter = &Scatter::sow(graph, stage, &mut state.scatter, terrain);

    let lamps = &props.lamps(graph, stage);
    let shadows = &Shadows::draw(graph, stage, &[scatter, dams, props]);
    let wetness = &Wetness::draw(graph, stage, &[terrain, dams, props]);
    let environment = &Environment::capture(graph, stage, sky, storm);
    let lighting = &Lighting { sky, storm, environment, lamps, terrain, shadows, wetness };

    let solids: [&dyn Solid; 5] = [terrain, block, dams, props, scatter];
    let scenery = Scenery { stage, solids, floodwater, water, rivers, lighting };
    let mirrors =
        Vec::from_iter(water.mirrors.iter().map(|mirror| scenery.mirror_views(graph, mirror)));
    scenery.camera_view(graph, &mirrors)
}

impl Scenery<'_> {
    fn camera_view(&self, graph: &mut Graph, mirrors: &[MirrorImages]) -> (HdrFrame, Nearest) {
        graph.section("camera");
        let Self { stage, solids, floodwater, water, rivers, lighting } = *self;
        let view = &stage.main;

        let mut gbuffer = GBuffer::draw(graph, stage, view, &solids);
        let reflections = ssr::trace(graph, stage, &gbuffer, lighting);
        let water_gbuffer = water.draw_gbuffer(graph, stage, floodwater, &mut gbuffer);
        let screen_space = ScreenSpace {
            water_gbuffer: water_gbuffer.as_ref(),
            reflections: reflections.as_ref(),
        };
        let land = deferred::shade(graph, stage, view, &gbuffer, lighting, water, screen_space);
        let still = water_gbuffer
            .as_ref()
            .map(|it| water.shade(graph, stage, lighting, it, land.as_ref(), mirrors));
        let (lit, ribbons) = rivers.draw(graph, stage, view, lighting, &mut gbuffer, [land, still]);

        let depth = gbuffer.depth;
        let mut light = self.air(graph, view, "light", lit.as_ref().map(|lit| (lit, &depth)));
        rivers.draw_spray(graph, stage, lighting, &depth, lit.as_ref(), &mut light);
        floodwater::draw_spray(
            graph,
            stage,
            lighting,
            (floodwater, water),
            (lit.as_ref(), &depth),
            &mut light,
        );
        rain::draw(graph, stage, lighting, water, &depth, &mut light);
        light = water.submerge(graph, stage, lighting, water_gbuffer.as_ref(), lit.as_ref(), light);
        water.draw_wireframe(graph, stage, floodwater, &depth, &mut light);

        let depth = graph.is_written(&depth).then_some(depth);
        (
            HdrFrame { light, gain: stage.exposure },
            Nearest { size: view.size, depth, water_gbuffer, rivers: ribbons },
        )
    }

    /// The planar reflection of one water level, and the view through it.
    fn mirror_views(&self, graph: &mut Graph, mirror: &Mirror) -> MirrorImages {
        let reflection = mirror.reflection.and_then(|(name, view)| {
            let (lit, depth) = self.land(graph, &view, name);
            let lit_land = lit.as_ref().map(|lit| (lit, &depth));
            if mirror.from_below { lit } else { Some(self.air(graph, &view, name, lit_land)) }
        });
        let refraction = mirror.refraction.and_then(|(name, view)| self.land(graph, &view, name).0);
        MirrorImages { reflection, refraction }
    }

    /// The light and the depth of a view that has no still water in it.
    fn land(
        &self,
        graph: &mut Graph,
        view: &View,
        name: &'static str,
    ) -> (Option<Texture>, Texture) {
        graph.section(name);
        let Self { stage, solids, water, rivers, lighting, .. } = *self;
        let mut gbuffer = GBuffer::draw(graph, stage, view, &solids);
        let land =
            deferred::shade(graph, stage, view, &gbuffer, lighting, water, ScreenSpace::default());
        let (lit, _) = rivers.draw(graph, stage, view, lighting, &mut gbuffer, [land, None]);
        lit.iter().for_each(|lit| graph.rename(lit, name));
        (lit, gbuffer.depth)
    }

    /// Sky, haze and the storm, around whatever has been lit: its light and its depth.
    fn air(
        &self,
        graph: &mut Graph,
        view: &View,
        name: &'static str,
        lit: Option<(&Texture, &Texture)>,
    ) -> Texture {
        let Self { stage, lighting, .. } = *self;
        let mut light = lighting.sky.draw(graph, stage, view, name, lit.map(|(_, depth)| depth));
        if let Some(lit) = lit {
            haze::draw(graph, stage, view, lighting, lit, &mut light);
        }
        lighting.storm.draw(graph, stage, view, lighting.sky, light)
    }
}
