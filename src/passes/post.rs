//! From light to a picture: bloom, exposure, the tone curve, anti-aliasing and dithering.

use glam::{UVec2, Vec2};

use super::HALF;
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture, TextureShape};
use crate::shot::Shot;

/// A picture of this format gets linear light in place of the tone curve.
pub(crate) const LINEAR_FORMAT: wgpu::TextureFormat = HALF;

/// The share of all light that the lens spreads out.
const BLOOM_SHARE: f32 = 0.045;
const BLOOM_LEVELS: [&str; 4] = ["bloom", "bloom 2", "bloom 3", "bloom 4"];

/// A finished frame, before it is developed.
pub(crate) struct HdrFrame {
    pub light: Texture,
    pub gain: f32,
}

uniform! {
    pub(super) struct PostUniform {
        size: Vec2,
        gain: f32,
        bloom_share: f32,
        target_encodes: bool,
    }
}

pub(super) fn settings(frame: &HdrFrame, bloom_share: f32, picture: &Texture) -> PostUniform {
    PostUniform {
        size: picture.size().as_vec2(),
        gain: frame.gain,
        bloom_share,
        target_encodes: picture.shape.format.is_srgb(),
    }
}

pub(crate) fn develop(graph: &mut Graph, shot: &Shot, frame: &HdrFrame, picture: &mut Texture) {
    graph.section("lens");
    let light = &frame.light;
    let bloom = shot.effects.bloom.then(|| bloom(graph, light, shot.size));
    let post = settings(frame, if shot.effects.bloom { BLOOM_SHARE } else { 0.0 }, picture);
    let expose = |graph: &mut Graph, shader, target: &mut Texture| {
        let pass = graph.pass("tone map", shader).uniform("post", &post).read("source", light);
        pass.read_or_blank("bloom", bloom.as_ref()).target(target).draw_fullscreen();
    };
    if picture.shape.format == LINEAR_FORMAT {
        return expose(graph, "post::linear", picture);
    }

    let shape = TextureShape::flat(light.size(), wgpu::TextureFormat::Rgba8Unorm);
    let mut toned = graph.texture("toned", shape);
    expose(graph, "post::tone_map", &mut toned);
    let mut filter = |shader, source: &Texture, target: &mut Texture| {
        graph
            .pass("anti-aliasing", shader)
            .uniform("post", &post)
            .read("source", source)
            .target(target)
            .draw_fullscreen();
    };
    if !shot.quality.preset().fxaa {
        filter("post::resolve", &toned, picture);
    } else if light.size().x > picture.size().x {
        filter("post::resolve_antialiased", &toned, picture);
    } else {
        filter("post::antialiased", &toned, picture);
    }
}

/// Blurs ever wider down a pyramid, and sums its levels on the way back up.
fn bloom(graph: &mut Graph, light: &Texture, picture_size: UVec2) -> Texture {
    // Of a fixed height, so that the glow is as wide in any size of picture.
    let size = (picture_size.as_vec2() * 90.0 / picture_size.y as f32)
        .min(Vec2::splat(1024.0))
        .ceil()
        .as_uvec2();
    let mut levels: Vec<Texture> = Vec::new();
    for (level, name) in (0_u32..).zip(BLOOM_LEVELS) {
        let mut smaller =
            graph.texture(name, TextureShape::flat((size >> level).max(UVec2::ONE), HALF));
        graph
            .pass("bloom", "bloom::downsample")
            .read("source", levels.last().unwrap_or(light))
            .target(&mut smaller)
            .draw_fullscreen();
        levels.push(smaller);
    }
    let sum = levels.into_iter().rev().reduce(|smaller, mut larger| {
        graph
            .pass("bloom", "bloom::upsample")
            .read("source", &smaller)
            .over(&mut larger)
            .draw_fullscreen();
        larger
    });
    sum.expect("there is more than one level")
}
