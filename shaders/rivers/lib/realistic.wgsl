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
    let place = vec2f(reach.across * length(reach.section.to_bank), reach.section.metres) + shift;
    let footprint = reach.pixel / tile;
    let lod = log2(mix(sqrt(footprint.x * footprint.y), max(footprint.x, footprint.y), 0.25) * NOISE_SIDE);
    return pattern(layer, place / tile - vec2f(0.0, cycle(speed / tile.y)), lod);
}

// Patterns are larger on a larger river.
fn grain(section: Section) -> f32 {
    return pow(clamp(section.width, 1.0, 200.0) / 8.0, 0.6);
}

struct Current {
    // Across and along.
    slope: vec2f,
    variance: f32,
    // Fixed to the bed, from 0 to 1: where it heaps up over boulders and shoals.
    shoals: f32,
    // From 0 where it is slow to 1 where it is fast.
    haste: f32,
}

fn current_at(reach: Reach) -> Current {
    let section = reach.section;
    let size = grain(section);
    let haste = saturate((section.metres_per_second - SLOW) / (FAST - SLOW)) * (1.0 - 0.5 * square(reach.across));
    let standing = carried(reach, RIVER_RIPPLES, vec2f(17.0, 23.0) * size, 0.0, vec2f(0.0));
    let bend = (standing.xy - 0.5) * 0.35 * size;
    let slow = carried(reach, RIVER_RIPPLES, vec2f(5.3) * size, SLOW, bend);
    let fast = carried(reach, RIVER_RIPPLES, vec2f(7.9) * size, FAST, bend);
    let weights = vec3f(0.23 * sqrt(1.0 - haste), 0.03 + 0.3 * haste, 0.03 + 0.2 * haste) * (1.0 + section.churn);
    let slopes = mat3x2f(slow.xy * 2.0 - 1.0, fast.xy * 2.0 - 1.0, standing.xy * 2.0 - 1.0);
    let unseen = vec3f(slow.z, fast.z, standing.z) - vec3f(dot(slopes[0], slopes[0]), dot(slopes[1], slopes[1]), dot(slopes[2], slopes[2]));
    return Current(slopes * weights, dot(max(unseen, vec3f(0.0)), weights * weights) + 3e-4, standing.w, haste);
}

// The share of the pixel under foam, and its brightness.
fn white_water(reach: Reach, current: Current, depth: f32) -> vec2f {
    let section = reach.section;
    let size = grain(section);
    let bend = current.slope * 0.9 * size;
    let slow = carried(reach, WATER_NOISE, vec2f(2.9, 4.6) * size, SLOW, bend);
    let fast = carried(reach, WATER_NOISE, vec2f(3.6, 8.0) * size, FAST, bend);
    let lace = mix(slow, fast, ramp(0.15, 0.6, current.haste));
    let rapids = section.whiteness * (0.3 + 0.8 * ramp(0.3, 0.8, current.shoals));
    let margin = ramp(0.2, 0.0, depth) * 0.3 * current.haste;
    let amount = saturate((max(rapids, sqrt(section.churn) * (0.85 + 0.5 * current.shoals)) + margin + 0.04) * reach.body.foam);
    let blur = 0.1 + 0.25 * ramp(0.0, 0.4 * size, reach.pixel.x);
    let thickness = lace.r + (lace.a - 0.5) * 0.35 + (lace.g - 0.5) * 0.2 - mix(0.95, 0.15, amount);
    let cover = max(ramp(-blur, 3.0 * blur, thickness) * ramp(0.0, 0.2, amount), amount * amount * 0.55);
    return vec2f(cover, 0.55 + 0.3 * lace.g + 0.5 * saturate(thickness) - current.slope.y * 0.7);
}

// The same for a falling sheet, whose pattern keeps pace with the water as it gathers speed.
fn falling_foam(reach: Reach) -> vec2f {
    let section = reach.section;
    let size = grain(section);
    // It is torn wider, and from ropes into clots, as it falls.
    let broken = ramp(0.0, 3.0 * section.width, section.fallen);
    let x = reach.across * length(section.to_bank) / size;
    let lod = log2(reach.pixel.x / size * NOISE_SIDE);
    let ropes = pattern(SMOOTH_NOISE, vec2f(x / 24.0, section.seconds * 0.01), lod - 4.6);
    let clots = pattern(SMOOTH_NOISE, vec2f(x / 26.0, section.seconds * 0.27 - cycle(0.27) + ropes.g * 0.12), lod - 4.7);
    let threads = pattern(SMOOTH_NOISE, vec2f(x / 7.0, section.seconds * 0.16 - cycle(0.2)), lod - 2.8);
    let body = (ropes.g - 0.5) * (2.0 - 1.2 * broken) + (clots.g - 0.5) * (0.7 + 0.8 * broken) + (threads.b - 0.5) * 0.9;
    let aerated = ramp(-0.5, 2.5, section.fallen + step(section.fallen, 0.0) * 2.0 * section.whiteness);
    let cover = ramp(-0.35, 0.45, body + aerated * 0.45 - 0.15 - 1.3 * ramp(0.45 + 0.25 * broken, 1.3, abs(reach.across)));
    return vec2f(cover * min(reach.body.foam + 0.4, 1.0), clamp(0.7 + body * 0.7, 0.35, 1.2));
}

fn on_screen(relative: vec3f) -> vec2f {
    let clip = view.clip_from_relative * vec4f(relative, 1.0);
    return uv_of_clip(vec4f(clip.xyz, max(clip.w, 1e-3)));
}

// The environment map holds only sky, so banks and hills are looked for in the picture itself.
fn river_reflection(reach: Reach, normal: vec3f, variance: f32) -> vec3f {
    var bounce = reflect(reach.ray, normal);
    bounce.y = sqrt(square(bounce.y) + variance);
    bounce = normalize(bounce);
    let here = reach.ray * reach.distance;
    let first = textureSampleLevel(behind, clamped, on_screen(here + bounce * (reach.distance + reach.section.width)), 0.0);
    let beyond = select(max(first.a * 1000.0 - reach.distance, reach.section.width * 0.3), 1e5, first.a == 0.0);
    let uv = on_screen(here + bounce * beyond);
    let seen = textureSampleLevel(behind, clamped, uv, 0.0);
    let trust = ramp(0.62, 0.45, max(abs(uv.x - 0.5), abs(uv.y - 0.5))) * step(reach.distance, seen.a * 1000.0) * ramp(0.5, 0.1, sqrt(variance));
    return mix(environment_light(bounce, sqrt(variance)), seen.rgb, trust * 0.85);
}

// Unfiltered, since lit and unlit pixels lie side by side in it.
fn bed_at(relative: vec3f) -> vec4f {
    return textureLoad(bed, min(whole2(saturate(on_screen(relative)) * view.size), vec2u(view.size) - 1u), 0);
}

fn river_bed(reach: Reach, current: Current, depth: f32, light: vec3f) -> vec3f {
    let shift = (reach.rightward * current.slope.x + reach.downstream * current.slope.y) * min(depth, 1.0) * 0.9;
    let here = reach.ray * reach.distance;
    let bent = bed_at(here + shift);
    let straight = bed_at(here);
    let seen = select(straight.rgb, bent.rgb, bent.a * 1000.0 > reach.distance);
    // Land that a lake hides has not been lit.
    return select(seen, GRAVEL * light * exp(-reach.body.extinction_per_m * depth), seen.g == 0.0);
}

// Colour, and the share of the pixel that it covers.
fn realistic_river(reach: Reach) -> vec4f {
    let section = reach.section;
    let current = current_at(reach);
    let steep = falling(section);
    let rain = rain_ripples(section.centre, sqrt(reach.pixel.x * reach.pixel.y));
    let normal = normalize(reach.normal - reach.rightward * current.slope.x - reach.downstream * current.slope.y - vec3f(rain.x, 0.0, rain.y));
    let variance = current.variance + rain.z;

    // The channel's own shape stands in for the ground where that is too coarse or too far to trust.
    let channel = section.depth * (1.0 - square(reach.across / (1.0 + 0.3 * current.shoals)));
    let coarse = ramp(25.0, 60.0, reach.distance / ground.cell_size.x);
    let sounded = mix(reach.thickness * max(abs(dot(reach.ray, reach.normal)), 0.05), channel, coarse);
    let depth = min(channel, sounded);
    let dip = sqrt(1.0 - (1.0 - square(dot(reach.ray, reach.normal))) / square(WATER_INDEX));
    var light = downwelling(reach.sunlight);
    var glints = glint(normal, -reach.ray, variance, Lamp(frame.toward_sun, reach.sunlight, 0.006));
    for (var index = 0u; index < lamp_count(); index++) {
        let lamp = lamp_at(index, section.centre);
        light += lamp.irradiance * max(lamp.toward.y, 0.0) / PI;
    }
    let bubbles = exp(-reach.body.extinction_per_m * 3.0) * light * max(square(section.whiteness) * 0.3, section.churn) * 0.2 * min(reach.body.foam, 1.0);
    let under = through_water(reach.body, river_bed(reach, current, depth, light), max(select(depth, sounded, reach.is_over_still), 0.0) * 2.4 / dip, dip, light) + bubbles * saturate(depth * 2.0);
    let clear = mix(under, river_reflection(reach, normal, variance), rough_fresnel(abs(dot(reach.ray, normal)), variance)) + min(glints, vec3f(20.0 / frame.exposure));

    let foam = mix(white_water(reach, current, depth), falling_foam(reach), steep);
    // Light wraps round foam and passes through it.
    let white = light + reach.sunlight * (saturate(dot(normal, frame.toward_sun) * 0.6 + 0.4) - max(frame.toward_sun.y, 0.0)) / PI;
    let froth = white * foam.y * mix(vec3f(0.72, 0.88, 1.0), vec3f(0.93), saturate(foam.y));

    var edge = ramp(0.0, 0.04 + section.depth * 2.0 * reach.pixel.x / section.width, depth);
    if reach.is_over_still {
        // Where there is no bank, it thins out into the water around it.
        edge *= ramp(0.0, 0.8, channel / max(sounded, section.depth * 0.5));
    }
    // What a sheet leaves bare is wet, dark rock: black that covers it in part.
    let wet = WET_DARKENING * ramp(1.3, 0.9, abs(reach.across));
    let airborne = steep * ramp(0.0, 2.0, section.fallen);
    let sheet = vec4f(froth * foam.x, mix(wet, 1.0, foam.x));
    let layers = mix(vec4f(mix(clear, froth, foam.x), 1.0) * edge, sheet, airborne);
    return vec4f(layers.rgb / max(layers.a, 1e-3), layers.a * max(section.presence, foam.x * section.churn));
}
