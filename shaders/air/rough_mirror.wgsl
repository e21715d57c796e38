// The air in the mirror of a rough sea. Its waves take the sky's light from the environment map, so the mirror needs
// no more than that around its land.

#import air/lib/haze
#import lib/fullscreen

var lit: texture_2d<f32>;

@fragment
fn over_sky(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(environment_light(ray_at(pixel.uv), 0.0), SKY_KM);
}

@fragment
fn over_surfaces(pixel: Pixel) -> @location(0) vec4f {
    let surface = textureLoad(lit, vec2i(pixel.position.xy), 0);
    return vec4f(through_haze(surface, ray_at(pixel.uv)), surface.a);
}
