// Marches a view's rays through the cloud, at a lower resolution than the view's.
//
// A ray jumps the clear air by the distance field and then gathers opacity in short steps. Light
// is the dear part, so it is worked out only once for each portion of opacity gathered, at that
// portion's mean position. Results are kept for both the nearest and the farthest surface that a
// texel covers, and composite.wgsl picks between them, so that thin things get no halo.

#import storm/lib/curtains
#import storm/lib/shading

struct Effort {
    // See src/gpu/layout.rs.
    unread: u32,
    // The shortest step, in model units.
    step: f32,
    // How fast steps lengthen with their number, and as less of the ray is left.
    haste: f32,
    // The share of the distance field that a ray dares to jump.
    daring: f32,
    // The opacity that is lit as one.
    portion: f32,
    most_steps: u32,
}

var<uniform> effort: Effort;
var light: texture_2d<f32>;
// Premultiplied light, and transmittance.
var far_result: texture_storage_2d<rgba16float, write>;
var near_result: texture_storage_2d<rgba16float, write>;
// Of the cloud between the two: where it starts and ends in kilometres, both times its opacity, and
// that opacity. Alpha is the transmittance as far as the orb.
var between_result: texture_storage_2d<rgba16float, write>;

const OPAQUE = 0.012;
// An opacity that is not worth lighting.
const UNSEEN = 1e-4;
const FARTHEST = 160000.0;
// Over this distance the deck fades into the horizon.
const FADE_DISTANCE = 55000.0;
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

struct Progress {
    along: f32,
    distance: f32,
    through: f32,
    steps: u32,
}

struct Portion {
    // In front of each of the ray's limits.
    opacities: vec3f,
    along: f32,
}

// Metres to the nearest and farthest surface among the pixels that will read this texel.
fn depth_range(texel: vec2u, size: vec2u) -> vec2f {
    let ratio = view.size / vec2f(size);
    let first = floor((vec2f(texel) - 0.5) * ratio + 0.5);
    let quads = whole2(ceil(ratio - 1e-3));
    var least = vec4f(SKY_KM);
    var most = vec4f(0.0);
    for (var y = 0u; y < quads.y; y++) {
        for (var x = 0u; x < quads.x; x++) {
            let depths = textureGather(3, light, clamped, (first + vec2f(vec2u(x, y)) * 2.0 + 1.0) / view.size);
            least = min(least, depths);
            most = max(most, depths);
        }
    }
    return vec2f(min(min(least.x, least.y), min(least.z, least.w)), max(max(most.x, most.y), max(most.z, most.w))) * 1000.0;
}

// Where a ray enters and leaves the heights that hold cloud.
fn cloud_span(origin: vec3f, direction: vec3f) -> vec2f {
    let climb = select(direction.y, 1e-7, abs(direction.y) < 1e-7);
    let crossings = (vec2f(BOTTOM, CEILING) - origin.y) / climb;
    let entry = max(min(crossings.x, crossings.y), 0.0);
    return vec2f(entry, min(max(crossings.x, crossings.y), max(FARTHEST, entry * 1.5)));
}

// Crosses the open air on the shape alone, which is half the work.
fn approach(ray: Ray, start: f32) -> Progress {
    var along = start;
    var jump = 0.0;
    for (var i = 0u; i < 24u; i++) {
        let room = shape_distance(ray.origin + ray.direction * along) - DETAIL_REACH;
        if room < 90.0 || along >= ray.limits.x {
            // Where the field promised too much room, the ray takes back some of its last jump.
            along -= min(-1.6 * min(room, 0.0), jump);
            break;
        }
        jump = room * effort.daring;
        along += jump;
    }
    return Progress(along, cloud_distance(ray.origin + ray.direction * along), 1.0, 0u);
}

fn is_finished(ray: Ray, progress: Progress) -> bool {
    return progress.along >= ray.limits.x || progress.through < OPAQUE || progress.steps >= effort.most_steps;
}

// Steps on until the ray has gathered a portion of opacity, or has left the cloud that it was in.
fn gather(ray: Ray, progress: ptr<function, Progress>) -> Portion {
    var now = *progress;
    var portion = Portion(vec3f(0.0), 0.0);
    let full = now.through - effort.portion;
    // Mesa 22.3's lavapipe garbles what leaves a loop whose only way out is at its end.
    while now.steps < effort.most_steps {
        let footprint = now.along * ray.spread;
        // Rays that skim the underside would take most steps, and rain hides what they find.
        let height = ray.origin.y + ray.direction.y * now.along;
        let murk = ramp(4000.0, 9000.0, now.along) * ramp(400.0, 100.0, max(height, ray.origin.y));
        let hurry = 1.0 + effort.haste * (f32(now.steps) * 0.04 + 1.5 * (1.0 - now.through) + 8.0 * murk);
        let shortest = max(effort.step, footprint * effort.step * 0.035) * hurry;
        let room = max(now.distance, -0.7 * now.distance * effort.haste);
        let step = min(room * effort.daring + shortest, max(ray.limits.x - now.along, 0.0) + 1e-2);
        let p = ray.origin + ray.direction * (now.along + step);
        let next = cloud_distance(p);
        // Only a short step finds the surface truly, so a long one that ends in cloud is tried again.
        if next < -15.0 && now.distance > shortest * 1.5 {
            now.distance *= 0.5;
            continue;
        }
        // An edge is never sharper than a texel, or it would show as stairs.
        let blur = max(footprint - softness(p.y), 0.0);
        let density = mean_density(now.distance - blur * 0.25, next - blur * 0.25, softness(p.y) + blur);
        let depth = density * step * ray.metres_per_unit * storm.extinction;
        let offered = now.through * (1.0 - exp(-depth));
        // The step is cut short where the portion fills, so that portions shift smoothly from ray to ray.
        let opacity = min(offered, now.through - full);
        let used = select(1.0, log(now.through / (now.through - opacity)) / depth, opacity < offered);
        let entering = saturate((now.distance - blur * 0.25) / max(now.distance - next, 1e-3));
        let share = mix(entering, 1.0, used);
        let taken = step * share;
        portion.opacities += opacity * saturate((ray.limits - now.along) / taken);
        portion.along += opacity * (now.along + step * mix(entering, share, 0.5 / (1.0 + 0.18 * depth * used)));
        now = Progress(now.along + taken, mix(now.distance, next, share), now.through - opacity, now.steps + 1u);
        if opacity < offered || (portion.opacities.x > 0.01 && next > blur + 30.0) || is_finished(ray, now) {
            break;
        }
    }
    portion.along /= max((*progress).through - now.through, 1e-9);
    *progress = now;
    return portion;
}

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(far_result);
    if any(id.xy >= size) {
        return;
    }
    let uv = (vec2f(id.xy) + 0.5) / vec2f(size);
    let world_ray = ray_at(uv);
    let start = min(ray_start(world_ray), 1e7);
    let world_origin = view.eye + world_ray * start;
    let origin = model_position(world_origin);
    let heading = model_direction(world_ray);
    let direction = normalize(heading);
    let metres_per_unit = 1.0 / length(heading);
    let surfaces = max(depth_range(id.xy, size) - start, vec2f(0.0)) / metres_per_unit;
    let span = cloud_span(origin, direction);
    let limits = vec3f(select(min(span.y, surfaces.y), 0.0, start > 1e5), surfaces.x, distance(origin, storm.orb));
    let ray = Ray(origin, direction, metres_per_unit, view.pixel_angle * view.size.y / f32(size.y), limits);

    let phases = octave_phases(dot(world_ray, frame.toward_sun));
    let horizon = clear_sky(world_ray);
    let curtain = curtain_along(origin, direction, surfaces.y);
    var far = vec3f(0.0);
    var near = vec3f(0.0);
    var opacities = vec3f(0.0);
    var before_curtain = 0.0;
    var between = vec2f(surfaces.y, surfaces.x);

    var progress = approach(ray, span.x);
    for (var i = 0u; i < MOST_PORTIONS && span.x < limits.x; i++) {
        var portion = gather(ray, &progress);
        // What little is left of a ray is given to its last portion, so the sun never shows through.
        portion.opacities *= 1.0 + select(0.0, progress.through / max(portion.opacities.x, 1e-6), progress.through < OPAQUE);
        portion.opacities *= select(1.0, 1.0 - curtain.opacity, portion.along > curtain.along);
        before_curtain += select(portion.opacities.x, 0.0, portion.along > curtain.along);

        if portion.opacities.x > UNSEEN {
            let metres = portion.along * metres_per_unit;
            let mist = mist_over(uv, metres);
            let p = origin + direction * portion.along;
            let blur = deck_blur(p, direction, portion.along * ray.spread);
            let lit = mix(cloud_light(p, world_origin + world_ray * metres, phases), mean_deck_light(direction, phases), blur);
            let faded = mix(horizon, lit, exp(-square(portion.along * length(direction.xz) / FADE_DISTANCE)));
            let seen = faded * mist.a + mist.rgb;
            far += seen * portion.opacities.x;
            near += seen * min(portion.opacities.x, portion.opacities.y);
            opacities += min(portion.opacities, portion.opacities.xxx);
            if portion.opacities.y < portion.opacities.x {
                between = vec2f(min(between.x, portion.along - 60.0), max(between.y, portion.along + 60.0));
            }
        }
        if is_finished(ray, progress) {
            break;
        }
    }

    let rain = curtain.opacity * (1.0 - before_curtain) * vec3f(1.0, step(vec2f(curtain.along), limits.yz));
    if rain.x > 0.0 {
        let mist = mist_over(uv, curtain.along * metres_per_unit);
        let seen = curtain_light(origin + direction * curtain.along) * mist.a + mist.rgb;
        far += seen * rain.x;
        near += seen * rain.y;
        opacities += rain;
        between = select(between, vec2f(min(between.x, curtain.along), max(between.y, curtain.along)), rain.y == 0.0);
    }

    let through = saturate(1.0 - opacities);
    let between_km = (clamp(between, surfaces.xx, surfaces.yy) * metres_per_unit + start) / 1000.0;
    textureStore(far_result, id.xy, vec4f(far, through.x));
    textureStore(near_result, id.xy, vec4f(near, through.y));
    textureStore(between_result, id.xy, vec4f(vec3f(between_km, 1.0) * max(through.y - through.x, 0.0), through.z));
}
