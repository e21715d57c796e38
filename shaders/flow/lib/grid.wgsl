// The flow's grid: what a cell stores, and the clock and tiles that every pass shares.
//
// Heights are whole numbers of a small quantum above a datum, so that rain is not lost in the rounding of a deep lake,
// volume adds up exactly, and a level lake is exactly level. Times are whole numbers of ticks.

#import lib/common

struct Grid {
    // Cells as stored: those of the terrain inside a margin, in whole tiles.
    size: vec2i,
    // Cells of the terrain.
    inner_size: vec2i,
    // Metres, and their reciprocals.
    cell_size: vec2f,
    per_metre: vec2f,
    // x and z of the terrain's north-west corner.
    corner: vec2f,
    // Metres in a quantum, their reciprocal, and the elevation of height 0.
    quantum: f32,
    quanta_per_metre: f32,
    datum: f32,
    // Seconds in a tick.
    tick: f32,
    // Quanta of depth that count as the water's arrival.
    wet_depth: i32,
    // The tick after which no more rain falls.
    rain_end: u32,
    // Whether the ground takes in water.
    soaks: u32,
    drifters: u32,
    culverts: u32,
    // A step is at most this many times shorter for the sake of narrow cells.
    most_narrowing: f32,
    // The first word of every site with data, where they are all alike.
    cover: u32,
}

var<uniform> grid: Grid;

// Thinner water than this stays where it is.
const DRY_DEPTH = 1e-5; // m
// The share of a cell that the fastest wave crosses in a step.
const COURANT = 0.45;
// Cells along a tile's side. A workgroup takes one tile.
const TILE = 8;
// Workgroups are dispatched in rows of this many, as a list may be longer than one dimension allows.
const TILES_PER_ROW = 8u;
// Cells before the terrain's first: the outside, which is never wet.
const MARGIN = 2;
// The tracers and drifters advance once in this many steps.
const TRACE_STEPS = 4u;
const LAST_TICK = 2147483648.0;
// Culverts take at most this share of a cell's water in a step, and its faces leave them that.
const CULVERT_SHARE = 0.25;

// Indices of `controls`. Later ones are the inflows of sources and the sills of breaches.
const SEA = 1u;
const RAIN = 2u;
const INFILTRATION = 3u;

struct Clock {
    // The step under way, from 1; once the run has stopped, the last one taken.
    step: u32,
    // Its span in ticks, and its length.
    start: u32,
    end: u32,
    seconds: f32,
    // From 0 to 1. Added before rounding to quanta, so that amounts too small for one step still add up.
    dither: f32,
    // The tiles in this step's list, and those in the next one's that are not plain.
    tiles: u32,
    scheduled: atomic<u32>,
    // The bits of the most cells that any wave crosses in a second.
    fastest: atomic<u32>,
    // Tiles stepped so far, modulo 2^32.
    work: u32,
    // The tick at which the tracers stand, and the seconds that this step carries them through.
    traced: u32,
    traced_seconds: f32,
    // The plain tiles in each: those far from any terrace or open edge, if they are stepped on their own.
    plain_tiles: u32,
    scheduled_plain: atomic<u32>,
}

// The most that a cell has seen before its present state.
struct Record {
    quanta: i32,
    // Two half floats: speed, and depth times speed.
    speeds: u32,
    // One more than the tick at which the water arrived; 0 until it has.
    arrival: u32,
}

// Thinner water than this sets no record of speed.
const SPEED_DEPTH = 1e-3; // m

// A cell's state.
struct Cell {
    // Of depth, over its lowest terrace.
    quanta: i32,
    // Height of the water's surface, or of the bed if there is none.
    surface: i32,
    // Metres; 0 if it is dry.
    depth: f32,
    velocity: vec2f,
}

fn load_cell(state: texture_2d<u32>, at: vec2i) -> Cell {
    let texel = textureLoad(state, clamp(at, vec2i(0), grid.size - 1), 0);
    let depth = f32(i32(texel.x)) * grid.quantum;
    return Cell(i32(texel.x), i32(texel.y), select(0.0, depth, depth >= DRY_DEPTH), bitcast<vec2f>(texel.zw));
}

// In place of the depth of a cell that is outside the data. Beyond a wall it is less still.
const BEYOND_OPEN_EDGE = -1;

// What does not change about a cell.
struct Site {
    // Gravity times Manning's n squared.
    drag: f32,
    // Metres a second, besides the control's.
    infiltration: f32,
    is_inside: bool,
    // Whether it never sleeps: a source, a culvert, the sea or a breach may act on it.
    is_forced: bool,
    // Along x and z: whether a crest bounds it.
    is_ponded: vec2<bool>,
    is_in_plain_tile: bool,
    // The rain on a roof is given to the ground beside it.
    is_roof: bool,
    is_mouth: bool,
    // Its place in `details`.
    details: u32,
}

const ROUGHNESS_UNIT = 1.0 / 65536.0;
const MILLIMETRE_AN_HOUR = 1e-3 / 3600.0; // m/s

fn load_site(sites: texture_2d<u32>, at: vec2i) -> Site {
    return unpack_site(textureLoad(sites, clamp(at, vec2i(0), grid.size - 1), 0).xy);
}

fn unpack_site(texel: vec2u) -> Site {
    let roughness = f32(i32(texel.x & 0xffffu)) * ROUGHNESS_UNIT;
    let infiltration = unpack2x16float(texel.x).y * MILLIMETRE_AN_HOUR;
    let flags = (vec4u(texel.y) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u);
    let drag = GRAVITY * roughness * roughness;
    let more = (vec3u(texel.y) & vec3u(16u, 32u, 64u)) != vec3u(0u);
    return Site(drag, infiltration, flags.x, flags.y, flags.zw, more.x, more.y, more.z, (texel.y >> 7u) * 4u);
}

// Of its `Record`. Those of a tile lie together, so that they come from memory together.
fn cell_index(at: vec2i) -> i32 {
    let within = at & vec2i(TILE - 1);
    return (at.y - within.y) * grid.size.x + (at.x - within.x + within.y) * TILE + within.x;
}

fn tile_index(tile: vec2i) -> u32 {
    return u32(tile.y * (grid.size.x / TILE) + tile.x);
}

fn tile_count() -> u32 {
    return u32(grid.size.x / TILE * (grid.size.y / TILE));
}

// Lists hold a tile's column and row in one word.
fn pack_tile(tile: vec2i) -> u32 {
    return u32(tile.x | (tile.y << 16u));
}

fn unpack_tile(word: u32) -> vec2i {
    return vec2i(vec2u(word & 0xffffu, word >> 16u));
}

// Two lists take turns. Each has its plain tiles from the front, and the others from the back.
fn list_index(step: u32, is_plain: bool, place: u32) -> u32 {
    return (step & 1u) * tile_count() + select(tile_count() - 1u - place, place, is_plain);
}

// The place in a list of a workgroup's tile.
fn list_place(group: vec3u) -> u32 {
    return group.y * TILES_PER_ROW + group.x;
}

fn groups_for(tiles: u32) -> vec3u {
    return vec3u(TILES_PER_ROW, (tiles + TILES_PER_ROW - 1u) / TILES_PER_ROW, 1u);
}
