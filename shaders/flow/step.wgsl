// One time step of the tiles that are awake, a workgroup to a tile. It predicts each cell, then finds what crosses each
// face, and then updates each cell, sharing the results in workgroup memory. A face between two tiles is found by both,
// with the same instructions from the same numbers, so they agree whatever a compiler does to the arithmetic.

#import flow/lib/edges

// Whether any edge is not a wall.
override HAS_EDGES: bool;

// Quanta that have been added to a tile, lost from it, and returned to it over an open edge: the low and high words.
struct Balance {
    words: array<atomic<u32>, 6>,
}

var<storage, read_write> clock: Clock;
// The controls' values, and after them the lists that `inflow` reads.
var<storage> controls: array<i32>;
// For each cell with terraces, in the order of `details`: the quanta by which its depth exceeds its mean depth.
var<storage, read_write> displaced: array<i32>;
var<storage, read_write> edges: array<Edge>;
var<storage, read_write> lists: array<u32>;
// For each tile, the last step that it was listed for.
var<storage, read_write> stamps: array<atomic<u32>>;
var<storage, read_write> balances: array<Balance>;
var<storage, read_write> records: array<Record>;
var sites: texture_2d<u32>;
var state: texture_2d<u32>;
var next_state: texture_storage_2d<rgba32uint, write>;

// Sources and rain fill no higher than this, which leaves waves room below the largest integer.
const CEILING = 0x70000000;
// Faster than any flood. It keeps every number finite where the equations have long lost their meaning.
const TOP_SPEED = 300.0; // m/s
// The most quanta that the sea brings through a face in a step.
const MOST_FROM_SEA = 134217728.0;
const ADDED = 0u;
const LOST = 2u;
const RETURNED = 4u;
const NO_TILE = 0xffffffffu;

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

fn predict_cell(origin: vec2i, index: u32, seconds: f32) {
    let at = origin + vec2i(i32(index) % SIDE, i32(index) / SIDE) - 1;
    let site = load_site(sites, at);
    let around = array(
        load_cell(state, at - vec2i(1, 0)), load_cell(state, at + vec2i(1, 0)),
        load_cell(state, at - vec2i(0, 1)), load_cell(state, at + vec2i(0, 1)),
    );
    let next = predict(load_cell(state, at), around, site, seconds);
    middles[index] = next.middle;
    offsets[2u * index] = next.to_east;
    offsets[2u * index + 1u] = next.to_south;
    // No allowance marks a cell as outside.
    let own = select(vec4f(-1.0), next.allowances, site.is_inside);
    allowances[2u * index] = own.xy;
    allowances[2u * index + 1u] = own.zw;
}

// The dam that still stands, and each breach in it.
fn flux_past(before: Water, after: Water, standing: Section, first_gate: u32, spacing: f32, seconds: f32) -> Flux {
    var sum = Flux();
    var left = 1.0;
    var next = first_gate;
    var facing = 1.0;
    loop {
        var section = standing;
        section.terraces.shares *= left;
        let is_gate = next != 0u;
        if is_gate {
            let gate = load_gate(next);
            let sill = select(controls[gate.control], CEILING, gate.control == 0u);
            section = gate.section;
            section.sill = max(section.sill, min(sill, CEILING));
            let ends = running_sums(section.terraces.shares);
            let starts = ends - section.terraces.shares;
            section.terraces.shares = max(min(ends, vec4f(gate.span.y)) - max(starts, vec4f(gate.span.x)), vec4f(0.0));
            left = max(left - select(0.0, gate.span.y - gate.span.x, sill < CEILING), 0.0);
            facing = gate.facing;
            next = gate.next;
        }
        let part = flux_between(before, after, section, facing, spacing, seconds);
        sum.discharge += part.discharge;
        sum.momentum += part.momentum;
        sum.widths += part.widths;
        sum.areas += part.areas;
        if !is_gate {
            break;
        }
    }
    return sum;
}

fn note_speed(cells_a_second: f32) {
    // Floats that are not negative rank as their bits do, and a maximum does not depend on order.
    if cells_a_second > 0.0 {
        atomicMax(&fastest, bitcast<u32>(cells_a_second));
    }
}

fn cross_face(origin: vec2i, index: u32, seconds: f32, dither: f32) {
    let axis = index / FACES;
    let place = vec2i(i32(index % FACES) % (TILE + 1) - 1, i32(index % FACES) / (TILE + 1));
    let local = select(place, place.yx, axis == 1u);
    let slots = slot(local) + vec2u(0u, select(1u, u32(SIDE), axis == 1u));
    let before = at_face(middles[slots.x], offsets[2u * slots.x + axis], axis);
    let after = at_face(middles[slots.y], -offsets[2u * slots.y + axis], axis);
    var allowed = vec2f(allowances[2u * slots.x + axis].y, allowances[2u * slots.y + axis].x);
    let is_outside = allowed < vec2f(0.0);
    let spacing = select(grid.cell_size.x, grid.cell_size.y, axis == 1u);

    var section = Section(0, FLAT);
    var link = 0u;
    if HAS_SUBGRID || HAS_EDGES {
        let site = load_site(sites, origin + local);
        let links = load_links(site).faces;
        section = load_section(site, axis);
        link = select(links.x, links.y, axis == 1u);
    }
    var flux = Flux();
    if !any(is_outside) {
        if HAS_SUBGRID {
            flux = flux_past(before, after, section, link, spacing, seconds);
        } else {
            flux = flux_between(before, after, section, 1.0, spacing, seconds);
        }
    }
    let is_edge = HAS_EDGES && any(is_outside) && link != 0u;
    let outward = select(1.0, -1.0, is_outside.x);
    // The tile that has the cell inside keeps the edge's account. The other has no use for the result.
    let is_own = place.x != select(TILE - 1, -1, is_outside.y);
    if is_edge && is_own {
        var inner = before;
        if is_outside.x {
            inner = after;
        }
        inner.velocity.x *= outward;
        let edge = edges[link];
        let out = flux_out(inner, section, edge, controls[SEA], spacing, seconds);
        flux = out.flux;
        flux.discharge *= outward;
        allowed = select(allowed, vec2f(select(edge.spilled, MOST_FROM_SEA, edge.beyond < SLOPE)), is_outside);
        note_speed(out.speed / spacing);
    }
    let crossed = transfer(flux, before, after, max(allowed, vec2f(0.0)), seconds / spacing, dither);
    transfers[index] = crossed;
    if is_edge && is_own {
        let left = i32(outward) * crossed.quanta;
        let is_land = edges[link].beyond >= SLOPE;
        edges[link].spilled += f32(left);
        enter(origin, select(select(ADDED, RETURNED, is_land), LOST, left > 0), u32(abs(left)));
    }
}

fn enter(origin: vec2i, account: u32, quanta: u32) {
    let tile = tile_index(origin / TILE);
    if quanta > 0u && atomicAdd(&balances[tile].words[account], quanta) > ~quanta {
        atomicAdd(&balances[tile].words[account + 1u], 1u);
    }
}

// The sum of the sources over a cell. Each entry of a list is a control and the place of the next entry.
fn inflow(site: Site) -> i32 {
    var sum = 0;
    for (var entry = load_links(site).sources; entry != 0u; entry = u32(controls[entry + 1u])) {
        sum = clamp(sum + controls[controls[entry]], -0x8000000, 0x8000000);
    }
    return sum;
}

// The records take the state before the step, so they never run ahead of a picture of a moment within it.
fn recorded(old: Record, cell: Cell, quanta: i32) -> Record {
    let speed = select(0.0, length(cell.velocity), cell.depth >= SPEED_DEPTH);
    let has_arrived = old.arrival == 0u && max(cell.quanta, quanta) > grid.wet_depth;
    let share = saturate(f32(grid.wet_depth - cell.quanta) / f32(max(quanta - cell.quanta, 1)));
    let arrival = clock.start + u32(i32(share * f32(i32(clock.end - clock.start)))) + 1u;
    return Record(
        max(old.quanta, cell.quanta),
        pack2x16float(max(unpack2x16float(old.speeds), min(speed * vec2f(1.0, cell.depth), vec2f(6e4)))),
        select(old.arrival, arrival, has_arrived),
    );
}

// Says whether the cell must be stepped again.
fn update_cell(origin: vec2i, local: vec2i, seconds: f32) -> bool {
    let at = origin + local;
    let site = load_site(sites, at);
    if !site.is_inside {
        return false;
    }
    let cell = load_cell(state, at);
    let terraces = load_storage(site);
    let across = u32(local.y * (TILE + 1) + local.x);
    let down = FACES + u32(local.x * (TILE + 1) + local.y);
    let west = transfers[across];
    let east = transfers[across + 1u];
    let north = transfers[down];
    let south = transfers[down + 1u];

    // Volumes, as quanta of depth over the whole cell. Rain falls on all its ground, and soaks into what is wet.
    let bed = cell.surface - cell.quanta;
    var held = cell.quanta;
    if !is_flat(terraces) {
        held -= displaced[site.details / 4u];
    }
    let flowed = held + west.quanta - east.quanta + north.quanta - south.quanta;
    let sources = inflow(site);
    var rain = controls[RAIN];
    let wet = wet_share(terraces, cell.depth);
    let soaking = f32(controls[INFILTRATION]) + site.infiltration * seconds / grid.quantum;
    let second_dither = fract(f32(clock.step % 4096u) * 0.75487767);
    if !is_flat(terraces) {
        rain = i32(f32(rain) * dot(terraces.shares, vec4f(1.0)) + second_dither);
    }
    let added = min(rain + max(sources, 0), max(CEILING - bed - flowed, 0));
    let lost = min(i32(min(soaking * wet + second_dither * 0.999, MOST_FROM_SEA)) + max(-sources, 0), flowed + added);
    let volume = flowed + added - lost;
    var quanta = volume;
    if !is_flat(terraces) {
        // A level that is given at time 0 stays exact while nothing moves.
        let depth = depth_holding(terraces, f32(volume) * grid.quantum) / grid.quantum;
        quanta = select(i32(min(depth, f32(CEILING - bed))), cell.quanta, volume == held);
        displaced[site.details / 4u] = quanta - volume;
    }

    // Water comes in at rest, and leaves with the velocity that it has.
    let own = slot(local);
    let slope = 2.0 * vec2f(offsets[2u * own].x, offsets[2u * own + 1u].x) / grid.cell_size;
    var driven = vec2f(mean_depth(terraces, middles[own].depth));
    if HAS_SUBGRID {
        // The slope drives only the water that can pass the faces, and not a whole pool between two narrows.
        let entering = min(driven, vec2f(west.areas.y, north.areas.y));
        driven = 0.5 * (entering + min(driven, vec2f(east.areas.x, south.areas.x)));
    }
    let momentum = mean_depth(terraces, cell.depth) * cell.velocity - seconds * GRAVITY * driven * slope + vec2f(
        west.momentum.y - east.momentum.x + north.along - south.along,
        north.momentum.y - south.momentum.x + west.along - east.along,
    );
    let depth = f32(quanta) * grid.quantum;
    let unslowed = momentum / max(f32(flowed + added) * grid.quantum, DRY_DEPTH * wet);
    // Between two walls it has nowhere to go, but a channel may run aslant within the cell.
    let openings = vec2f(dot(west.widths + east.widths, vec2f(1.0)), dot(north.widths + south.widths, vec2f(1.0)));
    let is_shut = (openings <= vec2f(0.0)) | vec2(depth < DRY_DEPTH);
    let free = select(clamp(unslowed, vec2f(-TOP_SPEED), vec2f(TOP_SPEED)), vec2f(0.0), is_shut);
    let aslant = abs(free.yx) * f32(!is_flat(terraces));
    let bounded = select(free, clamp(unslowed, -aslant, aslant), is_shut);
    let velocity = slowed(bounded, friction(terraces, site.drag, depth), seconds);
    textureStore(next_state, at, vec4u(u32(quanta), u32(bed + quanta), bitcast<vec2u>(velocity)));

    if (cell.quanta | quanta) != 0 {
        records[cell_index(at)] = recorded(records[cell_index(at)], cell, quanta);
    }
    enter(origin, ADDED, u32(added));
    enter(origin, LOST, u32(lost));

    var narrowing = 1.0;
    if HAS_SUBGRID {
        // A cell whose faces are large for the water in it responds faster, as if it were that much smaller.
        let widths = vec4f(west.widths.y, east.widths.x, north.widths.y, south.widths.x) / wet;
        let areas = min(vec4f(west.areas.y, east.areas.x, north.areas.y, south.areas.x), vec4f(cell.depth));
        let ratios = max(widths, sign(widths) * areas / max(mean_depth(terraces, cell.depth), TINY));
        let largest = max(max(ratios.x, ratios.y), max(ratios.z, ratios.w));
        narrowing = max(1.0, max(0.25 * dot(ratios, vec4f(1.0)), 0.7 * largest));
    }
    let rates = (abs(velocity) + sqrt(GRAVITY * depth)) / grid.cell_size;
    note_speed(max(rates.x, rates.y) * narrowing);

    // Dry ground and level water sleep, unless something outside the flow may act on them.
    let is_moving = (volume != held) | any(abs(velocity) + abs(cell.velocity) > vec2f(0.0));
    let is_soaking = (clock.start < grid.rain_end) | ((volume > 0) & (grid.soaks != 0u));
    return is_moving | is_soaking | site.is_forced;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = clock.step;
    let seconds = clock.seconds;
    if thread == 0u {
        listed = NO_TILE;
        if list_place(group) < clock.tiles {
            listed = lists[list_start(number) + list_place(group)];
        }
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
        predict_cell(origin, index, seconds);
    }
    workgroupBarrier();
    for (var index = thread; index < 2u * FACES; index += THREADS) {
        cross_face(origin, index, seconds, clock.dither);
    }
    workgroupBarrier();
    let local = vec2i(i32(thread) % TILE, i32(thread) / TILE);
    if update_cell(origin, local, seconds) {
        // This tile, and those that are within a cell of the change.
        let near = vec2u(local == vec2i(0)) | vec2u(2u) | (vec2u(local == vec2i(TILE - 1)) * 4u);
        atomicOr(&waking, near.x * ((near.y & 1u) + (near.y & 2u) * 4u + (near.y & 4u) * 16u));
    }
    workgroupBarrier();

    if thread == 0u && atomicLoad(&fastest) > atomicLoad(&clock.fastest) {
        atomicMax(&clock.fastest, atomicLoad(&fastest));
    }
    // The next list's order varies from run to run, and nothing depends on it.
    let other = tile + vec2i(i32(thread) % 3, i32(thread) / 3) - 1;
    let is_woken = thread < 9u && ((atomicLoad(&waking) >> thread) & 1u) != 0u;
    if is_woken && all(other >= vec2i(0)) && all(other < grid.size / TILE) {
        if atomicExchange(&stamps[tile_index(other)], number + 1u) != number + 1u {
            lists[list_start(number + 1u) + atomicAdd(&clock.scheduled, 1u)] = pack_tile(other);
        }
    }
}
