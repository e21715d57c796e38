// Blends a frame into its history, which may have more pixels.

#import lib/common
#import lib/finite
#import lib/fullscreen

struct Taa {
    // Of the history.
    size: vec2f,
    // In the frame's pixels.
    jitter: vec2f,
    gain: f32,
    most_frames: f32,
}

// Whether the history is read with a cubic filter, which keeps it sharp as it moves.
override SHARP_HISTORY: bool;

var<uniform> taa: Taa;
var light: texture_2d<f32>;
var rainy: texture_2d<f32>;
var motion: texture_2d<f32>;
var history: texture_2d<f32>;

// Light is blended from 0 to 1, about as the tone curve will show it, or one glint would outweigh all else.
fn tone_of(color: vec3f) -> vec3f {
    let exposed = max(finite_or_zero(vec4f(color, 0.0)).rgb, vec3f(0.0)) * taa.gain;
    return exposed / (1.0 + exposed);
}

fn light_of(tone: vec3f) -> vec3f {
    return tone / max(1.0 - tone, vec3f(1e-3)) / taa.gain;
}

// The least, the greatest and the mean of one channel in two overlapping quads: seven of the nine pixels around one.
fn spread_of(a: vec4f, b: vec4f) -> vec3f {
    let least = min(min(a.xy, a.zw), min(b.xy, b.zw));
    let most = max(max(a.xy, a.zw), max(b.xy, b.zw));
    return vec3f(min(least.x, least.y), max(most.x, most.y), dot(a + b, vec4f(0.125)));
}

// As tones.
struct Neighbours {
    least: vec3f,
    most: vec3f,
    mean: vec3f,
}

// One of the quads is the one that the history's pixel lies in.
fn neighbours_of(place: vec2f, size: vec2f) -> Neighbours {
    const SLACK = 0.002;
    let near = round(place) / size;
    let far = (2.0 * floor(place) + 1.0 - round(place)) / size;
    let red = spread_of(textureGather(0, light, clamped, near), textureGather(0, light, clamped, far));
    let green = spread_of(textureGather(1, light, clamped, near), textureGather(1, light, clamped, far));
    let blue = spread_of(textureGather(2, light, clamped, near), textureGather(2, light, clamped, far));
    let least = tone_of(vec3f(red.x, green.x, blue.x));
    let most = tone_of(vec3f(red.y, green.y, blue.y));
    let mean = tone_of(vec3f(red.z, green.z, blue.z));
    return Neighbours(least - SLACK * sqrt(least), most + SLACK * sqrt(most), mean);
}

fn history_tap(uv: vec2f) -> vec4f {
    return finite_or_zero(textureSampleLevel(history, clamped, uv, 0.0));
}

// Catmull-Rom from five bilinear fetches (Jimenez 2016).
fn history_at(uv: vec2f) -> vec4f {
    const ON_CENTRE = 0.01;
    let size = vec2f(textureDimensions(history));
    if !SHARP_HISTORY || all(abs(fract(uv * size) - 0.5) < vec2f(ON_CENTRE)) {
        return history_tap(uv);
    }
    let centre = floor(uv * size - 0.5) + 0.5;
    let f = uv * size - centre;
    let before = f * (f * (1.0 - 0.5 * f) - 0.5);
    let after = f * f * (0.5 * f - 0.5);
    let inner = 1.0 - before - after;
    let middle = (centre + f * (0.5 + f * (2.0 - 1.5 * f)) / inner) / size;
    let first = (centre - 1.0) / size;
    let last = (centre + 2.0) / size;
    let own = history_tap(middle);
    let arms = vec4f(before * inner.yx, after * inner.yx);
    let sum = own.rgb * inner.x * inner.y
        + history_tap(vec2f(first.x, middle.y)).rgb * arms.x + history_tap(vec2f(middle.x, first.y)).rgb * arms.y
        + history_tap(vec2f(last.x, middle.y)).rgb * arms.z + history_tap(vec2f(middle.x, last.y)).rgb * arms.w;
    return vec4f(sum / (inner.x * inner.y + dot(arms, vec4f(1.0))), own.a);
}

struct Blend {
    history: vec4f,
    // The light that went into it, and where in the frame that was.
    fresh: vec3f,
    uv: vec2f,
}

fn blended(pixel: Pixel) -> Blend {
    const FILTER_SHARPNESS = 2.6;
    // The mean weight of a sample, when the frame is as large as the history.
    const MEAN_WEIGHT = 0.67;
    const STALE_TONES = vec2f(0.0, 0.12);
    const STALE_HISTORY = 0.2;
    const COVERING_FRAMES = vec2f(6.5, 14.0);
    const UPSCALED_SHARES = vec2f(1.0, 0.7);
    const SHARPENING = vec2f(1.1, 0.15); // with no history, and with all of it
    let size = vec2f(textureDimensions(light));
    let place = clamp(pixel.uv * size - taa.jitter, vec2f(0.01), size - 0.01);
    let miss = (fract(place) - 0.5) * taa.size / size;
    let moved = textureLoad(motion, vec2i(place), 0);

    let old = history_at(pixel.uv + moved.xy / size);
    let old_tone = tone_of(old.rgb);
    // History that lies outside the colours around a pixel is of something that has gone.
    let around = neighbours_of(place, size);
    let fitting = clamp(old_tone, around.least, around.most);
    let share = size.x * size.y / (taa.size.x * taa.size.y);
    let usual = min(MEAN_WEIGHT * sqrt(share), 1.2 * share);
    let freshness = mix(1.0, STALE_HISTORY, ramp_over(STALE_TONES, distance(old_tone, fitting)));
    let frames = taa.most_frames * moved.z;
    let weight = min(old.a, frames * usual) * freshness;

    // With little history, the sample itself would show as a block, so it is smoothed over its neighbours.
    // A sample reaches only some pixels of a larger history. Where the picture changes before the others
    // have had theirs, that would leave a grid of dots.
    let coverage = mix(1.0, ramp_over(COVERING_FRAMES, frames * freshness), ramp_over(UPSCALED_SHARES, share));
    let trust = saturate(weight / usual) * coverage;
    let uv = mix(place, floor(place) + 0.5, trust) / size;
    let fresh = textureSampleLevel(light, clamped, uv, 0.0).rgb;
    let own = mix(usual, exp(-FILTER_SHARPNESS * dot(miss, miss)), trust);
    // A history that moves is blurred a little in every frame, so what goes into it is sharpened.
    let sharpening = mix_over(SHARPENING, moved.z) * share;
    let tone = clamp(mix(tone_of(fresh), around.mean, -sharpening), around.least, around.most);
    return Blend(vec4f(light_of(mix(fitting, tone, own / (own + weight + 1e-9))), own + weight), fresh, uv);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    return blended(pixel).history;
}

struct Rainy {
    @location(0) history: vec4f,
    @location(1) light: vec4f,
}

@fragment
fn with_rain(pixel: Pixel) -> Rainy {
    let blend = blended(pixel);
    let rain = textureSampleLevel(rainy, clamped, blend.uv, 0.0).rgb - blend.fresh;
    return Rainy(blend.history, vec4f(max(blend.history.rgb + rain, vec3f(0.0)), 1.0));
}
