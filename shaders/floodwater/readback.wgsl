// What the CPU must know of the flow to plan a frame: the water in each tile, and at a few places.

#import floodwater/lib/cells

struct Tile {
    // Of the surface. The lowest is above the highest where there is no water.
    lowest: f32,
    highest: f32,
    speed: f32,
    foam: f32,
    // 1 if any of its water is not the open sea's.
    is_inshore: f32,
    // Wet or dry.
    lowest_bed: f32,
}

struct Probe {
    level: f32,
    depth: f32,
    speed: f32,
    mud: f32,
}

struct Ray {
    eye: vec3f,
    ground: vec3f,
}

struct Hit {
    probe: Probe,
    // Of the way from the eye to the ground.
    share: f32,
}

var<uniform> ray: Ray;
var<storage, read_write> hit: Hit;
var flow_history: texture_2d<f32>;
var<storage> places: array<vec2f>;
var<storage, read_write> tiles: array<Tile>;
var<storage, read_write> probes: array<Probe>;

const NO_SURFACE = 1e9; // metres

// A quick look at the cells of `survey_tiles`, four at a time.
fn is_dry(origin: vec2f) -> bool {
    var deepest = vec4f(0.0);
    for (var y = -1.0; y < f32(TILE_CELLS + 2); y += 2.0) {
        for (var x = -1.0; x < f32(TILE_CELLS + 2); x += 2.0) {
            deepest = max(deepest, textureGather(2, flow_current, clamped, (origin + vec2f(x, y)) / flood.size));
        }
    }
    return all(deepest < vec4f(0.5 * FILM_DEPTH_M));
}

// `tiles` has the last survey, or zeros. A tile that was dry then and still is stays as it was.
@compute @workgroup_size(8, 8)
fn survey_tiles(@builtin(global_invocation_id) id: vec3u) {
    let count = vec2u(flood.size) / u32(TILE_CELLS) + 1u;
    if any(id.xy >= count) {
        return;
    }
    let origin = vec2f(id.xy) * f32(TILE_CELLS);
    let last = tiles[id.y * count.x + id.x];
    if last.lowest > last.highest && is_dry(origin) {
        return;
    }
    var tile = Tile(NO_SURFACE, -NO_SURFACE, 0.0, 0.0, 0.0, NO_SURFACE);
    // A cell beyond its vertices, since the shore runs between wet cells and dry ones.
    for (var y = -2.0; y <= f32(TILE_CELLS); y += 1.0) {
        for (var x = -2.0; x <= f32(TILE_CELLS); x += 1.0) {
            let cell = origin + vec2f(x, y);
            let column = column_at(cell);
            tile.lowest_bed = min(tile.lowest_bed, select(NO_SURFACE, column.bed, column.has_data));
            if is_flooded(column) {
                let current = textureLoad(flow_current, flood_texel(cell), 0);
                tile.lowest = min(tile.lowest, column.bed + column.depth);
                tile.highest = max(tile.highest, column.bed + column.depth);
                tile.speed = max(tile.speed, length(current.xy));
                tile.foam = max(tile.foam, current.w);
                tile.is_inshore = max(tile.is_inshore, f32(!column.is_open_sea));
            }
        }
    }
    tiles[id.y * count.x + id.x] = tile;
}

// The level is that of the flooded cells around a place. Where there are none, or no data, the depth is 0 or -1.
fn probe_at(place: vec2f) -> Probe {
    let index = flood_index(place);
    var sum = vec2f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let step = vec2f(f32(corner & 1u), f32(corner >> 1u));
        let shares = mix(1.0 - fract(index), fract(index), step);
        let column = column_at(floor(index) + step);
        sum += vec2f(column.bed + column.depth, 1.0) * shares.x * shares.y * f32(is_flooded(column));
    }
    let nearest = column_at(round(index));
    let depth = select(0.0, max(nearest.depth, FILM_DEPTH_M), is_flooded(nearest));
    return Probe(
        select(nearest.bed, sum.x / sum.y, sum.y > 1e-3),
        select(-1.0, depth, nearest.has_data && is_on_flood_grid(index)),
        length(flood_linear(flow_current, index).xy),
        flood_linear(flow_history, index).w,
    );
}

@compute @workgroup_size(32)
fn probe_places(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&places) {
        probes[id.x] = probe_at(places[id.x]);
    }
}

// Each round moves the point along the ray, to the level that the last one found.
@compute @workgroup_size(1)
fn probe_ray() {
    const ROUNDS = 2;
    var found = Hit(probe_at(ray.ground.xz), 1.0);
    for (var number = 0; number < ROUNDS && found.probe.depth > 0.0; number++) {
        let share = (found.probe.level - ray.eye.y) / (ray.ground.y - ray.eye.y);
        let probe = probe_at(mix(ray.eye.xz, ray.ground.xz, share));
        if !(share >= 0.0 && share < 2.0 * found.share && probe.depth > 0.0) {
            break;
        }
        found = Hit(probe, share);
    }
    hit = found;
}
