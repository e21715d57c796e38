// Foam: how much of it there is, and the lace that so much makes.

#import lib/noise
#import water/lib/shape

// The lip as it curls, the bore that it becomes, the lace that both leave, and a line that clings to the edge.
fn surf_foam(body: Body, surf: Surf, depth: f32, distance: f32) -> f32 {
    const LIVELY_PER_M = 5.0;
    const LIP_PHASES = vec2f(0.965, 0.995);
    const BORE_PHASES = vec2f(0.86, 0.93);
    const TRAIL_FADING = vec2f(16.0, 2.2); // behind a lip, and behind a bore
    const LEAST_EDGE_DEPTH_M = 0.02;
    const EDGE_PER_WAVE = 0.1;
    const BAND_GAIN = 1.25;
    const CALM_EDGE_FOAM = 0.25;
    const BACKWASH_FOAM = 0.3;
    const BOILING_SIZES = vec2f(6.0, 0.3);
    const BOILING_SLOPES = vec2f(0.15, 0.5);
    let lively = saturate(body.wave_height * LIVELY_PER_M);
    let broken = ramp(0.95, 1.45, surf.breaking);
    let band = max(
        ramp_over(mix(LIP_PHASES, BORE_PHASES, broken), surf.since_crest),
        exp(-surf.since_crest * mix_over(TRAIL_FADING, broken)),
    );
    let edge = ramp(LEAST_EDGE_DEPTH_M + EDGE_PER_WAVE * min(body.wave_height, 2.0), 0.0, depth);
    // What rock throws back boils at its foot.
    let boiling = ramp_over(BOILING_SIZES, distance / (breaker_size(body) + 1e-3)) * (0.95 - 0.35 * surf.since_crest)
        * ramp_over(BOILING_SLOPES, surf.depth / max(distance, 1.0));
    return max(
        max(band * BAND_GAIN * ramp(0.6, 1.0, surf.breaking), max(BACKWASH_FOAM * broken, boiling)) * lively,
        edge * (CALM_EDGE_FOAM + 0.5 * lively),
    );
}

// Lanes in which a strong wind has gathered old foam, from 0 to 1. Their bearing goes in steps that
// fade into each other, so that a wind that turns does not swing them about.
fn windrows(place: vec2f, footprint: f32, gust: f32) -> f32 {
    const BEARINGS = 36.0;
    const GUST_GAIN = 0.25;
    const MEANDER_RAD_PER_M = mat2x4f(0.0093, -0.021, 0.047, 0.071, 0.0052, 0.0178, -0.059, 0.053);
    const MEANDER_TILES = mat4x2f(0.3, 0.2, -0.25, 0.13, 0.14, 0.04, -0.1, 0.03);
    const TILE_M = vec2f(330.0, 34.0); // along the wind, and across it
    let bearing = atan2(frame.wind_toward.y, frame.wind_toward.x) / PI * BEARINGS;
    let handover = ramp(0.35, 0.65, fract(bearing));
    let lod = brilinear_lod(log2(footprint * NOISE_SIDE / TILE_M.y));
    // They meander and come and go, which hides their tile. Each 8-bit step of a pattern would shear them.
    let phases = MEANDER_RAD_PER_M * place;
    let meander = MEANDER_TILES * vec4f(fast_sin(phases.xy), fast_sin(phases.zw));
    var sum = gust * GUST_GAIN;
    for (var side = 0.0; side < 2.0; side += 1.0) {
        let weight = abs(1.0 - side - handover);
        if weight > 0.0 {
            let along = rotate(place, cos_sin(-fract((floor(bearing) + side) / BEARINGS) * PI));
            let texel = pattern(WATER_NOISE, along / TILE_M + meander, lod);
            sum += weight * (texel.r + (texel.a - 0.5) * 0.15 + (texel.g - 0.5) * 0.15);
        }
    }
    return ramp(0.5, 0.92, sum);
}

// Foam is born solid where a crest breaks, stays thick for a moment behind it, and ages to lace, which a
// gale draws out into streaks. Gives its amount, and the opacity of those.
fn whitecap_foam(place: vec2f, waves: WaveSample, shares: vec4f, gust: f32, footprint: Footprint) -> vec2f {
    const SHORT_WAVE_WEIGHT = 0.5;
    const FRESH_STRAINS = vec2f(-0.7, 1.1);
    const THICK_STRAINS = vec2f(-0.9, 1.7);
    const LACE_STRAINS = vec2f(-1.5, 0.8);
    const THICK_FOAM = 0.9;
    const LACE_FOAM = 0.46;
    const STREAKING_WINDS = vec2f(12.0, 26.0);
    const STREAK_FOAM = 0.4;
    const STREAK_OPACITY = 0.7;
    const BUNCHING = 0.14;
    if water.sea.leaves_foam == 0u {
        return vec2f(0.0);
    }
    let weights = vec3f(1.0, 1.0, SHORT_WAVE_WEIGHT) * min(shares.xyz, vec3f(1.0)) / max(shares.xyz, vec3f(1e-3));
    let strains = waves.compression * weights / water.sea.deviations.xyz;
    let fresh = ramp_over(FRESH_STRAINS, dot(strains, vec3f(0.667)) - water.sea.breaking);

    let bent = untiled(place);
    let long = slopes_at(FIRST_TRAIL, bent, water.sea.tiles.x, footprint).xy;
    let short = slopes_at(FIRST_TRAIL + 1, bent, water.sea.tiles.y, footprint).xy;
    // Each is the greatest of several moments, which has a mean of its own.
    let trail = (long * saturate(shares.x) + short * saturate(shares.y)) * 0.7 - vec2f(0.45, 0.6) - water.sea.breaking;
    var lace = ramp_over(LACE_STRAINS, trail.y) * LACE_FOAM;
    let streaking = ramp_over(STREAKING_WINDS, frame.wind_speed) * saturate(shares.y);
    var lanes = 0.0;
    if streaking > 0.0 {
        lanes = windrows(place, footprint.size * 0.6, gust) * (0.55 + lace);
        lace = mix(lace, lace * 0.7 + lanes * STREAK_FOAM, streaking);
    }
    // Short waves bunch foam on their crests and tear it open in their troughs.
    let bunching = 1.0 + BUNCHING * clamp(waves.compression.z / water.sea.deviations.z, -2.0, 1.0);
    let amount = max(max(fresh * 1.15, ramp_over(THICK_STRAINS, trail.x) * THICK_FOAM), lace) * bunching;
    return vec2f(amount, lanes * streaking * STREAK_OPACITY);
}

struct Lace {
    // The share of a pixel that foam covers.
    cover: f32,
    // From a film, 0, to a heap, 1.
    thickness: f32,
    // About 0: how much more its clots face the sun than the water does.
    relief: f32,
    // How deep it, or the water in a hole, lies in the shade of the foam beside it.
    shadow: f32,
}

const NO_LACE = Lace(0.0, 0.8, 0.0, 0.0);

// Thick foam is heaped in clots, and thins by opening holes. `streaks` is the opacity of the wind's.
fn foam_lace(place: vec2f, amount: f32, streaks: f32, tile: f32, footprint: Footprint) -> Lace {
    const DRIFT_TILES_PER_S = 0.01;
    const HEAP_TILE = 4.7;
    const HEAPED_AMOUNTS = vec2f(0.35, 0.75);
    const HEAP_SHARE = 0.6;
    const HEAP_STEP_TILES = 0.035;
    const HEAP_RELIEF = 3.2;
    const FINE_TILES = vec2f(0.012, 0.003); // footprints at which it starts, and is whole
    const FINE_TURN = vec2f(0.6, 0.8);
    const FINE_TILE = 0.27;
    const MEAN_LACE = 0.55;
    const FINEST_TILES = vec2f(0.0015, 0.0005);
    const FINEST_TURN = vec2f(0.28, -0.96);
    const FINEST_TILE = 0.075;
    const SHARPEST_EDGE = 0.05;
    const BLURRED_EDGE = 0.22;
    const BLURRED_TILES = 0.06;
    const LACE_THRESHOLD = vec2f(0.92, 0.2); // from no foam to solid
    const FILM_OPACITY = vec2f(0.16, 1.0);
    const STREAKY_LACE = vec2f(0.25, 0.8);
    const ONSET = vec2f(0.0, 0.25);
    const CREVICE_SHADE = 1.3;
    let drifted = place + drift_downwind(DRIFT_TILES_PER_S) * tile;
    let texel = level_pattern(WATER_NOISE, drifted, tile, footprint);
    var lace = texel.r + (texel.a - 0.5) * 0.3 + (texel.g - 0.5) * 0.2;
    var relief = 0.0;
    var grain = texel.g - 0.5;
    let heaped = ramp_over(HEAPED_AMOUNTS, amount);
    if heaped > 0.0 {
        let sunward = normalize(frame.toward_sun.xz + 1e-4) * tile * HEAP_STEP_TILES;
        let heap = level_pattern(SMOOTH_NOISE, place, tile * HEAP_TILE, footprint).g;
        relief = (heap - level_pattern(SMOOTH_NOISE, place + sunward, tile * HEAP_TILE, footprint).g) * HEAP_RELIEF
            * heaped;
        lace += (heap - 0.5) * HEAP_SHARE * heaped;
    }
    let tiles = footprint.size / tile * select(0.75, 0.5, FINE_FILTERING);
    let close = ramp_over(FINE_TILES, tiles);
    if close > 0.0 {
        let sides = turned_footprint(footprint, FINE_TURN);
        let fine = level_pattern(WATER_NOISE, rotate(place, FINE_TURN), tile * FINE_TILE, sides);
        lace += ((fine.r - MEAN_LACE) * 0.5 + (fine.g - 0.5) * 0.25) * close;
        grain += (fine.g - 0.5) * close;
    }
    // Within arm's reach, single bubbles show.
    let closer = ramp_over(FINEST_TILES, tiles);
    if closer > 0.0 {
        let sides = turned_footprint(footprint, FINEST_TURN);
        let finest = level_pattern(WATER_NOISE, rotate(place, FINEST_TURN), tile * FINEST_TILE, sides);
        lace += (finest.r - MEAN_LACE) * 0.35 * closer;
        grain += (finest.g - 0.5) * closer;
    }
    let blur = SHARPEST_EDGE + BLURRED_EDGE * ramp(0.0, BLURRED_TILES, tiles);
    let thickness = lace - mix_over(LACE_THRESHOLD, saturate(amount));
    // Thin foam is a film that the water shows through.
    let cover = ramp(-blur, blur, thickness)
        * mix_over(FILM_OPACITY, saturate(thickness * 2.1 + amount * amount * 0.25));
    return Lace(
        mix(streaks * ramp_over(STREAKY_LACE, lace), 1.0, cover * ramp_over(ONSET, amount)),
        saturate(0.25 + thickness * 1.35),
        relief,
        saturate(0.06 * heaped - 1.7 * relief - CREVICE_SHADE * grain * cover * heaped),
    );
}
