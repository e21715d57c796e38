// Displays one of the graph's textures. Signed values show by their size.

#import lib/fullscreen
#import lib/tone

override LINEAR: bool;

var plain_source: texture_2d_array<f32>;
var packed_source: texture_2d<u32>;
var volume_source: texture_3d<f32>;

fn displayed(value: vec3f) -> vec4f {
    if LINEAR {
        return vec4f(value, 1.0);
    }
    return for_target(srgb_from_linear(tone_curve(abs(value) * post.gain)));
}

@fragment
fn plain(pixel: Pixel) -> @location(0) vec4f {
    return displayed(textureLoad(plain_source, vec2u(pixel.uv * vec2f(textureDimensions(plain_source))), 0, 0).rgb);
}

// A G-buffer, as bands of the distance in its first channel.
@fragment
fn packed(pixel: Pixel) -> @location(0) vec4f {
    let texel = textureLoad(packed_source, vec2u(pixel.uv * vec2f(textureDimensions(packed_source))), 0);
    return displayed(vec3f(fract(log2(1.0 + abs(bitcast<f32>(texel.x))))));
}

// Reversed depth falls as one over the distance, so a root of it is needed to see anything far.
@fragment
fn depth(pixel: Pixel) -> @location(0) vec4f {
    let depth = textureLoad(plain_source, vec2u(pixel.uv * vec2f(textureDimensions(plain_source))), 0, 0).r;
    return displayed(vec3f(select(sqrt(sqrt(depth)), depth, LINEAR)));
}

// The middle slice.
@fragment
fn volume(pixel: Pixel) -> @location(0) vec4f {
    let point = vec3f(pixel.uv.x, 1.0 - pixel.uv.y, 0.5);
    return displayed(textureLoad(volume_source, vec3u(point * vec3f(textureDimensions(volume_source))), 0).rgb);
}
