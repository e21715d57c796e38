// What each culvert carries in the step under way, by inlet and outlet control as in the FHWA's Hydraulic Design of
// Highway Culverts (HDS-5, 2012), for square-edged headwalls. The step moves it from mouth to mouth.

#import flow/lib/terraces

struct Culvert {
    // Width and height, in metres.
    size: vec2f,
    // The heights of its two floors.
    inverts: vec2i,
    // Where each mouth's cells begin in `mouths`, and where the second's end.
    cells: vec3u,
    is_round: u32,
    length: f32,
    roughness: f32,
}

struct MouthCell {
    cell: vec2i,
    // Of its water, as several culverts may draw on it.
    share: f32,
    // In `controls`, of the quanta that it gains.
    place: u32,
}

var<storage, read_write> clock: Clock;
var<storage, read_write> controls: array<i32>;
var<storage> culverts: array<Culvert>;
var<storage> mouths: array<MouthCell>;
var sites: texture_2d<u32>;
var state: texture_2d<u32>;

const ENTRANCE_LOSS = 0.5;
// HDS-5's K, M, c and Y, for a box and for a pipe.
const BOX_INLET = vec4f(0.061, 0.75, 0.04, 0.8);
const PIPE_INLET = vec4f(0.0098, 2.0, 0.0398, 0.67);
// Its equations are in feet. The inlet is free up to the first intensity of discharge, and submerged from the second.
const FROM_METRES = 1.811;
const SUBMERGING = vec2f(3.5, 4.0);
// A step evens out no more than this share of the two levels' difference, or they would oscillate.
const LEVELLING = 0.5;
const MOST_QUANTA = 134217728.0;

// The wet area and its hydraulic radius.
fn wetted(culvert: Culvert, depth: f32) -> vec2f {
    let size = culvert.size;
    let filled = clamp(depth / size.y, 1e-3, 1.0);
    let angle = 2.0 * acos(1.0 - 2.0 * filled);
    let pipe = vec2f(square(size.y) / 8.0 * (angle - sin(angle)), 0.5 * angle * size.y);
    let box = vec2f(size.x * size.y * filled, size.x * (1.0 + ramp(0.9, 1.0, filled)) + 2.0 * size.y * filled);
    let shape = select(box, pipe, culvert.is_round != 0u);
    return vec2f(shape.x, shape.x / shape.y);
}

// A pipe's is within 2% by this rule, and the head is not sensitive to it.
fn critical_depth(culvert: Culvert, discharge: f32) -> f32 {
    let squared = discharge * discharge / (GRAVITY * culvert.size.x);
    let depth = select(pow(squared / culvert.size.x, 1.0 / 3.0), sqrt(sqrt(squared)), culvert.is_round != 0u);
    return min(depth, culvert.size.y);
}

fn velocity_head(discharge: f32, area: f32) -> f32 {
    return square(discharge / area) / (2.0 * GRAVITY);
}

// The head over the inlet's floor that a discharge needs. `head` is that which there is, `tailwater` is over the
// outlet's floor, and that lies `fall` under the inlet's.
fn head_needed(culvert: Culvert, discharge: f32, head: f32, tailwater: f32, fall: f32) -> f32 {
    let height = culvert.size.y;
    let critical = critical_depth(culvert, discharge);
    let inlet = select(BOX_INLET, PIPE_INLET, culvert.is_round != 0u);
    let intensity = FROM_METRES * discharge / (wetted(culvert, height).x * sqrt(height));
    let least_energy = critical + velocity_head(discharge, wetted(culvert, critical).x);
    let free = least_energy / height + inlet.x * pow(intensity, inlet.y);
    let submerged = inlet.z * intensity * intensity + inlet.w;
    let slope = clamp(fall / culvert.length, -0.3, 0.3) * saturate(intensity);
    let at_inlet = height * (mix(free, submerged, ramp_over(SUBMERGING, intensity)) - 0.5 * slope);

    let outlet = max(tailwater, critical);
    let barrel = wetted(culvert, 0.5 * (min(outlet, height) + max(head, outlet - fall)));
    let friction = 2.0 * GRAVITY * square(culvert.roughness) * culvert.length / pow(barrel.y, 4.0 / 3.0);
    let losses = (ENTRANCE_LOSS + friction) * velocity_head(discharge, barrel.x);
    return max(at_inlet, outlet - fall + velocity_head(discharge, wetted(culvert, outlet).x) + losses);
}

// Cubic metres a second, by bisection.
fn discharge(culvert: Culvert, head: f32, tailwater: f32, fall: f32) -> f32 {
    var low = 0.0;
    var span = culvert.size.x * min(head, culvert.size.y) * sqrt(2.0 * GRAVITY * head) * 1.5;
    for (var halving = 0; halving < 16; halving++) {
        span *= 0.5;
        low += select(0.0, span, head_needed(culvert, low + span, head, tailwater, fall) <= head);
    }
    return low;
}

// Water over a mouth's floor.
struct Pool {
    // In metres over one cell's area.
    volume: f32,
    // Metres over that floor.
    level: f32,
    // In cells.
    area: f32,
}

fn pool_in(mouth: MouthCell, invert: i32) -> Pool {
    let cell = load_cell(state, mouth.cell);
    let terraces = load_storage(load_site(sites, mouth.cell));
    let level = f32(cell.surface - invert) * grid.quantum;
    let volume = max(mean_depth(terraces, cell.depth) - mean_depth(terraces, max(cell.depth - level, 0.0)), 0.0);
    return Pool(mouth.share * volume, level, mouth.share * wet_share(terraces, cell.depth));
}

fn pool(cells: vec2u, invert: i32) -> Pool {
    var sum = Pool();
    for (var index = cells.x; index < cells.y; index++) {
        let own = pool_in(mouths[index], invert);
        sum.volume += own.volume;
        sum.level += own.volume * own.level;
        sum.area += select(0.0, own.area, own.volume > 0.0 || index == cells.x);
    }
    return Pool(sum.volume, sum.level / max(sum.volume, 1e-20), sum.area);
}

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= grid.culverts {
        return;
    }
    let culvert = culverts[id.x];
    let first = pool(culvert.cells.xy, culvert.inverts.x);
    let second = pool(culvert.cells.yz, culvert.inverts.y);
    let drop = f32(culvert.inverts.x - culvert.inverts.y) * grid.quantum;
    // From here on, x is the inlet and y is the outlet.
    let is_back = second.level > first.level + drop;
    let levels = select(vec2f(first.level, second.level), vec2f(second.level, first.level), is_back);
    let volumes = select(vec2f(first.volume, second.volume), vec2f(second.volume, first.volume), is_back);
    let inverts = select(culvert.inverts, culvert.inverts.yx, is_back);
    let inlet = select(culvert.cells.xy, culvert.cells.yz, is_back);
    let outlet = select(culvert.cells.yz, culvert.cells.xy, is_back);
    let fall = select(drop, -drop, is_back);

    var taken = 0.0;
    if levels.x > DRY_DEPTH {
        let wanted = discharge(culvert, levels.x, levels.y, fall) * clock.seconds * grid.per_metre.x * grid.per_metre.y;
        let levelling = (levels.x + fall - levels.y) * first.area * second.area / (first.area + second.area);
        let metres = min(min(wanted, LEVELLING * levelling), MOST_QUANTA * grid.quantum);
        taken = clamp(metres / volumes.x, 0.0, CULVERT_SHARE);
    }
    var carried = 0;
    for (var index = inlet.x; index < inlet.y; index++) {
        let held = pool_in(mouths[index], inverts.x).volume * grid.quanta_per_metre;
        let quanta = i32(min(taken * held + clock.dither, CULVERT_SHARE * held));
        controls[mouths[index].place] = -quanta;
        carried += quanta;
    }
    // The outlet's own cell has what the others leave.
    var left = carried;
    for (var index = outlet.x + 1u; index < outlet.y; index++) {
        let share = pool_in(mouths[index], inverts.y).volume / max(volumes.y, 1e-20);
        let quanta = min(i32(f32(carried) * share), left);
        controls[mouths[index].place] = quanta;
        left -= quanta;
    }
    controls[mouths[outlet.x].place] = left;
}
