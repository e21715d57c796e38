// The shape of the water's surface: wind waves, the surf that they become, and the toon swell.

#import lib/footprint
#import water/lib/surf

var wave_displacement: texture_2d_array<f32>;
var wave_slopes: texture_2d_array<f32>;

// Bends the plane slowly, so that the tiles of waves never line up in rows.
fn untiled(place: vec2f) -> vec2f {
    const BEND_TILES = 0.085;
    const BEND_RAD_PER_TILE = vec2f(1.9, 2.3);
    let p = place / water.sea.tiles.x;
    let slanting = vec2f(p.x * 0.8 + p.y * 1.3, p.x * 1.1 - p.y * 0.9) + 1.0;
    return place + water.sea.tiles.x * BEND_TILES * (fast_sin(p.yx * BEND_RAD_PER_TILE) + fast_sin(slanting) * 1.4);
}

// Each cascade's share here. Long waves die as the bed rises, and ripples last to the edge.
fn cascade_shares(body: Body, depth: f32) -> vec4f {
    const DEPTHS_IN_WAVE_HEIGHTS = vec4f(2.2, 1.3, 0.6, 0.1);
    const LEAST_DEPTH_M = 0.02;
    const SHARES_AT_EDGE = vec4f(0.0, 0.0, 0.2, 0.6);
    let room = saturate(vec4f(depth) / (body.wave_height * DEPTHS_IN_WAVE_HEIGHTS + LEAST_DEPTH_M));
    return body.cascades * max(room, SHARES_AT_EDGE);
}

// Three sines along x plus three along z: the height, and its slope along each.
fn toon_swell(body: Body, place: vec2f) -> vec3f {
    const HARMONICS = vec3f(1.0, 2.3, 3.3);
    const AMPLITUDES = vec3f(0.3, 0.12, 0.08);
    const Z_RATE = 0.83;
    const X_HZ = vec3f(0.16, 0.21, -0.07);
    const Z_HZ = vec3f(0.12, -0.19, 0.27);
    let rates = HARMONICS * TAU / body.swell_scale;
    let weights = AMPLITUDES * body.swell_strength;
    let x = place.x * rates + TAU * cycle3(X_HZ);
    let z = place.y * rates * Z_RATE + TAU * cycle3(Z_HZ);
    let sines = mat3x2f(fast_sin(vec2f(x.x, z.x)), fast_sin(vec2f(x.y, z.y)), fast_sin(vec2f(x.z, z.z))) * weights;
    return vec3f(sines.x + sines.y, dot(weights * rates, cos(x)), dot(weights * rates * Z_RATE, cos(z)));
}

// One cascade's displacement and compression, at a place that has been `untiled`.
fn displacement_of(bent: vec2f, cascade: i32, spacing: f32) -> vec4f {
    let side = water.map_side;
    let lod = log2(spacing * side / water.sea.tiles[cascade]) - 1.0;
    return textureSampleLevel(wave_displacement, tiled, bent / water.sea.tiles[cascade] + 0.5 / side, cascade, lod);
}

// By how many deviations the compression of the two longest cascades is past what breaks a crest.
fn excess_strain(compression: f32) -> f32 {
    return compression / length(water.sea.deviations.xy) - water.sea.breaking;
}

// Stokes's second order lifts crests and fills troughs, and a crest that breaks topples downwind.
fn steepened(body: Body, linear: vec4f) -> vec3f {
    const PEAKING = 1.5;
    const TOPPLING_STRAINS = vec2f(-0.4, 1.6);
    const TOPPLE_LENGTHS = vec2f(0.085, 0.022); // forward and up
    let in_deviations = clamp(linear.y * 4.0 / (body.wave_height + 1e-3), -3.0, 3.0);
    let steepness = min(water.sea.peak_wavenumber * body.wave_height / 4.0, 0.1);
    let peak = PEAKING * steepness * body.wave_height / 4.0 * (square(in_deviations) - 1.0);
    let topple = TOPPLE_LENGTHS * ramp_over(TOPPLING_STRAINS, excess_strain(linear.w)) * ramp(-0.5, 1.0, in_deviations)
        * min(water.sea.breaker_lengths.y, 4.0 * body.wave_height);
    return linear.xyz + vec3f(frame.wind_toward.x, 0.0, frame.wind_toward.y) * topple.x + UP * (peak + topple.y);
}

// How far the ocean at `place` has moved, leaving out waves too short for a mesh of this `spacing`.
fn displacement_at(place: vec2f, spacing: f32) -> vec3f {
    const RESOLVED_SWELLS = vec2f(0.3, 0.1);
    const SHORE_SHARE = vec2f(0.25, 1.0);
    const SHOALING_DEPTHS_M = vec2f(0.0, 5.0);
    const FULL_VERTICES_A_TILE = 20.0;
    const FEWEST_VERTICES_A_TILE = 10.0;
    let body = water.bodies[OCEAN];
    let shallows = sea_shallows(place);
    let surge = UP * surge_at(place, body.level);
    if body.toon == 1u {
        return surge + UP * toon_swell(body, place).x * ramp_over(RESOLVED_SWELLS, spacing / body.swell_scale)
            * mix_over(SHORE_SHARE, ramp_over(SHOALING_DEPTHS_M, shallows.x));
    }
    let shares = cascade_shares(body, shallows.x) * saturate(2.0 - spacing * FULL_VERTICES_A_TILE / water.sea.tiles);
    let bent = untiled(place);
    var sum = vec4f(0.0);
    for (var cascade = 0; cascade < 4 && spacing * FEWEST_VERTICES_A_TILE < water.sea.tiles[cascade]; cascade++) {
        sum += displacement_of(bent, cascade, spacing) * shares[cascade] * vec4f(1.0, 1.0, 1.0, f32(cascade < 2));
    }
    return surge + steepened(body, sum) + surf_displacement(surf_at(body, place, shallows), place, shallows, spacing);
}

// The height of the ocean over a place. Waves move water sideways too, so this first finds the
// water that has arrived there.
fn ocean_height(place: vec2f, spacing: f32) -> f32 {
    var moved = vec3f(0.0);
    for (var i = 0; i < 4; i++) {
        moved = displacement_at(place - moved.xz, spacing);
    }
    return moved.y;
}

fn slopes_at(layer: i32, bent: vec2f, tile: f32, footprint: Footprint) -> vec4f {
    return filtered(wave_slopes, water.map_side, layer, bent, LEVEL, tile, footprint);
}

struct WaveSample {
    slope: vec2f,
    // Without the shortest waves.
    broad_slope: vec2f,
    // Of the two longest cascades.
    long_slope: vec2f,
    // Of the waves too small for the pixel, as in LEAN mapping (Olano and Baker 2010).
    variance: f32,
    // Of each of the three longest cascades.
    compression: vec3f,
}

fn waves_at(place: vec2f, shares: vec4f, sides: Footprint) -> WaveSample {
    const LEAST_SHARE = 0.01;
    const FEWEST_PIXELS_A_TILE = 3.0;
    const MINIFIED_TEXELS = vec2f(0.1, 1.0);
    const FREQUENCIES = 64.0;
    const LONG_TILES_M = vec2f(1.0, 2.5);
    const COPY_SHRINKAGE = 3.7;
    const COPY_TURN = vec2f(0.8, 0.6);
    const RESOLVED_PIXELS = vec2f(1.0, 0.3);
    const PIXELS_A_TILE = 48.0;
    const LATER_COPY_GAIN = 0.7;
    const FIRST_COPY_GAIN = 0.55;
    const MOST_COPY_GAIN = 1.1;
    const VARIANCE_IN_COPY = 0.9;
    let footprint = sides.size;
    let finest = select(
        footprint, max(length(sides.across), length(sides.along) / MOST_ANISOTROPY), FINE_FILTERING,
    );
    let bent = untiled(place);
    let unresolved = water.sea.unresolved_variance * square(shares.w);
    var sum = WaveSample(vec2f(0.0), vec2f(0.0), vec2f(0.0), unresolved, vec3f(0.0));
    for (var cascade = 0; cascade < 4; cascade++) {
        let share = shares[cascade];
        let tile = water.sea.tiles[cascade];
        var texel = vec4f(0.0, 0.0, water.sea.slope_variances[cascade], 0.0);
        if share > LEAST_SHARE && finest * FEWEST_PIXELS_A_TILE < tile {
            texel = slopes_at(cascade, bent, tile, sides);
        }
        // Between magnified texels the square blends linearly, which is not roughness.
        let minified = ramp_over(MINIFIED_TEXELS, footprint * FREQUENCIES / tile);
        sum.broad_slope = sum.slope;
        sum.slope += texel.xy * share;
        sum.long_slope = select(sum.long_slope, sum.slope, cascade == 1);
        sum.variance += max(texel.z - dot(texel.xy, texel.xy), 0.0) * share * share * minified;
        sum.compression += texel.w * share * vec3f(vec3i(cascade) == vec3i(0, 1, 2));
    }
    // Close by, ever smaller copies of the shortest waves stand for those shorter still. A gale's
    // cascades are all long, so it needs the most.
    var tile = water.sea.tiles.w;
    // Between them they have the slopes that the cascades lack.
    let owed = min(sqrt(water.sea.unresolved_variance / (3.0 * water.sea.slope_variances.w + 1e-6)), MOST_COPY_GAIN);
    var turned = bent;
    var turned_sides = sides;
    for (var copy = 0; copy < 3; copy++) {
        let is_needed = select(ramp_over(LONG_TILES_M, tile), 1.0, copy == 0);
        tile /= COPY_SHRINKAGE;
        turned = rotate(turned, COPY_TURN);
        turned_sides = turned_footprint(turned_sides, COPY_TURN);
        let resolved = ramp_over(RESOLVED_PIXELS, finest * PIXELS_A_TILE / tile) * is_needed;
        if resolved * shares.w <= LEAST_SHARE {
            break;
        }
        let texel = slopes_at(3, turned, tile, turned_sides);
        sum.slope += texel.xy * shares.w * resolved * max(select(LATER_COPY_GAIN, FIRST_COPY_GAIN, copy == 0), owed);
        sum.variance -= unresolved * resolved * VARIANCE_IN_COPY * f32(copy == 0);
    }
    return sum;
}
