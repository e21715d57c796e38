// A cloud's signed distance: how a byte holds it, and the density that it gives.

#import lib/common

// The shape volume's alpha holds distance: finely within this of the surface, and coarsely beyond.
const NEAR_REACH = 320.0;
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

// The mean density along a step whose ends are at these distances. Density grows with the square of the depth, so
// cloud begins as a veil. Integrating that in closed form leaves no slices, so the march needs no jitter.
fn mean_density(start: f32, end: f32, soft: f32) -> f32 {
    let depths = vec2f(start, end) * (-1.0 / soft);
    let ramped = saturate(depths);
    let squared = ramped * ramped;
    let areas = squared * (depths - ramped * (2.0 / 3.0));
    let change = depths.y - depths.x;
    return select((areas.y - areas.x) / change, squared.x, abs(change) < 1e-2);
}
