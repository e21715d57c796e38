// The tiling patterns that noise.wgsl bakes, a layer each.

#import lib/common

const NOISE_SIDE = 512.0; // texels

// Four unrelated fields about 0.5: broad, billowy, fine, and broad again.
const SMOOTH_NOISE = 0;
// These three hold slope along u and v about 0.5, height, and a tint.
const ROCK_NOISE = 1;
const SOIL_NOISE = 2;
const CANOPY_NOISE = 3;
// Foam lace, bubbles, caustics, and a broad field.
const WATER_NOISE = 4;
// Distance from the web's lines, their cover, and the fields of splashes and of streaks.
const TOON_PATTERNS = 5;
// Slope along u and v about 0.5, its square, and height.
const RIVER_RIPPLES = 6;
// Four fields about 0.5, of which the CPU has a copy: smooth, patchy, fine and ragged.
const LAND_NOISE = 7;
// Like rock, soil and canopy.
const GRAVEL_NOISE = 8;
const SAND_NOISE = 9;
const RIDGE_NOISE = 10;
// Billows, fine lumps, drops, and a sheet with holes. It does not tile.
const SPRAY_NOISE = 11;

var patterns: texture_2d_array<f32>;

fn pattern(layer: i32, uv: vec2f, lod: f32) -> vec4f {
    return textureSampleLevel(patterns, tiled, uv, layer, lod);
}

// A pattern that repeats every `tile` metres, filtered for a pixel `footprint` metres across.
fn pattern_at(layer: i32, place: vec2f, tile: f32, footprint: f32) -> vec4f {
    return pattern(layer, place / tile, brilinear_lod(log2(footprint * NOISE_SIDE / tile)));
}
