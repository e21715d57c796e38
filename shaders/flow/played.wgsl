// Another model's flood between two of its stored times, as textures for drawing. Its foam and mud are found by looking
// upstream in the present current, so a moment needs none of those before it.

#import flow/lib/tracers

struct Moment {
    size: vec2i,
    cell_size: vec2f,
    // The interval's start and its length, as shares of the duration; and the share of it that has passed.
    span: vec2f,
    share: f32,
    wet_depth: f32,
    // Gravity times Manning's n squared.
    drag: f32,
    // If not, the ground that stays dry through this interval has been drawn already.
    is_new: u32,
}

var<uniform> moment: Moment;
var ground: texture_2d<f32>;
// At the interval's two ends. A depth below zero says how long the water takes to come.
var depths: texture_2d<f32>;
var velocities: texture_2d<f32>;
// Up to its start: the greatest depth, the greatest depth times speed, and the water's arrival or -1.
var records: texture_2d<f32>;
// Velocity, and the foam and the mud that are made at each place.
var sources: texture_2d<f32>;
var new_sources: texture_storage_2d<rgba16float, write>;
var level: texture_storage_2d<rg32float, write>;
var current: texture_storage_2d<rgba16float, write>;
var history: texture_storage_2d<rgba16float, write>;

fn ends_at(at: vec2i) -> vec2f {
    return textureLoad(depths, clamp(at, vec2i(0), moment.size - 1), 0).xy;
}

fn is_stale(at: vec2i) -> bool {
    return all(at < moment.size) && (moment.is_new != 0u || any(ends_at(at) > vec2f(0.0)));
}

fn water_at(at: vec2i) -> Water {
    let ends = ends_at(at);
    let depth = max(mix(ends.x, ends.y, moment.share), 0.0);
    let velocity = textureLoad(velocities, clamp(at, vec2i(0), moment.size - 1), 0);
    return Water(0.0, depth, mix(velocity.xy, velocity.zw, moment.share) * f32(depth > 0.0), false);
}

// A coarse cell's current does not slow toward its banks, so only ground that is about to flood makes it break.
fn beside(here: Water, at: vec2i) -> Water {
    let water = water_at(at);
    if water.depth < FOAMING_DEPTH.x && ends_at(at).y < FOAMING_DEPTH.y {
        return here;
    }
    return water;
}

@compute @workgroup_size(8, 8)
fn stir(@builtin(global_invocation_id) id: vec3u) {
    const BANK_DEPTH_SHARES = vec2f(0.45, 0.8);
    const BANK_FOAM = 0.3;
    let at = vec2i(id.xy);
    if !is_stale(at) {
        return;
    }
    let here = water_at(at);
    var made = vec2f(0.0);
    if here.depth > 0.0 {
        let east = vec2i(1, 0);
        let south = vec2i(0, 1);
        let cross = Cross(
            here, beside(here, at - east), beside(here, at + east), beside(here, at - south), beside(here, at + south),
        );
        // The cell's whole current in a bank's shallows would pass for a chute.
        let deepest = max(max(cross.west.depth, cross.east.depth), max(cross.north.depth, cross.south.depth));
        let off_bank = ramp_over(BANK_DEPTH_SHARES, here.depth / max(deepest, here.depth));
        let mud = held_mud(friction_speed_of(length(here.velocity), here.depth, moment.drag));
        made = vec2f(breaking(cross) * mix(BANK_FOAM, 1.0, off_bank), mud);
    }
    textureStore(new_sources, at, vec4f(here.velocity, made));
}

// The foam and the mud that are left of what was made upstream.
fn carried_to(at: vec2i, depth: f32) -> vec2f {
    const STEPS = 8;
    const STEP_CELLS = 1.5;
    const SLACK_M_PER_S = 0.05;
    var place = vec2f(at) + 0.5;
    var source = textureLoad(sources, at, 0);
    var carried = source.zw;
    var seconds = 0.0;
    for (var step = 1; step <= STEPS && length(source.xy) > SLACK_M_PER_S; step++) {
        let cells_a_second = source.xy / moment.cell_size;
        seconds += STEP_CELLS / length(cells_a_second);
        place -= STEP_CELLS * normalize(cells_a_second);
        source = textureSampleLevel(sources, clamped, place / vec2f(moment.size), 0.0);
        let left = vec2f(aged_foam(source.z, seconds), source.w * exp(-SETTLING_SPEED * seconds / depth));
        // It fades toward the end of the search, or that would show as an edge.
        carried = max(carried, left * (1.0 - square(f32(step) / f32(STEPS + 1))));
    }
    return carried;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    // The share that is left of the mud which the strongest current so far raised.
    const LINGERING_MUD = 0.7;
    // The mud that a flood brings with it: in the shallows, and in water as deep as a sea's.
    const WASHED_MUD = vec2f(0.62, 0.3);
    const DILUTING_DEPTHS = vec2f(2.0, 5.0); // m
    let at = vec2i(id.xy);
    if !is_stale(at) {
        return;
    }
    let here = water_at(at);
    let ends = ends_at(at);
    let now = moment.span.x + moment.span.y * moment.share;
    // After a jump back, the records are for a moment still those of a later time.
    var record = textureLoad(records, min(at, vec2i(textureDimensions(records)) - 1), 0).xyz;
    if record.z > now + 1e-3 {
        record = vec3f(0.0, 0.0, -1.0);
    }
    let deepest = max(max(record.x, ends.x), here.depth);
    let hazard = max(record.y, here.depth * length(here.velocity));
    var arrival = record.z;
    if arrival < 0.0 && deepest > moment.wet_depth {
        arrival = moment.span.x + moment.span.y * saturate((moment.wet_depth - ends.x) / max(ends.y - ends.x, 1e-6));
    }
    var carried = vec2f(0.0);
    if here.depth > 0.0 {
        carried = carried_to(at, max(here.depth, FOAMING_DEPTH.x));
        let raised = held_mud(friction_speed_of(hazard / deepest, deepest, moment.drag));
        let washed = mix_over(WASHED_MUD, ramp_over(DILUTING_DEPTHS, here.depth));
        carried.y = max(carried.y, mix(washed, 1.0, raised * LINGERING_MUD));
    }
    let bed = textureLoad(ground, at, 0).x;
    textureStore(level, at, vec4f(bed + here.depth, bed, 0.0, 0.0));
    textureStore(current, at, vec4f(here.velocity, here.depth, carried.x));
    textureStore(history, at, vec4f(deepest, hazard, arrival, carried.y));
}
