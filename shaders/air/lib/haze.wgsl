// Aerial perspective: the air and the rain between the eye and a surface.

#import air/lib/sky
#import lib/environment
#import storm/lib/light
#import terrain/lib/ground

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
// `opacity` is the air's.
fn computed_haze(start: vec3f, ray: vec3f, length: f32, opacity: f32) -> vec3f {
    // The panorama repeats its horizon below, which would draw the aureole down in a pillar.
    const AUREOLE_PER_SINE = 9.0;
    // Of the exposed light that the aureole would add. Less is not worth tracing shadows through.
    const SEEN_LIGHT = vec2f(0.002, 0.006);
    let whole = styled_sky(ray);
    let sunward = normalize(frame.toward_sun.xz + 1e-6);
    let facing = ramp(0.0, 0.5, dot(ray.xz, sunward));
    if facing == 0.0 {
        return whole;
    }
    let aside = vec2f(-sunward.y, sunward.x) * sqrt(max(1.0 - ray.y * ray.y, 0.0));
    let aureole = max(whole - styled_sky(vec3f(aside.x, ray.y, aside.y)), vec3f(0.0)) * facing;
    let kept = exp(min(ray.y, 0.0) * AUREOLE_PER_SINE);
    let worth = ramp_over(SEEN_LIGHT, luminance(aureole) * kept * opacity * frame.exposure);
    var sunlit = 0.5;
    if worth > 0.0 {
        sunlit = mix(sunlit, sunlit_share(start, ray, length), worth);
    }
    return whole - aureole * (1.0 - sunlit * kept);
}

// The share of light that is left to invented land, which fades with its distance from the survey and the eye.
fn invented_visibility(position: vec3f, distance: f32) -> f32 {
    const EYE_DISTANCE_WEIGHT = 0.35;
    let outside = length(max(abs(position.xz) - sky.survey_half, vec2f(0.0)));
    return exp(-min(outside, distance * EYE_DISTANCE_WEIGHT) * sky.surround_per_m);
}

// `surface` is a texel of light, with its distance.
fn through_haze(surface: vec4f, ray: vec3f) -> vec3f {
    const SKY_IN_HAZE = 1.25;
    const SUN_IN_HAZE = 0.03;
    const AMBIENT_IN_STORM = 0.7;
    // The air that is seen lies within about two optical depths.
    const SEEN_DEPTHS = 2.0;
    let start = view.eye + ray * ray_start(ray);
    let length = max(surface.a * M_PER_KM - ray_start(ray), 0.0);
    let through_air = mix(air_transmittance(start, ray, length), vec3f(1.0), sky.backdrop);
    let transmittance = through_air * invented_visibility(start + ray * length, length);
    var horizon: vec3f;
    if HAS_SKY_IMAGE {
        horizon = photographed_haze(ray);
    } else {
        let seen = length / max(-log(transmittance.g + 1e-9) / SEEN_DEPTHS, 1.0);
        horizon = computed_haze(start, ray, seen, 1.0 - transmittance.g);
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
    return mix(air, surface.rgb, transmittance);
}
