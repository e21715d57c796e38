// Begins a step, and wakes every tile after a jump.

#import flow/lib/clock

// The workgroups of all the step's tiles.
var<storage, read_write> groups: vec3u;
var<storage, read_write> lists: array<u32>;
var<storage, read_write> stamps: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    let is_taken = advance(thread);
    if thread == 0u {
        groups = groups_for(select(0u, clock.tiles, is_taken));
    }
}

// Lists every tile for a step of one tick, which finds those that are to stay awake, and their fastest wave.
@compute @workgroup_size(8, 8)
fn wake_all(@builtin(global_invocation_id) id: vec3u) {
    let tile = vec2i(id.xy);
    if any(tile >= grid.size / TILE) {
        return;
    }
    let step = clock.step + 1u;
    lists[list_index(step, false, tile_index(tile))] = pack_tile(tile);
    stamps[tile_index(tile)] = step;
    if all(tile == vec2i(0)) {
        atomicStore(&clock.scheduled, tile_count());
        atomicStore(&clock.scheduled_plain, 0u);
        atomicStore(&clock.fastest, bitcast<u32>(f32(INSTANT)));
    }
}
