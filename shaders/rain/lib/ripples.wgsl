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

// The same on deep water, where rings spread farther than on a puddle.
fn rain_ripples(place: vec2f, footprint: f32) -> vec3f {
    const SPREAD = 1.7;
    const STEEPENING = vec3f(1.5, 1.5, 1.0);
    if !HAS_RAIN || frame.rain.ripple_rate == 0.0 {
        return vec3f(0.0);
    }
    return open_ripples(place / SPREAD, footprint / SPREAD) * STEEPENING;
}

// What rings add to the water's reflectance. Their true flanks are far steeper than the tile can hold, and it is
// those, turned away from the eye, that catch a dull sky.
fn ring_sheen(rings: vec3f, ray: vec3f) -> f32 {
    const FLANK_SLOPES = vec2f(0.04, 0.28);
    const FLANK_REFLECTANCE = 0.42;
    const FACING_WEIGHT = 0.3;
    let away = mix(length(rings.xy), -dot(rings.xy, ray.xz), FACING_WEIGHT);
    return ramp_over(FLANK_SLOPES, away) * FLANK_REFLECTANCE;
}
