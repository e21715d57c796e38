// Draws a town's buildings, bridges, cars and road markings into the G-buffer or a depth map.

#import town/lib/facade

struct Town {
    bounce: vec3f,
    // Metres of size, for each metre from the eye, below which a thing is not drawn.
    least_size_per_m: f32,
    // 0 by day, and 1 once the lights are on.
    dusk: f32,
}

var<uniform> town: Town;

// As `TownVertex` in crates/world/src/world/town/mesh/builder.rs has it.
struct Vertex {
    @location(0) position: vec3f,
    @location(1) along: f32,
    @location(2) sizes: vec4f,
    @location(3) packed: vec3u,
}

struct Point {
    @builtin(position) clip: vec4f,
    // From the eye, and then metres along the wall.
    @location(0) place: vec4f,
    @location(1) @interpolate(flat) sizes: vec4f,
    @location(2) @interpolate(flat) packed: vec3u,
}

@vertex
fn vertex(vertex: Vertex) -> Point {
    const GROWTH = vec2f(1.0, 1.35);
    const MARKING_LIFT = 0.004;
    let foot = vertex.sizes.x;
    // A thing rises out of the ground as it comes near, so that it never pops up.
    let grown = ramp_over(GROWTH, vertex.sizes.y / (town.least_size_per_m * distance(vertex.position, view.eye)));
    var position = vertex.position;
    position.y = min(position.y, mix(foot - 0.2, position.y, grown));
    var relative = position - view.eye;
    // Along the ray, so that it lies over the ground's triangles and yet does not seem to move.
    if vertex.packed.x >> 24u == MARKING {
        relative *= 1.0 - min(MARKING_LIFT + 0.02 / max(abs(relative.y), 1.0), 0.02);
    }
    return Point(
        view.clip_from_relative * vec4f(relative, 1.0), vec4f(position - view.eye, vertex.along), vertex.sizes,
        vertex.packed,
    );
}

@vertex
fn depth_vertex(vertex: Vertex) -> @builtin(position) vec4f {
    return clip_of(vertex.position);
}

// Light that the street has thrown back, which is most where the sky's is least.
fn with_bounce(lit: Surface) -> Surface {
    var surface = lit;
    surface.emission += lit.albedo * town.bounce * (1.0 - 0.8 * saturate(lit.normal.y)) * (1.6 - 0.8 * lit.ao)
        * (1.0 - 0.6 * saturate(dot(lit.normal, frame.toward_sun)));
    return surface;
}

// For triangles of a few pixels, where a window is no more than a dark spot.
@fragment
fn far(point: Point) -> @location(0) vec4u {
    const BAY_M = 2.8;
    const WINDOW_HALF_M = vec2f(0.55, 0.85);
    let position = view.eye + point.place.xyz;
    let width = fwidth(point.place.wy) + 1e-3;
    let storey = f32(point.packed.y >> 24u) / 32.0;
    let place = vec2f(point.place.w, position.y - point.sizes.x);
    // A blank wall, a roof and a shed all have a greater number here.
    let has_windows = (point.packed.z & 255u) <= OFFICES && place.y < point.sizes.w;
    let glass = f32(has_windows) * stripes(place.x - 0.5 * BAY_M, BAY_M, WINDOW_HALF_M.x, width.x)
        * stripes(place.y - 0.5 * storey, storey, WINDOW_HALF_M.y, width.y);
    let is_wall = point.packed.x >> 24u <= CLADDING;
    let color = linear_from_srgb(unpack4x8unorm(point.packed.y).rgb) * select(0.94, 0.9, is_wall);
    let ao = select(1.0, mix(0.62, 1.0, saturate(place.y / (0.8 * point.sizes.w + 0.1))), is_wall);
    let lit = 2.0 * LIT_SHARE * square(f32(point.packed.z >> 24u) / 255.0) * town.dusk;
    let emission = LAMPLIGHT[0] * glass * lit * WINDOW_BRIGHTNESS / frame.exposure;
    let normal = normalize(unpack4x8snorm(point.packed.x).xyz);
    return pack_gbuffer(
        with_bounce(Surface(position, normal, mix(color, 2.0 * PANE, glass), 0.85, ao, emission, 0.0, PROP)),
    );
}

@fragment
fn main(point: Point) -> @location(0) vec4u {
    const LANTERN = vec3f(9.0, 6.2, 3.0);
    let position = view.eye + point.place.xyz;
    let across = dpdx(point.place);
    let down = dpdy(point.place);
    let footprint = sqrt(length(across.xyz) * length(down.xyz));
    let material = point.packed.x >> 24u;
    let normal = normalize(unpack4x8snorm(point.packed.x).xyz);
    let color = linear_from_srgb(unpack4x8unorm(point.packed.y).rgb);
    var surface = Surface(position, normal, color, 0.85, 1.0, vec3f(0.0), 0.0, PROP);
    if material <= CLADDING {
        let wall = Wall(
            vec2f(point.place.w, position.y - point.sizes.x),
            max(abs(across.wy) + abs(down.wy), vec2f(1e-3)),
            point.sizes.z,
            point.sizes.w,
            f32(point.packed.y >> 24u) / 32.0,
            point.packed.z & 127u,
            (point.packed.z & 128u) != 0u,
            (point.packed.z >> 8u) & 0xffffu,
            point.packed.z >> 8u,
        );
        surface = facade(surface, material, wall, town.dusk);
    } else if material <= FELT {
        surface = roofing(surface, material, footprint);
    } else if material == GLOSS || material == GLASS {
        surface.roughness = select(0.28, 0.08, material == GLASS);
        // Bodywork is rounded: it turns under toward the sills, and up toward the waist.
        let height = position.y - point.sizes.x;
        surface.normal = normalize(
            normal + UP * clamp(1.3 * (height - 0.85), -0.5, 0.45) * select(0.5, 1.0, material == GLOSS),
        );
        surface.ao = mix(0.55, 1.0, ramp(0.3, 1.1, height));
    } else if material == LAMP {
        surface.emission = LANTERN * town.dusk / frame.exposure;
    } else {
        let wear = pattern_at(SMOOTH_NOISE, position.xz + position.y, 9.0, footprint) - 0.5;
        surface.albedo *= 1.0 + wear.z * select(0.35, 1.1, material == MARKING);
        surface.kind = select(PROP, PAVING, normal.y > 0.99);
    }
    return pack_gbuffer(with_bounce(surface));
}
