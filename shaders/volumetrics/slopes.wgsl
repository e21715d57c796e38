// Bakes the gradient of the detail noise, so that lighting a point takes one fetch of it.

#import volumetrics/lib/detail

var result: texture_storage_3d<rgba8unorm, write>;

// Of billows and wisps along an axis, in a volume `size` texels across.
fn slope_along(place: vec3f, axis: vec3f, size: f32) -> vec2f {
    const STEP_TEXELS = 0.75;
    let step = axis * STEP_TEXELS / size;
    return (detail_at(place + step) - detail_at(place - step)) * size / (2.0 * STEP_TEXELS);
}

// The billows' slope along each axis and, in alpha, the wisps' upward.
@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) voxel: vec3u) {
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
