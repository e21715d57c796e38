// Lights the G-buffer. A first pass resolves the shadows and sorts the pixels by a depth, so that
// each kind runs only what it needs, and nothing runs on the sky or under deep water.

#import floodwater/lib/soaked
#import lib/fullscreen
#import lib/lighting
#import rain/lib/wet
#import terrain/lib/material
#import water/lib/gbuffer
#import water/lib/submerged

// The kinds of pixel. Low ground is below some water's level, and so may be under it.
const THINGS = 0u;
const PLANTS = 1u;
const HIGH_GROUND = 2u;
const LOW_GROUND = 3u;

// The kind that this pass lights.
override PIXEL_CLASS: u32;

var gbuffer: texture_2d<u32>;
var shadow_mask: texture_2d<u32>;

// What the first pass resolves for the others, which keeps each within WebGPU's 16 textures.
struct Mask {
    // Shares of the sun: after every shadow, and after the terrain's alone.
    sun: f32,
    over_horizon: f32,
    rain: f32,
    flood_mark: vec2f,
    side_of_waves: u32,
}

// The sun's share is stored as its root, which has finer steps in deep shade.
fn pack_mask(it: Mask) -> u32 {
    return pack_unorm(sqrt(saturate(it.sun)), 0u, 9u) | pack_unorm(it.over_horizon, 9u, 4u)
        | pack_unorm(it.rain, 13u, 6u) | pack_unorm(it.flood_mark.x, 19u, 6u) | pack_unorm(it.flood_mark.y, 25u, 5u)
        | (it.side_of_waves << 30u);
}

fn unpack_mask(word: u32) -> Mask {
    return Mask(
        square(unpack_unorm(word, 0u, 9u)),
        unpack_unorm(word, 9u, 4u),
        unpack_unorm(word, 13u, 6u),
        vec2f(unpack_unorm(word, 19u, 6u), unpack_unorm(word, 25u, 5u)),
        word >> 30u,
    );
}

fn mask_of(surface: Surface, pixel_size: f32, is_behind_water: bool) -> Mask {
    let on_ground = surface.kind == GROUND;
    var mask: Mask;
    mask.over_horizon = terrain_sun_visibility(site_at(surface.position.xz), surface.position.y, on_ground);
    // The G-buffer has no normal for the ground, which is in no map of the sun's and so cannot shadow itself there.
    mask.sun = sun_past_terrain(surface.position, select(surface.normal, UP, on_ground), mask.over_horizon);
    mask.rain = rain_reaching(surface, pixel_size);
    if surface.kind != PLANT {
        mask.flood_mark = flood_mark(surface, pixel_size);
    }
    if HAS_WATER && view.kind == MAIN_VIEW {
        mask.side_of_waves = side_of_waves(is_behind_water);
    }
    return mask;
}

// Whether a point of the refraction view can show through the water: it is under some, and light reaches it there.
fn is_refracted(surface: Surface) -> bool {
    const DRY_TEXELS = 3.0;
    const DRY_M = 2.0;
    // Daylight crosses this twice, and a thousandth of it is left.
    const DARK_OPTICAL_DEPTH = 3.5;
    if !HAS_GROUND || !HAS_WATER {
        return true;
    }
    let site = site_at(surface.position.xz);
    let body = nearest_body(site);
    let margin = DRY_TEXELS * ground.shores_stride * max(site.cell.x, site.cell.y) + DRY_M;
    // The sea's waves run up past its shore.
    let is_dry = body != OCEAN && sampled_shallows_at(site).y < -margin;
    let extinction = water.bodies[body].extinction_per_m;
    let is_dark = (view.level - surface.position.y) * min(extinction.g, extinction.b) > DARK_OPTICAL_DEPTH;
    return !is_dry && !(is_dark && surface.kind == GROUND);
}

struct Resolved {
    @location(0) light: vec4f,
    @location(1) mask: u32,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn classify(pixel: Pixel) -> Resolved {
    let texel = textureLoad(gbuffer, vec2i(pixel.position.xy), 0);
    let distance = bitcast<f32>(texel.x);
    var resolved = Resolved(vec4f(0.0, 0.0, 0.0, distance / M_PER_KM), 0u, 1.0);
    if texel.x == 0u {
        return resolved;
    }
    let in_front = water_sample_at(pixel.position.xy);
    if in_front.shows_land {
        let surface = unpack_gbuffer(texel, ray_at(pixel.uv));
        if view.kind == REFRACTION_VIEW && !is_refracted(surface) {
            return resolved;
        }
        let of_ground = select(HIGH_GROUND, LOW_GROUND, surface.position.y < ground.highest_water);
        let kind = select(select(THINGS, PLANTS, surface.kind == PLANT), of_ground, surface.kind == GROUND);
        resolved.depth = depth_of_class(kind);
        resolved.mask = pack_mask(mask_of(surface, distance * view.pixel_angle, in_front.distance > 0.0));
    }
    return resolved;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let texel = textureLoad(gbuffer, vec2i(pixel.position.xy), 0);
    let distance = bitcast<f32>(texel.x);
    let mask = unpack_mask(textureLoad(shadow_mask, vec2i(pixel.position.xy), 0).x);
    let ray = ray_at(pixel.uv);
    var surface = unpack_gbuffer(texel, ray);
    let position = surface.position;
    let site = site_at(position.xz);
    var shore = NO_SHORE;
    if PIXEL_CLASS == PLANTS {
        // They are all matt, and saying so spares them the gloss.
        surface.roughness = 1.0;
    } else if PIXEL_CLASS != THINGS || surface.kind != DRY_SIDE {
        shore = shore_at(site, position.y);
    }
    let pixel_size = distance * view.pixel_angle;
    if PIXEL_CLASS >= HIGH_GROUND {
        surface = ground_surface(position, site, first_shore(shore, site, position.y), pixel_size, ray);
    }
    if PIXEL_CLASS != PLANTS {
        shore = under_waves(present_shore(shore, position), mask.side_of_waves);
    }
    if shore.level_below > 0.0 {
        surface = wetted(surface, mask.rain, pixel_size);
    }
    if PIXEL_CLASS != PLANTS {
        surface = soaked(washed(surface, shore), shore, mask.flood_mark, pixel_size);
    }

    const SUN_RADIUS_RAD = 0.005;
    const SCATTER_ONSET_M = vec2f(0.0, -0.5);
    const FACING_BIAS = 1.1;
    const LEAST_KM = 1e-4;
    var sun = Light(frame.toward_sun, frame.sunlight * mask.sun, SUN_RADIUS_RAD);
    var reaching = vec3f(1.0);
    if PIXEL_CLASS != HIGH_GROUND && shore.level_below < 0.0 {
        reaching = daylight_at_depth(shore.body, -shore.level_below);
        sun.irradiance *= caustics(position, shore, pixel_size);
        // The water and the bed scatter sunlight into every shadow.
        let sky = mix(frame.skylight, ambient_light(UP), storm_light.shade);
        surface.emission += surface.albedo * reaching * sky * ramp_over(SCATTER_ONSET_M, shore.level_below)
            * (FACING_BIAS - surface.normal.y);
        if PIXEL_CLASS == THINGS {
            let beside = frame.sunlight * mask.over_horizon * (1.0 - storm_light.shade);
            surface.emission += reaching
                * hull_sheen(surface.normal, ray, caustics(position, shore, pixel_size), sky, beside);
        }
    }
    let light = direct_lighting(surface, -ray, sun) + lamp_lighting(surface, -ray)
        + image_based_lighting(surface, -ray, mask.over_horizon);
    // The least distance is what marks a pixel as drawn.
    return vec4f(min(light * reaching + surface.emission, vec3f(BRIGHTEST)), max(distance / M_PER_KM, LEAST_KM));
}
