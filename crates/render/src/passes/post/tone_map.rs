//! From light to a picture: bloom, exposure, white balance, the user's own pass, the tone curve,
//! the grade, anti-aliasing and dithering.

use glam::{UVec2, UVec3, Vec2, Vec3};
use half::f16;

use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Bindings, Graph, Texture, TextureShape};
use crate::import::Lut;
use crate::passes::HALF;
use crate::scene::Picture;
use crate::shaders::USER_PASS;
use crate::shot::Shot;
use crate::world::{Moment, Shared};

/// A picture of this format gets linear light in place of the tone curve.
pub(crate) const LINEAR_FORMAT: wgpu::TextureFormat = HALF;

/// The share of all light that the lens spreads out.
const BLOOM_SHARE: f32 = 0.045;
const BLOOM_LEVELS: [&str; 4] = ["bloom", "bloom 2", "bloom 3", "bloom 4"];

/// A finished frame, before post-processing.
pub(crate) struct HdrFrame {
    pub light: Texture,
    pub gain: f32,
    /// Whether it has samples enough that its edges need no FXAA.
    pub is_smooth: bool,
}

pub(crate) type State = Bake<Shared<Lut>, Texture>;

uniform! {
    pub(crate) struct PostUniform {
        gain: Vec3,
        bloom_share: f32,
        size: Vec2,
    }
}

uniform! {
    struct UserUniform {
        size: Vec2,
        time: f32,
        near: f32,
    }
}

pub(crate) fn settings(gain: Vec3, bloom_share: f32, picture: &Texture) -> PostUniform {
    PostUniform { gain, bloom_share, size: picture.size().as_vec2() }
}

/// The gains that make a black body of the picture's temperature as white as daylight, and no brighter.
pub(crate) fn white_balance(keys: &Picture) -> Vec3 {
    /// Planck's second constant over the wavelengths of sRGB's primaries: 611, 549 and 464 nm.
    const KELVIN: Vec3 = Vec3::new(23_548.0, 26_207.0, 31_008.0);
    const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
    keys.temperature.map_or(Vec3::ONE, |temperature| {
        let gains = (KELVIN / temperature).map(f32::exp_m1)
            / (KELVIN / Picture::NEUTRAL_KELVIN).map(f32::exp_m1);
        gains / gains.dot(LUMINANCE)
    })
}

/// `depth` is the camera's, for the user's pass.
pub(crate) fn post_process(
    graph: &mut Graph,
    state: &mut State,
    (moment, shot): (&Moment, &Shot),
    (frame, depth): (&HdrFrame, Option<&Texture>),
    picture: &mut Texture,
) {
    graph.section("lens");
    let world = moment.world;
    let size = frame.light.size();
    let bloom = shot.effects.bloom.then(|| bloom(graph, &frame.light, shot.size));
    let gain = white_balance(&moment.keys.picture) * frame.gain;
    let mut shared = Bindings::default();
    shared
        .read_or_blank("lut", state.get_if(graph, world.lut.clone(), upload_lut).as_ref())
        .constant("HAS_LUT", world.lut.is_some())
        .constant("TARGET_ENCODES", picture.shape.format.is_srgb())
        .read_or_blank("bloom", bloom.as_ref());
    let inputs_of = |graph: &mut Graph, post: &PostUniform, source: &Texture| {
        let mut inputs = shared.clone();
        inputs.uniform(graph, "post", post).read("source", source);
        inputs
    };
    let mut post = settings(gain, if bloom.is_some() { BLOOM_SHARE } else { 0.0 }, picture);
    let mut inputs = inputs_of(graph, &post, &frame.light);
    if world.post.is_some() {
        let edited = users_pass(graph, shot, &inputs, depth, size.max(shot.size));
        post = settings(Vec3::ONE, 0.0, picture);
        inputs = inputs_of(graph, &post, &edited);
    }
    let size = if world.post.is_some() { size.max(shot.size) } else { size };

    let draw = |graph: &mut Graph, name, shader, inputs: &Bindings, target: &mut Texture| {
        graph.pass(name, shader).with(inputs).target(target).draw_fullscreen();
    };
    let is_larger = size.x > picture.size().x;
    if picture.shape.format == LINEAR_FORMAT {
        return draw(graph, "tone map", "post::linear", &inputs, picture);
    } else if frame.is_smooth && !is_larger {
        return draw(graph, "tone map", "post::finished", &inputs, picture);
    }
    let mut toned =
        graph.texture("toned", TextureShape::flat(size, wgpu::TextureFormat::Rgba8Unorm));
    draw(graph, "tone map", "post::tone_map", &inputs, &mut toned);
    let shader = match (shot.quality.preset().fxaa && !frame.is_smooth, is_larger) {
        (false, _) => "post::resolve",
        (true, true) => "post::resolve_antialiased",
        (true, false) => "post::antialiased",
    };
    let inputs = inputs_of(graph, &post, &toned);
    draw(graph, "anti-aliasing", shader, &inputs, picture);
}

fn users_pass(
    graph: &mut Graph,
    shot: &Shot,
    inputs: &Bindings,
    depth: Option<&Texture>,
    size: UVec2,
) -> Texture {
    let [mut exposed, mut edited] =
        ["exposed", "post"].map(|name| graph.texture(name, TextureShape::flat(size, HALF)));
    graph.pass("post", "post::exposed_light").with(inputs).target(&mut exposed).draw_fullscreen();
    let settings = UserUniform {
        size: shot.size.as_vec2(),
        time: shot.time as f32,
        near: View::distance_of_depth(1.0),
    };
    (graph.pass("post", USER_PASS).uniform("eyewall_user", &settings))
        .read("eyewall_picture", &exposed)
        .read_or_blank("eyewall_depth", depth)
        .target(&mut edited)
        .draw_fullscreen();
    edited
}

fn upload_lut(graph: &mut Graph, lut: &Shared<Lut>) -> Texture {
    let texels = lut.colors.iter().map(|color| {
        color.clamp(Vec3::splat(-1e4), Vec3::splat(1e4)).extend(1.0).to_array().map(f16::from_f32)
    });
    graph.upload_texture(
        "lut",
        TextureShape::volume(UVec3::splat(lut.side), HALF),
        &Vec::from_iter(texels),
    )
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
