// Draws props into the G-buffer, a depth map or the motion vectors.

#import lib/lamps
#import lib/reprojection
#import props/lib/model

override HAS_CUTOUTS: bool;

var last_buoyancy: texture_2d<f32>;
var<storage, read_write> lamps_afloat: Lamps;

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
    // Where it was, relative to the eye.
    @location(0) was: vec3f,
}

@vertex
fn motion_vertex(vertex: Vertex, instance: Mover) -> Moved {
    // It has to pass the depth that it drew itself.
    const NEARER = vec4f(1.0, 1.0, 1.0005, 1.0);
    let it = instance;
    let now = placed(vertex, Instance(it.row_x, it.row_y, it.row_z, it.origin, it.floater), buoyancy);
    let was = Instance(it.last_x, it.last_y, it.last_z, it.last_origin, it.last_floater);
    let last = placed(vertex, was, last_buoyancy);
    return Moved(now.clip * NEARER, last.relative);
}

// The pixels to where it was, as two half floats. The lowest bit tells that from a pixel where nothing is drawn.
@fragment
fn motion(moved: Moved) -> @location(0) u32 {
    return pack2x16float(pixels_back(vec4f(moved.was, 1.0), moved.clip.xy)) | 1u;
}

// A gale keeps what floats wet with spray, which lies on its deck and runs down its sides in streaks.
fn sprayed(dry: Surface, point: Point) -> Surface {
    const SPRAYING_M_PER_S = vec2f(11.0, 24.0);
    const BROAD_RAD_PER_M = mat2x2f(2.3, 3.7, 0.2, 0.9);
    const STREAK_RAD_PER_M = vec2f(9.0, 21.0);
    const RUNNING_HZ = 0.3;
    const RESOLVED_PIXELS_M = vec2f(0.15, 0.05);
    const WET_ALBEDO = vec2f(0.95, 0.62); // between streaks, and in one
    const WET_ROUGHNESS = vec2f(0.36, 0.14);
    const SEALED_ROUGHNESS = vec2f(0.68, 0.58);
    let spray = ramp_over(SPRAYING_M_PER_S, frame.wind_speed);
    if point.floater < 0 || spray == 0.0 || TOON_WORLD {
        return dry;
    }
    let broad = fast_sin(BROAD_RAD_PER_M * point.uv.zw + vec2f(0.0, TAU * cycle(RUNNING_HZ)));
    let fine = fast_sin(STREAK_RAD_PER_M * point.uv.z + vec2f(2.5, 1.2) * broad.x)
        * ramp_over(RESOLVED_PIXELS_M, length(point.relative) * view.pixel_angle);
    let streak = saturate(0.1 + 0.35 * (broad.x + broad.y + fine.x + fine.y) + 2.0 * saturate(point.normal.y));
    // Cloth and rope drink the film that paint keeps.
    let film = spray * ramp_over(SEALED_ROUGHNESS, dry.roughness);
    var surface = dry;
    surface.albedo *= mix(1.0, mix_over(WET_ALBEDO, streak), spray);
    surface.roughness = mix(dry.roughness, min(dry.roughness, mix_over(WET_ROUGHNESS, streak)), film);
    return surface;
}

@fragment
fn main(point: Point) -> @location(0) vec4u {
    let texel = color_texel(point);
    let surface = sprayed(prop_surface(point, texel.rgb), point);
    if HAS_CUTOUTS && texel.a < 0.5 {
        discard;
    }
    return pack_gbuffer(surface);
}

@fragment
fn alpha_tested_depth(point: Point) {
    if color_texel(point).a < 0.5 {
        discard;
    }
}
