// Chooses the texels that are marched, and finds the others in the last frame's cloud. The file that
// imports this has `march_texel`.

#import cumulus/lib/occlusion
#import lib/finite
#import lib/reprojection
#import volumetrics/lib/march

// Its alpha is the kilometres to a surface, or 0 for the sky.
var lit: texture_2d<f32>;
var last_cloud: texture_2d<f32>;
var last_cloud_depth: texture_2d<f32>;

// Metres to the nearest and farthest surface among the pixels that will read this texel.
fn depth_range(texel: vec2u, size: vec2u, uv: vec2f) -> vec2f {
    const EDGE_OPACITIES = vec2f(0.1, 0.9);
    if !is_upsampled(size) {
        let surface = textureLoad(lit, min(texel, textureDimensions(lit) - 1u), 0).a;
        return vec2f(stopped_by_cumulus(uv, select(surface, SKY_KM, surface == 0.0), 0.5) * M_PER_KM);
    }
    let ratio = view.size / vec2f(size);
    let first = floor((vec2f(texel) - 0.5) * ratio + 0.5);
    let quads = vec2u(ceil(ratio - 1e-3));
    var least = vec4f(SKY_KM);
    var most = vec4f(0.0);
    for (var y = 0u; y < quads.y; y++) {
        for (var x = 0u; x < quads.x; x++) {
            let drawn = textureGather(3, lit, clamped, (first + vec2f(vec2u(x, y)) * 2.0 + 1.0) / view.size);
            let depths = select(drawn, vec4f(SKY_KM), drawn == vec4f(0.0));
            least = min(least, depths);
            most = max(most, depths);
        }
    }
    return M_PER_KM * vec2f(
        stopped_by_cumulus(uv, min(min(least.x, least.y), min(least.z, least.w)), EDGE_OPACITIES.x),
        stopped_by_cumulus(uv, max(max(most.x, most.y), max(most.z, most.w)), EDGE_OPACITIES.y),
    );
}

// Fills a texel from the last frame, unless that did not see the same stretch of its ray. Says whether it has.
fn reproject_texel(id: vec2u, uv: vec2f, surfaces: vec2f) -> bool {
    const CLEAR = 0.002;
    const ALIKE = 0.02;
    const ALIKE_IN_CLEAR_AIR = 0.3;
    const MOST_PARALLAX = 0.02;
    const AT_THE_BACK = 0.03;
    let here = textureLoad(last_cloud_depth, id, 0);
    let metres = select(min(surfaces.y, FARTHEST), here.x / max(here.y, CLEAR) * M_PER_KM, here.y > CLEAR);
    let was_at = previous_uv(vec4f(where_cloud_was(ray_at(uv) * metres), 1.0));
    let depth = textureSampleLevel(last_cloud_depth, clamped, was_at, 0.0);
    let cloud = textureSampleLevel(last_cloud, clamped, was_at, 0.0);

    let farthest_km = surfaces.y / M_PER_KM;
    let is_clear = depth.y < CLEAR;
    let is_as_long = abs(depth.z - farthest_km) < farthest_km * select(ALIKE, ALIKE_IN_CLEAR_AIR, is_clear);
    // At an outline, what lies between the two surfaces has to be marched.
    let is_one_surface = surfaces.x > surfaces.y * (1.0 - AT_THE_BACK);
    let is_steady = is_clear || is_one_surface && reprojection.eye_travel < MOST_PARALLAX * metres;
    let margin = 0.25 / vec2f(textureDimensions(last_cloud));
    if !(is_finite(cloud + depth) && is_as_long && is_steady && all(abs(was_at - 0.5) < 0.5 - margin)) {
        return false;
    }
    store_texel(id, cloud, cloud, vec4f(0.0), vec4f(depth.xy, farthest_km, depth.w));
    return true;
}

// The texel whose turn it is comes first, so that neighbouring invocations march in step.
fn fill_block(invocation: vec2u) {
    let size = textureDimensions(far_result);
    let corner = invocation * settings.block + vec2u(0u, settings.first_row);
    for (var i = 0u; i < settings.block * settings.block; i++) {
        // Turns go across the diagonals.
        let turn = (settings.first_in_block + i) & 3u;
        let id = corner + vec2u((turn ^ (turn >> 1u)) & 1u, turn & 1u);
        if all(id < size) {
            let uv = (vec2f(id) + 0.5) / vec2f(size);
            let surfaces = depth_range(id, size, uv);
            if i == 0u || !reproject_texel(id, uv, surfaces) {
                march_texel(id, uv, surfaces);
            }
        }
    }
}
