// The sky where a view has no surface, and haze where it has one.

#import lib/clouds
#import lib/environment_map
#import lib/fullscreen
#import toon/lib/sky

var lit: texture_2d<f32>;

// Whether an image takes the place of the computed sky.
override HAS_SKY_IMAGE: bool;

const RAIN_CLOUD_HEIGHT_M = 350.0;

fn open_sky(ray: vec3f, clear: vec3f) -> vec3f {
    const NEAR_SUN_COSINE = 0.999;
    const HORIZON_BIAS = 0.25; // keeps a level ray's path through the rain finite
    if HAS_SKY_IMAGE {
        return clear;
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
    if sky.cloud_cover > 0.0 && ray.y > 0.0 {
        let cloud = clouds(ray, clear);
        light = light * square(1.0 - cloud.a) + clear * cloud.a * (1.0 - cloud.a) + cloud.rgb;
    }
    return mix(clear, light, exp(-sky.rain_per_m * RAIN_CLOUD_HEIGHT_M / (abs(ray.y) + HORIZON_BIAS)));
}

fn styled_sky(ray: vec3f) -> vec3f {
    let clear = clear_sky(ray);
    if TOON_WORLD && !HAS_SKY_IMAGE {
        return toon_clear_sky(ray, clear);
    }
    return clear;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let ray = ray_at(pixel.uv);
    return vec4f(open_sky(ray, styled_sky(ray)), SKY_KM);
}

// Aerial perspective.
@fragment
fn aerial_perspective(pixel: Pixel) -> @location(0) vec4f {
    const HORIZON_SINE = 0.02;
    const HORIZON_BLUR_RAD = 0.08;
    const SKY_IN_HAZE = 1.25;
    const SUN_IN_HAZE = 0.03;
    let ray = ray_at(pixel.uv);
    let surface = textureLoad(lit, whole2(pixel.position.xy), 0);
    // A photograph has land at its horizon, which must not show through the hills.
    var horizon = styled_sky(ray);
    if HAS_SKY_IMAGE {
        horizon = environment_light(normalize(vec3f(ray.x, HORIZON_SINE, ray.z)), HORIZON_BLUR_RAD);
    }
    let start = ray_start(ray);
    let transmittance = air_transmittance(view.eye + ray * start, ray, max(surface.a * M_PER_KM - start, 0.0));
    // Thin haze is lit by the whole sky; only a great depth of it has the horizon's own colour.
    let overhead = frame.skylight * SKY_IN_HAZE + frame.sunlight * SUN_IN_HAZE;
    let air = mix(overhead, horizon, 0.5 + 0.5 * square(1.0 - transmittance.g));
    return vec4f(mix(air, surface.rgb, transmittance), surface.a);
}
