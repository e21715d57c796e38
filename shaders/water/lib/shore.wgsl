// How a place stands to the nearest body of water.

#import terrain/lib/ground
#import water/lib/settings

const OCEAN = 0u;
const FIRST_RIVER = 257u;
const WATER_IOR = 1.333;

override HAS_WATER: bool;
override HAS_RIVERS: bool;

// Depth, distance to the shore, the body's number, and whether the ocean reaches here.
var shores: texture_2d<f32>;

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

// Depth and distance alone.
fn shallows_at(site: Site) -> vec2f {
    if !HAS_GROUND {
        return vec2f(FAR_FROM_SHORE);
    }
    return coarse_map(shores, site, ground.shores_stride).xy;
}

fn shore_at(site: Site, elevation: f32) -> Shore {
    const PAST_A_DAM_TEXELS = 0.25;
    if !HAS_WATER {
        return NO_SHORE;
    }
    if !HAS_GROUND {
        return Shore(FAR_FROM_SHORE, FAR_FROM_SHORE, OCEAN, elevation - water.bodies[OCEAN].level, 1.0);
    }
    let texel = coarse_map(shores, site, ground.shores_stride);
    let cell = max(site.cell.x, site.cell.y) * ground.shores_stride;
    // Numbers do not blend, so the body is that of the nearest texel.
    let nearest = min(whole2(max(site.index / ground.shores_stride + 0.5, vec2f(0.0))), textureDimensions(shores) - 1u);
    let body = whole(textureLoad(shores, nearest, 0).z);
    var level_below = elevation - water.bodies[body].level;
    if HAS_RIVERS && body >= FIRST_RIVER {
        level_below = elevation - ground_height(site) - texel.x;
    }
    let is_under_a_lake = texel.x > 0.0 && body != OCEAN && body < FIRST_RIVER;
    let inland = select(INLAND_TEXELS, PAST_A_DAM_TEXELS, is_under_a_lake) * cell;
    let behind_a_dam = level_below < 0.0 && texel.y < -inland;
    return Shore(texel.x, texel.y, body, select(level_below, FAR_FROM_SHORE, behind_a_dam), cell);
}
