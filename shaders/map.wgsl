// Colours water by its depth, speed or arrival, with a contour at each mark of the legend.

#import floodwater/lib/soaked
#import lib/fullscreen
#import lib/tone
#import water/lib/gbuffer

const DEPTH = 0u;
const SPEED = 1u;
const ARRIVAL = 2u;
const MAX_DEPTH = 3u;
const MARKS = 6;
const NO_DATA = 1e30;
const NO_VALUE = -1.0;

struct Map {
    // A colour in sRGB, and the value that it stands for.
    marks: array<vec4f, MARKS>,
    // What the lens will multiply light by.
    gain: vec3f,
    quantity: u32,
    // x and z of the survey's first texel, and the metres to the next.
    first: vec2f,
    step: vec2f,
    // Of the flow, in simulated seconds.
    duration: f32,
}

var<uniform> map: Map;
var survey: texture_2d<f32>;
var lit: texture_2d<f32>;

fn corner_step(corner: u32) -> vec2f {
    return vec2f(f32(corner & 1u), f32(corner >> 1u));
}

fn corner_share(index: vec2f, corner: u32) -> f32 {
    let shares = mix(1.0 - fract(index), fract(index), corner_step(corner));
    return shares.x * shares.y;
}

// Only where it was measured.
fn still_depth(position: vec3f, level: f32) -> f32 {
    let index = (position.xz - map.first) / map.step;
    let last = vec2f(textureDimensions(survey)) - 1.0;
    var bed = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let texel = vec2u(clamp(floor(index) + corner_step(corner), vec2f(0.0), last));
        bed += textureLoad(survey, texel, 0).x * corner_share(index, corner);
    }
    let is_measured = all(index >= vec2f(0.0)) && all(index <= last) && bed < sqrt(NO_DATA);
    return select(NO_VALUE, max(level - bed, 0.0), is_measured);
}

// The mean over those of the cells around that the water has reached. Ground that it has left is coloured too.
fn flood_record(index: vec2f, is_water: bool) -> f32 {
    var sum = vec2f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let history = textureLoad(flow_history, flood_texel(floor(index) + corner_step(corner)), 0);
        let value = select(history.x, history.z * map.duration, map.quantity == ARRIVAL);
        sum += vec2f(value, 1.0) * corner_share(index, corner) * f32(history.z >= 0.0);
    }
    return select(NO_VALUE, sum.x / max(sum.y, 1e-6), sum.y > select(0.5, 0.0, is_water));
}

fn value_at(pixel: Pixel) -> f32 {
    const ON_GROUND_M = 0.5;
    const ON_GROUND_SHARE = 0.004;
    let texel = vec2u(pixel.position.xy);
    let sample = water_sample_at(pixel.position.xy);
    let is_water = sample.distance > 0.0 && !sample.from_below && !sample.is_river;
    let seen = textureLoad(lit, min(texel, textureDimensions(lit) - 1u), 0).a * M_PER_KM;
    let position = view.eye + ray_at(pixel.uv) * select(seen, sample.distance, is_water);
    let site = site_at(position.xz);
    let index = flood_index(position.xz);
    if HAS_FLOW && is_on_flood_grid(index) && seen > 0.0 {
        if map.quantity >= ARRIVAL {
            let is_ground = position.y - ground_height(site) < ON_GROUND_M + seen * ON_GROUND_SHARE;
            return select(NO_VALUE, flood_record(index, is_water), is_water || is_ground);
        }
        if is_water {
            let current = flood_cubic(flow_current, index);
            return select(current.z, length(current.xy), map.quantity == SPEED);
        }
    }
    if map.quantity == SPEED || map.quantity == ARRIVAL || !(is_water || sample.is_river) {
        return NO_VALUE;
    }
    let level = water.bodies[sample.body].level;
    return select(still_depth(position, level), max(shallows_at(site).x, 0.0), sample.is_river);
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    const CONTOUR_DARKENING = 0.16;
    const CROWDED_MARKS = vec2f(0.3, 0.1); // in a pixel
    let value = value_at(pixel);
    var place = 0.0;
    var color = map.marks[0].rgb;
    for (var mark = 1; mark < MARKS; mark++) {
        let share = saturate((value - map.marks[mark - 1].w) / (map.marks[mark].w - map.marks[mark - 1].w));
        color = mix(color, map.marks[mark].rgb, share);
        place += share;
    }
    let per_pixel = fwidth(place) + 1e-6;
    let is_inner = place > 0.5 && place < f32(MARKS) - 1.5;
    let contour = saturate(1.0 - abs(place - round(place)) / per_pixel) * ramp_over(CROWDED_MARKS, per_pixel);
    color *= 1.0 - CONTOUR_DARKENING * contour * f32(is_inner);
    return vec4f(inverse_tone_curve(exact_linear_from_srgb(color)) / map.gain, 1.0) * f32(value >= 0.0);
}
