// Lays the flow on the ground as that is drawn, a texel for each cell of the tiles that hold water. Deep and still
// water keep their true surface; thin, running water follows the drawn ground, which is smoother than the survey.

#import floodwater/lib/cells
#import terrain/lib/ground

var flow_history: texture_2d<f32>;

struct Tile {
    @location(0) origin: vec2f,
}

struct Draped {
    @location(0) shape: vec4f,
    @location(1) surface: vec2u,
}

const NO_SURFACE = -1e9; // metres

@vertex
fn vertex(@builtin(vertex_index) corner: u32, instance: Tile) -> @builtin(position) vec4f {
    let edge = instance.origin + vec2f(f32(corner & 1u), f32(corner >> 1u)) * f32(TILE_CELLS + 1);
    return vec4f((edge / flood.size - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
}

fn flooded_surface(cell: vec2f) -> f32 {
    let column = column_at(cell);
    return select(NO_SURFACE, column.bed + column.depth, is_flooded(column));
}

// Van Leer's mean of the slopes on two sides, which a bore or a dam on one side does not tilt.
fn limited_slope(before: f32, here: f32, after: f32) -> f32 {
    let sides = vec2f(here - before, after - here);
    if before == NO_SURFACE || after == NO_SURFACE {
        return select(select(sides.x, 0.0, before == NO_SURFACE), sides.y, after != NO_SURFACE) * 0.5;
    }
    return 2.0 * max(sides.x * sides.y, 0.0) / select(sides.x + sides.y, 1.0, sides.x == -sides.y);
}

fn draped(column: Column, speed: f32, ground_level: f32) -> f32 {
    const RUNNING_M_PER_S = vec2f(0.02, 0.2);
    const THIN_M = vec2f(1.0, 0.1);
    const LEAST_SHOWING_M = 0.1;
    let surface = column.bed + column.depth;
    let follows = ramp_over(RUNNING_M_PER_S, speed) * ramp_over(THIN_M, column.depth) * f32(!column.is_stored_water);
    let laid = mix(surface, ground_level + column.depth, follows);
    // A still lake's edge is left level, wherever the drawn ground puts it.
    let lowest = ground_level + min(column.depth, LEAST_SHOWING_M);
    return mix(laid, max(laid, lowest), ramp(0.0, RUNNING_M_PER_S.x, speed));
}

@fragment
fn main(@builtin(position) position: vec4f) -> Draped {
    const FULL_FRONT_M = 1.5;
    const HELD_BACK_CELLS = vec2f(0.3, 0.8);
    let cell = floor(position.xy);
    let column = column_at(cell);
    if !column.has_data {
        return Draped();
    }
    let ground_level = ground_height(site_at(flood.corner + position.xy * flood.cell_size));
    let west = flooded_surface(cell - vec2f(1.0, 0.0));
    let east = flooded_surface(cell + vec2f(1.0, 0.0));
    let north = flooded_surface(cell - vec2f(0.0, 1.0));
    let south = flooded_surface(cell + vec2f(0.0, 1.0));

    var shape = vec4f(0.0, 0.0, 0.5 * column.depth / FILM_DEPTH_M, textureLoad(flow_history, vec2i(cell), 0).w);
    var elevation = ground_level + column.depth;
    if is_flooded(column) {
        let here = column.bed + column.depth;
        let slope = vec2f(limited_slope(west, here, east), limited_slope(north, here, south)) / flood.cell_size;
        elevation = draped(column, length(textureLoad(flow_current, vec2i(cell), 0).xy), ground_level);
        shape = vec4f(clamp(slope, vec2f(-1.0), vec2f(1.0)), shape.z + f32(column.is_stored_water), shape.w);
    } else {
        var highest = NO_SURFACE;
        for (var around = 0u; around < 9u; around++) {
            let beside = cell + vec2f(f32(around % 3u), f32(around / 3u)) - 1.0;
            highest = max(highest, flooded_surface(beside));
            shape.w = max(shape.w, textureLoad(flow_history, flood_texel(beside), 0).w);
        }
        if highest > NO_SURFACE {
            // Water runs on level under a bank, so that the ground draws the shore; a front comes down to the ground.
            let is_bank = highest < max(column.bed, ground_level);
            let front = square((highest - elevation) / FULL_FRONT_M) * f32(!column.is_beside_wall);
            shape.z += select(front, 1.0, is_bank);
            elevation = select(elevation, highest, is_bank);
        }
    }

    // A dam has no thickness, so the vertices on its two sides meet on it while it holds water back.
    var onto_dam = vec2f(0.0);
    if any(column.to_dam != vec2f(0.0)) {
        let beyond = column_at(round(cell + column.to_dam + normalize(column.to_dam) * 0.8));
        let step = abs(beyond.bed + beyond.depth - column.bed - column.depth);
        let is_held = max(ramp_over(HELD_BACK_CELLS, step / flood.cell_size.x), f32(column.is_beside_wall));
        onto_dam = column.to_dam * is_held;
    }
    let surface = vec2u(max(bitcast<u32>(elevation), 1u), pack2x16float(onto_dam));
    return Draped(vec4f(shape.xy, saturate(shape.zw)), surface);
}
