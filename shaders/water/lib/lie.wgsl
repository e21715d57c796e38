// How a floating prop lies on the water.

#import lib/common

// For each floating prop: how far the water lifts it, and the slope that it lies on.
var buoyancy: texture_2d<f32>;

// Turns `v` as level ground turns when it takes this slope: Rodrigues' rotation formula.
fn tilted(v: vec3f, slope: vec2f) -> vec3f {
    let up = normal_of(slope);
    let axis = cross(UP, up);
    return v * up.y + cross(axis, v) + axis * dot(axis, v) / (1.0 + up.y);
}

fn water_under(lies: texture_2d<f32>, floater: i32) -> vec4f {
    let width = i32(textureDimensions(lies).x);
    return textureLoad(lies, vec2i(floater % width, floater / width), 0);
}
