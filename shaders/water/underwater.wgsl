// Puts water between the lens and whatever each pixel sees, where the lens is under it.

#import lib/fullscreen
#import water/lib/gbuffer
#import water/lib/hulls
#import water/lib/optics
#import water/lib/shape
#import water/lib/submerged

// The view before sky, haze and weather were added.
var lit: texture_2d<f32>;

// Farther than this from the surface, all of the lens is in one medium.
const CLEAR_DOME_RADII = 1.3;

struct Lens {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
    // Metres from the surface up to the eye.
    @location(1) @interpolate(flat) clearance: f32,
}

fn lens_corner(corner: u32) -> Lens {
    const LENS_SPACING_M = 0.1;
    var surface = water.bodies[water.nearby_body].level;
    if u32(water.nearby_body) == OCEAN {
        surface += ocean_height(view.eye.xz, LENS_SPACING_M);
    }
    let pixel = fullscreen_triangle(corner, 0.0);
    return Lens(pixel.position, pixel.uv, view.eye.y - surface);
}

// Only the GPU knows where the waves are, so it is here that a lens in the air comes to cost nothing.
@vertex
fn main_vertex(@builtin(vertex_index) corner: u32) -> Lens {
    var lens = lens_corner(corner);
    lens.position = select(lens.position, vec4f(0.0, 0.0, 0.0, 1.0), lens.clearance > DOME_RADIUS * CLEAR_DOME_RADII);
    return lens;
}

@vertex
fn meniscus_vertex(@builtin(vertex_index) corner: u32) -> Lens {
    const TOUCHING_RADII = 2.0;
    var lens = lens_corner(corner);
    let is_clear = abs(lens.clearance) > DOME_RADIUS * TOUCHING_RADII;
    lens.position = select(lens.position, vec4f(0.0, 0.0, 0.0, 1.0), is_clear);
    return lens;
}

// Water climbs the lens where it touches it, and darkens a thin line.
@fragment
fn meniscus(pixel: Lens) -> @location(0) vec4f {
    const SHADE = 0.55;
    const RADII = 1.12;
    let distance = water_sample_at(pixel.position.xy).distance;
    return vec4f(0.0, 0.0, 0.0, SHADE * ramp(RADII * DOME_RADIUS, DOME_RADIUS, distance) * f32(distance > 0.0));
}

// A ray that meets no surface is in one medium all along, so its far end can tell which.
fn is_submerged(clearance: f32, sample: WaterSample, ray: vec3f, distance: f32) -> bool {
    if abs(clearance) > DOME_RADIUS * CLEAR_DOME_RADII {
        return clearance < 0.0;
    }
    if sample.distance > 0.0 {
        return sample.from_below;
    }
    let body = water.bodies[water.nearby_body];
    let end = view.eye + ray * distance;
    var surface = body.level;
    if u32(water.nearby_body) == OCEAN && abs(end.y - surface) < body.wave_height + body.swell_strength {
        surface += ocean_height(end.xz, distance * water.mesh_spacing);
    }
    return end.y < surface
        && min(view.eye.y, view.eye.y + ray.y * DOME_RADIUS) < body.level + body.wave_height + body.swell_strength;
}

// Beams that the waves have gathered, summed along the first metres of a ray. About 1.
fn light_shafts(ray: vec3f, length: f32, depth: f32, jitter: f32) -> f32 {
    const STEPS = 5;
    const REACH = 14.0; // metres
    const BEAM_TILE_M = 23.0;
    const DRIFT_TILES_PER_S = 0.012;
    const BEAM_MIP = 4.0;
    const BETWEEN_BEAMS = 0.1;
    const BEAM_GAIN = 11.0;
    let sun = sun_under_water();
    var sum = 0.0;
    for (var i = 0; i < STEPS; i++) {
        let along = (f32(i) + jitter) / f32(STEPS) * min(length, REACH);
        let entry = view.eye.xz + ray.xz * along + sun.xz * (depth - ray.y * along) / sun.y;
        sum += pattern(WATER_NOISE, entry / BEAM_TILE_M + drift_downwind(DRIFT_TILES_PER_S), BEAM_MIP).b;
    }
    return mix(1.0, BETWEEN_BEAMS + BEAM_GAIN * square(sum / f32(STEPS)), f32(water.caustics));
}

// The depth whose light is shown. The eye adapts as it sinks, so the deep is dim and never black.
fn adapted_depth(body: Body, depth: f32) -> f32 {
    const DEEPEST_OPTICAL_DEPTH = 2.4;
    let deepest = DEEPEST_OPTICAL_DEPTH / body.extinction_per_m.g;
    return depth * inverseSqrt(1.0 + square(depth / deepest));
}

// What floats overhead, as one ray meets it.
struct Overhead {
    // The share of the light that is left to the water along the ray.
    unshaded: f32,
    // The share of the pixel that bubbles cover.
    bubbles: f32,
}

// One layer of bubbles, in cells one across: each has a bright rim and a glint. `pixel` is in cells.
fn bubble_layer(place: vec2f, layer: u32, share: f32, pixel: f32) -> f32 {
    let random = hash3(vec3u(bitcast<vec2u>(vec2i(floor(place))) % u32(TIME_WRAP), layer));
    let radius = 0.05 + 0.17 * square(square(fract(random.z * 31.0)));
    let offset = fract(place) - mix(vec2f(0.3), vec2f(0.7), random.xy);
    let drawn = max(radius, pixel * 0.7);
    let rim = 0.3 + 0.7 * saturate(dot(offset, offset) / square(drawn)) + 0.5 * offset.y / drawn;
    return saturate((drawn - length(offset)) / pixel + 0.5) * saturate(rim) * square(radius / drawn)
        * saturate((share - random.z) * 8.0);
}

// A hull hides the sky from the water close under it, and drags down air, which rises again along its sides.
fn hulls_overhead(ray: vec3f, reach: f32, is_solid: bool) -> Overhead {
    const SHADE = 0.5;
    const CELL_M = 0.045;
    const RISING_CELLS_PER_S = 1.0;
    const LAYERS = 3u;
    var overhead = Overhead(1.0, 0.0);
    for (var index = 0u; HAS_HULLS && index < hulls.count; index++) {
        let hull = hulls.all[index];
        let centre = hull.origin + UP * buoyancy_pose(buoyancy, hull.floater).x - view.eye;
        // In this space the water about the hull is a unit ball.
        let beam = vec3f(-hull.ahead.y, 0.0, hull.ahead.x);
        let axes = mat3x3f(
            beam / (1.5 * hull.half_size.x), UP / (0.75 * hull.half_size.x), cross(UP, beam) / (1.2 * hull.half_size.y),
        );
        let along = clamp(dot(centre * axes, ray * axes) / dot(ray * axes, ray * axes), 0.0, reach);
        let miss = length((ray * along - centre) * axes);
        if is_solid {
            overhead.unshaded *= 1.0 - SHADE * ramp(2.2, 1.5, length((ray * reach - centre) * axes));
        }
        if miss > 1.0 {
            continue;
        }
        let stirred = saturate(0.15 + 0.3 * hull.speed + 0.3 * water.bodies[hull.body].wave_height);
        let ahead = normalize(centre.xz + 1e-6);
        let bearing = vec2f(dot(ray.xz, vec2f(-ahead.y, ahead.x)), ray.y);
        for (var layer = 0u; layer < LAYERS; layer++) {
            let away = length(centre) + (f32(layer) - 1.5) * 0.5 * hull.half_size.x;
            let place = bearing * away / CELL_M - vec2f(0.0, frame.time * RISING_CELLS_PER_S * f32(layer + 1u));
            let plume = 0.55 + 0.45 * fast_sin(place.xx * 0.37 + f32(layer) + 2.0 * fast_sin(place.xx * 0.13)).x;
            // They gather at the waterline.
            let thinning = exp(2.0 * min((ray.y * away - centre.y) / hull.half_size.x, 0.0));
            let share = stirred * ramp(1.0, 0.3, miss) * square(plume) * thinning;
            overhead.bubbles += bubble_layer(place, layer, share, max(away, 0.1) * whole_pixel_angle() / CELL_M)
                * exp(-water.bodies[hull.body].extinction_per_m.g * length(centre));
        }
    }
    return overhead;
}

@fragment
fn main(pixel: Lens) -> @location(0) vec4f {
    const OPEN_WATER_M = 1e6;
    const LEVEL_GLOW = 1.5;
    const UPWARD_GLOW = 0.9;
    const SUNWARD_GLOW = 3.0;
    const SUNWARD_EXPONENT = 3.0;
    const DIFFUSE_DEPTH_SHARE = 0.6;
    const DEEP_CONTRAST = 4.0;
    const BUBBLE_TINT = vec3f(0.08, 0.26, 0.55);
    const GLOW_TINT = vec3f(1.6, 2.1, 1.3);
    let ray = ray_at(pixel.uv);
    let sample = water_sample_at(pixel.position.xy);
    let seen = textureLoad(lit, texel_within(pixel.position.xy, textureDimensions(lit)), 0);
    let distance = select(seen.a * M_PER_KM, OPEN_WATER_M, seen.a == 0.0);
    if !is_submerged(pixel.clearance, sample, ray, distance) {
        discard;
    }
    let body = water.bodies[water.nearby_body];
    let depth = max(body.level - view.eye.y, 0.0);
    let adapted = adapted_depth(body, depth);
    let deepness = (depth - adapted) / max(depth, 1e-3);
    let sunlight = frame.sunlight * storm_sun_visibility(view.eye)
        * mix(light_shafts(ray, distance, depth, temporal_dither(pixel.position.xy)), 1.0, deepness);
    let toward_light = LEVEL_GLOW + UPWARD_GLOW * ray.y
        + SUNWARD_GLOW * pow(saturate(dot(ray, sun_under_water())), SUNWARD_EXPONENT);
    // The glow comes from about as far along the ray as one can see.
    let sight = min(distance * 0.5, 0.5 / body.extinction_per_m.g);
    // Far down, what light is left comes from straight above.
    let glow_depth = max(adapted - ray.y * sight * mix(1.0, DEEP_CONTRAST, deepness), 0.0);
    let light = downwelling(sunlight) * daylight_at_depth(u32(water.nearby_body), glow_depth * DIFFUSE_DEPTH_SHARE)
        * toward_light * GLOW_TINT;
    let overhead = hulls_overhead(ray, distance, sample.distance == 0.0);
    let clear = through_water(body, seen.rgb, distance, 0.0, light * overhead.unshaded);
    return vec4f(clear + light * BUBBLE_TINT * saturate(overhead.bubbles), min(distance / M_PER_KM, SKY_KM));
}
