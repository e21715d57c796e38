// Bakes the tiling patterns of lib/noise.wgsl from gradient noise (Perlin 2002) and cells (Worley 1996).
// A pattern's recipe gives counts of cells across the tile, gains between octaves, seeds and weights,
// none of which has a unit.

#import lib/common

override LAYER: u32;

var pattern: texture_storage_2d_array<rgba8unorm, write>;
var land_fields: texture_2d<f32>;

const TEXEL = 1.0 / 512.0;

fn cell_hash(cell: vec2f, cells: f32, seed: u32) -> vec3f {
    return hash3(vec3u(vec2u(cell - cells * floor((cell + 0.5) / cells) + 0.5), seed));
}

// From about -1 to 1, with `cells` lattice cells across the tile.
fn gradient_noise(uv: vec2f, cells: f32, seed: u32) -> f32 {
    let cell = floor(uv * cells);
    let f = uv * cells - cell;
    let t = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    var sum = 0.0;
    for (var i = 0u; i < 4u; i++) {
        let corner = vec2f(f32(i & 1u), f32(i >> 1u));
        let weight = mix(1.0 - t, t, corner);
        sum += weight.x * weight.y * dot(cell_hash(cell + corner, cells, seed).xy * 2.0 - 1.0, f - corner);
    }
    return sum * 2.0;
}

// Octaves from `cells` across the tile down to the texel, each `gain` times the last.
fn fbm(uv: vec2f, cells: f32, gain: f32, seed: u32) -> f32 {
    const FINEST_CELLS = 260.0;
    var sum = 0.0;
    var weight = 1.0;
    for (var octave = cells; octave < FINEST_CELLS; octave *= 2.0) {
        sum += weight * gradient_noise(uv + fract(sqrt(octave)), octave, seed + u32(octave));
        weight *= gain;
    }
    return sum;
}

fn warp(uv: vec2f, cells: f32, amount: f32, seed: u32) -> vec2f {
    return uv + amount * vec2f(gradient_noise(uv, cells, seed), gradient_noise(uv + 0.37, cells, seed + 1u));
}

struct Cell {
    // From the nearest point, in cells.
    offset: vec2f,
    nearest: f32,
    // How much farther the second nearest is: 0 on a border.
    border: f32,
    random: vec3f,
}

fn worley(uv: vec2f, cells: f32, seed: u32) -> Cell {
    const FAR_CELLS = 9.0;
    var found = Cell(vec2f(0.0), FAR_CELLS, 0.0, vec3f(0.0));
    var second = FAR_CELLS;
    for (var i = 0u; i < 9u; i++) {
        let cell = floor(uv * cells) + vec2f(f32(i % 3u), f32(i / 3u)) - 1.0;
        let random = cell_hash(cell, cells, seed);
        let offset = uv * cells - cell - random.xy;
        let distance = length(offset);
        second = min(second, max(distance, found.nearest));
        if distance < found.nearest {
            found = Cell(offset, distance, 0.0, fract(random * 61.7));
        }
    }
    found.border = second - found.nearest;
    return found;
}

fn uv_of(id: vec3u) -> vec2f {
    return (vec2f(id.xy) + 0.5) * TEXEL;
}

fn store_relief(id: vec3u, slope: vec2f, height: f32, tint: f32) {
    textureStore(pattern, id.xy, LAYER, vec4f(0.5 + 0.5 * slope, height, tint));
}

// 1 in one part of a vector and 0 in the others. FXC refuses a vector that is indexed for writing in a loop.
fn only_part(index: u32) -> vec3f {
    return vec3f(vec3u(index) == vec3u(0u, 1u, 2u));
}

// The value of `fbm` and its change over a texel along u and v.
fn fbm_with_slope(uv: vec2f, cells: f32, gain: f32, seed: u32) -> vec3f {
    var values = vec3f(0.0);
    for (var i = 0u; i < 3u; i++) {
        values += only_part(i) * fbm(uv + TEXEL * vec2f(f32(i & 1u), f32(i >> 1u)), cells, gain, seed);
    }
    return vec3f(values.x, values.yz - values.x);
}

fn smooth_fields_at(uv: vec2f) -> vec4f {
    const MEAN_DISTANCE = 0.43; // to the nearest point, in cells
    const BILLOW_FALLOFF = 0.85;
    const CONTRAST = 0.3;
    var billows = 0.0;
    for (var cells = 8.0; cells < 130.0; cells *= 2.0) {
        billows += (MEAN_DISTANCE - worley(uv, cells, u32(cells)).nearest) * pow(8.0 / cells, BILLOW_FALLOFF);
    }
    let fields = vec4f(fbm(uv, 4.0, 0.5, 1u), billows * 2.2, fbm(uv, 16.0, 0.7, 2u) * 0.85, fbm(uv, 3.0, 0.58, 3u));
    return 0.5 + CONTRAST * fields;
}

@compute @workgroup_size(8, 8)
fn smooth_fields(@builtin(global_invocation_id) id: vec3u) {
    textureStore(pattern, id.xy, LAYER, smooth_fields_at(uv_of(id)));
}

fn bubbles_at(uv: vec2f) -> f32 {
    return 0.15 + worley(uv, 96.0, 35u).nearest * 0.8 + 0.15 * fbm(uv, 32.0, 0.8, 36u);
}

// Many small drops and a few large ones, as the share of a texel that they cover.
fn drops_at(uv: vec2f) -> f32 {
    var cover = 0.0;
    for (var cells = 32.0; cells < 130.0; cells *= 2.0) {
        let drop = worley(uv, cells, u32(cells) + 50u);
        let radius = (0.25 + 1.3 * pow(drop.random.x, 4.0)) * pow(24.0 / cells, 0.3);
        let offset = drop.offset * vec2f(1.5, 1.0) / (cells * TEXEL);
        cover = max(cover, saturate(radius + 0.5 - length(offset)) * (0.25 + 0.75 * drop.random.y));
    }
    return cover;
}

// A sheet of water opens holes, whose rims are left as threads. This is least where the first ones open.
fn sheet_at(uv: vec2f) -> f32 {
    let bent = warp(warp(uv, 9.0, 0.02, 51u), 40.0, 0.005, 53u);
    var sheet = 0.1 * fbm(uv, 32.0, 0.8, 55u);
    for (var cells = 14.0; cells < 60.0; cells *= 2.0) {
        let hole = worley(bent, cells, u32(cells) + 56u);
        sheet += (0.6 * hole.nearest + 0.6 * ramp(0.35, 0.0, hole.border)) / 3.0;
    }
    return sheet;
}

@compute @workgroup_size(8, 8)
fn spray(@builtin(global_invocation_id) id: vec3u) {
    const LUMP_TILES = 0.69;
    let uv = uv_of(id);
    textureStore(pattern, id.xy, LAYER, vec4f(smooth_fields_at(uv * LUMP_TILES).gb, drops_at(uv), sheet_at(uv)));
}

@compute @workgroup_size(8, 8)
fn land(@builtin(global_invocation_id) id: vec3u) {
    textureStore(pattern, id.xy, LAYER, textureLoad(land_fields, id.xy, 0));
}

// Blocks within blocks, each tilted and set in or out, under a rough skin. On a cliff, v is up.
@compute @workgroup_size(8, 8)
fn rock(@builtin(global_invocation_id) id: vec3u) {
    const STAIN_STRETCH = vec2f(6.0, 1.0);
    const SIZE_FALLOFF = 0.25;
    const GAPE_NOISE = vec2f(-0.35, 0.45);
    const BLOCK_TILT = 0.85;
    const CRACK_TILT = 0.6;
    const BLOCK_HEIGHT = 0.16;
    const CRACK_DEPTH = 0.4;
    const UNDERSIDE_DEPTH = 0.35;
    const BLOCK_TINT = 0.16;
    let skin = fbm_with_slope(uv_of(id), 8.0, 0.68, 8u);
    let stains = fbm(uv_of(id) * STAIN_STRETCH, 4.0, 0.6, 10u);
    var uv = warp(warp(uv_of(id), 6.0, 0.015, 4u), 40.0, 0.003, 6u);
    var slope = skin.yz * 1.8;
    var height = 0.6 + 0.06 * skin.x;
    var tint = 0.5 + 0.1 * skin.x + 0.1 * stains;
    for (var cells = 6.0; cells < 60.0; cells *= 3.0) {
        // Joints slant, and blocks are long one way or the other.
        let is_bedded = cells == 18.0;
        let skewed = select(vec2f(uv.x * 2.0 + uv.y, uv.y), vec2f(uv.x, uv.y * 2.0 + uv.x), is_bedded);
        let block = worley(skewed, round(cells * 0.7), u32(cells));
        let weight = pow(6.0 / cells, SIZE_FALLOFF);
        let gape = ramp_over(GAPE_NOISE, gradient_noise(uv, cells, 9u));
        let crack = ramp(0.05 + 0.1 * gape, 0.0, block.border) * gape;
        let underside = ramp(0.45, 0.0, block.border) * ramp(0.1, -0.35, block.offset.y) * block.random.x;
        slope += (
            (block.random.xy - 0.5) * BLOCK_TILT - block.offset * crack * CRACK_TILT + vec2f(0.0, underside * 0.5)
        ) * weight;
        height += ((block.random.z - 0.4) * BLOCK_HEIGHT - crack * CRACK_DEPTH - underside * UNDERSIDE_DEPTH) * weight;
        tint += (block.random.z - 0.5) * BLOCK_TINT * weight;
        // Smaller joints end at the edge of the block that they are in.
        uv += block.random.yz;
    }
    store_relief(id, slope, height, tint);
}

// Lumpy turf. It serves for tussocks from afar as well as for blades from near.
@compute @workgroup_size(8, 8)
fn soil(@builtin(global_invocation_id) id: vec3u) {
    const LUMP_TILT = 1.3;
    let lumps = fbm_with_slope(uv_of(id), 8.0, 0.72, 11u);
    store_relief(id, lumps.yz * LUMP_TILT, 0.5 + 0.2 * lumps.x, 0.5 + 0.2 * fbm(uv_of(id), 16.0, 0.92, 12u));
}

// Pebbles at three sizes, the largest on top.
@compute @workgroup_size(8, 8)
fn gravel(@builtin(global_invocation_id) id: vec3u) {
    const BARE_BED = vec4f(0.0, 0.0, 0.1, 0.4);
    const PACKED_CELLS = 55.0; // at this many across, every cell has a pebble
    const CONTACT_SHADOW = 0.7;
    const CONTACT_RADII = 1.35;
    const PEBBLE_TILT = 0.9;
    let uv = uv_of(id);
    var texel = BARE_BED;
    for (var cells = 80.0; cells > 10.0; cells /= 2.0) {
        let pebble = worley(warp(uv, cells, 0.2 / cells, 13u), cells, u32(cells));
        let radius = 0.3 + 0.3 * pebble.random.x;
        let inside = ramp(radius, radius * 0.85, pebble.nearest) * ramp(0.02, 0.14, pebble.border)
            * step(pebble.random.y, cells / PACKED_CELLS);
        texel.z *= 1.0
            - CONTACT_SHADOW * ramp(radius * CONTACT_RADII, radius, pebble.nearest)
                * step(pebble.random.y, cells / PACKED_CELLS);
        texel = mix(
            texel,
            vec4f(
                -pebble.offset / radius * PEBBLE_TILT,
                0.85 - 0.35 * square(pebble.nearest / radius),
                0.2 + 0.65 * pebble.random.z,
            ),
            inside,
        );
    }
    store_relief(id, texel.xy, texel.z, texel.w);
}

// Ripples that wander and fork, under fine grains.
@compute @workgroup_size(8, 8)
fn sand(@builtin(global_invocation_id) id: vec3u) {
    const RIPPLES = vec2f(7.0, 13.0);
    const RIPPLE_SKEW = 0.3;
    const RIPPLE_TILT = 0.7;
    let uv = uv_of(id);
    let phase = TAU * (dot(uv, RIPPLES) + 1.1 * gradient_noise(uv, 4.0, 15u) + 0.4 * gradient_noise(uv, 9.0, 16u));
    let strength = 0.5 + 0.4 * gradient_noise(uv, 5.0, 17u);
    let grains = fbm_with_slope(uv, 32.0, 0.8, 18u);
    let slope = normalize(RIPPLES) * (cos(phase) + RIPPLE_SKEW * cos(2.0 * phase)) * strength * RIPPLE_TILT
        + grains.yz * 0.5;
    store_relief(id, slope, 0.5 + 0.3 * sin(phase) * strength, 0.5 + 0.1 * sin(phase) * strength + 0.12 * grains.x);
}

// Spurs and gullies, finer than a terrain's samples can hold.
@compute @workgroup_size(8, 8)
fn ridges(@builtin(global_invocation_id) id: vec3u) {
    const MEAN_CREST = 0.55;
    const RIDGE_TILT = 4.0;
    var heights = vec3f(0.0);
    for (var i = 0u; i < 3u; i++) {
        let uv = warp(uv_of(id) + TEXEL * vec2f(f32(i & 1u), f32(i >> 1u)), 16.0, 0.012, 24u);
        var weight = 1.0;
        for (var cells = 10.0; cells < 170.0; cells *= 2.0) {
            let crest = 1.0 - abs(gradient_noise(uv + fract(sqrt(cells)), cells, 26u));
            heights += only_part(i) * (crest * crest - MEAN_CREST) * weight;
            weight *= 0.35 + 0.3 * crest;
        }
    }
    store_relief(
        id, (heights.yz - heights.x) * RIDGE_TILT, 0.5 + 0.5 * heights.x, 0.5 + 0.2 * fbm(uv_of(id), 16.0, 0.8, 27u),
    );
}

// Tree crowns from above, 32 across the tile.
@compute @workgroup_size(8, 8)
fn canopy(@builtin(global_invocation_id) id: vec3u) {
    const CROWNS = 32.0;
    const CROWN_TILT = 1.6;
    let crown = worley(warp(uv_of(id), 128.0, 0.003, 20u), CROWNS, 22u);
    let reach = crown.nearest / (0.55 + 0.35 * crown.random.x);
    let stands = gradient_noise(uv_of(id), 6.0, 23u);
    store_relief(
        id,
        -crown.offset * CROWN_TILT,
        saturate(1.0 - reach * reach) * (0.7 + 0.3 * crown.random.y),
        0.15 + 0.7 * crown.random.z + 0.2 * stands,
    );
}

@compute @workgroup_size(8, 8)
fn water(@builtin(global_invocation_id) id: vec3u) {
    const CAUSTIC_SHARPNESS = 9.0;
    let uv = uv_of(id);
    let bent = warp(warp(uv, 5.0, 0.045, 30u), 18.0, 0.011, 32u);
    // Foam thins by opening holes, so it is thickest along the borders of cells.
    var lace = 0.09 * fbm(uv, 6.0, 0.75, 34u);
    for (var cells = 7.0; cells < 70.0; cells *= 3.0) {
        let hole = worley(bent, cells, u32(cells));
        lace += (0.75 * hole.nearest + 0.5 * ramp(0.45, 0.0, hole.border)) * 0.42 * pow(7.0 / cells, 0.42);
    }
    let focus = worley(warp(warp(uv, 6.0, 0.04, 37u), 14.0, 0.012, 39u), 10.0, 41u);
    let caustics = 0.75 / (1.0 + square(focus.border * CAUSTIC_SHARPNESS)) + 0.4 * square(focus.nearest);
    textureStore(pattern, id.xy, LAYER, vec4f(lace, bubbles_at(uv), caustics, 0.5 + 0.33 * fbm(uv, 4.0, 0.5, 42u)));
}
