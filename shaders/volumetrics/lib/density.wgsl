// A cloud's signed distance: how a byte holds it, and the density that it gives.

#import lib/common

// The shape volume's alpha holds distance: finely within this of the surface, and coarsely beyond.
const NEAR_REACH = 190.0;
const FAR_REACH = 2600.0;
const NEAR_CODES = 0.8;
const NEAR_RATE = 2.0 * NEAR_REACH / NEAR_CODES;
const FAR_RATE = (FAR_REACH - NEAR_REACH) / (1.0 - NEAR_CODES);

fn distance_of_code(code: f32) -> f32 {
    return NEAR_REACH + max((code - NEAR_CODES) * NEAR_RATE, (code - NEAR_CODES) * FAR_RATE);
}

// The field is no true distance, so far values are cut down to be safe to jump by.
fn code_of_distance(distance: f32) -> f32 {
    const SAFE_SHARE = 0.85;
    return NEAR_CODES + min((distance - NEAR_REACH) / NEAR_RATE, (distance - NEAR_REACH) * SAFE_SHARE / FAR_RATE);
}

// The mean density along a step whose ends are at these distances. Integrating the ramp in closed
// form leaves no slices, so the march needs no jitter and has no grain.
fn mean_density(start: f32, end: f32, soft: f32) -> f32 {
    let depths = vec2f(start, end) / -soft;
    let ramped = saturate(depths);
    let areas = ramped * (depths - 0.5 * ramped);
    let change = depths.y - depths.x;
    return select((areas.y - areas.x) / change, ramped.x, abs(change) < 1e-2);
}
