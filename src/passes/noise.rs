//! Tiling patterns that ground, water and sky share, baked once.

use glam::UVec2;

use super::Stage;
use crate::graph::{Graph, TextureShape};

const SIDE: u32 = 512;

/// Shares the textures that `lib/noise.wgsl` describes.
pub(crate) fn share(graph: &mut Graph, stage: &mut Stage) {
    let patterns = [
        ("smooth_noise", "noise::smooth_fields"),
        ("rock_noise", "noise::rock"),
        ("soil_noise", "noise::soil"),
        ("canopy_noise", "noise::canopy"),
        ("water_noise", "noise::water"),
    ];
    for (name, shader) in patterns {
        let pattern = graph.baked(name, (), |graph| {
            let shape = TextureShape::flat(UVec2::splat(SIDE), wgpu::TextureFormat::Rgba8Unorm);
            let mut pattern = graph.texture(name, shape.with_mips(u32::MAX));
            graph.pass("noise", shader).write("pattern", &mut pattern).dispatch(shape.size);
            graph.mipmaps("noise", &mut pattern);
            pattern
        });
        stage.shared.read(name, &pattern);
    }
}
