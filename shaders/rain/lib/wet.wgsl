// What rain does to a solid surface: it soaks in and darkens it, lies on it as a film, and
// gathers in hollows.

#import lib/lighting
#import lib/noise
#import rain/lib/ripples

// The share of its colour that a soaked surface keeps, from the smoothest to the most porous.
const SOAKED_ALBEDO = vec2f(0.85, 0.35);
const WET_WALL_ALBEDO = 0.7;
const PUDDLE_TILE = 21.0;
const PUDDLE_ROUGHNESS = 0.03;
// Metres from the eye within which wet ground mirrors more than the sky.
const MIRROR_REACH = 120.0;

var wet_mirror: texture_2d<f32>;

// 1 where a surface is level enough to hold water, whatever its fine relief.
fn levelness(position: vec3f, kind: u32, footprint: f32) -> f32 {
    if HAS_GROUND && kind == GROUND {
        return ramp(0.99, 0.998, relief_at(site_at(position.xz), footprint).normal.y);
    }
    return f32(kind == PAVING);
}

// Where the wet ground mirrors something, that takes the place of the sky. Its light goes into
// `emission`, since no more is to be done to it.
fn with_mirror(wet: Surface, toward_eye: vec3f, level: f32, jitter: f32) -> Surface {
    let uv = uv_of_clip(clip_of(wet.position));
    // A tilt toward the eye swings the reflection twice as far; one to the side hardly at all.
    let ahead = -normalize(toward_eye.xz + 1e-6);
    let tilt = vec2f(dot(wet.normal.xz, vec2f(-ahead.y, ahead.x)) * toward_eye.y, -dot(wet.normal.xz, ahead));
    let centre = uv + tilt * 0.22 / length(view.up);
    let smear = vec2f(0.0, square(wet.roughness) * (0.2 + 0.3 * jitter) / length(view.up));
    let seen = (textureSampleLevel(wet_mirror, clamped, centre - smear, 0.0) + textureSampleLevel(wet_mirror, clamped, centre + smear, 0.0)) * 0.5 * level;

    let smoothness = 1.0 - wet.roughness;
    let fresnel = 0.04 * smoothness + schlick(0.0, dot(wet.normal, toward_eye)) * smoothness * smoothness;
    var surface = wet;
    surface.emission += mix(wet.albedo * ambient_light(UP) * seen.a, seen.rgb, fresnel) * wet.openness;
    surface.openness *= 1.0 - seen.a;
    return surface;
}

// `pixel_size` is the metres that a pixel spans there.
fn wetted(dry: Surface, pixel_size: f32) -> Surface {
    if !HAS_RAIN || frame.rain.soaking_rate == 0.0 {
        return dry;
    }
    let distance = pixel_size / view.pixel_angle;
    let toward_eye = (view.eye - dry.position) / distance;
    let footprint = pixel_size * inverseSqrt(max(abs(toward_eye.y), 0.03));
    let level = levelness(dry.position, dry.kind, footprint);
    var noise = vec4f(0.0);
    if level > 0.0 {
        noise = pattern_at(SMOOTH_NOISE, dry.position.xz, PUDDLE_TILE, footprint) - 0.5;
    }

    // Spray and runoff fray the edge of a dry patch, and creep along its joints.
    let hollow = 0.9 - dry.openness;
    let frayed = vec3f(noise.b, 0.0, noise.g) * 0.9 + frame.rain.fall * vec3f(-1.0, 0.0, -1.0) * hollow;
    let reaching = rain_reaching(dry.position + frayed, mix(dry.normal, UP, level));
    let wetness = reaching * (1.0 - exp(-frame.rain.soaking_rate * 0.7)) * ramp(-0.6, 0.1, dry.normal.y);

    // Soil and leaves drink the film that stone and paint keep.
    let is_prop = dry.kind == PROP || dry.kind == PAVING;
    let porosity = saturate(dry.roughness * 2.0 - 0.4) * select(0.6, 1.0, is_prop);
    let upward = saturate(dry.normal.y + level);
    let film = select(select(0.55, 0.8, dry.kind == PLANT), mix(0.42, 0.24, upward), is_prop);
    var surface = dry;
    surface.albedo *= mix(1.0, mix(WET_WALL_ALBEDO, mix(SOAKED_ALBEDO.x, SOAKED_ALBEDO.y, porosity), upward), wetness);
    surface.roughness = mix(dry.roughness, min(dry.roughness, film), wetness);
    surface.openness = mix(dry.openness, 1.0, wetness * 0.2 * dry.openness);
    if level == 0.0 || wetness == 0.0 {
        return surface;
    }

    // The water stands higher in broad dips and in heavier rain; joints fill first.
    let flood = frame.rain.soaking_rate / (frame.rain.soaking_rate + 8.0);
    let dip = noise.r * 0.9 + noise.a * 0.5 + noise.b * 0.2;
    let depth = dip + hollow * select(0.1, 0.6, is_prop) + flood * 0.25 - select(0.36, 0.22, is_prop) - (2.0 - level - wetness) * 0.5;
    let edge = 0.012 + footprint * 0.4;
    let puddle = ramp(-edge, edge, depth) * ramp(2.0, 0.5, footprint);

    var rings = vec3f(0.0);
    if frame.rain.ripple_rate > 0.0 {
        rings = open_ripples(dry.position.xz, footprint) * wetness * level * mix(0.3, 1.2, puddle);
    }
    let flattened = mix(wetness * level * 0.45, 1.0, puddle);
    surface.normal = normalize(mix(dry.normal, UP, flattened) - vec3f(rings.x, 0.0, rings.y));
    surface.roughness = mix(surface.roughness, sqrt(square(PUDDLE_ROUGHNESS) + sqrt(rings.z) * 0.3), puddle);
    surface.albedo *= 1.0 - puddle * 0.55;
    surface.openness = mix(surface.openness, 1.0, puddle);
    if view.kind != MAIN_VIEW || distance > MIRROR_REACH || TOON_WORLD {
        return surface;
    }
    return with_mirror(surface, toward_eye, level * wetness * ramp(MIRROR_REACH, MIRROR_REACH * 0.6, distance), fract(dry.openness * 37.0));
}
