// The ground from straight above, for an engine: its colour with no light on it, and the flow over it.

#import floodwater/lib/soaked
#import lib/fullscreen
#import terrain/lib/material

struct Plan {
    // Metres from edge to edge, about the origin.
    extent: vec2f,
    texel: f32,
}

var<uniform> plan: Plan;

@fragment
fn albedo(pixel: Pixel) -> @location(0) vec4f {
    let place = (pixel.uv - 0.5) * plan.extent;
    let site = site_at(place);
    let position = vec3f(place.x, ground_height(site), place.y);
    let shore = first_shore(shore_at(site, position.y), site, position.y);
    return vec4f(ground_surface(position, site, shore, plan.texel, -UP).albedo, 1.0);
}

// Velocity along x and z, and depth.
@fragment
fn floodwater(pixel: Pixel) -> @location(0) vec4f {
    let place = (pixel.uv - 0.5) * plan.extent;
    let index = flood_index(place);
    let height = ground_height(site_at(place));
    let depth = flood_surface_at(index, height).elevation - height;
    let is_wet = flood_linear(flood_shape, index).z > 0.5 && depth > 0.0;
    return vec4f(flood_linear(flow_current, index).xy, depth, 0.0) * f32(is_wet);
}
