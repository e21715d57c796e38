// What the current carries, for the picture alone: foam, mud and floating things. None of it acts on the water.
// The file that imports this defines `fn water_at(at: vec2i) -> Water`.

#import flow/lib/grid
#import flow/lib/drift
#import flow/lib/tracers

// Foam and mud, each from 0 to 1.
var tracers: texture_2d<f32>;
var sites: texture_2d<u32>;
var<storage> draughts: array<f32>;

fn water_of(cell: Cell) -> Water {
    let bed = grid.datum + f32(cell.surface - cell.quanta) * grid.quantum;
    return Water(bed, cell.depth, cell.velocity, cell.quanta == BEYOND_OPEN_EDGE);
}

// A hull takes up the current's speed and spin in about this time.
const HULL_LAG = 2.0; // s
// It floats free above the second share of its draught, and is fast aground below the first.
const GROUNDING = vec2f(0.7, 1.1);
// A drifting hull swings broadside to the current, by about a radian in this distance.
const SWING_DISTANCE = 60.0; // m

// Dry cells have no say, or water would run clear along every bank and wall.
fn tracers_from(at: vec2i, cells: vec2f) -> vec2f {
    var sum = vec3f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let offset = vec2i(corner & 1, corner >> 1u);
        let cell = clamp(at + vec2i(floor(cells)) + offset, vec2i(0), grid.size - 1);
        let shares = mix(1.0 - fract(cells), fract(cells), vec2f(offset));
        let weight = shares.x * shares.y * saturate(water_at(cell).depth / FOAMING_DEPTH.y);
        sum += vec3f(textureLoad(tracers, cell, 0).xy, 1.0) * weight;
    }
    return sum.xy / max(sum.z, 1e-9);
}

// Beyond an open edge the water goes on as it is, and so raises no foam there.
fn beside(here: Water, at: vec2i) -> Water {
    let water = water_at(at);
    if water.is_beyond_open_edge {
        return here;
    }
    return water;
}

fn cross_at(at: vec2i) -> Cross {
    let east = vec2i(1, 0);
    let south = vec2i(0, 1);
    let here = water_at(at);
    return Cross(
        here, beside(here, at - east), beside(here, at + east), beside(here, at - south), beside(here, at + south),
    );
}

// A cell's foam and mud, `seconds` after those in `tracers`: taken from upstream (Stam 1999), then made and lost.
fn carried_tracers(at: vec2i, water: Cross, seconds: f32) -> vec2f {
    let here = water.here;
    let cells = here.velocity * seconds / grid.cell_size;
    let old = tracers_from(at, -cells);

    let left = aged_foam(old.x, seconds);
    let crossed = length(cells) + wave_speed(here) * seconds / grid.cell_size.x;
    let foam = left + max(breaking(water) - left, 0.0) * approach(crossed / FOAMING_CELLS);

    let depth = max(here.depth, FOAMING_DEPTH.x);
    let friction_speed = friction_speed_of(length(here.velocity), depth, load_site(sites, at).drag);
    let held = held_mud(friction_speed);
    let pace = select(SETTLING_SPEED, MIXING * friction_speed, held > old.y);
    let mud = mix(old.y, held, approach(pace * seconds / depth));
    return select(vec2f(0.0), vec2f(foam, mud), here.depth > 0.0);
}

// The water between cells, and how fast it turns clockwise. Its surface and velocity are those of the wet cells.
struct Berth {
    depth: f32,
    bed: f32,
    surface: f32,
    velocity: vec2f,
    spin: f32,
}

fn berth_at(place: vec2f) -> Berth {
    let inner = clamp((place - grid.corner) / grid.cell_size - 0.5, vec2f(0.0), vec2f(grid.inner_size - 1));
    let first = vec2i(floor(inner)) + MARGIN;
    var sum = Berth();
    for (var corner = 0; corner < 4; corner++) {
        let offset = vec2i(corner & 1, corner >> 1u);
        let water = water_at(first + offset);
        let shares = mix(1.0 - fract(inner), fract(inner), vec2f(offset));
        let depth = shares.x * shares.y * water.depth;
        let gradient = (2.0 * vec2f(offset) - 1.0) * shares.yx / grid.cell_size;
        sum.depth += depth;
        sum.bed += shares.x * shares.y * water.bed;
        sum.surface += depth * (water.bed + water.depth);
        sum.velocity += depth * water.velocity;
        sum.spin += 0.5 * (gradient.x * water.velocity.y - gradient.y * water.velocity.x);
    }
    let weight = max(sum.depth, 1e-9);
    let surface = select(sum.bed, sum.surface / weight, sum.depth > 1e-9);
    return Berth(sum.depth, sum.bed, surface, sum.velocity / weight, sum.spin);
}

// A drifter `seconds` on, by the midpoint rule.
fn drifted(old: Drift, draught: f32, seconds: f32) -> Drift {
    let midway = berth_at(old.position.xz + 0.5 * seconds * old.velocity);
    let afloat = ramp_over(GROUNDING, midway.depth / draught);
    let grip = approach(seconds / HULL_LAG);
    let velocity = mix(old.velocity, afloat * midway.velocity, grip);
    let ahead = vec2f(sin(old.heading), -cos(old.heading));
    let current = midway.velocity;
    let swing = -2.0 * dot(ahead, current) * (ahead.x * current.y - ahead.y * current.x) / max(length(current), 1e-6);
    let spin = mix(old.spin, afloat * (midway.spin + swing / SWING_DISTANCE), grip);

    let far_corner = grid.corner + vec2f(grid.inner_size) * grid.cell_size;
    let is_on_grid = all(old.position.xz >= grid.corner) && all(old.position.xz <= far_corner);
    let moved = clamp(old.position.xz + 0.5 * seconds * afloat * (old.velocity + velocity), grid.corner, far_corner);
    let place = select(old.position.xz, moved, is_on_grid);
    let berth = berth_at(place);
    let position = vec3f(place.x, max(berth.surface, berth.bed + draught), place.y);
    let heading = old.heading + 0.5 * seconds * (old.spin + spin);
    return Drift(position, heading, velocity, 1.0 - ramp_over(GROUNDING, berth.depth / draught), spin);
}
