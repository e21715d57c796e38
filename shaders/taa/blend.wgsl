// Blends a frame into its history, which may have more pixels.

#import lib/common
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
var last_motion: texture_2d<f32>;
// The square roots of the least and most tone around each pixel. The first's alpha is the share of history to keep.
var least_nearby: texture_2d<f32>;
var most_nearby: texture_2d<f32>;
var history: texture_2d<f32>;

// Light is blended from 0 to 1, about as the tone curve will show it, or one glint would outweigh all else.
fn tone_of(color: vec3f) -> vec3f {
    let exposed = max(color, vec3f(0.0)) * taa.gain;
    return exposed / (1.0 + exposed);
}

fn light_of(tone: vec3f) -> vec3f {
    return tone / max(1.0 - tone, vec3f(1e-3)) / taa.gain;
}

struct Bounds {
    @location(0) least: vec4f,
    @location(1) most: vec4f,
}

// History that lies outside the colours around a pixel is of something that has gone.
@fragment
fn bounds(pixel: Pixel) -> Bounds {
    const HALF_STEP = 0.5 / 255.0;
    const SLACK_PIXELS = 0.4;
    const SLACK_SHARE = 0.4;
    const BLURRING_PIXELS = vec2f(0.0, 1.5);
    const MOVING_HISTORY = 0.45;
    let size = vec2f(textureDimensions(light));
    var least = vec3f(1e9);
    var most = vec3f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let at = clamp(pixel.position.xy + vec2f(f32(tap % 3 - 1), f32(tap / 3 - 1)), vec2f(0.0), size - 1.0);
        let color = textureLoad(light, whole2(at), 0).rgb;
        least = min(least, color);
        most = max(most, color);
    }
    // Where the last frame moved otherwise, it showed something else: a boat, say, that has since sailed on.
    let now = textureLoad(motion, whole2(pixel.position.xy), 0);
    let was_at = pixel.uv + now.xy / size;
    let last_size = vec2f(textureDimensions(last_motion));
    let before = textureLoad(last_motion, whole2(clamp(was_at * last_size, vec2f(0.0), last_size - 1.0)), 0);
    let slack = SLACK_PIXELS + SLACK_SHARE * length(now.xy);
    let is_same = ramp(2.0 * slack, slack, distance(now.xy, before.xy * size / last_size));
    let kept = is_same * f32(all(was_at == saturate(was_at)))
        * min(now.z, mix(1.0, MOVING_HISTORY, ramp_over(BLURRING_PIXELS, length(now.xy))));
    return Bounds(vec4f(sqrt(tone_of(least)) - HALF_STEP, kept), vec4f(sqrt(tone_of(most)) + HALF_STEP, 0.0));
}

fn history_tap(uv: vec2f) -> vec4f {
    return textureSampleLevel(history, clamped, uv, 0.0);
}

// Catmull-Rom from five bilinear fetches (Jimenez 2016).
fn history_at(uv: vec2f) -> vec4f {
    if !SHARP_HISTORY {
        return history_tap(uv);
    }
    let size = vec2f(textureDimensions(history));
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

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    const FILTER_SHARPNESS = 2.6;
    // The mean weight of a sample, when the frame is as large as the history.
    const MEAN_WEIGHT = 0.67;
    const STALE_TONES = vec2f(0.0, 0.12);
    const STALE_HISTORY = 0.2;
    let size = vec2f(textureDimensions(light));
    let place = clamp(pixel.uv * size - taa.jitter, vec2f(0.01), size - 0.01);
    let texel = whole2(place);
    let miss = (fract(place) - 0.5) * taa.size / size;
    let least = textureLoad(least_nearby, texel, 0);
    let most = textureLoad(most_nearby, texel, 0).rgb;

    let old = history_at(pixel.uv + textureLoad(motion, texel, 0).xy / size);
    let old_tone = tone_of(old.rgb);
    let fitting = clamp(old_tone, least.rgb * least.rgb, most * most);
    let share = size.x * size.y / (taa.size.x * taa.size.y);
    let usual = min(MEAN_WEIGHT * sqrt(share), 1.2 * share);
    let weight = min(old.a, taa.most_frames * least.a * usual)
        * mix(1.0, STALE_HISTORY, ramp_over(STALE_TONES, distance(old_tone, fitting)));

    // With little history, the sample itself would show as a block, so it is smoothed over its neighbours.
    let trust = saturate(weight / usual);
    let fresh = textureSampleLevel(light, clamped, mix(place, floor(place) + 0.5, trust) / size, 0.0).rgb;
    let own = mix(usual, exp(-FILTER_SHARPNESS * dot(miss, miss)), trust);
    return vec4f(light_of(mix(fitting, tone_of(fresh), own / (own + weight + 1e-9))), own + weight);
}

@fragment
fn with_rain(pixel: Pixel) -> @location(0) vec4f {
    let uv = pixel.uv - taa.jitter / vec2f(textureDimensions(light));
    let rain = textureSampleLevel(rainy, clamped, uv, 0.0).rgb - textureSampleLevel(light, clamped, uv, 0.0).rgb;
    return vec4f(max(textureLoad(history, whole2(pixel.position.xy), 0).rgb + rain, vec3f(0.0)), 1.0);
}
