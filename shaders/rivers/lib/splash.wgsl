// The splashes along a river's banks, in the strip that lies on the water and the one that stands.

#import rivers/lib/ribbon
#import toon/lib/paint

// Metres from the root of a strip to its tip.
fn splash_size(width: f32) -> f32 {
    const SIZE_AT_A_METRE_WIDE = 0.34;
    const GROWTH_EXPONENT = 0.7;
    return SIZE_AT_A_METRE_WIDE * pow(max(width, 0.0), GROWTH_EXPONENT);
}

// Above 0 in the foam. `out` runs from 0 at the bank to 1 at the strip's other edge. Two layers of
// drops scroll at speeds of 1 to 1.4, and each pulses across the strip at a rate of its own.
fn splash_field(seconds: f32, width: f32, out: f32, side: f32, pixel: f32) -> f32 {
    const TILES_ACROSS = 0.11;
    const PULSE = 0.15;
    const SLOW_PULSE_HZ = 0.9;
    const FAST_PULSE_HZ = 1.3;
    const PULSE_RAD_PER_TILE = vec2f(7.0, 11.0);
    const FAST_PACE = 1.4;
    const DROP_GAIN = 0.8;
    const DROP_THRESHOLD = 0.3;
    let size = splash_size(width);
    let tiles_per_second = TILES_ACROSS / size;
    let along = seconds * tiles_per_second + side * 0.31;
    let pulses = 1.0
        + PULSE * sin(TAU * vec2f(cycle(SLOW_PULSE_HZ), cycle(FAST_PULSE_HZ)) + along * PULSE_RAD_PER_TILE);
    let lod = log2(pixel / size * TILES_ACROSS * NOISE_SIDE);
    let slow = pattern(TOON_PATTERNS, vec2f(out * TILES_ACROSS * pulses.x, along - cycle(tiles_per_second)), lod).b;
    let fast = pattern(
        TOON_PATTERNS, vec2f(out * TILES_ACROSS * pulses.y + 0.4, along - cycle(tiles_per_second * FAST_PACE)), lod,
    ).b;
    return (slow + fast) * DROP_GAIN - DROP_THRESHOLD - out;
}
