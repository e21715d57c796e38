// What a flood does to the ground and to what stands on it: it covers them, and leaves its mark.

#import floodwater/lib/field
#import lib/gbuffer
#import lib/noise
#import water/lib/shore

const RAGGED_TILE_M = 31.0;

var flow_level: texture_2d<f32>;
// The greatest depth so far, the greatest depth times speed, the water's arrival, and mud.
var flow_history: texture_2d<f32>;

// Whether the flow has a flood wall.
override HAS_WALLS: bool;

// A cell, and the way from its middle to the wall beside it.
fn way_to_wall(cell: vec2f) -> vec4f {
    return vec4f(cell, unpack2x16float(textureLoad(flood_surface, flood_texel(cell), 0).y));
}

// Beside a wall, an index among the cells on the same side of it.
fn clear_of_walls(index: vec2f) -> vec2f {
    const CLEARANCE_CELLS = 1.3;
    const LEAST_WAY_CELLS = 0.2;
    if !HAS_WALLS {
        return index;
    }
    var way = way_to_wall(round(index));
    // Too short a way has no direction.
    if any(way.zw != vec2f(0.0)) && length(way.zw) < LEAST_WAY_CELLS {
        let east = way_to_wall(way.xy + vec2f(1.0, 0.0));
        let south = way_to_wall(way.xy + vec2f(0.0, 1.0));
        way = select(east, south, length(south.zw) > length(east.zw));
    }
    let normal = way.zw * inverseSqrt(max(dot(way.zw, way.zw), 1e-12));
    let beyond = dot(index - way.xy - way.zw, normal);
    return index + normal * sign(beyond) * max(CLEARANCE_CELLS - abs(beyond), 0.0);
}

// The shore as it was at time 0, which is the one that shaped the beach and the bed.
fn first_shore(shore: Shore, site: Site, elevation: f32) -> Shore {
    var first = shore;
    if HAS_FLOW && HAS_WATER {
        first.level_below = elevation - ground_height(site) - shore.depth;
        if first.level_below < 0.0 && shore.distance < -INLAND_TEXELS * shore.cell {
            first.level_below = FAR_FROM_SHORE;
        }
    }
    return first;
}

// The shore of the water that is there now.
fn present_shore(still: Shore, position: vec3f) -> Shore {
    let index = clear_of_walls(flood_index(position.xz));
    if !HAS_FLOW || !is_on_flood_grid(index) {
        return still;
    }
    var shore = still;
    if flood_linear(flood_shape, index).z > 0.5 {
        shore.level_below = position.y - flood_surface_at(index, position.y).elevation;
        shore.body = select(FLOODWATER, still.body, still.distance > 0.0);
        shore.distance = max(still.distance, 0.0);
    } else if still.body < FIRST_RIVER && !(still.body == OCEAN && still.distance > 0.0) {
        shore.level_below = FAR_FROM_SHORE;
    }
    return shore;
}

// How wet a point is, up to the highest that the water has stood; and how silted, where that ran fast.
fn flood_mark(dry: Surface, footprint: f32) -> vec2f {
    const DAMP_DEPTHS_M = vec2f(0.0002, 0.004);
    const DAMP_SHARE = 0.5;
    const RAGGED_CELLS = 0.6;
    const SPLASH_M = 0.25;
    const SPLASH_PER_M_PER_S = 0.05;
    const EDGE_SHARES = vec2f(0.1, 0.35);
    const INNER_SHARES = vec2f(0.85, 1.0);
    const SILTING_M_PER_S = vec2f(0.4, 3.0);
    const STAIN_SHARE = 0.22;
    const TIDE_LINE_M = vec2f(0.16, 0.03);
    const TIDE_LINE_SHARE = 0.45;
    // A wall is marked by the water in front of it, and not by what lies behind.
    let index = clear_of_walls(flood_index(dry.position.xz)) + 0.5 * dry.normal.xz * f32(dry.kind != GROUND);
    if !HAS_FLOW || !is_on_flood_grid(index) {
        return vec2f(0.0);
    }
    let history = flood_linear(flow_history, index);
    if history.x == 0.0 {
        return vec2f(0.0);
    }
    // The share of the cells around that have been flooded, and the highest that their water stood.
    let deepest = textureGather(0, flow_history, unfiltered, flood_corner(index));
    let above = textureGather(1, flow_level, unfiltered, flood_corner(index)) + deepest - dry.position.y;
    let weights = select(vec4f(0.0), gather_weights(index), deepest >= vec4f(FILM_DEPTH_M));
    let flooded = vec2f(dot(weights, vec4f(1.0)), dot(weights, above));
    let noise = pattern_at(SMOOTH_NOISE, dry.position.xz, RAGGED_TILE_M, footprint) - 0.5;
    let ragged = noise.g + noise.b;
    let speed = history.y / history.x;
    let splash = (SPLASH_M + SPLASH_PER_M_PER_S * speed) * saturate(speed) * (0.6 + ragged) + 0.02;
    let under_mark = ramp(-1.0, -0.6, flooded.y / max(flooded.x, 1e-4) / max(splash, 0.02));
    let is_ground = dry.kind == GROUND;
    let mark = max(
        under_mark * ramp_over(EDGE_SHARES, flooded.x * (1.0 + ragged * RAGGED_CELLS)),
        ramp_over(INNER_SHARES, flooded.x) * f32(is_ground),
    );
    let was_only_wet = is_ground && flooded.x == 0.0 && history.x < FILM_DEPTH_M;
    let damp = DAMP_SHARE * ramp_over(DAMP_DEPTHS_M, history.x) * f32(was_only_wet);
    let silt = mark * ramp_over(SILTING_M_PER_S, speed) * saturate(0.75 + ragged) * select(0.5, 1.0, is_ground);
    // However slow the water, it stains a wall, and leaves a line of scum where it stood highest.
    let tide_line = ramp_over(TIDE_LINE_M, flooded.y / max(flooded.x, 1e-4) + 0.8 * splash);
    let stain = mark * (STAIN_SHARE + TIDE_LINE_SHARE * tide_line) * f32(!is_ground) * ramp(0.8, 0.5, dry.normal.y);
    return vec2f(max(mark, damp), max(silt, stain));
}

// Darkens, glosses and silts a surface by its `flood_mark`.
fn soaked(dry: Surface, shore: Shore, mark: vec2f, footprint: f32) -> Surface {
    const DARKENING = 0.45;
    const SILT_ALBEDO = vec3f(0.075, 0.052, 0.03);
    const WET_ROUGHNESS = 0.42;
    if !HAS_FLOW || all(mark == vec2f(0.0)) {
        return dry;
    }
    let noise = pattern_at(SMOOTH_NOISE, dry.position.xz, RAGGED_TILE_M, footprint) - 0.5;
    let wet = mark.x * f32(shore.level_below > 0.0);
    var surface = dry;
    surface.albedo = mix(dry.albedo * (1.0 - DARKENING * wet), SILT_ALBEDO * (1.0 + noise.b), mark.y);
    surface.roughness = mix(dry.roughness, min(dry.roughness, WET_ROUGHNESS + 0.4 * noise.g), wet);
    return surface;
}
