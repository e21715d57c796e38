// Lays the mist and the marched cloud over a view, at the view's own resolution: depth-aware upsampling.

#import lib/fullscreen
#import storm/lib/air
#import storm/lib/upsampling

var light: texture_2d<f32>;
var far_cloud: texture_2d<f32>;
var near_cloud: texture_2d<f32>;
var between: texture_2d<f32>;
var cloud_depth: texture_2d<f32>;

// Whether thick cumulus becomes a surface, for a storm that is drawn after it to stop at.
override IS_SOLID: bool;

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

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let surface = textureLoad(light, whole2(pixel.position.xy), 0);
    let cloud = cloud_before(pixel.uv, surface.a);
    if cloud.a == 0.0 {
        return vec4f(cloud.rgb, surface.a);
    }
    let mist = mist_over(pixel.uv, surface.a * M_PER_KM - ray_start(ray_at(pixel.uv)));
    return vec4f(cloud.rgb + cloud.a * (mist.rgb + mist.a * surface.rgb), surface.a);
}

@fragment
fn cumulus(pixel: Pixel) -> @location(0) vec4f {
    let surface = textureLoad(light, whole2(pixel.position.xy), 0);
    let cloud = cloud_before(pixel.uv, surface.a);
    var kilometres = surface.a;
    if IS_SOLID && cloud.a < 0.5 {
        let depth = textureSampleLevel(cloud_depth, clamped, pixel.uv, 0.0);
        kilometres = min(kilometres, depth.x / max(depth.y, 1e-3));
    }
    return vec4f(cloud.rgb + cloud.a * surface.rgb, kilometres);
}
