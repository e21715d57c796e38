// Draws disturbances, which add up: slope along x and z, foam, and height.

#import water/lib/sea

const WAKE = 0u;
const RINGS = 1u;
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
    return Point(clip_of(vec3f(place.x, instance.level, place.y)), offset, normalize(end.zw), instance.kind, instance.form);
}

// One train of waves: slope across and along, and height. It fades where pixels are too coarse for it.
fn train(wavevector: vec2f, phase: f32, steepness: f32, pixel: mat2x2f) -> vec3f {
    let resolved = ramp(2.6, 1.0, length(wavevector * pixel));
    return vec3f(-normalize(wavevector) * sin(phase), cos(phase) / length(wavevector)) * steepness * resolved;
}

// Kelvin's pattern by stationary phase: at each point, two waves keep pace with the hull.
fn wake(offset: vec2f, form: vec4f, pixel: mat2x2f) -> vec4f {
    let half_length = form.x;
    let half_beam = form.y;
    let speed = form.z;
    let behind = offset.y + half_beam;
    let age = offset.y / form.w;
    let wavenumber = clamp(GRAVITY / square(speed), 2.0 / half_length, 14.0 / half_length);
    let bearing = max(abs(offset.x) / behind, 1e-3);
    let root = sqrt(max(1.0 - 8.0 * bearing * bearing, 0.0));
    let arm = exp(-square((bearing - WEDGE * 0.9) * behind / (half_beam * 0.5 + behind * 0.06)));
    let strength = saturate(speed / sqrt(half_length) * 0.9) * square(1.0 - age) * ramp(0.0, half_beam, offset.y) * ramp(0.46, 0.37, bearing);

    var waves = vec3f(0.0);
    for (var i = 0; i < 2; i++) {
        let slant = (1.0 + root * f32(2 * i - 1)) / (4.0 * min(bearing, WEDGE));
        let wavevector = wavenumber * sqrt(1.0 + slant * slant) * vec2f(-slant * sign(offset.x), 1.0);
        let steepness = select(0.035 + 0.05 * arm, 0.34 * arm + 0.09 * ramp(0.1, 0.3, bearing), i == 1);
        waves += train(wavevector, dot(wavevector, vec2f(offset.x, behind)), steepness * strength, pixel);
    }
    let churned = exp(-square(offset.x / (half_beam * 0.75 + offset.y * 0.035))) * ramp(half_length, 2.0 * half_length, offset.y);
    let thrown = arm * exp(-offset.y / (half_length * 5.0)) * 1.1;
    return vec4f(waves.xy, (churned * (0.6 + 0.6 * exp(-age * 5.0)) + thrown) * sqrt(strength), waves.z);
}

// The rings from a stone: long waves lead and short ones follow, about calm water in the middle.
fn rings(offset: vec2f, size: f32, age: f32, pixel: mat2x2f) -> vec4f {
    let radius = max(length(offset), 1e-3);
    let front = size * (0.8 + 1.3 * age);
    let phase = GRAVITY * square(age + 0.5) * size / (4.0 * radius);
    let steepness = 0.7 * ramp(1.0, 0.7, radius / front) * ramp(0.12, 0.4, radius / front) * square(1.0 - age / 8.0) / (1.0 + 0.5 * age);
    let waves = train(-offset * phase / square(radius) + 1e-6, phase, steepness, pixel);
    return vec4f(waves.xy, ramp(size * (0.3 + 0.25 * age), 0.0, radius) * ramp(2.5, 0.0, age), waves.z);
}

fn foam_collar(offset: vec2f, size: f32, strength: f32) -> vec4f {
    return vec4f(0.0, 0.0, ramp(size, 0.0, length(offset)) * strength, 0.0);
}

@fragment
fn main(point: Point) -> @location(0) vec4f {
    let pixel = mat2x2f(dpdx(point.offset), dpdy(point.offset));
    var local: vec4f;
    if point.kind == WAKE {
        local = wake(point.offset, point.form, pixel);
    } else if point.kind == RINGS {
        local = rings(point.offset, point.form.x, point.form.y, pixel);
    } else {
        local = foam_collar(point.offset, point.form.x, point.form.y);
    }
    return vec4f(rotate(local.xy, point.across), local.zw);
}
