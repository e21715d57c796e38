// The tone curve, and encoding for the display.

#import lib/common

struct Post {
    // Of the picture.
    size: vec2f,
    gain: f32,
    bloom_share: f32,
    target_encodes: u32,
}

var<uniform> post: Post;

// A film-like S curve that reaches white only at infinity, so no highlight clips (after Lottes 2016).
fn tone_curve(light: vec3f) -> vec3f {
    const CONTRAST = 1.36;
    const SHOULDER = 0.40;
    const CROSSTALK = 0.06;
    // Each channel spills into the others, so that bright colours run to white.
    let spilled = pow(mix(max(light, vec3f(1e-9)), vec3f(dot(light, vec3f(0.3333))), CROSSTALK), vec3f(CONTRAST));
    return spilled / (spilled + SHOULDER);
}

// IEC 61966-2-1.
fn srgb_from_linear(c: vec3f) -> vec3f {
    return select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, 12.92 * c, c < vec3f(0.0031308));
}

// An sRGB colour as the target wants it.
fn for_target(color: vec3f) -> vec4f {
    if post.target_encodes == 1u {
        return vec4f(select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045)), 1.0);
    }
    return vec4f(color, 1.0);
}
