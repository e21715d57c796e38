// Draws the models of plants: into the G-buffer, into a depth map, or as impostors for billboards.

#import scatter/lib/plant

// The materials of passes/land/scatter/mesh.rs. All before PLAIN are cells of `foliage_cards`.
const BARK = 3u;
const PLAIN = 4u;
const SPRIG_SIDE = 512.0; // texels

var foliage_cards: texture_2d<f32>;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // With the exposure in w.
    @location(1) normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(flat) material: u32,
    // With the share that is modelled in w.
    @location(4) @interpolate(flat) color: vec4f,
}

@vertex
fn vertex(vertex: Vertex, instance: PackedItem) -> Point {
    let item = unpack_item(instance);
    let turn = cos_sin(item.turn * TAU);
    let upright = rotate_y(vertex.position, turn) * item.scale + sway(item) * square(vertex.position.y);
    let offset = leaning(item, upright, swept(item));
    let relative = item.relative + select(offset, on_slope(item, offset), is_herb(item));
    let normal = vec4f(rotate_y(vertex.normal, turn) + lie_of(item), vertex.exposure);
    let color = select(foliage_color(item), bark_color(item), vertex.material == BARK);
    return Point(clip_of_relative(relative), relative, normal, vertex.uv, vertex.material, vec4f(color, item.modelled));
}

// How a sprig tilts the normal and brightens the colour.
struct Sprig {
    tilt: vec3f,
    brightness: f32,
    is_there: bool,
}

fn sprig_at(point: Point) -> Sprig {
    const MIP_SCALE = 1.3;
    const LEAF_TILT = 1.6;
    const BARK_TILT = 0.3;
    const DARKEST = 0.3;
    const BRIGHTNESS_RANGE = 1.3;
    let lod = log2(min(length(dpdx(point.uv)), length(dpdy(point.uv))) * SPRIG_SIDE * MIP_SCALE + 1e-6);
    let uv = fract(point.uv);
    let texel = textureSampleLevel(
        foliage_cards, clamped, vec2f((uv.x + f32(point.material)) / f32(PLAIN), uv.y), brilinear_lod(lod),
    );
    if point.material == PLAIN || TOON_WORLD {
        return Sprig(vec3f(0.0), 1.0, true);
    }
    let stroke = texel.rgb / max(texel.a, select(0.01, 0.8, point.material == BARK));
    let tilt = vec3f(stroke.x - 0.5, 0.0, stroke.y - 0.5) * select(LEAF_TILT, BARK_TILT, point.material == BARK);
    return Sprig(tilt, DARKEST + BRIGHTNESS_RANGE * stroke.z, point.material == BARK || texel.a > alpha_cutoff(lod));
}

@fragment
fn main(point: Point) -> @location(0) vec4u {
    let sprig = sprig_at(point);
    if !sprig.is_there || temporal_dither(point.clip.xy) > point.color.w {
        discard;
    }
    let color = point.color.rgb * sprig.brightness;
    return plant_texel(
        point.relative, point.normal.xyz + sprig.tilt, color, color, point.normal.w, f32(point.material == BARK),
    );
}

@fragment
fn depth(point: Point) {
    if !sprig_at(point).is_there || temporal_dither(point.clip.xy) > point.color.w {
        discard;
    }
}

// Seen from +z. The normal is given across, up and toward the viewer.
@vertex
fn impostor_vertex(vertex: Vertex, @builtin(instance_index) number: u32) -> Point {
    const DEEPEST_ROOT = -0.02;
    let cell = vec2f(f32(number / u32(IMPOSTORS.y)), f32(number % u32(IMPOSTORS.y)));
    let elevation = cos_sin(row_elevation(cell.y));
    let axes = mat3x3f(
        vec3f(1.0, 0.0, 0.0), vec3f(0.0, elevation.x, -elevation.y), vec3f(0.0, elevation.y, elevation.x),
    );
    let seen = (vec3f(vertex.position.x, max(vertex.position.y, DEEPEST_ROOT), vertex.position.z) - UP * 0.5) * axes;
    let uv = (cell + 0.5 + seen.xy / half_outline(elevation) * vec2f(0.5, -0.5)) / IMPOSTORS;
    let clip = vec4f((uv - 0.5) * vec2f(2.0, -2.0), 0.5 + 0.4 * seen.z, 1.0);
    return Point(clip, seen, vec4f(vertex.normal * axes, vertex.exposure), vertex.uv, vertex.material, vec4f(1.0));
}

@fragment
fn impostor(point: Point) -> @location(0) vec4f {
    let sprig = sprig_at(point);
    if !sprig.is_there {
        discard;
    }
    let exposure = max(point.normal.w * sprig.brightness, LEAST_EXPOSURE) * f32(point.material != BARK);
    return vec4f(normalize(point.normal.xyz + sprig.tilt).xy * 0.5 + 0.5, exposure, 1.0);
}
