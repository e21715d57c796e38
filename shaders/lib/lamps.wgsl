// Every light but the sun and the sky: the storm's, then the lamps on props.

#import storm/lib/light

struct Lamps {
    // Position and radius.
    places: array<vec4f, 8>,
    // The radiant intensity of the glowing surface.
    intensities: array<vec4f, 8>,
    // The offset from its prop's origin, and that prop's number among those that float, or -1.
    mounts: array<vec4f, 8>,
    count: u32,
}

override HAS_LAMPS: bool;

var<uniform> lamps: Lamps;

// A model's glow is set for the eye, and the flame behind real glass is far brighter than that.
const LAMP_GAIN = 3.5;
// Exposed irradiance that is not worth shading.
const FAINTEST_LAMPLIGHT = 0.01;

fn lamp_count() -> u32 {
    return STORM_LAMPS + select(0u, lamps.count, HAS_LAMPS);
}

fn prop_lamp_intensity(index: u32) -> vec3f {
    return lamps.intensities[index].rgb * LAMP_GAIN;
}

fn prop_lamp(index: u32, position: vec3f) -> Light {
    const SOFTENING_RADII = 3.0;
    let place = lamps.places[index];
    let offset = place.xyz - position;
    let distance_squared = dot(offset, offset) + 1e-9;
    // It is a glowing ball and not a point, so it does not dazzle its own housing.
    let irradiance = prop_lamp_intensity(index) / (distance_squared + square(place.w * SOFTENING_RADII));
    let worth = saturate(1.0 - FAINTEST_LAMPLIGHT / (luminance(irradiance) * frame.exposure + 1e-9));
    let nearness = inverseSqrt(distance_squared);
    return Light(offset * nearness, irradiance * worth, min(place.w * nearness, 1.0));
}

fn lamp_at(index: u32, position: vec3f) -> Light {
    if HAS_LAMPS && index >= STORM_LAMPS {
        return prop_lamp(index - STORM_LAMPS, position);
    }
    return storm_lamp(index, position);
}
