// The shape of the water's surface: wind waves, the surf that they become, and the toon swell.

#import water/lib/sea
#import water/lib/shore

var wave_displacement: texture_2d_array<f32>;
var wave_slopes: texture_2d_array<f32>;

// Bends the plane slowly, so that the tiles of waves never line up in rows.
fn untiled(place: vec2f) -> vec2f {
    let p = place / sea.tiles.x;
    return place + sea.tiles.x * 0.085 * (sin(p.yx * vec2f(1.9, 2.3)) + sin(vec2f(p.x * 0.8 + p.y * 1.3, p.x * 1.1 - p.y * 0.9) + 1.0) * 1.4);
}

// Each cascade's share here. Long waves die as the bed rises, and ripples last to the edge.
fn cascade_shares(body: Body, depth: f32) -> vec4f {
    let room = saturate(vec4f(depth) / (body.wave_height * vec4f(3.0, 1.6, 0.7, 0.1) + 0.02));
    return body.cascades * max(room, vec4f(0.0, 0.0, 0.2, 0.6));
}

struct Surf {
    // Rises from 0 to 1 as a crest leaves this place behind, on its way to the shore.
    since_crest: f32,
    // How much of a breaker there is here, from 0 to 1.
    presence: f32,
    height: f32,
}

// Breakers run up a ramp that is made of depth and distance, so they reach every coast head on.
fn surf_at(body: Body, place: vec2f, shallows: vec2f) -> Surf {
    let size = min(body.wave_height, 3.0);
    let spacing = 1.0 + 7.0 * sqrt(size);
    let offshore = max(shallows.y, 0.0) * 0.75 + max(shallows.x, 0.0) * 4.0;
    let along = place / spacing;
    let uneven = sin(along.x * 0.31 + sin(along.y * 0.23) * 2.0) + sin(along.y * 0.37 + sin(along.x * 0.19) * 2.0);
    let phase = 2.0 * sqrt(offshore / spacing + 0.1) + uneven * 0.22 + cycle(0.14);
    let since_crest = fract(phase);
    let presence = ramp(spacing * 5.6, spacing * 1.2, offshore) * (0.72 + 0.28 * sin(TAU * phase + uneven * 4.0) * sin(uneven * 2.0 + 1.0));
    // A steep face, and a long back.
    let profile = ramp(0.8, 1.0, since_crest) + ramp(0.75, 0.0, since_crest) - 0.4;
    return Surf(since_crest, presence, profile * presence * size * mix(0.09, 0.2, ramp(0.0, size + 0.01, shallows.x)));
}

// Three sines along x plus three along z: the height, and its slope along each.
fn toon_swell(body: Body, place: vec2f) -> vec3f {
    let rates = vec3f(1.0, 2.3, 3.3) * TAU / body.swell_scale;
    let weights = vec3f(0.3, 0.12, 0.08) * body.swell_strength;
    let x = place.x * rates + TAU * vec3f(cycle(0.16), cycle(0.21), cycle(-0.07));
    let z = place.y * rates * 0.83 + TAU * vec3f(cycle(0.12), cycle(-0.19), cycle(0.27));
    return vec3f(dot(weights, sin(x) + sin(z)), dot(weights * rates, cos(x)), dot(weights * rates * 0.83, cos(z)));
}

// How far the ocean at `place` has moved, leaving out waves too short for a mesh of this `spacing`.
fn displacement_at(place: vec2f, spacing: f32) -> vec3f {
    let body = bodies[OCEAN];
    let shallows = shallows_at(site_at(place));
    if body.toon == 1u {
        return UP * toon_swell(body, place).x * ramp(0.3, 0.1, spacing / body.swell_scale) * mix(0.25, 1.0, ramp(0.0, 5.0, shallows.x));
    }
    let shares = cascade_shares(body, shallows.x) * saturate(2.0 - spacing * 20.0 / sea.tiles);
    let side = f32(textureDimensions(wave_displacement).x);
    let bent = untiled(place);
    var moved = UP * surf_at(body, place, shallows).height * ramp(4.0, 1.5, spacing);
    for (var cascade = 0; cascade < 4 && spacing * 10.0 < sea.tiles[cascade]; cascade++) {
        let lod = log2(spacing * side / sea.tiles[cascade]) - 1.0;
        moved += textureSampleLevel(wave_displacement, tiled, bent / sea.tiles[cascade] + 0.5 / side, cascade, lod).xyz * shares[cascade];
    }
    return moved;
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

struct Ripple {
    slope: vec2f,
    // Without the shortest waves.
    broad_slope: vec2f,
    // Of the waves too small for the pixel.
    variance: f32,
    // Of crests, now or lately: of all that can break, and of the long waves alone.
    squeeze: vec2f,
}

// `sharp` and `blurred` are the metres across a pixel's short and long sides.
fn waves_at(place: vec2f, shares: vec4f, sharp: f32, blurred: f32) -> Ripple {
    let side = f32(textureDimensions(wave_slopes).x);
    let footprint = sharp * pow(blurred / sharp, 0.45);
    let bent = untiled(place);
    var sum = Ripple(vec2f(0.0), vec2f(0.0), sea.unresolved_variance * square(shares.w), vec2f(0.0));
    for (var cascade = 0; cascade < 4; cascade++) {
        let share = shares[cascade];
        let tile = sea.tiles[cascade];
        var texel = vec4f(0.0, 0.0, sea.slope_variances[cascade], 0.0);
        if share > 0.01 && footprint * 3.0 < tile {
            texel = textureSampleLevel(wave_slopes, tiled, bent / tile, cascade, mostly_whole(log2(footprint * side / tile)));
        }
        // Between magnified texels the square blends linearly, which is not roughness.
        let minified = ramp(0.1, 1.0, footprint * 64.0 / tile);
        sum.broad_slope = sum.slope;
        sum.slope += texel.xy * share;
        sum.variance += max(texel.z - dot(texel.xy, texel.xy), 0.0) * share * share * minified;
        sum.squeeze += texel.w * share * vec2f(f32(cascade < 3), f32(cascade < 2));
    }
    // Close by, ever smaller copies of the shortest waves stand for those shorter still. A gale's
    // cascades are all long, so it needs the most.
    var tile = sea.tiles.w;
    var turned = bent;
    for (var copy = 0; copy < 3; copy++) {
        let is_needed = select(ramp(1.0, 2.5, tile), 1.0, copy == 0);
        tile /= 3.7;
        turned = rotate(turned, vec2f(0.8, 0.6));
        let resolved = ramp(1.0, 0.3, footprint * 48.0 / tile) * is_needed;
        if resolved * shares.w <= 0.01 {
            break;
        }
        let texel = textureSampleLevel(wave_slopes, tiled, turned / tile, 3, mostly_whole(log2(footprint * side / tile)));
        sum.slope += texel.xy * shares.w * resolved * select(0.7, 0.55, copy == 0);
        sum.variance -= sea.unresolved_variance * square(shares.w) * resolved * 0.9 * f32(copy == 0);
    }
    return sum;
}
