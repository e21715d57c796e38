//! Motion vectors: where in the last frame each pixel's ground, prop, wave or cloud was.

use glam::Vec2;

use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Persistent, Texture, TextureShape};
use crate::passes::atmosphere::cumulus::Cumulus;
use crate::passes::atmosphere::storm::Storm;
use crate::passes::atmosphere::volumetrics::Drift;
use crate::passes::land::props::{self, Props};
use crate::passes::water::surface::Water;
use crate::passes::{HALF, PingPong, Stage, lasting};

/// Across a longer leap in time, nothing is where its motion says.
const LONGEST_STEP_SECONDS: f64 = 0.6;

uniform! {
    struct MotionUniform {
        jitter: Vec2,
        seconds: f32,
    }
}

/// What is kept of the last frame.
#[derive(Default)]
pub(crate) struct State {
    last: Option<Last>,
    pub vectors: PingPong,
    waves: Option<Persistent<Texture>>,
    props: props::Trail,
}

#[derive(Clone, Copy)]
struct Last {
    view: View,
    time: f64,
    drift: Drift,
    flash: f32,
}

/// What the camera's view drew that can move.
pub(crate) struct Movers<'a> {
    pub props: &'a Props,
    pub water: &'a Water<'a>,
    pub storm: &'a Storm<'a>,
    pub depth: Option<&'a Texture>,
    pub water_gbuffer: Option<&'a Texture>,
    pub cloud_depth: Option<&'a Texture>,
}

pub(crate) struct Motion {
    /// For each block of 2x2 pixels: in xy, the pixels to where it was; in z, the share of the usual
    /// history that suits it.
    pub(super) vectors: Texture,
    /// The most frames for which the light has stayed the same.
    pub(super) steady_frames: f32,
}

impl Motion {
    pub(crate) fn trace(
        graph: &mut Graph,
        stage: &Stage,
        state: &mut State,
        movers: Movers,
    ) -> Self {
        let (view, time) = (&stage.main, stage.shot.time);
        let drift =
            if movers.storm.is_drawn() { movers.storm.drift() } else { Cumulus::drift(stage) };
        let now = Last { view: stage.unjittered, time, drift, flash: movers.storm.flash() };
        let last =
            state.last.replace(now).filter(|last| (time - last.time).abs() < LONGEST_STEP_SECONDS);
        // A flash comes and goes with no history at all, so none of its light is late or left over.
        let steady_frames = match last.map(|last| (last.flash, now.flash)) {
            Some((0.0, 0.0)) => f32::MAX,
            Some((before, flash)) if flash > 0.0 && flash <= before => flash / before,
            _ => 0.0,
        };
        let last = last.unwrap_or(now);
        let seconds = (time - last.time) as f32;
        let settings = MotionUniform { jitter: stage.shot.sample.jitter, seconds };
        let reprojection = drift.back_to(view, (&last.view, last.drift), seconds);
        let mut inputs = Bindings::default();
        inputs.uniform(graph, "reprojection", &reprojection);

        let prop_motion =
            movers.props.draw_motion(graph, stage, (&mut state.props, &inputs), movers.depth);
        let waves = movers.water.displacement.as_ref();
        let mut last_waves =
            waves.map(|it| lasting(graph, &mut state.waves, "last waves", it.shape.with_mips(1)));
        let shape = TextureShape::flat((view.size + 1) / 2, HALF);
        let (last_vectors, mut vectors) = state.vectors.swap(graph, "motion", shape);
        inputs
            .read_or_blank("last_motion", last_vectors.as_ref())
            .read_or_blank("depth", movers.depth)
            .read_or_blank("water_gbuffer", movers.water_gbuffer)
            .read_or_blank("cloud_depth", movers.cloud_depth)
            .read_or_blank("prop_motion", prop_motion.as_ref())
            .read_or_blank("last_wave_displacement", last_waves.as_ref())
            .constant("HAS_MOVING_PROPS", prop_motion.is_some())
            .constant("HAS_CLOUD", stage.weather.has_storm() || stage.weather.has_cumulus());
        let pass = stage
            .pass(graph, view, "motion vectors", "taa/motion")
            .with(movers.water)
            .with(movers.water.floodwater)
            .with(movers.water.terrain)
            .with(&inputs);
        pass.uniform("motion", &settings).target(&mut vectors).draw_fullscreen();
        if let Some((waves, last_waves)) = waves.zip(last_waves.as_mut()) {
            graph.copy("motion vectors", waves, last_waves);
        }
        Self { vectors, steady_frames }
    }
}
