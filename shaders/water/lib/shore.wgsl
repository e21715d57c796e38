// How a place stands to the nearest body of water.

#import terrain/lib/ground
#import water/lib/settings

const OCEAN = 0u;
const FIRST_RIVER = 257u;
const WATER_IOR = 1.333;

override HAS_WATER: bool;
override HAS_RIVERS: bool;
// Whether any level is on a track.
override HAS_SILLS: bool;

// Depth, distance to the shore, the body's number, and whether the ocean reaches here.
var shores: texture_2d<f32>;
// For each cell, the level that the ocean and a lake have to reach before they spill into it.
var sills: texture_2d<f32>;

struct Shore {
    // Of the water, smoothed over a texel.
    depth: f32,
    // Positive in the water.
    distance: f32,
    body: u32,
    // How far the water's level lies below the point; large where that water cannot reach it.
    level_below: f32,
    // Metres across a texel of the map.
    cell: f32,
}

const FAR_FROM_SHORE = 5000.0; // metres
// Ground this far from the shore is out of the water's reach, however low.
const INLAND_TEXELS = 1.5;
const NO_SHORE = Shore(-FAR_FROM_SHORE, -FAR_FROM_SHORE, OCEAN, FAR_FROM_SHORE, 1.0);

// Numbers do not blend, so it is that of the nearest texel.
fn nearest_body(site: Site) -> u32 {
    if ONLY_OCEAN {
        return OCEAN;
    }
    let nearest = texel_within(max(site.index / ground.shores_stride + 0.5, vec2f(0.0)), textureDimensions(shores));
    return u32(i32(textureLoad(shores, nearest, 0).z));
}

// One fetch, in a sampler's steps.
fn sampled_shores(site: Site) -> vec4f {
    let uv = (site.index / ground.shores_stride + 0.5) / vec2f(textureDimensions(shores));
    return textureSampleLevel(shores, clamped, uv, 0.0);
}

// Depth and distance. A sampler's steps show only at the very shore of a coarse map.
fn shores_at(site: Site) -> vec2f {
    const NEAR_SHORE_TEXELS = 1.5;
    const COARSE_TEXEL_M = 4.0;
    let sampled = sampled_shores(site).xy;
    let cell = max(site.cell.x, site.cell.y) * ground.shores_stride;
    if abs(sampled.y) < NEAR_SHORE_TEXELS * cell && cell > COARSE_TEXEL_M {
        return coarse_map(shores, site, ground.shores_stride).xy;
    }
    return sampled;
}

// Whether a place lies in a hollow that water on a track has not yet reached.
fn is_behind_a_sill(site: Site, body: u32) -> bool {
    let cell = vec2u(clamp(site.index - ground.first_sill, vec2f(0.0), vec2f(textureDimensions(sills)) - 1.0));
    let levels = textureLoad(sills, cell, 0);
    return water.bodies[body].drawdown > 0.0 && select(levels.y, levels.x, body == OCEAN) > water.bodies[body].level;
}

// The depth and the distance that a texel of the shores has once its water has fallen, if the bed slopes evenly.
fn drawn_down(highest: vec2f, body: u32) -> vec2f {
    const FLATTEST_RUN = 100.0;
    let run_per_rise = min((abs(highest.y) + 0.1) / (abs(highest.x) + 0.05), FLATTEST_RUN);
    return highest - water.bodies[body].drawdown * vec2f(1.0, run_per_rise);
}

fn shallows_of(texel: vec2f, site: Site) -> vec2f {
    if !HAS_GROUND {
        return vec2f(FAR_FROM_SHORE);
    }
    if HAS_SILLS {
        return drawn_down(texel, nearest_body(site));
    }
    return texel;
}

// Depth and distance alone, under water that is there.
fn shallows_at(site: Site) -> vec2f {
    return shallows_of(shores_at(site), site);
}

// The same, in a sampler's steps.
fn sampled_shallows_at(site: Site) -> vec2f {
    return shallows_of(sampled_shores(site).xy, site);
}

fn shore_at(site: Site, elevation: f32) -> Shore {
    const PAST_A_DAM_TEXELS = 0.25;
    if !HAS_WATER {
        return NO_SHORE;
    }
    if !HAS_GROUND {
        return Shore(FAR_FROM_SHORE, FAR_FROM_SHORE, OCEAN, elevation - water.bodies[OCEAN].level, 1.0);
    }
    var texel = shores_at(site);
    let cell = max(site.cell.x, site.cell.y) * ground.shores_stride;
    let body = nearest_body(site);
    if HAS_SILLS {
        texel = drawn_down(texel, body);
        texel.y = select(texel.y, -FAR_FROM_SHORE, is_behind_a_sill(site, body));
    }
    var level_below = elevation - water.bodies[body].level;
    if HAS_RIVERS && body >= FIRST_RIVER {
        level_below = elevation - ground_height(site) - texel.x;
    }
    let is_under_a_lake = texel.x > 0.0 && body != OCEAN && body < FIRST_RIVER;
    let inland = select(INLAND_TEXELS, PAST_A_DAM_TEXELS, is_under_a_lake) * cell;
    let behind_a_dam = level_below < 0.0 && texel.y < -inland;
    return Shore(texel.x, texel.y, body, select(level_below, FAR_FROM_SHORE, behind_a_dam), cell);
}
