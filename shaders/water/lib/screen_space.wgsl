// Reflection and refraction from the picture itself, for water that lies on no mirror's plane.

#import water/lib/land
#import water/lib/shading_point

fn uv_of_relative(relative: vec3f) -> vec2f {
    let clip = view.clip_from_relative * vec4f(relative, 1.0);
    return uv_of_clip(vec4f(clip.xyz, max(clip.w, 1e-3)));
}

fn land_toward(relative: vec3f) -> vec4f {
    let size = textureDimensions(land);
    return textureLoad(land, min(vec2u(saturate(uv_of_relative(relative)) * vec2f(size)), size - 1u), 0);
}

// The land that a reflected ray passes behind, and how far that can be trusted (after McGuire and Mara 2014).
fn screen_space_reflection(point: ShadingPoint, bounce: vec3f, spread: f32) -> vec4f {
    const STEPS = 10;
    const HALVINGS = 4;
    const FIRST_STEP = 0.012; // of the distance from the eye
    const GROWTH = 2.0;
    const SCREEN_FADE = vec2f(0.56, 0.46);
    const ROUGH_SLOPES = vec2f(0.45, 0.15);
    let smoothness = ramp_over(ROUGH_SLOPES, spread);
    let here = point.ray * point.sample.distance;
    var span = vec2f(0.0, point.sample.distance * FIRST_STEP);
    var seen = vec4f(0.0);
    var halvings = 0;
    for (var step = 0; step < STEPS + halvings && halvings <= HALVINGS && smoothness > 0.0; step++) {
        let along = select(span.y, 0.5 * (span.x + span.y), halvings > 0);
        let texel = land_toward(here + bounce * along);
        let gap = length(here + bounce * along) - texel.a * M_PER_KM;
        // What stands far in front of the ray only hides it.
        let is_behind = texel.a > 0.0 && gap > 0.0 && gap < along;
        if is_behind {
            seen = vec4f(texel.rgb, 1.0);
            span.y = along;
        } else {
            span = vec2f(along, select(along * GROWTH, span.y, halvings > 0));
        }
        halvings += i32(is_behind || halvings > 0);
    }
    let off_centre = abs(uv_of_relative(here + bounce * span.y) - 0.5);
    return vec4f(seen.rgb, seen.a * smoothness * ramp_over(SCREEN_FADE, max(off_centre.x, off_centre.y)));
}

// The bed, shifted along x and z, unless something in front of the water is there.
fn screen_space_refraction(point: ShadingPoint, shift: vec2f, unshifted: vec3f) -> vec3f {
    let seen = land_toward(point.ray * point.sample.distance - vec3f(shift.x, 0.0, shift.y));
    return select(unshifted, seen.rgb, seen.a * M_PER_KM > point.sample.distance && seen.g > 0.0);
}
