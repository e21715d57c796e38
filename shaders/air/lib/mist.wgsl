// Mist that thins exponentially with height above the valley's floor. Each stretch of a ray is integrated in closed
// form, so a few of them show no bands and need no dither.

#import lib/environment
#import lib/noise
#import storm/lib/light
#import terrain/lib/ground

struct Mist {
    // Metres across the map of floors.
    span: vec2f,
    // Metres that the wind has blown.
    drift: vec2f,
    extinction_per_m: f32,
    // Metres over which it thins by e.
    depth: f32,
    highest_floor: f32,
    lowest_floor: f32,
    steps: u32,
}

override HAS_MIST: bool;

var<uniform> mist: Mist;
// Above the lowest.
var valley_floors: texture_2d<f32>;

// Of a point above the floor, in depths of the mist there, which gathers in banks.
fn height_in_mist(point: vec3f, step: f32) -> f32 {
    const BANK_TILE_DEPTHS = 130.0;
    const DRIFT_SHARE = 0.4;
    const BANK_CONTRAST = 3.4;
    const BLUR_PER_STEP = 0.12;
    let floor = mist.lowest_floor + textureSampleLevel(valley_floors, clamped, point.xz / mist.span + 0.5, 0.0).x;
    let place = point.xz - mist.drift * DRIFT_SHARE;
    let banks = pattern_at(SMOOTH_NOISE, place, mist.depth * BANK_TILE_DEPTHS, step * BLUR_PER_STEP);
    return max(point.y - floor, 0.0) / mist.depth * exp2((1.0 - banks.r - banks.g) * BANK_CONTRAST);
}

// Its premultiplied light and its opacity, in front of a surface or the sky.
fn mist_before(ray: vec3f, kilometres: f32) -> vec4f {
    const TOP_DEPTHS = 9.0;
    const FARTHEST_DEPTHS = 900.0;
    const SIDEWAYS = 0.1;
    const FORWARD = 0.5;
    if !HAS_MIST {
        return vec4f(0.0);
    }
    let to_top = (mist.highest_floor + TOP_DEPTHS * mist.depth - view.eye.y) / select(ray.y, 1e-6, abs(ray.y) < 1e-6);
    let first = max(ray_start(ray), select(0.0, to_top, ray.y < 0.0));
    var last = min(kilometres * M_PER_KM, first + FARTHEST_DEPTHS * mist.depth);
    last = select(last, min(last, to_top), ray.y >= 0.0);
    if last <= first || (kilometres == SKY_KM && ray.y < 0.0 && is_cut_away(vec2f(1e9))) {
        return vec4f(0.0);
    }
    let glow = frame.sunlight * (SIDEWAYS + FORWARD * pow(saturate(0.5 + 0.5 * dot(ray, frame.toward_sun)), 8.0));
    var sum = vec4f(0.0);
    var along = first;
    var height = height_in_mist(view.eye + ray * first, 0.0);
    for (var i = 1u; i <= mist.steps; i++) {
        // Stretches are shortest at both ends: by the eye, and where the ray comes down into the mist.
        let next = mix(first, last, ramp(0.0, 1.0, f32(i) / f32(mist.steps)));
        let next_height = height_in_mist(view.eye + ray * next, next - along);
        let rise = max(abs(next_height - height), 1e-3);
        let density = exp(-min(height, next_height)) * (1.0 - exp(-rise)) / rise;
        let point = view.eye + ray * mix(along, next, 0.5);
        let opacity = (1.0 - exp(-density * mist.extinction_per_m * (next - along))) * f32(!is_cut_away(point.xz));
        let sun = terrain_sun_visibility(site_at(point.xz), point.y + mist.depth, false) * storm_sun_visibility(point);
        sum += vec4f(ambient_light(UP) + glow * sun, 1.0) * opacity * (1.0 - sum.a);
        along = next;
        height = next_height;
    }
    return sum;
}
