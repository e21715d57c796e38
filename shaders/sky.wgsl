// The sky where a view has no surface, and haze where it has one.

#import lib/fullscreen
#import lib/clouds
#import lib/environment_map
#import toon/lib/sky

var lit: texture_2d<f32>;

// Whether an image takes the place of the computed sky.
override PHOTOGRAPHED: bool = false;

const RAIN_CLOUD_HEIGHT = 350.0;

fn open_sky(ray: vec3f, clear: vec3f) -> vec3f {
    if PHOTOGRAPHED {
        return clear;
    }
    if TOON_WORLD {
        return toon_open_sky(ray, clear);
    }
    var light = clear;
    if dot(ray, frame.toward_sun) > 0.999 {
        light += disc(ray);
    }
    if frame.night > 0.0 {
        light += stars(ray) * frame.night;
    }
    if sky.cloud_cover > 0.0 && ray.y > 0.0 {
        let cloud = clouds(ray, clear);
        light = light * square(1.0 - cloud.a) + clear * cloud.a * (1.0 - cloud.a) + cloud.rgb;
    }
    return mix(clear, light, exp(-sky.rain_per_m * RAIN_CLOUD_HEIGHT / (abs(ray.y) + 0.25)));
}

fn styled_sky(ray: vec3f) -> vec3f {
    let clear = clear_sky(ray);
    if TOON_WORLD && !PHOTOGRAPHED {
        return toon_clear_sky(ray, clear);
    }
    return clear;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let ray = ray_at(pixel.uv);
    return vec4f(open_sky(ray, styled_sky(ray)), SKY_KM);
}

@fragment
fn haze(pixel: Pixel) -> @location(0) vec4f {
    let ray = ray_at(pixel.uv);
    let surface = textureLoad(lit, whole2(pixel.position.xy), 0);
    // A photograph has land at its horizon, which must not show through the hills.
    var horizon = styled_sky(ray);
    if PHOTOGRAPHED {
        horizon = environment_light(normalize(vec3f(ray.x, 0.02, ray.z)), 0.08);
    }
    let start = ray_start(ray);
    let through = air_transmittance(view.eye + ray * start, ray, max(surface.a * 1000.0 - start, 0.0));
    // Thin haze is lit by the whole sky; only a great depth of it has the horizon's own colour.
    let overhead = frame.skylight * 1.25 + frame.sunlight * 0.03;
    let air = mix(overhead, horizon, 0.5 + 0.5 * square(1.0 - through.g));
    return vec4f(mix(air, surface.rgb, through), surface.a);
}
