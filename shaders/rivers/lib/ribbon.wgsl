// A river's sections, and what is known of the water at one point of its ribbon.

#import water/lib/optics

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
    // The whole river's.
    width: f32,
}

var<storage, read> sections: array<Section>;

// Strips side by side in a ribbon.
const LANES = 4u;

struct Reach {
    body: Body,
    // With the point itself as its centre.
    section: Section,
    // -1 at the left bank and 1 at the right.
    across: f32,
    ray: vec3f,
    distance: f32,
    normal: vec3f,
    downstream: vec3f,
    rightward: vec3f,
    // Metres that the pixel spans across the river and along it.
    pixel: vec2f,
    // From here to the land behind.
    thickness: f32,
    // Whether a lake or the sea lies under it.
    is_over_still: bool,
    sunlight: vec3f,
}

fn downstream_of(section: Section) -> vec3f {
    let level = normalize(vec2f(section.to_bank.y, -section.to_bank.x))
        * sqrt(max(1.0 - square(section.descent), 1e-4));
    return vec3f(level.x, -section.descent, level.y);
}

// How much it is a falling sheet.
fn falling(section: Section) -> f32 {
    const FALLING_SINES = vec2f(0.45, 0.8);
    return ramp_over(FALLING_SINES, section.descent);
}

// A sheet bellies out between its banks.
fn point_across(section: Section, across: f32) -> vec3f {
    const BELLY_HALF_WIDTHS = 0.22;
    let belly = vec2f(section.to_bank.y, -section.to_bank.x) * BELLY_HALF_WIDTHS
        * ramp(0.0, section.width, section.fallen) * (1.0 - across * across);
    let offset = section.to_bank * across + belly;
    return section.centre + vec3f(offset.x, 0.0, offset.y);
}

// Distant ground is drawn too coarsely to have a channel, so distant water is drawn a little nearer
// than it is. Even close by it has to win over the lake that it joins.
fn clip_over_ground(position: vec3f) -> vec4f {
    const LIFT_PER_M = 0.004;
    const LIFTED_CELLS = vec2f(15.0, 90.0);
    const CLOSE_BY = 0.998;
    const MOST_NEARER = 0.04;
    let away = distance(position, view.eye);
    let lift = min(away * LIFT_PER_M, ground.cell_size.x) * ramp_over(LIFTED_CELLS, away / ground.cell_size.x);
    let nearer = select(
        CLOSE_BY - min(lift / max(view.eye.y - position.y, 1e-3), MOST_NEARER), 1.0, view.kind == REFLECTION_VIEW,
    );
    return view.clip_from_relative * vec4f((position - view.eye) * nearer, 1.0);
}
