// This frame's rain, and the depth map that tells where it cannot reach.

#import lib/shadows

override HAS_RAIN: bool;

var rain_shelter: texture_depth_2d;

const NO_SHELTER_M = 1e4;

fn shelter_clip(position: vec3f) -> vec4f {
    return frame.rain.shelter_from_relative * vec4f(position - frame.rain.shelter_origin, 1.0);
}

// Metres that a drop here has left to fall: negative in shelter, and NO_SHELTER_M where nothing stops it.
fn fall_left(position: vec3f) -> f32 {
    let clip = shelter_clip(position);
    let size = textureDimensions(rain_shelter);
    let roof = textureLoad(rain_shelter, min(vec2u(saturate(uv_of_clip(clip)) * vec2f(size)), size - 1u), 0);
    return select((clip.z - roof) * frame.rain.shelter_depth, NO_SHELTER_M, roof == 0.0 || toward_edge(clip) >= 1.0);
}

// The share of the rain that reaches a surface. Beyond the map, all of it does.
fn rain_visibility(position: vec3f, normal: vec3f) -> f32 {
    const NORMAL_BIAS_TEXELS = 1.5;
    const EDGE_FADE = vec2f(0.98, 0.8);
    // Stepping off the surface keeps it from sheltering itself.
    let bias = normal * NORMAL_BIAS_TEXELS - frame.rain.fall * 2.0;
    let clip = shelter_clip(position + bias * frame.rain.shelter_texel);
    let inside = ramp_over(EDGE_FADE, toward_edge(clip));
    if inside == 0.0 {
        return 1.0;
    }
    return mix(1.0, textureSampleCompareLevel(rain_shelter, shadow_sampler, uv_of_clip(clip), clip.z), inside);
}
