// Where a realistic river is white: how much foam its current carries, and the strands of a waterfall.

#import lib/noise
#import rivers/lib/ribbon

// Patterns are larger on a larger river.
fn pattern_size(width: f32) -> f32 {
    const WIDEST_M = 200.0;
    const USUAL_WIDTH_M = 8.0;
    const GROWTH_EXPONENT = 0.6;
    return pow(clamp(width, 1.0, WIDEST_M) / USUAL_WIDTH_M, GROWTH_EXPONENT);
}

// From 0 to 1, and fixed to the bed: high over boulders and shoals.
fn shoals_at(point: RibbonPoint) -> f32 {
    const TILE_M = vec2f(17.0, 23.0);
    let tile = TILE_M * pattern_size(point.width);
    let place = vec2f(point.across * length(point.section.to_bank), point.section.metres);
    let footprint = point.pixel / tile;
    return pattern(RIVER_RIPPLES, place / tile, log2(sqrt(footprint.x * footprint.y) * NOISE_SIDE)).w;
}

// About 0.5: long patches of foam that travel with the water.
fn foam_patches(point: RibbonPoint) -> f32 {
    const TILE_ACROSS_M = 17.0;
    const TILES_PER_S = 0.07;
    let size = pattern_size(point.width);
    let along = point.section.seconds * TILES_PER_S / size - cycle(TILES_PER_S / size);
    let uv = vec2f(point.across * length(point.section.to_bank) / (TILE_ACROSS_M * size), along);
    return pattern(SMOOTH_NOISE, uv, log2(point.pixel.x / (TILE_ACROSS_M * size) * NOISE_SIDE)).g;
}

// In rapids, below a fall, and along the banks of fast water.
fn foam_amount(point: RibbonPoint, shoals: f32, depth: f32) -> f32 {
    const SHOAL_WEIGHT = 0.3;
    const PATCH_RANGE = vec2f(0.42, 0.7);
    const RAPIDS_FOAM = vec2f(0.06, 0.72); // between patches, and in them
    const CHURN_FOAM = 1.0;
    const MARGIN_DEPTHS_M = vec2f(0.2, 0.0);
    const MARGIN_M_PER_S = vec2f(0.9, 3.2);
    const MARGIN_FOAM = 0.2;
    const LEAST_FOAM = 0.04;
    let section = point.section;
    let patches = foam_patches(point) + (shoals - 0.5) * SHOAL_WEIGHT;
    let rapids = section.whiteness * mix_over(RAPIDS_FOAM, ramp_over(PATCH_RANGE, patches));
    let margin = ramp_over(MARGIN_DEPTHS_M, depth) * ramp_over(MARGIN_M_PER_S, section.metres_per_second);
    let plunge = section.churn * CHURN_FOAM + sqrt(saturate(section.churn)) * 0.7 * patches;
    return max(rapids, plunge) + margin * MARGIN_FOAM + LEAST_FOAM;
}

// The share of a pixel that a waterfall's foam covers, and its brightness. The pattern keeps pace with the water as
// that gathers speed.
fn falling_foam(point: RibbonPoint) -> vec2f {
    const BROKEN_WIDTHS = 3.0;
    const ROPE_TILE_M = 24.0;
    const ROPE_TILES_PER_S = 0.01;
    const CLOT_TILE_M = 26.0;
    const CLOT_TILES_PER_S = 0.27;
    const THREAD_TILE_M = 7.0;
    const THREAD_TILES_PER_S = 0.16;
    const THREAD_SCROLL_PER_S = 0.2;
    const AERATING_M = vec2f(-0.5, 2.5);
    const SHEET_EDGE = vec2f(-0.35, 0.45);
    const LEAST_SHEET = 0.4;
    const DARKEST = 0.35;
    const PALEST = 1.2;
    let section = point.section;
    let size = pattern_size(point.width);
    // It is torn wider, and from ropes into clots, as it falls.
    let broken = ramp(0.0, BROKEN_WIDTHS * point.width, section.fallen);
    let x = point.across * length(section.to_bank) / size;
    let lod = log2(point.pixel.x / size * NOISE_SIDE);
    // Each mip is offset by the log2 of its tile.
    let ropes = pattern(SMOOTH_NOISE, vec2f(x / ROPE_TILE_M, section.seconds * ROPE_TILES_PER_S), lod - 4.6);
    let clots = pattern(
        SMOOTH_NOISE,
        vec2f(x / CLOT_TILE_M, section.seconds * CLOT_TILES_PER_S - cycle(CLOT_TILES_PER_S) + ropes.g * 0.12),
        lod - 4.7,
    );
    let threads = pattern(
        SMOOTH_NOISE,
        vec2f(x / THREAD_TILE_M, section.seconds * THREAD_TILES_PER_S - cycle(THREAD_SCROLL_PER_S)),
        lod - 2.8,
    );
    let body = (ropes.g - 0.5) * (2.0 - 1.2 * broken) + (clots.g - 0.5) * (0.7 + 0.8 * broken)
        + (threads.b - 0.5) * 0.9;
    let aerated = ramp_over(AERATING_M, section.fallen + step(section.fallen, 0.0) * 2.0 * section.whiteness);
    let cover = ramp_over(
        SHEET_EDGE, body + aerated * 0.45 - 0.15 - 1.3 * ramp(0.45 + 0.25 * broken, 1.3, abs(point.across)),
    );
    return vec2f(cover * min(point.foam + LEAST_SHEET, 1.0), clamp(0.7 + body * 0.7, DARKEST, PALEST));
}
