// The buoyancy pose of a floating prop.

#import lib/common

// For each floating prop: how far the water lifts it, and its slope along x and z.
var buoyancy: texture_2d<f32>;

// Turns `v` as level ground turns when it takes this slope: Rodrigues' rotation formula.
fn tilted(v: vec3f, slope: vec2f) -> vec3f {
    let up = normal_of(slope);
    let axis = cross(UP, up);
    return v * up.y + cross(axis, v) + axis * dot(axis, v) / (1.0 + up.y);
}

fn buoyancy_pose(poses: texture_2d<f32>, floater: i32) -> vec4f {
    let width = i32(textureDimensions(poses).x);
    return textureLoad(poses, vec2i(floater % width, floater / width), 0);
}
