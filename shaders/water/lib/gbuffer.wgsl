// The nearest water surface at a pixel, and its packing into a G-buffer of its own.

#import lib/common

var water_gbuffer: texture_2d<u32>;

// Water nearer the eye than this is cut away, as by a housing's dome, which gives a lens that is
// half in the water its waterline.
const DOME_RADIUS = 0.7; // metres

struct WaterSample {
    // From the eye; 0 where there is no water.
    distance: f32,
    body: u32,
    // The mesh's alpha at its edge.
    alpha: f32,
    from_below: bool,
    // Whether the land behind it has to be shaded.
    shows_land: bool,
    // The mesh that drew it, if that was not a lake's or the ocean's.
    is_flood: bool,
    is_river: bool,
    // How far waves have moved this water along x and z. A river has none.
    drift: vec2f,
    // A river's metres a second along x and z, as if it ran level, and the sine of the angle at which it descends.
    velocity: vec2f,
    descent: f32,
    // Along the ray, from the surface to the land behind.
    thickness: f32,
}

fn pack_water_sample(sample: WaterSample) -> vec4u {
    let flags = u32(sample.from_below) | (u32(!sample.shows_land) << 1u) | (u32(sample.is_flood) << 2u)
        | (u32(sample.is_river) << 3u);
    return vec4u(
        bitcast<u32>(sample.distance),
        sample.body | pack_unorm(sample.alpha, 10u, 8u) | pack_unorm(sample.descent, 18u, 10u) | (flags << 28u),
        pack2x16float(select(sample.drift, sample.velocity, sample.is_river)),
        bitcast<u32>(sample.thickness),
    );
}

fn water_sample_at(pixel: vec2f) -> WaterSample {
    let texel = textureLoad(water_gbuffer, texel_within(pixel, textureDimensions(water_gbuffer)), 0);
    let is_river = (texel.y >> 31u) != 0u;
    let offset = unpack2x16float(texel.z);
    return WaterSample(
        bitcast<f32>(texel.x),
        texel.y & 1023u,
        unpack_unorm(texel.y, 10u, 8u),
        (texel.y & (1u << 28u)) != 0u,
        (texel.y & (1u << 29u)) == 0u,
        (texel.y & (1u << 30u)) != 0u,
        is_river,
        select(offset, vec2f(0.0), is_river),
        select(vec2f(0.0), offset, is_river),
        unpack_unorm(texel.y, 18u, 10u),
        bitcast<f32>(texel.w),
    );
}

// The unit vector along which a river runs, or 0.
fn run_of(sample: WaterSample) -> vec3f {
    let level = sample.velocity
        * sqrt(saturate(1.0 - square(sample.descent)) / (dot(sample.velocity, sample.velocity) + 1e-9));
    return vec3f(level.x, -sample.descent, level.y);
}

// Before waves tilt it.
fn mesh_normal(sample: WaterSample) -> vec3f {
    let lean = sample.velocity * sample.descent * inverseSqrt(dot(sample.velocity, sample.velocity) + 1e-9);
    return vec3f(lean.x, sqrt(saturate(1.0 - square(sample.descent))), lean.y);
}

// From 0 to 1 as water grows steep enough to be a waterfall. `descent` is the sine of its angle.
fn falling(descent: f32) -> f32 {
    const FALLING_SINES = vec2f(0.45, 0.8);
    return ramp_over(FALLING_SINES, descent);
}
