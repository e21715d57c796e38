// Foam: how much of it there is, and the lace that so much makes.

#import lib/noise
#import water/lib/shape

// Bands that follow each breaker in, and a line that clings to the edge.
fn surf_foam(body: Body, surf: Surf, depth: f32) -> f32 {
    let lively = saturate(body.wave_height * 5.0);
    let band = max(ramp(0.9, 0.99, surf.since_crest), 0.95 * exp(-surf.since_crest * 2.0));
    let edge = ramp(0.02 + 0.1 * min(body.wave_height, 2.0), 0.0, depth);
    return max(band * sqrt(surf.presence) * ramp(0.1, 0.55, surf.presence) * 1.1 * lively, edge * (0.25 + 0.5 * lively));
}

// A cap where a crest breaks, in a veil of older foam that the long waves carry.
fn whitecap_foam(squeeze: vec2f, shares: vec4f) -> f32 {
    let strain = squeeze / (sea.squeeze_deviation * sqrt(max(shares.y, 1.0)));
    // Foam fades in over a range, of which about half shows white.
    let onset = max(sea.breaking - 1.05, 0.35 * sea.breaking + 0.47);
    let cap = saturate((mix(strain.x, strain.y * 1.3, 0.5) - onset) / 1.55);
    let veil = ramp(0.1, 1.6, strain.y) * 0.45 * saturate(sea.whitecap_cover * 120.0);
    return max(cap, veil) * saturate(shares.y + shares.z * 0.3);
}

// The share of a pixel that foam covers, and how bright its bubbles are. Thick foam is solid,
// and thins by opening holes.
fn foam_lace(place: vec2f, amount: f32, tile: f32, footprint: f32) -> vec2f {
    let texel = pattern_at(WATER_NOISE, place + scroll(frame.wind_toward * -0.01) * tile, tile, footprint);
    var lace = texel.r + (texel.a - 0.5) * 0.3 + (texel.g - 0.5) * 0.14;
    let close = ramp(tile * 0.012, tile * 0.003, footprint);
    if close > 0.0 {
        let fine = pattern_at(WATER_NOISE, rotate(place, vec2f(0.6, 0.8)), tile * 0.27, footprint);
        lace += ((fine.r - 0.55) * 0.5 + (fine.g - 0.5) * 0.2) * close;
    }
    // Within arm's reach, single bubbles show.
    let closer = ramp(tile * 0.0015, tile * 0.0005, footprint);
    var bubbles = 0.0;
    if closer > 0.0 {
        let finest = pattern_at(WATER_NOISE, rotate(place, vec2f(0.28, -0.96)), tile * 0.075, footprint);
        lace += (finest.r - 0.55) * 0.35 * closer;
        bubbles = (finest.g - 0.5) * closer;
    }
    let blur = 0.03 + 0.25 * ramp(0.0, tile * 0.06, footprint);
    let thickness = lace - mix(0.92, 0.2, saturate(amount));
    // Thin foam is a film that the water shows through.
    let cover = ramp(-blur, blur, thickness) * mix(0.3, 1.0, saturate(thickness * 2.2 + amount * amount * 0.3));
    return vec2f(cover * ramp(0.0, 0.25, amount), 0.85 + 0.45 * saturate(thickness) + bubbles * 0.4);
}
