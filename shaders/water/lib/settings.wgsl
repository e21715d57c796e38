// The bodies of water, which of their effects are on, and what this frame has drawn for them.

#import water/lib/sea

// The ocean, a lake, a river or floodwater.
struct Body {
    // The share of the light falling on it that deep water sends back.
    scatter: vec3f,
    level: f32,
    extinction_per_m: vec3f,
    foam: f32,
    // Its share of each wave cascade.
    cascades: vec4f,
    wave_height: f32,
    toon: u32,
    swell_scale: f32,
    swell_strength: f32,
    // Metres below the highest level of its track, which is the one that its mesh and the map of shores are of.
    drawdown: f32,
    fade_depth: f32,
    // Its wave height in the strongest wind of a track, for patterns that must not swim as the wind rises.
    pattern_height: f32,
    // The number of the mirror at its level, from 1; or NO_MIRROR.
    mirror: u32,
    // Of a river; 0 for other water.
    width: f32,
}

const NO_MIRROR = 0u;

struct Water {
    // The camera as it was when the mirrors' views were drawn, which may be a frame ago.
    reflection_from_relative: mat4x4f,
    refraction_from_relative: mat4x4f,
    refraction_eye: vec3f,
    // Takes a position relative to `wake_eye` into the texture of wakes.
    wake_clip_from_relative: mat4x4f,
    wake_eye: vec3f,
    wakes: u32,
    // Whether the mirrors' views look up at the surface.
    mirrored_from_below: u32,
    reflection: u32,
    refraction: u32,
    caustics: u32,
    // Metres between the ocean's vertices, for each metre from the eye.
    mesh_spacing: f32,
    // Texels across a map of waves.
    map_side: f32,
    // The body that the camera is in or close over, or -1.
    nearby_body: i32,
    sea: Sea,
    // The ocean, the lakes, the rivers and floodwater. An ocean that is not there lies far below everything.
    bodies: array<Body, 514>,
}

// Whether the scene has no other body, which spares each pixel looking its own up.
override ONLY_OCEAN: bool;

var<uniform> water: Water;
// Its first texel has how far the ocean's waves rise at the eye, when that is close over them.
var eye_lift: texture_2d<f32>;

fn body_number(number: u32) -> u32 {
    return select(number, 0u, ONLY_OCEAN);
}

fn eye_surface(body: Body) -> f32 {
    return body.level + textureLoad(eye_lift, vec2u(0u), 0).x;
}

// Water thinner than this shows the land as the camera sees it, which is sharper than the
// refraction view and has no seam at the shore.
const THIN_WATER = 0.6; // metres
