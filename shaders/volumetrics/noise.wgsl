// Bakes the two small tiling volumes that clouds are carved with (after Schneider and Vos 2015).

#import lib/common

var result: texture_storage_3d<rgba8unorm, write>;

fn cell_hash(cell: vec3f, cells: vec3f, seed: u32) -> vec3f {
    let wrapped = vec3u(cell - cells * floor((cell + 0.5) / cells) + 0.5);
    return hash3(hash_seed(wrapped, seed));
}

fn hash_seed(cell: vec3u, seed: u32) -> vec3u {
    return cell + vec3u(97u, 389u, 1021u) * seed;
}

// Cellular noise (Worley 1996), squared: round heads of unequal size, at 0, with sharp creases between them.
fn worley_squared(place: vec3f, cells: vec3f, seed: u32) -> f32 {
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
fn gradient_noise(place: vec3f, cells: vec3f, seed: u32) -> vec3f {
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

// Red: billows on billows. Green: tatters. Blue: fibres, which run along x. Alpha: a broad field.
// The tile is twice as long as it is high and wide.
@compute @workgroup_size(4, 4, 4)
fn detail(@builtin(global_invocation_id) voxel: vec3u) {
    const ROUND = vec3f(2.0, 1.0, 1.0);
    const WARP_TILES = vec3f(0.02, 0.04, 0.04);
    const BILLOW_WEIGHTS = vec3f(0.56, 0.3, 0.14);
    const TATTER_WEIGHTS = vec4f(0.24, 0.23, 0.18, 0.13);
    const FIBRE_WEIGHTS = vec3f(0.28, 0.22, 0.17);
    let place = place_of(voxel);
    let broad = gradient_noise(place, vec3f(3.0), 1u);
    let eddy = gradient_noise(place + 0.3, ROUND * 6.0, 3u);
    let bent = place + (broad + 0.6 * eddy) * WARP_TILES;
    let billows = vec3f(
        worley_squared(mix(place, bent, 0.4), ROUND * 4.0, 2u),
        worley_squared(place + 0.21, ROUND * 9.0, 6u),
        worley_squared(place + 0.47, ROUND * 19.0, 9u),
    );
    let tatters = vec4f(
        gradient_noise(bent, ROUND * 3.0, 4u).x,
        gradient_noise(bent + 0.6, ROUND * 6.0, 5u).x,
        gradient_noise(bent + 0.2, ROUND * 12.0, 10u).x,
        gradient_noise(mix(place, bent, 0.5), ROUND * 23.0, 11u).x,
    );
    let combed = place + (broad + 0.2 * eddy) * WARP_TILES;
    let fibres = vec3f(
        gradient_noise(combed, vec3f(2.0, 5.0, 5.0), 12u).x,
        gradient_noise(combed + 0.4, vec3f(4.0, 11.0, 11.0), 13u).x,
        gradient_noise(combed + 0.7, vec3f(7.0, 23.0, 23.0), 14u).x,
    );
    let about_half = vec3f(dot(tatters, TATTER_WEIGHTS), dot(fibres, FIBRE_WEIGHTS), broad.x * 0.5);
    textureStore(result, voxel, vec4f(dot(billows, BILLOW_WEIGHTS), 0.5 + about_half));
}

// Three fields of FBM about 0.5, to warp space with, and plain billows.
@compute @workgroup_size(4, 4, 4)
fn eddies(@builtin(global_invocation_id) voxel: vec3u) {
    const CONTRAST = 0.45;
    let place = place_of(voxel);
    let sum = gradient_noise(place, vec3f(4.0), 7u) + 0.4 * gradient_noise(place + 0.37, vec3f(9.0), 8u);
    textureStore(result, voxel, vec4f(0.5 + sum * CONTRAST, worley_squared(place, vec3f(5.0), 2u)));
}
