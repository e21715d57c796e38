// Bakes the clouds: each stands on its footprint, rises higher the wider that is, and is broken into billows.

#import cumulus/lib/layer
#import volumetrics/lib/density
#import volumetrics/lib/eddies

struct Growth {
    // By which every footprint is widened, to give the cover that was asked for.
    metres: f32,
}

var<uniform> growth: Growth;
// Kilometres from the nearest footprint's edge.
var footprints: texture_2d<f32>;
var result: texture_storage_3d<rgba8unorm, write>;

fn voxel_position(voxel: vec3u) -> vec3f {
    let place = (vec3f(voxel) + 0.5) / vec3f(textureDimensions(result));
    return vec3f(place.x * CUMULUS_TILE, mix_over(CUMULUS_HEIGHTS, place.y), place.z * CUMULUS_TILE);
}

@compute @workgroup_size(8, 1, 8)
fn main(@builtin(global_invocation_id) voxel: vec3u) {
    const WARP_M = 170.0;
    // The wind aloft leans them over.
    const SHEAR = vec2f(0.22, 0.1);
    const FLANK_SLOPE = 0.55;
    const DOME_M = 1100.0;
    const DEEPEST_M = 1700.0;
    const VIGOUR = vec2f(0.65, 1.7);
    const BILLOW_DEPTHS_M = vec2f(620.0, 300.0);
    const BILLOWING_HEIGHTS_M = vec2f(-300.0, 550.0);
    const SMALL_BILLOWS = 0.35;
    const LARGE_FOOTPRINTS_M = vec2f(50.0, -450.0);
    const CEILING_MARGIN_M = 200.0;
    // So much of a cloud's edge is seen through, and covers nothing.
    const THIN_EDGE_M = 80.0;
    const OUTSET_M = 45.0;
    let p = voxel_position(voxel);
    let place = p / CUMULUS_TILE;
    let foot = p.xz + eddy_at(place * 6.0).xz * WARP_M - SHEAR * p.y;
    let footprint = textureSampleLevel(footprints, tiled, foot / CUMULUS_TILE, 0.0).x * M_PER_KM - growth.metres
        - THIN_EDGE_M;
    // A paraboloid, over the length of its gradient. Where clouds have run together, their tops level off.
    let vigour = mix_over(VIGOUR, ramp(-0.5, 0.6, eddy_at(place * vec3f(2.0, 0.0, 2.0)).y));
    let above = max(p.y, 0.0) / vigour;
    let depth = select(footprint, footprint * inverseSqrt(1.0 + square(footprint / DEEPEST_M)), footprint < 0.0);
    let dome = (depth + above * (FLANK_SLOPE + above / DOME_M))
        * inverseSqrt(1.0 + square((FLANK_SLOPE + 1.2 * above / DOME_M) / vigour));
    let billows = vec2f(billow_at(place * 5.0), billow_at(place.zyx * 11.0 + 0.3));
    // A billow that outgrew its cloud would float free.
    let billowing = ramp_over(BILLOWING_HEIGHTS_M, p.y)
        * mix(SMALL_BILLOWS, 1.0, ramp_over(LARGE_FOOTPRINTS_M, footprint));
    let shape = dome + dot(billows, BILLOW_DEPTHS_M) * billowing - OUTSET_M;
    let distance = max(shape, p.y - CUMULUS_HEIGHTS.y + CEILING_MARGIN_M);

    // Heads boil as they rise. Low edges, and so all of a small cloud, are torn as they evaporate.
    const BOILING_HEIGHTS_M = vec2f(40.0, 480.0);
    const TORN = vec2f(0.25, 0.95);
    const BOILING = vec2f(1.0, 0.2);
    let boiling = ramp_over(BOILING_HEIGHTS_M, p.y + eddy_at(place * 4.0 + 0.5).x * 260.0);
    // The deeper within its footprint the base is, the more cloud stands between it and the sky.
    const SHADING_M = 270.0;
    let overhead = max(-dome, 0.0) * vigour * ramp(500.0, 0.0, p.y);
    let sky = mix(0.75, 1.0, ramp(0.0, 400.0, p.y)) / (1.0 + overhead / SHADING_M);
    textureStore(result, voxel, vec4f(mix(TORN, BOILING, boiling), sky, code_of_distance(distance)));
}
