//! Where the rain lands: rings on water, and the *cover*, a depth map along the rain's direction
//! that tells drops, rings and wet ground where it cannot reach.

pub(super) mod ripples;

use super::gbuffer::{Solid, Target};
use super::{DEPTH, Stage, binds};
use crate::graph::{Bindings, Graph, TextureShape};

/// What `shaders/rain/lib` reads.
pub(crate) struct Wetness {
    bindings: Bindings,
}
binds!(Wetness);

impl Wetness {
    /// `roofs` is all that stops the rain.
    pub(crate) fn draw(graph: &mut Graph, stage: &Stage, roofs: &[&dyn Solid]) -> Self {
        graph.section("rain");
        let (rainfall, effects) = (&stage.rainfall, stage.shot.effects);
        let mut cover = graph.texture("rain cover", TextureShape::flat(rainfall.cover.size, DEPTH));
        if rainfall.rate > 0.0 && (effects.rain || effects.ripples || effects.wetness) {
            Target::Depth(&mut cover, 0).draw(graph, stage, &rainfall.cover, roofs);
        }
        let ripples = (rainfall.ripple_rate > 0.0).then(|| ripples::draw(graph, stage));
        let mut bindings = Bindings::default();
        bindings
            .constant("HAS_RAIN", stage.keys.rain.is_some())
            .read_or_blank("ripples", ripples.as_ref())
            .read_or_blank("rain_cover", Some(&cover).filter(|cover| graph.is_written(cover)));
        Self { bindings }
    }
}
