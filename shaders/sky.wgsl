// The sky where a view has no surface, and haze where it has one.

#import lib/fullscreen
#import lib/clouds
#import toon/lib/sky

var lit: texture_2d<f32>;

const RAIN_CLOUD_HEIGHT = 350.0;

fn open_sky(ray: vec3f, clear: vec3f) -> vec3f {
    if sky.photographed == 1u {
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
    if TOON_WORLD && sky.photographed == 0u {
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
    let surface = textureLoad(lit, vec2u(pixel.position.xy), 0);
    let clear = styled_sky(ray);
    let start = ray_start(ray);
    let through = air_transmittance(view.eye + ray * start, ray, max(surface.a * 1000.0 - start, 0.0));
    // Thin haze is lit by the whole sky; only a great depth of it has the horizon's own colour.
    // A photograph has land at its horizon, which must not show through the hills.
    let depth = select(square(1.0 - through.g), pow(1.0 - through.g, 24.0), sky.photographed == 1u);
    let overhead = frame.skylight * 1.25 + frame.sunlight * 0.03;
    let air = mix(overhead, clear, mix(select(0.5, 0.0, sky.photographed == 1u), 1.0, depth));
    return vec4f(mix(air, surface.rgb, through), surface.a);
}
