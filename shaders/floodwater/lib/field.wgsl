// Finding a place on the flow's grid, and reading the water there as it is drawn.

#import lib/frame

struct Flood {
    // x and z of the first cell's outer corner.
    corner: vec2f,
    cell_size: vec2f,
    // Columns and rows.
    size: vec2f,
    // Simulated seconds for each second of the scene.
    speed: f32,
}

override HAS_FLOW: bool;

var<uniform> flood: Flood;
// Velocity along x and z, depth, and foam.
var flow_current: texture_2d<f32>;
// The surface's slope along x and z, its cover, and mud. The shoreline is where cover crosses a half.
var flood_shape: texture_2d<f32>;
// The bits of the surface's elevation, or 0 far from any water; and how far the vertex moves onto a dam, in cells.
var flood_surface: texture_2d<u32>;

// The body that lends its look to water away from the lakes and the ocean.
const FLOODWATER = 513u;
// Shallower water is only wet ground.
const FILM_DEPTH_M = 0.02;

// Whole numbers are the middles of cells.
fn flood_index(place: vec2f) -> vec2f {
    return (place - flood.corner) / flood.cell_size - 0.5;
}

fn is_on_flood_grid(index: vec2f) -> bool {
    return all(abs(index - 0.5 * (flood.size - 1.0)) <= 0.5 * flood.size);
}

fn flood_texel(cell: vec2f) -> vec2i {
    return vec2i(clamp(cell, vec2f(0.0), flood.size - 1.0));
}

fn flood_linear(map: texture_2d<f32>, index: vec2f) -> vec4f {
    return textureSampleLevel(map, clamped, (index + 0.5) / flood.size, 0.0);
}

// A cubic B-spline from four bilinear fetches (Sigg and Hadwiger 2005), so that no cell shows.
fn flood_cubic(map: texture_2d<f32>, index: vec2f) -> vec4f {
    let f = fract(index);
    let g = 1.0 - f;
    let second = 2.0 / 3.0 - f * f * (1.0 - 0.5 * f);
    let first_two = g * g * g / 6.0 + second;
    let low = index - f - 1.0 + second / first_two;
    let high = index - f + 1.0 + f * f * f / 6.0 / (1.0 - first_two);
    return mix(
        mix(flood_linear(map, high), flood_linear(map, vec2f(low.x, high.y)), first_two.x),
        mix(flood_linear(map, vec2f(high.x, low.y)), flood_linear(map, low), first_two.x),
        first_two.y,
    );
}

struct FloodSurface {
    elevation: f32,
    onto_dam: vec2f,
    // The share of the four cells around that are near water. The others count as `otherwise`.
    known: f32,
}

// Where to gather the four cells around an index, and their bilinear weights in a gather's order.
fn flood_corner(index: vec2f) -> vec2f {
    return (floor(index) + 1.0) / flood.size;
}

fn gather_weights(index: vec2f) -> vec4f {
    let f = fract(index);
    return vec4f(1.0 - f.x, f.x, f.x, 1.0 - f.x) * vec4f(f.y, f.y, 1.0 - f.y, 1.0 - f.y);
}

fn flood_surface_at(index: vec2f, otherwise: f32) -> FloodSurface {
    let elevations = textureGather(0, flood_surface, unfiltered, flood_corner(index));
    let moves = textureGather(1, flood_surface, unfiltered, flood_corner(index));
    let is_known = elevations != vec4u(0u);
    let weights = select(vec4f(0.0), gather_weights(index), is_known);
    let onto_dam = mat4x2f(
        unpack2x16float(moves.x), unpack2x16float(moves.y), unpack2x16float(moves.z), unpack2x16float(moves.w),
    );
    let rise = dot(bitcast<vec4f>(elevations) - otherwise, weights);
    return FloodSurface(otherwise + rise, onto_dam * weights, dot(weights, vec4f(1.0)));
}

// How far the flow has lifted the sea off its level.
fn surge_at(place: vec2f, level: f32) -> f32 {
    let index = flood_index(place);
    if !HAS_FLOW || !is_on_flood_grid(index) {
        return 0.0;
    }
    return flood_surface_at(index, level).elevation - level;
}

// Water that is stopped climbs by a share of the head that its speed is worth: a bow wave on a wall, and the steep
// face of a front.
fn run_up(index: vec2f, current: vec4f) -> f32 {
    const LEAST_M_PER_S = 1.0;
    const HEAD_SHARE = 0.5;
    const MOST_OF_DEPTH = 0.7;
    const TALLEST_M = 1.8;
    let speed = length(current.xy);
    if speed < LEAST_M_PER_S {
        return 0.0;
    }
    let ahead = flood_linear(flow_current, index + current.xy / speed);
    let blocked = saturate(1.0 - ahead.z / max(current.z, 1e-3));
    let head = HEAD_SHARE * (square(speed) - square(LEAST_M_PER_S)) / (2.0 * GRAVITY);
    return min(min(head, MOST_OF_DEPTH * current.z), TALLEST_M) * blocked * blocked;
}
