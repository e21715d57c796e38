// Lights the G-buffer.

#import lib/fullscreen
#import lib/lighting
#import rain/lib/wet
#import terrain/lib/material
#import water/lib/sheet
#import water/lib/submerged

var surfaces: texture_2d<u32>;

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let texel = textureLoad(surfaces, vec2u(pixel.position.xy), 0);
    let distance = bitcast<f32>(texel.x);
    if texel.x == 0u || !sheet_at(pixel.position.xy).shows_land {
        return vec4f(0.0, 0.0, 0.0, distance / 1000.0);
    }
    let ray = ray_at(pixel.uv);
    var surface = unpack_surface(texel, ray);
    let position = surface.position;
    let site = site_at(position.xz);
    let shore = shore_at(site, position.y);
    let pixel_size = distance * view.pixel_angle;
    let on_ground = HAS_GROUND && surface.kind == GROUND;
    if on_ground {
        surface = ground_surface(position, site, shore, pixel_size, ray);
    }
    if shore.level_below > 0.0 {
        surface = wetted(surface, pixel_size);
    }
    surface = washed(surface, shore);

    var sun = Lamp(frame.toward_sun, sunlight_at(position, surface.normal, site, on_ground), 0.005);
    var reaching = vec3f(1.0);
    if shore.level_below < 0.0 {
        reaching = daylight_at_depth(shore.body, -shore.level_below);
        sun.irradiance *= caustics(position, shore, pixel_size);
    }
    let light = lit_by(surface, -ray, sun) + lit_by_sky(surface, -ray) + lit_by_lamps(surface, -ray);
    // The least distance is what marks a pixel as drawn.
    return vec4f(min(light * reaching + surface.emission, vec3f(BRIGHTEST)), max(distance / 1000.0, 1e-4));
}
