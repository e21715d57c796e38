// The flow at a moment within the last step, as textures for drawing. The water is blended between the states before
// and after the step, and what it carries is taken on from where it was last traced.

#import flow/lib/carried

struct Moment {
    // The solver may have fallen short of it.
    tick: u32,
    // Tiles that have slept since before this step are as they were last drawn.
    drawn_step: u32,
}

var<uniform> moment: Moment;
var<storage, read_write> clock: Clock;
var<storage> stamps: array<u32>;
var<storage> records: array<Record>;
// A count, and then the tiles to draw.
var<storage, read_write> stale: array<atomic<u32>>;
var<storage, read_write> groups: array<u32>;
var<storage> drifts: array<Drift>;
var<storage, read_write> drifts_now: array<Drift>;
// The states that even and odd steps write.
var even: texture_2d<u32>;
var odd: texture_2d<u32>;
var level: texture_storage_2d<rg32float, write>;
var current: texture_storage_2d<rgba16float, write>;
var history: texture_storage_2d<rgba16float, write>;

// How far through the step the moment is.
var<private> progress: f32;

fn shown_tick() -> u32 {
    return min(moment.tick, clock.end);
}

fn find_progress() {
    progress = f32(shown_tick() - clock.start) / f32(max(clock.end - clock.start, 1u));
}

fn water_at(at: vec2i) -> Water {
    var a = water_of(load_cell(even, at));
    var b = water_of(load_cell(odd, at));
    if clock.step % 2u == 0u {
        let after = a;
        a = b;
        b = after;
    }
    let depths = vec2f(a.depth * (1.0 - progress), b.depth * progress);
    let depth = depths.x + depths.y;
    // Water that has not changed comes out the same at any progress, so a tile that sleeps need not be drawn again.
    let velocity = (depths.x * a.velocity + depths.y * b.velocity) / max(depth, 1e-12);
    return Water(a.bed, select(depth, a.depth, a.depth == b.depth), velocity, a.is_beyond_open_edge);
}

fn seconds_untraced() -> f32 {
    return f32(shown_tick() - clock.traced) * grid.tick;
}

@compute @workgroup_size(8, 8)
fn list_stale(@builtin(global_invocation_id) id: vec3u) {
    let tile = vec2i(id.xy);
    if all(tile < grid.size / TILE) && stamps[tile_index(tile)] >= moment.drawn_step {
        atomicStore(&stale[atomicAdd(&stale[0], 1u) + 1u], pack_tile(tile));
    }
}

@compute @workgroup_size(1)
fn count_stale() {
    let size = groups_for(atomicLoad(&stale[0]));
    groups[0] = size.x;
    groups[1] = size.y;
    groups[2] = size.z;
}

fn draw(at: vec2i, seconds: f32) {
    let water = cross_at(at);
    let inside = f32(load_site(sites, at).is_inside);
    let depth = water.here.depth * inside;
    let velocity = water.here.velocity * inside;
    let carried = carried_tracers(at, water, seconds) * inside;

    let record = records[cell_index(at)];
    let recorded_depth = f32(record.quanta) * grid.quantum;
    let deepest = max(select(0.0, recorded_depth * inside, recorded_depth >= DRY_DEPTH), depth);
    let speed = select(0.0, length(velocity), depth >= SPEED_DEPTH);
    let hazard = max(unpack2x16float(record.speeds).y * inside, depth * speed);
    let has_arrived = inside > 0.0 && record.arrival > 0u && record.arrival - 1u <= shown_tick();
    let is_wet_at_first = shown_tick() == 0u && depth > f32(grid.wet_depth) * grid.quantum;
    let arrival = select(select(-1.0, 0.0, is_wet_at_first), f32(record.arrival - 1u) / LAST_TICK, has_arrived);

    let texel = at - MARGIN;
    if all(texel >= vec2i(0)) && all(texel < grid.inner_size) {
        textureStore(level, texel, vec4f(water.here.bed + depth, water.here.bed, 0.0, 0.0));
        textureStore(current, texel, vec4f(velocity, depth, carried.x));
        textureStore(history, texel, vec4f(deepest, hazard, arrival, carried.y));
    }
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    find_progress();
    let place = list_place(group);
    if place >= atomicLoad(&stale[0]) {
        return;
    }
    let tile = unpack_tile(atomicLoad(&stale[place + 1u]));
    let seconds = select(0.0, seconds_untraced(), stamps[tile_index(tile)] >= clock.step);
    draw(tile * TILE + vec2i(local.xy), seconds);
}

@compute @workgroup_size(32)
fn drift(@builtin(global_invocation_id) id: vec3u) {
    find_progress();
    if id.x < grid.drifters {
        drifts_now[id.x] = drifted(drifts[id.x], draughts[id.x], seconds_untraced());
    }
}
