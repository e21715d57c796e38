// The path of one drop while the shutter is open, and the boxes of air that drops are kept in.

struct Streak {
    head: vec3f,
    // In metres.
    width: f32,
    tail: vec3f,
    // 0 for a drop that does not show.
    opacity: f32,
    radiance: vec4f,
}

// A pattern repeats through the world every `side` metres. This is the copy of its `point`, which
// runs from 0 to 1, that lies in the box about `centre`: as an offset from -0.5 to 0.5 sides.
fn in_box(point: vec2f, centre: vec2f, side: f32) -> vec2f {
    return fract(point - fract(centre / side) + 0.5) - 0.5;
}
