// The sky where a view has no surface, and haze where it has one.

#import lib/clouds
#import lib/environment
#import lib/fullscreen
#import storm/lib/light
#import terrain/lib/ground
#import toon/lib/sky

var lit: texture_2d<f32>;

// Whether an image takes the place of the computed sky.
override HAS_SKY_IMAGE: bool;

const RAIN_CLOUD_HEIGHT_M = 600.0;
const PHOTOGRAPHED_LAND_M = 80000.0;
const PHOTOGRAPHED_LAND_SINE = 0.25;

// The light that rain scatters under a photographed sky: all of that sky's, and a little of its sun's.
fn rain_glow(ray: vec3f) -> vec3f {
    const SKY_GAIN = 0.85;
    const SUN_GAIN = 0.08;
    return frame.skylight * SKY_GAIN + frame.sunlight * SUN_GAIN * square(0.5 + 0.5 * dot(ray, frame.toward_sun));
}

fn open_sky(ray: vec3f, clear: vec3f) -> vec3f {
    const NEAR_SUN_COSINE = 0.999;
    const HORIZON_BIAS = 0.25; // keeps a level ray's path through the rain finite
    let unveiled = exp(-sky.rain_per_m * RAIN_CLOUD_HEIGHT_M / (abs(ray.y) + HORIZON_BIAS));
    if HAS_SKY_IMAGE {
        // Its own land lies beyond the scene's, and so is at least as deep in the rain.
        let beyond = exp(-sky.rain_per_m * PHOTOGRAPHED_LAND_M * square(ramp(PHOTOGRAPHED_LAND_SINE, -0.05, ray.y)));
        return mix(rain_glow(ray), clear, unveiled * beyond);
    }
    if TOON_WORLD {
        return toon_open_sky(ray, clear);
    }
    var light = clear;
    if dot(ray, frame.toward_sun) > NEAR_SUN_COSINE {
        light += disc(ray);
    }
    if frame.night > 0.0 {
        light += stars(ray) * frame.night;
    }
    if sky.cloud_cover > 0.0 && sky.shows_clouds == 1u && ray.y > 0.0 {
        let cloud = clouds(ray, clear);
        light = light * square(1.0 - cloud.a) + clear * cloud.a * (1.0 - cloud.a) + cloud.rgb;
    }
    return mix(clear, light, unveiled);
}

fn styled_sky(ray: vec3f) -> vec3f {
    let clear = clear_sky(ray);
    if TOON_WORLD && !HAS_SKY_IMAGE {
        return toon_clear_sky(ray, clear);
    }
    return clear;
}

// Grey paper, in a pool of the day's light.
fn backdrop(uv: vec2f) -> vec3f {
    const MIDDLE = vec3f(0.42, 0.425, 0.435);
    const CORNERS = vec3f(0.2, 0.21, 0.23);
    let daylight = luminance(frame.skylight + frame.sunlight * max(frame.toward_sun.y, 0.0) / PI);
    return mix(MIDDLE, CORNERS, ramp(0.1, 0.95, length(uv - vec2f(0.5, 0.42)))) * daylight;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    // Exaggeration stretches the land, and leaves the sun and the clouds their shapes.
    let stretch = select(sky.exaggeration, 1.0, view.kind == ENVIRONMENT_VIEW);
    let ray = normalize(ray_at(pixel.uv) * vec3f(1.0, stretch, 1.0));
    let light = open_sky(ray, styled_sky(ray));
    return vec4f(mix(light, backdrop(pixel.uv), sky.backdrop * f32(view.kind == MAIN_VIEW)), SKY_KM);
}

// A photograph has land about its horizon, so its haze is taken from the sky above that, well blurred.
fn photographed_haze(ray: vec3f) -> vec3f {
    const CLEAR_OF_LAND_SINE = 0.3;
    const BLUR_RAD = 0.5;
    const LEAST_SKYLIGHT = 0.7;
    const RAINY_PER_M = vec2f(0.0, 3e-4);
    let above = environment_light(normalize(vec3f(ray.x, CLEAR_OF_LAND_SINE, ray.z)), BLUR_RAD);
    return mix(max(above, frame.skylight * LEAST_SKYLIGHT), rain_glow(ray), ramp_over(RAINY_PER_M, sky.rain_per_m));
}

// The share of a stretch of air that the land leaves in sunlight. Each sample's shadow is as soft as its part
// of the stretch is long, so that none shows as a band.
fn sunlit_share(start: vec3f, ray: vec3f, length: f32) -> f32 {
    const SAMPLES = 3;
    const SOFTNESS_PER_M = 0.04;
    if !HAS_GROUND || ground.casts_shadows == 0u {
        return 1.0;
    }
    var sum = 0.0;
    for (var i = 0; i < SAMPLES; i++) {
        let point = start + ray * length * (f32(i) + 0.5) / f32(SAMPLES);
        let shadow_top = horizon_at(site_at(point.xz)).y + frame.floor;
        sum += ramp(-1.0, 1.0, (point.y - shadow_top) / (length * SOFTNESS_PER_M + 1.0));
    }
    return sum / f32(SAMPLES);
}

// The sky's colour without its clouds, less as much of the sun's aureole as the air does not have.
fn computed_haze(start: vec3f, ray: vec3f, length: f32) -> vec3f {
    // The panorama repeats its horizon below, which would draw the aureole down in a pillar.
    const AUREOLE_PER_SINE = 9.0;
    let whole = styled_sky(ray);
    let sunward = normalize(frame.toward_sun.xz + 1e-6);
    let aside = vec2f(-sunward.y, sunward.x) * sqrt(max(1.0 - ray.y * ray.y, 0.0));
    let facing = ramp(0.0, 0.5, dot(ray.xz, sunward));
    if facing == 0.0 {
        return whole;
    }
    let aureole = max(whole - styled_sky(vec3f(aside.x, ray.y, aside.y)), vec3f(0.0)) * facing;
    return whole - aureole * (1.0 - sunlit_share(start, ray, length) * exp(min(ray.y, 0.0) * AUREOLE_PER_SINE));
}

// The share of light that is left to invented land, which fades with its distance from the survey and the eye.
fn invented_visibility(position: vec3f, distance: f32) -> f32 {
    const EYE_DISTANCE_WEIGHT = 0.35;
    let outside = length(max(abs(position.xz) - sky.survey_half, vec2f(0.0)));
    return exp(-min(outside, distance * EYE_DISTANCE_WEIGHT) * sky.surround_per_m);
}

// Aerial perspective.
@fragment
fn aerial_perspective(pixel: Pixel) -> @location(0) vec4f {
    const SKY_IN_HAZE = 1.25;
    const SUN_IN_HAZE = 0.03;
    const AMBIENT_IN_STORM = 0.7;
    // The air that is seen lies within about two optical depths.
    const SEEN_DEPTHS = 2.0;
    let ray = ray_at(pixel.uv);
    let surface = textureLoad(lit, vec2i(pixel.position.xy), 0);
    let start = view.eye + ray * ray_start(ray);
    let length = max(surface.a * M_PER_KM - ray_start(ray), 0.0);
    let through_air = mix(air_transmittance(start, ray, length), vec3f(1.0), sky.backdrop);
    let transmittance = through_air * invented_visibility(start + ray * length, length);
    var horizon: vec3f;
    if HAS_SKY_IMAGE {
        horizon = photographed_haze(ray);
    } else {
        horizon = computed_haze(start, ray, length / max(-log(transmittance.g + 1e-9) / SEEN_DEPTHS, 1.0));
    }
    // Thin haze is lit by the whole sky; only a great depth of it has the horizon's own colour. It is never
    // brighter than that, or a hazed peak would outshine the sky behind it.
    let thickness = square(1.0 - transmittance.g);
    let overhead = frame.skylight * SKY_IN_HAZE + frame.sunlight * SUN_IN_HAZE;
    var air = mix(overhead * min(luminance(horizon) / luminance(overhead + 1e-9), 1.0), horizon, 0.5 + 0.5 * thickness);
    if STORM_LAMPS > 0u {
        // Under a storm the air is in shadow, all but the far daylight that shows beneath the wall.
        let shaded = storm_light.shade * (1.0 - square(square(1.0 - through_air.g)));
        air = mix(air, min(ambient_light(UP) * AMBIENT_IN_STORM, air), shaded);
    }
    return vec4f(mix(air, surface.rgb, transmittance), surface.a);
}
