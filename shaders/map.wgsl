// Colours water by a figure of the flood, with a contour at each mark of the legend.

#import floodwater/lib/soaked
#import lib/fullscreen
#import lib/legend
#import water/lib/gbuffer

const NO_DATA = 1e30;
const NO_VALUE = -1e9;

var survey: texture_2d<f32>;
// Its greatest depth in each of the flow's cells; negative where it has no data.
var other_run: texture_2d<f32>;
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

// A cell's figure, and 1 if the water has reached it.
fn cell_record(texel: vec2i) -> vec2f {
    // Depths are half floats.
    const PRECISION = 0.001;
    let history = textureLoad(flow_history, texel, 0);
    let is_reached = history.z >= 0.0;
    if map.quantity == CHANGE {
        let other = textureLoad(other_run, texel, 0).x;
        let change = select(history.x - other, 0.0, abs(history.x - other) <= other * PRECISION);
        return vec2f(change, f32(other >= 0.0 && (is_reached || other > map.wet_depth)));
    }
    let greatest = select(history.x, history.y, map.quantity == HAZARD);
    return vec2f(select(greatest, history.z * map.duration, map.quantity == ARRIVAL), f32(is_reached));
}

// The mean over those of the cells around that the water has reached. Ground that it has left is coloured too.
fn flood_record(index: vec2f, is_water: bool) -> f32 {
    var sum = vec2f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let record = cell_record(flood_texel(floor(index) + corner_step(corner)));
        sum += vec2f(record.x, 1.0) * corner_share(index, corner) * record.y;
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
    if HAS_FLOW && (is_on_flood_grid(index) || is_water && sample.is_flood) && seen > 0.0 {
        if map.quantity >= ARRIVAL {
            let is_ground = position.y - ground_height(site) < ON_GROUND_M + seen * ON_GROUND_SHARE;
            return select(NO_VALUE, flood_record(index, is_water), is_water || is_ground);
        }
        if is_water {
            let current = flood_cubic(flow_current, index);
            return select(current.z, length(current.xy), map.quantity == SPEED);
        }
    }
    if !(map.quantity == DEPTH || map.quantity == MAX_DEPTH) || !(is_water || sample.is_river) {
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
    let found = on_legend(value);
    let place = found.w;
    let per_pixel = fwidth(place) + 1e-6;
    // Level water that is exactly at a mark is no contour.
    let is_inner = place > 0.5 && place < f32(MARKS) - 1.5 && per_pixel > 1e-5;
    let contour = saturate(1.0 - abs(place - round(place)) / per_pixel) * ramp_over(CROWDED_MARKS, per_pixel);
    let color = found.rgb * (1.0 - CONTOUR_DARKENING * contour * f32(is_inner));
    return vec4f(light_for(color), 1.0) * f32(value > NO_VALUE);
}
