// The broad noise that shapes are baked from.

#import lib/common

var cloud_eddies: texture_3d<f32>;

// Three fields from about -1 to 1. There are four eddies across a tile.
fn eddy_at(place: vec3f) -> vec3f {
    return textureSampleLevel(cloud_eddies, tiled, place, 0.0).rgb * 2.0 - 1.0;
}

// Negative on a billow's head and positive in a crease. There are five across a tile.
fn billow_at(place: vec3f) -> f32 {
    const MEAN = 0.36;
    return textureSampleLevel(cloud_eddies, tiled, place, 0.0).a - MEAN;
}

// The quadratic smooth minimum (Quilez 2013).
fn smooth_min(a: f32, b: f32, reach: f32) -> f32 {
    return min(a, b) - square(saturate(1.0 - abs(a - b) / reach)) * reach * 0.25;
}
