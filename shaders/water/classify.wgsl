// Copies the land, and gives each kind of water a depth, so that its shader runs on no other pixel.

#import lib/fullscreen
#import water/lib/land
#import water/lib/settings

// The kinds of pixel. The first mirror's pass also takes water that has none.
const FIRST_MIRROR = 0u;
const SECOND_MIRROR = 1u;
const FROM_BELOW = 2u;
const TOON = 3u;

struct Classified {
    @location(0) light: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn main(pixel: Pixel) -> Classified {
    let sample = water_sample_at(pixel.position.xy);
    if sample.distance == 0.0 {
        return Classified(land_at(pixel.position.xy, sample), 1.0);
    }
    let body = water.bodies[body_number(sample.body)];
    let from_above = select(FIRST_MIRROR, SECOND_MIRROR, body.mirror == 2u);
    let realistic = select(from_above, FROM_BELOW, sample.from_below);
    return Classified(vec4f(0.0), depth_of_class(select(realistic, TOON, body.toon == 1u)));
}
