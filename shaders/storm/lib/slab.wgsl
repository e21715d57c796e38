// What the bakes share: each dispatch fills a few layers of a volume.

#import storm/lib/model

struct Slab {
    first_layer: u32,
}

var<uniform> slab: Slab;
var result: texture_storage_3d<rgba8unorm, write>;

fn voxel_of(invocation: vec3u) -> vec3u {
    return invocation + vec3u(0u, slab.first_layer, 0u);
}

// The inverse of `volume_place`. The deck's tile is taken from well away from the eye.
fn voxel_position(voxel: vec3u) -> vec3f {
    let place = (vec3f(voxel) + 0.5) / vec3f(textureDimensions(result));
    let layer = place.y * (EYE_LAYERS + DECK_LAYERS);
    let beyond = layer > EYE_LAYERS;
    let height = select(BOTTOM + layer * LAYER_HEIGHT, DECK_BOTTOM + (layer - EYE_LAYERS) * LAYER_HEIGHT, beyond);
    let level = (place.xz + select(-0.5, 1.5, beyond)) * 2.0 * half_width(height);
    return vec3f(level.x, height, level.y);
}
