// The flat light and the colours that cartoon water and sky share.

#import lib/frame
#import lib/noise
#import toon/lib/ink

// Far brighter than any paint, since the tone curve is slow to reach white.
const TOON_WHITE = vec3f(3.3, 3.45, 3.5);

// The day's light, the same on every slope.
fn flat_daylight() -> vec3f {
    const SKY_SHARE = 0.8;
    const LOW_SUN_SHARE = 0.1;
    const HIGH_SUN_GAIN = 0.2;
    return frame.skylight * SKY_SHARE
        + frame.sunlight * (LOW_SUN_SHARE + HIGH_SUN_GAIN * sqrt(saturate(frame.toward_sun.y)));
}

// The same where only this `sunlight` arrives: shadows are one cool tone with a clean edge.
fn flat_light(sunlight: vec3f) -> vec3f {
    const SHADOW_EDGE = vec2f(0.35, 0.65);
    const SHADOW_TINT = vec3f(0.42, 0.55, 0.72);
    let sunny = ramp_over(SHADOW_EDGE, luminance(sunlight) / max(luminance(frame.sunlight), 1e-6));
    return flat_daylight() * mix(SHADOW_TINT, vec3f(1.0), sunny);
}

// The paler colour of shallow or broken water.
fn toon_shallows(deep: vec3f) -> vec3f {
    const SHALLOWS_TINT = vec3f(0.0, 0.5, 0.3);
    const OWN_HUE = 0.1;
    return deep + (SHALLOWS_TINT + deep * OWN_HUE) * max(deep.g, deep.b);
}

// Lays white over water as the eye would mix them, so that thin lines neither glare nor turn grey.
fn whitened(color: vec3f, cover: f32) -> vec3f {
    const THIN_LINE_RED = 0.35;
    const RED_RANGE = 0.65;
    return mix(
        color, TOON_WHITE * vec3f(THIN_LINE_RED + RED_RANGE * cover, 1.0, 1.0), cover * 0.25 / (1.0 - 0.75 * cover),
    );
}
