// Blends a frame into its history, which may have more pixels.

#import lib/common
#import lib/finite
#import lib/fullscreen

struct Taa {
    // Of the history.
    size: vec2f,
    frame_size: vec2f,
    // In the frame's pixels.
    jitter: vec2f,
    gain: f32,
    most_frames: f32,
}

// Whether the history is read with a cubic filter, which keeps it sharp as it moves.
override SHARP_HISTORY: bool;

// Whether the history has more pixels than the frame.
override UPSCALES: bool;

var<uniform> taa: Taa;
var light: texture_2d<f32>;
var rainy: texture_2d<f32>;
var motion: texture_2d<f32>;
var history: texture_2d<f32>;

// Light is blended from 0 to 1, about as the tone curve will show it, or one glint would outweigh all else.
fn tone_of(color: vec3f) -> vec3f {
    let exposed = max(color, vec3f(0.0)) * taa.gain;
    return exposed / (1.0 + exposed);
}

fn light_of(tone: vec3f) -> vec3f {
    return tone / max(1.0 - tone, vec3f(1e-3)) / taa.gain;
}

// From a pixel toward the others of its 2x2 quad, along x and y.
fn inward_from(pixel: vec2f) -> vec2f {
    return 2.0 - 4.0 * fract(0.5 * pixel);
}

// What the pixel beside this one in its quad has for a value. A derivative gives that without a fetch.
fn across_x(value: vec3f, inward: vec2f) -> vec3f {
    return value + inward.x * dpdxFine(value);
}

fn across_y(value: vec3f, inward: vec2f) -> vec3f {
    return value + inward.y * dpdyFine(value);
}

// The tones around one of the frame's pixels.
struct Neighbours {
    own: vec3f,
    // The next along x and along y, on the side of the place that is asked for.
    beside: mat2x3f,
    least: vec3f,
    most: vec3f,
    mean: vec3f,
}

fn tone_at(pixel: vec2f) -> vec3f {
    let color = textureLoad(light, vec2i(clamp(pixel, vec2f(0.0), taa.frame_size - 1.0)), 0).rgb;
    return tone_of(select(vec3f(0.0), color, is_finite(vec4f(color.r + color.g + color.b))));
}

// `toward` is 1 or -1 along each axis. Seven or eight of the nine pixels count.
fn neighbours_of(pixel: vec2f, toward: vec2f) -> Neighbours {
    const SLACK = 0.002;
    let inward = select(inward_from(pixel), toward, UPSCALES);
    let own = tone_at(pixel);
    let outer = mat2x3f(tone_at(pixel - vec2f(inward.x, 0.0)), tone_at(pixel - vec2f(0.0, inward.y)));
    var inner: mat2x3f;
    var corners: mat3x3f;
    if UPSCALES {
        inner = mat2x3f(tone_at(pixel + vec2f(inward.x, 0.0)), tone_at(pixel + vec2f(0.0, inward.y)));
        corners = mat3x3f(tone_at(pixel + inward), tone_at(pixel - inward), own);
    } else {
        inner = mat2x3f(across_x(own, inward), across_y(own, inward));
        corners = mat3x3f(across_y(inner[0], inward), across_y(outer[0], inward), across_x(outer[1], inward));
    }
    let least = max(
        min(min(min(inner[0], inner[1]), min(outer[0], outer[1])), min(min(corners[0], corners[1]), corners[2])),
        vec3f(0.0),
    );
    let most = max(
        max(max(inner[0], inner[1]), max(outer[0], outer[1])), max(max(corners[0], corners[1]), max(corners[2], own)),
    );
    return Neighbours(
        own,
        mat2x3f(select(outer[0], inner[0], toward.x == inward.x), select(outer[1], inner[1], toward.y == inward.y)),
        min(least, own) - SLACK * sqrt(least),
        most + SLACK * sqrt(most),
        0.2 * (own + (inner + outer) * vec2f(1.0)),
    );
}

// As a tone, and its weight. Bilinear filtering blurs by a multiple of the second derivative. Taking that away
// again gives a cubic filter, and two of the four neighbours that it needs are in the quad.
fn history_at(pixel: vec2f, uv: vec2f) -> vec4f {
    const UNSEEN_BLUR = 0.005;
    let own = textureSampleLevel(history, clamped, uv, 0.0);
    var light = own.rgb;
    if SHARP_HISTORY {
        let inward = inward_from(pixel);
        let inner = mat2x3f(inward.x * dpdxFine(own.rgb), inward.y * dpdyFine(own.rgb));
        let between = fract(uv * taa.size - 0.5);
        let blur = 0.5 * between * (1.0 - between);
        if any(blur > vec2f(UNSEEN_BLUR)) {
            let outward = -inward / taa.size;
            let outer = mat2x3f(
                textureSampleLevel(history, clamped, uv + vec2f(outward.x, 0.0), 0.0).rgb - own.rgb,
                textureSampleLevel(history, clamped, uv + vec2f(0.0, outward.y), 0.0).rgb - own.rgb,
            );
            light -= (inner + outer) * blur;
        }
    }
    return vec4f(tone_of(light), own.a);
}

struct Blend {
    history: vec4f,
    // Where in the frame its light is from.
    place: vec2f,
}

fn blended(pixel: Pixel) -> Blend {
    const FILTER_SHARPNESS = 2.6;
    // The mean weight of a sample, when the frame is as large as the history.
    const MEAN_WEIGHT = 0.67;
    const STALE_TONES = vec2f(0.0, 0.12);
    const STALE_HISTORY = 0.2;
    const COVERING_FRAMES = vec2f(6.5, 14.0);
    const UPSCALED_SHARES = vec2f(1.0, 0.7);
    const SHARPENING = vec2f(0.7, 0.1); // with no history, and with all of it
    let size = taa.frame_size;
    let place = clamp(pixel.uv * size - taa.jitter, vec2f(0.01), size - 0.01);
    let centre = select(pixel.position.xy, floor(place) + 0.5, UPSCALES);
    let offset = place - centre;
    let miss = offset * taa.size / size;
    let moved = textureLoad(motion, vec2i(min(centre, size - 0.5) * 0.5), 0);

    let old = history_at(pixel.position.xy, pixel.uv + moved.xy / size);
    // History that lies outside the colours around a pixel is of something that has gone.
    let around = neighbours_of(centre, select(vec2f(1.0), vec2f(-1.0), offset < vec2f(0.0)));
    let fitting = clamp(old.rgb, around.least, around.most);
    let share = select(1.0, size.x * size.y / (taa.size.x * taa.size.y), UPSCALES);
    let usual = min(MEAN_WEIGHT * sqrt(share), 1.2 * share);
    let freshness = mix(1.0, STALE_HISTORY, ramp_over(STALE_TONES, distance(old.rgb, fitting)));
    let frames = taa.most_frames * moved.z;
    let weight = min(old.a, frames * usual) * freshness;

    // With little history, the sample itself would show as a block, so it is smoothed over its neighbours.
    // A sample reaches only some pixels of a larger history. Where the picture changes before the others
    // have had theirs, that would leave a grid of dots.
    let coverage = mix(1.0, ramp_over(COVERING_FRAMES, frames * freshness), ramp_over(UPSCALED_SHARES, share));
    let trust = saturate(weight / usual) * coverage;
    let shares = abs(offset) * (1.0 - trust);
    let fresh = around.own * (1.0 - shares.x - shares.y) + around.beside * shares;
    let own = mix(usual, exp(-FILTER_SHARPNESS * dot(miss, miss)), trust);
    // A history that moves is blurred a little in every frame, so what goes into it is sharpened.
    let sharpening = mix_over(SHARPENING, moved.z) * share;
    let tone = clamp(mix(fresh, around.mean, -sharpening), around.least, around.most);
    let history = vec4f(light_of(mix(fitting, tone, own / (own + weight + 1e-9))), own + weight);
    return Blend(finite_or_zero(history), mix(place, centre, trust));
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    return blended(pixel).history;
}

struct Rainy {
    @location(0) history: vec4f,
    @location(1) light: vec4f,
}

fn rain_at(pixel: Pixel, place: vec2f) -> vec3f {
    if UPSCALES {
        let uv = place / taa.frame_size;
        return (textureSampleLevel(rainy, clamped, uv, 0.0) - textureSampleLevel(light, clamped, uv, 0.0)).rgb;
    }
    let own = vec2i(clamp(pixel.position.xy, vec2f(0.0), taa.frame_size - 1.0));
    return (textureLoad(rainy, own, 0) - textureLoad(light, own, 0)).rgb;
}

@fragment
fn with_rain(pixel: Pixel) -> Rainy {
    let blend = blended(pixel);
    return Rainy(blend.history, vec4f(max(blend.history.rgb + rain_at(pixel, blend.place), vec3f(0.0)), 1.0));
}
