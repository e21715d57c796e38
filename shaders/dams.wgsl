// Draws dams, flood walls and the mouths of culverts into the G-buffer or a depth map.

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
const PANEL = 8u;
const COPING = 9u;
const BANK = 10u;
const BORE = 11u;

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

// Precast: each panel of its own tone, streaked from under its coping, and green and splashed at its foot.
fn precast_color(point: Point, position: vec3f, footprint: f32, above_ground: f32) -> vec3f {
    const PALE = vec3f(0.37, 0.35, 0.31);
    const STAIN = vec3f(0.5, 0.48, 0.44);
    const FOOT = vec3f(0.66, 0.66, 0.5);
    let is_panel = point.material == PANEL;
    let upright = ramp(0.9, 0.6, point.normal.y);
    let face = vec2f(dot(position.xz, vec2f(-point.normal.z, point.normal.x)), position.y);
    let streaks = pattern_at(SMOOTH_NOISE, face * vec2f(1.0, 0.06), 5.0, footprint) - 0.5;
    let blotches = pattern_at(SMOOTH_NOISE, position.xz + position.y, 11.0, footprint) - 0.5;
    let pour = hash3(vec3u(u32(abs(point.within.x) / point.sizes.x), 5u, 1u)).x;
    var color = PALE * (select(1.05, 0.86 + 0.14 * pour, is_panel) + 0.3 * blotches.x + 0.25 * blotches.z);
    let under_coping = exp(-abs(point.within.y) * 1.2);
    let runs = streaks.z + 0.7 * streaks.x + 0.4 * blotches.w;
    color *= mix(vec3f(1.0), STAIN, 0.6 * upright * ramp(0.0, 0.45, runs + 0.2 * under_coping));
    color *= mix(FOOT, vec3f(1.0), mix(0.5, ramp(0.0, 0.55, above_ground - 0.6 * runs), max(upright, above_ground)));
    let ribs = ruled(point.within.x, 0.25, 0.07, footprint) * step(0.45, point.within.y);
    let band = ruled(point.within.y - 0.42, 100.0, 0.04, footprint);
    let joints = ruled(point.within.x + 0.5, 1.0, 0.02, footprint) * f32(abs(point.within.y) < 0.17);
    return color * (1.0 - 0.5 * select(joints, max(ribs, band), is_panel));
}

// Mown in strips, with a path along its top.
fn bank_color(point: Point, position: vec3f, footprint: f32, texel: vec4f) -> vec3f {
    const PATH = vec3f(0.25, 0.215, 0.16);
    let patches = pattern_at(LAND_NOISE, position.xz, 60.0, footprint) - 0.5;
    let away = abs(point.within.z);
    let strips = ruled(away + patches.x, 2.6, 1.3, footprint);
    let grass = grass_color(0.3 + 0.7 * patches.w + 0.6 * texel.z + 0.15 * strips, patches.z) * (0.85 + texel.w);
    let edge = 0.26 * point.sizes.y * (1.0 + texel.z + patches.y);
    return mix(grass, PATH * (1.0 + 1.2 * texel.w), ramp(edge + 0.1 + footprint, edge - 0.1 - footprint, away));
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
        case BANK: { grain = vec2f(6.0, 0.6); }
        case PANEL, COPING: { grain = vec2f(2.0, 0.12); }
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
        case PANEL, COPING: {
            albedo = precast_color(point, position, footprint, above_ground) * (1.0 + texel.w * 0.4);
        }
        case BANK: { albedo = bank_color(point, position, footprint, texel); }
        case BORE: { albedo = CONCRETE * exp(-5.0 * max(0.08 - point.within.x, 0.0) / point.sizes.y); }
        default: { albedo = concrete_color(point, footprint, above_ground) * (1.0 + texel.w * 0.35); }
    }
    let open = mix(0.6, 1.0, max(ramp(0.0, point.sizes.y, above_ground), saturate(point.normal.y)));
    let ao = select(open, 0.15, point.material == BORE);
    let roughness = select(select(0.85, 0.5, point.material == METAL), 1.0, point.material >= RIPRAP);
    let kind = select(PROP, DRY_SIDE, point.within.z > 0.0 && point.material < PANEL);
    return pack_gbuffer(Surface(position, normal, max(albedo, vec3f(0.0)), roughness, ao, vec3f(0.0), 0.0, kind));
}
