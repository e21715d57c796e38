// Every light but the sun and the sky: the storm's, the scene's own, and the lamps on props.

#import storm/lib/light

const MOST_LAMPS = 32;

struct Lamps {
    // Position and radius.
    places: array<vec4f, MOST_LAMPS>,
    // The radiant intensity of the glowing surface, and the layer of its shadow map or -1.
    intensities: array<vec4f, MOST_LAMPS>,
    // The offset from its prop's origin, and that prop's number among those that float, or -1.
    mounts: array<vec4f, MOST_LAMPS>,
    // The unit vector along its beam, and the cosine at the edge of that.
    beams: array<vec4f, MOST_LAMPS>,
    // The columns of the matrix that takes an offset from the lamp to its model's axes, in its own radii.
    shadow_x: array<vec4f, MOST_LAMPS>,
    shadow_y: array<vec4f, MOST_LAMPS>,
    shadow_z: array<vec4f, MOST_LAMPS>,
    count: u32,
}

override HAS_LAMPS: bool;

var<uniform> lamps: Lamps;
// Octahedral: the share of a lamp that its own model leaves to each direction, and past what distance.
var lamp_shadows: texture_2d_array<f32>;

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

fn beam_share(index: u32, outward: vec3f) -> f32 {
    const SOFT_SHARE = 0.5;
    let beam = lamps.beams[index];
    return ramp(beam.w, mix(beam.w, 1.0, SOFT_SHARE), dot(outward, beam.xyz));
}

// The share of a lamp that its beam and its own prop leave to a point at `offset` from it.
fn prop_lamp_visibility(index: u32, offset: vec3f) -> f32 {
    const SHADOW_ONSET = vec2f(1.05, 1.3); // in distances to what casts it
    let layer = lamps.intensities[index].w;
    let v = mat3x3f(lamps.shadow_x[index].xyz, lamps.shadow_y[index].xyz, lamps.shadow_z[index].xyz) * offset;
    let n = v / (dot(abs(v), vec3f(1.0)) + 1e-9);
    let folded = (1.0 - abs(n.zx)) * select(vec2f(-1.0), vec2f(1.0), n.xz >= vec2f(0.0));
    let uv = select(n.xz, folded, n.y < 0.0) * 0.5 + 0.5;
    let map = textureSampleLevel(lamp_shadows, clamped, uv, u32(max(layer, 0.0)), 0.0);
    let unshadowed = mix(1.0, map.x, ramp_over(SHADOW_ONSET, length(v) / (map.y + 1e-3)));
    return select(unshadowed, beam_share(index, offset * inverseSqrt(dot(offset, offset) + 1e-9)), layer < 0.0);
}

fn prop_lamp(index: u32, position: vec3f) -> Light {
    const SOFTENING_RADII = 3.0;
    let place = lamps.places[index];
    let offset = place.xyz - position;
    let distance_squared = dot(offset, offset) + 1e-9;
    // It is a glowing ball and not a point, so it does not dazzle its own housing.
    let irradiance = prop_lamp_intensity(index) / (distance_squared + square(place.w * SOFTENING_RADII));
    var worth = saturate(1.0 - FAINTEST_LAMPLIGHT / (luminance(irradiance) * frame.exposure + 1e-9));
    if worth > 0.0 {
        worth *= prop_lamp_visibility(index, -offset);
    }
    let nearness = inverseSqrt(distance_squared);
    return Light(offset * nearness, irradiance * worth, min(place.w * nearness, 1.0));
}

fn lamp_at(index: u32, position: vec3f) -> Light {
    if HAS_LAMPS && index >= STORM_LAMPS {
        return prop_lamp(index - STORM_LAMPS, position);
    }
    return storm_lamp(index, position);
}
