// The same step for lavapipe, whose workgroup memory is slow. A subgroup of eight takes a tile: each invocation
// walks down one column, and has its neighbours' cells, predictions and transfers by shuffles. What lies to the west
// and east of the tile is found beforehand, an invocation to a row.

#import flow/lib/update

const EAST = vec2i(1, 0);
const SOUTH = vec2i(0, 1);
const LAST = u32(TILE - 1);

var<private> lane: u32;

fn cell_of(cell: Cell, source: u32) -> Cell {
    let heights = subgroupShuffle(vec2i(cell.quanta, cell.surface), source);
    return Cell(heights.x, heights.y, subgroupShuffle(cell.depth, source), subgroupShuffle(cell.velocity, source));
}

fn either_cell(usual: Cell, other: Cell, is_other: bool) -> Cell {
    return Cell(
        select(usual.quanta, other.quanta, is_other),
        select(usual.surface, other.surface, is_other),
        select(usual.depth, other.depth, is_other),
        select(usual.velocity, other.velocity, is_other),
    );
}

// The cells of the invocations before and after this one. The first and the last have `ends` beyond them.
fn either_side(cell: Cell, ends: array<Cell, 2>) -> array<Cell, 2> {
    return array(
        either_cell(cell_of(cell, (lane - 1u) & LAST), ends[0], lane == 0u),
        either_cell(cell_of(cell, (lane + 1u) & LAST), ends[1], lane == LAST),
    );
}

// The water on one side of a face, and the quanta that may leave by it.
struct Side {
    water: Water,
    allowance: f32,
}

fn west_side(cell: Prediction) -> Side {
    return Side(at_face(cell.middle, -cell.to_east, 0u), cell.allowances.x);
}

// The next invocation's or, for the last, that which the invocation of this row has in `beyond`.
fn next_side(own: Side, beyond: Side, row: u32) -> Side {
    let a = own.water;
    let b = beyond.water;
    let moving = next(vec4f(a.lift, a.depth, a.velocity), vec4f(b.lift, b.depth, b.velocity), row);
    let theirs = vec4f(b.fullness, b.wet, b.friction, beyond.allowance);
    let rest = next(vec4f(a.fullness, a.wet, a.friction, own.allowance), theirs, row);
    let surface = select(subgroupShuffle(a.surface, (lane + 1u) & LAST), subgroupShuffle(b.surface, row), lane == LAST);
    return Side(Water(surface, moving.x, moving.y, moving.zw, rest.x, rest.y, rest.z), rest.w);
}

fn next(own: vec4f, beyond: vec4f, row: u32) -> vec4f {
    return select(subgroupShuffle(own, (lane + 1u) & LAST), subgroupShuffle(beyond, row), lane == LAST);
}

// The same, of the invocation before.
fn previous_transfer(a: Transfer, b: Transfer, row: u32) -> Transfer {
    let momentum = previous(vec4f(a.momentum, a.along, 0.0), vec4f(b.momentum, b.along, 0.0), row);
    let sizes = previous(vec4f(a.widths, a.areas), vec4f(b.widths, b.areas), row);
    let quanta = select(subgroupShuffle(a.quanta, (lane - 1u) & LAST), subgroupShuffle(b.quanta, row), lane == 0u);
    return Transfer(quanta, momentum.xy, momentum.z, sizes.xy, sizes.zw);
}

fn previous(own: vec4f, beyond: vec4f, row: u32) -> vec4f {
    return select(subgroupShuffle(own, (lane - 1u) & LAST), subgroupShuffle(beyond, row), lane == 0u);
}

fn eastward(site: Site, west: Prediction, east: Side, is_own: vec2<bool>) -> Face {
    let allowances = vec2f(west.allowances.y, east.allowance);
    return Face(site, 0u, at_face(west.middle, west.to_east, 0u), east.water, allowances, is_own);
}

fn southward(site: Site, north: Prediction, south: Prediction, is_own: vec2<bool>) -> Face {
    let allowances = vec2f(north.allowances.w, south.allowances.z);
    let after = at_face(south.middle, -south.to_south, 1u);
    return Face(site, 1u, at_face(north.middle, north.to_south, 1u), after, allowances, is_own);
}

// Of a cell in a row, which has `ends` beyond it.
fn predict_in_row(north: Cell, cell: Cell, south: Cell, ends: array<Cell, 2>, site: Site) -> Prediction {
    let beside = either_side(cell, ends);
    return predicted(cell, array(beside[0], beside[1], north, south), site);
}

// Of one in a column, which has `end` beyond it: to the north for the first invocation, to the south for the last.
fn predict_in_column(west: Cell, cell: Cell, east: Cell, end: Cell, site: Site) -> Prediction {
    let beside = either_side(cell, array(end, end));
    return predicted(cell, array(west, east, beside[0], beside[1]), site);
}

@compute @workgroup_size(TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) column: u32) {
    let word = listed_tile(group);
    if word == NO_TILE {
        return;
    }
    lane = column;
    read_step();
    let tile = unpack_tile(word);
    let origin = tile * TILE;

    let start = origin + SOUTH * i32(lane);
    let corner = origin + SOUTH * select(TILE, -1, lane == 0u);
    let west = load_cell(state, start - EAST);
    let east = load_cell(state, start + TILE * EAST);
    let first = load_cell(state, start);
    let west_corner = load_cell(state, corner - EAST);
    let east_corner = load_cell(state, corner + TILE * EAST);
    let west_site = site_of(start - EAST, west);
    let outer = predict_in_column(load_cell(state, start - 2 * EAST), west, first, west_corner, west_site);
    let inner = predict_in_column(
        west, first, load_cell(state, start + EAST), load_cell(state, corner), site_of(start, first),
    );
    let from_west = crossed(eastward(west_site, outer, west_side(inner), vec2(false, true)), origin);
    let beyond_east = west_side(predict_in_column(
        load_cell(state, start + (TILE - 1) * EAST), east, load_cell(state, start + (TILE + 1) * EAST), east_corner,
        site_of(start + TILE * EAST, east),
    ));

    var at = origin + EAST * i32(lane);
    let north = load_cell(state, at - SOUTH);
    var cell = load_cell(state, at);
    var south = load_cell(state, at + SOUTH);
    let north_site = site_of(at - SOUTH, north);
    var site = site_of(at, cell);
    let corners = array(cell_of(west_corner, 0u), cell_of(east_corner, 0u));
    let above = predict_in_row(load_cell(state, at - 2 * SOUTH), north, cell, corners, north_site);
    var own = predict_in_row(north, cell, south, array(cell_of(west, 0u), cell_of(east, 0u)), site);
    var from_north = crossed(southward(north_site, above, own, vec2(false, true)), origin);

    // Those beside the row after each.
    let next_west = either_side(west, array(west_corner, west_corner))[1];
    let next_east = either_side(east, array(east_corner, east_corner))[1];
    var waking = 0u;
    for (var row = 0u; row <= LAST; row++) {
        let far_south = load_cell(state, at + 2 * SOUTH);
        let south_site = site_of(at + SOUTH, south);
        let ends = array(cell_of(next_west, row), cell_of(next_east, row));
        let below = predict_in_row(cell, south, far_south, ends, south_site);
        let after = next_side(west_side(own), beyond_east, row);
        let to_east = crossed(eastward(site, own, after, vec2(true, lane < LAST)), origin);
        let to_south = crossed(southward(site, own, below, vec2(true, row < LAST)), origin);
        let faces = array(previous_transfer(to_east, from_west, row), to_east, from_north, to_south);
        if updated(at, cell, site, vec3f(own.middle.depth, own.to_east.x, own.to_south.x), faces) {
            waking |= tiles_near(at - origin);
        }

        at += SOUTH;
        cell = south;
        south = far_south;
        site = south_site;
        own = below;
        from_north = to_south;
    }
    enter_gains(origin);
    let fastest = subgroupMax(bitcast<u32>(fastest_here));
    if lane == 0u {
        note_speed(fastest);
    }
    wake(tile, subgroupOr(waking) & (0x101u << lane));
}
