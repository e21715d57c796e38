// Draws disturbances, which add up: slope along x and z, foam, and height.

#import lib/frame

const WAKE = 0u;
const RINGS = 1u;
const LANE = 3u;
// The tangent of Kelvin's angle.
const WEDGE = 0.353553;

struct Patch {
    // Each end has a middle, the way from there to one side, and a distance along the pattern.
    @location(0) first: vec4f,
    @location(1) first_along: f32,
    @location(2) second: vec4f,
    @location(3) second_along: f32,
    @location(4) level: f32,
    @location(5) kind: u32,
    @location(6) form: vec4f,
}

struct Point {
    @builtin(position) clip: vec4f,
    // Metres across and along the pattern.
    @location(0) offset: vec2f,
    // The direction of "across" in the world.
    @location(1) across: vec2f,
    @location(2) @interpolate(flat) kind: u32,
    @location(3) @interpolate(flat) form: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, instance: Patch) -> Point {
    let end = select(instance.first, instance.second, corner > 1u);
    let side = f32(corner & 1u) * 2.0 - 1.0;
    let place = end.xy + end.zw * side;
    let offset = vec2f(side * length(end.zw), select(instance.first_along, instance.second_along, corner > 1u));
    return Point(
        clip_of(vec3f(place.x, instance.level, place.y)), offset, normalize(end.zw), instance.kind, instance.form,
    );
}

// One train of waves: slope across and along, and height. It fades where pixels are too coarse for it.
fn wave_train(wavevector: vec2f, phase: f32, steepness: f32, pixel: mat2x2f) -> vec3f {
    const RESOLVED_RAD_A_PIXEL = vec2f(2.6, 1.0);
    let resolved = ramp_over(RESOLVED_RAD_A_PIXEL, length(wavevector * pixel));
    return vec3f(-normalize(wavevector) * sin(phase), cos(phase) / length(wavevector)) * steepness * resolved;
}

// Kelvin's pattern (Thomson 1887) by stationary phase: at each point, two waves keep pace with the hull.
fn kelvin_wake(offset: vec2f, form: vec4f, pixel: mat2x2f) -> vec4f {
    const MOST_RAD_A_HALF_LENGTH = 14.0;
    const ARM_BEARING = 0.9;
    const ARM_WIDENING = 0.06;
    const FROUDE_GAIN = 0.9;
    const WEDGE_FADE = vec2f(0.46, 0.37);
    let half_length = form.x;
    let half_beam = form.y;
    let speed = form.z;
    let behind = offset.y + half_beam;
    let age = offset.y / form.w;
    let wavenumber = clamp(GRAVITY / square(speed), 2.0 / half_length, MOST_RAD_A_HALF_LENGTH / half_length);
    let bearing = max(abs(offset.x) / behind, 1e-3);
    let root = sqrt(max(1.0 - 8.0 * bearing * bearing, 0.0));
    let arm = exp(-square((bearing - WEDGE * ARM_BEARING) * behind / (half_beam * 0.5 + behind * ARM_WIDENING)));
    let strength = saturate(speed / sqrt(half_length) * FROUDE_GAIN) * square(1.0 - age)
        * ramp(0.0, half_beam, offset.y) * ramp_over(WEDGE_FADE, bearing);

    const TRANSVERSE_SLOPE = 0.035;
    const TRANSVERSE_ON_ARM = 0.05;
    const DIVERGENT_ON_ARM = 0.34;
    const DIVERGENT_SLOPE = 0.09;
    const DIVERGENT_BEARINGS = vec2f(0.1, 0.3);
    const THROWN_HALF_LENGTHS = 5.0;
    const THROWN_FOAM = 1.1;
    const BOW_WAVE_HEADS = 0.55;
    var waves = vec3f(0.0);
    for (var i = 0; i < 2; i++) {
        let slant = (1.0 + root * f32(2 * i - 1)) / (4.0 * min(bearing, WEDGE));
        let wavevector = wavenumber * sqrt(1.0 + slant * slant) * vec2f(-slant * sign(offset.x), 1.0);
        let steepness = select(
            TRANSVERSE_SLOPE + TRANSVERSE_ON_ARM * arm,
            DIVERGENT_ON_ARM * arm + DIVERGENT_SLOPE * ramp_over(DIVERGENT_BEARINGS, bearing),
            i == 1,
        );
        waves += wave_train(wavevector, dot(wavevector, vec2f(offset.x, behind)), steepness * strength, pixel);
    }
    let thrown = arm * exp(-offset.y / (half_length * THROWN_HALF_LENGTHS)) * THROWN_FOAM;
    // The bow raises the water, by a share of the head that its speed is worth, and it runs off along the arms.
    let bow_wave = min(BOW_WAVE_HEADS * square(speed) / (2.0 * GRAVITY), 0.3 * half_beam) * arm
        * exp(-offset.y / half_length) * ramp(0.0, 0.5 * half_beam, offset.y) * ramp_over(WEDGE_FADE, bearing);
    return vec4f(waves.xy, thrown * sqrt(strength), waves.z + bow_wave);
}

// White at the stern, and lace for long after.
fn churned_lane(offset: vec2f, form: vec4f) -> vec4f {
    const CHURNED_BEAM = 0.75;
    const WIDENING = 0.025;
    const OLD_FOAM = 0.5;
    const FRESH_FOAM = 0.7;
    const FRESH_HALF_LENGTHS = 2.5;
    let churned = exp(-square(offset.x / (form.y * CHURNED_BEAM + offset.y * WIDENING)))
        * ramp(form.x, 2.0 * form.x, offset.y) * sqrt(saturate(form.z / sqrt(form.x)));
    let foam = OLD_FOAM * (1.0 - offset.y / form.w) + FRESH_FOAM * exp(-offset.y / (form.x * FRESH_HALF_LENGTHS));
    return vec4f(0.0, 0.0, churned * foam, 0.0);
}

// The rings from a stone: long waves lead and short ones follow, about calm water in the middle. The phase
// is that of the Cauchy-Poisson problem, g t² / 4 r.
fn rings(offset: vec2f, size: f32, age: f32, pixel: mat2x2f) -> vec4f {
    const FIRST_FRONT = 0.8;
    const FRONT_PER_S = 1.3;
    const STEEPEST = 0.7;
    const FRONT_FADE = vec2f(1.0, 0.7);
    const CALM_MIDDLE = vec2f(0.12, 0.4);
    const LIFE_S = 8.0;
    const FIRST_FOAM = 0.3;
    const FOAM_PER_S = 0.25;
    const FOAM_AGES_S = vec2f(2.5, 0.0);
    let radius = max(length(offset), 1e-3);
    let front = size * (FIRST_FRONT + FRONT_PER_S * age);
    let phase = GRAVITY * square(age + 0.5) * size / (4.0 * radius);
    let steepness = STEEPEST * ramp_over(FRONT_FADE, radius / front) * ramp_over(CALM_MIDDLE, radius / front)
        * square(1.0 - age / LIFE_S) / (1.0 + 0.5 * age);
    let waves = wave_train(-offset * phase / square(radius) + 1e-6, phase, steepness, pixel);
    return vec4f(
        waves.xy, ramp(size * (FIRST_FOAM + FOAM_PER_S * age), 0.0, radius) * ramp_over(FOAM_AGES_S, age), waves.z,
    );
}

fn foam_collar(offset: vec2f, size: f32, strength: f32) -> vec4f {
    return vec4f(0.0, 0.0, ramp(size, 0.0, length(offset)) * strength, 0.0);
}

@fragment
fn main(point: Point) -> @location(0) vec4f {
    let pixel = mat2x2f(dpdx(point.offset), dpdy(point.offset));
    var local: vec4f;
    if point.kind == WAKE {
        local = kelvin_wake(point.offset, point.form, pixel);
    } else if point.kind == LANE {
        local = churned_lane(point.offset, point.form);
    } else if point.kind == RINGS {
        local = rings(point.offset, point.form.x, point.form.y, pixel);
    } else {
        local = foam_collar(point.offset, point.form.x, point.form.y);
    }
    return vec4f(rotate(local.xy, point.across), local.zw);
}
