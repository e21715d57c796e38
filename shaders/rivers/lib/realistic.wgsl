// A real river: ripples that ride the current, the bed seen through them, and white water.

#import lib/noise
#import rain/lib/ripples
#import rivers/lib/ribbon

// The lit land alone, and with its still water.
var bed: texture_2d<f32>;
var behind: texture_2d<f32>;

// Metres a second. Patterns slide along the ribbon at these two speeds, and the current's own
// speed chooses between them, so that nothing is stretched and nothing has to restart.
const SLOW = 0.9;
const FAST = 3.2;
const WET_DARKENING = 0.62;
const GRAVEL = vec3f(0.13, 0.115, 0.085);

// A pattern with tiles of this size across and along, carried downstream.
fn carried(reach: Reach, layer: i32, tile: vec2f, speed: f32, shift: vec2f) -> vec4f {
    const LONG_SIDE_WEIGHT = 0.25;
    let place = vec2f(reach.across * length(reach.section.to_bank), reach.section.metres) + shift;
    let footprint = reach.pixel / tile;
    let lod = log2(mix(sqrt(footprint.x * footprint.y), max(footprint.x, footprint.y), LONG_SIDE_WEIGHT) * NOISE_SIDE);
    return pattern(layer, place / tile - vec2f(0.0, cycle(speed / tile.y)), lod);
}

// Patterns are larger on a larger river.
fn grain(section: Section) -> f32 {
    const WIDEST_M = 200.0;
    const USUAL_WIDTH_M = 8.0;
    const GROWTH_EXPONENT = 0.6;
    return pow(clamp(section.width, 1.0, WIDEST_M) / USUAL_WIDTH_M, GROWTH_EXPONENT);
}

struct Current {
    // Across and along.
    slope: vec2f,
    variance: f32,
    // Fixed to the bed, from 0 to 1: where it heaps up over boulders and shoals.
    shoals: f32,
    // From 0 where it is slow to 1 where it is fast.
    swiftness: f32,
}

fn current_at(reach: Reach) -> Current {
    const STANDING_TILE_M = vec2f(17.0, 23.0);
    const BEND_M = 0.35;
    const SLOW_TILE_M = 5.3;
    const FAST_TILE_M = 7.9;
    const SLOW_SLOPE = 0.23;
    const LEAST_SLOPE = 0.03;
    const FAST_SLOPE = 0.3;
    const STANDING_SLOPE = 0.2;
    const LEAST_VARIANCE = 3e-4;
    let section = reach.section;
    let size = grain(section);
    let swiftness = saturate((section.metres_per_second - SLOW) / (FAST - SLOW)) * (1.0 - 0.5 * square(reach.across));
    let standing = carried(reach, RIVER_RIPPLES, STANDING_TILE_M * size, 0.0, vec2f(0.0));
    let bend = (standing.xy - 0.5) * BEND_M * size;
    let slow = carried(reach, RIVER_RIPPLES, vec2f(SLOW_TILE_M) * size, SLOW, bend);
    let fast = carried(reach, RIVER_RIPPLES, vec2f(FAST_TILE_M) * size, FAST, bend);
    let weights = vec3f(
        SLOW_SLOPE * sqrt(1.0 - swiftness),
        LEAST_SLOPE + FAST_SLOPE * swiftness,
        LEAST_SLOPE + STANDING_SLOPE * swiftness,
    ) * (1.0 + section.churn);
    let slopes = mat3x2f(slow.xy * 2.0 - 1.0, fast.xy * 2.0 - 1.0, standing.xy * 2.0 - 1.0);
    let unseen = vec3f(slow.z, fast.z, standing.z)
        - vec3f(dot(slopes[0], slopes[0]), dot(slopes[1], slopes[1]), dot(slopes[2], slopes[2]));
    return Current(
        slopes * weights, dot(max(unseen, vec3f(0.0)), weights * weights) + LEAST_VARIANCE, standing.w, swiftness,
    );
}

// The share of the pixel under foam, and its brightness.
fn white_water(reach: Reach, current: Current, depth: f32) -> vec2f {
    const BEND_M_PER_SLOPE = 0.9;
    const SLOW_LACE_TILE_M = vec2f(2.9, 4.6);
    const FAST_LACE_TILE_M = vec2f(3.6, 8.0);
    const HANDOVER = vec2f(0.15, 0.6);
    const SHOAL_RANGE = vec2f(0.3, 0.8);
    const MARGIN_DEPTHS_M = vec2f(0.2, 0.0);
    const MARGIN_FOAM = 0.3;
    const CHURN_FOAM = 0.85;
    const LEAST_FOAM = 0.04;
    const SHARPEST_EDGE = 0.1;
    const BLURRED_EDGE = 0.25;
    const BLURRED_PIXEL_M = 0.4;
    const LACE_THRESHOLD = vec2f(0.95, 0.15); // from no foam to solid
    const ONSET = vec2f(0.0, 0.2);
    const VEIL_OPACITY = 0.55;
    const THIN_BRIGHTNESS = 0.55;
    const SLOPE_SHADING = 0.7;
    let section = reach.section;
    let size = grain(section);
    let bend = current.slope * BEND_M_PER_SLOPE * size;
    let slow = carried(reach, WATER_NOISE, SLOW_LACE_TILE_M * size, SLOW, bend);
    let fast = carried(reach, WATER_NOISE, FAST_LACE_TILE_M * size, FAST, bend);
    let lace = mix(slow, fast, ramp_over(HANDOVER, current.swiftness));
    let rapids = section.whiteness * (0.3 + 0.8 * ramp_over(SHOAL_RANGE, current.shoals));
    let margin = ramp_over(MARGIN_DEPTHS_M, depth) * MARGIN_FOAM * current.swiftness;
    let amount = saturate(
        (max(rapids, sqrt(section.churn) * (CHURN_FOAM + 0.5 * current.shoals)) + margin + LEAST_FOAM)
            * reach.body.foam,
    );
    let blur = SHARPEST_EDGE + BLURRED_EDGE * ramp(0.0, BLURRED_PIXEL_M * size, reach.pixel.x);
    let thickness = lace.r + (lace.a - 0.5) * 0.35 + (lace.g - 0.5) * 0.2 - mix_over(LACE_THRESHOLD, amount);
    let cover = max(ramp(-blur, 3.0 * blur, thickness) * ramp_over(ONSET, amount), amount * amount * VEIL_OPACITY);
    return vec2f(cover, THIN_BRIGHTNESS + 0.3 * lace.g + 0.5 * saturate(thickness) - current.slope.y * SLOPE_SHADING);
}

// The same for a falling sheet, whose pattern keeps pace with the water as it gathers speed.
fn falling_foam(reach: Reach) -> vec2f {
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
    let section = reach.section;
    let size = grain(section);
    // It is torn wider, and from ropes into clots, as it falls.
    let broken = ramp(0.0, BROKEN_WIDTHS * section.width, section.fallen);
    let x = reach.across * length(section.to_bank) / size;
    let lod = log2(reach.pixel.x / size * NOISE_SIDE);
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
        SHEET_EDGE, body + aerated * 0.45 - 0.15 - 1.3 * ramp(0.45 + 0.25 * broken, 1.3, abs(reach.across)),
    );
    return vec2f(cover * min(reach.body.foam + LEAST_SHEET, 1.0), clamp(0.7 + body * 0.7, DARKEST, PALEST));
}

fn on_screen(relative: vec3f) -> vec2f {
    let clip = view.clip_from_relative * vec4f(relative, 1.0);
    return uv_of_clip(vec4f(clip.xyz, max(clip.w, 1e-3)));
}

// The environment map holds only sky, so banks and hills are looked for in the picture itself.
fn screen_space_reflection(reach: Reach, normal: vec3f, variance: f32) -> vec3f {
    const NEAREST_BANK_WIDTHS = 0.3;
    const SKY_M = 1e5;
    const SCREEN_FADE = vec2f(0.62, 0.45);
    const ROUGH_SLOPES = vec2f(0.5, 0.1);
    const MOST_TRUST = 0.85;
    var bounce = reflect(reach.ray, normal);
    bounce.y = sqrt(square(bounce.y) + variance);
    bounce = normalize(bounce);
    let here = reach.ray * reach.distance;
    let first = textureSampleLevel(
        behind, clamped, on_screen(here + bounce * (reach.distance + reach.section.width)), 0.0,
    );
    let beyond = select(
        max(first.a * M_PER_KM - reach.distance, reach.section.width * NEAREST_BANK_WIDTHS), SKY_M, first.a == 0.0,
    );
    let uv = on_screen(here + bounce * beyond);
    let seen = textureSampleLevel(behind, clamped, uv, 0.0);
    let trust = ramp_over(SCREEN_FADE, max(abs(uv.x - 0.5), abs(uv.y - 0.5))) * step(reach.distance, seen.a * M_PER_KM)
        * ramp_over(ROUGH_SLOPES, sqrt(variance));
    return mix(environment_light(bounce, sqrt(variance)), seen.rgb, trust * MOST_TRUST);
}

// Unfiltered, since lit and unlit pixels lie side by side in it.
fn bed_at(relative: vec3f) -> vec4f {
    return textureLoad(bed, min(whole2(saturate(on_screen(relative)) * view.size), vec2u(view.size) - 1u), 0);
}

fn river_bed(reach: Reach, current: Current, depth: f32, light: vec3f) -> vec3f {
    const SHIFT_PER_SLOPE = 0.9;
    let shift = (reach.rightward * current.slope.x + reach.downstream * current.slope.y) * min(depth, 1.0)
        * SHIFT_PER_SLOPE;
    let here = reach.ray * reach.distance;
    let bent = bed_at(here + shift);
    let straight = bed_at(here);
    let seen = select(straight.rgb, bent.rgb, bent.a * M_PER_KM > reach.distance);
    // Land that a lake hides has not been lit.
    return select(seen, GRAVEL * light * exp(-reach.body.extinction_per_m * depth), seen.g == 0.0);
}

// Colour, and the share of the pixel that it covers.
fn realistic_river(reach: Reach) -> vec4f {
    let section = reach.section;
    let current = current_at(reach);
    let steep = falling(section);
    let rain = rain_ripples(section.centre, sqrt(reach.pixel.x * reach.pixel.y));
    let normal = normalize(
        reach.normal - reach.rightward * current.slope.x - reach.downstream * current.slope.y
            - vec3f(rain.x, 0.0, rain.y),
    );
    let variance = current.variance + rain.z;

    const SHOAL_WIDENING = 0.3;
    const COARSE_CELLS = vec2f(25.0, 60.0);
    const LEAST_COSINE = 0.05;
    const RAPIDS_BUBBLES = 0.3;
    const BUBBLE_ALBEDO = 0.2;
    const PATH_PER_DEPTH = 2.4;
    const BRIGHTEST_GLINT = 20.0;
    // The channel's own shape stands in for the ground where that is too coarse or too far to trust.
    let channel = section.depth * (1.0 - square(reach.across / (1.0 + SHOAL_WIDENING * current.shoals)));
    let coarse = ramp_over(COARSE_CELLS, reach.distance / ground.cell_size.x);
    let sounded = mix(reach.thickness * max(abs(dot(reach.ray, reach.normal)), LEAST_COSINE), channel, coarse);
    let depth = min(channel, sounded);
    let dip = sqrt(1.0 - (1.0 - square(dot(reach.ray, reach.normal))) / square(WATER_IOR));
    var light = downwelling(reach.sunlight);
    var glints = glint(normal, -reach.ray, variance, Light(frame.toward_sun, reach.sunlight, SUN_GLINT_RADIUS_RAD));
    for (var index = 0u; index < lamp_count(); index++) {
        let lamp = lamp_at(index, section.centre);
        light += lamp.irradiance * max(lamp.toward.y, 0.0) / PI;
    }
    let bubbles = exp(-reach.body.extinction_per_m * BUBBLE_PATH_M) * light
        * max(square(section.whiteness) * RAPIDS_BUBBLES, section.churn) * BUBBLE_ALBEDO * min(reach.body.foam, 1.0);
    let under = through_water(
        reach.body,
        river_bed(reach, current, depth, light),
        max(select(depth, sounded, reach.is_over_still), 0.0) * PATH_PER_DEPTH / dip,
        dip,
        light,
    ) + bubbles * saturate(depth * 2.0);
    let reflectance = mix(rough_fresnel(abs(dot(reach.ray, normal)), variance), 1.0, ring_sheen(rain, reach.ray));
    let clear = mix(under, screen_space_reflection(reach, normal, variance), reflectance)
        + min(glints, vec3f(BRIGHTEST_GLINT / frame.exposure));

    const FOAM_FACING = 0.6;
    const FOAM_WRAP = 0.4;
    const THIN_FROTH = vec3f(0.72, 0.88, 1.0);
    const THICK_FROTH = vec3f(0.93);
    let foam = mix(white_water(reach, current, depth), falling_foam(reach), steep);
    // Light wraps round foam and passes through it.
    let white = light
        + reach.sunlight
            * (saturate(dot(normal, frame.toward_sun) * FOAM_FACING + FOAM_WRAP) - max(frame.toward_sun.y, 0.0)) / PI;
    let froth = white * foam.y * mix(THIN_FROTH, THICK_FROTH, saturate(foam.y));

    const EDGE_DEPTH_M = 0.04;
    const THINNING = vec2f(0.0, 0.8);
    const WET_ACROSS = vec2f(1.3, 0.9);
    var edge = ramp(0.0, EDGE_DEPTH_M + section.depth * 2.0 * reach.pixel.x / section.width, depth);
    if reach.is_over_still {
        // Where there is no bank, it thins out into the water around it.
        edge *= ramp_over(THINNING, channel / max(sounded, section.depth * 0.5));
    }
    // What a sheet leaves bare is wet, dark rock: black that covers it in part.
    let wet = WET_DARKENING * ramp_over(WET_ACROSS, abs(reach.across));
    let airborne = steep * ramp(0.0, 2.0, section.fallen);
    let sheet = vec4f(froth * foam.x, mix(wet, 1.0, foam.x));
    let layers = mix(vec4f(mix(clear, froth, foam.x), 1.0) * edge, sheet, airborne);
    return vec4f(layers.rgb / max(layers.a, 1e-3), layers.a * max(section.presence, foam.x * section.churn));
}
