// All that is known of one pixel's water before it is given a style.

#import floodwater/lib/current
#import lib/lighting
#import rain/lib/ripples
#import water/lib/gbuffer
#import water/lib/settings
#import water/lib/shape
#import water/lib/wake

struct ShadingPoint {
    body: Body,
    sheet: Sheet,
    uv: vec2f,
    ray: vec3f,
    position: vec3f,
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
    // Still and clear, without a flow.
    stream: Stream,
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
fn with_flow(still: ShadingPoint) -> ShadingPoint {
    const OWN_SHORE_M = vec2f(-80.0, 0.0);
    const OFF_LEVEL_M = vec2f(0.6, 0.15);
    const OFF_LEVEL_PER_M = 0.004;
    const STILLING_M_PER_S = vec2f(2.5, 0.3);
    const NO_SURF_M = 1e3;
    var point = still;
    let index = flood_index(point.position.xz);
    if !is_on_flood_grid(index) {
        return point;
    }
    let current = flood_cubic(flow_current, index);
    let shape = flood_linear(flood_shape, index);
    point.stream = Stream(current.xy, current.z, current.w, shape.xy, shape.w);
    if point.sheet.is_flowing {
        let off_level = abs(point.position.y - point.body.level) / (1.0 + point.sheet.distance * OFF_LEVEL_PER_M);
        point.mirrored *= select(ramp_over(OFF_LEVEL_M, off_level), 1.0, point.sheet.from_below);
        point.body = blend_of(water.bodies[FLOODWATER], point.body, ramp_over(OWN_SHORE_M, point.shallows.y));
        point.body.level = point.position.y;
        point.shallows = vec2f(max(current.z, min(point.sheet.thickness * abs(point.ray.y), 1.0)), NO_SURF_M);
    } else {
        point.shallows = surged_shallows(point.position.xz, point.shallows);
    }
    // The wind's waves stay where they are, so they give way to those that ride the current.
    point.body.cascades *= ramp_over(STILLING_M_PER_S, length(current.xy));
    point.body = muddied(point.body, shape.w);
    return point;
}

fn shading_point(sheet: Sheet, uv: vec2f) -> ShadingPoint {
    const LEAST_SINE = 0.004;
    const SINE_PER_WAVE_M = 0.05;
    var point: ShadingPoint;
    point.body = water.bodies[sheet.body];
    point.sheet = sheet;
    point.uv = uv;
    point.ray = ray_at(uv);
    point.position = view.eye + point.ray * sheet.distance;
    point.place = point.position.xz - sheet.drift;
    point.footprint_minor = sheet.distance * view.pixel_angle;
    // A wave's face is seen less aslant than level water, and its back more. At an outline the
    // neighbouring pixel says nothing, hence the bounds.
    let on_level = point.footprint_minor
        / max(abs(point.ray.y), LEAST_SINE + SINE_PER_WAVE_M * min(point.body.wave_height, 1.0));
    let leeway = 1.0 + 2.0 * saturate(point.body.wave_height);
    point.footprint_major = max(
        clamp(length(dpdy(point.place)), on_level / leeway, on_level * leeway), point.footprint_minor,
    );
    let site = site_at(point.position.xz);
    point.shallows = shallows_at(site);
    let has_mirror = any(water.mirrored_levels == vec2f(point.body.level)) || sheet.is_flowing && sheet.from_below;
    point.mirrored = f32(has_mirror && sheet.from_below == (water.mirrored_from_below == 1u));
    if HAS_FLOW {
        point = with_flow(point);
    }
    point.sunlight = sunlight_at(point.position, UP, site, false);
    point.wake = wake_at(vec3f(point.position.x, point.body.level, point.position.z));
    point.rain = rain_ripples(point.position, sqrt(point.footprint_minor * point.footprint_major));
    return point;
}
