// Where running water makes foam and raises mud, and how they go, in a solved flood or a played one.

#import lib/common

struct Water {
    // Elevation.
    bed: f32,
    depth: f32,
    velocity: vec2f,
    is_beyond_open_edge: bool,
}

// White water soon thins to lace, which lingers.
const WHITE_WATER_LIFE = 4.0; // s
const FOAM_LIFE = 40.0; // s
// From where each cause begins to make foam to where it makes the most.
const FOAMING_SPEED = vec2f(0.6, 3.0); // m/s
const FOAMING_DEPTH = vec2f(0.01, 0.12); // m
// The speed lost across a cell, over the speed of a wave.
const FOAMING_SQUEEZE = vec2f(0.12, 0.6);
// The fall of the Froude number across a hydraulic jump.
const FOAMING_JUMP = vec2f(0.1, 0.8);
// A chute draws in air by itself, and whitens by this share.
const CHUTE_FROUDE = vec2f(1.2, 3.0);
const CHUTE_FOAM = 0.4;
// Foam comes to its level while the water crosses this share of a cell.
const FOAMING_CELLS = 0.5;

const WATER_DENSITY = 1000.0; // kg/m³
// The bed's stress at which mud begins to rise, and that at which the water is mostly mud (after Partheniades 1965).
const STIRRING_STRESS = vec2f(0.5, 25.0); // Pa
// Of the friction velocity: how fast eddies spread the mud up through the water.
const MIXING = 0.4;
const SETTLING_SPEED = 0.002; // m/s

fn wave_speed(water: Water) -> f32 {
    return sqrt(GRAVITY * max(water.depth, FOAMING_DEPTH.x));
}

fn froude(water: Water) -> f32 {
    return length(water.velocity) / wave_speed(water);
}

// The share of the way to its goal that something goes in so many of its time constants.
fn approach(time_constants: f32) -> f32 {
    return 1.0 - exp(-time_constants);
}

// A cell with the four beside it.
struct Cross {
    here: Water,
    west: Water,
    east: Water,
    north: Water,
    south: Water,
}

// How white the water breaks here: where it converges, as at a front or a bore, in a jump, and down a chute.
fn breaking(water: Cross) -> f32 {
    let here = water.here;
    let closing = water.west.velocity.x - water.east.velocity.x + water.north.velocity.y - water.south.velocity.y;
    let squeeze = ramp_over(FOAMING_SQUEEZE, 0.5 * closing / wave_speed(here));
    let speed = length(here.velocity);
    let weights = here.velocity * here.velocity / max(speed * speed, 1e-12);
    let upstream = dot(weights, vec2f(
        select(froude(water.east), froude(water.west), here.velocity.x > 0.0),
        select(froude(water.south), froude(water.north), here.velocity.y > 0.0),
    ));
    let jump = select(0.0, ramp_over(FOAMING_JUMP, upstream - froude(here)), upstream > 1.0 && froude(here) < 1.0);
    let chute = CHUTE_FOAM * ramp_over(CHUTE_FROUDE, froude(here));
    let vigour = ramp_over(FOAMING_SPEED, max(speed, closing)) * ramp_over(FOAMING_DEPTH, here.depth);
    return max(squeeze, max(jump, chute)) * vigour;
}

fn aged_foam(foam: f32, seconds: f32) -> f32 {
    return foam * exp(-seconds / FOAM_LIFE) / (1.0 + foam * seconds / WHITE_WATER_LIFE);
}

// `drag` is gravity times Manning's n squared.
fn friction_speed_of(speed: f32, depth: f32, drag: f32) -> f32 {
    return speed * sqrt(drag / pow(max(depth, FOAMING_DEPTH.x), 1.0 / 3.0));
}

// The mud that a current can keep up.
fn held_mud(friction_speed: f32) -> f32 {
    let stress = WATER_DENSITY * friction_speed * friction_speed;
    return approach(max(stress - STIRRING_STRESS.x, 0.0) / STIRRING_STRESS.y);
}
