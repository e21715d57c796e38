// Maths helpers, hashes and the samplers.

var clamped: sampler;
var tiled: sampler;
var clamped_anisotropic: sampler;
var tiled_anisotropic: sampler;
// For gathering from depths, integers and 32-bit floats.
var unfiltered: sampler;

// Whether textures are filtered anisotropically, and shadows with more taps.
override FINE_FILTERING: bool;

const PI = 3.14159265;
const TAU = 6.28318531;
const GRAVITY = 9.81; // metres a second squared
const M_PER_KM = 1000.0;
const UP = vec3f(0.0, 1.0, 0.0);

fn square(x: f32) -> f32 {
    return x * x;
}

// 0 at `start` and 1 at `end`, smoothly. Unlike smoothstep, it may run downward.
fn ramp(start: f32, end: f32, x: f32) -> f32 {
    let t = saturate((x - start) / (end - start));
    return t * t * (3.0 - 2.0 * t);
}

// `ramp`, over a named range.
fn ramp_over(range: vec2f, x: f32) -> f32 {
    return ramp(range.x, range.y, x);
}

// `mix`, over a named range.
fn mix_over(range: vec2f, share: f32) -> f32 {
    return mix(range.x, range.y, share);
}

// A value from 0 to 1 in `bits` bits of a word, from bit `first` up. Casts between floats and signed integers are
// one instruction everywhere, and unsigned ones are not.
fn pack_unorm(value: f32, first: u32, bits: u32) -> u32 {
    return u32(i32(saturate(value) * f32((1u << bits) - 1u) + 0.5)) << first;
}

fn unpack_unorm(word: u32, first: u32, bits: u32) -> f32 {
    return f32(i32((word >> first) & ((1u << bits) - 1u))) * (1.0 / f32((1u << bits) - 1u));
}

// Brilinear filtering: a mip level that is whole most of the time, since blending two costs twice the fetches.
fn brilinear_lod(lod: f32) -> f32 {
    return floor(lod) + saturate(fract(lod) * 3.0 - 1.0);
}

// By the weights of ITU-R BT.709.
fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// Turns `v` by the angle whose cosine and sine are `turn`; also a complex product.
fn rotate(v: vec2f, turn: vec2f) -> vec2f {
    return vec2f(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

fn cos_sin(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

// A polynomial within 0.0004 of the sine, for patterns.
fn fast_sin(angles: vec2f) -> vec2f {
    let turns = angles / TAU - round(angles / TAU);
    let squared = turns * turns;
    return turns * (0.25 - squared) * (25.116014 + squared * (56.165348 * squared - 63.952992));
}

// Within 0.0002 radians.
fn fast_acos(cosine: f32) -> f32 {
    let x = min(abs(cosine), 1.0);
    let acute = sqrt(1.0 - x) * (0.5 * PI + x * (x * (0.07542929 - 0.01953699 * x) - 0.2126161));
    return select(acute, PI - acute, cosine < 0.0);
}

// Within 0.00004 radians.
fn fast_atan2(y: f32, x: f32) -> f32 {
    let t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-20);
    let s = t * t;
    let small = t * (0.99988329 + s * (s * (0.18144518 + s * (0.02186195 * s - 0.08716344)) - 0.33059817));
    let acute = select(small, 0.5 * PI - small, abs(y) > abs(x));
    return select(acute, PI - acute, x < 0.0) * select(1.0, -1.0, y < 0.0);
}

// A texel of a texture that may be a blank of only one.
fn texel_within(pixel: vec2f, size: vec2u) -> vec2i {
    return min(vec2i(pixel), vec2i(size) - 1);
}

// The normal of a surface that rises by `slope` along x and z.
fn normal_of(slope: vec2f) -> vec3f {
    return normalize(vec3f(-slope.x, 1.0, -slope.y));
}

// Within 1% of the sRGB curve, without a power.
fn linear_from_srgb(c: vec3f) -> vec3f {
    return c * (c * (c * 0.3053 + 0.6822) + 0.0125);
}

// Three independent numbers from 0 to 1, after the PCG hashes of Jarzynski and Olano 2020.
fn hash3(seed: vec3u) -> vec3f {
    var v = seed * 747796405u + vec3u(2891336453u, 1442695041u, 3266489917u);
    v += v.yzx * v.zxy;
    v ^= v >> vec3u(15u);
    v += v.yzx * v.zxy;
    return vec3f(v >> vec3u(8u)) / 16777216.0;
}

// From 0 to 1, unlike at neighbouring pixels and the same in every frame: the R2 sequence (Roberts 2018).
fn dither(pixel: vec2f) -> f32 {
    return fract(dot(floor(pixel), vec2f(0.7548777, 0.5698403)));
}
