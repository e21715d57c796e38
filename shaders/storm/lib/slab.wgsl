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

// The inverse of `volume_place` and `log_polar`.
fn voxel_position(voxel: vec3u) -> vec3f {
    let place = (vec3f(voxel) + 0.5) / vec3f(textureDimensions(result));
    let level = cos_sin(place.x * TAU) * VOLUME_RADII.x * exp2(place.z * VOLUME_OCTAVES);
    return vec3f(level.x, mix(BOTTOM, CEILING, place.y), level.y);
}
