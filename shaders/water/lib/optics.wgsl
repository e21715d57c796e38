// How a water surface reflects light, and how the water under it glows.

#import lib/lighting
#import water/lib/shore

// The exact share reflected, for unpolarised light that meets a medium `ratio` times as dense.
fn fresnel(cosine: f32, ratio: f32) -> f32 {
    let under = ratio * ratio - 1.0 + cosine * cosine;
    if under <= 0.0 {
        return 1.0;
    }
    let g = sqrt(under);
    return 0.5 * square((g - cosine) / (g + cosine)) * (1.0 + square((cosine * (g + cosine) - 1.0) / (cosine * (g - cosine) + 1.0)));
}

// Waves too small to see turn toward a grazing eye, so rough water reflects less than flat.
fn rough_fresnel(cosine: f32, variance: f32) -> f32 {
    return fresnel(min(sqrt(square(max(cosine, 0.0)) + variance * 1.1), 1.0), WATER_INDEX);
}

// A light's glint. Its own size widens the lobe as roughness does.
fn glint(normal: vec3f, toward_eye: vec3f, variance: f32, light: Lamp) -> vec3f {
    let alpha = sqrt(variance * 0.3 + square(light.angular_radius * 0.6) + 1e-6);
    // A path of glitter is sparks with dark between them. Their true mean would fill it with white.
    let between = 1.0 / (1.0 + 1.6 * ramp(0.0, 0.004, variance) + variance * 50.0);
    return light.irradiance * between * ggx(normal, toward_eye, light.toward, alpha) * schlick(0.0204, dot(toward_eye, halfway(toward_eye, light.toward)));
}

// The radiance of level white under this sunlight and the sky.
fn downwelling(sunlight: vec3f) -> vec3f {
    return ambient_light(UP) + sunlight * max(frame.toward_sun.y, 0.0) / PI;
}

// What is seen `length` metres off through the body's water, which `light` falls on. The water's
// glow comes from near the top of a ray that sinks by `dip` for each metre.
fn through_water(body: Body, seen: vec3f, length: f32, dip: f32, light: vec3f) -> vec3f {
    let through = exp(-body.extinction_per_m * length);
    // Blue gathers as fast as green, or a short path would have the wrong hue.
    let gathering = max(body.extinction_per_m, body.extinction_per_m.ggg);
    return seen * through + body.scatter * light * (1.0 - exp(-gathering * length * (1.0 + dip)));
}
