// A particle of spray. An emitter places it, `spray/light.wgsl` lights it, and `spray/draw.wgsl` draws it.

// The ways to draw one: as a sheet that tears into drops, as mist, as a cartoon's ball, and as a floating log.
const DROPS = 0u;
const MIST = 1u;
const TOON_BALL = 2u;
const DEBRIS = 3u;

struct Particle {
    centre: vec3f,
    radius: f32,
    // The way that it is drawn out, and by how many radii.
    streak: vec3f,
    // From 0 to 1, as is the seed.
    age: f32,
    // A tint; and once it is lit, radiance.
    color: vec3f,
    // 0 if it is not to be drawn.
    opacity: f32,
    seed: f32,
    style: u32,
    // It fades out as the eye comes from the second of these many radii to the first.
    fade_radii: vec2f,
}
