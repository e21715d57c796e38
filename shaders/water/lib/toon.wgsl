// Cartoon water: one flat colour under a web of white lines, with crisp bands along its shores, and
// two tones where it runs.

#import toon/lib/paint
#import water/lib/optics
#import water/lib/shading_point

// Metres across the web's tile.
const SEA_WEB_TILE = 46.0;
const POND_WEB_TILE = 26.0;

// Each coordinate is bent by three sines of the other.
fn domain_warp(uv: vec2f, strength: f32) -> vec2f {
    const RAD_PER_TILE = vec3f(2.3, 9.1, 21.7);
    const BEND_TILES = vec3f(0.05, 0.01, 0.003);
    const U_HZ = vec3f(0.02, 0.11, -0.19);
    const V_HZ = vec3f(-0.017, 0.13, 0.23);
    let weights = BEND_TILES * strength;
    let u = uv.y * RAD_PER_TILE + TAU * cycle3(U_HZ);
    let v = uv.x * RAD_PER_TILE * 0.87 + TAU * cycle3(V_HZ);
    return uv + mat3x2f(fast_sin(vec2f(u.x, v.x)), fast_sin(vec2f(u.y, v.y)), fast_sin(vec2f(u.z, v.z))) * weights;
}

// The share of a pixel under the web's lines. `along` is the pixel's long side in the tile, and
// `across` the length of its short one. Lines that are `thinned` by enough cells break up.
fn web(uv: vec2f, along: vec2f, across: f32, thinned: f32) -> f32 {
    const AVERAGED_CELLS = vec2f(0.04, 0.12);
    const FADED_CELLS = vec2f(0.4, 0.03);
    const FAR_OPACITY = vec2f(0.35, 1.0);
    const NEAR_CELLS = vec2f(0.06, 0.01);
    let footprint = max(across, length(along) / 3.0);
    if footprint * WEB_CELLS > FADED_CELLS.x {
        return 0.0;
    }
    let lod = brilinear_lod(log2(footprint * NOISE_SIDE));
    let near = pattern(TOON_PATTERNS, uv - along / 3.0, lod);
    let middle = pattern(TOON_PATTERNS, uv, lod);
    let far = pattern(TOON_PATTERNS, uv + along / 3.0, lod);
    let inside = WEB_LINE - thinned - (vec3f(near.r, middle.r, far.r) - 0.5) * WEB_RANGE;
    let change = across * WEB_CELLS + (abs(inside.x - inside.y) + abs(inside.z - inside.y)) * 0.5;
    let cut = dot(saturate(0.5 + inside / change), vec3f(1.0 / 3.0));
    // Once lines are thinner than a pixel, their mip-mapped cover takes over from their outline.
    let averaged = (near.g + middle.g + far.g) / 3.0 * saturate(1.0 - thinned / (WEB_LINE * 3.0));
    return mix(cut, averaged, ramp_over(AVERAGED_CELLS, footprint * WEB_CELLS))
        * ramp_over(FADED_CELLS, footprint * WEB_CELLS)
        * mix_over(FAR_OPACITY, ramp_over(NEAR_CELLS, across * WEB_CELLS));
}

// Where the web has faded, the odd white crest comes and goes. Each keeps its size on the screen
// by belonging to a ring of distances, and fades toward that ring's edges.
fn far_crests(point: ShadingPoint, tile: f32) -> f32 {
    const FIRST_RING_TILES = 0.002;
    const CELL_TILES = 0.06;
    const REACH_CELLS = 0.25;
    const REACH_RAD = 0.012;
    const CREST_HZ = 0.13;
    const ARCH_HEIGHT = 0.09;
    const ARCH_THICKNESS = 0.6;
    const NEAREST_RING = 3.0;
    const CREST_CHANCE = 0.9;
    let ring = log2(point.footprint_major / (tile * FIRST_RING_TILES));
    if ring < NEAREST_RING {
        return 0.0;
    }
    let cell = tile * CELL_TILES * exp2(floor(ring));
    let random = hash3(vec3u(bitcast<vec2u>(vec2i(floor(point.place / cell))), u32(max(ring, 0.0))));
    let offset = (fract(point.place / cell) - 0.3 - 0.4 * random.xy) * cell;
    let toward = normalize(point.ray.xz + 1e-6);
    let reach = min(cell * REACH_CELLS, point.footprint_minor * REACH_RAD / view.pixel_angle)
        * sin(PI * fract(cycle(CREST_HZ) + random.z));
    let aside = dot(offset, vec2f(toward.y, -toward.x)) / (reach + 1e-4);
    let arch = (1.0 - aside * aside) * reach / point.footprint_minor * point.footprint_major * ARCH_HEIGHT;
    let crest = saturate(arch * 2.0 / point.footprint_major)
        * aa_step(arch * ARCH_THICKNESS - abs(dot(offset, toward) - arch), point.footprint_major);
    return crest * sin(PI * fract(ring)) * step(random.x + random.y, CREST_CHANCE);
}

// A white hem on the shore, and bands that roll in toward it and thicken as they come.
fn shore_bands(point: ShadingPoint, size: f32, drops: f32, pixel: f32) -> f32 {
    const HEM_WIDTH = 0.75;
    const HEM_SWING = 0.3;
    const BAND_HZ = 0.2;
    const BAND_SPACING = 2.6;
    const BAND_WIDTH = 0.42;
    const BANDS_REACH = 5.0;
    let offshore = point.shallows.y / size + (0.45 - drops) * 0.55;
    let change = pixel / size;
    if offshore > 2.0 * BANDS_REACH + change {
        return 0.0;
    }
    let along = fast_sin(point.place.y / size * vec2f(0.31, 0.43));
    let wander = fast_sin(vec2f(point.place.x / size * 0.5 + along.x * 2.0)).x + along.y;
    let hem = aa_step(HEM_WIDTH + HEM_SWING * sin(TAU * cycle(BAND_HZ) + wander) - offshore, change);
    let phase = fract((offshore + wander * 0.25) / BAND_SPACING + cycle(BAND_HZ));
    let thickness = BAND_WIDTH * (1.0 - offshore / (BANDS_REACH + wander * 1.2));
    return max(hem, aa_step(thickness - abs(phase - 0.5) * BAND_SPACING, change) * saturate(thickness * 2.0 / change));
}

// The share of the pixel under a wake's pale trail, and under white. Churned water is solid white,
// and opens into round holes as it settles.
fn toon_wake(point: ShadingPoint, drops: f32, pixel: f32) -> vec2f {
    const SHARPEST_EDGE = 0.006;
    const EDGE_PER_M = 0.15;
    const LEAST_CHURN = 0.12;
    const TRAIL_CHURN = vec2f(0.02, 0.08);
    const OUTLINE = 0.04;
    const LEAST_CREST_M = 0.02;
    const RAIN_RING_SLOPES = vec2f(0.1, 0.16);
    let churned = point.wake.z * point.body.foam;
    let change = SHARPEST_EDGE + pixel * EDGE_PER_M;
    let inside = churned * (0.75 + 0.5 * drops) - LEAST_CHURN;
    let trail = aa_step(inside, change) * ramp_over(TRAIL_CHURN, churned);
    let foam = max(aa_step(OUTLINE - inside, change), aa_step(churned * 1.3 - drops, change * 4.0)) * trail;
    let crests = aa_step((point.wake.w - LEAST_CREST_M) * (0.3 + drops) - length(point.wake.xy) - 0.004, 0.003);
    return vec2f(trail, max(max(foam, crests), ramp_over(RAIN_RING_SLOPES, length(point.rain.xy))));
}

// A colour, the share of the pixel under white, and the share that either covers.
struct Paint {
    color: vec3f,
    white: f32,
    cover: f32,
}

// Running water has two tones, and white. A river's ribbon lays them out, and a flood's current carries them.
fn toon_current(point: ShadingPoint) -> Paint {
    const PALENESS = 0.42;
    const FALL_TINT = vec3f(0.1, 0.15, 0.3);
    const SHADE_TINT = vec3f(0.6, 0.72, 0.88);
    const FALL_SHADE_PALENESS = 0.35;
    const RUNNING_M_PER_S = 0.4;
    const EDGE_PER_M = 0.12;
    const WHITE_COVER = 0.6;
    var paint = Paint(vec3f(0.0), point.river.white, point.river.share);
    var shade = point.river.tone;
    if HAS_FLOW && paint.cover == 0.0 && any(point.stream.velocity != vec2f(0.0)) {
        let advection = advection_in(point);
        var stream = point.stream;
        stream.foam *= point.body.foam;
        let boil = boils(advection).z;
        let change = advection.footprint.size * EDGE_PER_M;
        shade = aa_step(boil, change);
        // Flotsam is made of mud, and a cartoon has none.
        stream.mud = 0.0;
        let foam = load_of(advection, stream, Riffles(vec2f(0.0), vec2f(0.0), 0.0, boil), 0.0).foam.x;
        paint.white = aa_step(foam - WHITE_COVER, change * 4.0);
        paint.cover = aa_step(length(stream.velocity) - RUNNING_M_PER_S * (1.0 + boil), change);
    }
    let deep = point.body.scatter;
    let pale = mix(toon_shallows(deep), deep * 2.0, point.stream.mud);
    let steep = falling(point.sample.descent);
    let lit = mix(mix(deep, pale, PALENESS), pale + FALL_TINT, steep * 0.8);
    paint.color = mix(lit, mix(lit * SHADE_TINT, mix(deep, pale, FALL_SHADE_PALENESS), steep), shade);
    return paint;
}

fn toon_still_water(point: ShadingPoint) -> vec3f {
    const DRIFT_TILES_PER_S = vec2f(0.004, 0.003);
    const DROP_TILES = 4.0;
    let body = point.body;
    let is_sea = point.sample.body == OCEAN;
    let tile = select(POND_WEB_TILE, SEA_WEB_TILE, is_sea);
    let calm = select(0.5, 1.0, is_sea);
    let pixel = sqrt(point.footprint_minor * point.footprint_major);
    let uv = domain_warp(point.place / tile, calm) + scroll(DRIFT_TILES_PER_S);
    let along = normalize(point.ray.xz + 1e-6) * point.footprint_major / tile;
    let drops = pattern(TOON_PATTERNS, uv * DROP_TILES, brilinear_lod(log2(pixel * DROP_TILES * NOISE_SIDE / tile))).b;

    const POND_SIZE_M = 0.55;
    const SEA_SIZE_M = 1.5;
    const SHELF_SLOPE = 0.12;
    const INNER_SHELF = 2.4;
    const OUTER_SHELF = 4.6; // in sizes
    const TRAIL_PALENESS = 0.6;
    const HORIZON_TINT = vec3f(0.7, 0.8, 0.88);
    const HORIZON_SINES = vec2f(0.0, 0.08);
    const CREST_PALENESS = 0.22;
    const CREST_REACH_SWELLS = vec2f(5.0, 1.0);
    let size = select(POND_SIZE_M, SEA_SIZE_M, is_sea);
    let shelf = point.shallows.x + max(point.shallows.y, 0.0) * SHELF_SLOPE + (drops - 0.5) * 0.15;
    let shallow = aa_step(size * INNER_SHELF - shelf, pixel * 0.3) * 0.55
        + aa_step(size * OUTER_SHELF - shelf, pixel * 0.3) * 0.45;
    let wake = toon_wake(point, drops, pixel);
    var color = mix(body.scatter, toon_shallows(body.scatter), max(shallow * calm, wake.x * TRAIL_PALENESS));
    // Crests are a little paler than troughs, and the sea deepens toward the horizon.
    color *= mix(HORIZON_TINT, vec3f(1.0), ramp_over(HORIZON_SINES, abs(point.ray.y) + shallow));
    let swell = toon_swell(body, point.place);
    color *= 1.0
        + CREST_PALENESS * swell.x / (body.swell_strength + 0.3)
            * ramp_over(CREST_REACH_SWELLS, point.sample.distance / body.swell_scale);

    const PATCH_TILES = 9.0;
    const PATCH_NOISE = vec2f(0.45, 0.8);
    const PATCH_THINNING = 0.035;
    const POND_THINNING = 0.01;
    const UNDER_WEB_TINT = vec3f(0.55, 0.68, 0.78);
    const UNDER_WEB_SHIFT = vec2f(0.043, 0.037);
    const OUTLINE_DEPTH = 0.12;
    const OUTLINE_REACH = 4.0;
    // Lines come and go in broad patches, and leave the surf to its bands.
    let patches = pattern_at(SMOOTH_NOISE, point.place, tile * PATCH_TILES, max(pixel, tile * 0.1)).r;
    let thinned = ramp_over(PATCH_NOISE, patches) * PATCH_THINNING
        + ramp(size * 9.0, size * 3.0, point.shallows.y) * 0.1 + (1.0 - calm) * POND_THINNING
        + min(point.wake.z * 2.0, 0.1);
    color *= mix(
        vec3f(1.0),
        UNDER_WEB_TINT,
        web(uv + UNDER_WEB_SHIFT, along, point.footprint_minor / tile, thinned * 0.5 - 0.02),
    );
    var white = max(web(uv, along, point.footprint_minor / tile, thinned) * (1.0 - wake.x), wake.y);
    white = max(white, far_crests(point, tile) * f32(is_sea));
    if body.foam > 0.0 {
        white = max(white, shore_bands(point, size * sqrt(body.foam), drops, pixel));
        white = max(
            white,
            aa_step(OUTLINE_DEPTH * size - point.sample.thickness * abs(point.ray.y), point.footprint_minor)
                * step(point.sample.thickness, OUTLINE_REACH * size),
        );
    }
    return whitened(color, white);
}

fn toon_water(point: ShadingPoint) -> vec3f {
    var current = Paint();
    if HAS_FLOW || HAS_RIVERS && point.river.share > 0.0 {
        current = toon_current(point);
    }
    var color = whitened(current.color, current.white);
    if current.cover < 1.0 {
        color = mix(toon_still_water(point), color, current.cover);
    }
    return color * flat_light(point.sunlight);
}
