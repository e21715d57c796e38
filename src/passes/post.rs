//! From light to a picture: bloom, exposure, the tone curve, anti-aliasing and dithering.

use glam::{UVec2, Vec2};

use super::HALF;
use crate::diagnostic::{Error, Result};
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture, TextureShape};
use crate::shot::{Quality, Shot};

/// A picture of this format gets linear light in place of the tone curve.
pub(crate) const LINEAR_FORMAT: wgpu::TextureFormat = HALF;

/// Textures that can always be asked for, and are black when the frame has no use for them.
const ALWAYS_SHOWABLE: [&str; 4] = ["reflection", "refraction", "ripples", "storm"];
/// The share of all light that the lens spreads out.
const BLOOM_SHARE: f32 = 0.045;
const BLOOM_LEVELS: u32 = 4;

/// A finished frame, before it is developed.
pub(crate) struct Exposure {
    pub light: Texture,
    pub gain: f32,
}

uniform! {
    struct PostUniform {
        size: Vec2,
        gain: f32,
        bloom_share: f32,
        target_encodes: bool,
    }
}

fn settings(exposure: &Exposure, bloom_share: f32, picture: &Texture) -> PostUniform {
    PostUniform {
        size: picture.size().as_vec2(),
        gain: exposure.gain,
        bloom_share,
        target_encodes: picture.shape.format.is_srgb(),
    }
}

pub(crate) fn develop(graph: &mut Graph, shot: &Shot, exposure: &Exposure, picture: &mut Texture) {
    let light = &exposure.light;
    let bloom = shot.effects.bloom.then(|| bloom(graph, light, shot.size));
    let post = settings(exposure, if shot.effects.bloom { BLOOM_SHARE } else { 0.0 }, picture);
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
    if shot.quality == Quality::Reference {
        filter("post::resolve", &toned, picture);
    } else if light.size().x > picture.size().x {
        filter("post::resolve_smoothed", &toned, picture);
    } else {
        filter("post::smoothed", &toned, picture);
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
    for level in 0..BLOOM_LEVELS {
        let mut smaller =
            graph.texture("bloom", TextureShape::flat((size >> level).max(UVec2::ONE), HALF));
        graph
            .pass("bloom", "bloom::shrink")
            .read("source", levels.last().unwrap_or(light))
            .target(&mut smaller)
            .draw_fullscreen();
        levels.push(smaller);
    }
    let sum = levels.into_iter().rev().reduce(|smaller, mut larger| {
        graph
            .pass("bloom", "bloom::spread")
            .read("source", &smaller)
            .over(&mut larger)
            .draw_fullscreen();
        larger
    });
    sum.expect("there is more than one level")
}

/// Fills the picture with one of the graph's textures.
pub(crate) fn show(
    graph: &mut Graph,
    name: &str,
    exposure: &Exposure,
    picture: &mut Texture,
) -> Result<()> {
    let texture = graph.find_texture(name).filter(|_| name != "picture");
    if texture.is_none() && !ALWAYS_SHOWABLE.contains(&name) {
        let mut names = graph.texture_names();
        names.retain(|name| *name != "picture");
        return Err(Error::new(format!(
            "this frame has no texture called {name:?}; it has: {}",
            names.join(", ")
        )));
    }
    let shader = match texture.as_ref().map(|texture| texture.shape) {
        Some(shape) if shape.dimension == wgpu::TextureDimension::D3 => "show::volume",
        Some(shape)
            if shape.format.sample_type(None, None) == Some(wgpu::TextureSampleType::Uint) =>
        {
            "show::packed"
        }
        _ => "show::plain",
    };
    graph
        .pass("show", shader)
        .uniform("post", &settings(exposure, 0.0, picture))
        .constant("LINEAR", picture.shape.format == LINEAR_FORMAT)
        .read_or_blank("plain_source", texture.as_ref())
        .read_or_blank("packed_source", texture.as_ref())
        .read_or_blank("volume_source", texture.as_ref())
        .target(picture)
        .draw_fullscreen();
    Ok(())
}
