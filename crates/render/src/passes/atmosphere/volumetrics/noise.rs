//! The tiling noise volumes that clouds are carved and warped with.

use glam::UVec3;

use crate::graph::{Bake, Graph, Persistent, Texture, TextureShape};

const SIZE: UVec3 = UVec3::splat(64);

/// Each is baked when a cloud first needs it.
#[derive(Default)]
pub(crate) struct State {
    detail: Bake<(), Texture>,
    slopes: Bake<Persistent<Texture>, Texture>,
    eddies: Bake<(), Texture>,
}

impl State {
    /// Billows and wisps, and their slopes.
    pub(crate) fn detail(&mut self, graph: &mut Graph) -> (Texture, Texture) {
        let detail = self
            .detail
            .get(graph, (), |graph, ()| bake(graph, "cloud detail", "volumetrics/noise::detail"));
        let kept = graph.persist(&detail);
        let slopes = self.slopes.get(graph, kept, |graph, detail| {
            let detail = graph.resume(detail);
            let mut slopes = graph.texture("cloud detail slopes", detail.shape);
            let pass =
                graph.pass("cloud noise", "volumetrics/slopes").read("cloud_detail", &detail);
            pass.write("result", &mut slopes).dispatch(SIZE);
            slopes
        });
        (detail, slopes)
    }

    /// Three smooth fields, for domain warping.
    pub(crate) fn eddies(&mut self, graph: &mut Graph) -> Texture {
        self.eddies
            .get(graph, (), |graph, ()| bake(graph, "cloud eddies", "volumetrics/noise::eddies"))
    }
}

fn bake(graph: &mut Graph, name: &'static str, shader: &'static str) -> Texture {
    let shape = TextureShape::volume(SIZE, wgpu::TextureFormat::Rgba8Unorm);
    graph.cached(name, shape, (), |graph, noise| {
        graph.pass("cloud noise", shader).write("result", noise).dispatch(SIZE);
    })
}
