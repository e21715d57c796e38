// Bakes what is left of each sunbeam at the layer's base and, in green, the share of the layer that it was lost in.

#import cumulus/lib/cloud

struct Beams {
    toward_sun: vec3f,
}

var<uniform> beams: Beams;
var result: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const STEPS = 20;
    const PENUMBRA_M = 90.0;
    // Most of what a cloud scatters carries on forward.
    const SHADOW_EXTINCTION = 0.2;
    const DARKEST = 0.04;
    let place = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(result)) * CUMULUS_TILE;
    let run = sun_run(beams.toward_sun);
    let stride = vec3f(run.x, 1.0, run.y) * CUMULUS_HEIGHTS.y / f32(STEPS);
    var distance = FAR_REACH;
    var left = 1.0;
    var lost_at = 0.0;
    for (var i = STEPS - 1; i >= 0; i--) {
        let next = shape_distance(vec3f(place.x, 0.0, place.y) + stride * f32(i));
        let depth = mean_density(distance, next, PENUMBRA_M) * length(stride) * extinction() * SHADOW_EXTINCTION;
        let lost = left * (1.0 - exp(-depth));
        lost_at += lost * (f32(i) + 0.5) / f32(STEPS);
        left -= lost;
        distance = next;
    }
    textureStore(result, id.xy, vec4f(max(left, DARKEST), lost_at / max(1.0 - left, 1e-3), 0.0, 0.0));
}
