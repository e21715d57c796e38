// All that is known of one pixel's water before it is given a style.

#import lib/lighting
#import rain/lib/ripples
#import water/lib/gbuffer
#import water/lib/settings
#import water/lib/shape

// Slope along x and z, foam, and height.
var wakes: texture_2d<f32>;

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
}

fn wake_at(position: vec3f) -> vec4f {
    const EDGE_FADE = vec2f(0.5, 0.48);
    const LEAST = vec4f(-0.8, -0.8, 0.0, -2.0);
    const MOST = vec4f(0.8, 0.8, 1.2, 2.0);
    if water.wakes == 0u {
        return vec4f(0.0);
    }
    let clip = water.wake_clip_from_relative * vec4f(position - water.wake_eye, 1.0);
    let uv = uv_of_clip(vec4f(clip.xyz, max(clip.w, 1e-3)));
    let texel = textureSampleLevel(wakes, clamped, uv, 0.0)
        * ramp_over(EDGE_FADE, max(abs(uv.x - 0.5), abs(uv.y - 0.5)));
    // However many wakes cross, water can only be so steep.
    return clamp(texel, LEAST, MOST);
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
    point.sunlight = sunlight_at(point.position, UP, site, false);
    point.wake = wake_at(vec3f(point.position.x, point.body.level, point.position.z));
    point.rain = rain_ripples(point.position, sqrt(point.footprint_minor * point.footprint_major));
    return point;
}
