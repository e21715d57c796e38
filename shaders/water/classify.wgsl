// Copies the land, resolves the shadows and the rain on the water, and gives each kind of water a depth, so that
// its shader runs on no other pixel.

#import lib/fullscreen
#import lib/lighting
#import rain/lib/ripples
#import water/lib/footprint
#import water/lib/land
#import water/lib/settings

// The kinds of pixel. The first mirror's pass also takes water that has none.
const FIRST_MIRROR = 0u;
const SECOND_MIRROR = 1u;
const FROM_BELOW = 2u;
const TOON = 3u;

struct Resolved {
    @location(0) light: vec4f,
    // As `water/lib/shading_point.wgsl` reads it.
    @location(1) mask: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn main(pixel: Pixel) -> Resolved {
    // A waterfall hangs in front of the rock whose shadow it would otherwise lie in.
    const FALL_CLEARANCE_M = 0.5;
    let sample = water_sample_at(pixel.position.xy);
    let ray = ray_at(pixel.uv);
    let footprint = footprint_of(sample, ray, water.bodies[sample.body].wave_height);
    var resolved = Resolved(land_at(pixel.position.xy, sample), vec4f(0.0), 1.0);
    if sample.distance > 0.0 {
        let body = water.bodies[sample.body];
        let from_above = select(FIRST_MIRROR, SECOND_MIRROR, body.mirror == 2u);
        let realistic = select(from_above, FROM_BELOW, sample.from_below);
        resolved.depth = depth_of_class(select(realistic, TOON, body.toon == 1u));
        let position = view.eye + ray * sample.distance;
        let normal = mesh_normal(sample);
        let clear = position + normal * FALL_CLEARANCE_M * f32(sample.is_river);
        resolved.mask = vec4f(
            sun_visibility(clear, normal, site_at(position.xz), false),
            rain_ripples(position, sqrt(footprint.x * footprint.y)),
        );
    }
    return resolved;
}
