// The shadows of props and plants: cascaded shadow maps, a near and a far; and those of cumulus and of lamps.

#import cumulus/lib/layer
#import lib/frame

struct Shadows {
    near_from_relative: mat4x4f,
    far_from_relative: mat4x4f,
    // What the matrices are relative to.
    origin: vec3f,
    // Metres across a texel; 0 when there are no shadows.
    near_texel: f32,
    far_texel: f32,
    cumulus_origin: vec3f,
    under_cumulus: u32,
    // For each of the maps after the sun's: its matrix; its lamp's number, or -1; how dark its shadows are;
    // and metres across a texel, which for a spot is at a metre from it.
    lamp_from_relative: array<mat4x4f, 4>,
    lamp_numbers: vec4f,
    lamp_strengths: vec4f,
    lamp_texels: vec4f,
}

const NEAR_CASCADE = 0;
const FAR_CASCADE = 1;

override HAS_CUMULUS: bool;

var<uniform> shadows: Shadows;
var cumulus_shadow: texture_2d<f32>;
var shadow_maps: texture_depth_2d_array;
var shadow_sampler: sampler_comparison;

// How far a point of a map's clip space is from its middle: 1 at the edge.
fn toward_edge(clip: vec4f) -> f32 {
    return max(max(abs(clip.x), abs(clip.y)), abs(clip.z * 2.0 - 1.0));
}

fn shadow_tap(clip: vec4f, cascade: i32, texels: vec2f) -> f32 {
    let uv = uv_of_clip(clip) + texels / vec2f(textureDimensions(shadow_maps));
    return textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, cascade, clip.z);
}

// Percentage-closer filtering (Reeves et al. 1987). Four taps smooth the steps out of an edge, which can then be
// drawn sharper than a texel.
fn cascade_pcf(clip: vec4f, cascade: i32) -> f32 {
    const TAP_TEXELS = vec2f(0.55, 0.3);
    const EDGE = vec2f(0.12, 0.88);
    if !FINE_FILTERING && cascade == FAR_CASCADE {
        return shadow_tap(clip, cascade, vec2f(0.0));
    }
    let pair = 0.5 * (shadow_tap(clip, cascade, TAP_TEXELS) + shadow_tap(clip, cascade, -TAP_TEXELS));
    if !FINE_FILTERING {
        return pair;
    }
    let square_to = vec2f(-TAP_TEXELS.y, TAP_TEXELS.x);
    return ramp_over(
        EDGE, 0.5 * pair + 0.25 * (shadow_tap(clip, cascade, square_to) + shadow_tap(clip, cascade, -square_to)),
    );
}

fn shadow_map_visibility(position: vec3f, normal: vec3f) -> f32 {
    const BIAS_TEXELS = 1.5;
    const NEAR_FADE = vec2f(0.98, 0.85);
    const FAR_FADE = vec2f(0.98, 0.8);
    if shadows.near_texel == 0.0 {
        return 1.0;
    }
    // Normal offset bias: stepping off the surface keeps it from shadowing itself.
    let lift = normal * BIAS_TEXELS + frame.toward_sun;
    let near = shadows.near_from_relative * vec4f(position - shadows.origin + lift * shadows.near_texel, 1.0);
    let far = shadows.far_from_relative * vec4f(position - shadows.origin + lift * shadows.far_texel, 1.0);
    let near_share = ramp_over(NEAR_FADE, toward_edge(near));
    var visible = 1.0;
    if near_share < 1.0 && toward_edge(far) < 1.0 {
        visible = mix(1.0, cascade_pcf(far, FAR_CASCADE), ramp_over(FAR_FADE, toward_edge(far)));
    }
    if near_share > 0.0 {
        visible = mix(visible, cascade_pcf(near, NEAR_CASCADE), near_share);
    }
    return visible;
}

fn cumulus_visibility(position: vec3f) -> f32 {
    const EMERGING_M = vec2f(-250.0, 250.0);
    if !HAS_CUMULUS {
        return 1.0;
    }
    let p = position - shadows.cumulus_origin;
    let beam = textureSampleLevel(cumulus_shadow, tiled, beam_place(p, frame.toward_sun), 0.0);
    let lit = mix(beam.x, 1.0, ramp_over(EMERGING_M, p.y - beam.y * CUMULUS_HEIGHTS.y));
    return select(1.0, lit, shadows.under_cumulus == 1u);
}

// `toward` points at the lamp of this number.
fn lamp_visibility(number: u32, position: vec3f, normal: vec3f, toward: vec3f) -> f32 {
    const BIAS_TEXELS = 1.5;
    const FADE = vec2f(1.0, 0.88);
    let is_its = vec4f(shadows.lamp_numbers == vec4f(f32(number)));
    if all(is_its == vec4f(0.0)) {
        return 1.0;
    }
    let slot = u32(dot(is_its, vec4f(0.0, 1.0, 2.0, 3.0)));
    let matrix = shadows.lamp_from_relative[slot];
    let unbiased = matrix * vec4f(position - shadows.origin, 1.0);
    let texel = dot(is_its, shadows.lamp_texels) * unbiased.w;
    let biased = unbiased + matrix * vec4f((normal * BIAS_TEXELS + toward) * texel, 0.0);
    let clip = biased / max(biased.w, 1e-4);
    let lit = textureSampleCompareLevel(
        shadow_maps, shadow_sampler, uv_of_clip(vec4f(clip.xyz, 1.0)), 2u + slot, clip.z,
    );
    let inside = ramp_over(FADE, max(abs(clip.x), abs(clip.y))) * f32(biased.w > 0.0 && clip.z > 0.0);
    return mix(1.0, lit, inside * dot(is_its, shadows.lamp_strengths));
}
