// Bakes which way the shape and its detail face, so that lighting a point takes one fetch of each.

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

// Of billows and wisps along an axis, in a volume `size` texels across.
fn slope_along(place: vec3f, axis: vec3f, size: f32) -> vec2f {
    const STEP_TEXELS = 0.75;
    let step = axis * STEP_TEXELS / size;
    return (detail_at(place + step) - detail_at(place - step)) * size / (2.0 * STEP_TEXELS);
}

// The billows' slope along each axis and, in alpha, the wisps' upward.
@compute @workgroup_size(4, 4, 4)
fn detail(@builtin(global_invocation_id) id: vec3u) {
    let voxel = voxel_of(id);
    let size = f32(textureDimensions(result).x);
    let place = (vec3f(voxel) + 0.5) / size;
    let slopes = mat3x2f(
        slope_along(place, vec3f(1.0, 0.0, 0.0), size),
        slope_along(place, vec3f(0.0, 1.0, 0.0), size),
        slope_along(place, vec3f(0.0, 0.0, 1.0), size),
    );
    textureStore(
        result, voxel, vec4f(slopes[0].x, slopes[1].x, slopes[2].x, slopes[1].y) / (2.0 * STEEPEST_DETAIL) + 0.5,
    );
}
