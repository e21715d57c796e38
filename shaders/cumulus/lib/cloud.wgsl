// Cumulus as a signed distance: the baked clouds, carved by the detail noise as that rises through them.

#import cumulus/lib/layer
#import volumetrics/lib/density
#import volumetrics/lib/detail

struct Cumulus {
    // The world position of the layer's origin.
    origin: vec3f,
    // The share of its tile that the detail has risen.
    rise: f32,
}

var<uniform> cumulus: Cumulus;
// The outward normal, and the code of the distance.
var cumulus_shape: texture_3d<f32>;

// Metres. It fits the layer's tile a whole number of times.
const DETAIL_TILE = 1250.0;
const FINE_SCALE = 4.0;
// The most that detail moves the surface outward.
const DETAIL_REACH = 150.0;

fn extinction() -> f32 {
    return 0.028;
}

fn shape_at(p: vec3f) -> vec4f {
    let margin = 0.5 / f32(textureDimensions(cumulus_shape).y);
    let up = clamp((p.y - CUMULUS_HEIGHTS.x) / (CUMULUS_HEIGHTS.y - CUMULUS_HEIGHTS.x), margin, 1.0 - margin);
    let texel = textureSampleLevel(cumulus_shape, tiled, vec3f(p.x / CUMULUS_TILE, up, p.z / CUMULUS_TILE), 0.0);
    return vec4f(texel.xyz * 2.0 - 1.0, distance_of_code(texel.a));
}

fn shape_distance(p: vec3f) -> f32 {
    return shape_at(p).w;
}

// 0 along the base, which is level and frayed, and 1 in the boiling heads.
fn crispness(height: f32) -> f32 {
    const HEIGHTS_M = vec2f(0.0, 380.0);
    return ramp_over(HEIGHTS_M, height);
}

// How deeply billows and wisps are carved.
fn carved_depths(height: f32) -> vec2f {
    const AT_BASE_M = vec2f(70.0, 230.0);
    const IN_HEADS_M = vec2f(230.0, 95.0);
    return mix(AT_BASE_M, IN_HEADS_M, crispness(height));
}

const FINE_SHARE = 0.36;

fn detail_place(p: vec3f) -> vec3f {
    return p / DETAIL_TILE - UP * cumulus.rise;
}

fn coarse_carving(p: vec3f) -> f32 {
    return dot(detail_at(detail_place(p)), carved_depths(p.y));
}

fn carving(p: vec3f) -> f32 {
    if !FINE_DETAIL {
        return coarse_carving(p);
    }
    return coarse_carving(p) + dot(detail_at(detail_place(p).zxy * FINE_SCALE), carved_depths(p.y)) * FINE_SHARE;
}

fn cloud_distance(p: vec3f) -> f32 {
    return shape_distance(p) + carving(p);
}

// How far beneath its surface the cloud reaches full density.
fn softness(height: f32) -> f32 {
    const SOFTNESS_M = vec2f(150.0, 40.0);
    return mix_over(SOFTNESS_M, crispness(height));
}
