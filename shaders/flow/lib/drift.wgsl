// Where the flow has taken something that floats.

struct Drift {
    // Of its waterline: on the surface, or its draught above the bed when it is aground.
    position: vec3f,
    // A compass bearing, in radians.
    heading: f32,
    // Metres a simulated second.
    velocity: vec2f,
    // From 0, afloat, to 1.
    aground: f32,
    // Radians a simulated second.
    spin: f32,
}
