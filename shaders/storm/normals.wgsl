// Bakes the shape's normals, so that lighting a point takes one fetch of it.

#import storm/lib/cloud
#import storm/lib/slab

// The shape's normal, beside its distance.
@compute @workgroup_size(8, 1, 8)
fn shape(@builtin(global_invocation_id) id: vec3u) {
    const REACH = vec2f(36.0, -36.0);
    const NORMAL_SOFTENING = 0.1;
    const EASING = 0.75;
    const MOST_EASING = 2.5;
    let voxel = voxel_of(id);
    let raw = textureLoad(storm_shape, voxel, 0).a;
    let distance = distance_of_code(raw);
    // Nothing is lit this deep in the cloud, or this far from it.
    if raw == 0.0 || distance > NEAR_REACH * 4.0 {
        textureStore(result, voxel, vec4f(vec3f(0.5), raw));
        return;
    }
    let p = voxel_position(voxel);
    // The gradient, from the four corners of a tetrahedron.
    let slope = REACH.xyy * baked_distance(p + REACH.xyy) + REACH.yyx * baked_distance(p + REACH.yyx)
        + REACH.yxy * baked_distance(p + REACH.yxy) + REACH.xxx * baked_distance(p + REACH.xxx);
    let rate = slope / (4.0 * REACH.x * REACH.x);
    let normal = rate * inverseSqrt(dot(rate, rate) + NORMAL_SOFTENING);
    // Where the field is much steeper than a true distance it is eased, or rays would overshoot.
    let eased = code_of_distance(distance / clamp(length(rate) * EASING, 1.0, MOST_EASING));
    let code = mix(eased, raw, ramp(NEAR_REACH * 2.0, NEAR_REACH * 4.0, distance));
    textureStore(result, voxel, vec4f(normal * 0.5 + 0.5, code));
}
