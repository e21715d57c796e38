// The storm's mist and its marched cloud, at a view's own resolution.

#import storm/lib/mist
#import volumetrics/lib/composite

var storm_far: texture_2d<f32>;
var storm_near: texture_2d<f32>;
var storm_between: texture_2d<f32>;

// Their premultiplied light and their transmittance, in front of a surface this far away.
fn storm_before(uv: vec2f, kilometres: f32) -> vec4f {
    if STORM_LAMPS == 0u || storm_light.shade == 0.0 {
        return NO_CLOUD;
    }
    let cloud = cloud_before(storm_far, storm_near, storm_between, uv, kilometres);
    if cloud.a == 0.0 {
        return cloud;
    }
    let mist = mist_over(uv, kilometres * M_PER_KM - ray_start(ray_at(uv)));
    return vec4f(cloud.rgb + cloud.a * mist.rgb, cloud.a * mist.a);
}
