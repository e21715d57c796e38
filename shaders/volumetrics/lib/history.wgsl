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

// A bilinear read blurs, and again in each frame. Taking back the curvature that it loses makes it nearly cubic.
fn last_cloud_at(uv: vec2f) -> vec4f {
    const UNSEEN_BLUR = 0.03;
    let size = vec2f(textureDimensions(last_cloud));
    let between = fract(uv * size - 0.5);
    let blur = 0.5 * between * (1.0 - between);
    var cloud = textureSampleLevel(last_cloud, clamped, uv, 0.0);
    if blur.x > UNSEEN_BLUR {
        cloud = sharpened(cloud, uv, vec2f(1.0 / size.x, 0.0), blur.x);
    }
    if blur.y > UNSEEN_BLUR {
        cloud = sharpened(cloud, uv, vec2f(0.0, 1.0 / size.y), blur.y);
    }
    return cloud;
}

fn sharpened(own: vec4f, uv: vec2f, step: vec2f, blur: f32) -> vec4f {
    let before = textureSampleLevel(last_cloud, clamped, uv - step, 0.0);
    let after = textureSampleLevel(last_cloud, clamped, uv + step, 0.0);
    let sharp = own - (before + after - 2.0 * own) * blur;
    return vec4f(max(sharp.rgb, 0.5 * own.rgb), saturate(sharp.a));
}

// Fills a texel from the last frame, unless that did not see the same stretch of its ray. Says whether it has.
fn reproject_texel(id: vec2u, uv: vec2f, surfaces: vec2f) -> bool {
    const CLEAR = 0.002;
    const ALIKE = 0.02;
    const ALIKE_IN_CLEAR_AIR = 0.3;
    const MOST_PARALLAX = 0.02;
    const AT_THE_BACK = 0.03;
    // Of its mean distance.
    const SPAN_OF_CLOUD = vec2f(0.5, 1.5);
    let here = textureLoad(last_cloud_depth, id, 0);
    let metres = select(min(surfaces.y, FARTHEST), here.x / max(here.y, CLEAR) * M_PER_KM, here.y > CLEAR);
    let was_at = previous_uv(vec4f(where_cloud_was(ray_at(uv) * metres), 1.0));
    let depth = textureSampleLevel(last_cloud_depth, clamped, was_at, 0.0);
    let cloud = last_cloud_at(was_at);

    let farthest_km = surfaces.y / M_PER_KM;
    let is_clear = depth.y < CLEAR;
    let change = (farthest_km - depth.z) / farthest_km;
    // A ray that was clear still is, if it has grown shorter.
    let is_as_long = select(abs(change) < ALIKE, change < ALIKE_IN_CLEAR_AIR, is_clear);
    // At an outline, cloud that may lie on both sides of the nearer surface has to be marched.
    let cloud_m = depth.x / max(depth.y, CLEAR) * M_PER_KM;
    let is_behind = surfaces.x < cloud_m * SPAN_OF_CLOUD.x;
    let is_in_front = surfaces.x > min(surfaces.y * (1.0 - AT_THE_BACK), cloud_m * SPAN_OF_CLOUD.y);
    let is_steady = is_clear || ((is_behind || is_in_front) && reprojection.eye_travel < MOST_PARALLAX * metres);
    let margin = 0.25 / vec2f(textureDimensions(last_cloud));
    if !(is_finite(cloud + depth) && is_as_long && is_steady && all(abs(was_at - 0.5) < 0.5 - margin)) {
        return false;
    }
    let is_between = is_behind && !is_clear;
    let between_km = min(cloud_m * SPAN_OF_CLOUD, surfaces.yy) / M_PER_KM;
    store_texel(
        id,
        cloud,
        select(cloud, vec4f(0.0, 0.0, 0.0, 1.0), is_between),
        vec4f(between_km, 1.0, 0.0) * select(0.0, depth.y, is_between),
        vec4f(depth.xy, farthest_km, depth.w),
    );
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
