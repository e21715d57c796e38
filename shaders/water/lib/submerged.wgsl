// What water does to the light and the look of things in and beside it.

#import lib/gbuffer
#import lib/noise
#import water/lib/settings
#import water/lib/shore

// Toward the sun, as seen from under level water.
fn sun_under_water() -> vec3f {
    return -refract(-vec3f(frame.toward_sun.x, abs(frame.toward_sun.y), frame.toward_sun.z), UP, 1.0 / WATER_IOR);
}

// The share of daylight that reaches a depth, by the Beer-Lambert law.
fn daylight_at_depth(body: u32, depth: f32) -> vec3f {
    return exp(-water.bodies[body].extinction_per_m * depth / sun_under_water().y);
}

// How much the waves above gather sunlight onto a point: about 1 on average.
fn caustics(position: vec3f, shore: Shore, footprint: f32) -> vec3f {
    const STRENGTH_PER_M_PER_S = 3.0;
    const FOCUSING_DEPTHS_M = vec2f(0.0, 0.5);
    const LAKE_TILE_M = 3.4;
    const SEA_TILE_M = 8.0;
    const BLUR_PIXELS = 1.5;
    const BLUR_PER_DEPTH = 0.004;
    const DRIFT_TILES_PER_S = 0.035;
    const SECOND_TURN = vec2f(0.55, 0.62);
    const SECOND_TILES_PER_S = vec2f(0.021, 0.017);
    const WARP_TILES = 0.12;
    const BETWEEN_NETS = 0.45;
    const ON_A_NET = 0.55;
    const AT_A_CROSSING = 2.6;
    const DISPERSION = vec3f(0.25, 0.0, -0.25);
    let depth = -shore.level_below;
    let strength = f32(water.caustics)
        * saturate(frame.wind_speed * water.bodies[shore.body].cascades.w * STRENGTH_PER_M_PER_S)
        * ramp_over(FOCUSING_DEPTHS_M, depth);
    if strength == 0.0 || footprint > 1.0 {
        return vec3f(1.0);
    }
    let sun = sun_under_water();
    let tile = select(LAKE_TILE_M, SEA_TILE_M, shore.body == OCEAN);
    let uv = (position.xz + sun.xz * depth / sun.y) / tile;
    let lod = brilinear_lod(log2(max(footprint * BLUR_PIXELS, depth * BLUR_PER_DEPTH) * NOISE_SIDE / tile));
    // Two nets of light drift through each other, and flash where they cross.
    let first = pattern(WATER_NOISE, uv + drift_downwind(DRIFT_TILES_PER_S), lod);
    let second = pattern(
        WATER_NOISE, rotate(uv, SECOND_TURN) + scroll(SECOND_TILES_PER_S) + first.a * WARP_TILES, lod,
    ).b;
    let gathered = BETWEEN_NETS + (first.b + second) * ON_A_NET + first.b * second * AT_A_CROSSING;
    return mix(vec3f(1.0), gathered * (1.0 + (first.b - second) * DISPERSION), strength);
}

// The sides of the sea's surface.
const UNKNOWN_SIDE = 0u;
const IN_AIR = 1u;
const IN_WATER = 2u;

// In a seaway the level does not say what is under water, but a surface between it and the eye does.
fn side_of_waves(is_behind_surface: bool) -> u32 {
    const AWASH_M = 1.0;
    let clearance = view.eye.y - eye_surface(water.bodies[OCEAN]);
    let side = select(IN_AIR, IN_WATER, is_behind_surface == (clearance > 0.0));
    return select(UNKNOWN_SIDE, side, abs(clearance) > AWASH_M);
}

fn under_waves(still: Shore, side: u32) -> Shore {
    const SKIN_M = 0.02;
    var shore = still;
    if shore.body == OCEAN && side != UNKNOWN_SIDE && abs(shore.level_below) < water.bodies[OCEAN].wave_height {
        shore.level_below = select(max(shore.level_below, SKIN_M), min(shore.level_below, -SKIN_M), side == IN_WATER);
    }
    return shore;
}

// Paint under water is mostly red, of which there is none. What shows a hull's shape is its gloss and its film
// of growth, lit from the side and by what the bed sends back. `sky` and `sun` are what falls on the water beside it.
fn hull_sheen(normal: vec3f, ray: vec3f, dappling: vec3f, sky: vec3f, sun: vec3f) -> vec3f {
    const FILM = vec3f(0.3, 0.3, 0.26);
    const RIM_GAIN = 1.0;
    const BED_ALBEDO = 0.12;
    let light = sky + sun * max(frame.toward_sun.y, 0.0) * dappling / PI;
    let from_side = square(1.0 + 0.9 * normal.y) * (0.9 + 0.45 * dot(normal.xz, frame.toward_sun.xz));
    let from_bed = BED_ALBEDO * saturate(-normal.y) * dappling;
    let rim = square(square(1.0 - abs(dot(normal, ray))));
    return light * FILM * (from_side + from_bed + RIM_GAIN * rim) * ramp(-0.1, -0.5, normal.y);
}

// Darkens and glosses what the waves have just left.
fn washed(dry: Surface, shore: Shore) -> Surface {
    const LEAST_REACH_M = 0.05;
    const REACH_PER_WAVE = 0.2;
    const TALLEST_WAVE_M = 12.0;
    const SOAKED_SHARE = 0.65;
    const DRY_INLAND_M = 40.0;
    const WET_INLAND_M = 20.0;
    const DARKENING = vec2f(0.42, 0.12); // in the air, and under water
    const SUBMERGED_M = vec2f(0.0, -0.4);
    const FILM_ROUGHNESS = 0.3;
    if !HAS_WATER {
        return dry;
    }
    let reach = LEAST_REACH_M + REACH_PER_WAVE * min(water.bodies[shore.body].wave_height, TALLEST_WAVE_M);
    let wet = ramp(reach, reach * SOAKED_SHARE, shore.level_below)
        * ramp(-DRY_INLAND_M - shore.cell, -WET_INLAND_M, shore.distance);
    var surface = dry;
    surface.albedo *= 1.0 - wet * mix_over(DARKENING, ramp_over(SUBMERGED_M, shore.level_below));
    // Under water there is no film to shine.
    surface.roughness = select(mix(dry.roughness, FILM_ROUGHNESS, wet), 1.0, shore.level_below < -reach * 0.5);
    return surface;
}
