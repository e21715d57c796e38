// Draws stones into the G-buffer or a depth map.

#import lib/noise
#import scatter/lib/item

const MOSS = vec3f(0.07, 0.09, 0.03);

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // With the exposure in w.
    @location(1) normal: vec4f,
    // Its tone, how rough its skin is, how mossy it is, and the metres at which its pattern repeats.
    @location(2) @interpolate(flat) look: vec4f,
}

fn placed(vertex: Vertex, item: Item) -> Point {
    let turn = cos_sin(item.turn * TAU);
    let stretch = vec3f(1.0, 1.0, 0.62 + 0.38 * fract(item.variety * 7.3));
    let relative = item.relative + on_slope(item, turned(vertex.position * stretch, turn) * item.scale);
    let normal = turned(vertex.normal, turn) + (item.ground_normal - UP) * max(vertex.normal.y, 0.0);
    let is_worn = item.shape == COBBLE;
    let tone = 0.55 + item.mottle * 0.4 + (item.variety - 0.5) * select(0.4, 0.9, is_worn);
    let look = vec4f(tone, select(1.0, 0.3, is_worn), f32(!is_worn) * ramp(0.55, 0.1, item.dryness), 1.0 + item.scale.x * 1.6);
    return Point(clip_of_relative(relative), relative, vec4f(normal, vertex.exposure), look);
}

@vertex
fn vertex(vertex: Vertex, instance: PackedItem) -> Point {
    return placed(vertex, unpack_item(instance));
}

@vertex
fn depth_vertex(vertex: Vertex, instance: PackedItem) -> @builtin(position) vec4f {
    return placed(vertex, unpack_item(instance)).clip;
}

@fragment
fn main(point: Point) -> @location(0) vec4u {
    let position = view.eye + point.relative;
    var normal = normalize(point.normal.xyz);
    var albedo = rock_color(point.look.x);
    if !TOON_WORLD {
        let face = rock_face(normal, 0.0);
        let skin = pattern_at(ROCK_NOISE, position * face, point.look.w, length(point.relative) * view.pixel_angle);
        normal -= face * (skin.xy - 0.5) * 1.5 * point.look.y;
        albedo = rock_color(point.look.x + (skin.w - 0.5) * 1.1) * (0.45 + 0.65 * point.normal.w) * mix(1.0, 0.4 + skin.z, point.look.y);
        albedo = mix(albedo, MOSS, ramp(0.0, 0.25, normal.y * point.look.z * 0.6 - skin.w) * 0.8);
    }
    return pack_surface(Surface(position, normal, albedo, 0.8, 0.4 + 0.6 * point.normal.w, vec3f(0.0), 0.0, PROP));
}
