// Draws props into the G-buffer or a depth map. Both sides of every face are drawn.

#import lib/gbuffer
#import lib/lamps
#import water/lib/buoyancy

override HAS_CUTOUTS: bool;
override HAS_LARGE_MAPS: bool;

const NO_MAP = 0xffffu;
const FIRST_LARGE_MAP = 256u;
// Below 1, so that what stands proud can be more open than the flat.
const FLAT_AO = 0.88;

var maps: texture_2d_array<f32>;
var large_maps: texture_2d_array<f32>;
var last_buoyancy: texture_2d<f32>;
var<storage, read_write> lamps_afloat: Lamps;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    // Colour and roughness; emission and thickness, in two; and the numbers of its maps.
    @location(3) material: vec4u,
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
    @location(2) uv: vec2f,
    @location(3) @interpolate(flat) material: vec4u,
    @location(4) @interpolate(flat) floater: i32,
}

// Moves each lamp with the prop that carries it.
@compute @workgroup_size(1)
fn float_lamps() {
    lamps_afloat = lamps;
    for (var index = 0u; index < lamps.count; index++) {
        let mount = lamps.mounts[index];
        let water = buoyancy_pose(buoyancy, max(i32(mount.w), 0)) * f32(mount.w >= 0.0);
        let moved = tilted(mount.xyz, water.yz) - mount.xyz + UP * water.x;
        lamps_afloat.places[index] += vec4f(moved, 0.0);
        lamps_afloat.beams[index] = vec4f(tilted(lamps.beams[index].xyz, water.yz), lamps.beams[index].w);
    }
}

// How far the skin of a wire moves out, so that it is an unbroken line a pixel wide. One
// that is far too thin for that shrinks to nothing.
fn widening(thickness: f32, pixel: f32) -> f32 {
    const VANISHING_PIXELS = vec2f(0.14, 0.2);
    return 0.5 * (max(thickness, pixel) * ramp_over(VANISHING_PIXELS, thickness / pixel) - thickness);
}

fn placed(vertex: Vertex, instance: Instance, poses: texture_2d<f32>) -> Point {
    let x = instance.row_x.xyz;
    let y = instance.row_y.xyz;
    let z = instance.row_z.xyz;
    var offset = vec4f(vertex.position, 1.0) * mat3x4f(instance.row_x, instance.row_y, instance.row_z);
    // Cofactors keep normals upright under an uneven scale.
    var normal = normalize(vertex.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y)) / length(cross(x, y)));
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
        vec2f(vertex.uv.x, 1.0 - vertex.uv.y),
        vertex.material,
        instance.floater,
    );
}

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> Point {
    return placed(vertex, instance, buoyancy);
}

@vertex
fn depth_vertex(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return placed(vertex, instance, buoyancy).clip;
}

// An instance as it is, and as it was in the last frame.
struct Mover {
    @location(4) row_x: vec4f,
    @location(5) row_y: vec4f,
    @location(6) row_z: vec4f,
    @location(7) origin: vec3f,
    @location(8) floater: i32,
    @location(9) last_x: vec4f,
    @location(10) last_y: vec4f,
    @location(11) last_z: vec4f,
    @location(12) last_origin: vec3f,
    @location(13) last_floater: i32,
}

struct Moved {
    @builtin(position) clip: vec4f,
    @location(0) back: vec3f,
}

@vertex
fn motion_vertex(vertex: Vertex, instance: Mover) -> Moved {
    // It has to pass the depth that it drew itself.
    const NEARER = vec4f(1.0, 1.0, 1.0005, 1.0);
    let it = instance;
    let now = placed(vertex, Instance(it.row_x, it.row_y, it.row_z, it.origin, it.floater), buoyancy);
    let was = Instance(it.last_x, it.last_y, it.last_z, it.last_origin, it.last_floater);
    let last = placed(vertex, was, last_buoyancy);
    return Moved(now.clip * NEARER, last.relative - now.relative);
}

@fragment
fn motion(moved: Moved) -> @location(0) vec4f {
    return vec4f(moved.back, 0.0);
}

fn map_texel(number: u32, uv: vec2f, uv_per_x: vec2f, uv_per_y: vec2f, absent: vec4f) -> vec4f {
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
    if is_large {
        return textureSampleLevel(large_maps, tiled, uv, number - FIRST_LARGE_MAP, lod);
    }
    return textureSampleLevel(maps, tiled, uv, number, lod);
}

@fragment
fn main(point: Point) -> @location(0) vec4u {
    let uv_per_x = dpdx(point.uv);
    let uv_per_y = dpdy(point.uv);
    let per_x = dpdx(point.relative);
    let per_y = dpdy(point.relative);
    let texel = map_texel(point.material.w & 0xffffu, point.uv, uv_per_x, uv_per_y, vec4f(1.0));
    if HAS_CUTOUTS && texel.a < 0.5 {
        discard;
    }
    let face = cross(per_x, per_y);
    let facing = face * -sign(dot(face, point.relative));
    let smooth_normal = normalize(point.normal) * select(1.0, -1.0, dot(point.normal, facing) < 0.0);

    const LEAST_NORMAL_Z = 0.1;
    // The directions in which u and v grow come from how they change across the screen (Schüler 2006).
    let handedness = sign(uv_per_x.x * uv_per_y.y - uv_per_x.y * uv_per_y.x);
    let along_u = (per_x * uv_per_y.y - per_y * uv_per_x.y) * handedness;
    let along_v = (per_y * uv_per_x.x - per_x * uv_per_y.x) * handedness;
    // Its fourth part is the height above its surroundings.
    let bump = map_texel(point.material.w >> 16u, point.uv, uv_per_x, uv_per_y, vec4f(0.5, 0.5, 1.0, 0.5)) * 2.0 - 1.0;
    let tilt = along_u * bump.x / max(length(along_u), 1e-18) - along_v * bump.y / max(length(along_v), 1e-18);
    let normal = normalize(smooth_normal * max(bump.z, LEAST_NORMAL_Z) + tilt);

    const AO_PER_HEIGHT = 0.6;
    const LEAST_AO = 0.3;
    const LEVEL_COSINE = 0.998;
    let color = unpack4x8unorm(point.material.x);
    let emission = vec3f(unpack2x16float(point.material.y), unpack2x16float(point.material.z).x);
    let albedo = linear_from_srgb(color.rgb) * linear_from_srgb(texel.rgb);
    let ao = max(FLAT_AO + bump.w * AO_PER_HEIGHT, LEAST_AO);
    let kind = select(PROP, PAVING, smooth_normal.y > LEVEL_COSINE && point.floater < 0);
    return pack_gbuffer(Surface(view.eye + point.relative, normal, albedo, color.a, ao, emission, 0.0, kind));
}

@fragment
fn alpha_tested_depth(point: Point) {
    if map_texel(point.material.w & 0xffffu, point.uv, dpdx(point.uv), dpdy(point.uv), vec4f(1.0)).a < 0.5 {
        discard;
    }
}
