// One time step of the tiles that are awake. An invocation walks down one column of a tile, so each row hands its
// cells, its prediction and its southern transfer on to the next.

#import flow/lib/scheme

// Quanta that have come and gone in a tile, as the low and high words of each.
struct Ledger {
    words: array<atomic<u32>, 4>,
}

var<storage, read_write> clock: Clock;
var<storage> controls: array<i32>;
var<storage, read_write> lists: array<u32>;
// For each tile, the last step that it was listed for.
var<storage, read_write> stamps: array<atomic<u32>>;
var<storage, read_write> ledgers: array<Ledger>;
var<storage, read_write> records: array<Record>;
var sites: texture_2d<u32>;
var state: texture_2d<u32>;
var next_state: texture_storage_2d<rgba32uint, write>;

// Sources and rain fill no higher than this, which leaves waves room below the largest integer.
const CEILING = 0x70000000;
// Faster than any flood. It keeps every number finite where the equations have long lost their meaning.
const TOP_SPEED = 300.0; // m/s
const ADDED = 0u;
const LOST = 2u;

const EAST = vec2i(1, 0);
const SOUTH = vec2i(0, 1);

// What is the same for every cell in a step.
struct Step {
    start: u32,
    end: u32,
    seconds: f32,
    dither: f32,
    sea_level: i32,
    rain: i32,
    infiltration: i32,
}

struct Faces {
    west: Transfer,
    east: Transfer,
    north: Transfer,
    south: Transfer,
}

struct Outcome {
    quanta: i32,
    velocity: vec2f,
    added: i32,
    lost: i32,
}

fn cell_at(at: vec2i) -> Cell {
    return load_cell(state, at);
}

fn control(index: u32) -> i32 {
    if index == 0u {
        return 0;
    }
    return controls[index];
}

fn update(cell: Cell, middle: Profile, faces: Faces, site: Site, step: Step) -> Outcome {
    let bed = cell.surface - cell.quanta;
    let flowed = cell.quanta + faces.west.quanta - faces.east.quanta + faces.north.quanta - faces.south.quanta;
    let inflow = control(select(0u, site.role, site.role >= FIRST_FORCED));
    let added = min(step.rain + max(inflow, 0), max(CEILING - bed - flowed, 0));
    let lost = min(step.infiltration + max(-inflow, 0), flowed + added);
    let quanta = flowed + added - lost;

    // Water comes in at rest, and leaves with the velocity that it has.
    let slope = 2.0 * vec2f(middle.to_east.x, middle.to_south.x) / grid.cell_size;
    let momentum = cell.depth * cell.velocity - step.seconds * GRAVITY * middle.depth * slope + vec2f(
        faces.west.after - faces.east.before + faces.north.along - faces.south.along,
        faces.north.after - faces.south.before + faces.west.along - faces.east.along,
    );
    let depth = f32(quanta) * grid.quantum;
    let unslowed = momentum / max(f32(flowed + added) * grid.quantum, DRY_DEPTH);
    // Between two walls it has nowhere to go.
    let is_dry = depth < DRY_DEPTH;
    let is_held = vec2(
        is_dry | (faces.west.is_shut & faces.east.is_shut),
        is_dry | (faces.north.is_shut & faces.south.is_shut),
    );
    let bounded = select(clamp(unslowed, vec2f(-TOP_SPEED), vec2f(TOP_SPEED)), vec2f(0.0), is_held);
    let velocity = slowed(bounded, site.drag, depth, step.seconds);

    // A cell of the outside is put back to its level: the sea's, or empty. A sea that imposes its level moves with the
    // water that crosses its edge, up to the critical speed; one at rest lets waves out.
    let kept = select(0, max(step.sea_level - bed, 0), site.role == SEA);
    let kept_depth = max(f32(kept) * grid.quantum, DRY_DEPTH);
    let crossed = vec2f(vec2i(faces.west.quanta + faces.east.quanta, faces.north.quanta + faces.south.quanta));
    let critical = select(0.0, grid.sea_drive * sqrt(GRAVITY * kept_depth), kept_depth > DRY_DEPTH);
    let current = crossed * grid.cell_size * (grid.quantum / (step.seconds * kept_depth));
    let inside = is_inside(site);
    return Outcome(
        select(kept, quanta, inside),
        select(clamp(current, vec2f(-critical), vec2f(critical)), velocity, inside),
        select(max(cell.quanta - flowed, 0), added, inside),
        select(max(flowed - cell.quanta, 0), lost, inside),
    );
}

// The records take the state before the step, so they never run ahead of a picture of a moment within it.
fn record(at: vec2i, cell: Cell, quanta: i32, step: Step) {
    if (cell.quanta | quanta) == 0 {
        return;
    }
    let index = cell_index(at);
    let old = records[index];
    let speed = select(0.0, length(cell.velocity), cell.depth >= SPEED_DEPTH);
    let has_arrived = old.arrival == 0u && max(cell.quanta, quanta) > grid.wet_depth;
    if cell.quanta > old.quanta || speed > old.speed || has_arrived {
        let share = saturate(f32(grid.wet_depth - cell.quanta) / f32(max(quanta - cell.quanta, 1)));
        let arrival = step.start + u32(i32(share * f32(i32(step.end - step.start)))) + 1u;
        let new_arrival = select(old.arrival, arrival, has_arrived);
        records[index] = Record(max(old.quanta, cell.quanta), max(old.speed, speed), new_arrival);
    }
}

fn enter(tile: u32, account: u32, quanta: u32) {
    if quanta > 0u && atomicAdd(&ledgers[tile].words[account], quanta) > ~quanta {
        atomicAdd(&ledgers[tile].words[account + 1u], 1u);
    }
}

// Lists for the next step each tile within a cell of the column's changes: a bit for each row. The list's order varies
// from run to run, and nothing depends on it.
fn wake(tile: vec2i, column: i32, changes: u32, step: u32) {
    let first = max(tile - vec2i(i32(column == 0), i32(changes & 1u)), vec2i(0));
    let last = min(tile + vec2i(i32(column == TILE - 1), i32(changes >> u32(TILE - 1))), grid.size / TILE - 1);
    for (var row = first.y; row <= last.y; row++) {
        for (var across = first.x; across <= last.x; across++) {
            let index = tile_index(vec2i(across, row));
            if atomicLoad(&stamps[index]) != step && atomicExchange(&stamps[index], step) != step {
                lists[list_start(step) + atomicAdd(&clock.scheduled, 1u)] = pack_tile(vec2i(across, row));
            }
        }
    }
}

@compute @workgroup_size(TILE, TILES_PER_GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let number = clock.step;
    let step = Step(
        clock.start, clock.end, clock.seconds, clock.dither, controls[SEA], controls[RAIN], controls[INFILTRATION],
    );
    let place = list_place(group, local);
    if place >= clock.tiles {
        return;
    }
    let tile = unpack_tile(lists[list_start(number) + place]);
    var at = tile * TILE + vec2i(i32(local.x), 0);

    var north_west = cell_at(at - SOUTH - EAST);
    var north_east = cell_at(at - SOUTH + EAST);
    var west = cell_at(at - EAST);
    var east = cell_at(at + EAST);
    var cell = cell_at(at);
    var south = cell_at(at + SOUTH);
    var site = load_site(sites, at);
    let north = cell_at(at - SOUTH);
    let north_site = load_site(sites, at - SOUTH);
    let above = predict(north, north_west, north_east, cell_at(at - 2 * SOUTH), cell, north_site.drag, step.seconds);
    var middle = predict(cell, west, east, north, south, site.drag, step.seconds);
    var from_north = southward(above, middle, control(north_site.gates.y), step.seconds, step.dither);

    var changes = 0u;
    var fastest = vec2f(0.0);
    var added = 0u;
    var lost = 0u;
    for (var row = 0u; row < u32(TILE); row++) {
        let south_west = cell_at(at + SOUTH - EAST);
        let south_east = cell_at(at + SOUTH + EAST);
        let far_south = cell_at(at + 2 * SOUTH);
        let west_site = load_site(sites, at - EAST);
        let east_site = load_site(sites, at + EAST);
        let south_site = load_site(sites, at + SOUTH);
        let left = predict(west, cell_at(at - 2 * EAST), cell, north_west, south_west, west_site.drag, step.seconds);
        let right = predict(east, cell, cell_at(at + 2 * EAST), north_east, south_east, east_site.drag, step.seconds);
        let below = predict(south, south_west, south_east, cell, far_south, south_site.drag, step.seconds);
        let faces = Faces(
            eastward(left, middle, control(west_site.gates.x), step.seconds, step.dither),
            eastward(middle, right, control(site.gates.x), step.seconds, step.dither),
            from_north,
            southward(middle, below, control(site.gates.y), step.seconds, step.dither),
        );

        let next = update(cell, middle, faces, site, step);
        let surface = cell.surface - cell.quanta + next.quanta;
        textureStore(next_state, at, vec4u(u32(next.quanta), u32(surface), bitcast<vec2u>(next.velocity)));
        record(at, cell, next.quanta, step);
        added += u32(next.added);
        lost += u32(next.lost);
        fastest = max(fastest, abs(next.velocity) + sqrt(GRAVITY * grid.quantum * f32(next.quanta)));

        // Dry ground and level water sleep, unless something outside the flow may act on them.
        let is_moving = (next.quanta != cell.quanta) | any(abs(next.velocity) + abs(cell.velocity) > vec2f(0.0));
        let is_forced = (site.role >= SEA) | (max(site.gates.x, site.gates.y) >= FIRST_FORCED);
        let is_soaking = (step.start < grid.rain_end) | ((next.quanta > 0) & (grid.soaks != 0u));
        changes |= u32(is_moving | is_forced | (is_soaking & is_inside(site))) << row;

        at += SOUTH;
        north_west = west;
        north_east = east;
        west = south_west;
        east = south_east;
        cell = south;
        south = far_south;
        site = south_site;
        middle = below;
        from_north = faces.south;
    }

    // Floats that are not negative rank as their bits do, and a maximum does not depend on order.
    let rate = bitcast<u32>(max(fastest.x / grid.cell_size.x, fastest.y / grid.cell_size.y));
    if rate > atomicLoad(&clock.fastest) {
        atomicMax(&clock.fastest, rate);
    }
    enter(tile_index(tile), ADDED, added);
    enter(tile_index(tile), LOST, lost);
    if changes != 0u {
        wake(tile, i32(local.x), changes, number + 1u);
    }
}
