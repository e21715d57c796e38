// How the storm shades and lights what is under it.

#import lib/gbuffer

// 2, the orb and the flash, in a scene with a storm; 0 in one without.
override STORM_LAMPS: u32;

struct StormLight {
    // To texture coordinates in the shadow volume, whose z runs away from the sun.
    shadow_from_world: mat4x4f,
    // Position and radius.
    lamps: array<vec4f, 2>,
    // Radiant intensity.
    intensities: array<vec4f, 2>,
    // x and z of the axis, and the eye's radii that a sunbeam runs along them for each metre that it climbs.
    axis: vec2f,
    sun_run: vec2f,
    // The eye's radii in a metre.
    per_radius: f32,
    // Beyond the volume, what lies below this elevation may be in the storm's shadow.
    deck: f32,
    deck_thickness: f32,
    // 0 while the storm is switched off.
    shade: f32,
    // Metres from the eye to the last slice of its mist.
    mist_range: f32,
}

var<uniform> storm_light: StormLight;
var storm_shadow: texture_3d<f32>;

// Beyond the volume, the storm shades as a cylinder under a wider disc.
fn outlying_sunlight(position: vec3f) -> f32 {
    // Of the body and of the anvil, in the eye's radii.
    const SQUARED_RADII = vec2f(10.0 * 10.0, 12.2 * 12.2);
    const SQUARED_PENUMBRA = 25.0;
    let below = storm_light.deck - position.y;
    let start = (position.xz - storm_light.axis) * storm_light.per_radius;
    let run = storm_light.sun_run * max(below, 0.0);
    let nearest = start + run * saturate(-dot(start, run) / (dot(run, run) + 1e-6));
    let clear = vec2f(dot(nearest, nearest), dot(start + run, start + run)) - SQUARED_RADII;
    return saturate(max(-below / storm_light.deck_thickness, min(clear.x, clear.y) / SQUARED_PENUMBRA));
}

// The share of sunlight that arrives directly, that has seeped through cloud, and that comes in shafts.
fn storm_shadows(position: vec3f) -> vec3f {
    const EDGE_SHARPNESS = 40.0;
    let place = (storm_light.shadow_from_world * vec4f(position, 1.0)).xyz;
    let off_centre = abs(place - 0.5);
    let inside = saturate((0.5 - max(off_centre.x, max(off_centre.y, off_centre.z))) * EDGE_SHARPNESS);
    let outlying = vec3f(1.0, 1.0, 0.0) * outlying_sunlight(position);
    return mix(outlying, textureSampleLevel(storm_shadow, clamped, place, 0.0).rgb, inside);
}

fn storm_sun_visibility(position: vec3f) -> f32 {
    if STORM_LAMPS == 0u {
        return 1.0;
    }
    return mix(1.0, storm_shadows(position).x, storm_light.shade);
}

fn storm_lamp(index: u32, position: vec3f) -> Light {
    let lamp = select(storm_light.lamps[0], storm_light.lamps[1], index == 1u);
    let intensity = select(storm_light.intensities[0], storm_light.intensities[1], index == 1u);
    let offset = lamp.xyz - position;
    let nearness = inverseSqrt(dot(offset, offset) + square(lamp.w));
    return Light(offset * nearness, intensity.rgb * square(nearness), lamp.w * nearness);
}
