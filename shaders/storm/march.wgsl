// Marches a view's rays through the storm's cloud and its curtains of rain.

#import storm/lib/curtains
#import storm/lib/shading
#import volumetrics/lib/history

const FARTHEST = 160000.0;
// Over this distance the cloud fades into the horizon.
const FADE_DISTANCE = 42000.0;

fn extinction() -> f32 {
    return storm.extinction;
}

// Rays that skim the underside would take most steps, and rain hides what they find.
fn coarseness(ray: Ray, along: f32) -> f32 {
    const NEAREST_M = 2800.0;
    const HIGHEST_M = 400.0;
    let height = ray.origin.y + max(ray.direction.y * along, 0.0);
    // From outside, the shelf cloud is in plain view.
    let start = NEAREST_M + max(length(ray.origin.xz) - BODY_RADIUS, 0.0);
    return saturate((along - start) * (1.0 / 4000.0)) * saturate((HIGHEST_M - height) * (1.0 / 300.0));
}

// Where a ray enters and leaves the baked volume.
fn storm_span(origin: vec3f, direction: vec3f) -> vec2f {
    let heights = cloud_span(origin, direction, vec2f(BOTTOM, CEILING));
    let chord = chord_of(origin, direction, VOLUME_RADII.y);
    return vec2f(max(heights.x, chord.x - chord.y), min(heights.y, chord.x + chord.y));
}

// `depths` are the metres to its nearest and farthest surface.
fn march_texel(id: vec2u, uv: vec2f, depths: vec2f) {
    const FARTHEST_START_M = 1e7;
    const NEVER_IN_AIR_M = 1e5;
    const THICK_PORTION_GAIN = 0.22;
    let size = textureDimensions(far_result);
    let world_ray = ray_at(uv);
    let start = min(ray_start(world_ray), FARTHEST_START_M);
    let world_origin = view.eye + world_ray * start;
    let origin = model_position(world_origin);
    let heading = model_direction(world_ray);
    let direction = normalize(heading);
    let metres_per_unit = 1.0 / length(heading);
    let surfaces = max(depths - start, vec2f(0.0)) / metres_per_unit;
    let span = storm_span(origin, direction);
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
    for (var i = 0u; i < MOST_PORTIONS && progress.along < limits.x; i++) {
        var portion = next_portion(ray, &progress);
        portion.opacities *= select(1.0, 1.0 - curtain.opacity, portion.along > curtain.along);
        before_curtain += select(portion.opacities.x, 0.0, portion.along > curtain.along);

        if portion.opacities.x > UNSEEN {
            let metres = portion.along * metres_per_unit;
            let mist = mist_over(uv, metres);
            let p = origin + direction * portion.along;
            // Light falls off ever more slowly with depth, so a thick portion has more than its middle does.
            let thickness_gain = 1.0 + THICK_PORTION_GAIN * square(portion.opacities.x);
            let lit = cloud_light(p, world_origin + world_ray * metres, phases) * thickness_gain;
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
        let sunlit = storm_shadows(world_origin + world_ray * curtain.along * metres_per_unit).x;
        let color = curtain_light(origin + direction * curtain.along, sunlit) * mist.a + mist.rgb;
        seen = with_portion(seen, ray, Portion(rain, curtain.along), color);
    }
    store_seen(id, seen, ray, surfaces, start);
}

@compute @workgroup_size(4, 16)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    fill_block(invocation.xy);
}
