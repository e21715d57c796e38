//! Tiling patterns that ground, water and sky share, baked once.

pub(super) mod fields;

use glam::UVec2;

use crate::graph::{Bake, Bind, Bindings, Graph, Texture, TextureShape};

const SIZE: UVec2 = UVec2::splat(fields::SIDE as u32);
/// In the order of the layers that `lib/noise.wgsl` names.
const LAYERS: [&str; 12] = [
    "noise::smooth_fields",
    "noise::rock",
    "noise::soil",
    "noise::canopy",
    "noise::water",
    "toon/patterns",
    "rivers/ripples",
    "noise::land",
    "noise::gravel",
    "noise::sand",
    "noise::ridges",
    "noise::spray",
];

pub(crate) type State = Bake<(), Texture>;

/// What `lib/noise.wgsl` reads.
pub(crate) struct Noise(Texture);

impl Noise {
    pub(crate) fn bake(graph: &mut Graph, state: &mut State) -> Self {
        Self(state.get(graph, (), |graph, ()| patterns(graph)))
    }
}

impl Bind for Noise {
    fn bind(&self, bindings: &mut Bindings) {
        bindings.read("patterns", &self.0);
    }
}

fn patterns(graph: &mut Graph) -> Texture {
    let shape = TextureShape::flat(SIZE, wgpu::TextureFormat::Rgba8Unorm);
    let layered = shape.with_layers(LAYERS.len() as u32).with_mips(u32::MAX);
    let mut patterns = graph.cached("patterns", layered, (), |graph, patterns| {
        let land = graph.upload_texture("land fields", shape, &fields::TEXELS);
        let mut offered = Bindings::default();
        offered.read("land_fields", &land);
        for (layer, shader) in (0_u32..).zip(LAYERS) {
            let pass = graph.pass("noise", shader).constant("LAYER", layer).with(&offered);
            pass.write("pattern", patterns).dispatch_2d(SIZE);
        }
    });
    graph.mipmaps("noise", &mut patterns);
    patterns
}
