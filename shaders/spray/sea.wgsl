// Emits the sea's spray: spindrift, surf, what bows throw, and what runs off decks.

#import spray/lib/emitter
#import water/lib/hulls
#import water/lib/shape

override LATTICE_SIDE: u32;

const PARTICLES_A_BOW = 300u;
const PARTICLES_A_DECK = 192u;

fn drops(centre: vec3f, radius: f32, streak: vec3f, opacity: f32, age: f32, seed: f32) -> Particle {
    const FADE_RADII = vec2f(3.0, 12.0);
    return Particle(centre, radius, streak, age, vec3f(1.0), opacity, seed, DROPS, FADE_RADII);
}

// Where a particle is born. Lattices of ever wider cells are fixed in the world, and each is used ahead of the eye.
struct LatticeCell {
    place: vec2f,
    size: f32,
    // It falls to 0 at the lattice's edge.
    presence: f32,
    random: vec3f,
}

fn lattice_cell(number: u32, finest_cell: f32) -> LatticeCell {
    const AHEAD = 0.4;
    let side = f32(LATTICE_SIDE);
    let lattice = 3u - number / (LATTICE_SIDE * LATTICE_SIDE);
    let cell = finest_cell * exp2(f32(lattice));
    let middle = (view.eye.xz + view.forward.xz * AHEAD * side * cell) / cell;
    let index = floor(middle - side / 2.0) + vec2f(vec2u(number % LATTICE_SIDE, number / LATTICE_SIDE % LATTICE_SIDE));
    let random = hash3(vec3u(bitcast<vec2u>(vec2i(index)), lattice));
    let out = abs(index + 0.5 - middle) / (side / 2.0 - 1.0);
    return LatticeCell((index + random.xy) * cell, cell, ramp(1.0, 0.75, max(out.x, out.y)), fract(random * 61.0));
}

fn level(v: vec2f) -> vec3f {
    return vec3f(v.x, 0.0, v.y);
}

// A particle rides with the crest that it is torn from, and the wind takes it on ahead.
fn spindrift_particle(number: u32) -> Particle {
    const CELL_PER_HEIGHT = 5.0;
    const PARTICLE_HZ = vec2f(0.45, 0.8);
    const TEARING_WINDS = vec2f(13.0, 28.0);
    const TEARING_STRAINS = vec2f(-0.6, 0.9);
    const BLOWN_SHARE = 0.45;
    let body = water.bodies[OCEAN];
    let spawn = lattice_cell(number, max(body.pattern_height, 3.0) * CELL_PER_HEIGHT / f32(LATTICE_SIDE));
    let rate = mix_over(PARTICLE_HZ, spawn.random.x);
    let age = fract(cycle(rate) + spawn.random.y);
    let crest_speed = water.sea.breaker_lengths.y / water.sea.breaker_periods.y;
    let place = spawn.place + frame.wind_toward * crest_speed * (age - 0.5) / rate;
    let shallows = sea_shallows(place);
    let shares = cascade_shares(body, shallows.x);
    let bent = untiled(place);
    let waves = displacement_of(bent, 0, 1.0) * shares.x + displacement_of(bent, 1, 1.0) * shares.y;
    let high = ramp(-0.1, 0.35, waves.y / body.wave_height);
    let strength = ramp_over(TEARING_STRAINS, excess_strain(waves.w)) * high
        * ramp_over(TEARING_WINDS, frame.wind_speed) * spawn.presence * f32(body.toon == 0u && !is_cut_away(place));

    let size = 0.1 * body.wave_height;
    let blown = level(frame.wind_toward) * frame.wind_speed * BLOWN_SHARE * age * age / rate * (0.4 + spawn.random.z);
    let risen = size * (0.1 + 2.0 * sqrt(age) * square(square(spawn.random.z)));
    let centre = level(place) + steepened(body, waves) + blown + UP * (body.level + risen);
    let radius = sqrt(spawn.size * size) * (0.22 + 0.55 * age);
    let streak = level(frame.wind_toward) * (0.8 + age) + UP * 0.35;
    return drops(centre, radius, streak, strength * (0.5 - 0.36 * age), age, spawn.random.x);
}

@compute @workgroup_size(64)
fn spindrift(@builtin(global_invocation_id) id: vec3u) {
    emit(id.x, spindrift_particle(id.x));
}

// Particles near a shore gather on it and burst upward as a breaker arrives, the higher the steeper it is. Those
// farther out rise where a lip plunges.
fn surf_particle(number: u32) -> Particle {
    const CELL_PER_SIZE = 14.0;
    const GATHERED_CELLS = 7.0;
    const ROCKY_SLOPES = vec2f(0.2, 0.7);
    const BURST_PHASES = 0.62;
    const BURST_SIZES = 3.6;
    const PLUNGE_PHASES = 0.13;
    let body = water.bodies[OCEAN];
    let spawn = lattice_cell(number, clamp(body.pattern_height, 2.0, 9.0) * CELL_PER_SIZE / f32(LATTICE_SIDE));
    let shallows = sea_shallows(spawn.place);
    if shallows.x <= 0.0 || surf_at(body, spawn.place, shallows).presence == 0.0 || body.toon == 1u {
        return Particle();
    }
    let seaward = normalize(seaward_at(spawn.place, shallows) + 1e-6);
    let rocky = ramp_over(ROCKY_SLOPES, shallows.x / max(shallows.y, 1.0));
    let is_burst = shallows.y < GATHERED_CELLS * spawn.size && spawn.random.x < rocky;
    let place = spawn.place - seaward * shallows.y * f32(is_burst) * (1.0 - 0.15 * spawn.random.y);
    let surf = surf_at(body, place, select(shallows, vec2f(0.0), is_burst));
    let is_sea = nearest_body(site_at(spawn.place)) == OCEAN && !is_cut_away(place);

    let age = fract(surf.since_crest + 0.06 - 0.1 * spawn.random.y) / select(PLUNGE_PHASES, BURST_PHASES, is_burst);
    // Rock throws the sea up in places, and not all along.
    let along = place / (3.0 * breaker_size(body) + 1.0);
    let focus = square(0.6 + 0.4 * sin(along.x + 2.0 * sin(along.y * 0.7) + TAU * cycle(0.023)) * sin(along.y + 1.0));
    let size = select(surf.height * 0.55, breaker_size(body) * BURST_SIZES * focus, is_burst);
    let thrown = size * (0.15 + square(spawn.random.z)) * age * (3.2 - 2.6 * age);
    let drift = frame.wind_toward * frame.wind_speed * 0.02 * age + seaward * (spawn.random.y - 0.35) * 0.5;
    let centre = level(place + drift * thrown) + UP * (body.level + thrown + 0.2 * surf.height);
    let radius = sqrt(spawn.size * size) * select(0.4, 0.3, is_burst) * (0.6 + age);
    let strength = select(0.5 * ramp(1.0, 1.2, surf.breaking) * ramp(2.0, 1.4, surf.breaking), 0.9, is_burst)
        * ramp(0.5, 1.5, breaker_size(body)) * spawn.presence * f32(age < 1.0 && is_sea);
    let streak = (UP + level(drift)) * (1.0 - min(age, 1.0)) * select(0.2, 1.2, is_burst);
    return drops(centre, radius, streak, strength, age, spawn.random.x);
}

@compute @workgroup_size(64)
fn surf(@builtin(global_invocation_id) id: vec3u) {
    emit(id.x, surf_particle(id.x));
}

// Two sheets curl outward from the stem, as high as the hull's speed and its plunge into the waves can throw them.
fn bow_particle(number: u32) -> Particle {
    const PARTICLE_HZ = vec2f(0.55, 0.85);
    const THROWING_M_PER_S = vec2f(2.0, 5.0);
    const SPEED_PER_PLUNGE = 2.2;
    const SPEED_PER_ROOT_HEIGHT = 1.1;
    let hull = hulls.all[min(number / PARTICLES_A_BOW, 3u)];
    let body = water.bodies[hull.body];
    let random = hash3(vec3u(number % PARTICLES_A_BOW, 3u, 5u));
    let more = fract(random * 61.0);
    let age = fract(cycle(mix_over(PARTICLE_HZ, more.x)) + more.y);
    let outward = vec2f(-hull.ahead.y, hull.ahead.x) * select(-1.0, 1.0, number % 2u == 0u);
    let aft = square(random.x);
    let offset = hull.ahead * hull.half_size.y * (0.88 - 0.6 * aft) + outward * hull.half_size.x * sqrt(aft) * 0.9;
    let pose = buoyancy_pose(buoyancy, hull.floater);
    let stem = hull.ahead * hull.half_size.y * 0.9;
    let keel = pose.x + dot(pose.yz, stem);
    let surface = select(keel, ocean_height(hull.origin.xz + stem, hull.half_size.x * 0.5), hull.body == OCEAN);
    let vigour = hull.speed + saturate(hull.speed)
        * (SPEED_PER_ROOT_HEIGHT * sqrt(body.wave_height) + SPEED_PER_PLUNGE * clamp(surface - keel, -1.0, 2.0));
    let speed = min(vigour, 7.0 * sqrt(hull.half_size.x)) * (0.3 + 0.8 * random.y) * (1.0 - 0.5 * aft);

    let seconds = age * 2.0 * speed / GRAVITY;
    let velocity = level(outward * (0.35 + 0.5 * random.z) + hull.ahead * (0.35 - aft)) * speed + UP * speed;
    let blown = level(frame.wind_toward * frame.wind_speed * 0.12 - hull.ahead * hull.speed * 0.4) * seconds;
    let start = hull.origin + level(offset) + UP * (pose.x + dot(pose.yz, offset) + (surface - keel) * (1.0 - aft));
    let centre = start + (velocity + blown - UP * 0.5 * GRAVITY * seconds) * seconds;
    let heading = normalize(velocity + 2.0 * blown - UP * GRAVITY * seconds + 1e-4);
    let radius = (0.05 * hull.half_size.x + 0.011 * speed * speed) * (0.7 + 1.3 * age);
    let strength = ramp_over(THROWING_M_PER_S, vigour) * f32(body.toon == 0u) * (0.78 - 0.55 * age);
    return drops(centre, radius, heading * 1.3, strength, age, more.z);
}

// How far out from `keel`, an offset from a hull's origin, its side is; and the height of its gunwale.
fn hull_side(hull: Hull, keel: vec3f, outward: vec3f) -> vec2f {
    var side = vec2f(0.0);
    for (var stride = 0.6 * hull.half_size.x; stride > 0.02 * hull.half_size.x; stride *= 0.5) {
        let p = (hull.map_from_offset * vec4f(keel + outward * (side.x + stride), 1.0)).xyz;
        let span = textureSampleLevel(hull_maps, clamped, p.xz, hull.layer, 0.0);
        if all(p.xz == saturate(p.xz)) && span.x < span.y {
            side = vec2f(side.x + stride, (span.y - hull.map_from_offset[3].y) / hull.map_from_offset[1].y);
        }
    }
    return side;
}

// In a heavy sea the water that comes aboard pours out again through scuppers along each side, most on the low one.
fn deck_particle(number: u32) -> Particle {
    const SCUPPERS = 16u;
    const SHIPPING_WAVES = vec2f(0.8, 2.0); // in heights of the gunwale
    const DECK_HEIGHT = 0.5;
    const PARTICLE_HZ = 1.3;
    const SURGE_HZ = 0.17;
    const POURING_M_PER_S = 1.6;
    let hull = hulls.all[min(number / PARTICLES_A_DECK, 3u)];
    let body = water.bodies[hull.body];
    let scupper = hash3(vec3u(number % SCUPPERS, 9u, 2u));
    let random = hash3(vec3u(number % PARTICLES_A_DECK, 4u, 6u));
    let station = (f32(number % SCUPPERS / 2u) + 0.6 * scupper.x) / f32(SCUPPERS / 2u);
    let outward = level(vec2f(-hull.ahead.y, hull.ahead.x)) * select(-1.0, 1.0, number % 2u == 0u);
    let keel = level(hull.ahead) * hull.half_size.y * (1.3 * station - 0.7 + 0.03 * random.x);
    let side = hull_side(hull, keel, outward);
    let height = max(side.y * DECK_HEIGHT, 0.01);
    let pose = buoyancy_pose(buoyancy, hull.floater);

    let age = fract(cycle(PARTICLE_HZ) + random.y);
    let seconds = age * sqrt(2.6 * height / GRAVITY);
    let surge = 0.6 + 0.4 * sin(TAU * (cycle(SURGE_HZ) + station + scupper.y)) - 2.0 * dot(pose.yz, outward.xz);
    let velocity = (outward * (0.4 + 0.6 * saturate(surge)) - level(hull.ahead) * 0.3) * POURING_M_PER_S;
    let start = hull.origin + tilted(keel + outward * side.x + UP * height, pose.yz) + UP * pose.x;
    let centre = start + (velocity - UP * 0.5 * GRAVITY * seconds) * seconds;
    let strength = saturate(surge) * ramp_over(SHIPPING_WAVES, body.wave_height / max(side.y, 0.01))
        * f32(side.x > 0.0 && body.toon == 0u);
    let radius = height * (0.04 + 0.15 * age) * (0.5 + 0.9 * scupper.z);
    let streak = normalize(velocity - UP * GRAVITY * seconds) * 2.0;
    return drops(centre, radius, streak, strength * (0.55 - 0.25 * age), age * 0.85, random.z);
}

@compute @workgroup_size(64)
fn deck(@builtin(global_invocation_id) id: vec3u) {
    emit(id.x, deck_particle(id.x));
}

@compute @workgroup_size(64)
fn bow(@builtin(global_invocation_id) id: vec3u) {
    emit(id.x, bow_particle(id.x));
}
