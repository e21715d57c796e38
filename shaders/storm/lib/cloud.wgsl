// The cloud as a signed distance: the baked shape, carved by detail that moves through it.

#import storm/lib/model

// Whether a second, finer round of detail is carved.
override FINE_DETAIL: bool = false;

var storm_shape: texture_3d<f32>;
var storm_detail: texture_3d<f32>;

const DETAIL_TILE = 1400.0;
// The most that detail moves the surface outward.
const DETAIL_REACH = 110.0;
// Of the detail's billows and wisps.
const DETAIL_MEANS = vec2f(0.36, 0.5);

fn shape_distance(p: vec3f) -> f32 {
    let place = volume_place(p);
    let distance = dot(textureSampleLevel(storm_shape, tiled, place.xyz, 0.0).rg, vec2f(NEAR_RANGE, FAR_RANGE)) - DEEPEST;
    let past_deck = max(-p.y, p.y - (DECK_BOTTOM + DECK_LAYERS * LAYER_HEIGHT));
    return select(distance, max(distance, past_deck), place.w > 0.0);
}

// 1 in the scud under the wall, and 0 above it.
fn raggedness(height: f32) -> f32 {
    return saturate((520.0 - height) / 350.0);
}

// 0 on the smooth lower wall, and 1 in the towers.
fn crispness(height: f32) -> f32 {
    return saturate((height - 1500.0) / 1500.0);
}

// Where a point is in the detail volume, which turns faster than the shape and rises through it.
fn detail_place(p: vec3f) -> vec3f {
    let level = rotate(p.xz, storm.detail_turn);
    return vec3f(level.x, p.y, level.y) / DETAIL_TILE - vec3f(0.0, storm.rise, 0.0);
}

fn carving(place: vec3f, depths: vec2f) -> f32 {
    return dot(textureSampleLevel(storm_detail, tiled, place, 0.0).rg - DETAIL_MEANS, depths) * min(storm.warp, 1.0);
}

// On the lower wall this detail is twisted like the ribs, which combs it into streaks.
fn coarse_carving(p: vec3f) -> f32 {
    // The tangent of half an angle gives its cosine and sine without trigonometry.
    let tangent = storm.curl * (0.36 - 0.72 * ramp(200.0, 2700.0, p.y));
    let twist = vec2f(1.0 - tangent * tangent, 2.0 * tangent) / (1.0 + tangent * tangent);
    let place = detail_place(p);
    let level = rotate(place.xz, twist);
    return carving(vec3f(level.x, place.y, level.y), vec2f(mix(85.0, 215.0, crispness(p.y)), mix(25.0, 270.0, raggedness(p.y))));
}

fn fine_carving(p: vec3f) -> f32 {
    if !FINE_DETAIL {
        return 0.0;
    }
    return carving(detail_place(p).zxy * 4.0, vec2f(mix(20.0, 50.0, crispness(p.y)), mix(16.0, 105.0, raggedness(p.y))));
}

fn coarse_distance(p: vec3f) -> f32 {
    return shape_distance(p) + coarse_carving(p);
}

fn cloud_distance(p: vec3f) -> f32 {
    return coarse_distance(p) + fine_carving(p);
}

// How far beneath its surface the cloud reaches full density.
fn softness(height: f32) -> f32 {
    return mix(45.0, 16.0, crispness(height)) + 70.0 * raggedness(height);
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
