// The splashes along a river's banks, in the strip that lies on the water and the one that stands.

#import rivers/lib/ribbon
#import toon/lib/paint

// Metres from the root of a strip to its tip.
fn splash_size(width: f32) -> f32 {
    return 0.34 * pow(width, 0.7);
}

// Above 0 in the foam. `out` runs from 0 at the bank to 1 at the strip's other edge. Two layers of
// drops scroll at speeds of 1 to 1.4, and each pulses across the strip at a rate of its own.
fn splash_field(seconds: f32, width: f32, out: f32, side: f32, pixel: f32) -> f32 {
    let size = splash_size(width);
    let tiles_per_second = 0.11 / size;
    let along = seconds * tiles_per_second + side * 0.31;
    let pulses = 1.0 + 0.15 * sin(TAU * vec2f(cycle(0.9), cycle(1.3)) + along * vec2f(7.0, 11.0));
    let lod = log2(pixel / size * 0.11 * NOISE_SIDE);
    let slow = pattern(TOON_PATTERNS, vec2f(out * 0.11 * pulses.x, along - cycle(tiles_per_second)), lod).b;
    let fast = pattern(TOON_PATTERNS, vec2f(out * 0.11 * pulses.y + 0.4, along - cycle(tiles_per_second * 1.4)), lod).b;
    return (slow + fast) * 0.8 - 0.3 - out;
}
