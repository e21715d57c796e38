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
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
}

fn position_of(number: u32, instance: Patch) -> vec3f {
    let corner = vec2f(vec2u(number % VERTICES_A_SIDE, number / VERTICES_A_SIDE)) - 1.0;
    let inside = clamp(corner, vec2f(0.0), vec2f(QUADS));
    let index = min(vec2f(instance.origin) + inside * vec2f(instance.stride), ground.size - 1.0);
    let place = place_of(index);
    let lacking = inside % 2.0 * instance.coarseness;
    let step = ceil(lacking) * vec2f(instance.stride);
    // Geomorphing: a vertex that the coarser level lacks slides to the mean of its neighbours.
    let height = mix(
        height_of(index), 0.5 * (height_of(index - step) + height_of(index + step)), lacking.x + lacking.y,
    );
    return vec3f(place.x, height - instance.skirt * f32(any(corner != inside)), place.y);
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
