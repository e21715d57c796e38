// Marches a view's rays through the storm's cloud and its curtains of rain.

#import storm/lib/curtains
#import storm/lib/shading
#import volumetrics/lib/history

const FARTHEST = 160000.0;
// Over this distance the deck fades into the horizon.
const FADE_DISTANCE = 55000.0;

fn extinction() -> f32 {
    return storm.extinction;
}

// Rays that skim the underside would take most steps, and rain hides what they find.
fn coarseness(ray: Ray, along: f32) -> f32 {
    const DISTANCES_M = vec2f(4000.0, 9000.0);
    const HEIGHTS_M = vec2f(400.0, 100.0);
    return ramp_over(DISTANCES_M, along) * ramp_over(HEIGHTS_M, ray.origin.y + max(ray.direction.y * along, 0.0));
}

// `depths` are the metres to its nearest and farthest surface.
fn march_texel(id: vec2u, uv: vec2f, depths: vec2f) {
    const FARTHEST_START_M = 1e7;
    const NEVER_IN_AIR_M = 1e5;
    let size = textureDimensions(far_result);
    let world_ray = ray_at(uv);
    let start = min(ray_start(world_ray), FARTHEST_START_M);
    let world_origin = view.eye + world_ray * start;
    let origin = model_position(world_origin);
    let heading = model_direction(world_ray);
    let direction = normalize(heading);
    let metres_per_unit = 1.0 / length(heading);
    let surfaces = max(depths - start, vec2f(0.0)) / metres_per_unit;
    let span = cloud_span(origin, direction, vec2f(BOTTOM, CEILING));
    let limits = vec3f(
        select(min(span.y, surfaces.y), 0.0, start > NEVER_IN_AIR_M), surfaces.x, distance(origin, storm.orb),
    );
    let ray = Ray(origin, direction, metres_per_unit, view.pixel_angle * view.size.y / f32(size.y), limits);

    let phases = octave_phases(dot(world_ray, frame.toward_sun));
    let horizon = clear_sky(world_ray);
    let curtain = curtain_along(origin, direction, surfaces.y);
    var seen = nothing_seen(surfaces);
    var before_curtain = 0.0;
    var progress = sphere_trace(ray, span.x);
    for (var i = 0u; i < MOST_PORTIONS && span.x < limits.x; i++) {
        var portion = next_portion(ray, &progress);
        portion.opacities *= select(1.0, 1.0 - curtain.opacity, portion.along > curtain.along);
        before_curtain += select(portion.opacities.x, 0.0, portion.along > curtain.along);

        if portion.opacities.x > UNSEEN {
            let metres = portion.along * metres_per_unit;
            let mist = mist_over(uv, metres);
            let p = origin + direction * portion.along;
            let blur = deck_blur(p, direction, portion.along * ray.spread);
            let lit = mix(
                cloud_light(p, world_origin + world_ray * metres, phases), mean_deck_light(direction, phases), blur,
            );
            // Under the deck, rain veils the cloud as it does the land.
            let rain_depth = sky.rain_per_m * sky.cloud_cover * metres;
            let fading = square(portion.along * length(direction.xz) / FADE_DISTANCE) + rain_depth;
            seen = with_portion(seen, ray, portion, mix(horizon, lit, exp(-fading)) * mist.a + mist.rgb);
        }
        if is_finished(ray, progress) {
            break;
        }
    }

    let rain = curtain.opacity * (1.0 - before_curtain) * vec3f(1.0, step(vec2f(curtain.along), limits.yz));
    if rain.x > 0.0 {
        let mist = mist_over(uv, curtain.along * metres_per_unit);
        let color = curtain_light(origin + direction * curtain.along) * mist.a + mist.rgb;
        seen = with_portion(seen, ray, Portion(rain, curtain.along), color);
    }
    store_seen(id, seen, ray, surfaces, start);
}

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    fill_block(invocation.xy);
}
