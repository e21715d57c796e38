//! Tiling patterns that ground, water and sky share, baked once.

use glam::UVec2;

use super::Stage;
use super::terrain::fields;
use crate::graph::{Graph, TextureShape};

const SIZE: UVec2 = UVec2::splat(fields::SIDE as u32);
/// In the order of the layers that `lib/noise.wgsl` names.
const LAYERS: [&str; 11] = [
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
];

pub(crate) fn share(graph: &mut Graph, stage: &mut Stage) {
    let patterns = graph.baked("patterns", (), |graph| {
        let shape = TextureShape::flat(SIZE, wgpu::TextureFormat::Rgba8Unorm);
        let land = graph.upload_texture("land fields", shape, &fields::TEXELS);
        let mut patterns =
            graph.texture("patterns", shape.with_layers(LAYERS.len() as u32).with_mips(u32::MAX));
        for (layer, shader) in (0_u32..).zip(LAYERS) {
            graph
                .pass("noise", shader)
                .constant("LAYER", layer)
                .read("land_fields", &land)
                .write("pattern", &mut patterns)
                .dispatch_2d(SIZE);
        }
        graph.mipmaps("noise", &mut patterns);
        patterns
    });
    stage.shared.read("patterns", &patterns);
}
