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
    // Metres.
    cell_size: vec2f,
    // x and z of the terrain's north-west corner.
    corner: vec2f,
    // Metres in a quantum, and the elevation of height 0.
    quantum: f32,
    datum: f32,
    // Seconds in a tick.
    tick: f32,
    // Quanta of depth that count as the water's arrival.
    wet_depth: i32,
    // The tick after which no more rain falls.
    rain_end: u32,
    // Whether the ground takes in water.
    soaks: u32,
    // 1 if the sea imposes its level, and 0 if it lets waves out.
    sea_drive: f32,
    drifters: u32,
}

var<uniform> grid: Grid;

// Thinner water than this stays where it is.
const DRY_DEPTH = 1e-5; // m
// Cells along a tile's side, and tiles in a workgroup. One invocation walks down one column of one tile.
const TILE = 8;
const TILES_PER_GROUP = 8u;
// Cells before the terrain's first: a ring that stands for the outside, in a ring that is never wet.
const MARGIN = 2;
// The tracers and drifters advance once in this many steps.
const TRACE_STEPS = 4u;
const LAST_TICK = 2147483648.0;

// Indices of `controls`. Those from FIRST_FORCED up are the sills of dams and the inflows of sources.
const OUTSIDE = 1u;
const SEA = 2u;
const RAIN = 3u;
const INFILTRATION = 4u;
const FIRST_FORCED = 5u;

struct Clock {
    // The step under way, from 1; once the run has stopped, the last one taken.
    step: u32,
    // Its span in ticks, and its length.
    start: u32,
    end: u32,
    seconds: f32,
    // From 0 to 1. Added before rounding to quanta, so that amounts too small for one step still add up.
    dither: f32,
    // The tiles in this step's list, and in the next one's.
    tiles: u32,
    scheduled: atomic<u32>,
    // The bits of the most cells that any wave crosses in a second.
    fastest: atomic<u32>,
    // Tiles stepped so far, modulo 2^32.
    work: u32,
    // The tick at which the tracers stand, and the seconds that this step carries them through.
    traced: u32,
    traced_seconds: f32,
}

// The most that a cell has seen before its present state.
struct Record {
    quanta: i32,
    speed: f32,
    // One more than the tick at which the water arrived; 0 until it has.
    arrival: u32,
}

// Thinner water than this sets no record of speed.
const SPEED_DEPTH = 1e-3; // m

// A cell's state.
struct Cell {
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

// What does not change about a cell.
struct Site {
    // Gravity times Manning's n squared.
    drag: f32,
    // 0 for plain ground, OUTSIDE, SEA, or the control of its inflow.
    role: u32,
    // The controls of the sills on its east and south faces.
    gates: vec2u,
}

const ROUGHNESS_UNIT = 1.0 / 65536.0;

fn load_site(sites: texture_2d<u32>, at: vec2i) -> Site {
    let texel = textureLoad(sites, clamp(at, vec2i(0), grid.size - 1), 0);
    let roughness = f32(i32(texel.x & 0xffffu)) * ROUGHNESS_UNIT;
    return Site(GRAVITY * roughness * roughness, texel.x >> 16u, vec2u(texel.y & 0xffffu, texel.y >> 16u));
}

fn is_inside(site: Site) -> bool {
    return site.role - OUTSIDE > SEA - OUTSIDE;
}

fn cell_index(at: vec2i) -> i32 {
    return at.y * grid.size.x + at.x;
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

// Where the list of a step's tiles begins. Two lists take turns.
fn list_start(step: u32) -> u32 {
    return (step & 1u) * tile_count();
}

// For a pass with workgroups of TILE by TILES_PER_GROUP: the place in a list of this invocation's tile.
fn list_place(group: vec3u, local: vec3u) -> u32 {
    return group.x * TILES_PER_GROUP + local.y;
}

fn groups_for(tiles: u32) -> u32 {
    return (tiles + TILES_PER_GROUP - 1u) / TILES_PER_GROUP;
}
