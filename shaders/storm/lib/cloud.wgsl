// The cloud as a signed distance: the baked shape, carved by detail that moves through it.

#import storm/lib/model
#import volumetrics/lib/detail

var storm_shape: texture_3d<f32>;

// Lengths are in the model's metres.
const DETAIL_TILE = 1400.0;
const FINE_SCALE = 4.0;
// The most that detail moves the surface outward.
const DETAIL_REACH = 110.0;
const SWELL_HEIGHT = 760.0;
const SWELL_SPACING = 5200.0;

// The outward normal, and the distance.
fn baked_shape(p: vec3f) -> vec4f {
    let place = volume_place(p);
    let texel = textureSampleLevel(storm_shape, tiled, place.xyz, 0.0);
    let past_deck = select(-FAR_REACH, max(-p.y, p.y - (DECK_BOTTOM + DECK_LAYERS * LAYER_HEIGHT)), place.w > 0.0);
    return vec4f(texel.xyz * 2.0 - 1.0, max(distance_of_code(texel.a), past_deck));
}

fn baked_distance(p: vec3f) -> f32 {
    return baked_shape(p).w;
}

// Where a point is in the baked shape. Around the eye the deck heaves in spiral bands, which hide
// the repeat of its tile.
fn unswelled(p: vec3f) -> vec3f {
    const BANDS_PER_QUARTER = 1.25;
    const CALM_BEYOND_RIM_M = 700.0;
    const ONSET_M = 2200.0;
    let radius = length(p.xz);
    // A measure of angle that needs no trigonometry. It gains 1 in a quarter turn, and wraps at 4.
    let slant = p.z / (abs(p.x) + abs(p.z) + 1.0);
    let quarters = select(slant, 2.0 - slant, p.x < 0.0);
    let band = abs(fract(radius / SWELL_SPACING + quarters * BANDS_PER_QUARTER * sign(storm.curl)) * 2.0 - 1.0);
    let share = saturate((radius - rim_radius() - CALM_BEYOND_RIM_M) / ONSET_M) * saturate(p.y / DECK_BOTTOM);
    return p - UP * (band * band * (3.0 - 2.0 * band) * share * SWELL_HEIGHT);
}

fn shape_distance(p: vec3f) -> f32 {
    return baked_distance(unswelled(p));
}

// 1 in the scud under the wall, and 0 above it.
fn raggedness(height: f32) -> f32 {
    const SCUD_TOP_M = 520.0;
    const SCUD_FADE_M = 350.0;
    return saturate((SCUD_TOP_M - height) / SCUD_FADE_M);
}

// 0 on the smooth lower wall, and 1 in the towers.
fn crispness(height: f32) -> f32 {
    const SMOOTH_TOP_M = 1500.0;
    const CRISP_FADE_M = 1500.0;
    return saturate((height - SMOOTH_TOP_M) / CRISP_FADE_M);
}

// Where a point is in the detail volume, which turns faster than the shape and rises through it.
fn detail_place(p: vec3f) -> vec3f {
    return rotate_y(p, storm.detail_turn) / DETAIL_TILE - UP * storm.rise;
}

// On the lower wall the coarse detail is twisted like the ribs, which combs it into streaks.
fn combing(height: f32) -> vec2f {
    const FOOT_TANGENT = 0.36;
    const TANGENT_RANGE = 0.72;
    const COMBED_HEIGHTS_M = vec2f(200.0, 2700.0);
    // The tangent of half an angle gives its cosine and sine without trigonometry.
    let tangent = storm.curl * (FOOT_TANGENT - TANGENT_RANGE * ramp_over(COMBED_HEIGHTS_M, height));
    return vec2f(1.0 - tangent * tangent, 2.0 * tangent) / (1.0 + tangent * tangent);
}

fn coarse_place(p: vec3f) -> vec3f {
    return rotate_y(detail_place(p), combing(p.y));
}

fn fine_place(p: vec3f) -> vec3f {
    return detail_place(p).zxy * FINE_SCALE;
}

// How deeply billows and wisps are carved.
fn coarse_depths(height: f32) -> vec2f {
    const BILLOW_DEPTHS_M = vec2f(85.0, 215.0);
    const WISP_DEPTHS_M = vec2f(25.0, 270.0);
    return vec2f(mix_over(BILLOW_DEPTHS_M, crispness(height)), mix_over(WISP_DEPTHS_M, raggedness(height)))
        * min(storm.warp, 1.0);
}

fn fine_depths(height: f32) -> vec2f {
    const FINE_BILLOW_DEPTHS_M = vec2f(20.0, 50.0);
    const FINE_WISP_DEPTHS_M = vec2f(16.0, 105.0);
    return vec2f(mix_over(FINE_BILLOW_DEPTHS_M, crispness(height)), mix_over(FINE_WISP_DEPTHS_M, raggedness(height)))
        * min(storm.warp, 1.0);
}

fn coarse_carving(p: vec3f) -> f32 {
    return dot(detail_at(coarse_place(p)), coarse_depths(p.y));
}

fn fine_carving(p: vec3f) -> f32 {
    if !FINE_DETAIL {
        return 0.0;
    }
    return dot(detail_at(fine_place(p)), fine_depths(p.y));
}

fn coarse_distance(p: vec3f) -> f32 {
    return shape_distance(p) + coarse_carving(p);
}

fn cloud_distance(p: vec3f) -> f32 {
    return coarse_distance(p) + fine_carving(p);
}

// How far beneath its surface the cloud reaches full density.
fn softness(height: f32) -> f32 {
    const SOFTNESS_M = vec2f(45.0, 16.0);
    const SCUD_SOFTNESS_M = 70.0;
    return mix_over(SOFTNESS_M, crispness(height)) + SCUD_SOFTNESS_M * raggedness(height);
}
