// Placing a prop's vertices, and evaluating its materials. Either side of a face may be seen.

#import lib/gbuffer
#import water/lib/buoyancy

override HAS_LARGE_MAPS: bool;
// Whether any map is clamped or mirrored.
override HAS_WRAP_MODES: bool;

const NO_MAP = 0xffffu;
const FIRST_LARGE_MAP = 256u;
// Below 1, so that what stands proud can be more open than the flat.
const FLAT_AO = 0.88;

var maps: texture_2d_array<f32>;
var large_maps: texture_2d_array<f32>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    // Colour and roughness; emission and thickness, in two; and the numbers of its maps.
    @location(3) material: vec4u,
    // A byte each: alpha, transmission, and the wrap modes along u and v.
    @location(14) options: u32,
}

struct Instance {
    @location(4) row_x: vec4f,
    @location(5) row_y: vec4f,
    @location(6) row_z: vec4f,
    @location(7) origin: vec3f,
    @location(8) floater: i32,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    // On its maps; and in metres from its origin, around the model and up it.
    @location(2) uv: vec4f,
    @location(3) @interpolate(flat) material: vec4u,
    @location(4) @interpolate(flat) floater: i32,
    @location(5) @interpolate(flat) options: u32,
}

// How far the skin of a wire moves out, so that it is an unbroken line a pixel wide. One
// that is far too thin for that shrinks to nothing.
fn widening(thickness: f32, pixel: f32) -> f32 {
    const VANISHING_PIXELS = vec2f(0.14, 0.2);
    // A wire of few faces is narrower than the circle through its edges.
    const LEAST_PIXELS = 1.15;
    return 0.5 * (max(thickness, LEAST_PIXELS * pixel) * ramp_over(VANISHING_PIXELS, thickness / pixel) - thickness);
}

fn placed(vertex: Vertex, instance: Instance, poses: texture_2d<f32>) -> Point {
    let x = instance.row_x.xyz;
    let y = instance.row_y.xyz;
    let z = instance.row_z.xyz;
    var offset = vec4f(vertex.position, 1.0) * mat3x4f(instance.row_x, instance.row_y, instance.row_z);
    // Cofactors keep normals upright under an uneven scale.
    var normal = normalize(vertex.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y)) / length(cross(x, y)));
    let height = offset.y;
    if instance.floater >= 0 {
        let water = buoyancy_pose(poses, instance.floater);
        offset = tilted(offset, water.yz) + UP * water.x;
        normal = tilted(normal, water.yz);
    }
    var relative = instance.origin - view.eye + offset;
    if view.kind <= REFRACTION_VIEW {
        relative += normal
            * widening(unpack2x16float(vertex.material.z).y * length(x), length(relative) * view.pixel_angle);
    }
    return Point(
        view.clip_from_relative * vec4f(relative, 1.0),
        relative,
        normal,
        vec4f(vertex.uv.x, 1.0 - vertex.uv.y, (vertex.position.z + 0.6 * vertex.position.x) * length(x), height),
        vertex.material,
        instance.floater,
        vertex.options,
    );
}

// The sampler repeats, so an axis that does not is kept half a texel inside the map.
fn wrapped(uv: vec2f, modes: vec2u, texel: f32) -> vec2f {
    const REPEAT = vec2u(0u);
    const MIRROR = vec2u(2u);
    let mirrored = select(uv, 1.0 - abs(fract(uv * 0.5) * 2.0 - 1.0), modes == MIRROR);
    let margin = vec2f(0.5 * min(texel, 1.0));
    return select(clamp(mirrored, margin, 1.0 - margin), uv, modes == REPEAT);
}

fn map_texel(number: u32, point: Point, uv_per_x: vec2f, uv_per_y: vec2f, absent: vec4f) -> vec4f {
    const LONG_SIDE_WEIGHT = 0.66;
    if number == NO_MAP {
        return absent;
    }
    let is_large = HAS_LARGE_MAPS && number >= FIRST_LARGE_MAP;
    var side = textureDimensions(maps).x;
    if is_large {
        side = textureDimensions(large_maps).x;
    }
    // Between the pixel's two sides, which keeps paving sharp at a slant.
    let sides = vec2f(length(uv_per_x), length(uv_per_y)) * f32(side);
    let lod = brilinear_lod(
        mix(log2(min(sides.x, sides.y) + 1e-6), log2(max(sides.x, sides.y) + 1e-6), LONG_SIDE_WEIGHT),
    );
    var uv = point.uv.xy;
    if HAS_WRAP_MODES {
        let modes = vec2u(point.options >> 16u, point.options >> 24u) & vec2u(0xffu);
        uv = wrapped(uv, modes, exp2(ceil(max(lod, 0.0))) / f32(side));
    }
    // Taps along the pixel would run over the edge of a map that does not repeat.
    if FINE_FILTERING && !HAS_WRAP_MODES {
        if is_large {
            return textureSampleGrad(large_maps, tiled_anisotropic, uv, number - FIRST_LARGE_MAP, uv_per_x, uv_per_y);
        }
        return textureSampleGrad(maps, tiled_anisotropic, uv, number, uv_per_x, uv_per_y);
    }
    if is_large {
        return textureSampleLevel(large_maps, tiled, uv, number - FIRST_LARGE_MAP, lod);
    }
    return textureSampleLevel(maps, tiled, uv, number, lod);
}

fn color_texel(point: Point) -> vec4f {
    return map_texel(point.material.w & 0xffffu, point, dpdx(point.uv.xy), dpdy(point.uv.xy), vec4f(1.0));
}

// `texel` is that of its colour map.
fn prop_surface(point: Point, texel: vec3f) -> Surface {
    let uv_per_x = dpdx(point.uv.xy);
    let uv_per_y = dpdy(point.uv.xy);
    let per_x = dpdx(point.relative);
    let per_y = dpdy(point.relative);
    let face = cross(per_x, per_y);
    let facing = face * -sign(dot(face, point.relative));
    let smooth_normal = normalize(point.normal) * select(1.0, -1.0, dot(point.normal, facing) < 0.0);

    const LEAST_NORMAL_Z = 0.1;
    const FLAT = vec4f(0.0, 0.0, 1.0, 0.0);
    // Repeats of the map in a pixel. Its smallest mips are flat.
    const FLAT_REPEATS = vec2f(0.12, 0.08);
    let number = point.material.w >> 16u;
    let relief = ramp_over(FLAT_REPEATS, min(length(uv_per_x), length(uv_per_y)));
    var normal = smooth_normal;
    // Its fourth part is the height above its surroundings.
    var bump = FLAT;
    if number != NO_MAP && relief > 0.0 {
        bump = mix(FLAT, map_texel(number, point, uv_per_x, uv_per_y, FLAT) * 2.0 - 1.0, relief);
        // The directions in which u and v grow come from how they change across the screen (Schüler 2006).
        let handedness = sign(uv_per_x.x * uv_per_y.y - uv_per_x.y * uv_per_y.x);
        let along_u = (per_x * uv_per_y.y - per_y * uv_per_x.y) * handedness;
        let along_v = (per_y * uv_per_x.x - per_x * uv_per_y.x) * handedness;
        let tilt = along_u * bump.x / max(length(along_u), 1e-18) - along_v * bump.y / max(length(along_v), 1e-18);
        normal = normalize(smooth_normal * max(bump.z, LEAST_NORMAL_Z) + tilt);
    }

    const AO_PER_HEIGHT = 0.6;
    const LEAST_AO = 0.3;
    const LEVEL_COSINE = 0.998;
    let color = unpack4x8unorm(point.material.x);
    let emission = vec3f(unpack2x16float(point.material.y), unpack2x16float(point.material.z).x);
    let albedo = linear_from_srgb(color.rgb) * linear_from_srgb(texel);
    let ao = max(FLAT_AO + bump.w * AO_PER_HEIGHT, LEAST_AO);
    let kind = select(PROP, PAVING, smooth_normal.y > LEVEL_COSINE && point.floater < 0);
    return Surface(view.eye + point.relative, normal, albedo, color.a, ao, emission, 0.0, kind);
}
