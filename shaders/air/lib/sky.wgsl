// The sky behind everything: computed, painted or photographed; or a plain backdrop.

#import cumulus/lib/cirrus
#import cumulus/lib/overhead
#import lib/clouds
#import toon/lib/sky

// Whether an image takes the place of the computed sky.
override HAS_SKY_IMAGE: bool;
override HAS_CIRRUS: bool;

const RAIN_CLOUD_HEIGHT_M = 600.0;
const PHOTOGRAPHED_LAND_M = 80000.0;
const PHOTOGRAPHED_LAND_SINE = 0.25;

// The light that rain scatters under a photographed sky: all of that sky's, and a little of its sun's.
fn rain_glow(ray: vec3f) -> vec3f {
    const SKY_GAIN = 0.85;
    const SUN_GAIN = 0.08;
    return frame.skylight * SKY_GAIN + frame.sunlight * SUN_GAIN * square(0.5 + 0.5 * dot(ray, frame.toward_sun));
}

// `shares` are of the sunlight, the skylight and the clear sky, and the cloud's opacity. The sun and the stars are
// dimmed twice over, or they would show through all but the thickest.
fn behind_cloud(light: vec3f, clear: vec3f, shares: vec4f) -> vec3f {
    let cloud = sky.high_sunlight * shares.x + frame.skylight * shares.y + clear * shares.z;
    return mix(light, clear, shares.a) * (1.0 - shares.a) + cloud;
}

fn open_sky(uv: vec2f, ray: vec3f, clear: vec3f) -> vec3f {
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
    if sky.shows_clouds == 1u && ray.y > 0.0 {
        if HAS_OVERHEAD_CUMULUS {
            light = behind_cloud(light, clear, overhead_cloud(uv, ray));
        } else {
            if HAS_CIRRUS {
                light = behind_cloud(light, clear, cirrus(ray));
            }
            if sky.cloud_cover > 0.0 {
                let cloud = clouds(ray, clear);
                light = light * square(1.0 - cloud.a) + clear * cloud.a * (1.0 - cloud.a) + cloud.rgb;
            }
        }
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

fn sky_at(uv: vec2f) -> vec3f {
    let ray = sky_ray(uv);
    return mix(open_sky(uv, ray, styled_sky(ray)), backdrop(uv), sky.backdrop * f32(view.kind == MAIN_VIEW));
}
