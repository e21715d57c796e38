// Displays one of the graph's textures. Signed values show by their size.

#import lib/fullscreen
#import lib/tone

override LINEAR: bool;

var plain_source: texture_2d_array<f32>;
var packed_source: texture_2d<u32>;
var volume_source: texture_3d<f32>;

// While it is on, every pixel is the texel at `uv` as it is stored.
struct Probe {
    uv: vec2f,
    is_on: u32,
}

var<uniform> probe: Probe;

fn place_of(pixel: Pixel) -> vec2f {
    return select(pixel.uv, probe.uv, probe.is_on == 1u);
}

fn displayed(value: vec3f, stored: vec4f) -> vec4f {
    if probe.is_on == 1u {
        return stored;
    }
    if LINEAR {
        return vec4f(value, 1.0);
    }
    return for_target(srgb_from_linear(tone_curve(abs(value) * post.gain)));
}

fn plain_texel(pixel: Pixel) -> vec4f {
    return textureLoad(plain_source, vec2u(place_of(pixel) * vec2f(textureDimensions(plain_source))), 0, 0);
}

@fragment
fn plain(pixel: Pixel) -> @location(0) vec4f {
    let texel = plain_texel(pixel);
    return displayed(texel.rgb, texel);
}

// A G-buffer, as bands of the distance in its first channel.
@fragment
fn packed(pixel: Pixel) -> @location(0) vec4f {
    let texel = textureLoad(packed_source, vec2u(place_of(pixel) * vec2f(textureDimensions(packed_source))), 0);
    let distance = bitcast<f32>(texel.x);
    return displayed(vec3f(fract(log2(1.0 + abs(distance)))), vec4f(distance, 0.0, 0.0, 0.0));
}

// Reversed depth falls as one over the distance, so a root of it is needed to see anything far.
@fragment
fn depth(pixel: Pixel) -> @location(0) vec4f {
    let depth = plain_texel(pixel).r;
    return displayed(vec3f(select(sqrt(sqrt(depth)), depth, LINEAR)), vec4f(depth, 0.0, 0.0, 0.0));
}

// The middle slice.
@fragment
fn volume(pixel: Pixel) -> @location(0) vec4f {
    let point = vec3f(place_of(pixel).x, 1.0 - place_of(pixel).y, 0.5);
    let texel = textureLoad(volume_source, vec3u(point * vec3f(textureDimensions(volume_source))), 0);
    return displayed(texel.rgb, texel);
}
