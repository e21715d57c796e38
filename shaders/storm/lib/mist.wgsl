// Reads the mist that `storm/mist.wgsl` has summed along a view's rays.

#import storm/lib/light

// Slices are spaced by the square of their number.
var storm_mist: texture_3d<f32>;

// What the mist adds to the view over this many metres of air and, in alpha, lets through.
fn mist_over(uv: vec2f, metres: f32) -> vec4f {
    let slices = f32(textureDimensions(storm_mist).z);
    let share = sqrt(saturate(metres / storm_light.mist_range));
    return textureSampleLevel(storm_mist, clamped, vec3f(uv, (0.5 + share * (slices - 1.0)) / slices), 0.0);
}
