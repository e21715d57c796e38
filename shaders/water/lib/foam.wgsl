// Foam: how much of it there is, and the lace that so much makes.

#import lib/noise
#import water/lib/shape

// Bands that follow each breaker in, and a line that clings to the edge.
fn surf_foam(body: Body, surf: Surf, depth: f32) -> f32 {
    let lively = saturate(body.wave_height * 5.0);
    let band = max(ramp(0.9, 0.99, surf.since_crest), 0.9 * exp(-surf.since_crest * 3.0));
    let edge = ramp(0.02 + 0.1 * min(body.wave_height, 2.0), 0.0, depth);
    return max(band * surf.presence * ramp(0.15, 0.6, surf.presence) * 1.15 * lively, edge * (0.25 + 0.5 * lively));
}

fn whitecap_foam(squeeze: f32, shares: vec4f) -> f32 {
    return saturate((squeeze / sea.breaking - 0.82) * 1.7) * saturate(shares.y + shares.z * 0.3);
}

// The share of a pixel that foam covers, and how bright its bubbles are. Thick foam is solid,
// and thins by opening holes.
fn foam_lace(place: vec2f, amount: f32, tile: f32, footprint: f32) -> vec2f {
    let texel = pattern_at(WATER_NOISE, place + scroll(frame.wind_toward * -0.01) * tile, tile, footprint);
    let blur = 0.07 + 0.3 * ramp(0.0, tile * 0.06, footprint);
    let thickness = texel.r + (texel.a - 0.5) * 0.3 + (texel.g - 0.5) * 0.12 - mix(0.92, 0.12, saturate(amount));
    return vec2f(ramp(-blur, blur * 2.0, thickness) * ramp(0.0, 0.2, amount), 0.72 + 0.2 * texel.g + 0.25 * saturate(thickness));
}
