// What covers the ground, by slope, elevation and nearness to water. Plants are sown by its twin,
// src/passes/terrain/cover.rs, and a test holds the two together.

#import lib/noise
#import water/lib/shore

// Each lies over those before it, and meadow under them all.
struct Cover {
    forest: f32,
    sand: f32,
    rock: f32,
    snow: f32,
    // From lush to parched.
    dryness: f32,
    // About 0, for breaking up flat colour.
    mottle: f32,
    // 0 at the tree line, and 1 some 200 m above it.
    above_trees: f32,
    // About 0, in patches tens of metres across.
    patches: vec4f,
    // The same, hundreds of metres across.
    regions: vec4f,
}

fn cover_at(position: vec3f, land: Relief, shore: Shore, footprint: f32) -> Cover {
    let broad = pattern_at(LAND_NOISE, rotate(position.xz, vec2f(0.8, 0.6)), ground.broad_tile, footprint) - 0.5;
    let close = pattern_at(LAND_NOISE, position.xz, 470.0, footprint) - 0.5;
    let ragged = broad.z * 0.7 + close.y * 0.45 + close.z * 0.3;
    let steepness = 1.0 - land.normal.y;
    let above_trees = (position.y - ground.tree_line) / 220.0 + ragged + broad.x * 1.5 - land.hollowness * 0.6;
    let above_water = shore.level_below;
    let is_sea = shore.body == OCEAN;
    let beach_top = select(0.25, 2.2, is_sea) * max(1.0 + close.x * 1.6 + close.z * 0.8, 0.3);
    let beach_width = select(4.0, 80.0, is_sea) + shore.cell;
    let inland = ramp(-beach_width * 0.6, -beach_width, shore.distance);
    let spray = f32(is_sea) * ramp(12.0, 3.0, above_water) * (1.0 - inland);

    let bare = steepness * (1.0 + 2.2 * spray) + ragged * 0.2 - land.hollowness * 0.06 + 0.24 * ramp(-0.2, 1.6, above_trees);
    let suits_trees = (broad.w + broad.x) * 0.5 + broad.z * 0.3 + close.y * 0.5 + close.z * 0.12 + land.hollowness * 0.2 + min(steepness, 0.04) * 6.0 - land.normal.z * 0.25 + (ground.forest - 0.55) * 1.2;
    let clear_of_water = max(ramp(beach_top * 1.5, beach_top * 3.0, above_water), ramp(-beach_width, -2.0 * beach_width, shore.distance));
    let cold = (position.y - ground.snow_line) / 330.0 + ragged + land.hollowness * 0.55 - land.normal.z * 0.6 - ramp(0.18, 0.5, steepness) * 2.0;
    let parched = 0.35 + broad.x * 0.8 + broad.z * 0.5 + close.w * 0.6 - land.hollowness * 0.6;

    var cover: Cover;
    cover.forest = ramp(-0.02, 0.12, suits_trees - 0.8 * ramp(-0.8, 0.4, above_trees)) * clear_of_water;
    cover.sand = ramp(beach_top * 1.25, beach_top * 0.8, above_water) * (1.0 - inland);
    cover.rock = ramp(0.2, 0.36, bare);
    cover.snow = ramp(-0.55, 0.05, cold);
    cover.dryness = saturate(parched + 0.5 * ramp(-0.5, 1.0, above_trees));
    cover.mottle = close.z + broad.z * 0.5;
    cover.above_trees = above_trees;
    cover.patches = close;
    cover.regions = broad;
    return cover;
}
