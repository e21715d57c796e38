// All that is known of one pixel's water before it is given a style.

#import lib/fullscreen
#import rain/lib/ripples
#import rivers/lib/current_map
#import water/lib/current
#import water/lib/footprint
#import water/lib/shape
#import water/lib/wake

// At half the resolution: the shares of the sun and the rain that arrive, both times the third, which is 1 on water.
var water_mask: texture_2d<f32>;

// A distance to the shore at which there is no surf.
const NO_SURF_M = 1e3;

struct ShadingPoint {
    body: Body,
    sample: WaterSample,
    uv: vec2f,
    ray: vec3f,
    position: vec3f,
    // Before waves tilt it.
    normal: vec3f,
    // x and z of the water before waves moved it, which is where its patterns lie.
    place: vec2f,
    // Metres across the pixel's short and long sides.
    footprint_minor: f32,
    footprint_major: f32,
    // Depth, and distance to the shore.
    shallows: vec2f,
    sunlight: vec3f,
    // From the disturbance texture.
    wake: vec4f,
    // Slope, and the variance of what is too small to see.
    rain: vec3f,
    // How well the mirror, if there is one, suits it: from 0 to 1.
    mirrored: f32,
    // Still and clear, without a flood or a river.
    stream: Stream,
    river: RiverCurrent,
}

fn blend_of(a: Body, b: Body, share: f32) -> Body {
    var body = b;
    body.scatter = mix(a.scatter, b.scatter, share);
    body.extinction_per_m = mix(a.extinction_per_m, b.extinction_per_m, share);
    body.foam = mix(a.foam, b.foam, share);
    body.cascades = mix(a.cascades, b.cascades, share);
    body.wave_height = mix(a.wave_height, b.wave_height, share);
    return body;
}

// Water keeps the look of a lake or the sea while it is near where that lay, and is level with its mirror or not.
fn with_flood(still: ShadingPoint) -> ShadingPoint {
    const OWN_SHORE_M = vec2f(-80.0, 0.0);
    const OFF_LEVEL_M = vec2f(0.6, 0.15);
    const OFF_LEVEL_PER_M = 0.004;
    const STILLING_M_PER_S = vec2f(2.5, 0.3);
    var point = still;
    let index = flood_index(point.position.xz);
    // The flood's own section lies on the grid's very edge.
    if !point.sample.is_flood && !is_on_flood_grid(index) {
        return point;
    }
    let current = flood_cubic(flow_current, index);
    let shape = flood_linear(flood_shape, index);
    point.stream = Stream(current.xy, flood.speed, current.w, shape.xy, shape.w, 1.0, 1.0, flood.cell_size.x);
    if point.sample.is_flood {
        let off_level = abs(point.position.y - point.body.level) / (1.0 + point.sample.distance * OFF_LEVEL_PER_M);
        point.mirrored *= select(ramp_over(OFF_LEVEL_M, off_level), 1.0, point.sample.from_below);
        point.body = blend_of(water.bodies[FLOODWATER], point.body, ramp_over(OWN_SHORE_M, point.shallows.y));
        point.body.level = point.position.y;
        point.shallows = vec2f(max(current.z, min(point.sample.thickness * abs(point.ray.y), 1.0)), NO_SURF_M);
    } else {
        point.shallows = surged_shallows(point.position.xz, point.shallows);
    }
    // The wind's waves stay where they are, so they give way to those that ride the current.
    point.body.cascades *= ramp_over(STILLING_M_PER_S, length(current.xy));
    point.body = muddied(point.body, shape.w);
    return point;
}

// Where a river has joined other water, the look of the one gives way to that of the other.
fn with_river(other: ShadingPoint, pixel: vec2f) -> ShadingPoint {
    const WIDTHS_M = vec2f(1.0, 60.0);
    const SCALE_AT_A_METRE_WIDE = 0.08;
    const GROWTH_EXPONENT = 0.6;
    // A river's current is smooth, so it can carry a pattern far before that is torn.
    const PERSISTENCE = 6.0;
    var point = other;
    point.river = river_current_at(pixel);
    if point.sample.is_river {
        point.river.body = point.sample.body;
        point.river.velocity = point.sample.velocity;
        point.river.share = 1.0;
        point.normal = mesh_normal(point.sample);
        point.body.level = point.position.y;
        point.shallows = vec2f(point.sample.thickness * abs(point.ray.y), NO_SURF_M);
    }
    let share = point.river.share;
    if share == 0.0 {
        return point;
    }
    let river = water.bodies[point.river.body];
    point.body = blend_of(river, point.body, 1.0 - share);
    point.shallows.y += NO_SURF_M * square(share);
    if point.sample.is_river || length(point.river.velocity) * share > length(point.stream.velocity) {
        point.stream.velocity = point.river.velocity * share;
        point.stream.time_scale = 1.0;
        point.stream.foam = point.river.foam * share;
        point.stream.scale = SCALE_AT_A_METRE_WIDE * pow(clamp(river.width, WIDTHS_M.x, WIDTHS_M.y), GROWTH_EXPONENT);
        point.stream.persistence = PERSISTENCE * sqrt(point.stream.scale);
        point.stream.cell = 0.0;
    }
    return point;
}

fn shading_point(pixel: Pixel) -> ShadingPoint {
    var sample = water_sample_at(pixel.position.xy);
    sample.body = body_number(sample.body);
    var point: ShadingPoint;
    point.body = water.bodies[sample.body];
    point.sample = sample;
    point.uv = pixel.uv;
    point.ray = ray_at(pixel.uv);
    point.position = view.eye + point.ray * sample.distance;
    point.normal = UP;
    point.place = point.position.xz - sample.drift;
    let footprint = footprint_of(sample, point.ray, point.body.wave_height);
    point.footprint_minor = footprint.x;
    point.footprint_major = footprint.y;
    point.shallows = shallows_at(site_at(point.position.xz));
    point.stream.scale = 1.0;
    point.stream.persistence = 1.0;
    let has_mirror = point.body.mirror != NO_MIRROR || sample.is_flood && sample.from_below;
    point.mirrored = f32(has_mirror && sample.from_below == (water.mirrored_from_below == 1u));
    if HAS_FLOW && !sample.is_river {
        point = with_flood(point);
    }
    if HAS_RIVERS {
        point = with_river(point, pixel.position.xy);
    }
    if !sample.is_river {
        point.wake = wake_at(vec3f(point.position.x, point.body.level, point.position.z));
    }
    let weighted = textureSampleLevel(water_mask, clamped, pixel.position.xy / (2.0 * ceil(0.5 * view.size)), 0.0);
    let arriving = weighted.xy / max(weighted.z, 1e-3);
    point.sunlight = frame.sunlight * arriving.x;
    point.rain = rain_ripples(point.position.xz, sqrt(footprint.x * footprint.y)) * arriving.y;
    return point;
}

// A round filter has the short side times the ratio of the two to the power `exponent`.
fn footprint_in(point: ShadingPoint, exponent: f32) -> Footprint {
    let ahead = normalize(point.ray.xz + 1e-6);
    return Footprint(
        vec3f(-ahead.y, 0.0, ahead.x) * point.footprint_minor,
        vec3f(ahead.x, 0.0, ahead.y) * point.footprint_major,
        point.footprint_minor * pow(max(point.footprint_major / point.footprint_minor, 1.0), exponent),
    );
}

// For the patterns that the current carries.
fn advection_in(point: ShadingPoint) -> Advection {
    const ANISOTROPY_EXPONENT = 0.35;
    return advection_of(point.stream, point.place, footprint_in(point, ANISOTROPY_EXPONENT));
}
