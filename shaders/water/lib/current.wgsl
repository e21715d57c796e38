// The look of running water, in a flood or a river: its waves, its foam and its mud.

#import lib/footprint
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
    footprint: Footprint,
    // Keeps places from starting over together. It needs no fetch, so vertices and pixels agree on it.
    phase: f32,
    persistence: f32,
}

fn advection_at(place: vec2f, velocity: vec2f, spacing: f32) -> Advection {
    const RAD_PER_M = vec4f(0.041, 0.023, -0.019, 0.037);
    let phase = dot(fast_sin(vec2f(dot(place, RAD_PER_M.xy), dot(place, RAD_PER_M.zw))), vec2f(0.4));
    return Advection(place, velocity, square_footprint(spacing), phase, 1.0);
}

fn advection_of(stream: Stream, place: vec2f, footprint: Footprint) -> Advection {
    let per_m = 1.0 / stream.scale;
    var at = advection_at(place * per_m, stream.velocity * stream.time_scale * per_m, 0.0);
    at.footprint = Footprint(footprint.across * per_m, footprint.along * per_m, footprint.size * per_m);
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
    let first = level_pattern(layer, at.place - travel * phases.x * tile, tile, at.footprint);
    let second = level_pattern(layer, at.place + (SECOND_PHASE_TILES - travel * phases.y) * tile, tile, at.footprint);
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
    const TALLEST_M = 1.7;
    const HEIGHT_PER_DEPTH = 0.7;
    return min(TALLEST_M * square(turbulence(velocity, foam)), HEIGHT_PER_DEPTH * depth);
}

// Slope along x and z, and height, each about 0.
fn boils(at: Advection) -> vec3f {
    return advected(RIVER_RIPPLES, at, BOIL_TILE_M, BOIL_PERIOD_S).xyw * 2.0 - 1.0;
}

// The two fixed bearings that a current lies between, and their weights. A pattern that turned with the current
// would be torn by every bend, so it is laid along both and blended.
struct Bearings {
    first: vec2f,
    second: vec2f,
    weights: vec2f,
}

fn bearings_of(velocity: vec2f) -> Bearings {
    const STEP_RAD = TAU / 12.0;
    const QUARTER = vec2f(0.5 * PI, 0.0);
    let steps = fast_atan2(velocity.y, velocity.x) / STEP_RAD;
    // It is rounded so that the same bearing is the same vector from either side.
    let first = round(fast_sin(floor(steps) * STEP_RAD + QUARTER) * 64.0) / 64.0;
    let second = round(fast_sin((floor(steps) + 1.0) * STEP_RAD + QUARTER) * 64.0) / 64.0;
    let share = ramp(0.15, 0.85, fract(steps));
    return Bearings(first, second, normalize(vec2f(1.0 - share, share)));
}

// Waves that run upstream as fast as the water runs down, and so stand still, in trains where the Froude number is
// near 1 or more (Kennedy 1963). Gives slope along x and z, and height in metres.
fn standing_waves(place: vec2f, velocity: vec2f, depth: f32, footprint: f32) -> vec3f {
    const LENGTHS_M = vec2f(7.0, 21.0);
    const LENGTHENING_M_PER_S = vec2f(3.5, 7.0);
    const FROUDE_NUMBERS = vec2f(0.45, 0.9);
    const STEEPNESS = 0.3;
    const HEIGHT_S = vec2f(0.035, 0.055); // for each metre a second
    const MOST_OF_DEPTH = 0.35;
    const TRAIN_RAD_PER_M = mat2x2f(0.047, -0.083, 0.101, 0.059);
    const CROOK_RAD_PER_M = mat2x2f(0.21, -0.13, 0.11, 0.29);
    let speed = length(velocity);
    let standing = ramp_over(FROUDE_NUMBERS, speed * inverseSqrt(GRAVITY * max(depth, 0.1)));
    if standing == 0.0 {
        return vec3f(0.0);
    }
    let broad = fast_sin(TRAIN_RAD_PER_M * place);
    let crook = fast_sin(CROOK_RAD_PER_M * place + 1.5 * broad);
    let long = ramp_over(LENGTHENING_M_PER_S, speed);
    let wavenumbers = TAU / LENGTHS_M;
    let trains = saturate(0.45 + 0.5 * vec2f(broad.x * broad.y, broad.x - 0.6 * broad.y) + 0.3 * crook);
    let heights = min(min(STEEPNESS / wavenumbers, HEIGHT_S * speed), vec2f(MOST_OF_DEPTH * depth)) * trains
        * vec2f(1.0 - 0.3 * long, long) * standing * saturate(2.0 - 5.0 * footprint / LENGTHS_M);
    let bearings = bearings_of(velocity);
    var sum = vec3f(0.0);
    for (var side = 0; side < 2; side++) {
        let toward = select(bearings.first, bearings.second, side == 1);
        let phases = wavenumbers * dot(place, toward) + 0.8 * (crook.x + crook.y) + 2.0 * broad;
        let weighted = heights * select(bearings.weights.x, bearings.weights.y, side == 1);
        let sines = fast_sin(phases);
        // The second harmonic sharpens the crests.
        let slopes = fast_sin(phases + 0.5 * PI) * (1.0 + 0.7 * sines) * wavenumbers;
        sum += vec3f(toward * dot(weighted, slopes), dot(weighted, sines + 0.35 * sines * sines - 0.175));
    }
    return sum;
}

// Metres by which the mesh of a flood is heaved, if its vertices are `spacing` apart. `speedup` is the flow's.
fn heave(place: vec2f, current: vec4f, speedup: f32, spacing: f32) -> f32 {
    const RESOLVED_BOILS_M = vec2f(6.0, 2.5);
    let height = boil_height(current.xy, current.z, current.w) * ramp_over(RESOLVED_BOILS_M, spacing);
    if height == 0.0 {
        return 0.0;
    }
    return height * boils(advection_at(place, current.xy * speedup, spacing)).z
        + standing_waves(place, current.xy, current.z, spacing).z;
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
fn riffles_at(at: Advection, stream: Stream, depth: f32) -> Riffles {
    const STIRRING_M_PER_S = 1.5;
    const RIPPLE_TILE_M = 11.3;
    const RIPPLE_PERIOD_S = 0.55;
    const RIPPLE_SLOPES = vec2f(0.16, 0.5);
    const BOIL_SLOPES = vec2f(0.05, 0.45);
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
        ramp_over(UNSEEN_TILES, at.footprint.size / BOIL_TILE_M),
        ramp_over(UNSEEN_TILES, at.footprint.size / RIPPLE_TILE_M),
    );
    var standing = vec3f(0.0);
    if stream.cell > 0.0 {
        standing = standing_waves(at.place, stream.velocity, depth, at.footprint.size);
    }
    let broad_slope = stream.slope + broad.xy * gains.x + standing.xy;
    return Riffles(
        broad_slope + fine.xy * gains.y,
        broad_slope,
        dot(unseen + 0.1, gains * gains) * PATTERN_VARIANCE,
        0.75 * broad.z + 0.35 * fine.w + 0.6 * standing.z,
    );
}

// Lines of foam and mud that the current has drawn out, from metres to a hundred metres long; and the broad boils
// between them. Each is about 0.
fn streaks_at(at: Advection) -> vec2f {
    const TILE_M = vec2f(230.0, 43.0); // along the current, and across it
    const TILES_PER_S = 0.03;
    const MEANDER_RAD_PER_M = mat2x2f(0.031, -0.052, 0.067, 0.043);
    const MEANDER_M = 2.5;
    const MEANS = vec2f(0.55, 0.5);
    let bearings = bearings_of(at.velocity);
    let place = at.place + MEANDER_M * fast_sin(MEANDER_RAD_PER_M * at.place);
    let lod = brilinear_lod(log2(at.footprint.size * 0.5 * NOISE_SIDE / TILE_M.y));
    let run = vec2f(cycle(TILES_PER_S), 0.0);
    let first = pattern(WATER_NOISE, rotate(place, bearings.first * vec2f(1.0, -1.0)) / TILE_M - run, lod);
    let second = pattern(WATER_NOISE, rotate(place, bearings.second * vec2f(1.0, -1.0)) / TILE_M - run, lod);
    return mat2x2f(first.ra - MEANS, second.ra - MEANS) * bearings.weights;
}

// What the current carries on its surface.
struct Load {
    // The share of a pixel under foam, and how bright that is.
    foam: vec2f,
    // Multiplies the colour of mud.
    silt: f32,
}

fn load_of(at: Advection, stream: Stream, riffles: Riffles, depth: f32) -> Load {
    const BOIL_CELLS_TILE_M = 83.0;
    const BOIL_CELLS_PERIOD_S = 2.6;
    const BOIL_CONTRAST = 0.7;
    const LACE_TILE_M = 17.0;
    const LACE_PERIOD_S = 0.7;
    const FROTH_TILE_M = 4.7;
    const FROTH_PERIOD_S = 0.3;
    const FROTH_SHARE = 0.55;
    const FROTH_FOOTPRINTS_M = vec2f(0.5, 0.25);
    const STREAKING_M_PER_S = vec2f(0.5, 4.0);
    const STREAK_CONTRAST = vec2f(1.5, 0.5);
    const CREST_FOAM = 0.5;
    const LACE_THRESHOLD = vec2f(0.82, 0.14); // from no foam to solid
    const SHARPEST_EDGE = 0.08;
    const BLURRED_EDGE = 0.3;
    const BLURRED_TILES = 0.06;
    const ONSET = vec2f(0.02, 0.25);
    const FILM_OPACITY = vec2f(0.2, 1.0);
    const THIN_BRIGHTNESS = 0.66;
    const MEAN_LACE = 0.55;
    const FRONT_DEPTHS_M = vec2f(0.9, 0.2);
    const FLOTSAM_SHADE = 0.6;
    if stream.foam < ONSET.x {
        return Load(vec2f(0.0, 1.0), 1.0);
    }
    let streaks = streaks_at(at) * ramp_over(STREAKING_M_PER_S, length(at.velocity));
    // A boil wells up smooth and muddy, and pushes the foam out to its rim.
    let rim = advected(WATER_NOISE, at, BOIL_CELLS_TILE_M, BOIL_CELLS_PERIOD_S) - vec4f(MEAN_LACE, 0.5, 0.0, 0.5);
    let gathered = dot(streaks, STREAK_CONTRAST) + rim.r * BOIL_CONTRAST + riffles.crest * CREST_FOAM;
    let amount = saturate(stream.foam + gathered * sqrt(stream.foam));
    let lace = advected(WATER_NOISE, at, LACE_TILE_M, LACE_PERIOD_S);
    var froth = vec4f(0.0);
    if at.footprint.size < FROTH_FOOTPRINTS_M.x {
        froth = (advected(WATER_NOISE, at, FROTH_TILE_M, FROTH_PERIOD_S) - 0.5)
            * ramp_over(FROTH_FOOTPRINTS_M, at.footprint.size);
    }
    let thickness = lace.r + (lace.g - 0.5) * 0.25 + froth.r * FROTH_SHARE - mix_over(LACE_THRESHOLD, amount);
    let tiles = at.footprint.size / LACE_TILE_M * select(1.0, 0.5, FINE_FILTERING);
    let blur = SHARPEST_EDGE + BLURRED_EDGE * ramp(0.0, BLURRED_TILES, tiles);
    let cover = ramp(-blur, blur, thickness) * mix_over(FILM_OPACITY, saturate(thickness * 2.5))
        * ramp_over(ONSET, amount);
    // Leaves, twigs and turf ride in rafts where the foam gathers, and a front pushes a line of them ahead.
    let pushed = stream.foam * 0.25 + 0.3 * ramp_over(FRONT_DEPTHS_M, depth);
    let flotsam = stream.mud * ramp(0.0, 0.5, stream.foam)
        * ramp(0.42, 0.58, (lace.g - 0.5) + (lace.a - 0.5) * 0.7 + rim.a * 0.8 + pushed);
    let brightness = THIN_BRIGHTNESS + 0.5 * saturate(thickness) + 0.25 * riffles.crest + 0.3 * froth.g;
    let mottle = (streaks.y * 0.7 - rim.r * 0.5 + rim.a * 0.4) * stream.mud * ramp_over(ONSET, stream.foam);
    return Load(vec2f(cover * (1.0 - flotsam), brightness), (1.0 + mottle) * (1.0 - FLOTSAM_SHADE * flotsam));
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
