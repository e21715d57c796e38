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
    // Cosine and sine of the turn from world to model, and from model to detail.
    turn: vec2f,
    detail_turn: vec2f,
}

var<uniform> storm: Storm;

const RADIUS = 2500.0;
const HEIGHT = 4600.0;
// All cloud lies between these heights.
const BOTTOM = -400.0;
const CEILING = 5600.0;
// The mean height of the cloud deck around the eye.
const DECK = 4100.0;

// A volume is a stack of two parts: the eye, and above it a tile of the deck that repeats beyond.
const EYE_LAYERS = 100.0;
const DECK_LAYERS = 28.0;
const LAYER_HEIGHT = 60.0;
const DECK_BOTTOM = 3300.0;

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

// The volume narrows with the wall, so that its voxels are finest low down, near the camera.
fn half_width(height: f32) -> f32 {
    const FOOT_FLARE = 0.15;
    const UPPER_FLARE = 0.85;
    const MARGIN_M = 1700.0;
    return RADIUS * (1.0 + storm.lean * saturate(FOOT_FLARE + height * (UPPER_FLARE / DECK_BOTTOM))) + MARGIN_M;
}

// Texture coordinates in the baked volumes; w is 1 beyond the eye's part.
fn volume_place(p: vec3f) -> vec4f {
    let level = p.xz * (0.5 / half_width(p.y));
    let beyond = max(abs(level.x), abs(level.y)) > 0.5;
    let in_eye = clamp((p.y - BOTTOM) / LAYER_HEIGHT, 1.0, EYE_LAYERS - 1.0);
    let in_deck = EYE_LAYERS + clamp((p.y - DECK_BOTTOM) / LAYER_HEIGHT, 1.0, DECK_LAYERS - 1.0);
    return vec4f(
        level.x + 0.5, select(in_eye, in_deck, beyond) / (EYE_LAYERS + DECK_LAYERS), level.y + 0.5, f32(beyond),
    );
}
