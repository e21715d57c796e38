// This frame's rain, and the depth map that tells where it cannot reach.

#import lib/shadows

struct Rain {
    cover_from_relative: mat4x4f,
    // What that matrix is relative to.
    cover_origin: vec3f,
    // Metres across a texel of the cover.
    cover_texel: f32,
    // The unit vector that drops travel along.
    fall: vec3f,
    // Metres that the cover's depth spans.
    cover_depth: f32,
    // Of four sizes of drop, in metres and in metres a second along `fall`.
    diameters: vec4f,
    speeds: vec4f,
    // How many drops, and how many droplets of splashes, are drawn.
    falling: u32,
    splashed: u32,
    // Millimetres an hour, or 0 while that effect is off.
    ripple_rate: f32,
    soaking_rate: f32,
    extinction_per_m: f32,
}

override HAS_RAIN: bool = false;

var<uniform> rain: Rain;
var rain_cover: texture_depth_2d;

const NO_COVER = 1e4;

fn cover_clip(position: vec3f) -> vec4f {
    return rain.cover_from_relative * vec4f(position - rain.cover_origin, 1.0);
}

// Metres that a drop here has left to fall: negative in shelter, and NO_COVER where nothing stops it.
fn fall_left(position: vec3f) -> f32 {
    let clip = cover_clip(position);
    let size = textureDimensions(rain_cover);
    let roof = textureLoad(rain_cover, min(vec2u(saturate(uv_of_clip(clip)) * vec2f(size)), size - 1u), 0);
    return select((clip.z - roof) * rain.cover_depth, NO_COVER, roof == 0.0 || toward_edge(clip) >= 1.0);
}

// The share of the rain that reaches a surface. Beyond the map, all of it does.
fn rain_reaching(position: vec3f, normal: vec3f) -> f32 {
    // Stepping off the surface keeps it from sheltering itself.
    let clip = cover_clip(position + (normal * 1.5 - rain.fall * 2.0) * rain.cover_texel);
    let inside = ramp(0.98, 0.8, toward_edge(clip));
    if inside == 0.0 {
        return 1.0;
    }
    return mix(1.0, textureSampleCompareLevel(rain_cover, nearer, uv_of_clip(clip), clip.z), inside);
}
