//! The frame, from top to bottom. Each effect takes those that it reads, so this is its diagram.

use super::aim::Aimed;
use crate::camera::{View, ViewKind};
use crate::graph::{Graph, Texture};
use crate::passes::Stage;
use crate::passes::atmosphere::air::{Air, Surfaces};
use crate::passes::atmosphere::cumulus::{self, Cumulus, Overhead};
use crate::passes::atmosphere::daylight;
use crate::passes::atmosphere::mist::{self, Mist};
use crate::passes::atmosphere::rain;
use crate::passes::atmosphere::rough_mirror;
use crate::passes::atmosphere::sky::{self, Sky};
use crate::passes::atmosphere::storm::{self, Storm};
use crate::passes::atmosphere::volumetrics::{self, CloudHistory};
use crate::passes::atmosphere::wetness::{self, Wetness};
use crate::passes::land::block::Block;
use crate::passes::land::dams::{self, Dams};
use crate::passes::land::gbuffer::{GBuffer, Solid};
use crate::passes::land::props::{self, Props};
use crate::passes::land::scatter::{self, Scatter};
use crate::passes::land::terrain::{self, Terrain};
use crate::passes::land::town::{self, Town};
use crate::passes::lighting::deferred::{self, ScreenSpace};
use crate::passes::lighting::environment::{self, Environment};
use crate::passes::lighting::illumination::Lighting;
use crate::passes::lighting::lights;
use crate::passes::lighting::shadows::{self, Casters, Shadows};
use crate::passes::lighting::ssr;
use crate::passes::noise::{self, Noise};
use crate::passes::post::aov::Nearest;
use crate::passes::post::depth_of_field;
use crate::passes::post::labels;
use crate::passes::post::map;
use crate::passes::post::taa::{Motion, MotionState, Movers, Temporal};
use crate::passes::post::tone_map;
use crate::passes::post::tone_map::HdrFrame;
use crate::passes::water::floodwater::{self, FloodReadback, Floodwater};
use crate::passes::water::spray;
use crate::passes::water::surface::{self, Floater, Hulls, MirrorImages, MirrorSurface, Water};
use crate::shot::Shot;
use crate::world::{Moment, TownSite};

/// All that outlives a frame. It only saves making things again, and none of it changes what `render` gives.
#[derive(Default)]
pub(super) struct State {
    pub daylight: daylight::State,
    pub noise: noise::State,
    sky: sky::State,
    cloud_noise: volumetrics::noise::State,
    storm: storm::State,
    cumulus: cumulus::State,
    pub terrain: terrain::State,
    pub floodwater: floodwater::State,
    pub water: surface::State,
    dams: dams::State,
    town: town::State,
    props: props::State,
    hulls: surface::HullState,
    scatter: scatter::State,
    mist: mist::State,
    shadows: shadows::State,
    wetness: wetness::State,
    environment: environment::State,
    /// Of cumulus, and of the storm.
    clouds: [CloudHistory; 2],
    map: map::State,
    pub post: tone_map::State,
    pub labels: labels::State,
}

/// What every view is drawn from.
struct Scenery<'a> {
    stage: &'a Stage<'a>,
    solids: [&'a dyn Solid; 6],
    water: &'a Water<'a>,
    props: &'a Props,
    mist: &'a Mist,
    air: Air<'a>,
    hulls: &'a Hulls,
    lighting: &'a Lighting<'a>,
    map: Option<map::Inputs<'a>>,
}

/// What the camera saw.
pub(super) struct Seen {
    pub frame: HdrFrame,
    pub nearest: Nearest,
    /// If it was asked for.
    pub temporal: Option<Temporal>,
}

/// With `motion`, it also traces what has moved since the last frame that had it.
pub(super) fn declare(
    graph: &mut Graph,
    state: &mut State,
    moment: &Moment,
    shot: &Shot,
    readback: Option<FloodReadback>,
    motion: Option<&mut MotionState>,
) -> Seen {
    graph.section("world");
    let stage = Stage::new(graph, &mut state.daylight, moment, shot);
    let noise = &Noise::bake(graph, &mut state.noise);
    let sky = &Sky::prepare(graph, &stage, moment.into(), &mut state.sky, noise);
    let storm = &Storm::prepare(
        graph,
        &stage,
        storm::Inputs::of(moment),
        &mut state.storm,
        &mut state.cloud_noise,
    );
    let stage = &stage.lit_by(storm.flash());
    let cumulus = Cumulus::prepare(
        graph,
        stage,
        &moment.keys.sky,
        &mut state.cumulus,
        &mut state.cloud_noise,
    );
    let cumulus = cumulus.as_ref();
    let (land, reach) =
        (terrain::Inputs::of(moment), scatter::tree_reach(stage, moment.keys.terrain.as_ref()));
    let terrain = &Terrain::prepare(graph, stage, land, &mut state.terrain, noise, reach);
    let floodwater = &Floodwater::drape(
        graph,
        stage,
        moment.world.into(),
        &mut state.floodwater,
        terrain,
        readback,
    );
    let water = &Water::prepare(graph, stage, moment.into(), &mut state.water, terrain, floodwater);
    let block = &Block { bounds: moment.cut_block(), terrain, water };
    let dams = &Dams::build(graph, dams::Inputs::of(moment, shot), &mut state.dams, terrain);
    let town = &Town::prepare(stage, TownSite::of(moment.world), &mut state.town, terrain);
    let props = &Props::place(graph, stage, moment.into(), &mut state.props, water);
    let hulls =
        &Hulls::float(graph, stage, moment.into(), &mut state.hulls, props.buoyancy.as_ref());
    let scatter =
        &Scatter::prepare(graph, stage, scatter::Inputs::of(moment), &mut state.scatter, terrain)
            .in_flood(floodwater);
    let mist = &Mist::prepare(graph, stage, moment.into(), &mut state.mist);

    let lamps = &props.lamps(graph, stage);
    let casters = Casters { terrain, plants: scatter, things: [dams, town, props], cumulus };
    let shadows = &Shadows::draw(graph, stage, &mut state.shadows, casters, storm, lamps);
    let roofs: [&dyn Solid; 4] = [terrain, dams, town, &props::Roofs(props)];
    let wetness = &Wetness::draw(graph, stage, &mut state.wetness, &roofs);
    let overhead = Overhead::prepare(graph, stage, sky, &mut state.cumulus, &mut state.cloud_noise);
    let air = Air { sky, cumulus, overhead: overhead.as_ref(), storm };
    let environment = &Environment::capture(graph, stage, &mut state.environment, air);
    let lighting = &Lighting { sky, storm, environment, lamps, terrain, shadows, wetness };

    let solids: [&dyn Solid; 6] = [terrain, block, dams, town, props, scatter];
    let map = map::Inputs::of(moment);
    let scenery = Scenery { stage, solids, water, props, mist, air, hulls, lighting, map };
    let mirrors =
        water.mirror_images(graph, stage, &mut state.water, |graph, surface, name, view| {
            scenery.mirror_view(graph, view, name, surface)
        });
    scenery.camera_view(graph, &mirrors, (&mut state.map, &mut state.clouds), motion)
}

/// As much of the frame as it takes to find how one thing lies on the waves.
pub(super) fn float(
    graph: &mut Graph,
    state: &mut State,
    aimed: &mut Aimed,
    floater: Floater,
) -> Option<Texture> {
    let moment = &aimed.moment;
    let stage = &Stage::new(graph, &mut state.daylight, moment, &aimed.shot).aside();
    let noise = &Noise::bake(graph, &mut state.noise);
    let (land, reach) =
        (terrain::Inputs::of(moment), scatter::tree_reach(stage, moment.keys.terrain.as_ref()));
    let terrain = &Terrain::prepare(graph, stage, land, &mut state.terrain, noise, reach);
    let floodwater = Floodwater::drape(
        graph,
        stage,
        moment.world.into(),
        &mut state.floodwater,
        terrain,
        aimed.readback.take(),
    );
    let pose = Water::prepare(graph, stage, moment.into(), &mut state.water, terrain, &floodwater)
        .float(graph, stage, &[floater]);
    aimed.readback = floodwater.readback;
    pose
}

impl Scenery<'_> {
    fn camera_view(
        &self,
        graph: &mut Graph,
        mirrors: &[MirrorImages],
        (map, clouds): (&mut map::State, &mut [CloudHistory; 2]),
        motion: Option<&mut MotionState>,
    ) -> Seen {
        graph.section("camera");
        let Self { stage, solids, water, props, lighting, .. } = *self;
        let view = &stage.main;

        let mut gbuffer = GBuffer::draw(graph, stage, view, &solids);
        let reflections = ssr::trace(graph, stage, &gbuffer, lighting);
        let water_gbuffer = water.draw_gbuffer(graph, stage, view, self.hulls, &mut gbuffer);
        let screen_space = ScreenSpace {
            water_gbuffer: water_gbuffer.as_ref(),
            reflections: reflections.as_ref(),
        };
        let land = deferred::shade(graph, stage, view, &gbuffer, lighting, water, screen_space);
        let lit = (water_gbuffer.as_ref())
            .map(|it| water.shade(graph, stage, view, lighting, (it, land.as_ref()), mirrors))
            .or(land);

        let depth = gbuffer.depth;
        let (mut light, cloud_depth) = self.air(
            graph,
            view,
            "light",
            lit.as_ref().map(|lit| (lit, &depth)),
            clouds.each_mut().map(Some),
        );
        let seen = map::Seen { lit: lit.as_ref(), water_gbuffer: water_gbuffer.as_ref() };
        map::draw(graph, stage, self.map.as_ref(), map, water, seen, &mut light);
        props.draw_glass(graph, stage, view, lighting, &depth, &mut light);
        if props.has_lights() {
            let depth = graph.is_written(&depth).then_some(&depth);
            lights::draw_bulbs(graph, stage, lighting, depth, &mut light);
        }
        spray::draw(
            graph,
            stage,
            lighting,
            (water, self.hulls),
            (lit.as_ref(), &depth),
            &mut light,
        );
        let steady = (motion.is_some() && rain::is_falling(stage)).then(|| {
            let mut steady = graph.texture("light without rain", light.shape);
            graph.copy("anti-aliasing", &light, &mut steady);
            steady
        });
        rain::draw(graph, stage, lighting, water, (lit.as_ref(), &depth), &mut light);
        let mut through_lens = |mut light| {
            water.submerge(
                graph,
                stage,
                (lighting, self.hulls),
                water_gbuffer.as_ref(),
                lit.as_ref(),
                &mut light,
            );
            water.draw_wireframe(graph, stage, &depth, &mut light);
            depth_of_field::blur(graph, stage, light)
        };
        let (steady, light) = (steady.map(&mut through_lens), through_lens(light));

        let depth = graph.is_written(&depth).then_some(depth);
        let temporal = motion.map(|state| {
            let [depth, water_gbuffer, cloud_depth] =
                [&depth, &water_gbuffer, &cloud_depth].map(Option::as_ref);
            let movers =
                Movers { props, water, storm: lighting.storm, depth, water_gbuffer, cloud_depth };
            Temporal { motion: Motion::trace(graph, stage, state, movers), steady }
        });
        Seen {
            frame: HdrFrame { light, gain: stage.exposure, is_smooth: false },
            nearest: Nearest { size: view.size, depth, water_gbuffer },
            temporal,
        }
    }

    /// The planar reflection in one water level, or the view through it. Only a reflection from above has air.
    fn mirror_view(
        &self,
        graph: &mut Graph,
        view: &View,
        name: &'static str,
        surface: MirrorSurface,
    ) -> Option<Texture> {
        let (lit, depth) = self.land(graph, view, name);
        let surfaces = lit.as_ref().map(|lit| (lit, &depth));
        let mut light = match (view.kind, surface) {
            (ViewKind::Refraction, _) | (_, MirrorSurface::FromBelow) => lit?,
            (_, MirrorSurface::Calm) => self.air(graph, view, name, surfaces, [None, None]).0,
            (_, MirrorSurface::Rough) => {
                rough_mirror::draw(graph, self.stage, (name, view), self.lighting, surfaces)
            }
        };
        self.props.draw_glass(graph, self.stage, view, self.lighting, &depth, &mut light);
        Some(light)
    }

    /// The light and the depth of a view whose only water is rivers.
    fn land(
        &self,
        graph: &mut Graph,
        view: &View,
        name: &'static str,
    ) -> (Option<Texture>, Texture) {
        graph.section(name);
        let Self { stage, solids, water, hulls, lighting, .. } = *self;
        let mut gbuffer = GBuffer::draw(graph, stage, view, &solids);
        let rivers = water.draw_gbuffer(graph, stage, view, hulls, &mut gbuffer);
        let screen_space = ScreenSpace { water_gbuffer: rivers.as_ref(), reflections: None };
        let land = deferred::shade(graph, stage, view, &gbuffer, lighting, water, screen_space);
        let lit = rivers
            .map(|it| water.shade(graph, stage, view, lighting, (&it, land.as_ref()), &[]))
            .or(land);
        lit.iter().for_each(|lit| graph.rename(lit, name));
        (lit, gbuffer.depth)
    }

    /// Sky, haze, mist, cumulus and the storm, around whatever has been lit: its light and its depth. Also
    /// gives the depth of the cloud.
    fn air(
        &self,
        graph: &mut Graph,
        view: &View,
        name: &'static str,
        lit: Option<(&Texture, &Texture)>,
        histories: [Option<&mut CloudHistory>; 2],
    ) -> (Texture, Option<Texture>) {
        let Self { stage, mist, air, lighting, .. } = *self;
        air.draw(graph, stage, (name, view), Some(Surfaces { lit, lighting, mist }), histories)
    }
}
