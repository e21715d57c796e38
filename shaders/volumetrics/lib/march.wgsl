// Marches a view's rays through the cloud, at a lower resolution than the view's.
//
// A ray jumps the clear air by the distance field and then gathers opacity in short steps. Light
// is the dear part, so it is worked out only once for each portion of opacity gathered, at that
// portion's mean position. Results are kept for both the nearest and the farthest surface that a
// texel covers, and `composite.wgsl` picks between them, so that thin things get no halo.
//
// The file that imports this describes its cloud, with `cloud_at`, `clearance_at`, `extinction`,
// `coarseness` and FARTHEST.

#import lib/frame
#import volumetrics/lib/density
#import volumetrics/lib/detail

struct MarchSettings {
    // The shortest step, in model units.
    step: f32,
    // How fast steps lengthen with their number, and as less of the ray is left.
    step_growth: f32,
    // The share of the distance field that a ray skips.
    skip_scale: f32,
    // The opacity that is lit as one.
    opacity_per_sample: f32,
    max_steps: u32,
    // A large view is marched a band of rows at a time.
    first_row: u32,
    // Texels along the side of a block: 1, or 2 if there is a history. And which of them has its turn.
    block: u32,
    first_in_block: u32,
}

var<uniform> settings: MarchSettings;
// Kilometres to the cloud times its opacity; that opacity; kilometres to the farthest surface; and the
// transmittance as far as the orb.
var depth_result: texture_storage_2d<rgba16float, write>;
// Premultiplied light, and transmittance.
var far_result: texture_storage_2d<rgba16float, write>;
var near_result: texture_storage_2d<rgba16float, write>;
// Of the cloud between the two: where it starts and ends in kilometres, both times its opacity, and
// that opacity.
var between_result: texture_storage_2d<rgba16float, write>;

const OPAQUE = 0.025;
// An opacity that is not worth lighting.
const UNSEEN = 1e-4;
const MOST_PORTIONS = 64u;

struct Ray {
    origin: vec3f,
    direction: vec3f,
    metres_per_unit: f32,
    // Of a texel, in radians.
    spread: f32,
    // Where the ray stops, where the nearest surface is, and where the orb is.
    limits: vec3f,
}

struct MarchState {
    along: f32,
    distance: f32,
    clearance: f32,
    transmittance: f32,
    steps: u32,
}

struct Portion {
    // In front of each of the ray's limits.
    opacities: vec3f,
    along: f32,
}

// Where a ray enters and leaves the heights that hold cloud.
fn cloud_span(origin: vec3f, direction: vec3f, heights: vec2f) -> vec2f {
    const LEAST_SPAN_RATIO = 1.5;
    let climb = select(direction.y, 1e-7, abs(direction.y) < 1e-7);
    let crossings = (heights - origin.y) / climb;
    let entry = max(min(crossings.x, crossings.y), 0.0);
    return vec2f(entry, min(max(crossings.x, crossings.y), max(FARTHEST, entry * LEAST_SPAN_RATIO)));
}

// Sphere tracing (Hart 1996): crosses the open air on the shape alone, which is half the work.
fn sphere_trace(ray: Ray, start: f32) -> MarchState {
    const ARRIVED_M = 120.0;
    const MOST_JUMPS = 16u;
    var along = start;
    var clearance = 0.0;
    for (var i = 0u; i < MOST_JUMPS; i++) {
        along += clearance * settings.skip_scale;
        clearance = clearance_at(ray.origin + ray.direction * along);
        if clearance < ARRIVED_M || along >= ray.limits.x {
            break;
        }
    }
    let here = cloud_at(ray.origin + ray.direction * along, true);
    return MarchState(along, here.distance, here.clearance, 1.0, 0u);
}

fn is_finished(ray: Ray, progress: MarchState) -> bool {
    return progress.along >= ray.limits.x || progress.transmittance < OPAQUE || progress.steps >= settings.max_steps;
}

// Steps on until the ray has gathered a portion of opacity, or has left the cloud that it was in.
fn gather(ray: Ray, progress: ptr<function, MarchState>) -> Portion {
    const GROWTH_PER_STEP = 0.06;
    const GROWTH_WHEN_OPAQUE = 1.2;
    const GROWTH_IN_MURK = 8.0;
    const STEP_PER_FOOTPRINT = 0.035;
    // Detail is far steeper than a true distance, so only this share of it is trusted.
    const TRUSTED_SHARE = 0.35;
    // Cloud is opaque this far into a blurred edge, so moving the edge out by as much keeps its size at any resolution.
    const BLUR_OUTSET = 0.17;
    const LEAST_PORTION = 0.04;
    const LEFT_CLOUD_M = 70.0;
    let before = *progress;
    let least_step = settings.step;
    let growth = settings.step_growth;
    let skip_scale = settings.skip_scale;
    let most_steps = settings.max_steps;
    let per_unit = ray.metres_per_unit * extinction();
    let full = max(before.transmittance - settings.opacity_per_sample, OPAQUE * 0.9);
    var now = before;
    // The last step, of which only a share is taken if it fills the portion.
    var last = before;
    var entering = 0.0;
    var depth = 0.0;
    var weighted = 0.0;
    var first = ray.limits.x;
    // Mesa 22.3's lavapipe garbles what leaves a loop whose only way out is at its end.
    while now.steps < most_steps {
        last = now;
        let footprint = now.along * ray.spread;
        let lengthening = f32(i32(now.steps)) * GROWTH_PER_STEP + GROWTH_WHEN_OPAQUE * (1.0 - now.transmittance)
            + GROWTH_IN_MURK * coarseness(ray, now.along);
        let shortest = least_step * max(footprint * STEP_PER_FOOTPRINT, 1.0) * (1.0 + growth * lengthening);
        let room = max(now.clearance, abs(now.distance) * TRUSTED_SHARE * growth * growth);
        let step = min(room * skip_scale + shortest, max(ray.limits.x - now.along, 0.0) + 1e-2);
        let next = cloud_at(ray.origin + ray.direction * (now.along + step), true);
        // An edge is never sharper than a texel, or it would show as stairs.
        let blur = max(footprint * 1.5 - next.softness, 0.0);
        let ends = vec2f(now.distance, next.distance) - blur * BLUR_OUTSET;
        depth = mean_density(ends.x, ends.y, next.softness + blur) * step * per_unit;
        entering = saturate(ends.x / max(ends.x - ends.y, 1e-3));
        // The Beer-Lambert law, integrated over the step (Hillaire 2016).
        let left = now.transmittance * exp(-depth);
        now = MarchState(now.along + step, next.distance, next.clearance, left, now.steps + 1u);
        first = select(first, min(first, last.along + step * entering), depth > 0.0);
        if left < full {
            break;
        }
        weighted += (last.transmittance - left) * (last.along + step * (0.5 + 0.5 * entering));
        if (before.transmittance - left > LEAST_PORTION && ends.y > LEFT_CLOUD_M) || now.along >= ray.limits.x {
            break;
        }
    }
    // The step is cut short where the portion fills, so that portions shift smoothly from ray to ray.
    if now.transmittance < full {
        let needed = log(last.transmittance / full);
        let share = mix(entering, 1.0, needed / depth);
        let centre = mix(entering, share, 0.5 / (1.0 + 0.18 * needed));
        weighted += (last.transmittance - full) * mix(last.along, now.along, centre);
        now = MarchState(
            mix(last.along, now.along, share),
            mix(last.distance, now.distance, share),
            mix(last.clearance, now.clearance, share),
            full,
            now.steps,
        );
    }
    *progress = now;
    let opacity = before.transmittance - now.transmittance;
    let in_front = saturate((ray.limits.yz - first) / max(now.along - first, 1e-3));
    return Portion(opacity * vec3f(1.0, in_front), weighted / max(opacity, 1e-9));
}

// What a ray has seen so far.
struct Seen {
    // Premultiplied light, in front of the farthest and the nearest surface.
    far: vec3f,
    near: vec3f,
    // In front of each of the ray's limits.
    opacities: vec3f,
    weighted_km: vec2f,
    // Where the cloud between the two surfaces starts and ends.
    between: vec2f,
}

fn nothing_seen(surfaces: vec2f) -> Seen {
    return Seen(vec3f(0.0), vec3f(0.0), vec3f(0.0), vec2f(0.0), surfaces.yx);
}

// What little is left of a ray is given to its last portion, so the sun never shows through.
fn next_portion(ray: Ray, progress: ptr<function, MarchState>) -> Portion {
    var portion = gather(ray, progress);
    let left = (*progress).transmittance;
    portion.opacities *= 1.0 + select(0.0, left / max(portion.opacities.x, 1e-6), left < OPAQUE);
    return portion;
}

fn with_portion(before: Seen, ray: Ray, portion: Portion, color: vec3f) -> Seen {
    const HALF_LENGTH_M = 60.0;
    let opacities = min(portion.opacities, portion.opacities.xxx);
    let span = vec2f(
        min(before.between.x, portion.along - HALF_LENGTH_M), max(before.between.y, portion.along + HALF_LENGTH_M),
    );
    return Seen(
        before.far + color * opacities.x,
        before.near + color * opacities.y,
        before.opacities + opacities,
        before.weighted_km + vec2f(portion.along * ray.metres_per_unit / M_PER_KM, 1.0) * opacities.x,
        select(before.between, span, opacities.y < opacities.x),
    );
}

// `start` is the metres from the eye to the ray's origin.
fn store_seen(id: vec2u, seen: Seen, ray: Ray, surfaces: vec2f, start: f32) {
    let transmittance = saturate(1.0 - seen.opacities);
    let between_km = (clamp(seen.between, surfaces.xx, surfaces.yy) * ray.metres_per_unit + start) / M_PER_KM;
    let farthest_km = (surfaces.y * ray.metres_per_unit + start) / M_PER_KM;
    store_texel(
        id,
        vec4f(seen.far, transmittance.x),
        vec4f(seen.near, transmittance.y),
        vec4f(between_km, 1.0, 0.0) * max(transmittance.y - transmittance.x, 0.0),
        vec4f(seen.weighted_km, farthest_km, transmittance.z),
    );
}

// Whether a march of this size is coarser than its view. If not, each texel has one surface, and only
// its far result is kept.
fn is_upsampled(size: vec2u) -> bool {
    return any(vec2f(size) < view.size);
}

fn store_texel(id: vec2u, far: vec4f, near: vec4f, between: vec4f, depth: vec4f) {
    textureStore(far_result, id, far);
    textureStore(depth_result, id, depth);
    if is_upsampled(textureDimensions(far_result)) {
        textureStore(near_result, id, near);
        textureStore(between_result, id, between);
    }
}
