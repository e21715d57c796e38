// The tone curve, and encoding for the display.

#import lib/common

struct Post {
    // Exposure and white balance.
    gain: vec3f,
    bloom_share: f32,
    // Of the picture.
    size: vec2f,
}

// Whether the target turns linear light into sRGB itself.
override TARGET_ENCODES: bool;

var<uniform> post: Post;

const CONTRAST = 1.36;
const SHOULDER = 0.40;
const CROSSTALK = 0.06;

// A film-like S curve that reaches white only at infinity, so no highlight clips (after Lottes 2016).
fn tone_curve(light: vec3f) -> vec3f {
    // Each channel spills into the others, so that bright colours run to white.
    let positive = max(light, vec3f(1e-9));
    let spilled = pow(mix(positive, vec3f(dot(positive, vec3f(0.3333))), CROSSTALK), vec3f(CONTRAST));
    return spilled / (spilled + SHOULDER);
}

fn inverse_tone_curve(tone: vec3f) -> vec3f {
    let spilled = pow(SHOULDER * max(tone, vec3f(0.0)) / max(1.0 - tone, vec3f(1e-6)), vec3f(1.0 / CONTRAST));
    return max(spilled - CROSSTALK * dot(spilled, vec3f(0.3333)), vec3f(0.0)) / (1.0 - CROSSTALK);
}

// IEC 61966-2-1, within a fifth of a byte's step, by square roots in place of a power.
fn srgb_from_linear(c: vec3f) -> vec3f {
    let root = sqrt(abs(c));
    let curved = 0.29891482 * sqrt(root) + 0.83434739 * root - 0.05667718 * c - 0.07732502;
    return select(curved, 12.92 * c, c < vec3f(0.0031308));
}

fn exact_linear_from_srgb(c: vec3f) -> vec3f {
    return select(pow((abs(c) + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c < vec3f(0.04045));
}

// An sRGB colour as the target wants it.
fn for_target(color: vec3f) -> vec4f {
    if TARGET_ENCODES {
        return vec4f(exact_linear_from_srgb(color), 1.0);
    }
    return vec4f(color, 1.0);
}
