// Foam: how much of it there is, and the lace that so much makes.

#import lib/noise
#import water/lib/shape

// Bands that follow each breaker in, and a line that clings to the edge.
fn surf_foam(body: Body, surf: Surf, depth: f32) -> f32 {
    const LIVELY_PER_M = 5.0;
    const FRONT_PHASES = vec2f(0.9, 0.99);
    const TRAIL_FOAM = 0.95;
    const LEAST_EDGE_DEPTH_M = 0.02;
    const EDGE_PER_WAVE = 0.1;
    const BREAKING_PRESENCE = vec2f(0.1, 0.55);
    const BAND_GAIN = 1.1;
    const CALM_EDGE_FOAM = 0.25;
    let lively = saturate(body.wave_height * LIVELY_PER_M);
    let band = max(ramp_over(FRONT_PHASES, surf.since_crest), TRAIL_FOAM * exp(-surf.since_crest * 2.0));
    let edge = ramp(LEAST_EDGE_DEPTH_M + EDGE_PER_WAVE * min(body.wave_height, 2.0), 0.0, depth);
    return max(
        band * sqrt(surf.presence) * ramp_over(BREAKING_PRESENCE, surf.presence) * BAND_GAIN * lively,
        edge * (CALM_EDGE_FOAM + 0.5 * lively),
    );
}

// A cap where a crest breaks, in a veil of older foam that the long waves carry.
fn whitecap_foam(compression: vec2f, shares: vec4f) -> f32 {
    const HALF_FADE_DEVIATIONS = 1.05;
    const LONG_WAVE_GAIN = 1.3;
    const FADE_DEVIATIONS = 1.55;
    const VEIL_DEVIATIONS = vec2f(0.1, 1.6);
    const VEIL_FOAM = 0.45;
    const VEIL_PER_COVER = 120.0;
    const SHORT_WAVE_SHARE = 0.3;
    let strain = compression / (water.sea.compression_deviation * sqrt(max(shares.y, 1.0)));
    // Foam fades in over a range, of which about half shows white.
    let onset = max(water.sea.breaking - HALF_FADE_DEVIATIONS, 0.35 * water.sea.breaking + 0.47);
    let cap = saturate((mix(strain.x, strain.y * LONG_WAVE_GAIN, 0.5) - onset) / FADE_DEVIATIONS);
    let veil = ramp_over(VEIL_DEVIATIONS, strain.y) * VEIL_FOAM * saturate(water.sea.whitecap_cover * VEIL_PER_COVER);
    return max(cap, veil) * saturate(shares.y + shares.z * SHORT_WAVE_SHARE);
}

// The share of a pixel that foam covers, and how bright its bubbles are. Thick foam is solid,
// and thins by opening holes.
fn foam_lace(place: vec2f, amount: f32, tile: f32, footprint: f32) -> vec2f {
    const DRIFT_TILES_PER_S = 0.01;
    const FINE_STARTS = 0.012;
    const FINE_WHOLE = 0.003; // footprints, in tiles
    const FINE_TURN = vec2f(0.6, 0.8);
    const FINE_TILE = 0.27;
    const MEAN_LACE = 0.55;
    const FINEST_STARTS = 0.0015;
    const FINEST_WHOLE = 0.0005;
    const FINEST_TURN = vec2f(0.28, -0.96);
    const FINEST_TILE = 0.075;
    const SHARPEST_EDGE = 0.03;
    const BLURRED_EDGE = 0.25;
    const BLURRED_TILES = 0.06;
    const LACE_THRESHOLD = vec2f(0.92, 0.2); // from no foam to solid
    const FILM_OPACITY = vec2f(0.3, 1.0);
    const ONSET = vec2f(0.0, 0.25);
    const THIN_BRIGHTNESS = 0.85;
    const THICK_BRIGHTENING = 0.45;
    const BUBBLE_CONTRAST = 0.4;
    let texel = pattern_at(WATER_NOISE, place + drift_downwind(DRIFT_TILES_PER_S) * tile, tile, footprint);
    var lace = texel.r + (texel.a - 0.5) * 0.3 + (texel.g - 0.5) * 0.14;
    let close = ramp(tile * FINE_STARTS, tile * FINE_WHOLE, footprint);
    if close > 0.0 {
        let fine = pattern_at(WATER_NOISE, rotate(place, FINE_TURN), tile * FINE_TILE, footprint);
        lace += ((fine.r - MEAN_LACE) * 0.5 + (fine.g - 0.5) * 0.2) * close;
    }
    // Within arm's reach, single bubbles show.
    let closer = ramp(tile * FINEST_STARTS, tile * FINEST_WHOLE, footprint);
    var bubbles = 0.0;
    if closer > 0.0 {
        let finest = pattern_at(WATER_NOISE, rotate(place, FINEST_TURN), tile * FINEST_TILE, footprint);
        lace += (finest.r - MEAN_LACE) * 0.35 * closer;
        bubbles = (finest.g - 0.5) * closer;
    }
    let blur = SHARPEST_EDGE + BLURRED_EDGE * ramp(0.0, tile * BLURRED_TILES, footprint);
    let thickness = lace - mix_over(LACE_THRESHOLD, saturate(amount));
    // Thin foam is a film that the water shows through.
    let cover = ramp(-blur, blur, thickness)
        * mix_over(FILM_OPACITY, saturate(thickness * 2.2 + amount * amount * 0.3));
    return vec2f(
        cover * ramp_over(ONSET, amount),
        THIN_BRIGHTNESS + THICK_BRIGHTENING * saturate(thickness) + bubbles * BUBBLE_CONTRAST,
    );
}
