// Finding a place on the terrain's grid, and reading the maps that are laid out on it.

#import lib/frame

struct Ground {
    // Columns and rows, margins included.
    size: vec2f,
    cell_size: vec2f,
    // Cells from the middle to where the margin begins and cells start to grow.
    core_half: vec2f,
    growth: f32,
    // Samples between the texels of the coarser maps.
    shores_stride: f32,
    horizon_stride: f32,
    occlusion_stride: f32,
    tree_line: f32,
    snow_line: f32,
    // The scene's `forest`.
    forest: f32,
    // Metres at which the broad patches of cover repeat.
    broad_tile: f32,
    // Metres from the eye at which scattered trees begin to thin; 0 if there are none.
    tree_reach: f32,
    highest_water: f32,
    casts_shadows: u32,
    // These four colours are those of crates/render/src/passes/land/terrain/biome.rs.
    lush: vec3f,
    exaggeration: f32,
    dry: vec3f,
    is_clay: u32,
    rock_tint: vec3f,
    leaf_tint: vec3f,
    // The sample at which the map of sills begins.
    first_sill: vec2f,
}

override HAS_GROUND: bool;

var<uniform> ground: Ground;
var heights: texture_2d<f32>;
// The normal's x and z about 0.5, ambient occlusion, and concavity about 0.5.
var terrain_normals: texture_2d<f32>;
// A horizon map (Max 1988). How steeply land toward the sun rises over the ray to it; the top of its shadow, above the
// frame's floor; and how far off what casts that is, in kilometres.
var horizon_map: texture_2d<f32>;

// A place on the grid.
struct Site {
    // Column and row.
    index: vec2f,
    // Metres across the cell there.
    cell: vec2f,
}

fn site_at(place: vec2f) -> Site {
    let cells = abs(place) / ground.cell_size;
    let inside = min(cells, ground.core_half);
    let stretch = 1.0 + (cells - inside) * ground.growth;
    return Site(
        (inside + log(stretch) / ground.growth) * sign(place) + (ground.size - 1.0) * 0.5, ground.cell_size * stretch,
    );
}

fn place_of(index: vec2f) -> vec2f {
    let offset = index - (ground.size - 1.0) * 0.5;
    let inside = min(abs(offset), ground.core_half);
    let outside = (exp((abs(offset) - inside) * ground.growth) - 1.0) / ground.growth;
    return (inside + outside) * sign(offset) * ground.cell_size;
}

// Whether a place lies beyond a terrain that has no surround.
fn is_cut_away(place: vec2f) -> bool {
    return HAS_GROUND && ground.size.x - 1.0 == 2.0 * ground.core_half.x
        && any(abs(place) > ground.core_half * ground.cell_size);
}

fn height_of(index: vec2f) -> f32 {
    return textureLoad(heights, vec2i(clamp(index, vec2f(0.0), ground.size - 1.0)), 0).r;
}

// The elevation of the finest triangles.
fn ground_height(site: Site) -> f32 {
    let corner = floor(site.index);
    let f = site.index - corner;
    // South-west, south-east, north-east and north-west.
    let around = textureGather(0, heights, unfiltered, (corner + 1.0) / ground.size);
    let between = select(around.x, around.z, f.x > f.y);
    return around.w + (between - around.w) * max(f.x, f.y) + (around.y - between) * min(f.x, f.y);
}

// A map that has a texel at every `stride` samples. It is filtered here because a sampler's weights have only 8
// bits: steps of 12 cm across a 30 m cell, which break a thin line along a shore into dots.
fn coarse_map(map: texture_2d<f32>, site: Site, stride: f32) -> vec4f {
    let last = vec2i(textureDimensions(map)) - 1;
    let place = clamp(site.index / stride, vec2f(0.0), vec2f(last));
    let low = vec2i(place);
    let high = min(low + 1, last);
    let share = place - vec2f(low);
    return mix(
        mix(textureLoad(map, low, 0), textureLoad(map, vec2i(high.x, low.y), 0), share.x),
        mix(textureLoad(map, vec2i(low.x, high.y), 0), textureLoad(map, high, 0), share.x),
        share.y,
    );
}

// Every shadow is softer than a sampler's steps, so one fetch will do.
fn horizon_at(site: Site) -> vec4f {
    let uv = (site.index / ground.horizon_stride + 0.5) / vec2f(textureDimensions(horizon_map));
    return textureSampleLevel(horizon_map, clamped, uv, 0.0);
}

struct Relief {
    normal: vec3f,
    ao: f32,
    // Above 0 in gullies, below on ridges.
    concavity: f32,
}

fn relief_at(site: Site, footprint: f32) -> Relief {
    const MIP_BIAS = 0.7;
    let lod = log2(footprint * inverseSqrt(site.cell.x * site.cell.y)) - MIP_BIAS;
    let texel = textureSampleLevel(terrain_normals, clamped, (site.index + 0.5) / ground.size, brilinear_lod(lod));
    let tilt = (texel.xy * 255.0 - 128.0) / 127.0;
    return Relief(vec3f(tilt.x, sqrt(max(1.0 - dot(tilt, tilt), 1e-3)), tilt.y), texel.z, texel.w * 2.0 - 1.0);
}

// The share of the sun that the land leaves to a point, which may be `on_ground` or above it.
fn terrain_sun_visibility(site: Site, elevation: f32, on_ground: bool) -> f32 {
    const PENUMBRA_TEXELS = 0.15;
    const PENUMBRA_M_PER_KM = 15.0;
    const HALF_FLOAT_ERROR = 1e-3;
    const PENUMBRA_SLOPE = 0.035;
    if !HAS_GROUND || ground.casts_shadows == 0u {
        return 1.0;
    }
    let horizon = horizon_at(site);
    let penumbra = PENUMBRA_TEXELS * ground.horizon_stride * ground.cell_size.x + horizon.z * PENUMBRA_M_PER_KM
        + abs(horizon.y) * HALF_FLOAT_ERROR;
    return ramp(
        -1.0, 1.0, select((elevation - frame.floor - horizon.y) / penumbra, -horizon.x / PENUMBRA_SLOPE, on_ground),
    );
}
