// Marches a view's rays through cumulus, and lights it by the sun, the sky and the ground.

#import cumulus/lib/cloud
#import lib/sky
#import storm/lib/light
#import volumetrics/lib/history
#import volumetrics/lib/phase

// Of the march toward the sun.
override SUN_STEPS: u32;

const FARTHEST = 48000.0;

// Far clouds are small in the picture, and bear long steps.
fn coarseness(ray: Ray, along: f32) -> f32 {
    const DISTANCES_M = vec2f(6000.0, 60000.0);
    return ramp_over(DISTANCES_M, along * length(ray.direction.xz));
}

// In steps that grow. Only the short ones see the detail.
fn optical_depth_to_sun(p: vec3f, distance: f32) -> f32 {
    const REACH_M = 1500.0;
    const STEP_DOUBLINGS = 5.0;
    const DETAILED_M = 350.0;
    const LIFT_FADE_M = 400.0;
    const BEAM_SPREAD = 0.12;
    let soft = softness(p.y);
    // A point that a coarse march has put too deep is lit as if it were not, which leaves no speckle.
    let lift = clamp(-distance - soft, 0.0, soft * 2.0);
    var previous = vec2f(0.0, distance + lift);
    var sum = 0.0;
    for (var i = 1u; i <= SUN_STEPS; i++) {
        let along = REACH_M * (exp2(STEP_DOUBLINGS * f32(i) / f32(SUN_STEPS)) - 1.0) / (exp2(STEP_DOUBLINGS) - 1.0);
        let point = p + frame.toward_sun * along;
        var next = shape_distance(point) + lift * saturate(1.0 - along / LIFT_FADE_M);
        if along < DETAILED_M {
            next += coarse_carving(point);
        }
        sum += (along - previous.x) * mean_density(previous.y, next, soft + (along + previous.x) * BEAM_SPREAD);
        previous = vec2f(along, next);
    }
    return sum * extinction();
}

fn cumulus_light(p: vec3f, phases: vec4f) -> vec3f {
    const DETAIL_SLOPE = 0.7;
    const FINE_SLOPE = 0.8;
    const CREASE_DEPTH_M = 260.0;
    // Each octave stands for light that has scattered more often: it is fainter, and goes deeper.
    const OCTAVE_SHARES = vec4f(1.35, 0.75, 0.42, 0.3);
    const OCTAVE_DEPTHS = vec4f(0.8, 0.32, 0.12, 0.04);
    const FACING_GAIN = vec2f(0.35, 1.25);
    const SKY_GAIN = vec2f(0.55, 1.15); // underneath, and on top
    const GROUND_BOUNCE = vec3f(0.012, 0.014, 0.016);
    let shape = shape_at(p);
    let carved = carving(p);
    var slope = detail_slope(detail_place(p), carved_depths(p.y));
    if FINE_DETAIL {
        slope += detail_slope(detail_place(p).zxy * FINE_SCALE, carved_depths(p.y)).yzx * FINE_SLOPE;
    }
    slope = shape.xyz + slope * DETAIL_SLOPE / DETAIL_TILE;
    let normal = slope * inverseSqrt(dot(slope, slope) + 0.25);
    let exposed = clamp(1.0 - carved / CREASE_DEPTH_M, 0.5, 1.2);

    let octaves = OCTAVE_SHARES * phases * exp(-optical_depth_to_sun(p, shape.w + carved) * OCTAVE_DEPTHS);
    let form = mix_over(FACING_GAIN, square(0.5 + 0.5 * dot(normal, frame.toward_sun)));
    let sunlight = sky.high_sunlight * storm_sun_visibility(p + cumulus.origin) * (1.0 - 0.5 * frame.night);
    let around = frame.skylight * mix_over(SKY_GAIN, 0.5 + 0.5 * normal.y)
        + sunlight * GROUND_BOUNCE * saturate(frame.toward_sun.y * 2.0);
    return (sunlight * dot(octaves, vec4f(1.0)) * form + around) * exposed;
}

// `depths` are the metres to its nearest and farthest surface.
fn march_texel(id: vec2u, uv: vec2f, depths: vec2f) {
    const NEVER_IN_AIR_M = 1e5;
    const THIN_AIR_PER_M = 1.5e-5;
    let size = textureDimensions(far_result);
    let direction = ray_at(uv);
    let start = min(ray_start(direction), NEVER_IN_AIR_M);
    let world_origin = view.eye + direction * start;
    let origin = world_origin - cumulus.origin;
    let surfaces = max(depths - start, vec2f(0.0));
    let span = cloud_span(origin, direction, CUMULUS_HEIGHTS);
    // From high above, the layer is seen farther.
    let farthest = FARTHEST + 8.0 * max(origin.y, 0.0);
    let limit = select(min(min(span.y, surfaces.y), farthest), 0.0, start == NEVER_IN_AIR_M);
    let ray = Ray(origin, direction, 1.0, view.pixel_angle * view.size.y / f32(size.y), vec3f(limit, surfaces.x, 0.0));

    var seen = nothing_seen(surfaces);
    if span.x < limit {
        let phases = octave_phases(dot(direction, frame.toward_sun));
        let horizon = clear_sky(direction);
        var progress = sphere_trace(ray, span.x);
        for (var i = 0u; i < MOST_PORTIONS; i++) {
            var portion = next_portion(ray, &progress);
            if portion.opacities.x > UNSEEN {
                let clear = air_transmittance(world_origin, direction, portion.along)
                    * exp(-THIN_AIR_PER_M * portion.along);
                portion.opacities *= ramp(farthest, 0.55 * farthest, portion.along);
                let lit = cumulus_light(origin + direction * portion.along, phases);
                seen = with_portion(seen, ray, portion, mix(horizon, lit, clear));
            }
            if is_finished(ray, progress) {
                break;
            }
        }
    }
    store_seen(id, seen, ray, surfaces, start);
}

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    fill_block(invocation.xy);
}
