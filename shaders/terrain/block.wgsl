// The four cut sides of a terrain with no surround. Each is one quad, cut to the ground's own profile.

#import lib/gbuffer
#import lib/noise
#import water/lib/shore

struct Block {
    // Elevations.
    base: f32,
    top: f32,
}

var<uniform> block: Block;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) side: u32) -> Point {
    // It stands just outside the skirts of the terrain's patches.
    const PROUD = 1.0002;
    let outward = round(cos_sin(f32(side) * PI / 2.0));
    let along = vec2f(outward.y, -outward.x) * (f32(corner & 1u) * 2.0 - 1.0);
    let place = (outward + along) * ground.core_half * ground.cell_size * PROUD;
    let position = vec3f(place.x, select(block.base, block.top, corner > 1u), place.y);
    return Point(clip_of(position), position - view.eye, vec3f(outward.x, 0.0, outward.y));
}

// Beds that follow the surface near it, and lie level farther down, under a skin of soil.
fn strata(position: vec3f, surface: f32, footprint: f32) -> vec3f {
    const DEEP_ROCK = vec3f(0.15, 0.125, 0.11);
    const PALE_BED = vec3f(0.4, 0.31, 0.21);
    const TOPSOIL = vec3f(0.085, 0.06, 0.04);
    const CLAY = vec3f(0.42, 0.4, 0.37);
    const SOIL_PER_WIDTH = 0.0035;
    const BED_STRETCH = vec2f(0.02, 1.0);
    if ground.is_clay == 1u {
        return CLAY;
    }
    let width = 2.0 * length(ground.core_half * ground.cell_size);
    let share = (position.y - block.base) / (surface - block.base);
    let bedding = mix(position.y - block.base, share * (block.top - block.base) * 0.5, 0.4) * ground.exaggeration;
    let beds = pattern_at(SMOOTH_NOISE, vec2f(position.x + position.z, bedding) * BED_STRETCH, 0.3 * width, footprint);
    let rock = mix(DEEP_ROCK, PALE_BED, saturate(0.1 + 0.55 * share + (beds.z - 0.5) * 1.1 + (beds.x - 0.5) * 0.6));
    return mix(TOPSOIL, rock, ramp(0.7, 1.2, (surface - position.y) * ground.exaggeration / (SOIL_PER_WIDTH * width)));
}

// Lit from above, and darker with depth. It is shown clearer than it is, or most of it would be black.
fn water_section(shore: Shore, surface: f32, footprint: f32) -> vec3f {
    const SHALLOW_GAIN = 0.42;
    const DEEP_GAIN = 0.1;
    const MENISCUS = vec3f(0.45, 0.55, 0.58);
    let body = water.bodies[shore.body];
    let hue = sqrt(body.scatter / max(max(body.scatter.g, body.scatter.b), body.scatter.r + 1e-5));
    let share = -shore.level_below / max(body.level - block.base, 1e-3);
    let color = mix(hue * hue * DEEP_GAIN, hue * hue * sqrt(hue) * SHALLOW_GAIN, exp(-3.0 * share));
    return mix(MENISCUS, color, ramp(0.0, 1.5 * footprint, -shore.level_below * ground.exaggeration));
}

@fragment
fn main(point: Point) -> @location(0) vec4u {
    const FILL_LIGHT = 0.3;
    const KEY_LIGHT = 0.55;
    let position = view.eye + point.relative;
    let footprint = length(point.relative) * view.pixel_angle;
    let site = site_at(position.xz);
    let surface = ground_height(site);
    let shore = shore_at(site, position.y);
    var albedo = strata(position, surface, footprint);
    if position.y > surface {
        if shore.level_below > 0.0 || shore.distance < -shore.cell {
            discard;
        }
        albedo = water_section(shore, surface, footprint);
    }
    // The terrain's shadow map has it underground, so it brings its own light.
    let light = frame.sunlight * (FILL_LIGHT + KEY_LIGHT * saturate(dot(point.normal, frame.toward_sun))) / PI
        + frame.skylight;
    return pack_gbuffer(Surface(position, point.normal, vec3f(0.0), 1.0, 0.0, albedo * light, 0.0, DRY_SIDE));
}
