// How a water surface reflects light, and how the water under it glows.

#import lib/lighting
#import water/lib/shore

// A little over the sun's own.
const SUN_GLINT_RADIUS_RAD = 0.006;
// The water that light crosses to the bubbles under foam, and back.
const BUBBLE_PATH_M = 3.0;

// The exact share reflected, for unpolarised light that meets a medium `ratio` times as dense: Fresnel's
// equations, as Cook and Torrance 1982 write them.
fn fresnel(cosine: f32, ratio: f32) -> f32 {
    let under = ratio * ratio - 1.0 + cosine * cosine;
    if under <= 0.0 {
        return 1.0;
    }
    let g = sqrt(under);
    return 0.5 * square((g - cosine) / (g + cosine))
        * (1.0 + square((cosine * (g + cosine) - 1.0) / (cosine * (g - cosine) + 1.0)));
}

// Waves too small to see turn toward a grazing eye, so rough water reflects less than flat (Bruneton et al. 2010).
fn rough_fresnel(cosine: f32, variance: f32) -> f32 {
    const TILT_PER_VARIANCE = 1.1;
    return fresnel(min(sqrt(square(max(cosine, 0.0)) + variance * TILT_PER_VARIANCE), 1.0), WATER_IOR);
}

// A light's glint. Its own size widens the lobe as roughness does.
fn glint(normal: vec3f, toward_eye: vec3f, variance: f32, light: Light) -> vec3f {
    const LOBE_PER_VARIANCE = 0.3;
    const LOBE_PER_RADIUS = 0.6;
    const GLITTER_DIMMING = 1.6;
    const GLITTER_VARIANCES = vec2f(0.0, 0.004);
    const DIMMING_PER_VARIANCE = 50.0;
    const WATER_F0 = 0.0204;
    let alpha = sqrt(variance * LOBE_PER_VARIANCE + square(light.angular_radius * LOBE_PER_RADIUS) + 1e-6);
    // A path of glitter is sparks with dark between them. Their true mean would fill it with white.
    let between = 1.0
        / (1.0 + GLITTER_DIMMING * ramp_over(GLITTER_VARIANCES, variance) + variance * DIMMING_PER_VARIANCE);
    return light.irradiance * between * ggx_specular(normal, toward_eye, light.toward, alpha)
        * fresnel_schlick(WATER_F0, dot(toward_eye, half_vector(toward_eye, light.toward)));
}

// The radiance of level white under this sunlight and the sky.
fn downwelling(sunlight: vec3f) -> vec3f {
    return ambient_light(UP) + sunlight * max(frame.toward_sun.y, 0.0) / PI;
}

// What is seen `length` metres off through the body's water, which `light` falls on. The water's
// glow comes from near the top of a ray that sinks by `dip` for each metre.
fn through_water(body: Body, seen: vec3f, length: f32, dip: f32, light: vec3f) -> vec3f {
    let transmittance = exp(-body.extinction_per_m * length);
    // Blue gathers as fast as green, or a short path would have the wrong hue.
    let gathering = max(body.extinction_per_m, body.extinction_per_m.ggg);
    return seen * transmittance + body.scatter * light * (1.0 - exp(-gathering * length * (1.0 + dip)));
}
