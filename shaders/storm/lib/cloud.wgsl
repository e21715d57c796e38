// The cloud as a signed distance: the baked shape, carved by detail that moves through it.

#import storm/lib/model
#import volumetrics/lib/detail

// How billowy, tattered and fibrous the cloud is, and the code of its distance.
var storm_shape: texture_3d<f32>;

// Lengths are in the model's metres.
const DETAIL_DEPTHS_M = vec3f(460.0, 580.0, 460.0);

fn shape_at(polar: vec3f) -> vec4f {
    let texel = textureSampleLevel(storm_shape, tiled, volume_place(polar), 0.0);
    return vec4f(texel.rgb, distance_of_code(texel.a));
}

fn shape_distance(p: vec3f) -> f32 {
    return shape_at(log_polar(p)).w;
}

fn clearance_at(p: vec3f) -> f32 {
    let shape = shape_at(log_polar(p));
    return shape.w - detail_reach(shape.rgb * DETAIL_DEPTHS_M);
}

// Where a point is in the detail volume, which turns faster than the shape and rises through it. Its fibres
// climb the wall in helices and cross the shield in spirals, by whole tiles in a turn so that they have no seam.
fn detail_place(polar: vec3f) -> vec3f {
    const TILES_A_TURN = 6.0;
    const TILES_AN_OCTAVE = 1.4;
    const FOOT_TILE_M = 900.0;
    // Tiles grow taller with height, as they grow wider with the leaning wall.
    const TALLER_PER_M = 1.0 / 16500.0;
    const WINDING_TILES = vec2f(-2.0, 2.0);
    const OUTER_CLOSENESS = 5.0;
    let is_outer = polar.z > log2(OUTER_FACE_M.x / VOLUME_RADII.x) && polar.y < OUTER_FACE_M.y;
    let closeness = select(1.0, OUTER_CLOSENESS, is_outer);
    let turns = polar.x + storm.detail_turns;
    let wound = turns * WINDING_TILES * round(storm.curl);
    return vec3f(
        turns * TILES_A_TURN * closeness,
        polar.y * (1.0 - polar.y * TALLER_PER_M) * (1.0 / FOOT_TILE_M) + wound.x - storm.rise,
        polar.z * TILES_AN_OCTAVE * closeness + wound.y,
    );
}

fn cloud_at(p: vec3f, is_fine: bool) -> Cloud {
    const LEAST_SOFTNESS_M = 22.0;
    const SOFTNESS_M = vec3f(0.0, 60.0, 170.0);
    let polar = log_polar(p);
    let shape = shape_at(polar);
    let softness = LEAST_SOFTNESS_M + dot(shape.rgb, SOFTNESS_M);
    return carve(shape.w, shape.rgb * DETAIL_DEPTHS_M, softness, detail_place(polar), is_fine);
}
