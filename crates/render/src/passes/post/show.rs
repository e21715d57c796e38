//! Shows one of the graph's textures in place of the picture.

use glam::{UVec2, Vec2};
use wgpu::TextureSampleType;

use crate::diagnostic::{Error, Result};
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Readback, Texture, TextureList, TextureShape};
use crate::passes::post::tone_map::{self, HdrFrame, LINEAR_FORMAT};

/// Textures that can always be asked for, and are black when the frame has no use for them.
const ALWAYS_SHOWABLE: [&str; 4] = ["reflection", "refraction", "ripples", "storm"];

uniform! {
    struct ProbeUniform {
        uv: Vec2,
        is_on: bool,
    }
}

/// With a `probe`, it also reads back the texel that lies at that place of the picture.
pub(crate) fn draw(
    graph: &mut Graph,
    name: &str,
    frame: &HdrFrame,
    picture: &mut Texture,
    probe: Option<Vec2>,
) -> Result<Option<Readback<[f32; 4]>>> {
    let texture = graph.find_texture(name).filter(|_| name != "picture");
    if texture.is_none() && !ALWAYS_SHOWABLE.contains(&name) {
        return Err(Error::new(format!(
            "this frame has no texture called {name:?}; it has: {}",
            names(&graph.texture_list()).join(", ")
        )));
    }
    let shader = match texture
        .as_ref()
        .map(|it| (it.shape.dimension, it.shape.format.sample_type(None, None)))
    {
        Some((wgpu::TextureDimension::D3, _)) => "show::volume",
        Some((_, Some(TextureSampleType::Uint))) => "show::packed",
        Some((_, Some(TextureSampleType::Depth))) => "show::depth",
        _ => "show::plain",
    };
    let draw = |graph: &mut Graph, uv: Option<Vec2>, target: &mut Texture| {
        graph
            .pass("show", shader)
            .uniform("post", &tone_map::settings(glam::Vec3::splat(frame.gain), 0.0, target))
            .with(Bindings::default().constant("TARGET_ENCODES", target.shape.format.is_srgb()))
            .uniform("probe", &ProbeUniform { uv: uv.unwrap_or_default(), is_on: uv.is_some() })
            .constant("LINEAR", target.shape.format == LINEAR_FORMAT)
            .read_or_blank("plain_source", texture.as_ref())
            .read_or_blank("packed_source", texture.as_ref())
            .read_or_blank("volume_source", texture.as_ref())
            .target(target)
            .draw_fullscreen();
    };
    draw(graph, None, picture);
    Ok(probe.map(|uv| {
        let shape = TextureShape::flat(UVec2::ONE, wgpu::TextureFormat::Rgba32Float);
        let mut texel = graph.texture("probe", shape);
        draw(graph, Some(uv), &mut texel);
        graph.read_later(&texel)
    }))
}

/// Of the textures that can be shown.
pub(crate) fn names(textures: &TextureList) -> Vec<String> {
    Vec::from_iter(textures.names().into_iter().filter(|name| name != "picture"))
}
