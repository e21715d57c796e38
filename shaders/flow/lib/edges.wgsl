// Faces at the data's edge. The wave that runs outward carries u + 2c to the face, and what lies beyond gives one more
// condition. Every velocity here is positive outward.

#import flow/lib/scheme

// What lies beyond an edge.
const FALL = 0u;
const CALM_SEA = 1u;
const IMPOSED_SEA = 2u;
const SLOPE = 3u;
// A slope over which water also spreads where it does not fall.
const PLAIN = 4u;

struct Edge {
    beyond: u32,
    // The height of the surface beyond, before any water has left.
    surface: i32,
    // Of the last cells, and of the valley: positive if they fall outward.
    slopes: vec2f,
    // The quanta that have left and not come back.
    spilled: f32,
}

// Water that has spread over level ground has a surface slope at its source of about this times its depth squared over
// its volume for each metre of width. A front at a steady speed gives 0.3, and one that fans out gives more.
const SPREADING = 0.5;
// Water may leave this many times faster than it comes to the edge, so that an outflow can grow.
const HEADWAY = 1.1;

fn between_zero_and(limit: f32, value: f32) -> f32 {
    return clamp(value, min(limit, 0.0), max(limit, 0.0));
}

// Manning's velocity across the edge, where the surface has this slope across it.
fn normal_velocity(inner: Water, slope: f32) -> f32 {
    let drive = min(GRAVITY * abs(slope) / (inner.friction + TINY), 1e8);
    let along = 0.5 * square(inner.velocity.y);
    return sign(slope) * sqrt(drive * drive / (along + sqrt(along * along + drive * drive) + TINY));
}

// As if the ground went on: a river leaves at its normal depth, and a wave as into the still water that was there, as
// far as friction lets it. `rise` is over that water, and `wave` is the velocity of a wave of that height.
fn continued(inner: Water, edge: Edge, rise: f32, wave: f32, spacing: f32) -> f32 {
    let is_sheet = ramp(2.0, 1.0, inner.depth / max(edge.slopes.x * spacing, TINY));
    let slope = mix(edge.slopes.y, edge.slopes.x, is_sheet);
    let spreading = SPREADING * rise * abs(rise) / (edge.spilled * grid.quantum * spacing + 1e-6);
    let spread = normal_velocity(inner, min(slope, 0.0) + spreading);
    // A wave that runs aslant has less velocity across the edge, and water that rises alike on both sides has none.
    let across = between_zero_and(wave, HEADWAY * inner.velocity.x);
    let lesser = select(0.0, between_zero_and(across, spread), edge.beyond == PLAIN);
    return select(lesser, max(lesser, normal_velocity(inner, slope)), slope > 0.0);
}

struct EdgeFlux {
    // For the cell inside.
    flux: Flux,
    // Of the fastest wave at the face.
    speed: f32,
}

fn flux_out(inner: Water, section: Section, edge: Edge, sea_level: i32, spacing: f32, seconds: f32) -> EdgeFlux {
    let is_sea = edge.beyond == CALM_SEA || edge.beyond == IMPOSED_SEA;
    let rise = f32(inner.surface - select(edge.surface, sea_level, is_sea)) * grid.quantum + inner.lift;
    let over = over_sill(inner, section.sill);
    let h = max(over, 0.0);
    let c = sqrt(GRAVITY * h);
    let outer = sqrt(GRAVITY * max(over - rise, 0.0));
    let u = inner.velocity.x * sign(h);
    let wave = select(2.0 * (c - outer), 0.0, rise == 0.0);

    // Nothing beyond can draw water out faster than a free overfall, at which it is critical.
    let overfall = max(u + 2.0 * c, 0.0) / 3.0;
    let at_sea = select(0.5, 1.0, edge.beyond == IMPOSED_SEA) * (u + wave);
    // No more comes back over land than has left.
    let most_back = min(0.5 * c, edge.spilled * grid.quantum * spacing / (seconds * h + TINY));
    let on_land = select(max(continued(inner, edge, rise, wave, spacing), -most_back), overfall, edge.beyond == FALL);
    let asked = select(on_land, at_sea, is_sea);
    var velocity = select(min(asked, overfall), u, u >= c && (asked >= overfall || !is_sea));
    var celerity = max(c + 0.5 * (u - velocity), 0.0);
    // Nor does the sea come in faster than that.
    if is_sea && velocity < -celerity {
        celerity = outer * select(2.0 / 3.0, 1.0, edge.beyond == IMPOSED_SEA);
        velocity = -celerity;
    }
    let depth = max(h + (celerity - c) * (celerity + c) / GRAVITY, 0.0);
    let discharge = mean_depth(section.terraces, depth) * velocity;
    let momentum = discharge * velocity + pressure_rise(section.terraces, vec2f(h, depth));
    let width = select(0.0, wet_share(section.terraces, h), max(h, depth) > 0.0);
    return EdgeFlux(Flux(discharge, vec2f(momentum), vec2f(width), UNBOUNDED), abs(velocity) + celerity);
}
