// Develops light into a picture.

#import lib/fullscreen
#import lib/tone

var source: texture_2d<f32>;
var bloom: texture_2d<f32>;

fn fetch(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, clamped, uv, 0.0);
}

fn exposed(light: vec3f, uv: vec2f) -> vec3f {
    return mix(light, textureSampleLevel(bloom, clamped, uv, 0.0).rgb, post.bloom_share) * post.gain;
}

// The mean of the source over one pixel of the picture.
fn pixel_mean(uv: vec2f) -> vec3f {
    let reach = max(1.0 / post.size - 1.0 / vec2f(textureDimensions(source)), vec2f(0.0)) * 0.5;
    let across = vec2f(reach.x, -reach.y);
    return (fetch(uv - reach) + fetch(uv + reach) + fetch(uv - across) + fetch(uv + across)).rgb * 0.25;
}

@fragment
fn linear(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(min(exposed(pixel_mean(pixel.uv), pixel.uv), vec3f(65000.0)), 1.0);
}

// Alpha is brightness, for finding edges.
@fragment
fn tone_map(pixel: Pixel) -> @location(0) vec4f {
    let light = textureLoad(source, whole2(pixel.position.xy), 0).rgb;
    let color = srgb_from_linear(toned(exposed(light, pixel.uv))) + (dither(pixel.position.xy) - 0.5) / 255.0;
    return vec4f(color, luminance(color));
}

// The mean of the four texels around a corner. Gathering one channel is half the cost of filtering all.
fn brightness_at(corner: vec2f) -> f32 {
    return dot(textureGather(3, source, clamped, corner), vec4f(0.25));
}

// Blurs along an edge and never across it, in the manner of FXAA.
fn along_edges(uv: vec2f, plain: vec3f) -> vec3f {
    const LEAST_CONTRAST = 0.07;
    let texel = 1.0 / vec2f(textureDimensions(source));
    let across = vec2f(texel.x, -texel.y) * 0.5;
    let corners = vec4f(brightness_at(uv - texel * 0.5), brightness_at(uv + across), brightness_at(uv - across), brightness_at(uv + texel * 0.5));
    let darkest = min(min(corners.x, corners.y), min(corners.z, corners.w));
    let brightest = max(max(corners.x, corners.y), max(corners.z, corners.w));
    if brightest - darkest < LEAST_CONTRAST {
        return plain;
    }
    let edge = normalize(vec2f(dot(corners, vec4f(-1.0, -1.0, 1.0, 1.0)), dot(corners, vec4f(1.0, -1.0, 1.0, -1.0))) + 1e-5);
    let near = (fetch(uv + edge * texel * 0.5) + fetch(uv - edge * texel * 0.5)) * 0.5;
    // The nearer an edge is to level or upright, the longer its stairs.
    let reach = clamp(edge / (min(abs(edge.x), abs(edge.y)) * 4.0 + 1e-3), vec2f(-2.0), vec2f(2.0)) * texel;
    let far = near * 0.5 + (fetch(uv + reach) + fetch(uv - reach)) * 0.25;
    let smooth_color = select(far, near, far.a < darkest || far.a > brightest).rgb;
    return mix(plain, smooth_color, ramp(LEAST_CONTRAST, 2.0 * LEAST_CONTRAST, brightest - darkest));
}

@fragment
fn smoothed(pixel: Pixel) -> @location(0) vec4f {
    return for_target(along_edges(pixel.uv, fetch(pixel.uv).rgb));
}

@fragment
fn resolve(pixel: Pixel) -> @location(0) vec4f {
    return for_target(pixel_mean(pixel.uv));
}

@fragment
fn resolve_smoothed(pixel: Pixel) -> @location(0) vec4f {
    return for_target(along_edges(pixel.uv, pixel_mean(pixel.uv)));
}
