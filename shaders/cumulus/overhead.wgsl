// Marches the cumulus that is always overhead, and its cirrus: into a view's sky, or into rows of a map of all of it.

#import cumulus/lib/cirrus
#import cumulus/lib/overhead
#import cumulus/lib/shading

// Its alpha is the kilometres to a surface, or 0 for the sky.
var lit: texture_2d<f32>;
// As `cumulus/lib/overhead.wgsl` reads it.
var result: texture_storage_2d<rgba16float, write>;

fn cloud_toward(direction: vec3f, spread: f32) -> vec4f {
    let origin = -cumulus.origin;
    let span = cloud_span(origin, direction, CUMULUS_HEIGHTS);
    let ray = Ray(origin, direction, 1.0, spread, vec3f(min(span.y, FARTHEST), 0.0, 0.0));
    var sum = vec4f(0.0);
    let phases = octave_phases(dot(direction, frame.toward_sun));
    var progress = sphere_trace(ray, span.x);
    for (var i = 0u; i < MOST_PORTIONS && progress.along < ray.limits.x; i++) {
        let portion = next_portion(ray, &progress);
        if portion.opacities.x > UNSEEN {
            let clear = air_transmittance(UP * frame.floor, direction, portion.along).g
                * exp(-THIN_AIR_PER_M * portion.along);
            let shares = cumulus_light(origin + direction * portion.along, phases);
            sum += vec4f(shares * clear, 1.0 - clear, 1.0) * portion.opacities.x
                * ramp(FARTHEST, 0.55 * FARTHEST, portion.along);
        }
        if is_finished(ray, progress) {
            break;
        }
    }
    return sum + cirrus(direction) * (1.0 - sum.a);
}

@compute @workgroup_size(4, 4)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    const LOWEST_SINE = 0.02;
    let id = invocation.xy + vec2u(0u, settings.first_row);
    if any(id >= textureDimensions(result)) {
        return;
    }
    let direction = through_map(sky_ray((vec2f(id) + 0.5) / view.size), -overhead.map_shift);
    var cloud = vec4f(0.0);
    if direction.y > LOWEST_SINE && textureLoad(lit, min(id, textureDimensions(lit) - 1u), 0).a == 0.0 {
        cloud = cloud_toward(direction, select(view.pixel_angle, 2.0 / view.size.y, view.kind == ENVIRONMENT_VIEW));
    }
    textureStore(result, id, cloud);
}
