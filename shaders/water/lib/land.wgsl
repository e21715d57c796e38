// The lit land behind the water.

#import water/lib/gbuffer

// What lies deep under water has its distance, but is black.
var land: texture_2d<f32>;

fn land_at(pixel: vec2f, sample: WaterSample) -> vec4f {
    if !sample.shows_land {
        return vec4f(0.0);
    }
    return textureLoad(land, texel_within(pixel, textureDimensions(land)), 0);
}
