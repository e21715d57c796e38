// Draws dams into the G-buffer or a depth map.

#import lib/gbuffer
#import lib/noise
#import terrain/lib/ground
#import terrain/lib/palette

// The materials of crates/render/src/passes/land/dams/mesh.rs.
const CHUTE = 1u;
const ROAD = 2u;
const BROKEN = 3u;
const METAL = 4u;
const RIPRAP = 5u;
const TURF = 6u;
const SOIL = 7u;

const CONCRETE = vec3f(0.3, 0.285, 0.25);

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Metres along the dam, below its crest, and downstream of its line.
    @location(2) within: vec3f,
    // Metres: a block's length, the top's width, and the lake's level below the crest.
    @location(3) sizes: vec3f,
    @location(4) material: u32,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) within: vec3f,
    @location(2) @interpolate(flat) normal: vec3f,
    @location(3) @interpolate(flat) sizes: vec3f,
    @location(4) @interpolate(flat) material: u32,
}

@vertex
fn vertex(vertex: Vertex) -> Point {
    return Point(
        clip_of(vertex.position), vertex.position - view.eye, vertex.within, vertex.normal, vertex.sizes,
        vertex.material,
    );
}

@vertex
fn depth_vertex(vertex: Vertex) -> @builtin(position) vec4f {
    return clip_of(vertex.position);
}

// The share of a pixel that is covered by lines `width` metres wide, one every `period`.
fn ruled(metres: f32, period: f32, width: f32, footprint: f32) -> f32 {
    let away = abs(fract(metres / period + 0.5) - 0.5) * period;
    let blurred = max(width, footprint);
    return mix(saturate(1.0 - away / blurred) * width / blurred, width / period, ramp(0.2, 0.5, footprint / period));
}

// Cast a block and a lift at a time, and streaked by what has run down it since.
fn concrete_color(point: Point, footprint: f32, above_ground: f32) -> vec3f {
    const LIFTS_A_BLOCK = 5.0;
    const JOINT_M = vec2f(0.16, 0.09);
    const STREAK_STRETCH = vec2f(1.0, 0.035);
    const STAIN = vec3f(0.3, 0.29, 0.27);
    const LIME = vec3f(0.5, 0.49, 0.46);
    const MOSS = vec3f(0.5, 0.56, 0.38);
    const TIDE_MARK = vec3f(0.5, 0.48, 0.4);
    let block = point.sizes.x;
    let width = point.sizes.y;
    let lift = block / LIFTS_A_BLOCK;
    let face = vec2f(point.within.x, point.within.y);
    let panel = vec2u(vec2i(floor(face / vec2f(block, lift))) + 64);
    let pour = hash3(vec3u(panel, 1u)).x * 0.14 + hash3(vec3u(0u, panel.y, 2u)).x * 0.08
        + hash3(vec3u(panel.x, 0u, 3u)).x * 0.1;
    let stretched = (face + vec2f(point.within.z * 0.05, 0.0)) * STREAK_STRETCH;
    let streaks = pattern_at(SMOOTH_NOISE, stretched, 6.0 * width, footprint) - 0.5;
    let blotches = pattern_at(SMOOTH_NOISE, face + point.within.z, 17.0 * width, footprint) - 0.5;
    let upright = ramp(0.98, 0.9, point.normal.y);
    var color = CONCRETE * (0.84 + pour + blotches.x * 0.4 + blotches.z * 0.3 + streaks.z * 0.35 * upright);

    let under_cornice = exp(-max(face.y, 0.0) / (2.2 * width)) * step(0.0, face.y);
    let runs = streaks.z + streaks.x * 0.7 + blotches.w * 0.6;
    let stained = ramp(0.0, 0.4, runs + 0.22 * under_cornice + 0.25 * f32(point.material == CHUTE) - 0.03);
    color *= mix(vec3f(1.0), STAIN, stained * upright * 0.85);
    // Lime weeps from the joints between lifts.
    let weeping = ramp(0.12, 0.3, blotches.y * 0.7 - streaks.z) * (1.0 - fract(face.y / lift));
    color = mix(color, LIME, weeping * upright * 0.5);
    color *= mix(MOSS, vec3f(1.0), ramp(0.0, 0.7 * width, above_ground - runs * width));
    let drowned = ramp(-0.06 * width, 0.0, face.y - point.sizes.z) * f32(point.within.z < 0.0);
    color *= mix(vec3f(1.0), TIDE_MARK, drowned);
    let joints = max(ruled(face.x, block, JOINT_M.x, footprint), ruled(face.y, lift, JOINT_M.y, footprint) * upright);
    return color * (1.0 - 0.65 * joints);
}

@fragment
fn main(point: Point) -> @location(0) vec4u {
    const ASPHALT = vec3f(0.13, 0.125, 0.12);
    const PAINT = vec3f(0.6, 0.58, 0.5);
    const STEEL = vec3f(0.035, 0.05, 0.055);
    const RAW_EARTH = vec3f(0.17, 0.115, 0.065);
    const AGGREGATE = vec3f(0.33, 0.305, 0.265);
    let position = view.eye + point.relative;
    let footprint = sqrt(length(dpdx(point.relative)) * length(dpdy(point.relative)));
    let above_ground = position.y - ground_height(site_at(position.xz));

    // The pattern that gives its grain, the metres at which that repeats, and how much it tilts.
    var layer = SOIL_NOISE;
    var grain = vec2f(7.0, 0.12);
    switch point.material {
        case BROKEN: { layer = ROCK_NOISE; grain = vec2f(2.5 * point.sizes.y, 1.3); }
        case RIPRAP: { layer = GRAVEL_NOISE; grain = vec2f(3.0 * point.sizes.y, 1.6); }
        case TURF, SOIL: { grain = vec2f(23.0, 0.7); }
        default: {}
    }
    let axes = triplanar_axes(point.normal, 0.0);
    let texel = select(pattern_at(layer, position * axes, grain.x, footprint) - 0.5, vec4f(0.0), TOON_WORLD);
    let normal = normalize(point.normal - axes * texel.xy * 2.0 * grain.y);

    var albedo: vec3f;
    switch point.material {
        case ROAD: {
            let dashes = step(0.5, fract(point.within.x / 6.0)) * step(5.0, point.sizes.y);
            albedo = mix(ASPHALT * (1.0 + texel.w), PAINT, dashes * ruled(point.within.z, 100.0, 0.12, footprint));
        }
        case BROKEN: { albedo = AGGREGATE * (0.9 + texel.w * 1.3 + texel.z * 0.9); }
        case METAL: { albedo = STEEL * (1.0 + 3.0 * ruled(point.within.y, 0.9, 0.15, footprint) + texel.w); }
        case RIPRAP: { albedo = rock_color(0.75 + texel.w) * (0.8 + texel.z * 1.2); }
        case TURF: {
            let patches = pattern_at(LAND_NOISE, position.xz, 190.0, footprint) - 0.5;
            // Drains run along it, and down it.
            let drains = max(
                ruled(point.within.y + 0.5 * point.sizes.y, 1.5 * point.sizes.y, 0.07 * point.sizes.y, footprint),
                ruled(point.within.x, 6.0 * point.sizes.x, 0.08 * point.sizes.y, footprint),
            );
            albedo = grass_color(0.4 + patches.w + texel.z * 0.6, patches.z) * (0.85 + texel.w);
            albedo = mix(albedo, rock_color(0.7), drains);
        }
        case SOIL: { albedo = RAW_EARTH * (1.0 + texel.w * 1.5 + 0.15 * sin(point.within.y * 4.0 + texel.z * 6.0)); }
        default: { albedo = concrete_color(point, footprint, above_ground) * (1.0 + texel.w * 0.35); }
    }
    let ao = mix(0.6, 1.0, max(ramp(0.0, point.sizes.y, above_ground), saturate(point.normal.y)));
    let roughness = select(select(0.85, 0.5, point.material == METAL), 1.0, point.material >= RIPRAP);
    let kind = select(PROP, DRY_SIDE, point.within.z > 0.0);
    return pack_gbuffer(Surface(position, normal, max(albedo, vec3f(0.0)), roughness, ao, vec3f(0.0), 0.0, kind));
}
