// A puff of spray, ready to be drawn.

struct LitPuff {
    centre: vec3f,
    radius: f32,
    // The way that it is drawn out, and by how many radii.
    streak: vec3f,
    // From 0 to 1, as is the seed.
    age: f32,
    light: vec3f,
    // 0 if it is not to be drawn.
    opacity: f32,
    seed: f32,
}
