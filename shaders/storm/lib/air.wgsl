// The light in the storm's open air.

#import storm/lib/mist
#import storm/lib/model

// How wide the orb and a flash are, as lights.
const ORB_SIZE_M = 150.0;
const FLASH_SIZE_M = 500.0;

// The light that fills the shaded eye: the sky, and the sunlit wall.
fn eye_light() -> vec3f {
    const SKY_SHARE = 0.3;
    const SUN_OFF_THE_WALL = vec3f(0.003, 0.0055, 0.0055);
    return frame.skylight * SKY_SHARE + frame.sunlight * SUN_OFF_THE_WALL;
}

// Irradiance from a point light that gives `light` at a kilometre and is `size` across.
fn lamp_falloff(offset: vec3f, size: f32) -> f32 {
    const SQUARE_KM = 1e6;
    return SQUARE_KM / (dot(offset, offset) + size * size);
}
