// The storm's own space, and how its baked volumes are laid out in it.
//
// Model space turns with the storm and has its origin on the axis, at the base of the wall. Every
// storm is stretched to one size in it, so lengths here are the metres of a storm of that size.

#import volumetrics/lib/density

struct Storm {
    // The world position of the model's origin.
    origin: vec3f,
    // Per metre, in the heart of the cloud.
    extinction: f32,
    // Model units in a metre.
    scale: vec3f,
    // The model height of the sea or ground.
    ground: f32,
    // In model space, as are the positions below.
    toward_sun: vec3f,
    // The share of its tile that the detail has risen.
    rise: f32,
    orb: vec3f,
    lean: f32,
    // Where a flash lights the open air from, and the heart of its glow within the cloud.
    flash: vec3f,
    curl: f32,
    glow: vec3f,
    warp: f32,
    // Irradiance at a kilometre, as are the next two.
    orb_light: vec3f,
    seed: u32,
    flash_light: vec3f,
    mist: f32,
    glow_light: vec3f,
    // The share of a turn from model to detail.
    detail_turns: f32,
    // Cosine and sine of the turn from world to model.
    turn: vec2f,
}

var<uniform> storm: Storm;

const RADIUS = 2500.0;
const HEIGHT = 4600.0;
// All cloud lies between these heights.
const BOTTOM = -400.0;
const CEILING = 5600.0;
// The mean height of the cirrus shield around the eye, and where its anvil leaves the storm's body.
const DECK = 4100.0;
const DECK_BOTTOM = 3300.0;
// Radii of the storm's body, of the shelf cloud's lip and of the anvil's edge.
const BODY_RADIUS = 27000.0;
const SHELF_RADIUS = 30500.0;
const ANVIL_RADIUS = 35000.0;

// The baked volumes are log-polar, and span these radii. Their voxels are square, and finest near the eye.
const VOLUME_RADII = vec2f(1250.0, 40000.0);
const VOLUME_OCTAVES = 5.0;

// About the axis, by the angle whose cosine and sine are `turn`.
fn rotate_y(v: vec3f, turn: vec2f) -> vec3f {
    let level = rotate(v.xz, turn);
    return vec3f(level.x, v.y, level.y);
}

fn model_direction(world: vec3f) -> vec3f {
    return rotate_y(world, storm.turn) * storm.scale;
}

fn model_position(world: vec3f) -> vec3f {
    return model_direction(world - storm.origin);
}

fn rim_radius() -> f32 {
    const RIM_FLARE = 0.9;
    return RADIUS * (1.0 + storm.lean * RIM_FLARE);
}

// Turns about the axis, height, and doublings of the radius from the volumes' inner edge.
fn log_polar(p: vec3f) -> vec3f {
    let squared = dot(p.xz, p.xz) * (1.0 / (VOLUME_RADII.x * VOLUME_RADII.x));
    return vec3f(fast_atan2(p.z, p.x) * (1.0 / TAU), p.y, 0.5 * log2(max(squared, 1.0)));
}

// Texture coordinates in the baked volumes. Only the angle wraps.
fn volume_place(polar: vec3f) -> vec3f {
    const MARGIN = vec2f(0.5 / 80.0, 0.5 / 96.0);
    let within = (polar.yz - vec2f(BOTTOM, 0.0)) * (1.0 / vec2f(CEILING - BOTTOM, VOLUME_OCTAVES));
    return vec3f(polar.x, clamp(within, MARGIN, 1.0 - MARGIN));
}

// Beyond this radius and below this height is the storm's outer face, whose detail is laid more closely.
const OUTER_FACE_M = vec2f(20000.0, 3450.0);
