// Runs the user's own pass. What it offers is in docs/light-and-lens.md; its other names begin with `eyewall`, so that
// none of the user's can clash with them.

#import user/lib/post

struct EyewallUser {
    size: vec2f,
    time: f32,
    near: f32,
}

var<uniform> eyewall_user: EyewallUser;
var eyewall_picture: texture_2d<f32>;
var eyewall_depth: texture_depth_2d;
var clamped: sampler;

var<private> time: f32;
var<private> size: vec2f;

fn picture(uv: vec2f) -> vec3f {
    return textureSampleLevel(eyewall_picture, clamped, uv, 0.0).rgb;
}

fn depth(uv: vec2f) -> f32 {
    let last = textureDimensions(eyewall_depth) - 1u;
    let nearness = textureLoad(eyewall_depth, min(vec2u(saturate(uv) * vec2f(last + 1u)), last), 0);
    return eyewall_user.near / max(nearness, eyewall_user.near * 1e-9);
}

struct EyewallPixel {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn eyewall_vertex(@builtin(vertex_index) index: u32) -> EyewallPixel {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return EyewallPixel(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

@fragment
fn eyewall(pixel: EyewallPixel) -> @location(0) vec4f {
    time = eyewall_user.time;
    size = eyewall_user.size;
    let light = post(pixel.uv);
    // What is not a number fails the comparison, and is black.
    return vec4f(select(vec3f(0.0), min(light, vec3f(65000.0)), light > vec3f(0.0)), 1.0);
}
