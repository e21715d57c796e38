// The sky without its clouds, and the haze that takes its colour.

#import lib/frame

struct Sky {
    haze_per_m: vec3f,
    rain_per_m: f32,
    high_sunlight: vec3f,
    cloud_cover: f32,
    cloud_shift: vec2f,
    cloud_tile: f32,
    // The extinction over invented land, and how far the survey reaches along x and z.
    surround_per_m: f32,
    survey_half: vec2f,
    // The share by which a plain backdrop takes the place of the sky and the haze.
    backdrop: f32,
    exaggeration: f32,
    shows_clouds: u32,
}

const HAZE_SCALE_HEIGHT_M = 1500.0;

var<uniform> sky: Sky;
var panorama: texture_2d<f32>;

fn clear_sky(ray: vec3f) -> vec3f {
    let margin = 0.5 / f32(textureDimensions(panorama).y);
    let v = clamp(fast_acos(ray.y) / PI, margin, 1.0 - margin);
    return textureSampleLevel(panorama, tiled, vec2f(fast_atan2(ray.x, -ray.z) / TAU + 0.5, v), 0.0).rgb;
}

// The share of light that crosses the air from `start`, `length` metres along a ray: the Beer-Lambert law,
// with haze that thins exponentially with height, integrated in closed form.
fn air_transmittance(start: vec3f, ray: vec3f, length: f32) -> vec3f {
    let low = max(start.y - frame.floor, 0.0) / HAZE_SCALE_HEIGHT_M;
    let high = max(start.y + ray.y * length - frame.floor, 0.0) / HAZE_SCALE_HEIGHT_M;
    let rise = max(abs(high - low), 1e-3);
    let mean_density = exp(-min(low, high)) * (1.0 - exp(-rise)) / rise;
    return exp(-(sky.haze_per_m * mean_density + sky.rain_per_m) * length);
}
