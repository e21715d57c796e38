// The storm alone, over a picture.

#import lib/fullscreen
#import storm/lib/composite

var lit: texture_2d<f32>;

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let surface = textureLoad(lit, vec2i(pixel.position.xy), 0);
    let cloud = storm_before(pixel.uv, surface.a);
    return vec4f(cloud.rgb + cloud.a * surface.rgb, surface.a);
}
