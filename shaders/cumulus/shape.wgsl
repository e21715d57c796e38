// Bakes the clouds: each stands on its footprint, rises higher the wider that is, and is broken into billows.

#import cumulus/lib/cloud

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

// Negative on a head and positive in a crease. There are five across a tile.
fn billow(p: vec3f, tiles: f32) -> f32 {
    return textureSampleLevel(cloud_detail, tiled, p * tiles / CUMULUS_TILE, 0.0).b - DETAIL_MEANS.x;
}

@compute @workgroup_size(8, 1, 8)
fn distances(@builtin(global_invocation_id) voxel: vec3u) {
    const WIDEST_AT_M = 70.0;
    const DOME_M = 950.0;
    const DEEPEST_M = 1500.0;
    const BILLOW_DEPTHS_M = vec2f(520.0, 260.0);
    const BILLOWING_HEIGHTS_M = vec2f(-350.0, 600.0);
    const BASE_ROUNDING_M = 120.0;
    const CEILING_MARGIN_M = 150.0;
    let p = voxel_position(voxel);
    let footprint = textureSampleLevel(footprints, tiled, p.xz / CUMULUS_TILE, 0.0).x * M_PER_KM - growth.metres;
    // A paraboloid, over the length of its gradient. Where clouds have run together, their tops level off.
    let above = p.y - WIDEST_AT_M;
    let depth = select(footprint, footprint * inverseSqrt(1.0 + square(footprint / DEEPEST_M)), footprint < 0.0);
    let dome = (depth + above * above / DOME_M) * inverseSqrt(1.0 + square(1.2 * above / DOME_M));
    let billows = vec2f(billow(p, 5.0), billow(p.zyx + 700.0, 11.0));
    let shape = dome + dot(billows, BILLOW_DEPTHS_M) * ramp_over(BILLOWING_HEIGHTS_M, p.y);
    let rounding = square(saturate(1.0 - abs(shape + p.y) / BASE_ROUNDING_M)) * BASE_ROUNDING_M * 0.25;
    let distance = max(max(shape, -p.y) + rounding, p.y - CUMULUS_HEIGHTS.y + CEILING_MARGIN_M);
    textureStore(result, voxel, vec4f(code_of_distance(distance)));
}

// The gradient, from the four corners of a tetrahedron.
@compute @workgroup_size(8, 1, 8)
fn normals(@builtin(global_invocation_id) voxel: vec3u) {
    const REACH = vec2f(50.0, -50.0);
    let p = voxel_position(voxel);
    let slope = REACH.xyy * shape_distance(p + REACH.xyy) + REACH.yyx * shape_distance(p + REACH.yyx)
        + REACH.yxy * shape_distance(p + REACH.yxy) + REACH.xxx * shape_distance(p + REACH.xxx);
    let rate = slope / (4.0 * REACH.x * REACH.x);
    let normal = rate * inverseSqrt(dot(rate, rate) + 0.1);
    textureStore(result, voxel, vec4f(normal * 0.5 + 0.5, textureLoad(cumulus_shape, voxel, 0).a));
}
