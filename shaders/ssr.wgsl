// Screen-space reflections (SSR) on wet, level ground, which follow the reflected ray across the G-buffer.
// The colour is premultiplied; where nothing is found, the sky shows instead.

#import lib/fullscreen
#import lib/lighting
#import lib/sky
#import rain/lib/wet

const STEPS = 10;
// Distant land is only a dark shape in a puddle.
const LAND_ALBEDO = vec3f(0.07, 0.085, 0.055);

var gbuffer: texture_2d<u32>;

struct ReflectedRay {
    // From the eye.
    start: vec3f,
    ray: vec3f,
}

fn texel_at(uv: vec2f) -> vec4u {
    let size = vec2f(textureDimensions(gbuffer));
    return textureLoad(gbuffer, vec2i(clamp(uv * size, vec2f(0.0), size - 1.0)), 0);
}

fn uv_along(bounce: ReflectedRay, length: f32) -> vec2f {
    return uv_of_clip(view.clip_from_relative * vec4f(bounce.start + bounce.ray * length, 1.0));
}

// How far along the ray it is `distance` from the eye.
fn length_at(bounce: ReflectedRay, distance: f32) -> f32 {
    let ahead = dot(bounce.start, bounce.ray);
    return sqrt(max(ahead * ahead - dot(bounce.start, bounce.start) + distance * distance, 0.0)) - ahead;
}

// The length of the ray to what it meets, or 0. Most things stand upright, so whatever a step
// sees is met, if at all, where the ray is as far from the eye as it is. One more look tells, and
// that finds thin posts and keeps skylines exact with few steps.
fn trace_screen_space(bounce: ReflectedRay) -> f32 {
    const LEAST_FORWARD_COSINE = 0.05;
    const LAST_SHARE = 0.99;
    const NO_HIT_M = 1e9;
    const THICKNESS_M = 0.03;
    const THICKNESS_PER_M = 0.07;
    let near = view.clip_from_relative * vec4f(bounce.start, 1.0);
    let far = view.clip_from_relative * vec4f(bounce.ray, 0.0);
    if far.w < LEAST_FORWARD_COSINE {
        return 0.0;
    }
    // The share of the way to its vanishing point at which the ray leaves the top of the picture.
    let last = min((1.0 - near.y / near.w) / max(far.y / far.w - near.y / near.w, 1e-4), LAST_SHARE);
    var nearest = NO_HIT_M;
    for (var step = 1; step <= STEPS; step++) {
        let share = last * f32(step) / f32(STEPS);
        let seen = bitcast<f32>(texel_at(mix(uv_of_clip(near), uv_of_clip(far), share)).x);
        let length = length_at(bounce, seen);
        if seen > 0.0 && length > 0.0 && length < nearest {
            let there = bitcast<f32>(texel_at(uv_along(bounce, length)).x);
            if abs(there - seen) < THICKNESS_M + length * THICKNESS_PER_M {
                nearest = length;
            }
        }
    }
    return select(nearest, 0.0, nearest == NO_HIT_M);
}

// Its diffuse light alone.
fn radiance_of(surface: Surface) -> vec3f {
    let sunlight = sunlight_at(surface.position, surface.normal, site_at(surface.position.xz), surface.kind == GROUND);
    var irradiance = sunlight * saturate(dot(surface.normal, frame.toward_sun));
    for (var index = 0u; index < lamp_count(); index++) {
        let lamp = lamp_at(index, surface.position);
        irradiance += lamp.irradiance * saturate(dot(surface.normal, lamp.toward));
    }
    return surface.albedo * WET_WALL_ALBEDO * (ambient_light(surface.normal) * surface.ao + irradiance / PI)
        + surface.emission;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    const TOP_FADE = vec2f(0.0, 0.06);
    let texel = texel_at(pixel.uv);
    let distance = bitcast<f32>(texel.x);
    let kind = texel.w >> KIND_SHIFT;
    if texel.x == 0u || distance > SSR_REACH_M || kind == PLANT || kind == PROP {
        return vec4f(0.0);
    }
    let ray = ray_at(pixel.uv);
    if ray.y >= 0.0 || levelness(view.eye + ray * distance, kind, distance * view.pixel_angle) == 0.0 {
        return vec4f(0.0);
    }
    let bounce = ReflectedRay(ray * distance, reflect(ray, UP));
    let length = trace_screen_space(bounce);
    if length == 0.0 {
        return vec4f(0.0);
    }
    let uv = uv_along(bounce, length);
    var surface = unpack_gbuffer(texel_at(uv), ray_at(uv));
    if surface.kind == GROUND {
        surface = Surface(surface.position, UP, LAND_ALBEDO, 1.0, 1.0, vec3f(0.0), 0.0, GROUND);
    }
    let cover = ramp_over(TOP_FADE, uv.y) * air_transmittance(view.eye + bounce.start, bounce.ray, length).g;
    return vec4f(min(radiance_of(surface), vec3f(BRIGHTEST)), 1.0) * cover;
}
