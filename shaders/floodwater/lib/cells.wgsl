// The solver's own cells, and what is known of each before it runs.

#import floodwater/lib/field

// The surface's elevation, and the bed's.
var flow_level: texture_2d<f32>;
// The way to the nearest dam, in `DAM_REACH_CELLS` about a half; in thirds, 2 if the survey shows the surface of
// water here and not its bed, and 1 more if that dam is a flood wall; and 0 for no data, a half for the open sea, or
// else 1.
var flood_marks: texture_2d<f32>;

const DAM_REACH_CELLS = 2.0;
// Cells along a tile's side. Its vertices begin one cell early, so that the first tile reaches the grid's edge.
const TILE_CELLS = 8;

struct Column {
    bed: f32,
    depth: f32,
    is_stored_water: bool,
    has_data: bool,
    is_open_sea: bool,
    to_dam: vec2f,
    is_beside_wall: bool,
}

fn column_at(cell: vec2f) -> Column {
    let level = textureLoad(flow_level, flood_texel(cell), 0);
    let marks = textureLoad(flood_marks, flood_texel(cell), 0);
    let has_data = marks.w > 0.25;
    return Column(
        level.y,
        max(level.x - level.y, 0.0),
        marks.z > 0.5,
        has_data,
        has_data && (marks.w < 0.75),
        (round(marks.xy * 255.0) - 128.0) / 127.0 * DAM_REACH_CELLS,
        fract(marks.z * 1.5 + 0.25) > 0.5,
    );
}

fn is_flooded(column: Column) -> bool {
    return column.has_data && (column.depth >= FILM_DEPTH_M || column.is_stored_water);
}
