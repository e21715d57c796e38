// Reads the mist that mist.wgsl has summed along a view's rays.

#import lib/frame
#import storm/lib/model

var storm_mist: texture_3d<f32>;

// In model units. Slices are spaced by the square of their number.
const MIST_RANGE = 15000.0;

// How wide the orb and a flash are, as lights.
const ORB_SIZE_M = 150.0;
const FLASH_SIZE_M = 500.0;

// What the mist adds to the view over this many metres of air and, in alpha, lets through.
fn mist_over(uv: vec2f, metres: f32) -> vec4f {
    let slices = f32(textureDimensions(storm_mist).z);
    let share = sqrt(saturate(metres * storm.scale.x / MIST_RANGE));
    return textureSampleLevel(storm_mist, clamped, vec3f(uv, (0.5 + share * (slices - 1.0)) / slices), 0.0);
}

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
