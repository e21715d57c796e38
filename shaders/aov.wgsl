// Gathers what a picture's data channels are made from: the depth, negated where it is water's.

#import lib/fullscreen
#import water/lib/gbuffer

var depth: texture_depth_2d;

@fragment
fn main(pixel: Pixel) -> @location(0) f32 {
    let at = vec2u(pixel.position.xy);
    let is_water = water_sample_at(pixel.position.xy).distance > 0.0;
    return textureLoad(depth, min(at, textureDimensions(depth) - 1u), 0) * select(1.0, -1.0, is_water);
}
