// Reads a marched cloud at a view's own resolution: depth-aware upsampling.

#import lib/frame

// The cloud in front of a surface this far away, from the results that `volumetrics/lib/march.wgsl` describes.
fn cloud_before(
    far_cloud: texture_2d<f32>, near_cloud: texture_2d<f32>, between: texture_2d<f32>, uv: vec2f, kilometres: f32,
) -> vec4f {
    const HALF_FLOAT_SLACK = 1.002;
    let far = textureSampleLevel(far_cloud, clamped, uv, 0.0);
    // The farthest surface of any texel that sees the sky is the sky.
    if kilometres >= SKY_KM || far.a == 1.0 {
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

const NO_CLOUD = vec4f(0.0, 0.0, 0.0, 1.0);
