// Paints what the cards of trees show, a stroke at a time: a fir's bough, a spray of leaves, a pine's
// tufts, and bark. A texel holds a tilt about 0.5, a brightness, and cover.

#import lib/common

const CELLS = 4u;
const STROKES_A_CELL = 512u;
const STROKES_A_TWIG = 16u;
const TWIGS = f32(STROKES_A_CELL / STROKES_A_TWIG);
const GOLDEN_ANGLE = 2.399963; // radians

// In a cell, which is 1 across.
struct Stroke {
    root: vec2f,
    reach: vec2f,
    half_width: f32,
    brightness: f32,
}

struct Point {
    @builtin(position) clip: vec4f,
    // From -1 to 1 across, and from 0 to 1 along.
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) texel: vec3f,
}

// Twigs leave the spine to both sides and fill a kite. `along` is the share of the way out along one.
fn bough(twig: f32, along: f32, side: f32, own: vec3f, of_twig: vec3f) -> Stroke {
    const TWIG_SINE = 0.74;
    const TWIG_COSINE = 0.67;
    const KITE_TAPER = 0.72;
    const SPLAY_RAD = 0.65;
    const LEAST_LENGTH = 0.035;
    const LENGTH_RANGE = 0.04;
    const NEEDLE_HALF_WIDTH = 0.008;
    let up = (twig + 0.5) / TWIGS;
    let outward = vec2f(select(-TWIG_SINE, TWIG_SINE, twig % 2.0 == 0.0), TWIG_COSINE);
    let span = min(0.08 + up * 2.0, (1.0 - up) * KITE_TAPER) * (0.7 + 0.35 * of_twig.x);
    let root = vec2f(0.5, up * 0.9) + outward * span * along;
    let reach = rotate(outward, cos_sin(side * (SPLAY_RAD - 0.4 * along) + (own.x - 0.5) * 0.4))
        * (LEAST_LENGTH + LENGTH_RANGE * own.y);
    return Stroke(root, reach, NEEDLE_HALF_WIDTH, 0.05 + 0.5 * along + 0.3 * own.z + 0.2 * of_twig.y);
}

fn twig_tip(twig: f32, of_twig: vec3f) -> vec2f {
    const LEAST_REACH = 0.32;
    const REACH_RANGE = 0.1;
    return cos_sin(twig * GOLDEN_ANGLE) * sqrt(1.0 - twig / TWIGS) * (LEAST_REACH + REACH_RANGE * of_twig.x);
}

fn leaf(twig: f32, along: f32, side: f32, own: vec3f, of_twig: vec3f) -> Stroke {
    const TWIG_SPLAY_RAD = 1.6;
    const LEAF_SPLAY_RAD = 1.3;
    const LEAST_LEAF = 0.032;
    const LEAF_RANGE = 0.018;
    const SCATTER = 0.05;
    const TWIG_LENGTH = 0.19;
    const LEAF_HALF_WIDTH = 0.0115;
    let tip = twig_tip(twig, of_twig);
    let heading = rotate(normalize(tip), cos_sin((of_twig.y - 0.5) * TWIG_SPLAY_RAD));
    let reach = rotate(heading, cos_sin(side * (LEAF_SPLAY_RAD - along) + own.x - 0.5))
        * (LEAST_LEAF + LEAF_RANGE * own.y);
    let astray = (fract(own.zx * 37.0) - 0.5) * SCATTER;
    return Stroke(
        0.5 + tip + astray + heading * (along - 0.75) * TWIG_LENGTH,
        reach,
        LEAF_HALF_WIDTH,
        0.05 + 0.25 * along + 0.45 * own.z + 0.25 * of_twig.z,
    );
}

fn needle(twig: f32, along: f32, own: vec3f, of_twig: vec3f) -> Stroke {
    const FAN_RAD = 4.6;
    const LEAST_NEEDLE = 0.055;
    const NEEDLE_RANGE = 0.04;
    const TUFT_HALF_WIDTH = 0.0045;
    let tip = twig_tip(twig, of_twig);
    let reach = rotate(normalize(tip), cos_sin((along - 0.5) * FAN_RAD)) * (LEAST_NEEDLE + NEEDLE_RANGE * own.y);
    return Stroke(0.5 + tip, reach, TUFT_HALF_WIDTH, 0.2 + 0.3 * own.z + 0.4 * of_twig.z);
}

fn furrow(own: vec3f, other: vec3f) -> Stroke {
    const FURROW_HALF_WIDTH = 0.02;
    const FURROW_SLANT = 0.02;
    const FURROW_LENGTH = 0.3;
    return Stroke(
        vec2f(0.02 + 0.96 * own.x, own.y * 1.2 - 0.25),
        vec2f((other.x - 0.5) * FURROW_SLANT, FURROW_LENGTH),
        FURROW_HALF_WIDTH,
        0.15 + 0.75 * own.z,
    );
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) number: u32) -> Point {
    const TILT_FROM_TWIG = 0.4;
    let cell = number / STROKES_A_CELL;
    let twig = number % STROKES_A_CELL / STROKES_A_TWIG;
    let along = f32(number % STROKES_A_TWIG) / f32(STROKES_A_TWIG - 1u);
    let side = f32(number & 1u) * 2.0 - 1.0;
    let own = hash3(vec3u(number, 1u, 2u));
    let other = hash3(vec3u(number, 3u, 4u));
    let of_twig = hash3(vec3u(twig, cell, 5u));
    var stroke: Stroke;
    switch cell {
        case 0u: { stroke = bough(f32(twig), along, side, own, of_twig); }
        case 1u: { stroke = leaf(f32(twig), along, side, own, of_twig); }
        case 2u: { stroke = needle(f32(twig), along, own, of_twig); }
        default: { stroke = furrow(own, other); }
    }
    let place = vec2f(f32(corner & 1u) * 2.0 - 1.0, f32(corner >> 1u));
    let across = normalize(vec2f(-stroke.reach.y, stroke.reach.x)) * stroke.half_width;
    let uv = stroke.root + stroke.reach * place.y + across * place.x;
    let clip = vec2f((saturate(uv.x) + f32(cell)) / f32(CELLS) * 2.0 - 1.0, 1.0 - uv.y * 2.0);
    return Point(vec4f(clip, 0.5, 1.0), place, vec3f(mix(other.yz, of_twig.yz, TILT_FROM_TWIG), stroke.brightness));
}

// Every stroke is pointed at both ends, and folded along its middle.
@fragment
fn main(point: Point) -> @location(0) vec4f {
    const FOLD_TILT = 0.1;
    const TIP_BRIGHTENING = 0.12;
    if abs(point.place.x) > 4.0 * point.place.y * (1.0 - point.place.y) {
        discard;
    }
    return vec4f(point.texel + vec3f(FOLD_TILT * point.place.x, 0.0, TIP_BRIGHTENING * (point.place.y - 0.5)), 1.0);
}
