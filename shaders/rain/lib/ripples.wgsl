// Rain rings, as water and puddles read them.

#import rain/lib/settings

const RIPPLE_TILE_M = 3.0;

// Slope along x and z, and the square of the slope.
var ripples: texture_2d<f32>;

// Their slope along x and z, and the slope variance of those too small for the pixel.
fn open_ripples(place: vec2f, footprint: f32) -> vec3f {
    const BENDS_PER_M = vec2f(0.043, 0.037);
    const BEND_TILES = 1.6;
    // A slow bend keeps the tiles from lining up.
    let bend = abs(fract(place.yx * BENDS_PER_M) - 0.5);
    let uv = place / RIPPLE_TILE_M + bend * bend * (3.0 - 4.0 * bend) * BEND_TILES;
    let lod = log2(footprint * f32(textureDimensions(ripples).x) / RIPPLE_TILE_M);
    let texel = textureSampleLevel(ripples, tiled, uv, brilinear_lod(lod)).xyz;
    return vec3f(texel.xy, max(texel.z - dot(texel.xy, texel.xy), 0.0));
}

// The same, but for none in shelter.
fn rain_ripples(position: vec3f, footprint: f32) -> vec3f {
    if !HAS_RAIN || frame.rain.ripple_rate == 0.0 {
        return vec3f(0.0);
    }
    return open_ripples(position.xz, footprint) * rain_visibility(position, UP);
}
