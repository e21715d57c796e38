// The two filters of the bloom pyramid: downsample, then upsample and blend (after Jimenez 2014).

#import lib/common
#import lib/finite
#import lib/fullscreen

var source: texture_2d<f32>;

// Keeps one glint from flooding the picture as it comes and goes.
const BRIGHTEST = 24.0;

fn box_filter(uv: vec2f, reach: vec2f) -> vec3f {
    var sum = vec3f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let corner = vec2f(f32(i & 1u), f32(i >> 1u)) * 2.0 - 1.0;
        let light = finite_or_zero(textureSampleLevel(source, clamped, uv + corner * reach, 0.0)).rgb;
        sum += light / max(luminance(light) / BRIGHTEST, 1.0);
    }
    return sum * 0.25;
}

@fragment
fn downsample(pixel: Pixel) -> @location(0) vec4f {
    const REACH_PIXELS = 0.375;
    return vec4f(box_filter(pixel.uv, vec2f(dpdx(pixel.uv.x), dpdy(pixel.uv.y)) * REACH_PIXELS), 1.0);
}

// Premultiplied, so that each level keeps a share of the narrower blur under it.
@fragment
fn upsample(pixel: Pixel) -> @location(0) vec4f {
    const REACH_TEXELS = 0.7;
    const WIDER_LEVEL_SHARE = 0.62;
    return vec4f(box_filter(pixel.uv, REACH_TEXELS / vec2f(textureDimensions(source))), 1.0) * WIDER_LEVEL_SHARE;
}
