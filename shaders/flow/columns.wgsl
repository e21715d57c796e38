// The same step for a software driver, whose workgroup memory is slow. An invocation walks down one column of a tile,
// and each row hands its cells, its prediction and its southern transfer on to the next.

#import flow/lib/update

const EAST = vec2i(1, 0);
const SOUTH = vec2i(0, 1);

fn cell_at(at: vec2i) -> Cell {
    return load_cell(state, at);
}

fn eastward(site: Site, west: Prediction, east: Prediction, is_own: vec2<bool>) -> Face {
    let allowances = vec2f(west.allowances.y, east.allowances.x);
    let after = at_face(east.middle, -east.to_east, 0u);
    return Face(site, 0u, at_face(west.middle, west.to_east, 0u), after, allowances, is_own);
}

fn southward(site: Site, north: Prediction, south: Prediction, is_own: vec2<bool>) -> Face {
    let allowances = vec2f(north.allowances.w, south.allowances.z);
    let after = at_face(south.middle, -south.to_south, 1u);
    return Face(site, 1u, at_face(north.middle, north.to_south, 1u), after, allowances, is_own);
}

@compute @workgroup_size(TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) column: u32) {
    let word = listed_tile(group);
    if word == NO_TILE {
        return;
    }
    let seconds = clock.seconds;
    let dither = clock.dither;
    let tile = unpack_tile(word);
    let origin = tile * TILE;
    var at = origin + vec2i(i32(column), 0);

    var north_west = cell_at(at - SOUTH - EAST);
    var north_east = cell_at(at - SOUTH + EAST);
    var west = cell_at(at - EAST);
    var east = cell_at(at + EAST);
    var cell = cell_at(at);
    var south = cell_at(at + SOUTH);
    var site = load_site(sites, at);
    let north = cell_at(at - SOUTH);
    let north_site = load_site(sites, at - SOUTH);
    let above = predicted(north, array(north_west, north_east, cell_at(at - 2 * SOUTH), cell), north_site, seconds);
    var own = predicted(cell, array(west, east, north, south), site, seconds);
    var from_north = crossed(southward(north_site, above, own, vec2(false, true)), origin, seconds, dither);

    var waking = 0u;
    for (var row = 0; row < TILE; row++) {
        let south_west = cell_at(at + SOUTH - EAST);
        let south_east = cell_at(at + SOUTH + EAST);
        let far_south = cell_at(at + 2 * SOUTH);
        let west_site = load_site(sites, at - EAST);
        let east_site = load_site(sites, at + EAST);
        let south_site = load_site(sites, at + SOUTH);
        let left = predicted(west, array(cell_at(at - 2 * EAST), cell, north_west, south_west), west_site, seconds);
        let right = predicted(east, array(cell, cell_at(at + 2 * EAST), north_east, south_east), east_site, seconds);
        let below = predicted(south, array(south_west, south_east, cell, far_south), south_site, seconds);
        let faces = array(
            crossed(eastward(west_site, left, own, vec2(false, true)), origin, seconds, dither),
            crossed(eastward(site, own, right, vec2(true, false)), origin, seconds, dither),
            from_north,
            crossed(southward(site, own, below, vec2(true, row < TILE - 1)), origin, seconds, dither),
        );
        if updated(at, cell, site, vec3f(own.middle.depth, own.to_east.x, own.to_south.x), faces, seconds) {
            waking |= tiles_near(at - origin);
        }

        at += SOUTH;
        north_west = west;
        north_east = east;
        west = south_west;
        east = south_east;
        cell = south;
        south = far_south;
        site = south_site;
        own = below;
        from_north = faces[3];
    }
    enter_gains(origin);
    note_speed(bitcast<u32>(fastest_here));
    wake(tile, waking);
}
