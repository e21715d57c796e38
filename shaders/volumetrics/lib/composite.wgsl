// Reads a marched cloud at a view's own resolution: depth-aware upsampling.

#import volumetrics/lib/upsampling

var light: texture_2d<f32>;
var far_cloud: texture_2d<f32>;
var near_cloud: texture_2d<f32>;
var between: texture_2d<f32>;
var cloud_depth: texture_2d<f32>;

// The cloud in front of a surface this far away.
fn cloud_before(uv: vec2f, kilometres: f32) -> vec4f {
    const HALF_FLOAT_SLACK = 1.002;
    let far = textureSampleLevel(far_cloud, clamped, uv, 0.0);
    // The farthest surface of any texel that sees the sky is the sky.
    if kilometres >= SKY_KM || !is_upsampled(textureDimensions(far_cloud)) {
        return far;
    }
    let weighted = textureSampleLevel(between, clamped, uv, 0.0);
    if weighted.z == 0.0 {
        return far;
    }
    let span = weighted.xy / max(weighted.z, 1e-6);
    let share = saturate((kilometres - span.x * HALF_FLOAT_SLACK) / max(span.y - span.x, 1e-3));
    return mix(textureSampleLevel(near_cloud, clamped, uv, 0.0), far, share);
}
