//! Where the rain lands: rings on water, and the *shelter map*, a depth map along the rain's direction
//! that tells drops, rings and wet ground where it cannot reach.

pub(crate) mod ripples;

use glam::{Mat4, Vec3};

use crate::graph::{Bindings, Graph, TextureShape};
use crate::passes::land::gbuffer::{Solid, Target};
use crate::passes::{Amortised, DEPTH, Schedule, Stage, binds};

#[derive(Default)]
pub(crate) struct State {
    shelter: Amortised,
    /// What that was drawn through.
    view: Option<Mat4>,
}

/// What `shaders/rain/lib` reads.
pub(crate) struct Wetness {
    bindings: Bindings,
}
binds!(Wetness);

impl Wetness {
    /// `roofs` is all that stops the rain.
    pub(crate) fn draw(
        graph: &mut Graph,
        stage: &Stage,
        state: &mut State,
        roofs: &[&dyn Solid],
    ) -> Self {
        graph.section("rain");
        let (rainfall, effects) = (&stage.rainfall, stage.shot.effects);
        let is_needed = rainfall.rate > 0.0 && (effects.rain || effects.ripples || effects.wetness);
        let view = is_needed.then(|| rainfall.shelter.clip_from(Vec3::ZERO));
        if std::mem::replace(&mut state.view, view) != view {
            state.shelter.forget(graph);
        }
        let shelter = state.shelter.get_if(graph, stage, Schedule::RAIN_COVER, |graph| {
            let mut shelter =
                graph.texture("rain shelter", TextureShape::flat(rainfall.shelter.size, DEPTH));
            if is_needed {
                Target::Depth(&mut shelter, 0).draw(graph, stage, &rainfall.shelter, roofs);
            }
            graph.is_written(&shelter).then_some(shelter)
        });
        let ripples = (rainfall.ripple_rate > 0.0).then(|| ripples::draw(graph, stage));
        let mut bindings = Bindings::default();
        bindings
            .constant("HAS_RAIN", stage.weather.has_rain())
            .read_or_blank("ripples", ripples.as_ref())
            .read_or_blank("rain_shelter", shelter.as_ref());
        Self { bindings }
    }
}
