//! Screen-space reflections, for wet and level ground.

use crate::graph::{Graph, Texture, TextureShape};
use crate::passes::land::gbuffer::GBuffer;
use crate::passes::lighting::illumination::Lighting;
use crate::passes::{HALF, Stage};

/// What the wet ground mirrors of the camera's `gbuffer`, with how far that can be trusted in alpha.
pub(crate) fn trace(
    graph: &mut Graph,
    stage: &Stage,
    gbuffer: &GBuffer,
    lighting: &Lighting,
) -> Option<Texture> {
    let is_wanted = stage.rainfall.soaking_rate > 0.0 && stage.shot.effects.reflection;
    (is_wanted && graph.is_written(&gbuffer.packed)).then(|| {
        let shape = TextureShape::flat(stage.scaled_size(stage.quality.rain.ssr_scale), HALF);
        let mut reflections = graph.texture("ssr", shape);
        let pass = stage.pass(graph, &stage.main, "ssr", "ssr").with(lighting);
        pass.read("gbuffer", &gbuffer.packed).target(&mut reflections).draw_fullscreen();
        reflections
    })
}
