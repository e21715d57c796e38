// Bakes the two small tiling volumes that clouds are carved with (after Schneider and Vos 2015).

#import lib/common

var result: texture_storage_3d<rgba8unorm, write>;

fn cell_hash(cell: vec3f, cells: f32, seed: u32) -> vec3f {
    let wrapped = vec3u(cell - cells * floor((cell + 0.5) / cells) + 0.5);
    return hash3(hash_seed(wrapped, seed));
}

fn hash_seed(cell: vec3u, seed: u32) -> vec3u {
    return cell + vec3u(97u, 389u, 1021u) * seed;
}

// Cellular noise (Worley 1996), squared: round heads of unequal size, at 0, with sharp creases between them.
fn worley_squared(place: vec3f, cells: f32, seed: u32) -> f32 {
    const SIZE_VARIETY = 0.14;
    var nearest = 1.0;
    for (var i = 0u; i < 27u; i++) {
        let cell = floor(place * cells) + vec3f(vec3u(i % 3u, i / 3u % 3u, i / 9u)) - 1.0;
        let random = cell_hash(cell, cells, seed);
        let offset = cell + random - place * cells;
        nearest = min(nearest, dot(offset, offset) + SIZE_VARIETY * fract(random.x * 61.0));
    }
    return nearest;
}

// Three unrelated fields of gradient noise (Perlin 1985), from about -1 to 1.
fn gradient_noise(place: vec3f, cells: f32, seed: u32) -> vec3f {
    const TO_UNIT_RANGE = 1.6;
    let cell = floor(place * cells);
    let within = place * cells - cell;
    let eased = within * within * (3.0 - 2.0 * within);
    var sum = vec3f(0.0);
    for (var i = 0u; i < 8u; i++) {
        let corner = vec3f(vec3u(i & 1u, (i >> 1u) & 1u, i >> 2u));
        let weight = mix(1.0 - eased, eased, corner);
        let random = cell_hash(cell + corner, cells, seed);
        let gradients = mat3x3f(random, fract(random * 37.0), fract(random * 1013.0));
        let offset = within - corner;
        sum += weight.x * weight.y * weight.z * (offset * gradients * 2.0 - dot(offset, vec3f(1.0)));
    }
    return sum * TO_UNIT_RANGE;
}

fn place_of(voxel: vec3u) -> vec3f {
    return (vec3f(voxel) + 0.5) / vec3f(textureDimensions(result));
}

// Red: billows on billows. Green: wisps. Blue: plain billows. Alpha: a broad field.
@compute @workgroup_size(4, 4, 4)
fn detail(@builtin(global_invocation_id) voxel: vec3u) {
    const WISP_WARP_TILES = 0.035;
    const LARGE_WEIGHT = 0.68;
    const SMALL_WEIGHT = 0.32;
    const WISP_CONTRAST = 0.4;
    let place = place_of(voxel);
    let broad = gradient_noise(place, 3.0, 1u);
    let bent = place + broad * WISP_WARP_TILES;
    let large = worley_squared(place, 5.0, 2u);
    let wisps = gradient_noise(bent + 0.3, 5.0, 3u).x + 0.6 * gradient_noise(bent + 0.6, 11.0, 4u).x
        + 0.4 * gradient_noise(bent, 21.0, 5u).x;
    let heads = large * LARGE_WEIGHT + worley_squared(place + 0.21, 11.0, 6u) * SMALL_WEIGHT;
    textureStore(result, voxel, vec4f(heads, 0.5 + wisps * WISP_CONTRAST, large, 0.5 + broad.x * 0.5));
}

// Three fields of FBM about 0.5, to warp space with.
@compute @workgroup_size(4, 4, 4)
fn eddies(@builtin(global_invocation_id) voxel: vec3u) {
    const CONTRAST = 0.45;
    let place = place_of(voxel);
    let sum = gradient_noise(place, 4.0, 7u) + 0.4 * gradient_noise(place + 0.37, 9.0, 8u);
    textureStore(result, voxel, vec4f(0.5 + sum * CONTRAST, 1.0));
}
