// Carries the tracers and drifters up to the start of the step under way.

#import flow/lib/carried

var<storage, read_write> clock: Clock;
var<storage> lists: array<u32>;
var<storage, read_write> drifts: array<Drift>;
var state: texture_2d<u32>;
var next_tracers: texture_storage_2d<rg32float, write>;

fn water_at(at: vec2i) -> Water {
    return water_of(load_cell(state, at));
}

fn listed_cell(group: vec3u, local: vec3u) -> vec2i {
    let is_plain = list_place(group) < clock.plain_tiles;
    let place = list_place(group) - select(clock.plain_tiles, 0u, is_plain);
    return unpack_tile(lists[list_index(clock.step, is_plain, place)]) * TILE + vec2i(local.xy);
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    if list_place(group) < clock.tiles {
        let at = listed_cell(group, local);
        textureStore(next_tracers, at, vec4f(carried_tracers(at, cross_at(at), clock.traced_seconds), 0.0, 0.0));
    }
}

// Copies the same tiles back, so that one texture holds those that sleep too.
@compute @workgroup_size(TILE, TILE)
fn commit(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    if list_place(group) < clock.tiles {
        let at = listed_cell(group, local);
        textureStore(next_tracers, at, textureLoad(tracers, at, 0));
    }
}

@compute @workgroup_size(32)
fn drift(@builtin(global_invocation_id) id: vec3u) {
    if id.x < grid.drifters && clock.traced_seconds > 0.0 {
        drifts[id.x] = drifted(drifts[id.x], draughts[id.x], clock.traced_seconds);
    }
}
