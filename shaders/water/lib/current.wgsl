// The look of running water, in a flood or a river: its waves, its foam and its mud.

#import lib/noise
#import water/lib/settings

const BOIL_TILE_M = 52.0;
const BOIL_PERIOD_S = 1.8;

// The running water at one pixel.
struct Stream {
    // Metres a simulated second.
    velocity: vec2f,
    // Simulated seconds for each second of the scene.
    time_scale: f32,
    foam: f32,
    slope: vec2f,
    mud: f32,
    // The size of its patterns, against those of a great flood.
    scale: f32,
    // How much longer they last than that flood's.
    persistence: f32,
    // Of the grid that it was simulated on, or 0.
    cell: f32,
}

// What a flow map needs to know of a place.
struct Advection {
    place: vec2f,
    // Metres a second of the scene.
    velocity: vec2f,
    footprint: f32,
    // Keeps places from starting over together. It needs no fetch, so vertices and pixels agree on it.
    phase: f32,
    persistence: f32,
}

fn advection_at(place: vec2f, velocity: vec2f, footprint: f32) -> Advection {
    const RAD_PER_M = vec4f(0.041, 0.023, -0.019, 0.037);
    let phase = dot(fast_sin(vec2f(dot(place, RAD_PER_M.xy), dot(place, RAD_PER_M.zw))), vec2f(0.4));
    return Advection(place, velocity, footprint, phase, 1.0);
}

fn advection_of(stream: Stream, place: vec2f, footprint: f32) -> Advection {
    let per_m = 1.0 / stream.scale;
    var at = advection_at(place * per_m, stream.velocity * stream.time_scale * per_m, footprint * per_m);
    at.persistence = stream.persistence;
    return at;
}

// A pattern that the current carries: a flow map, whose two phases each fade as they start over (Vlachos 2010).
// The blend keeps its contrast (Heitz and Neyret 2018).
fn advected(layer: i32, at: Advection, tile: f32, period: f32) -> vec4f {
    const LONGEST_TRAVEL_TILES = 0.5;
    const SECOND_PHASE_TILES = vec2f(0.37, 0.61);
    var travel = at.velocity * period / tile;
    travel *= at.persistence * inverseSqrt(1.0 + dot(travel, travel) / square(LONGEST_TRAVEL_TILES));
    let phases = fract(cycle(1.0 / (period * at.persistence)) + at.phase + vec2f(0.0, 0.5)) - 0.5;
    let lod = brilinear_lod(log2(at.footprint * NOISE_SIDE / tile));
    let first = pattern(layer, at.place / tile - travel * phases.x, lod);
    let second = pattern(layer, at.place / tile - travel * phases.y + SECOND_PHASE_TILES, lod);
    let weights = normalize(abs(phases.yx) + 1e-4);
    return 0.5 + (first - 0.5) * weights.x + (second - 0.5) * weights.y;
}

// From 0, where it is slack, to 1 in a torrent.
fn turbulence(velocity: vec2f, foam: f32) -> f32 {
    const TORRENT_M_PER_S = 9.0;
    const FOAM_SHARE = 0.45;
    return saturate(length(velocity) / TORRENT_M_PER_S * (1.0 - FOAM_SHARE) + foam * foam * FOAM_SHARE);
}

// Metres by which eddies too small for the grid heave the surface.
fn boil_height(velocity: vec2f, depth: f32, foam: f32) -> f32 {
    const TALLEST_M = 2.4;
    const HEIGHT_PER_DEPTH = 0.7;
    return min(TALLEST_M * square(turbulence(velocity, foam)), HEIGHT_PER_DEPTH * depth);
}

// Slope along x and z, and height, each about 0.
fn boils(at: Advection) -> vec3f {
    return advected(RIVER_RIPPLES, at, BOIL_TILE_M, BOIL_PERIOD_S).xyw * 2.0 - 1.0;
}

struct Riffles {
    slope: vec2f,
    // Without the finest.
    broad_slope: vec2f,
    variance: f32,
    // About 0: high on crests.
    crest: f32,
}

// Fast water is rough, and slack water is a mirror.
fn riffles_at(at: Advection, stream: Stream) -> Riffles {
    const STIRRING_M_PER_S = 1.5;
    const RIPPLE_TILE_M = 11.3;
    const RIPPLE_PERIOD_S = 0.55;
    const RIPPLE_SLOPES = vec2f(0.16, 0.36);
    const BOIL_SLOPES = vec2f(0.05, 0.6);
    const PATTERN_VARIANCE = 0.12;
    const UNSEEN_TILES = vec2f(0.01, 0.15);
    // By Froude similarity, a small stream is as rough as a large one that runs faster.
    let velocity = stream.velocity * inverseSqrt(stream.scale);
    let stirred = 1.0 - exp(-length(velocity) / STIRRING_M_PER_S);
    if stirred < 0.01 {
        return Riffles(stream.slope, stream.slope, 0.0, 0.0);
    }
    let rough = turbulence(velocity, stream.foam);
    let gains = stirred * vec2f(mix_over(BOIL_SLOPES, rough), mix_over(RIPPLE_SLOPES, rough));
    let broad = boils(at);
    let fine = advected(RIVER_RIPPLES, at, RIPPLE_TILE_M, RIPPLE_PERIOD_S) * 2.0 - 1.0;
    let unseen = vec2f(
        ramp_over(UNSEEN_TILES, at.footprint / BOIL_TILE_M), ramp_over(UNSEEN_TILES, at.footprint / RIPPLE_TILE_M),
    );
    let broad_slope = stream.slope + broad.xy * gains.x;
    return Riffles(
        broad_slope + fine.xy * gains.y,
        broad_slope,
        dot(unseen + 0.1, gains * gains) * PATTERN_VARIANCE,
        broad.z + 0.35 * fine.w,
    );
}

// The share of a pixel under the foam that the current carries, and how bright that is.
fn carried_foam(at: Advection, stream: Stream, riffles: Riffles) -> vec2f {
    const LACE_TILE_M = 21.0;
    const LACE_PERIOD_S = 0.8;
    const FROTH_TILE_M = 6.1;
    const FROTH_PERIOD_S = 0.3;
    const FROTH_SHARE = 0.55;
    const STREAK_TILE_CELLS = 26.0;
    const LEAST_STREAK_TILE_M = 60.0;
    const STREAK_PERIOD_S = 4.2;
    const STREAK_TILES = 0.035;
    const STREAKING_M_PER_S = 2.0;
    const STREAK_CONTRAST = 2.0;
    const CREST_FOAM = 0.42;
    const LACE_THRESHOLD = vec2f(0.8, 0.06); // from no foam to solid
    const SHARPEST_EDGE = 0.1;
    const BLURRED_EDGE = 0.3;
    const BLURRED_TILES = 0.05;
    const ONSET = vec2f(0.02, 0.25);
    const FILM_OPACITY = vec2f(0.2, 1.0);
    const THIN_BRIGHTNESS = 0.72;
    if stream.foam < ONSET.x {
        return vec2f(0.0, 1.0);
    }
    // Streaks are noise summed along the current: a line integral convolution (Cabral and Leedom 1993).
    let tile = max(STREAK_TILE_CELLS * stream.cell, LEAST_STREAK_TILE_M);
    let along = stream.velocity / (length(stream.velocity) + STREAKING_M_PER_S) * tile * STREAK_TILES;
    var streaks = 0.0;
    for (var tap = -1.0; tap <= 1.0; tap += 1.0) {
        var tapped = at;
        tapped.place += along * tap;
        tapped.persistence = 1.0;
        let noise = advected(SMOOTH_NOISE, tapped, tile, STREAK_PERIOD_S);
        streaks += (noise.b + 0.5 * noise.g - 0.75) / 3.0;
    }
    let amount = saturate(
        stream.foam + (streaks * STREAK_CONTRAST + riffles.crest * CREST_FOAM) * sqrt(stream.foam),
    );
    let lace = advected(WATER_NOISE, at, LACE_TILE_M, LACE_PERIOD_S);
    let froth = advected(WATER_NOISE, at, FROTH_TILE_M, FROTH_PERIOD_S) - 0.5;
    let thickness = lace.r + (lace.g - 0.5) * 0.25 + froth.r * FROTH_SHARE - mix_over(LACE_THRESHOLD, amount);
    let blur = SHARPEST_EDGE + BLURRED_EDGE * ramp(0.0, LACE_TILE_M * BLURRED_TILES, at.footprint);
    return vec2f(
        ramp(-blur, blur, thickness) * mix_over(FILM_OPACITY, saturate(thickness * 2.5)) * ramp_over(ONSET, amount),
        THIN_BRIGHTNESS + 0.45 * saturate(thickness) + 0.3 * riffles.crest + 0.25 * froth.g,
    );
}

// Silt sends back brown light, and soon hides the bed.
fn muddied(clear: Body, mud: f32) -> Body {
    const SILT_COLOR = vec3f(0.135, 0.094, 0.043);
    const SILT_EXTINCTION_PER_M = vec3f(4.0, 4.8, 6.5);
    var body = clear;
    let load = mud * mud * mud;
    body.extinction_per_m += SILT_EXTINCTION_PER_M * load;
    body.scatter = mix(clear.scatter, SILT_COLOR, mud * mud * (3.0 - 2.0 * mud));
    return body;
}
