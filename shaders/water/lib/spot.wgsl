// All that is known of one pixel's water before it is given a style.

#import lib/lighting
#import rain/lib/ripples
#import water/lib/settings
#import water/lib/shape
#import water/lib/sheet

// Slope along x and z, foam, and height.
var disturbance: texture_2d<f32>;

struct Spot {
    body: Body,
    sheet: Sheet,
    uv: vec2f,
    ray: vec3f,
    position: vec3f,
    // x and z of the water before waves moved it, which is where its patterns lie.
    place: vec2f,
    // Metres across the pixel's short and long sides.
    sharp: f32,
    blurred: f32,
    // Depth, and distance to the shore.
    shallows: vec2f,
    sunlight: vec3f,
    // From the disturbance texture.
    wake: vec4f,
    // Slope, and the variance of what is too small to see.
    rain: vec3f,
}

fn wake_at(position: vec3f) -> vec4f {
    if water.wakes == 0u {
        return vec4f(0.0);
    }
    let clip = water.wake_clip_from_relative * vec4f(position - water.wake_eye, 1.0);
    let uv = uv_of_clip(vec4f(clip.xyz, max(clip.w, 1e-3)));
    let texel = textureSampleLevel(disturbance, clamped, uv, 0.0) * ramp(0.5, 0.48, max(abs(uv.x - 0.5), abs(uv.y - 0.5)));
    // However many wakes cross, water can only be so steep.
    return clamp(texel, vec4f(-0.8, -0.8, 0.0, -2.0), vec4f(0.8, 0.8, 1.2, 2.0));
}

fn spot_of(sheet: Sheet, uv: vec2f) -> Spot {
    var spot: Spot;
    spot.body = bodies[sheet.body];
    spot.sheet = sheet;
    spot.uv = uv;
    spot.ray = ray_at(uv);
    spot.position = view.eye + spot.ray * sheet.distance;
    spot.place = spot.position.xz - sheet.drift;
    spot.sharp = sheet.distance * view.pixel_angle;
    // A wave's face is seen less aslant than level water, and its back more. At an outline the
    // neighbouring pixel says nothing, hence the bounds.
    let on_level = spot.sharp / max(abs(spot.ray.y), 0.004 + 0.05 * min(spot.body.wave_height, 1.0));
    let leeway = 1.0 + 2.0 * saturate(spot.body.wave_height);
    spot.blurred = max(clamp(length(dpdy(spot.place)), on_level / leeway, on_level * leeway), spot.sharp);
    let site = site_at(spot.position.xz);
    spot.shallows = shallows_at(site);
    spot.sunlight = sunlight_at(spot.position, UP, site, false);
    spot.wake = wake_at(vec3f(spot.position.x, spot.body.level, spot.position.z));
    spot.rain = rain_ripples(spot.position, sqrt(spot.sharp * spot.blurred));
    return spot;
}
