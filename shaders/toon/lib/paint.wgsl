// The flat light and the colours that cartoon water and sky share.

#import lib/frame
#import lib/noise
#import toon/lib/ink

// Far brighter than any paint, since the tone curve is slow to reach white.
const TOON_WHITE = vec3f(3.3, 3.45, 3.5);

// The day's light, the same on every slope.
fn flat_daylight() -> vec3f {
    return frame.skylight * 0.8 + frame.sunlight * (0.1 + 0.2 * sqrt(saturate(frame.toward_sun.y)));
}

// The same where only this `sunlight` arrives: shadows are one cool tone with a clean edge.
fn flat_light(sunlight: vec3f) -> vec3f {
    let sunny = ramp(0.35, 0.65, luminance(sunlight) / max(luminance(frame.sunlight), 1e-6));
    return flat_daylight() * mix(vec3f(0.42, 0.55, 0.72), vec3f(1.0), sunny);
}

// The paler colour of shallow or broken water.
fn toon_shallows(deep: vec3f) -> vec3f {
    return deep + (vec3f(0.0, 0.5, 0.3) + deep * 0.1) * max(deep.g, deep.b);
}

// Lays white over water as the eye would mix them, so that thin lines neither glare nor turn grey.
fn whitened(color: vec3f, cover: f32) -> vec3f {
    return mix(color, TOON_WHITE * vec3f(0.35 + 0.65 * cover, 1.0, 1.0), cover * 0.25 / (1.0 - 0.75 * cover));
}
