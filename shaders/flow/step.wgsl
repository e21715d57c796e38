// One time step of the tiles that are awake, a workgroup to a tile. It predicts each cell, then finds what crosses each
// face, and then updates each cell, sharing the results in workgroup memory. A face between two tiles is found by both,
// with the same instructions from the same numbers, so they agree whatever a compiler does to the arithmetic.

#import flow/lib/update

const THREADS = u32(TILE * TILE);
// A tile's cells, with the ring around them.
const SIDE = TILE + 2;
const CELLS = u32(SIDE * SIDE);
// The faces across each axis.
const FACES = u32(TILE * (TILE + 1));

var<workgroup> listed: u32;
var<workgroup> middles: array<Water, CELLS>;
// By cell and then by axis: to the face after the cell, and the allowances before and after it.
var<workgroup> offsets: array<vec4f, 2 * CELLS>;
var<workgroup> allowances: array<vec2f, 2 * CELLS>;
// By axis, then by lane, and then along the axis.
var<workgroup> transfers: array<Transfer, 2 * FACES>;
var<workgroup> fastest: atomic<u32>;
// A bit for each of the nine tiles around and with this one that must be awake in the next step.
var<workgroup> waking: atomic<u32>;

fn slot(local: vec2i) -> u32 {
    return u32((local.y + 1) * SIDE + local.x + 1);
}

fn predict_cell(origin: vec2i, index: u32) {
    let at = origin + vec2i(i32(index) % SIDE, i32(index) / SIDE) - 1;
    let around = array(
        load_cell(state, at - vec2i(1, 0)), load_cell(state, at + vec2i(1, 0)),
        load_cell(state, at - vec2i(0, 1)), load_cell(state, at + vec2i(0, 1)),
    );
    let cell = load_cell(state, at);
    let next = predicted(cell, around, site_of(at, cell));
    middles[index] = next.middle;
    offsets[2u * index] = next.to_east;
    offsets[2u * index + 1u] = next.to_south;
    allowances[2u * index] = next.allowances.xy;
    allowances[2u * index + 1u] = next.allowances.zw;
}

fn cross_face(origin: vec2i, index: u32) {
    let axis = index / FACES;
    let place = vec2i(i32(index % FACES) % (TILE + 1) - 1, i32(index % FACES) / (TILE + 1));
    let local = select(place, place.yx, axis == 1u);
    let slots = slot(local) + vec2u(0u, select(1u, u32(SIDE), axis == 1u));
    let face = Face(
        load_site(sites, origin + local),
        axis,
        at_face(middles[slots.x], offsets[2u * slots.x + axis], axis),
        at_face(middles[slots.y], -offsets[2u * slots.y + axis], axis),
        vec2f(allowances[2u * slots.x + axis].y, allowances[2u * slots.y + axis].x),
        vec2i(place.x) != vec2i(-1, TILE - 1),
    );
    transfers[index] = crossed(face, origin);
}

fn update_cell(origin: vec2i, local: vec2i) -> bool {
    let across = u32(local.y * (TILE + 1) + local.x);
    let down = FACES + u32(local.x * (TILE + 1) + local.y);
    let faces = array(transfers[across], transfers[across + 1u], transfers[down], transfers[down + 1u]);
    let own = slot(local);
    let middle = vec3f(middles[own].depth, offsets[2u * own].x, offsets[2u * own + 1u].x);
    let at = origin + local;
    let cell = load_cell(state, at);
    return updated(at, cell, site_of(at, cell), middle, faces);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    read_step();
    if thread == 0u {
        listed = listed_tile(group);
        atomicStore(&fastest, 0u);
        atomicStore(&waking, 0u);
    }
    let word = workgroupUniformLoad(&listed);
    if word == NO_TILE {
        return;
    }
    let tile = unpack_tile(word);
    let origin = tile * TILE;

    for (var index = thread; index < CELLS; index += THREADS) {
        predict_cell(origin, index);
    }
    workgroupBarrier();
    for (var index = thread; index < 2u * FACES; index += THREADS) {
        cross_face(origin, index);
    }
    workgroupBarrier();
    let local = vec2i(i32(thread) % TILE, i32(thread) / TILE);
    if update_cell(origin, local) {
        atomicOr(&waking, tiles_near(local));
    }
    enter_gains(origin);
    atomicMax(&fastest, bitcast<u32>(fastest_here));
    workgroupBarrier();

    if thread == 0u {
        note_speed(atomicLoad(&fastest));
    }
    if thread < 9u {
        wake(tile, atomicLoad(&waking) & (1u << thread));
    }
}
