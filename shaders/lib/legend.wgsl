// A map's scale, and the light that the tone curve will turn into its colours.

#import lib/tone

// As `Map` in the scene's keys.
const DEPTH = 0u;
const SPEED = 1u;
const ARRIVAL = 2u;
const MAX_DEPTH = 3u;
const HAZARD = 4u;
const CHANGE = 5u;
const BUILDINGS = 6u;
const MARKS = 6;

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
    // The depth that counts as a flood.
    wet_depth: f32,
}

var<uniform> map: Map;

// A value's colour, and its place along the legend in marks.
fn on_legend(value: f32) -> vec4f {
    var found = vec4f(map.marks[0].rgb, 0.0);
    for (var mark = 1; mark < MARKS; mark++) {
        let share = saturate((value - map.marks[mark - 1].w) / (map.marks[mark].w - map.marks[mark - 1].w));
        found = vec4f(mix(found.rgb, map.marks[mark].rgb, share), found.w + share);
    }
    return found;
}

fn light_for(color: vec3f) -> vec3f {
    return inverse_tone_curve(exact_linear_from_srgb(color)) / map.gain;
}
