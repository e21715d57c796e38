// The tiling patterns that noise.wgsl bakes.

#import lib/common

const NOISE_SIDE = 512.0;

// Four unrelated fields about 0.5: broad, billowy, fine, and broad again.
var smooth_noise: texture_2d<f32>;
// These three hold slope along u and v about 0.5, height, and a tint.
var rock_noise: texture_2d<f32>;
var soil_noise: texture_2d<f32>;
var canopy_noise: texture_2d<f32>;
// Foam lace, bubbles, caustics, and a broad field.
var water_noise: texture_2d<f32>;

// A pattern that repeats every `tile` metres, filtered for a pixel `footprint` metres across.
fn pattern_at(pattern: texture_2d<f32>, place: vec2f, tile: f32, footprint: f32) -> vec4f {
    return textureSampleLevel(pattern, tiled, place / tile, log2(footprint * NOISE_SIDE / tile));
}
