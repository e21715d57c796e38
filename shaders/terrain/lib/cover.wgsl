// What covers the ground, by slope, elevation and nearness to water.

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
}

fn cover_at(position: vec3f, land: Relief, shore: Shore, footprint: f32) -> Cover {
    let broad = pattern_at(SMOOTH_NOISE, position.xz, 3100.0, footprint) - 0.5;
    let close = pattern_at(SMOOTH_NOISE, rotate(position.xz, vec2f(0.8, 0.6)), 190.0, footprint) - 0.5;
    let ragged = broad.b * 0.8 + close.b * 0.6 + close.r * 0.5;
    let steepness = 1.0 - land.normal.y;
    let above_trees = (position.y - ground.tree_line) / 220.0 + ragged + broad.r * 1.5 - land.hollowness * 0.6;
    let above_water = shore.level_below;
    let beach_top = select(0.3, 2.0, shore.body == OCEAN) * (1.0 + close.r * 2.0 + close.b);
    let beach_width = select(5.0, 70.0, shore.body == OCEAN) + shore.cell;

    var cover: Cover;
    cover.sand = ramp(beach_top * 1.25, beach_top * 0.8, above_water) * ramp(-beach_width, -beach_width * 0.6, shore.distance);
    cover.rock = ramp(0.2, 0.29, steepness + ragged * 0.2 - land.hollowness * 0.06 + 0.2 * ramp(-0.2, 1.6, above_trees) + 0.06 * cover.sand);
    let suits_trees = broad.a * 1.2 + broad.g * 0.5 + close.a * 0.4 + close.b * 0.15 + land.hollowness * 0.15 + min(steepness, 0.04) * 4.0 - land.normal.z * 0.15;
    let clear_of_water = max(ramp(beach_top * 1.5, beach_top * 4.0, above_water), ramp(-beach_width, -2.0 * beach_width, shore.distance));
    cover.forest = ramp(0.0, 0.07, suits_trees - 0.04 - 0.6 * ramp(-0.7, 0.3, above_trees)) * clear_of_water;
    cover.snow = ramp(0.0, 0.16, (position.y - ground.snow_line) / 330.0 + ragged + land.hollowness * 0.9 - land.normal.z * 0.6 - ramp(0.18, 0.5, steepness) * 2.0 + 0.3);
    cover.dryness = saturate(0.35 + broad.r * 1.1 + close.a * 0.9 - land.hollowness * 0.6 + 0.5 * ramp(-0.5, 1.0, above_trees));
    cover.mottle = close.b + close.g * 0.7 + broad.b * 0.5;
    return cover;
}
