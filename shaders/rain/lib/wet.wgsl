// What rain does to a solid surface: it soaks in and darkens it, lies on it as a film, and
// gathers in hollows (after Lagarde 2013).

#import lib/lighting
#import lib/noise
#import rain/lib/ripples

// The share of its colour that a soaked surface keeps, from the smoothest to the most porous.
const SOAKED_ALBEDO = vec2f(0.85, 0.35);
const WET_WALL_ALBEDO = 0.7;
const FLAT_GROUND_AO = 0.9;
const PUDDLE_TILE_M = 21.0;
const PUDDLE_ROUGHNESS = 0.03;
// Metres from the eye within which wet ground mirrors more than the sky.
const SSR_REACH_M = 120.0;

var ssr: texture_2d<f32>;

// 1 where a surface is level enough to hold water, whatever its fine relief.
fn levelness(position: vec3f, kind: u32, footprint: f32) -> f32 {
    const LEVEL_COSINES = vec2f(0.99, 0.998);
    if HAS_GROUND && kind == GROUND {
        return ramp_over(LEVEL_COSINES, relief_at(site_at(position.xz), footprint).normal.y);
    }
    return f32(kind == PAVING);
}

// Where the wet ground mirrors something, that takes the place of the sky. Its light goes into
// `emission`, since no more is to be done to it.
fn with_ssr(wet: Surface, toward_eye: vec3f, level: f32, jitter: f32) -> Surface {
    const SWING = 0.22;
    const LEAST_SMEAR = 0.2;
    const SMEAR_RANGE = 0.3;
    let uv = uv_of_clip(clip_of(wet.position));
    // A tilt toward the eye swings the reflection twice as far; one to the side hardly at all.
    let ahead = -normalize(toward_eye.xz + 1e-6);
    let tilt = vec2f(dot(wet.normal.xz, vec2f(-ahead.y, ahead.x)) * toward_eye.y, -dot(wet.normal.xz, ahead));
    let centre = uv + tilt * SWING / length(view.up);
    let smear = vec2f(0.0, square(wet.roughness) * (LEAST_SMEAR + SMEAR_RANGE * jitter) / length(view.up));
    let seen = (
        textureSampleLevel(ssr, clamped, centre - smear, 0.0)
            + textureSampleLevel(ssr, clamped, centre + smear, 0.0)
    ) * 0.5 * level;

    let smoothness = 1.0 - wet.roughness;
    let fresnel = DIELECTRIC_F0 * smoothness
        + fresnel_schlick(0.0, dot(wet.normal, toward_eye)) * smoothness * smoothness;
    var surface = wet;
    surface.emission += mix(wet.albedo * ambient_light(UP) * seen.a, seen.rgb, fresnel) * wet.ao;
    surface.ao *= 1.0 - seen.a;
    return surface;
}

// How a point of surface lies, as far as rain is concerned.
struct Catchment {
    toward_eye: vec3f,
    distance: f32,
    footprint: f32,
    // From `levelness`.
    level: f32,
    // About 0, and 0 where it is not level.
    noise: vec4f,
}

// `pixel_size` is the metres that a pixel spans there.
fn catchment_of(dry: Surface, pixel_size: f32) -> Catchment {
    const LEAST_SINE = 0.03;
    let distance = pixel_size / view.pixel_angle;
    let toward_eye = (view.eye - dry.position) / distance;
    let footprint = pixel_size * inverseSqrt(max(abs(toward_eye.y), LEAST_SINE));
    let level = levelness(dry.position, dry.kind, footprint);
    var noise = vec4f(0.0);
    if level > 0.0 {
        noise = pattern_at(SMOOTH_NOISE, dry.position.xz, PUDDLE_TILE_M, footprint) - 0.5;
    }
    return Catchment(toward_eye, distance, footprint, level, noise);
}

// The share of the rain that reaches a point of the G-buffer.
fn rain_reaching(dry: Surface, pixel_size: f32) -> f32 {
    const FRAYING_M = 0.9;
    if !HAS_RAIN || frame.rain.soaking_rate == 0.0 {
        return 0.0;
    }
    let at = catchment_of(dry, pixel_size);
    var normal = dry.normal;
    var hollow = FLAT_GROUND_AO - dry.ao;
    if HAS_GROUND && dry.kind == GROUND {
        normal = relief_at(site_at(dry.position.xz), at.footprint).normal;
        hollow = 0.0;
    }
    // Spray and runoff fray the edge of a dry patch, and creep along its joints.
    let frayed = vec3f(at.noise.b, 0.0, at.noise.g) * FRAYING_M + frame.rain.fall * vec3f(-1.0, 0.0, -1.0) * hollow;
    return rain_visibility(dry.position + frayed, mix(normal, UP, at.level));
}

// `reaching` is from `rain_reaching`.
fn wetted(dry: Surface, reaching: f32, pixel_size: f32) -> Surface {
    const SOAKING_PER_MM_AN_HOUR = 0.7;
    const UNDERSIDE_COSINES = vec2f(-0.6, 0.1);
    if !HAS_RAIN || reaching == 0.0 {
        return dry;
    }
    let at = catchment_of(dry, pixel_size);
    let level = at.level;
    let hollow = FLAT_GROUND_AO - dry.ao;
    let wetness = reaching * (1.0 - exp(-frame.rain.soaking_rate * SOAKING_PER_MM_AN_HOUR))
        * ramp_over(UNDERSIDE_COSINES, dry.normal.y);

    const SEALED_BELOW = 0.4;
    const SOIL_POROSITY = 0.6;
    const SOIL_FILM_ROUGHNESS = 0.55;
    const LEAF_FILM_ROUGHNESS = 0.8;
    const PROP_FILM_ROUGHNESS = vec2f(0.42, 0.24); // upright, and level
    const FILM_AO_LIFT = 0.2;
    // Soil and leaves drink the film that stone and paint keep.
    let is_prop = dry.kind != GROUND && dry.kind != PLANT;
    let porosity = saturate(dry.roughness * 2.0 - SEALED_BELOW) * select(SOIL_POROSITY, 1.0, is_prop);
    let upward = saturate(dry.normal.y + level);
    let film = select(
        select(SOIL_FILM_ROUGHNESS, LEAF_FILM_ROUGHNESS, dry.kind == PLANT),
        mix_over(PROP_FILM_ROUGHNESS, upward),
        is_prop,
    );
    var surface = dry;
    surface.albedo *= mix(1.0, mix(WET_WALL_ALBEDO, mix(SOAKED_ALBEDO.x, SOAKED_ALBEDO.y, porosity), upward), wetness);
    surface.roughness = mix(dry.roughness, min(dry.roughness, film), wetness);
    surface.ao = mix(dry.ao, 1.0, wetness * FILM_AO_LIFT * dry.ao);
    if level == 0.0 || wetness == 0.0 {
        return surface;
    }

    const HALF_FLOODED_MM_AN_HOUR = 8.0;
    const SOIL_JOINTS = 0.1;
    const PAVING_JOINTS = 0.6;
    const FLOOD_DEPTH = 0.25;
    const SOIL_DRAINAGE = 0.36;
    const PAVING_DRAINAGE = 0.22;
    const SHARPEST_EDGE = 0.012;
    const EDGE_PER_M = 0.4;
    const PUDDLE_FOOTPRINTS_M = vec2f(2.0, 0.5);
    // The water stands higher in broad dips and in heavier rain; joints fill first.
    let flood = frame.rain.soaking_rate / (frame.rain.soaking_rate + HALF_FLOODED_MM_AN_HOUR);
    let dip = at.noise.r * 0.9 + at.noise.a * 0.5 + at.noise.b * 0.2;
    let depth = dip + hollow * select(SOIL_JOINTS, PAVING_JOINTS, is_prop) + flood * FLOOD_DEPTH
        - select(SOIL_DRAINAGE, PAVING_DRAINAGE, is_prop) - (2.0 - level - wetness) * 0.5;
    let edge = SHARPEST_EDGE + at.footprint * EDGE_PER_M;
    let puddle = ramp(-edge, edge, depth) * ramp_over(PUDDLE_FOOTPRINTS_M, at.footprint);

    const RING_GAIN = vec2f(0.3, 1.2); // on a film, and on a puddle
    const FILM_FLATTENING = 0.45;
    const RING_ROUGHNESS = 0.3;
    const PUDDLE_DARKENING = 0.55;
    const SSR_FADE_STARTS = 0.6;
    var rings = vec3f(0.0);
    if frame.rain.ripple_rate > 0.0 {
        rings = open_ripples(dry.position.xz, at.footprint) * wetness * level * mix_over(RING_GAIN, puddle);
    }
    let flattened = mix(wetness * level * FILM_FLATTENING, 1.0, puddle);
    surface.normal = normalize(mix(dry.normal, UP, flattened) - vec3f(rings.x, 0.0, rings.y));
    surface.roughness = mix(surface.roughness, sqrt(square(PUDDLE_ROUGHNESS) + sqrt(rings.z) * RING_ROUGHNESS), puddle);
    surface.albedo *= 1.0 - puddle * PUDDLE_DARKENING;
    surface.ao = mix(surface.ao, 1.0, puddle);
    if view.kind != MAIN_VIEW || at.distance > SSR_REACH_M || TOON_WORLD {
        return surface;
    }
    return with_ssr(
        surface,
        at.toward_eye,
        level * wetness * ramp(SSR_REACH_M, SSR_REACH_M * SSR_FADE_STARTS, at.distance),
        fract(dry.ao * 37.0),
    );
}
