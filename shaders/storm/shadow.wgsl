// The storm's shadow: each thread follows one sunbeam down through the cloud, and stores what is
// left of it in a volume aligned with the sun. Red is direct light, green what seeps through the
// cloud, and blue the shafts that pierce it.

#import storm/lib/cloud

override STEPS_PER_SLICE: u32;

struct Beams {
    model_from_shadow: mat4x4f,
}

var<uniform> beams: Beams;
var result: texture_storage_3d<rgba8unorm, write>;

// Optical depth per unit of density and length. Far less than the cloud's own, since most of what
// a cloud scatters carries on forward.
const SHADOW_EXTINCTION = 0.25;
// Wider than a texel, so that the shadow's edge does not crawl as the storm turns.
const PENUMBRA = 260.0;

// How strong a shaft runs along this beam. Shafts are cut by noise that turns with the cloud.
fn shaft(start: vec3f, toward: vec3f) -> f32 {
    const SHAFT_NOISE = vec2f(0.57, 0.68);
    const SHAFT_TILE_M = 2300.0;
    let in_wall = start + toward * (-dot(start - UP * DECK, toward) - RADIUS);
    return ramp_over(SHAFT_NOISE, textureSampleLevel(cloud_detail, tiled, in_wall / SHAFT_TILE_M, 0.0).a);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const PENUMBRA_OUTSET = 0.15;
    const DECK_PATH_M = 3000.0;
    const SEEPING_EXTINCTION = 0.12;
    const SHAFT_EXTINCTION = 0.05;
    let size = textureDimensions(result);
    if any(id.xy >= size.xy) {
        return;
    }
    let stride = beams.model_from_shadow[2].xyz / f32(size.z * STEPS_PER_SLICE);
    let depth_per_step = storm.extinction * SHADOW_EXTINCTION * length(stride / storm.scale);
    var p = (beams.model_from_shadow * vec4f((vec3f(vec2f(id.xy), 0.0) + 0.5) / vec3f(size), 1.0)).xyz;
    var distance = shape_distance(p) - PENUMBRA * PENUMBRA_OUTSET;
    // A beam that starts under the deck has already come through it.
    var depth = select(0.0, storm.extinction * DECK_PATH_M, p.y < DECK_BOTTOM);
    let piercing = shaft(p, -storm.toward_sun);
    for (var slice = 0u; slice < size.z; slice++) {
        textureStore(
            result,
            vec3u(id.xy, slice),
            vec4f(
                exp(-depth),
                exp(-depth * SEEPING_EXTINCTION),
                piercing * (exp(-depth * SHAFT_EXTINCTION) - exp(-depth * 0.5)),
                0.0,
            ),
        );
        for (var i = 0u; i < STEPS_PER_SLICE; i++) {
            p += stride;
            var next = PENUMBRA;
            if p.y > BOTTOM && p.y < CEILING {
                next = shape_distance(p) - PENUMBRA * PENUMBRA_OUTSET;
            }
            depth += depth_per_step * mean_density(distance, next, PENUMBRA);
            distance = next;
        }
    }
}
