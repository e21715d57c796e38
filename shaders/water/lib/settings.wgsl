// Which of the water's effects are on, and what this frame has drawn for them.

struct Water {
    // See src/gpu/layout.rs.
    unread: u32,
    // Takes a position relative to `wake_eye` into the disturbance texture.
    wake_clip_from_relative: mat4x4f,
    wake_eye: vec3f,
    wakes: u32,
    // The two levels that have a mirror and a refraction view.
    mirrored_levels: vec2f,
    // Whether those look up at the surface.
    mirrored_from_below: u32,
    reflection: u32,
    refraction: u32,
    caustics: u32,
    // Metres between the ocean's vertices, for each metre from the eye.
    mesh_spacing: f32,
    // The body that the camera is in or close over, or -1.
    nearby_body: i32,
}

var<uniform> water: Water;

// Water thinner than this shows the land as the camera sees it, which is sharper than the
// refraction view and has no seam at the shore.
const THIN_WATER = 0.6; // metres
