// Lights the G-buffer. Pixels are first sorted by a depth, so that each kind runs only what it
// needs, and nothing runs on the sky or under deep water.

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

@fragment
fn classify(pixel: Pixel) -> Classified {
    const UNLIT = Classified(vec4f(0.0), 1.0);
    let texel = textureLoad(gbuffer, whole2(pixel.position.xy), 0);
    if texel.x == 0u {
        return UNLIT;
    }
    let shows = view.kind != MAIN_VIEW || sheet_at(pixel.position.xy).shows_land;
    let surface = unpack_gbuffer(texel, ray_at(pixel.uv));
    let of_ground = select(HIGH_GROUND, LOW_GROUND, surface.position.y < ground.highest_water);
    let kind = select(select(THINGS, PLANTS, surface.kind == PLANT), of_ground, surface.kind == GROUND);
    return Classified(vec4f(0.0, 0.0, 0.0, bitcast<f32>(texel.x) / M_PER_KM), select(1.0, depth_of_class(kind), shows));
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let texel = textureLoad(gbuffer, whole2(pixel.position.xy), 0);
    let distance = bitcast<f32>(texel.x);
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
    let on_ground = PIXEL_CLASS >= HIGH_GROUND;
    if on_ground {
        surface = ground_surface(position, site, first_shore(shore, site, position.y), pixel_size, ray);
    }
    if PIXEL_CLASS != PLANTS {
        shore = present_shore(shore, position);
        if HAS_WATER && view.kind == MAIN_VIEW {
            shore = under_waves(shore, sheet_at(pixel.position.xy).distance > 0.0);
        }
    }
    if shore.level_below > 0.0 {
        surface = wetted(surface, pixel_size);
    }
    if PIXEL_CLASS != PLANTS {
        surface = soaked(washed(surface, shore), shore, pixel_size);
    }

    const SUN_RADIUS_RAD = 0.005;
    const SCATTER_ONSET_M = vec2f(0.0, -0.5);
    const FACING_BIAS = 1.1;
    const LEAST_KM = 1e-4;
    var sun = Light(frame.toward_sun, sunlight_at(position, surface.normal, site, on_ground), SUN_RADIUS_RAD);
    var reaching = vec3f(1.0);
    if PIXEL_CLASS != HIGH_GROUND && shore.level_below < 0.0 {
        reaching = daylight_at_depth(shore.body, -shore.level_below);
        sun.irradiance *= caustics(position, shore, pixel_size);
        // The water and the bed scatter sunlight into every shadow.
        surface.emission += surface.albedo * reaching * frame.skylight * ramp_over(SCATTER_ONSET_M, shore.level_below)
            * (FACING_BIAS - surface.normal.y);
        if PIXEL_CLASS == THINGS {
            surface.emission += reaching * hull_sheen(surface.normal, ray, caustics(position, shore, pixel_size));
        }
    }
    let light = direct_lighting(surface, -ray, sun) + lamp_lighting(surface, -ray)
        + image_based_lighting(surface, -ray, terrain_sun_visibility(site, position.y, on_ground));
    // The least distance is what marks a pixel as drawn.
    return vec4f(min(light * reaching + surface.emission, vec3f(BRIGHTEST)), max(distance / M_PER_KM, LEAST_KM));
}
