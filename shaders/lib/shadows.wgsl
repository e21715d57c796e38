// The shadows of props and plants: cascaded shadow maps, a near and a far.

#import lib/frame

struct Shadows {
    near_from_relative: mat4x4f,
    far_from_relative: mat4x4f,
    // What the matrices are relative to.
    origin: vec3f,
    // Metres across a texel; 0 when there are no shadows.
    near_texel: f32,
    far_texel: f32,
}

const NEAR_CASCADE = 0;
const FAR_CASCADE = 1;

var<uniform> shadows: Shadows;
var shadow_maps: texture_depth_2d_array;
var shadow_sampler: sampler_comparison;

// How far a point of a map's clip space is from its middle: 1 at the edge.
fn toward_edge(clip: vec4f) -> f32 {
    return max(max(abs(clip.x), abs(clip.y)), abs(clip.z * 2.0 - 1.0));
}

// Percentage-closer filtering (Reeves et al. 1987), with two bilinear taps.
fn near_cascade_pcf(clip: vec4f) -> f32 {
    const TAP_TEXELS = vec2f(0.55, 0.3);
    let uv = uv_of_clip(clip);
    let reach = TAP_TEXELS / vec2f(textureDimensions(shadow_maps));
    return 0.5
        * (
            textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + reach, NEAR_CASCADE, clip.z)
                + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv - reach, NEAR_CASCADE, clip.z)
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
        visible = mix(
            1.0,
            textureSampleCompareLevel(shadow_maps, shadow_sampler, uv_of_clip(far), FAR_CASCADE, far.z),
            ramp_over(FAR_FADE, toward_edge(far)),
        );
    }
    if near_share > 0.0 {
        visible = mix(visible, near_cascade_pcf(near), near_share);
    }
    return visible;
}
