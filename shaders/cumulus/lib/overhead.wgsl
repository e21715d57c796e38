// The fair-weather sky: cumulus that is always overhead, and so lies behind all else.

#import lib/sky

override HAS_OVERHEAD_CUMULUS: bool;
// Whether it is kept in a stereographic map of the whole sky, or was marched for this view.
override IS_SKY_MAPPED: bool;

struct Overhead {
    // How far the eye has moved under the cloud since its map was laid out, over the cloud's height.
    map_shift: vec2f,
}

var<uniform> overhead: Overhead;
// Its light as shares of the sunlight, the skylight and the clear sky behind it; and its opacity. They hold
// as the day's colours change.
var overhead_cumulus: texture_2d<f32>;

// The ray to the same cloud from an eye that has moved back by `shift`.
fn through_map(ray: vec3f, shift: vec2f) -> vec3f {
    return normalize(ray + vec3f(shift.x, 0.0, shift.y) * ray.y);
}

// Exaggeration stretches the land, and leaves the sun and the clouds their shapes.
fn sky_ray(uv: vec2f) -> vec3f {
    return normalize(ray_at(uv) * vec3f(1.0, select(sky.exaggeration, 1.0, view.kind == ENVIRONMENT_VIEW), 1.0));
}

// As `overhead_cumulus` holds it.
fn overhead_cloud(uv: vec2f, ray: vec3f) -> vec4f {
    var place = uv;
    if IS_SKY_MAPPED {
        let mapped = through_map(ray, overhead.map_shift);
        place = mapped.xz / (1.0 + mapped.y) * 0.5 + 0.5;
    }
    return textureSampleLevel(overhead_cumulus, clamped, place, 0.0);
}
