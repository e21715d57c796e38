// Emits a river's spray: mist where a waterfall lands, and splashes in rapids.

#import rivers/lib/splash
#import spray/lib/emitter

const PARTICLES_A_SOURCE = 28u;
const FADE_RADII = vec2f(1.0, 2.5);

// The number of a section, and of its river's body.
struct RiverSources {
    all: array<vec4f, 96>,
}

var<uniform> river_sources: RiverSources;

// Particles are born along the line where the fall lands, and roll outward and up.
fn mist(foot: Section, body: Body, number: u32, random: vec3f) -> Particle {
    const MIST_HZ = 0.2;
    const TOON_HZ = 0.8;
    const TALLEST_FALL_WIDTHS = 5.0;
    const GOLDEN_SECTION = 0.618;
    const BORN_ACROSS = 0.9;
    let is_toon = body.toon == 1u;
    let age = fract(cycle(select(MIST_HZ, TOON_HZ, is_toon) * (0.7 + 0.6 * random.x)) + random.y);
    let size = sqrt(body.width * min(foot.fallen, TALLEST_FALL_WIDTHS * body.width));
    let across = fract(f32(number) * GOLDEN_SECTION) * 2.0 - 1.0;
    let outward = normalize(vec3f(foot.to_bank.y, 0.0, -foot.to_bank.x));
    // The last to be drawn are the farthest out.
    let thrown = f32(number) / f32(PARTICLES_A_SOURCE);

    if is_toon {
        const RADII = vec2f(0.06, 0.15);
        const TRAVEL = vec2f(0.2, 0.36); // outward and up
        const SPREADING = 0.4;
        let radius = size * mix_over(RADII, random.z) * (1.2 - 0.6 * thrown) * sqrt(abs(sin(PI * sqrt(age))) + 1e-3);
        let travel = outward * (0.04 + thrown * TRAVEL.x) * (0.4 + age) + UP * (1.0 - thrown) * TRAVEL.y * age;
        let born = point_across(foot, body.width, across * (BORN_ACROSS + SPREADING * age));
        let centre = born + travel * size + UP * 0.3 * radius;
        return Particle(centre, radius, vec3f(0.0), age, vec3f(1.0), 1.0, random.x, TOON_BALL, FADE_RADII);
    }
    const RADII = vec2f(0.16, 0.52); // from birth to death
    const TRAVEL = vec2f(0.9, 0.75);
    const SPREADING = 1.1;
    // It is thick enough to light itself, which keeps it from the sky's blue.
    const TINT = vec3f(1.3, 1.27, 1.18);
    let radius = size * mix_over(RADII, age) * (0.6 + 0.8 * random.z);
    let travel = (outward * (0.1 + thrown) * TRAVEL.x + UP * (0.1 + TRAVEL.y * square(random.z))) * age;
    let born = point_across(foot, body.width, across * (BORN_ACROSS + SPREADING * age));
    let centre = born + travel * size + (UP * 0.3 + outward * 0.5) * radius;
    return Particle(centre, radius, vec3f(0.0), age, TINT, 1.0 - 0.8 * age, random.x, MIST, FADE_RADII);
}

// Drops leap from the span of rapids between two sections, most of them by its banks.
fn splash(before: Section, after: Section, body: Body, random: vec3f) -> Particle {
    const SPLASH_HZ = vec2f(0.9, 1.6);
    const SPLASHING_WHITENESS = vec2f(0.5, 1.0);
    const RADII = vec2f(0.1, 0.3); // in splash sizes
    const LEAP_SIZES = 0.9;
    const OPACITY = 0.8;
    const TINT = vec3f(1.4, 1.37, 1.27);
    let more = fract(random * 61.0);
    let age = fract(cycle(mix_over(SPLASH_HZ, more.x)) + more.y);
    let across = sign(random.y - 0.5) * sqrt(abs(random.y * 2.0 - 1.0)) * 0.85;
    let born = mix(point_across(before, body.width, across), point_across(after, body.width, across), random.x);
    let size = splash_size(body.width) * (0.4 + 0.6 * random.z);
    let centre = born + (downstream_of(after) * age + UP * LEAP_SIZES * age * (1.0 - age)) * size;
    let opacity = OPACITY * ramp_over(SPLASHING_WHITENESS, mix(before.whiteness, after.whiteness, random.x))
        * (1.0 - falling(after.descent)) * after.presence * min(body.foam, 1.0) * f32(body.toon == 0u);
    return Particle(centre, size * mix_over(RADII, age), UP * 0.2, age, TINT, opacity, more.z, DROPS, FADE_RADII);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= particle_range.count {
        return;
    }
    let source = vec2u(river_sources.all[id.x / PARTICLES_A_SOURCE].xy);
    let number = id.x % PARTICLES_A_SOURCE;
    let random = hash3(vec3u(number, source.x, 1u));
    let section = sections[source.x];
    var particle: Particle;
    if section.from_foot == 0.0 {
        particle = mist(section, water.bodies[source.y], number, random);
    } else {
        particle = splash(sections[source.x - 1u], section, water.bodies[source.y], random);
    }
    // It comes nearer as the ribbon does, which would otherwise hide it.
    let scale = depth_scale(particle.centre, 0.0);
    particle.centre = mix(view.eye, particle.centre, scale);
    particle.radius *= scale;
    emit(id.x, particle);
}
