// The rain around the camera, which is part of `frame`.

struct Rain {
    shelter_from_relative: mat4x4f,
    // What that matrix is relative to.
    shelter_origin: vec3f,
    // Metres across a texel of the shelter map.
    shelter_texel: f32,
    // The unit vector that drops travel along.
    fall: vec3f,
    // Metres that the shelter map's depth spans.
    shelter_depth: f32,
    // Of four sizes of drop, in metres and in metres a second along `fall`.
    diameters: vec4f,
    speeds: vec4f,
    // How many drops, and how many droplets of splashes, are drawn.
    falling: u32,
    splashed: u32,
    // Millimetres an hour, or 0 while that effect is off.
    ripple_rate: f32,
    soaking_rate: f32,
    extinction_per_m: f32,
}
