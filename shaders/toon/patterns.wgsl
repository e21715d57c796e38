// Bakes the cartoon's patterns as smooth fields, which stay crisp when they are cut at a level.

#import toon/lib/ink

override LAYER: u32;

var pattern: texture_storage_2d_array<rgba8unorm, write>;

const TEXEL = 1.0 / 512.0;

fn cell_random(cell: vec2f, cells: vec2f, seed: u32) -> vec3f {
    return hash3(vec3u(vec2u(cell - cells * floor((cell + 0.5) / cells) + 0.5), seed));
}

fn neighbour(point: vec2f, index: u32) -> vec2f {
    return floor(point) + vec2f(f32(index % 5u), f32(index / 5u)) - 2.0;
}

fn web_seed(cell: vec2f) -> vec2f {
    return cell + cell_random(cell, vec2f(WEB_CELLS), 3u).xy;
}

// Cells from the middle of the web's lines. It is a Voronoi diagram, in which a smooth minimum
// rounds every corner.
fn web_distance(uv: vec2f) -> f32 {
    const ROUNDNESS = 0.1;
    const BROAD_WOBBLE_CELLS = 0.045;
    const FINE_WOBBLE_CELLS = 0.016;
    let wobble = sin(TAU * (uv.yx * vec2f(13.0, 11.0) + uv * vec2f(4.0, -5.0))) * BROAD_WOBBLE_CELLS
        + sin(TAU * (uv.yx * vec2f(23.0, 27.0) - uv * 9.0)) * FINE_WOBBLE_CELLS;
    let point = uv * WEB_CELLS + wobble;
    var nearest = point + 9.0;
    for (var index = 0u; index < 25u; index++) {
        let seed = web_seed(neighbour(point, index));
        nearest = select(nearest, seed, distance(seed, point) < distance(nearest, point));
    }
    var crowding = 0.0;
    for (var index = 0u; index < 25u; index++) {
        let seed = web_seed(neighbour(point, index));
        if distance(seed, nearest) > 1e-3 {
            crowding += exp(-dot((seed + nearest) * 0.5 - point, normalize(seed - nearest)) / ROUNDNESS);
        }
    }
    return -log(crowding) * ROUNDNESS;
}

// 1 in the middle of scattered round drops, which run together.
fn drops(uv: vec2f, cells: vec2f, seed: u32) -> f32 {
    const MERGING = 0.05;
    const SIZE_VARIETY_CELLS = 0.25;
    var crowding = 0.0;
    for (var index = 0u; index < 25u; index++) {
        let cell = neighbour(uv * cells, index);
        let random = cell_random(cell, cells, seed);
        crowding += exp(
            -(distance(cell + 0.1 + 0.8 * random.xy, uv * cells) + SIZE_VARIETY_CELLS * random.z) / MERGING,
        );
    }
    return 1.0 + log(crowding) * MERGING;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const BROAD_SWAY_TILES = 0.009;
    const FINE_SWAY_TILES = 0.003;
    const DROP_CELLS = vec2f(8.0);
    const STREAK_CELLS = vec2f(20.0, 3.0);
    let uv = (vec2f(id.xy) + 0.5) * TEXEL;
    let web = web_distance(uv);
    let cover = aa_step(WEB_LINE - web, WEB_CELLS * TEXEL);
    let sway = vec2f(
        sin(TAU * (uv.y * 6.0 + uv.x * 2.0)) * BROAD_SWAY_TILES
            + sin(TAU * (uv.y * 11.0 - uv.x * 5.0)) * FINE_SWAY_TILES,
        0.0,
    );
    textureStore(
        pattern,
        id.xy,
        LAYER,
        vec4f(0.5 + web / WEB_RANGE, cover, drops(uv, DROP_CELLS, 5u), drops(uv + sway, STREAK_CELLS, 7u)),
    );
}
