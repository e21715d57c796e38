// Draws terrain patches. Only distance is stored: shading works the material out from the position.

#import lib/gbuffer
#import terrain/lib/ground

const QUADS = 8.0;
// A ring of skirt surrounds the patch's own vertices.
const VERTICES_A_SIDE = 11u;

struct Patch {
    @location(0) origin: vec2u,
    @location(1) stride: vec2u,
    @location(2) skirt: f32,
    @location(3) coarseness: vec2f,
    @location(4) tolerance: f32,
    @location(5) shore_level: f32,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
}

// How far a vertex has slid onto its neighbour, given its elevation and those of the two that it lies between.
fn collapse(height: f32, ends: vec2f, instance: Patch) -> f32 {
    const COLLAPSING_TOLERANCES = vec2f(1.25, 1.0);
    const CLEAR_OF_SHORE = vec2f(0.6, 0.8); // in rises from one end to the other
    let sag = abs(height - 0.5 * (ends.x + ends.y));
    let clearance = abs(height - instance.shore_level) / (abs(ends.x - ends.y) + 2.0 * sag + 1e-3);
    return ramp_over(COLLAPSING_TOLERANCES, sag / instance.tolerance) * ramp_over(CLEAR_OF_SHORE, clearance);
}

fn position_of(number: u32, instance: Patch) -> vec3f {
    let corner = vec2f(vec2u(number % VERTICES_A_SIDE, number / VERTICES_A_SIDE)) - 1.0;
    let inside = clamp(corner, vec2f(0.0), vec2f(QUADS));
    let stride = vec2f(instance.stride);
    let unbounded = vec2f(instance.origin) + inside * stride;
    let index = min(unbounded, ground.size - 1.0);
    let odd = 2.0 * fract(0.5 * inside);
    let lacking = odd * instance.coarseness;
    let step = ceil(lacking) * stride;
    // Geomorphing: a vertex that the coarser level lacks slides to the mean of its neighbours.
    let height = mix(
        height_of(index), 0.5 * (height_of(index - step) + height_of(index + step)), lacking.x + lacking.y,
    );
    // A patch is as fine as its roughest part needs. Elsewhere its odd vertices collapse onto even ones, which
    // leaves most of their triangles with no area to rasterise.
    let ends = vec2f(height_of(index - odd * stride), height_of(index + odd * stride));
    let slid = collapse(height, ends, instance) * f32(all(unbounded + odd * stride < ground.size));
    let place = place_of(index - odd * stride * slid);
    let elevation = select(mix(height, ends.x, slid), ends.x, slid == 1.0);
    return vec3f(place.x, elevation - instance.skirt * f32(any(corner != inside)), place.y);
}

@vertex
fn vertex(@builtin(vertex_index) number: u32, instance: Patch) -> Point {
    let position = position_of(number, instance);
    return Point(clip_of(position), position - view.eye);
}

@fragment
fn main(point: Point) -> @location(0) vec4u {
    return vec4u(bitcast<u32>(length(point.relative)), 0u, 0u, GROUND << KIND_SHIFT);
}

@vertex
fn depth_vertex(@builtin(vertex_index) number: u32, instance: Patch) -> @builtin(position) vec4f {
    return clip_of(position_of(number, instance));
}
