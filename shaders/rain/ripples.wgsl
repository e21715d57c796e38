// Rain rings: 1023 timers, a quad for each that adds its slopes to a tile, and a Gaussian blur.

#import lib/fullscreen
#import rain/lib/ripples

const RIPPLE_COUNT = 1023u;
const LIVES_PER_SECOND = vec2f(1.0, 1.5);
// Of the strongest ring at the end of its life, in metres.
const RING_RADIUS = 0.17;
const WAVELENGTH = 0.05; // metres
const STEEPNESS = 0.5;
// At this many millimetres an hour, half of the rings show.
const HALF_SHOWN_RATE = 20.0;

struct Timer {
    // In the tile, from 0 to 1.
    @location(0) place: vec2f,
    @location(1) age: f32,
    // 0 for a ring that does not show.
    @location(2) strength: f32,
}

var<storage, read_write> timers: array<Timer>;
var rings: texture_2d<f32>;

// A timer's speed comes from its number, and its place from that and the lives that it has had,
// so any time can be reached without a replay.
@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    const STRENGTH_BY_DROP = vec2f(0.45, 1.0);
    const STRENGTH_BY_RATE = vec2f(0.75, 1.0);
    const ONSET_SHARPNESS = 50.0;
    if id.x >= RIPPLE_COUNT {
        return;
    }
    let own = hash3(vec3u(id.x, 7u, 1u));
    let lives_per_wrap = round(mix(LIVES_PER_SECOND.x, LIVES_PER_SECOND.y, own.x) * TIME_WRAP);
    let lives = lives_per_wrap * (frame.time / TIME_WRAP) + own.y;
    let drop = hash3(vec3u(id.x, u32(lives) % u32(lives_per_wrap), 2u));
    let shown = frame.rain.ripple_rate / (frame.rain.ripple_rate + HALF_SHOWN_RATE);
    let strength = mix_over(STRENGTH_BY_DROP, drop.z) * mix_over(STRENGTH_BY_RATE, shown)
        * saturate((shown - own.z) * ONSET_SHARPNESS);
    timers[id.x] = Timer(drop.xy, fract(lives), strength);
}

struct Ring {
    @builtin(position) clip: vec4f,
    // Metres from its centre.
    @location(0) @interpolate(linear) offset: vec2f,
    @location(1) @interpolate(flat) radius: f32,
    @location(2) @interpolate(flat) steepness: f32,
}

// The target reaches a ring's radius past the tile, and the blur wraps that margin round.
const MARGIN = RING_RADIUS / RIPPLE_TILE_M;

@vertex
fn ring_vertex(@builtin(vertex_index) corner: u32, instance: Timer) -> Ring {
    const RADIUS_BY_AGE = vec2f(0.12, 1.0);
    const SLOWING_EXPONENT = 0.75;
    let radius = RING_RADIUS * sqrt(instance.strength) * mix_over(RADIUS_BY_AGE, pow(instance.age, SLOWING_EXPONENT));
    let offset = (vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0) * radius;
    let uv = (instance.place + offset / RIPPLE_TILE_M + MARGIN) / (1.0 + 2.0 * MARGIN);
    let fade = (1.0 - instance.age) * (1.0 - 0.5 * instance.age);
    return Ring(
        vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), offset, radius, STEEPNESS * instance.strength * fade,
    );
}

// A few waves follow the ring's front, each lower than the one before.
@fragment
fn ring(ring: Ring) -> @location(0) vec2f {
    const FRONT_SHARPNESS = 4.0;
    const WAVES_IN_RING = 2.2;
    const CENTRE_M = 0.004;
    let distance = length(ring.offset);
    let waves_behind = (ring.radius - distance) / WAVELENGTH;
    let envelope = saturate(waves_behind * FRONT_SHARPNESS) * saturate(1.0 - waves_behind / WAVES_IN_RING);
    return ring.offset / (distance + CENTRE_M) * sin(TAU * waves_behind) * envelope * ring.steepness;
}

// Four bilinear fetches between texels weigh the nine around a point as 1-2-1 each way.
fn blurred(place: vec2f) -> vec2f {
    const REACH_TEXELS = 0.4;
    let uv = (place + MARGIN) / (1.0 + 2.0 * MARGIN);
    let reach = REACH_TEXELS / vec2f(textureDimensions(rings));
    var sum = vec2f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let corner = vec2f(f32(i & 1u), f32(i >> 1u)) * 2.0 - 1.0;
        sum += textureSampleLevel(rings, clamped, uv + corner * reach, 0.0).xy;
    }
    return sum * 0.25;
}

@fragment
fn blur(pixel: Pixel) -> @location(0) vec4f {
    let spills = abs(pixel.uv - 0.5) > vec2f(0.5 - MARGIN);
    let across = pixel.uv - sign(pixel.uv - 0.5);
    var slope = blurred(pixel.uv);
    if spills.x {
        slope += blurred(vec2f(across.x, pixel.uv.y));
    }
    if spills.y {
        slope += blurred(vec2f(pixel.uv.x, across.y));
    }
    if all(spills) {
        slope += blurred(across);
    }
    return vec4f(slope, dot(slope, slope), 0.0);
}
