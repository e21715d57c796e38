// The three parts of a step: predicting a cell, finding what crosses a face, and updating a cell.

#import flow/lib/edges

// Whether any edge is not a wall.
override HAS_EDGES: bool;
// Whether any cell may have a source, a culvert or a meter.
override HAS_LISTS: bool;
// Whether the cells differ in anything but their ground and their water. If not, `sites` is not read.
override HAS_SITES: bool;
// Whether this pass takes the plain tiles, or the others.
override IS_PLAIN: bool;

// Quanta that have been added to a tile, lost from it, and returned to it over an open edge: the low and high words.
struct Balance {
    words: array<atomic<u32>, 6>,
}

var<storage, read_write> clock: Clock;
// The controls' values, the meters' counts, and the lists that `inflow` reads.
var<storage, read_write> controls: array<i32>;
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
// Water is steady if a step changes its depth by less than this share. It may then have these Courant numbers: along
// either axis, and summed over both, which must stay under 1.
const STEADY = 7e-4;
const STEADY_COURANT = vec2f(0.6, 0.95);
const ADDED = 0u;
const LOST = 2u;
const RETURNED = 4u;

const NO_TILE = 0xffffffffu;

// What is the same for every cell. A compiler cannot tell that it stays so in memory, so it is read once.
struct Step {
    seconds: f32,
    // Two, so that rounding at a face does not follow that in a cell.
    dithers: vec2f,
    // Quanta.
    rain: i32,
    infiltration: f32,
    is_raining: bool,
    is_first: bool,
}

var<private> now: Step;

fn read_step() {
    let dithers = vec2f(clock.dither, fract(f32(clock.step % 4096u) * 0.75487767));
    let is_raining = clock.start < grid.rain_end;
    now = Step(clock.seconds, dithers, controls[RAIN], f32(controls[INFILTRATION]), is_raining, clock.step == 1u);
}

fn listed_tile(group: vec3u) -> u32 {
    let count = select(clock.tiles - clock.plain_tiles, clock.plain_tiles, IS_PLAIN);
    return select(NO_TILE, lists[list_index(clock.step, IS_PLAIN, list_place(group))], list_place(group) < count);
}

fn site_of(at: vec2i, cell: Cell) -> Site {
    if HAS_SITES {
        return load_site(sites, at);
    }
    return unpack_site(vec2u(grid.cover, u32(cell.quanta >= 0)));
}

// A cell's allowances are negative if it is outside the data.
fn predicted(cell: Cell, around: array<Cell, 4>, site: Site) -> Prediction {
    var next = predict(cell, around, site, now.seconds);
    let left = select(1.0, 1.0 - CULVERT_SHARE, site.is_mouth);
    next.allowances = select(vec4f(-1.0), next.allowances * left, site.is_inside);
    return next;
}

// The dam that still stands, and each breach in it.
fn flux_past(before: Water, after: Water, standing: Section, first_gate: u32, spacing: f32, seconds: f32) -> Flux {
    var sum = Flux();
    var left = 1.0;
    var next = first_gate;
    var crest = GROUND_CREST;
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
            crest = Crest(gate.facing, gate.is_wall);
            next = gate.next;
        }
        let part = flux_between(before, after, section, crest, spacing, seconds);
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

fn enter(origin: vec2i, account: u32, quanta: u32) {
    let tile = tile_index(origin / TILE);
    if quanta > 0u && atomicAdd(&balances[tile].words[account], quanta) > ~quanta {
        atomicAdd(&balances[tile].words[account + 1u], 1u);
    }
}

// The face after a cell along an axis, with the water on its two sides.
struct Face {
    site: Site,
    axis: u32,
    before: Water,
    after: Water,
    allowances: vec2f,
    // Whether the cell before and the cell after are the caller's to update.
    is_own: vec2<bool>,
}

// The most cells that any wave seen by this invocation crosses in a second.
var<private> fastest_here: f32;
// The quanta that it has added and taken away.
var<private> gained: vec2u;

// Only one invocation may ask for a face at the data's edge, as it keeps that edge's account.
fn crossed(face: Face, origin: vec2i) -> Transfer {
    let seconds = now.seconds;
    let is_outside = face.allowances < vec2f(0.0);
    if max(face.before.depth, face.after.depth) == 0.0 && !(HAS_EDGES && any(is_outside)) {
        return Transfer();
    }
    let spacing = select(grid.cell_size.x, grid.cell_size.y, face.axis == 1u);
    let section = load_section(face.site, face.axis);
    var link = 0u;
    if HAS_SUBGRID || HAS_EDGES {
        let links = load_links(face.site).faces;
        link = select(links.x, links.y, face.axis == 1u);
    }
    var flux = Flux();
    if !any(is_outside) {
        if HAS_SUBGRID {
            flux = flux_past(face.before, face.after, section, link, spacing, seconds);
        } else {
            flux = flux_between(face.before, face.after, section, GROUND_CREST, spacing, seconds);
        }
    }
    let is_edge = HAS_EDGES && link != 0u && any(is_outside & face.is_own.yx);
    let outward = select(1.0, -1.0, is_outside.x);
    var allowed = max(face.allowances, vec2f(0.0));
    if is_edge {
        var inner = face.before;
        if is_outside.x {
            inner = face.after;
        }
        inner.velocity.x *= outward;
        let edge = edges[link];
        let out = flux_out(inner, section, edge, controls[SEA], spacing, seconds);
        flux = out.flux;
        flux.discharge *= outward;
        allowed = select(allowed, vec2f(select(edge.spilled, MOST_FROM_SEA, edge.beyond < SLOPE)), is_outside);
        fastest_here = max(fastest_here, out.speed / spacing);
    }
    let courant = seconds * select(grid.per_metre.x, grid.per_metre.y, face.axis == 1u);
    let result = transfer(flux, face.before, face.after, allowed, courant, now.dithers.x);
    if is_edge {
        let left = i32(outward) * result.quanta;
        edges[link].spilled += f32(left);
        enter(origin, select(select(ADDED, RETURNED, edges[link].beyond >= SLOPE), LOST, left > 0), u32(abs(left)));
    }
    return result;
}

// The kinds of entry in a cell's list. Each entry is a place in `controls`, the place of the next entry, and its kind.
const SOURCE = 0;
const METER = 1;
const MOUTH = 2;

// What sources give a cell, and what culverts do. If it has a meter, that notes the quanta that have crossed its faces.
fn inflow(site: Site, crossed: vec4i) -> vec2i {
    var sum = vec2i(0);
    if HAS_LISTS && site.is_forced {
        for (var entry = load_links(site).sources; entry != 0u; entry = u32(controls[entry + 1u])) {
            let place = controls[entry];
            if controls[entry + 2u] == METER {
                for (var side = 0; side < 4; side++) {
                    controls[place + side] = crossed[side];
                }
            } else if controls[entry + 2u] == MOUTH {
                sum.y += controls[place];
            } else {
                sum.x = clamp(sum.x + controls[place], -0x8000000, 0x8000000);
            }
        }
    }
    return sum;
}

fn speeds_of(depth: f32, velocity: vec2f) -> vec2f {
    return select(0.0, length(velocity), depth >= SPEED_DEPTH) * vec2f(1.0, depth);
}

// The records take the state before the step, so they never run ahead of a picture of a moment within it.
// What is still rising is left for a later step, so few are written.
fn record(index: i32, cell: Cell, quanta: i32, velocity: vec2f) {
    if cell.quanta > quanta && cell.quanta > records[index].quanta {
        records[index].quanta = cell.quanta;
    }
    let speeds = speeds_of(cell.depth, cell.velocity);
    if any(speeds > speeds_of(f32(quanta) * grid.quantum, velocity)) {
        let known = records[index].speeds;
        let fastest = pack2x16float(max(unpack2x16float(known), min(speeds, vec2f(6e4))));
        if fastest != known {
            records[index].speeds = fastest;
        }
    }
    let was_dry = cell.quanta <= grid.wet_depth || now.is_first;
    if was_dry && max(cell.quanta, quanta) > grid.wet_depth && records[index].arrival == 0u {
        let share = saturate(f32(grid.wet_depth - cell.quanta) / f32(max(quanta - cell.quanta, 1)));
        records[index].arrival = clock.start + u32(share * f32(clock.end - clock.start)) + 1u;
    }
}

// Says whether the cell must be stepped again. Its `faces` are west, east, north and south, and `middle` is its
// predicted depth, and its surface's rise to the east and south faces.
fn updated(at: vec2i, cell: Cell, site: Site, middle: vec3f, faces: array<Transfer, 4>) -> bool {
    if !site.is_inside {
        return false;
    }
    let west = faces[0];
    let east = faces[1];
    let north = faces[2];
    let south = faces[3];
    let seconds = now.seconds;
    let crossed = vec4i(west.quanta, east.quanta, north.quanta, south.quanta);
    var rain = select(now.rain, 0, site.is_roof);
    if (cell.quanta | crossed.x | crossed.y | crossed.z | crossed.w | rain) == 0 && !site.is_forced {
        textureStore(next_state, at, vec4u(0u, u32(cell.surface), 0u, 0u));
        return now.is_raining;
    }
    let terraces = load_storage(site);

    // Volumes, as quanta of depth over the whole cell. Rain falls on all its ground, and soaks into what is wet.
    let bed = cell.surface - cell.quanta;
    var held = cell.quanta;
    if !is_flat(terraces) {
        held -= displaced[site.details / 4u];
    }
    let sources = inflow(site, crossed);
    let flowed = held + west.quanta - east.quanta + north.quanta - south.quanta + sources.y;
    let wet = wet_share(terraces, cell.depth);
    let soaking = wet * (now.infiltration + site.infiltration * seconds * grid.quanta_per_metre);
    if HAS_SUBGRID && rain > 0 {
        let catchment = load_links(site).catchment;
        rain = select(truncated(min(f32(rain) * catchment + now.dithers.y, MOST_FROM_SEA)), rain, catchment == 1.0);
    }
    let added = min(rain + max(sources.x, 0), max(CEILING - bed - flowed, 0));
    let soaked = truncated(min(soaking + now.dithers.y * 0.999, MOST_FROM_SEA));
    let lost = min(soaked + max(-sources.x, 0), flowed + added);
    let volume = flowed + added - lost;
    var quanta = volume;
    if !is_flat(terraces) {
        // A level that is given at time 0 stays exact while nothing moves.
        let depth = depth_holding(terraces, f32(volume) * grid.quantum) * grid.quanta_per_metre;
        quanta = select(truncated(min(depth, f32(CEILING - bed))), cell.quanta, volume == held);
        displaced[site.details / 4u] = quanta - volume;
    }

    // Water comes in at rest, and leaves with the velocity that it has.
    let slope = 2.0 * middle.yz * grid.per_metre;
    var driven = vec2f(mean_depth(terraces, middle.x));
    if HAS_SUBGRID {
        // The slope drives only the water that can pass the faces, and not a whole pool between two narrows.
        let entering = min(driven, vec2f(west.areas.y, north.areas.y) / CONTRACTION.x);
        driven = 0.5 * (entering + min(driven, vec2f(east.areas.x, south.areas.x) / CONTRACTION.x));
    }
    let momentum = mean_depth(terraces, cell.depth) * cell.velocity - seconds * GRAVITY * driven * slope + vec2f(
        west.momentum.y - east.momentum.x + north.along - south.along,
        north.momentum.y - south.momentum.x + west.along - east.along,
    );
    let depth = f32(quanta) * grid.quantum;
    let unslowed = momentum / max(f32(flowed + added - min(sources.y, 0)) * grid.quantum, DRY_DEPTH * wet);
    // Between two walls it has nowhere to go, but a channel may run aslant within the cell.
    let openings = vec2f(dot(west.widths + east.widths, vec2f(1.0)), dot(north.widths + south.widths, vec2f(1.0)));
    let is_shut = (openings <= vec2f(0.0)) | vec2(depth < DRY_DEPTH);
    let free = select(clamp(unslowed, vec2f(-TOP_SPEED), vec2f(TOP_SPEED)), vec2f(0.0), is_shut);
    let aslant = abs(free.yx) * f32(!is_flat(terraces));
    let bounded = select(free, clamp(unslowed, -aslant, aslant), is_shut);
    let velocity = slowed(bounded, friction(terraces, site.drag, depth), seconds);
    textureStore(next_state, at, vec4u(u32(quanta), u32(bed + quanta), bitcast<vec2u>(velocity)));

    if (cell.quanta | quanta) != 0 {
        record(cell_index(at), cell, quanta, velocity);
    }
    gained += vec2u(u32(added), u32(lost));

    var narrowing = 1.0;
    if HAS_SUBGRID {
        // A cell whose faces are large for the water in it responds faster, as if it were that much smaller.
        let widths = vec4f(west.widths.y, east.widths.x, north.widths.y, south.widths.x) / wet;
        let areas = min(vec4f(west.areas.y, east.areas.x, north.areas.y, south.areas.x), vec4f(cell.depth));
        let ratios = max(widths, sign(widths) * areas / max(mean_depth(terraces, cell.depth), TINY));
        let largest = max(max(ratios.x, ratios.y), max(ratios.z, ratios.w));
        narrowing = max(1.0, max(0.25 * dot(ratios, vec4f(1.0)), LARGEST_FACE * largest));
    }
    let rates = (abs(velocity) + sqrt(GRAVITY * depth)) * grid.per_metre;
    let rate = max(rates.x, rates.y) * narrowing;
    // The usual step is short enough to follow a change. Steady water needs only a stable one, and if it begins to
    // oscillate it is steady no more.
    let is_steady = abs(depth - cell.depth) < STEADY * depth && narrowing == 1.0;
    let stable = max(rate * (COURANT / STEADY_COURANT.x), (rates.x + rates.y) * (COURANT / STEADY_COURANT.y));
    fastest_here = max(fastest_here, select(rate, stable, is_steady));

    // Dry ground and level water sleep, unless something outside the flow may act on them.
    let is_moving = (volume != held) | any(abs(velocity) + abs(cell.velocity) > vec2f(0.0));
    let is_soaking = now.is_raining | ((volume > 0) & (grid.soaks != 0u));
    return is_moving | is_soaking | site.is_forced;
}

// Lists for the next step those of the nine tiles around and with this one that have their bit set. The list's order
// varies from run to run, and nothing depends on it.
fn wake(tile: vec2i, bits: u32) {
    let step = clock.step + 1u;
    for (var left = bits; left != 0u; left &= left - 1u) {
        let bit = i32(firstTrailingBit(left));
        let other = clamp(tile + vec2i(bit % 3, bit / 3) - 1, vec2i(0), grid.size / TILE - 1);
        if atomicLoad(&stamps[tile_index(other)]) != step && atomicExchange(&stamps[tile_index(other)], step) != step {
            if load_site(sites, other * TILE).is_in_plain_tile {
                lists[list_index(step, true, atomicAdd(&clock.scheduled_plain, 1u))] = pack_tile(other);
            } else {
                lists[list_index(step, false, atomicAdd(&clock.scheduled, 1u))] = pack_tile(other);
            }
        }
    }
}

// The bits of a cell's own tile, and of those that are within a cell of it.
fn tiles_near(local: vec2i) -> u32 {
    let near = vec2u(local == vec2i(0)) | vec2u(2u) | (vec2u(local == vec2i(TILE - 1)) * 4u);
    return near.x * ((near.y & 1u) + (near.y & 2u) * 4u + (near.y & 4u) * 16u);
}

fn enter_gains(origin: vec2i) {
    enter(origin, ADDED, gained.x);
    enter(origin, LOST, gained.y);
}

// Floats that are not negative rank as their bits do, and a maximum does not depend on order.
fn note_speed(bits: u32) {
    if bits > atomicLoad(&clock.fastest) {
        atomicMax(&clock.fastest, bits);
    }
}
