// Streaks of ice far above the cumulus.

#import lib/noise
#import lib/sky

// Its light as shares of the sunlight and the skylight; 0; and its opacity. It crosses the sky at the pace of the
// overhead cumulus, so that one map can follow both.
fn cirrus(ray: vec3f) -> vec4f {
    const PACE_OF_HEIGHT_M = 1700.0;
    const EARTH_BEND = 0.04;
    // Whole numbers, so that nothing jumps as the drift wraps.
    const STREAKS_A_TILE = mat2x2f(1.0, -4.0, 1.0, 5.0);
    const CURL_TILES = vec2f(0.2, 0.6);
    const PATCH_NOISE = vec2f(0.45, 0.76);
    const FRAYING = 0.4;
    const MOST_OPACITY = 0.5;
    const HORIZON_SINES = vec2f(0.05, 0.3);
    const SUN_GAIN = vec2f(0.15, 0.5); // away from the sun, and beside it
    let slant = 1.0 / (ray.y + EARTH_BEND);
    let scale = PACE_OF_HEIGHT_M * slant / sky.cloud_tile;
    let place = ray.xz * scale + sky.cloud_shift;
    let patches = pattern(SMOOTH_NOISE, place, 2.0);
    let fading = ramp_over(HORIZON_SINES, ray.y);
    if patches.a < PATCH_NOISE.x - 0.25 * FRAYING || fading == 0.0 {
        return vec4f(0.0);
    }
    let lod = brilinear_lod(log2(view.pixel_angle * scale * slant * NOISE_SIDE) + 2.0);
    let streaks = pattern(SMOOTH_NOISE, STREAKS_A_TILE * place + patches.ar * CURL_TILES, lod);
    let amount = ramp_over(PATCH_NOISE, patches.a + (streaks.r - 0.5) * FRAYING) * saturate(streaks.b * 1.6 - 0.2);
    let sunward = square(square(saturate(dot(ray, frame.toward_sun))));
    let sunlight = mix_over(SUN_GAIN, sunward) * (1.0 - 0.5 * frame.night);
    return vec4f(sunlight, 1.0, 0.0, 1.0) * amount * MOST_OPACITY * fading;
}
