// The light that the surface reflects and refracts: from the mirrors' views, or else from the picture itself.

#import water/lib/facet
#import water/lib/optics
#import water/lib/screen_space

var reflection: texture_2d<f32>;
var refraction: texture_2d<f32>;

fn mirror_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(reflection, clamped, uv, 0.0);
}

// What the mirror shows along a reflected ray, and how far that can be trusted.
fn planar_reflection(point: ShadingPoint, bounce: vec3f, spread: f32) -> vec4f {
    const MISALIGNED_SINES = vec2f(0.55, 0.15);
    const OFF_PLANE_RAD = vec2f(0.25, 0.1);
    const FARTHEST_RATIO = 1.5;
    const FARTHEST_EXTRA_M = 10.0;
    const SMEAR_PER_SLOPE = 0.16;
    const MOST_SMEAR_RAD = 0.02;
    const TAP_SPREAD = 0.6;
    const SCREEN_FADE = vec2f(0.75, 0.5);
    const SCATTERED_RAD = vec2f(0.05, 0.2);
    const RAD_PER_WAVE_M = 0.2;
    const MIRRORING_WAVES_M = vec2f(9.0, 6.0);
    // A wave that stands well off the mirror's plane would show things where they cannot be.
    let off_plane = abs(point.position.y - point.body.level) / point.sample.distance;
    let aligned = ramp_over(MISALIGNED_SINES, abs(bounce.y + point.ray.y)) * ramp_over(OFF_PLANE_RAD, off_plane)
        * ramp_over(MIRRORING_WAVES_M, point.body.wave_height);
    if aligned == 0.0 {
        return vec4f(0.0);
    }
    // The sky's light comes truer from the environment map, once waves throw rays far about.
    let scattered = ramp_over(
        SCATTERED_RAD,
        spread + distance(bounce, point.ray * vec3f(1.0, -1.0, 1.0)) * 0.5 + point.body.wave_height * RAD_PER_WAVE_M,
    );
    // Near things move less in the mirror than far ones, so a post stays on its own reflection.
    let behind = clamp(
        mirror_at(point.uv).a * M_PER_KM - point.sample.distance,
        0.0,
        point.sample.distance * FARTHEST_RATIO + FARTHEST_EXTRA_M,
    );
    let image = point.ray * point.sample.distance + bounce * vec3f(1.0, -1.0, 1.0) * behind;
    let clip = water.reflection_from_relative * vec4f(image, 1.0);
    let uv = uv_of_clip(vec4f(clip.xyz, max(clip.w, 1e-3)));
    // Rough water draws a reflection out toward the eye.
    let smear_rad = min(spread * SMEAR_PER_SLOPE * behind / (behind + point.sample.distance), MOST_SMEAR_RAD);
    let smear = vec2f(0.0, smear_rad / length(view.up));
    var seen = mirror_at(uv - smear * TAP_SPREAD);
    if seen.a >= SKY_KM && scattered == 1.0 {
        return vec4f(0.0);
    }
    seen = 0.5 * (seen + mirror_at(uv + smear * TAP_SPREAD));
    let on_screen = ramp_over(SCREEN_FADE, max(abs(uv.x - 0.5), abs(uv.y - 0.5)));
    let distant = saturate(seen.a / SKY_KM);
    return vec4f(seen.rgb, on_screen * (1.0 - distant * scattered) * aligned);
}

fn reflected(point: ShadingPoint, facet: Facet) -> vec3f {
    const RISE_PER_VARIANCE = 0.9;
    const TRUE_RAY_SHARE = 0.6;
    const RISING_SINES = vec2f(0.0, 0.05);
    let spread = sqrt(facet.variance);
    var bounce = reflect(point.ray, facet.normal);
    // A ray that would dive meets the next wave and rises again.
    bounce.y = sqrt(square(bounce.y) + facet.variance * RISE_PER_VARIANCE);
    bounce = normalize(bounce);
    var mirror = vec4f(0.0);
    if water.reflection == 1u && point.mirrored > 0.0 {
        mirror = planar_reflection(
            point,
            normalize(
                mix(
                    bounce,
                    reflect(point.ray, facet.normal),
                    TRUE_RAY_SHARE * ramp_over(RISING_SINES, reflect(point.ray, facet.normal).y),
                ),
            ),
            spread,
        );
    }
    if mirror.a * point.mirrored == 1.0 {
        return mirror.rgb;
    }
    var around = environment_light(bounce, spread);
    if (HAS_FLOW || HAS_RIVERS && point.sample.is_river) && water.reflection == 1u && point.mirrored < 1.0 {
        let seen = screen_space_reflection(point, bounce, spread);
        around = mix(around, seen.rgb, seen.a * (1.0 - point.mirrored));
    }
    return mix(around, mirror.rgb, mirror.a * point.mirrored);
}

// The light that comes up through the surface.
fn transmitted(point: ShadingPoint, facet: Facet, behind: vec4f, light: vec3f) -> vec3f {
    const OPAQUE_DEPTH_M = 4.0;
    const DEEPEST_LENS_M = 2.5;
    const SHIFT_PER_SLOPE = 0.4;
    const PATH_SLACK_M = 3.0;
    const HANDOVER_STARTS = 0.4;
    const LEAST_SINE = 0.08;
    // A river stirs up its bed, and so hides it sooner than still water does.
    const RIVER_TURBIDITY = 2.4;
    const UNSEEN_OPTICAL_DEPTH = 12.0;
    let thickness = point.sample.thickness;
    if water.refraction == 0u {
        let has_no_alpha = point.sample.body == OCEAN || point.sample.is_flood || point.sample.is_river;
        let alpha = select(point.sample.alpha, saturate(point.shallows.x / OPAQUE_DEPTH_M), has_no_alpha);
        return mix(
            behind.rgb, point.body.scatter * light, select(1.0, alpha, point.sample.shows_land && behind.a > 0.0),
        );
    }
    var bed = vec4f(behind.rgb, thickness);
    let depth = thickness * abs(point.ray.y);
    let shift = facet.lens * min(depth, DEEPEST_LENS_M) * -SHIFT_PER_SLOPE;
    if HAS_FLOW && (point.sample.is_flood || point.sample.body != OCEAN) || HAS_RIVERS && point.sample.is_river {
        bed = vec4f(screen_space_refraction(point, shift, behind.rgb), thickness);
    } else if point.mirrored > 0.0 && depth * point.body.extinction_per_m.g < UNSEEN_OPTICAL_DEPTH {
        let entry = point.ray * point.sample.distance;
        let on_bed = (entry - vec3f(shift.x, 0.0, shift.y))
            * (1.0 + clamp(thickness / point.sample.distance, 0.0, 9.0));
        let uv = uv_of_clip(water.refraction_from_relative * vec4f(on_bed, 1.0));
        let seen = textureSampleLevel(refraction, clamped, uv, 0.0);
        let seen_thickness = seen.a * M_PER_KM - distance(entry, water.refraction_eye);
        // Where the view saw nothing its colour is black, and the path through the water is long.
        let path = select(
            clamp(seen_thickness, thickness * 0.5, max(thickness, 0.0) * 2.0 + PATH_SLACK_M),
            thickness,
            seen_thickness < 0.0,
        );
        bed = mix(bed, vec4f(seen.rgb, path), ramp(THIN_WATER * HANDOVER_STARTS, THIN_WATER, thickness));
    }
    // By Snell's law the ray bends down as it enters, and so reaches the bed's depth sooner than it seems to.
    let dip = sqrt(1.0 - (1.0 - square(point.ray.y)) / square(WATER_IOR));
    let path = bed.a * max(abs(point.ray.y), LEAST_SINE) / dip * mix(1.0, RIVER_TURBIDITY, point.river.share);
    return through_water(point.body, bed.rgb, path, dip, light);
}
