// Lays the mist and the marched cloud over a view, at the view's own resolution.

#import lib/fullscreen
#import storm/lib/air
#import volumetrics/lib/composite

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let surface = textureLoad(light, vec2i(pixel.position.xy), 0);
    let cloud = cloud_before(pixel.uv, surface.a);
    if cloud.a == 0.0 {
        return vec4f(cloud.rgb, surface.a);
    }
    let mist = mist_over(pixel.uv, surface.a * M_PER_KM - ray_start(ray_at(pixel.uv)));
    return vec4f(cloud.rgb + cloud.a * (mist.rgb + mist.a * surface.rgb), surface.a);
}
