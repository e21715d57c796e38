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
// How billowy and how tattered the cloud is, the share of the sky that it sees, and the code of its distance.
var cumulus_shape: texture_3d<f32>;

// Metres. It fits the layer's tile a whole number of times.
const DETAIL_TILE = vec3f(2500.0, 1250.0, 1250.0);
const DETAIL_DEPTHS_M = vec3f(330.0, 600.0, 0.0);
// The most that the base hangs below its level.
const SAG_M = 60.0;

fn extinction() -> f32 {
    return 0.05;
}

fn shape_at(p: vec3f) -> vec4f {
    const MARGIN = 0.5 / 32.0;
    let up = clamp((p.y - CUMULUS_HEIGHTS.x) * (1.0 / (CUMULUS_HEIGHTS.y - CUMULUS_HEIGHTS.x)), MARGIN, 1.0 - MARGIN);
    let level = p.xz * (1.0 / CUMULUS_TILE);
    let texel = textureSampleLevel(cumulus_shape, tiled, vec3f(level.x, up, level.y), 0.0);
    return vec4f(texel.rgb, distance_of_code(texel.a));
}

fn shape_distance(p: vec3f) -> f32 {
    return max(shape_at(p).w, -p.y);
}

fn clearance_at(p: vec3f) -> f32 {
    let shape = shape_at(p);
    return max(shape.w - detail_reach(shape.rgb * DETAIL_DEPTHS_M), -p.y - SAG_M);
}

// Vapour condenses at one height, so the base is cut level after the detail is carved.
fn cloud_at(p: vec3f, is_fine: bool) -> Cloud {
    const LEAST_SOFTNESS_M = 8.0;
    const TATTERS_SOFTNESS_M = 170.0;
    const BASE_SHARPNESS = 2.0;
    const BASE_RELIEF = 0.3;
    let shape = shape_at(p);
    let softness = LEAST_SOFTNESS_M + TATTERS_SOFTNESS_M * shape.g;
    let place = p * (1.0 / DETAIL_TILE) - UP * cumulus.rise;
    let cloud = carve(shape.w, shape.rgb * DETAIL_DEPTHS_M, softness, place, is_fine);
    let base = (cloud.carved * BASE_RELIEF - p.y) * BASE_SHARPNESS;
    return Cloud(max(cloud.distance, base), max(cloud.clearance, -p.y - SAG_M), softness, cloud.carved);
}
