// Motion vectors: from each pixel to where what it shows was in the last frame.

#import lib/fullscreen
#import water/lib/gbuffer
#import water/lib/shape

struct Motion {
    // From a position relative to the eye into the last frame, as if that had no jitter.
    previous_from_relative: mat4x4f,
    jitter: vec2f,
    // The storm's axis, and the cosine and sine that turn its cloud back to where it was.
    storm_centre: vec2f,
    storm_turn: vec2f,
    // From cumulus to where it was.
    cloud_shift: vec2f,
    // Since the last frame.
    seconds: f32,
}

override HAS_MOVING_PROPS: bool;
override HAS_CLOUD: bool;

var<uniform> motion: Motion;
var depth: texture_depth_2d;
var rivers: texture_2d<f32>;
// Kilometres to the storm or to cumulus, and its opacity.
var cloud_depth: texture_2d<f32>;
// From a prop's surface to where it was.
var prop_motion: texture_2d<f32>;
var last_wave_displacement: texture_2d_array<f32>;

// Water changes as it moves, so a long history would smear it.
const WATER_HISTORY = 0.25;

fn depth_at(pixel: vec2f) -> f32 {
    return textureLoad(depth, min(whole2(max(pixel, vec2f(0.0))), textureDimensions(depth) - 1u), 0);
}

// From the water at a position to where it was.
fn water_motion(sheet: Sheet, position: vec3f) -> vec3f {
    const MOVING_CASCADES = 2;
    var back = vec3f(0.0);
    if HAS_FLOW && is_on_flood_grid(flood_index(position.xz)) {
        let current = flood_linear(flow_current, flood_index(position.xz)).xy;
        back -= vec3f(current.x, 0.0, current.y) * flood.speed * motion.seconds;
    }
    if sheet.body != OCEAN || sheet.is_flowing {
        return back;
    }
    let place = position.xz - sheet.drift;
    let shares = cascade_shares(water.bodies[OCEAN], shallows_at(site_at(place)).x);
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
    const FARTHEST_PIXELS = 6e4;
    // An outline moves with the nearer of its two sides.
    var nearest = vec3f(pixel.position.xy, depth_at(pixel.position.xy));
    for (var corner = 0u; corner < 4u; corner++) {
        let at = pixel.position.xy + vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
        let there = depth_at(at);
        nearest = select(nearest, vec3f(at, there), there > nearest.z);
    }
    let at = clamp(nearest.xy, vec2f(0.5), view.size - 0.5);
    let p = (at / view.size - 0.5) * vec2f(2.0, -2.0);
    let ahead = view.forward + p.x * view.right + p.y * view.up;
    // The sky is a direction, with no position.
    var was = vec4f(ahead, 0.0);
    var history = 1.0;
    if nearest.z > 0.0 {
        was = vec4f(ahead * view.clip_from_relative[3].z / nearest.z, 1.0);
        let sheet = sheet_at(at);
        if sheet.distance > 0.0 {
            was += vec4f(water_motion(sheet, view.eye + was.xyz), 0.0);
            history = WATER_HISTORY;
        } else if HAS_MOVING_PROPS {
            was += vec4f(textureLoad(prop_motion, whole2(at), 0).xyz, 0.0);
        }
        if HAS_RIVERS && textureLoad(rivers, min(whole2(at), textureDimensions(rivers) - 1u), 0).a > 0.0 {
            history = WATER_HISTORY;
        }
    }
    if HAS_CLOUD {
        let cloud = textureSampleLevel(cloud_depth, clamped, at / view.size, 0.0);
        let metres = cloud.x / max(cloud.y, 1e-3) * M_PER_KM;
        if cloud.y > 0.5 && (was.w == 0.0 || metres < length(was.xyz)) {
            let relative = normalize(ahead) * metres;
            let from_axis = view.eye.xz + relative.xz - motion.storm_centre;
            let back = rotate(from_axis, motion.storm_turn) - from_axis + motion.cloud_shift;
            was = vec4f(relative + vec3f(back.x, 0.0, back.y), 1.0);
        }
    }
    let clip = motion.previous_from_relative * was;
    let pixels = uv_of_clip(vec4f(clip.xyz, max(clip.w, 1e-6))) * view.size - at - motion.jitter;
    return vec4f(clamp(pixels, vec2f(-FARTHEST_PIXELS), vec2f(FARTHEST_PIXELS)), history, 0.0);
}
