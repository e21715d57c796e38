// Lights the G-buffer. Pixels are first sorted by a depth, so that the ground's dear materials run
// only on the ground, and nothing runs on the sky or under deep water.

#import lib/fullscreen
#import lib/lighting
#import rain/lib/wet
#import terrain/lib/material
#import water/lib/sheet
#import water/lib/submerged

// Whether this pass lights the ground, or all else.
override ON_GROUND: bool = false;

var surfaces: texture_2d<u32>;

fn depth_of_kind(is_ground: bool) -> f32 {
    return select(0.25, 0.5, is_ground);
}

@fragment
fn sort(pixel: Pixel) -> Sorted {
    let texel = textureLoad(surfaces, vec2u(pixel.position.xy), 0);
    let shows = texel.x != 0u && sheet_at(pixel.position.xy).shows_land;
    return Sorted(vec4f(0.0, 0.0, 0.0, bitcast<f32>(texel.x) / 1000.0), select(1.0, depth_of_kind(texel.w >> 30u == GROUND), shows));
}

@vertex
fn main_vertex(@builtin(vertex_index) index: u32) -> Pixel {
    return covering(index, depth_of_kind(ON_GROUND));
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let texel = textureLoad(surfaces, vec2u(pixel.position.xy), 0);
    let distance = bitcast<f32>(texel.x);
    let ray = ray_at(pixel.uv);
    var surface = unpack_surface(texel, ray);
    let position = surface.position;
    let site = site_at(position.xz);
    let shore = shore_at(site, position.y);
    let pixel_size = distance * view.pixel_angle;
    if ON_GROUND {
        surface = ground_surface(position, site, shore, pixel_size, ray);
    }
    if shore.level_below > 0.0 {
        surface = wetted(surface, pixel_size);
    }
    surface = washed(surface, shore);

    var sun = Lamp(frame.toward_sun, sunlight_at(position, surface.normal, site, ON_GROUND), 0.005);
    var reaching = vec3f(1.0);
    if shore.level_below < 0.0 {
        reaching = daylight_at_depth(shore.body, -shore.level_below);
        sun.irradiance *= caustics(position, shore, pixel_size);
        // The water and the bed scatter sunlight into every shadow.
        surface.emission += surface.albedo * reaching * frame.skylight * ramp(0.0, -0.5, shore.level_below) * (1.1 - surface.normal.y);
    }
    let light = lit_by(surface, -ray, sun) + lit_by_sky(surface, -ray) + lit_by_lamps(surface, -ray);
    // The least distance is what marks a pixel as drawn.
    return vec4f(min(light * reaching + surface.emission, vec3f(BRIGHTEST)), max(distance / 1000.0, 1e-4));
}
