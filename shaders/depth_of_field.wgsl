// Depth of field, by scatter as gather (Jimenez 2014): a pixel takes light from each other whose circle of
// confusion reaches it.

#import lib/finite
#import lib/frame
#import lib/fullscreen

struct Lens {
    // One over the metres to what is in focus.
    dioptres: f32,
    // Of a circle's radius.
    pixels_per_dioptre: f32,
    widest: f32,
    taps: u32,
}

var<uniform> lens: Lens;
var light: texture_2d<f32>;
// The radius of the widest circle in front of the focus, in and around each tile.
var widest: texture_2d<f32>;

fn light_at(pixel: vec2f) -> vec4f {
    return finite_or_zero(textureLoad(light, vec2i(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0));
}

// The plane of focus is flat, and distances are along rays.
fn slant_at(uv: vec2f) -> f32 {
    return dot(ray_at(uv), normalize(view.forward));
}

// Its radius in pixels; negative in front of the focus.
fn circle_of(kilometres: f32, slant: f32) -> f32 {
    let dioptres = lens.dioptres - 1.0 / max(kilometres * M_PER_KM * slant, 1e-3);
    return clamp(dioptres * lens.pixels_per_dioptre, -lens.widest, lens.widest);
}

@fragment
fn tiles(pixel: Pixel) -> @location(0) vec4f {
    const SIDE = 16;
    const REACH_TILES = 4.0;
    var nearest = SKY_KM;
    for (var tap = 0; tap < SIDE * SIDE; tap++) {
        let offset = (vec2f(f32(tap % SIDE), f32(tap / SIDE)) + 0.5) / f32(SIDE) - 0.5;
        nearest = min(nearest, light_at(pixel.uv * view.size + offset * REACH_TILES * lens.widest).a);
    }
    return vec4f(max(-circle_of(nearest, slant_at(pixel.uv)), 0.0));
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    const GOLDEN_ANGLE = 2.39996323;
    const SHARP_PIXELS = 0.5;
    let here = light_at(pixel.position.xy);
    let slant = slant_at(pixel.uv);
    let own = abs(circle_of(here.a, slant));
    let reach = max(own, textureSampleLevel(widest, clamped, pixel.uv, 0.0).x);
    if reach < SHARP_PIXELS {
        return here;
    }
    // What is behind is seen within this pixel's own circle. What is in front covers it by as much of its own
    // circle as each tap stands for.
    var behind = vec4f(here.rgb, 1.0) * 0.05;
    var in_front = vec4f(0.0);
    var turn = cos_sin(TAU * temporal_dither(pixel.position.xy));
    for (var tap = 0u; tap < lens.taps; tap++) {
        let share = (f32(tap) + 0.5) / f32(lens.taps);
        turn = rotate(turn, cos_sin(GOLDEN_ANGLE));
        let inner = light_at(pixel.position.xy + turn * own * sqrt(share));
        behind += vec4f(inner.rgb, 1.0) * saturate(abs(circle_of(inner.a, slant)) - own * sqrt(share) + 1.0);
        if reach > own {
            let outer = light_at(pixel.position.xy + turn * reach * sqrt(share));
            let circle = -circle_of(outer.a, slant);
            let covers = saturate(circle - reach * sqrt(share) + 0.5) * saturate(circle - own - SHARP_PIXELS);
            in_front += vec4f(outer.rgb, 1.0) * covers * square(reach / max(circle, 1.0)) / f32(lens.taps);
        }
    }
    return vec4f(mix(behind.rgb / behind.a, in_front.rgb / max(in_front.a, 1e-6), saturate(in_front.a)), here.a);
}
