// Draws distant plants as their impostors. A billboard faces the eye in the model's own space and
// is then stretched with it, so that it is right from any height.

#import scatter/lib/plant

// The share of the way from one row of impostors to the next over which they dissolve.
const DISSOLVE = 0.06;

var impostors: texture_2d<f32>;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // From -1 to 1 across and up the impostor.
    @location(1) place: vec2f,
    // Its column, its row with a fraction, its mip, and the share that is modelled.
    @location(2) @interpolate(flat) impostor: vec4f,
    // The level direction toward the eye, and the cosine and sine of the eye's elevation.
    @location(3) @interpolate(flat) facing: vec4f,
    // With -1 in w if the impostor is flipped.
    @location(4) @interpolate(flat) lie: vec4f,
    // With the plant's radius in w.
    @location(5) @interpolate(flat) foliage: vec4f,
    @location(6) @interpolate(flat) bark: u32,
}

// Corners 0 to 3 are a quad's, and 4 to 6 those of a triangle that holds most of it.
fn corner_of(number: u32) -> vec2f {
    const TRIANGLE_HALF_BASE = 1.7;
    const TRIANGLE_APEX = 1.6;
    let corner = vec2f(f32(number & 1u), f32((number >> 1u) & 1u)) * 2.0 - 1.0;
    return select(
        corner,
        select(vec2f(corner.x * TRIANGLE_HALF_BASE, -1.0), vec2f(0.0, TRIANGLE_APEX), number == 6u),
        number >= 4u,
    );
}

fn axes_of(facing: vec4f) -> mat3x3f {
    let level = vec3f(facing.x, 0.0, facing.y);
    return mat3x3f(vec3f(level.z, 0.0, -level.x), UP * facing.z - level * facing.w, level * facing.z + UP * facing.w);
}

// `setback` moves its top away from the viewer, in widths.
fn placed(number: u32, item: Item, toward_viewer: vec3f, pixel_size: f32, setback: f32) -> Point {
    let level = toward_viewer.xz + 1e-5;
    let elevation = normalize(vec2f(length(level) * item.scale.y, max(toward_viewer.y, 0.0) * item.scale.x));
    let facing = vec4f(normalize(level), elevation);
    let corner = corner_of(number);
    let height = corner.y * 0.5 + 0.5;
    let upright = (UP * 0.5 + axes_of(facing) * vec3f(corner * half_outline(elevation), 0.0)) * item.scale
        + sway(item) * height;
    let offset = leaning(item, upright, swept(item));
    let relative = item.relative + select(offset, on_slope(item, offset), is_herb(item))
        - toward_viewer * setback * item.scale.x * height;

    const ROW_JITTER = 0.3;
    const MIP_BIAS = 0.3;
    let row = asin(min(elevation.y, 1.0)) / row_elevation(1.0) + (item.variety - 0.5) * ROW_JITTER;
    let lod = log2(IMPOSTOR_TEXELS * pixel_size * inverseSqrt(item.scale.x * item.scale.y + 1e-9)) - MIP_BIAS;
    let impostor = vec4f(f32(item.shape), clamp(row, 0.0, IMPOSTORS.y - 1.0), brilinear_lod(lod), item.modelled);
    let flip = select(1.0, -1.0, item.turn > 0.5);
    let bark = pack4x8unorm(vec4f(bark_color(item), 0.0));
    return Point(
        clip_of_relative(relative),
        relative,
        corner * vec2f(flip, 1.0),
        impostor,
        facing,
        vec4f(lie_of(item), flip),
        vec4f(foliage_color(item), item.scale.x * 0.5),
        bark,
    );
}

@vertex
fn vertex(@builtin(vertex_index) number: u32, instance: PackedItem) -> Point {
    let item = unpack_item(instance);
    let from_eye = item.relative + UP * item.scale.y * 0.5;
    return placed(number, item, -normalize(from_eye), length(from_eye) * view.pixel_angle, 0.0);
}

// It stands back from the sun, or it would cut a line of shadow down the billboard that the eye sees.
@vertex
fn depth_vertex(@builtin(vertex_index) number: u32, instance: PackedItem) -> Point {
    const SETBACK_WIDTHS = 0.6;
    var point = placed(number, unpack_item(instance), -view.forward, view.pixel_angle, SETBACK_WIDTHS);
    point.impostor.z = round(point.impostor.z);
    return point;
}

// The normal across and up, the exposure, and 0 where it is cut away.
fn impostor_at(point: Point) -> vec4f {
    let chance = temporal_dither(point.clip.xy);
    let cell = vec2f(point.impostor.x, round(point.impostor.y + (chance - 0.5) * DISSOLVE));
    let texel = textureSampleLevel(
        impostors, clamped, (cell + 0.5 + point.place * vec2f(0.5, -0.5)) / IMPOSTORS, point.impostor.z,
    );
    let is_there = texel.a > alpha_cutoff(point.impostor.z) && all(abs(point.place) < vec2f(1.0))
        && chance >= point.impostor.w;
    return vec4f(texel.rgb / max(texel.a, 0.01) * vec3f(2.0, 2.0, 1.0) - vec3f(1.0, 1.0, 0.0), f32(is_there));
}

@fragment
fn main(point: Point) -> @location(0) vec4u {
    const NORMAL_BULGE = 0.8;
    const DEPTH_BULGE = 0.6;
    let texel = impostor_at(point);
    if texel.a == 0.0 {
        discard;
    }
    let axes = axes_of(point.facing);
    let bulge = sqrt(max(1.0 - dot(texel.xy, texel.xy), 0.0));
    let normal = axes * vec3f(texel.x * point.lie.w, texel.y, bulge * NORMAL_BULGE) + point.lie.xyz;
    // Foliage stands out toward the eye, which rounds the shadows that fall on it.
    let relative = point.relative + axes[2] * point.foliage.w * bulge * texel.z * DEPTH_BULGE;
    let woodiness = ramp(LEAST_EXPOSURE * 0.8, LEAST_EXPOSURE * 0.3, texel.z);
    return plant_texel(relative, normal, point.foliage.rgb, unpack4x8unorm(point.bark).rgb, texel.z, woodiness);
}

@fragment
fn depth(point: Point) {
    if impostor_at(point).a == 0.0 {
        discard;
    }
}
