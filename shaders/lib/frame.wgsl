// What holds for the whole frame, and for the view being drawn. Positions are in world metres.

#import lib/common
#import lib/rainfall

struct Frame {
    // The moon takes the sun's place at night.
    toward_sun: vec3f,
    // Seconds, modulo TIME_WRAP. Animate with `cycle`, so that nothing jumps when it wraps.
    time: f32,
    // Irradiance on a surface that faces the sun, before shadows.
    sunlight: vec3f,
    // The elevation of the sea, or of the lowest ground.
    floor: f32,
    // The radiance of level white ground under the open sky alone.
    skylight: vec3f,
    night: f32,
    wind_toward: vec2f,
    // Time, counted along x and z by where the wind has blown to, modulo TIME_WRAP.
    downwind_seconds: vec2f,
    wind_speed: f32,
    exposure: f32,
    // From -0.5 to 0.5, and different for each sample of a picture.
    sample_phase: f32,
    rain: Rain,
}

struct View {
    clip_from_relative: mat4x4f,
    eye: vec3f,
    kind: u32,
    forward: vec3f,
    // Of the water, in the reflection and refraction views.
    level: f32,
    right: vec3f,
    // Radians across a pixel; or across less of one, when it will have many samples.
    pixel_angle: f32,
    up: vec3f,
    size: vec2f,
}

const MAIN_VIEW = 0u;
const REFLECTION_VIEW = 1u;
const REFRACTION_VIEW = 2u;
const ENVIRONMENT_VIEW = 3u;

const TIME_WRAP = 1024.0; // seconds
// The alpha of a light texture is distance in kilometres. This is the sky's.
const SKY_KM = 10000.0;
// Radiance is held below this, so that it fits a half float even after blending.
const BRIGHTEST = 2000.0;

// Whether sky, ground and props are drawn as a cartoon.
override TOON_WORLD: bool;

var<uniform> frame: Frame;
var<uniform> view: View;

// Runs from 0 to 1 at the nearest rate to `per_second` that fits the wrapping of time.
fn cycle(per_second: f32) -> f32 {
    return fract(round(per_second * TIME_WRAP) * (frame.time / TIME_WRAP));
}

fn cycle3(per_second: vec3f) -> vec3f {
    return vec3f(cycle(per_second.x), cycle(per_second.y), cycle(per_second.z));
}

// An offset that scrolls a tiling pattern by so many tiles a second.
fn scroll(per_second: vec2f) -> vec2f {
    return vec2f(cycle(per_second.x), cycle(per_second.y));
}

// The same, for a pattern that drifts downwind. It does not jump as the wind turns.
fn drift_downwind(tiles_per_second: f32) -> vec2f {
    return -fract(round(tiles_per_second * TIME_WRAP) * (frame.downwind_seconds / TIME_WRAP));
}

// `dither`, but different for each sample of a picture, so that it averages out.
fn temporal_dither(pixel: vec2f) -> f32 {
    return fract(dither(pixel) + frame.sample_phase);
}

// Radians across a pixel of the target, for what is sized in pixels.
fn whole_pixel_angle() -> f32 {
    return select(2.0 * length(view.up) / view.size.y, view.pixel_angle, view.kind == ENVIRONMENT_VIEW);
}

fn clip_of(position: vec3f) -> vec4f {
    return view.clip_from_relative * vec4f(position - view.eye, 1.0);
}

fn uv_of_clip(clip: vec4f) -> vec2f {
    return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

// The unit ray through a place on the view's target.
fn ray_at(uv: vec2f) -> vec3f {
    let p = (uv - 0.5) * vec2f(2.0, -2.0);
    let whole_sky = vec3f(2.0 * p.x, 1.0 - dot(p, p), -2.0 * p.y);
    return normalize(select(view.forward + p.x * view.right + p.y * view.up, whole_sky, view.kind == ENVIRONMENT_VIEW));
}

// How far along a ray the air begins. A mirrored ray has to reach the water first.
fn ray_start(ray: vec3f) -> f32 {
    return select(0.0, max(view.level - view.eye.y, 0.0) / max(ray.y, 1e-4), view.kind == REFLECTION_VIEW);
}
