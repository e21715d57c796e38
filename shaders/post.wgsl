// Post-processing: from light to a picture.

#import lib/fullscreen
#import lib/tone

var source: texture_2d<f32>;
var bloom: texture_2d<f32>;
// From sRGB to sRGB.
var lut: texture_3d<f32>;

override HAS_LUT: bool;

const LARGEST_HALF_FLOAT = 65000.0;

fn fetch(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, clamped, uv, 0.0);
}

fn exposed(light: vec3f, uv: vec2f) -> vec3f {
    return mix(light, textureSampleLevel(bloom, clamped, uv, 0.0).rgb, post.bloom_share) * post.gain;
}

// The mean of the source over one pixel of the picture.
fn box_downsample(uv: vec2f) -> vec3f {
    let reach = max(1.0 / post.size - 1.0 / vec2f(textureDimensions(source)), vec2f(0.0)) * 0.5;
    let across = vec2f(reach.x, -reach.y);
    return (fetch(uv - reach) + fetch(uv + reach) + fetch(uv - across) + fetch(uv + across)).rgb * 0.25;
}

@fragment
fn linear(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(min(exposed(box_downsample(pixel.uv), pixel.uv), vec3f(LARGEST_HALF_FLOAT)), 1.0);
}

// What the user's own pass begins with.
@fragment
fn exposed_light(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(min(exposed(fetch(pixel.uv).rgb, pixel.uv), vec3f(LARGEST_HALF_FLOAT)), 1.0);
}

// In sRGB, graded and dithered.
fn graded(light: vec3f, pixel: Pixel) -> vec3f {
    const BYTE_STEPS = 255.0;
    var color = srgb_from_linear(tone_curve(exposed(light, pixel.uv)));
    if HAS_LUT {
        let side = f32(textureDimensions(lut).x);
        color = saturate(textureSampleLevel(lut, clamped, (color * (side - 1.0) + 0.5) / side, 0.0).rgb);
    }
    return color + (dither(pixel.position.xy) - 0.5) / BYTE_STEPS;
}

// For light whose edges are clean already.
@fragment
fn finished(pixel: Pixel) -> @location(0) vec4f {
    return for_target(graded(fetch(pixel.uv).rgb, pixel));
}

// Alpha is brightness, for finding edges.
@fragment
fn tone_map(pixel: Pixel) -> @location(0) vec4f {
    let color = graded(textureLoad(source, vec2i(pixel.position.xy), 0).rgb, pixel);
    return vec4f(color, luminance(color));
}

// The mean of the four texels around a corner. Gathering one channel is half the cost of filtering all.
fn luma_at(corner: vec2f) -> f32 {
    return dot(textureGather(3, source, clamped, corner), vec4f(0.25));
}

// Blurs along an edge and never across it, in the manner of FXAA (Lottes 2009).
fn fxaa(uv: vec2f, plain: vec3f) -> vec3f {
    const EDGE_THRESHOLD = 0.07;
    const SPAN_SHARPNESS = 4.0;
    let texel = 1.0 / vec2f(textureDimensions(source));
    let across = vec2f(texel.x, -texel.y) * 0.5;
    let corners = vec4f(
        luma_at(uv - texel * 0.5), luma_at(uv + across), luma_at(uv - across), luma_at(uv + texel * 0.5),
    );
    let darkest = min(min(corners.x, corners.y), min(corners.z, corners.w));
    let brightest = max(max(corners.x, corners.y), max(corners.z, corners.w));
    if brightest - darkest < EDGE_THRESHOLD {
        return plain;
    }
    let edge = normalize(
        vec2f(dot(corners, vec4f(-1.0, -1.0, 1.0, 1.0)), dot(corners, vec4f(1.0, -1.0, 1.0, -1.0))) + 1e-5,
    );
    let near = (fetch(uv + edge * texel * 0.5) + fetch(uv - edge * texel * 0.5)) * 0.5;
    // The nearer an edge is to level or upright, the longer its stairs.
    let reach = clamp(edge / (min(abs(edge.x), abs(edge.y)) * SPAN_SHARPNESS + 1e-3), vec2f(-2.0), vec2f(2.0)) * texel;
    let far = near * 0.5 + (fetch(uv + reach) + fetch(uv - reach)) * 0.25;
    let smooth_color = select(far, near, far.a < darkest || far.a > brightest).rgb;
    return mix(plain, smooth_color, ramp(EDGE_THRESHOLD, 2.0 * EDGE_THRESHOLD, brightest - darkest));
}

@fragment
fn antialiased(pixel: Pixel) -> @location(0) vec4f {
    return for_target(fxaa(pixel.uv, fetch(pixel.uv).rgb));
}

@fragment
fn resolve(pixel: Pixel) -> @location(0) vec4f {
    return for_target(box_downsample(pixel.uv));
}

@fragment
fn resolve_antialiased(pixel: Pixel) -> @location(0) vec4f {
    return for_target(fxaa(pixel.uv, box_downsample(pixel.uv)));
}
