// Draws stones into the G-buffer or a depth map.

#import lib/noise
#import scatter/lib/item

const MOSS = vec3f(0.07, 0.09, 0.03);

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // With the exposure in w.
    @location(1) normal: vec4f,
    // Its tone, how rough its surface is, how mossy it is, and the metres at which its pattern repeats.
    @location(2) @interpolate(flat) look: vec4f,
}

fn placed(vertex: Vertex, item: Item) -> Point {
    const NARROWEST = 0.62;
    const WIDTH_RANGE = 0.38;
    const BASE_TONE = 0.55;
    const MOTTLE_TONE = 0.4;
    const BOULDER_VARIETY = 0.4;
    const COBBLE_VARIETY = 0.9;
    const WORN_SKIN = 0.3;
    const MOSSY_DRYNESS = vec2f(0.55, 0.1);
    const TILE_PER_WIDTH = 1.6;
    let turn = cos_sin(item.turn * TAU);
    let stretch = vec3f(1.0, 1.0, NARROWEST + WIDTH_RANGE * fract(item.variety * 7.3));
    let relative = item.relative + on_slope(item, rotate_y(vertex.position * stretch, turn) * item.scale);
    let normal = rotate_y(vertex.normal, turn) + (item.ground_normal - UP) * max(vertex.normal.y, 0.0);
    let is_worn = item.shape == COBBLE;
    let tone = BASE_TONE + item.mottle * MOTTLE_TONE
        + (item.variety - 0.5) * select(BOULDER_VARIETY, COBBLE_VARIETY, is_worn);
    let look = vec4f(
        tone,
        select(1.0, WORN_SKIN, is_worn),
        f32(!is_worn) * ramp_over(MOSSY_DRYNESS, item.dryness),
        1.0 + item.scale.x * TILE_PER_WIDTH,
    );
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
    const PATTERN_TILT = 1.5;
    const PATTERN_TONE = 1.1;
    const MOSS_EDGE = vec2f(0.0, 0.25);
    const MOSS_REACH = 0.6;
    const MOSS_OPACITY = 0.8;
    const ROUGHNESS = 0.8;
    const LEAST_AO = 0.4;
    const AO_RANGE = 0.6;
    let position = view.eye + point.relative;
    var normal = normalize(point.normal.xyz);
    var albedo = rock_color(point.look.x);
    if !TOON_WORLD {
        let face = triplanar_axes(normal, 0.0);
        let texel = pattern_at(ROCK_NOISE, position * face, point.look.w, length(point.relative) * view.pixel_angle);
        normal -= face * (texel.xy - 0.5) * PATTERN_TILT * point.look.y;
        albedo = rock_color(point.look.x + (texel.w - 0.5) * PATTERN_TONE) * (0.45 + 0.65 * point.normal.w)
            * mix(1.0, 0.4 + texel.z, point.look.y);
        albedo = mix(albedo, MOSS, ramp_over(MOSS_EDGE, normal.y * point.look.z * MOSS_REACH - texel.w) * MOSS_OPACITY);
    }
    return pack_gbuffer(
        Surface(position, normal, albedo, ROUGHNESS, LEAST_AO + AO_RANGE * point.normal.w, vec3f(0.0), 0.0, PROP),
    );
}
