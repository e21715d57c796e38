// From this frame's view into the last one's.

#import lib/frame

struct Reprojection {
    // From a position relative to the eye into the last frame, as if that had no jitter.
    previous_from_relative: mat4x4f,
    // What cloud turns about, and the cosine and sine that turn it back to where it was.
    cloud_axis: vec2f,
    cloud_turn: vec2f,
    // From cloud to where the wind found it.
    cloud_shift: vec2f,
    // Metres that the eye has moved.
    eye_travel: f32,
}

var<uniform> reprojection: Reprojection;

// Both are relative to the eye.
fn where_cloud_was(relative: vec3f) -> vec3f {
    let from_axis = view.eye.xz + relative.xz - reprojection.cloud_axis;
    let back = rotate(from_axis, reprojection.cloud_turn) - from_axis + reprojection.cloud_shift;
    return relative + vec3f(back.x, 0.0, back.y);
}

// Of a position relative to the eye or, with a w of 0, of a direction.
fn previous_uv(relative: vec4f) -> vec2f {
    let clip = reprojection.previous_from_relative * relative;
    return uv_of_clip(vec4f(clip.xyz, max(clip.w, 1e-6)));
}

// From a pixel to where what it shows was, within the range of a half float.
fn pixels_back(was: vec4f, pixel: vec2f) -> vec2f {
    const FARTHEST_PIXELS = vec2f(6e4);
    return clamp(previous_uv(was) * view.size - pixel, -FARTHEST_PIXELS, FARTHEST_PIXELS);
}
