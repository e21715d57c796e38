// Bakes the maps of lib/ground.wgsl from the heights.

#import terrain/lib/ground

struct Sun {
    toward: vec3f,
    // The elevation that the heights of shadows are stored above.
    floor: f32,
}

var<uniform> sun: Sun;
var coarse: texture_storage_2d<rgba16float, write>;
var fine: texture_storage_2d<rgba8unorm, write>;
var occlusion: texture_2d<f32>;

struct Known {
    // Metres toward the sun that `nearer_horizon` has looked.
    reach: f32,
}

var<uniform> known: Known;
var nearer_horizon: texture_2d<f32>;

const HALF_FLOAT_REACH_M = 60000.0;
const STORED_SLOPE = 0.12;

fn coarse_cell(place: vec2f) -> f32 {
    let cell = site_at(place).cell;
    return max(cell.x, cell.y) * ground.horizon_stride;
}

// Horizon mapping (Max 1988), for the sun's bearing alone and as far as the nearest texels.
@compute @workgroup_size(8, 8)
fn horizon(@builtin(global_invocation_id) id: vec3u) {
    const STEPS = 18; // which cross 26 texels
    const WIDENING = 1.2;
    if any(id.xy >= textureDimensions(coarse)) {
        return;
    }
    let index = vec2f(id.xy) * ground.horizon_stride;
    let place = place_of(index);
    let height = height_of(index);
    let level_length = max(length(sun.toward.xz), 1e-3);
    let climb = sun.toward.y / level_length;

    const FIRST_STEP_CELLS = 1.2;
    const INTERPOLATED_CELLS = 12.0;
    var steepest = -1.0;
    var top = vec2f(-HALF_FLOAT_REACH_M, 0.0);
    var reach = FIRST_STEP_CELLS * coarse_cell(place);
    for (var i = 0; i < STEPS; i++) {
        let site = site_at(place + sun.toward.xz / level_length * reach);
        // Far off, the nearest sample is as good as the triangle.
        var there = height_of(round(site.index));
        if reach < INTERPOLATED_CELLS * max(site.cell.x, site.cell.y) {
            there = ground_height(site);
        }
        let shadow_top = there - reach * climb;
        steepest = max(steepest, (shadow_top - height) / reach);
        top = select(top, vec2f(shadow_top - sun.floor, reach / M_PER_KM), shadow_top - sun.floor > top.x);
        reach *= WIDENING;
    }
    textureStore(
        coarse, id.xy, vec4f(clamp(steepest, -STORED_SLOPE, STORED_SLOPE), min(top, vec2f(HALF_FLOAT_REACH_M)), 0.0),
    );
}

// Sees four times as far, by taking the shadows of the places that lie one, two and three reaches toward the
// sun. Longer steps through the heights themselves would step over ridges.
@compute @workgroup_size(8, 8)
fn extend_horizon(@builtin(global_invocation_id) id: vec3u) {
    const TAPS = 3;
    if any(id.xy >= textureDimensions(coarse)) {
        return;
    }
    let index = vec2f(id.xy) * ground.horizon_stride;
    let height = height_of(index) - sun.floor;
    let level_length = max(length(sun.toward.xz), 1e-3);
    let climb = sun.toward.y / level_length;
    var found = textureLoad(nearer_horizon, id.xy, 0).xyz;
    for (var tap = 1; tap <= TAPS; tap++) {
        let reach = known.reach * f32(tap);
        let site = site_at(place_of(index) + sun.toward.xz / level_length * reach);
        let there = coarse_map(nearer_horizon, site, ground.horizon_stride);
        let top = vec2f(there.y - reach * climb, there.z + reach / M_PER_KM);
        let slope = min((top.x - height) / (top.y * M_PER_KM), STORED_SLOPE);
        found = vec3f(max(found.x, slope), select(found.yz, top, top.x > found.y));
    }
    textureStore(coarse, id.xy, vec4f(found, 0.0));
}

@compute @workgroup_size(8, 8)
fn normals(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(fine)) {
        return;
    }
    let index = vec2f(id.xy);
    let rise = vec2f(
        height_of(index + vec2f(1.0, 0.0)) - height_of(index - vec2f(1.0, 0.0)),
        height_of(index + vec2f(0.0, 1.0)) - height_of(index - vec2f(0.0, 1.0)),
    );
    let normal = normal_of(rise / (place_of(index + 1.0) - place_of(index - 1.0)));
    let around = coarse_map(occlusion, Site(index, vec2f(0.0)), ground.occlusion_stride);
    textureStore(fine, id.xy, vec4f((normal.xz * 127.0 + 128.0) / 255.0, around.xy));
}
