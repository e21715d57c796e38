//! The map of a town's streets, as `town/lib/streets.wgsl` reads it.

use glam::{UVec2, Vec2};

use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture, TextureShape};
use crate::world::{Shared, Town};

const MIPS: u32 = 6;

uniform! {
    #[derive(Default)]
    pub(super) struct StreetMapUniform {
        corner: Vec2,
        extent: Vec2,
        texel_size: f32,
        strength: f32,
    }
}

impl StreetMapUniform {
    pub(super) fn new(town: Option<&Town>, is_on: bool) -> Self {
        town.map(Town::streets).map_or_else(Self::default, |map| Self {
            corner: map.corner,
            extent: map.size.as_vec2() * map.texel_size,
            texel_size: map.texel_size,
            strength: is_on.into(),
        })
    }
}

pub(super) fn upload(graph: &mut Graph, town: &Shared<Town>) -> Texture {
    let map = town.streets();
    let shape = TextureShape::flat(map.size * UVec2::new(1, 2), wgpu::TextureFormat::Rgba8Unorm);
    let mut texture = graph.upload_texture("street map", shape.with_mips(MIPS), &map.texels);
    graph.mipmaps("street map", &mut texture);
    texture
}
