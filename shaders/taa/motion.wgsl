// Motion vectors: from each block of 2x2 pixels to where the nearest thing in it was in the last frame.

#import lib/fullscreen
#import lib/reprojection
#import water/lib/gbuffer
#import water/lib/shape

struct Motion {
    jitter: vec2f,
    // Since the last frame.
    seconds: f32,
}

override HAS_MOVING_PROPS: bool;
override HAS_CLOUD: bool;

var<uniform> motion: Motion;
var depth: texture_depth_2d;
// Kilometres to the storm or to cumulus, and its opacity.
var cloud_depth: texture_2d<f32>;
// As `props.wgsl` packs it.
var prop_motion: texture_2d<u32>;
var last_motion: texture_2d<f32>;
var last_wave_displacement: texture_2d_array<f32>;

// Water changes as it moves, so a long history would smear it.
const WATER_HISTORY = vec2f(0.25, 0.1); // calm, and lively
const LIVELY_WAVES_M = vec2f(0.1, 0.8);

// The nearest of the four pixels around a corner, and its depth.
fn nearest_around(corner: vec2f) -> vec3f {
    let depths = textureGather(depth, unfiltered, corner / view.size);
    var nearest = vec3f(-0.5, -0.5, depths.w);
    nearest = select(nearest, vec3f(0.5, -0.5, depths.z), depths.z > nearest.z);
    nearest = select(nearest, vec3f(-0.5, 0.5, depths.x), depths.x > nearest.z);
    nearest = select(nearest, vec3f(0.5, 0.5, depths.y), depths.y > nearest.z);
    return nearest + vec3f(corner, 0.0);
}

// An outline moves with the nearer of its two sides, which the jitter may have put just outside the block.
fn nearest_in(block: vec2f) -> vec3f {
    let own = nearest_around(2.0 * block);
    let shifted = nearest_around(2.0 * block - sign(motion.jitter));
    return select(own, shifted, shifted.z > own.z);
}

// The share of its history that a pixel keeps. Where the last frame moved otherwise, it showed something else:
// a boat, say, that has since sailed on.
fn continuity(uv: vec2f, pixels: vec2f) -> f32 {
    const SLACK_PIXELS = 0.4;
    const SLACK_SHARE = 0.4;
    let was_at = uv + pixels / view.size;
    let last_size = vec2f(textureDimensions(last_motion));
    let before = textureLoad(last_motion, vec2i(clamp(was_at * last_size, vec2f(0.0), last_size - 1.0)), 0);
    let slack = SLACK_PIXELS + SLACK_SHARE * length(pixels);
    return ramp(2.0 * slack, slack, distance(pixels, before.xy * ceil(0.5 * view.size) / last_size))
        * f32(all(was_at == saturate(was_at)));
}

// From the water at a position to where it was.
fn water_motion(sample: WaterSample, position: vec3f) -> vec3f {
    const MOVING_CASCADES = 2;
    const UNSEEN_PIXELS = 0.1;
    const ORBIT_PER_ROOT_HEIGHT = 0.8; // metres a second
    if sample.is_river {
        return -run_of(sample) * length(sample.velocity) * motion.seconds;
    }
    var back = vec3f(0.0);
    if HAS_FLOW && is_on_flood_grid(flood_index(position.xz)) {
        let current = flood_linear(flow_current, flood_index(position.xz)).xy;
        back -= vec3f(current.x, 0.0, current.y) * flood.speed * motion.seconds;
    }
    let is_too_far = sample.distance * view.pixel_angle * UNSEEN_PIXELS
        > abs(motion.seconds) * ORBIT_PER_ROOT_HEIGHT * sqrt(water.bodies[OCEAN].wave_height);
    if sample.body != OCEAN || sample.is_flood || is_too_far {
        return back;
    }
    let place = position.xz - sample.drift;
    let shares = cascade_shares(water.bodies[OCEAN], sampled_shallows_at(site_at(place)).x);
    let bent = untiled(place);
    for (var cascade = 0; cascade < MOVING_CASCADES; cascade++) {
        let uv = bent / water.sea.tiles[cascade] + 0.5 / f32(textureDimensions(wave_displacement).x);
        let before = textureSampleLevel(last_wave_displacement, tiled, uv, cascade, 0.0).xyz;
        back += (before - textureSampleLevel(wave_displacement, tiled, uv, cascade, 0.0).xyz) * shares[cascade];
    }
    return back;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    const BLURRING_PIXELS = vec2f(0.0, 1.5);
    const MOVING_HISTORY = 0.45;
    let nearest = nearest_in(pixel.position.xy);
    let at = clamp(nearest.xy, vec2f(0.5), view.size - 0.5);
    let p = (at / view.size - 0.5) * vec2f(2.0, -2.0);
    let ahead = view.forward + p.x * view.right + p.y * view.up;
    // The sky is a direction, with no position.
    var was = vec4f(ahead, 0.0);
    var history = 1.0;
    var of_prop = 0u;
    if nearest.z > 0.0 {
        was = vec4f(ahead * view.clip_from_relative[3].z / nearest.z, 1.0);
        let sample = water_sample_at(at);
        if sample.distance > 0.0 {
            was += vec4f(water_motion(sample, view.eye + was.xyz), 0.0);
            let choppy = ramp_over(LIVELY_WAVES_M, water.bodies[body_number(sample.body)].wave_height);
            history = mix_over(WATER_HISTORY, select(choppy, 1.0, sample.is_flood || sample.is_river));
        } else if HAS_MOVING_PROPS {
            of_prop = textureLoad(prop_motion, vec2i(at), 0).x;
        }
    }
    if HAS_CLOUD {
        let cloud = textureSampleLevel(cloud_depth, clamped, at / view.size, 0.0);
        let metres = cloud.x / max(cloud.y, 1e-3) * M_PER_KM;
        if cloud.y > 0.5 && (was.w == 0.0 || metres < length(was.xyz)) {
            was = vec4f(where_cloud_was(normalize(ahead) * metres), 1.0);
            of_prop = 0u;
        }
    }
    let pixels = select(pixels_back(was, at), unpack2x16float(of_prop), of_prop != 0u) - motion.jitter;
    history = min(history, mix(1.0, MOVING_HISTORY, ramp_over(BLURRING_PIXELS, length(pixels))));
    return vec4f(pixels, history * continuity(pixel.uv, pixels), 0.0);
}
