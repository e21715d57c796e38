// What covers the ground, by slope, elevation and nearness to water. Plants are placed by its twin,
// crates/render/src/passes/land/terrain/cover.rs, and a test holds the two together.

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
    const BROAD_TURN = vec2f(0.8, 0.6);
    const CLOSE_TILE_M = 470.0;
    const CLOSE_FOOTPRINTS_M = vec2f(36.0, 10.0);
    const TREE_LINE_BAND_M = 220.0;
    const FRESH_BEACH_TOP_M = 0.25;
    const SEA_BEACH_TOP_M = 2.2;
    const FRESH_BEACH_WIDTH_M = 4.0;
    const SEA_BEACH_WIDTH_M = 80.0;
    const SPRAY_HEIGHTS_M = vec2f(12.0, 3.0);
    let broad = pattern_at(LAND_NOISE, rotate(position.xz, BROAD_TURN), ground.broad_tile, footprint) - 0.5;
    // From so far that many of its tiles show at once, it would be a grid.
    let close = (pattern_at(LAND_NOISE, position.xz, CLOSE_TILE_M, footprint) - 0.5)
        * ramp_over(CLOSE_FOOTPRINTS_M, footprint);
    let ragged = broad.z * 0.7 + close.y * 0.45 + close.z * 0.3;
    let steepness = 1.0 - land.normal.y;
    let above_trees = (position.y - ground.tree_line) / TREE_LINE_BAND_M + ragged + broad.x * 1.5
        - land.concavity * 0.6;
    let above_water = shore.level_below;
    let is_sea = shore.body == OCEAN;
    let beach_top = select(FRESH_BEACH_TOP_M, SEA_BEACH_TOP_M, is_sea) * max(1.0 + close.x * 1.6 + close.z * 0.8, 0.3);
    let beach_width = select(FRESH_BEACH_WIDTH_M, SEA_BEACH_WIDTH_M, is_sea) + shore.cell;
    let inland = ramp(-beach_width * 0.6, -beach_width, shore.distance);
    let spray = f32(is_sea) * ramp_over(SPRAY_HEIGHTS_M, above_water) * (1.0 - inland);

    const SPRAY_SCOURING = 2.2;
    const ALPINE_BARENESS = 0.24;
    const ALPINE_BELT = vec2f(-0.2, 1.6);
    const FLOOD_PLAIN_STEEPNESS = 0.04;
    const TREES_ON_NORTH_SLOPES = 0.25;
    const EVEN_FOREST = 0.55;
    const SNOW_LINE_BAND_M = 330.0;
    const SNOW_ON_NORTH_SLOPES = 0.6;
    const SHEDDING_STEEPNESS = vec2f(0.18, 0.5);
    const MEAN_DRYNESS = 0.35;
    let bare = steepness * (1.0 + SPRAY_SCOURING * spray) + ragged * 0.2 - land.concavity * 0.06
        + ALPINE_BARENESS * ramp_over(ALPINE_BELT, above_trees);
    let suits_trees = (broad.w + broad.x) * 0.5 + broad.z * 0.3 + close.y * 0.5 + close.z * 0.12 + land.concavity * 0.2
        + min(steepness, FLOOD_PLAIN_STEEPNESS) * 6.0 - land.normal.z * TREES_ON_NORTH_SLOPES
        + (ground.forest - EVEN_FOREST) * 1.2;
    let clear_of_water = max(
        ramp(beach_top * 1.5, beach_top * 3.0, above_water), ramp(-beach_width, -2.0 * beach_width, shore.distance),
    );
    let cold = (position.y - ground.snow_line) / SNOW_LINE_BAND_M + ragged + land.concavity * 0.55
        - land.normal.z * SNOW_ON_NORTH_SLOPES - ramp_over(SHEDDING_STEEPNESS, steepness) * 2.0;
    let parched = MEAN_DRYNESS + broad.x * 0.8 + broad.z * 0.5 + close.w * 0.6 - land.concavity * 0.6;

    const FOREST_EDGE = vec2f(-0.02, 0.12);
    const THINNING_BELT = vec2f(-0.8, 0.4);
    const ROCK_EDGE = vec2f(0.2, 0.36);
    const SNOW_EDGE = vec2f(-0.55, 0.05);
    const DRYING_BELT = vec2f(-0.5, 1.0);
    var cover: Cover;
    cover.forest = ramp_over(FOREST_EDGE, suits_trees - 0.8 * ramp_over(THINNING_BELT, above_trees)) * clear_of_water;
    cover.sand = ramp(beach_top * 1.25, beach_top * 0.8, above_water) * (1.0 - inland);
    cover.rock = ramp_over(ROCK_EDGE, bare);
    cover.snow = ramp_over(SNOW_EDGE, cold);
    cover.dryness = saturate(parched + 0.5 * ramp_over(DRYING_BELT, above_trees));
    cover.mottle = close.z + broad.z * 0.5;
    cover.above_trees = above_trees;
    cover.patches = close;
    cover.regions = broad;
    return cover;
}
