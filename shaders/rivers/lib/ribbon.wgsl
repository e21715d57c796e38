// A river's sections, and what is known of the water at one point of its ribbon.

#import water/lib/gbuffer
#import water/lib/shore

// A level line across a river.
struct Section {
    centre: vec3f,
    // That the water has taken to get here.
    seconds: f32,
    // From the centre to the right bank.
    to_bank: vec2f,
    // The sine of the angle at which it descends.
    descent: f32,
    metres_per_second: f32,
    // These run from 0 to 1: air beaten into it, the boil under a fall, and its share against still water.
    whiteness: f32,
    churn: f32,
    presence: f32,
    // Metres below the lip of a fall, from the source, and from the nearest fall's foot.
    fallen: f32,
    metres: f32,
    from_foot: f32,
    depth: f32,
    // 1 where it lies on a lake, the sea or a wider river, and 0 on its own bed.
    offshore: f32,
}

var<storage, read> sections: array<Section>;

struct RibbonPoint {
    // With the point itself as its centre.
    section: Section,
    // -1 at the left bank and 1 at the right.
    across: f32,
    // The river's, as the scene gives them.
    width: f32,
    foam: f32,
    // Metres that the pixel spans across the river and along it.
    pixel: vec2f,
}

fn downstream_of(section: Section) -> vec3f {
    let level = normalize(vec2f(section.to_bank.y, -section.to_bank.x))
        * sqrt(max(1.0 - square(section.descent), 1e-4));
    return vec3f(level.x, -section.descent, level.y);
}

// A waterfall bellies out between its banks.
fn point_across(section: Section, width: f32, across: f32) -> vec3f {
    const BELLY_HALF_WIDTHS = 0.22;
    let belly = vec2f(section.to_bank.y, -section.to_bank.x) * BELLY_HALF_WIDTHS
        * ramp(0.0, width, section.fallen) * (1.0 - across * across);
    let offset = section.to_bank * across + belly;
    return section.centre + vec3f(offset.x, 0.0, offset.y);
}

// Distant ground is drawn too coarsely to have a channel, so distant water is drawn a little nearer than it is. It
// also hides the lake that runs up its channel. `offshore`, it is drawn farther, behind the water that it has joined.
fn depth_scale(position: vec3f, offshore: f32) -> f32 {
    const LIFT_PER_M = 0.004;
    const LIFTED_CELLS = vec2f(15.0, 90.0);
    const DEPTH_BIAS = 0.002;
    const MOST_NEARER = 0.04;
    let away = distance(position, view.eye);
    let lift = min(away * LIFT_PER_M, ground.cell_size.x) * ramp_over(LIFTED_CELLS, away / ground.cell_size.x);
    let nearer = DEPTH_BIAS + min(lift / max(view.eye.y - position.y, 1e-3), MOST_NEARER);
    return select(1.0 + mix(-nearer, DEPTH_BIAS, offshore), 1.0, view.kind == REFLECTION_VIEW);
}

fn clip_over_ground(position: vec3f, offshore: f32) -> vec4f {
    return view.clip_from_relative * vec4f((position - view.eye) * depth_scale(position, offshore), 1.0);
}
