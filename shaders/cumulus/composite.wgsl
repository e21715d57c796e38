// Lays the marched cumulus over a view.

#import lib/fullscreen
#import volumetrics/lib/composite

// Whether thick cumulus becomes a surface, for a storm that is drawn after it to stop at.
override IS_SOLID: bool;

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let surface = textureLoad(light, vec2i(pixel.position.xy), 0);
    let cloud = cloud_before(pixel.uv, surface.a);
    var kilometres = surface.a;
    if IS_SOLID && cloud.a < 0.5 {
        let depth = textureSampleLevel(cloud_depth, clamped, pixel.uv, 0.0);
        kilometres = min(kilometres, depth.x / max(depth.y, 1e-3));
    }
    return vec4f(cloud.rgb + cloud.a * surface.rgb, kilometres);
}
