//! The tiling noise volumes that clouds are carved and warped with.

use glam::UVec3;

use crate::graph::{Bake, Graph, Texture, TextureShape};

const DETAIL_SIZE: UVec3 = UVec3::new(128, 64, 64);
const EDDIES_SIZE: UVec3 = UVec3::splat(64);

/// Each is baked when a cloud first needs it.
#[derive(Default)]
pub(crate) struct State {
    detail: Bake<(), Texture>,
    eddies: Bake<(), Texture>,
}

impl State {
    /// Billows, tatters and fibres.
    pub(crate) fn detail(&mut self, graph: &mut Graph) -> Texture {
        self.detail.get(graph, (), |graph, ()| {
            bake(graph, "cloud detail", "volumetrics/noise::detail", DETAIL_SIZE)
        })
    }

    /// Three smooth fields and plain billows, which shapes are baked from.
    pub(crate) fn eddies(&mut self, graph: &mut Graph) -> Texture {
        self.eddies.get(graph, (), |graph, ()| {
            bake(graph, "cloud eddies", "volumetrics/noise::eddies", EDDIES_SIZE)
        })
    }
}

fn bake(graph: &mut Graph, name: &'static str, shader: &'static str, size: UVec3) -> Texture {
    let shape = TextureShape::volume(size, wgpu::TextureFormat::Rgba8Unorm);
    graph.cached(name, shape, (), |graph, noise| {
        graph.pass("cloud noise", shader).write("result", noise).dispatch(size);
    })
}
