// Chooses each step's length and sets its controls on the GPU, so that steps follow each other with no read-back.

#import flow/lib/grid

struct Run {
    // No step begins at or after this tick. Where it is has no effect on any step.
    goal: u32,
    // No step passes this one, at which the user acts.
    barrier: u32,
    controls: u32,
    // The steps before this one, modulo `TRACE_STEPS`, as the CPU guessed when it bound the two states.
    phase: u32,
}

// A point of a series. Its value is a height, or the bits of a float.
struct Knot {
    tick: u32,
    value: i32,
}

// The knots of one control, which run from tick 0 to the last.
struct Series {
    first: u32,
    last: u32,
    kind: u32,
    // The rest is for a sill, whose knots give the share of its height that is left. Its earliest breach:
    breach: u32,
    // Heights: as it begins, as it ends, and after that.
    top: i32,
    floor: i32,
    last_sill: i32,
    // Whether it begins at the water's level instead, if that is higher in either of these two cells.
    follows_level: u32,
    beside: vec4i,
}

// The kinds of series besides heights: quanta a second, and sills.
const RATE = 1u;
const SILL = 2u;
// A sill's knots before its breach begins, and as it does.
const STANDING = 0x7fffffff;
const UNWORN = 1073741824.0;

var<uniform> run: Run;
var<storage, read_write> clock: Clock;
var<storage> knots: array<Knot>;
// The first sets no control: each of its knots gives the longest step from then on, and no step passes one.
var<storage> series: array<Series>;
var<storage, read_write> controls: array<i32>;
// The workgroups of each kind of tile.
var<storage, read_write> plain_groups: vec3u;
var<storage, read_write> other_groups: vec3u;
var<storage, read_write> breach_levels: array<i32>;
var state: texture_2d<u32>;

// 2^32 over the golden ratio. Its multiples fill the circle more evenly than those of any other number.
const GOLDEN = 2654435769u;
const THREADS = 32u;
// The most that a cell gains or loses in a step, so that no sum of a few overflows.
const MOST_QUANTA = 134217728.0;
// A step that is to be as short as can be follows a wave of this many cells a second.
const INSTANT = 1e30;

// The knot that begins the stretch of a series in which a tick lies.
fn knot_before(span: Series, tick: u32) -> u32 {
    var low = span.first;
    var high = span.last;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        let is_before = knots[middle].tick <= tick;
        low = select(low, middle, is_before);
        high = select(middle, high, is_before);
    }
    return low;
}

fn height_at(span: Series, tick: u32) -> i32 {
    let index = knot_before(span, tick);
    let a = knots[index];
    let b = knots[index + 1u];
    let share = f32(tick - a.tick) / f32(b.tick - a.tick);
    return select(a.value + i32(f32(b.value - a.value) * share), b.value, share >= 1.0);
}

// The exact integral of a rate between two ticks.
fn amount(span: Series, start: u32, end: u32) -> f32 {
    var sum = 0.0;
    for (var index = knot_before(span, start); index < span.last && knots[index].tick < end; index++) {
        let a = knots[index];
        let b = knots[index + 1u];
        let first = max(start, a.tick) - a.tick;
        let last = min(end, b.tick) - a.tick;
        let middle = 0.5 * (f32(first) + f32(last)) / f32(b.tick - a.tick);
        sum += mix(bitcast<f32>(a.value), bitcast<f32>(b.value), middle) * f32(last - first);
    }
    return sum * grid.tick;
}

fn begin_step() {
    let start = clock.end;
    if start >= run.goal || clock.step % TRACE_STEPS != run.phase {
        plain_groups = vec3u(0u);
        other_groups = vec3u(0u);
        clock.traced_seconds = 0.0;
        return;
    }
    let limit = knot_before(series[0], start);
    let stable = COURANT / max(bitcast<f32>(atomicExchange(&clock.fastest, 0u)), 1.0 / INSTANT);
    let ticks = max(u32(min(stable, bitcast<f32>(knots[limit].value)) / grid.tick), 1u);
    clock.start = start;
    clock.end = min(start + ticks, min(knots[limit + 1u].tick, run.barrier));
    clock.seconds = f32(clock.end - start) * grid.tick;
    if clock.step % TRACE_STEPS == 0u {
        clock.traced_seconds = f32(start - clock.traced) * grid.tick;
        clock.traced = start;
    }
    clock.step++;
    clock.dither = f32((clock.step * GOLDEN) >> 16u) / 65536.0;
    clock.plain_tiles = atomicExchange(&clock.scheduled_plain, 0u);
    clock.tiles = atomicExchange(&clock.scheduled, 0u) + clock.plain_tiles;
    clock.work += clock.tiles;
    plain_groups = groups_for(clock.plain_tiles);
    other_groups = groups_for(clock.tiles - clock.plain_tiles);
}

// It holds all through the step.
fn sill(span: Series) -> i32 {
    var top = span.top;
    if span.follows_level != 0u {
        // Sills that begin together write the same level.
        if height_at(span, clock.start) == STANDING {
            let surfaces = vec2i(load_cell(state, span.beside.xy).surface, load_cell(state, span.beside.zw).surface);
            breach_levels[span.breach] = max(surfaces.x, surfaces.y);
        }
        top = max(top, breach_levels[span.breach]);
    }
    let left = height_at(span, clock.end - (clock.end - clock.start) / 2u);
    let worn = span.floor + i32(f32(top - span.floor) * min(f32(left) / UNWORN, 1.0));
    return select(select(worn, span.last_sill, left == 0), STANDING, left == STANDING);
}

// By all of a workgroup. Says whether the step does anything.
fn advance(thread: u32) -> bool {
    if thread == 0u {
        begin_step();
    }
    storageBarrier();
    // A step that does nothing may have been given the wrong state.
    let is_taken = other_groups.x != 0u;
    for (var index = thread + SEA; index < select(0u, run.controls, is_taken); index += THREADS) {
        let span = series[index];
        if span.kind == RATE {
            let quanta = floor(amount(span, clock.start, clock.end) + clock.dither);
            controls[index] = i32(clamp(quanta, -MOST_QUANTA, MOST_QUANTA));
        } else if span.kind == SILL {
            controls[index] = sill(span);
        } else {
            controls[index] = height_at(span, clock.end - (clock.end - clock.start) / 2u);
        }
    }
    return is_taken;
}
