// Reads the terrain's shader functions back, for the tests beside this file.

#import lib/fullscreen
#import terrain/lib/cover

var ramp_map: texture_2d<f32>;

struct Shares {
    @location(0) materials: vec4f,
    @location(1) others: vec4f,
}

// Over a square 300 m across, about the origin.
@fragment
fn shares(pixel: Pixel) -> Shares {
    const FOOTPRINT_M = 0.1;
    let place = (pixel.uv - 0.5) * 300.0;
    let site = site_at(place);
    let position = vec3f(place.x, ground_height(site), place.y);
    let it = cover_at(position, relief_at(site, FOOTPRINT_M), shore_at(site, position.y), FOOTPRINT_M);
    return Shares(vec4f(it.forest, it.sand, it.rock, it.snow), vec4f(it.dryness, it.mottle, it.above_trees, 0.0));
}

// From the first texel to the second.
@fragment
fn across_a_cell(pixel: Pixel) -> @location(0) vec4f {
    return coarse_map(ramp_map, Site(vec2f(pixel.uv.x, 0.0), vec2f(1.0)), 1.0);
}
