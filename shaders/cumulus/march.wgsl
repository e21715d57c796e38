// Marches a view's rays through cumulus, and lights it by the sun, the sky and the ground.

#import cumulus/lib/shading
#import storm/lib/light
#import volumetrics/lib/history

// `depths` are the metres to its nearest and farthest surface.
fn march_texel(id: vec2u, uv: vec2f, depths: vec2f) {
    const NEVER_IN_AIR_M = 1e5;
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
        for (var i = 0u; i < MOST_PORTIONS && progress.along < limit; i++) {
            var portion = next_portion(ray, &progress);
            if portion.opacities.x > UNSEEN {
                let clear = air_transmittance(world_origin, direction, portion.along)
                    * exp(-THIN_AIR_PER_M * portion.along);
                portion.opacities *= ramp(farthest, 0.55 * farthest, portion.along);
                let p = origin + direction * portion.along;
                let shares = cumulus_light(p, phases);
                let lit = sky.high_sunlight * storm_sun_visibility(p + cumulus.origin) * shares.x
                    + frame.skylight * shares.y;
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
