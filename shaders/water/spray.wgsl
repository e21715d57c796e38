// Spray, as puffs that are drops when young and mist when old.

#import lib/lighting
#import lib/noise
#import lib/sky
#import water/lib/hulls
#import water/lib/shape

override LATTICE_SIDE: u32;

// Its alpha is the distance to what spray stands in front of.
var lit: texture_2d<f32>;

const PUFFS_A_BOW = 360u;

struct Puff {
    centre: vec3f,
    radius: f32,
    // The way that it is drawn out, and by how many radii.
    streak: vec3f,
    opacity: f32,
    // From 0 to 1, as is the next.
    age: f32,
    seed: f32,
}

struct Billow {
    @builtin(position) clip: vec4f,
    // From -1 to 1 along and across it.
    @location(0) offset: vec2f,
    // Radiance, and opacity.
    @location(1) @interpolate(flat) light: vec4f,
    // Its distance from the eye, its radius, its age and its seed.
    @location(2) @interpolate(flat) form: vec4f,
}

fn billow_of(puff: Puff, corner: u32) -> Billow {
    const FAINTEST = 0.015;
    const ENTERING_RADII = vec2f(3.0, 12.0);
    const SKY_GAIN = 1.15;
    const SUN_SCATTERED = 0.2;
    const FORWARD_GAIN = 1.6;
    let away = distance(puff.centre, view.eye);
    let opacity = puff.opacity * ramp_over(ENTERING_RADII, away / puff.radius);
    if !(opacity > FAINTEST) {
        return Billow();
    }
    let ray = (puff.centre - view.eye) / away;
    let streak = puff.streak - ray * dot(puff.streak, ray) + UP * 1e-3;
    let along = normalize(streak);
    let offset = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let stretched = along * (1.0 + length(streak));
    let position = puff.centre + (stretched * offset.x + cross(ray, along) * offset.y) * puff.radius;

    let forward = 1.0 + FORWARD_GAIN * square(square(saturate(dot(ray, frame.toward_sun))));
    let sunlight = sunlight_at(puff.centre + UP * puff.radius, UP, site_at(puff.centre.xz), false);
    // Some puffs are in the shade of others.
    let unshaded = 0.15 + 0.95 * fract(puff.seed * 17.0);
    var light = ambient_light(UP) * SKY_GAIN + sunlight * SUN_SCATTERED * forward * unshaded;
    for (var index = 0u; index < lamp_count(); index++) {
        light += lamp_at(index, puff.centre).irradiance * SUN_SCATTERED;
    }
    // It is a ball, so its near side decides what hides it.
    return Billow(
        clip_of(mix(position, view.eye, min(puff.radius / away, 0.5))),
        offset,
        vec4f(light, opacity * air_transmittance(view.eye, ray, away).g),
        vec4f(away, puff.radius, puff.age, puff.seed),
    );
}

fn spray_at(billow: Billow) -> vec4f {
    const LUMP_TILES = vec2f(0.07, 0.13);
    const DROP_TILES = vec2f(0.1, 0.19);
    const SOFT_RADII = vec2f(-0.8, 0.5);
    const BIRTH_AGES = vec2f(0.0, 0.1);
    const TEARING = vec2f(0.75, 1.05); // how much of the noise is gaps, from birth to death
    let age = billow.form.z;
    let change = fwidth(billow.offset.y) * NOISE_SIDE;
    let shift = billow.form.w * vec2f(7.0, 13.0);
    let lumps = pattern(SMOOTH_NOISE, billow.offset * LUMP_TILES + shift, round(log2(change * LUMP_TILES.y)));
    let drops = pattern(WATER_NOISE, billow.offset * DROP_TILES + shift, round(log2(change * DROP_TILES.y) - 0.5)).g;
    let solid = textureLoad(lit, min(whole2(billow.clip.xy), textureDimensions(lit) - 1u), 0).a * M_PER_KM;
    let clear = select(ramp_over(SOFT_RADII, (solid - billow.form.x) / billow.form.y), 1.0, solid == 0.0);
    let ball = saturate(1.0 - dot(billow.offset, billow.offset));
    let body = lumps.g + lumps.b + 0.6 * ball - 0.3 - mix_over(TEARING, age);
    let density = saturate(body * 1.6 + (0.5 - drops) * 1.3) * ball * ramp_over(BIRTH_AGES, age) * (1.0 - age * age);
    return vec4f(billow.light.rgb * (0.9 + 0.5 * (lumps.g - 0.5)), 1.0) * density * clear * billow.light.a;
}

// Where a puff is born. Lattices of ever wider cells are fixed in the world, and each is used ahead of the eye.
struct Cradle {
    place: vec2f,
    cell: f32,
    // It falls to 0 at the lattice's edge.
    presence: f32,
    random: vec3f,
}

fn cradle_of(number: u32, finest_cell: f32) -> Cradle {
    const AHEAD = 0.4;
    let side = f32(LATTICE_SIDE);
    let lattice = 3u - number / (LATTICE_SIDE * LATTICE_SIDE);
    let cell = finest_cell * exp2(f32(lattice));
    let middle = (view.eye.xz + view.forward.xz * AHEAD * side * cell) / cell;
    let index = floor(middle - side / 2.0) + vec2f(vec2u(number % LATTICE_SIDE, number / LATTICE_SIDE % LATTICE_SIDE));
    let random = hash3(vec3u(bitcast<vec2u>(vec2i(index)), lattice));
    let out = abs(index + 0.5 - middle) / (side / 2.0 - 1.0);
    return Cradle((index + random.xy) * cell, cell, ramp(1.0, 0.75, max(out.x, out.y)), fract(random * 61.0));
}

fn level(v: vec2f) -> vec3f {
    return vec3f(v.x, 0.0, v.y);
}

// A puff rides with the crest that it is torn from, and the wind takes it on ahead.
@vertex
fn spindrift_vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) number: u32) -> Billow {
    const CELL_PER_HEIGHT = 5.0;
    const PUFF_HZ = vec2f(0.45, 0.8);
    const TEARING_WINDS = vec2f(13.0, 28.0);
    const TEARING_STRAINS = vec2f(-0.6, 0.9);
    const BLOWN_SHARE = 0.45;
    let body = water.bodies[OCEAN];
    let cradle = cradle_of(number, max(body.pattern_height, 3.0) * CELL_PER_HEIGHT / f32(LATTICE_SIDE));
    let rate = mix_over(PUFF_HZ, cradle.random.x);
    let age = fract(cycle(rate) + cradle.random.y);
    let crest_speed = water.sea.breaker_lengths.y / water.sea.breaker_periods.y;
    let place = cradle.place + frame.wind_toward * crest_speed * (age - 0.5) / rate;
    let shallows = sea_shallows(place);
    let shares = cascade_shares(body, shallows.x);
    let bent = untiled(place);
    let waves = displacement_of(bent, 0, 1.0) * shares.x + displacement_of(bent, 1, 1.0) * shares.y;
    let high = ramp(-0.1, 0.35, waves.y / body.wave_height);
    let strength = ramp_over(TEARING_STRAINS, overstrain(waves.w)) * high * ramp_over(TEARING_WINDS, frame.wind_speed)
        * cradle.presence * f32(body.toon == 0u && !is_cut_away(place));

    let size = 0.1 * body.wave_height;
    let blown = level(frame.wind_toward) * frame.wind_speed * BLOWN_SHARE * age * age / rate * (0.4 + cradle.random.z);
    let risen = size * (0.1 + 2.0 * sqrt(age) * square(square(cradle.random.z)));
    let centre = level(place) + steepened(body, waves) + blown + UP * (body.level + risen);
    let radius = sqrt(cradle.cell * size) * (0.22 + 0.75 * age);
    let streak = level(frame.wind_toward) * (0.8 + age) + UP * 0.35;
    return billow_of(Puff(centre, radius, streak, strength * (0.5 - 0.36 * age), age, cradle.random.x), corner);
}

@fragment
fn spindrift(billow: Billow) -> @location(0) vec4f {
    return spray_at(billow);
}

// Puffs near a shore gather on it and burst upward as a breaker arrives, the higher the steeper it is. Those
// farther out rise where a lip plunges.
@vertex
fn surf_vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) number: u32) -> Billow {
    const CELL_PER_SIZE = 14.0;
    const GATHERED_CELLS = 7.0;
    const ROCKY_SLOPES = vec2f(0.2, 0.7);
    const BURST_PHASES = 0.62;
    const BURST_SIZES = 3.6;
    const PLUNGE_PHASES = 0.13;
    let body = water.bodies[OCEAN];
    let cradle = cradle_of(number, clamp(body.pattern_height, 2.0, 9.0) * CELL_PER_SIZE / f32(LATTICE_SIDE));
    let shallows = sea_shallows(cradle.place);
    if shallows.x <= 0.0 || surf_at(body, cradle.place, shallows).presence == 0.0 || body.toon == 1u {
        return Billow();
    }
    let seaward = normalize(seaward_at(cradle.place, shallows) + 1e-6);
    let rocky = ramp_over(ROCKY_SLOPES, shallows.x / max(shallows.y, 1.0));
    let is_burst = shallows.y < GATHERED_CELLS * cradle.cell && cradle.random.x < rocky;
    let place = cradle.place - seaward * shallows.y * f32(is_burst) * (1.0 - 0.15 * cradle.random.y);
    let surf = surf_at(body, place, select(shallows, vec2f(0.0), is_burst));
    let is_sea = nearest_body(site_at(cradle.place)) == OCEAN && !is_cut_away(place);

    let age = fract(surf.since_crest + 0.06 - 0.1 * cradle.random.y) / select(PLUNGE_PHASES, BURST_PHASES, is_burst);
    // Rock throws the sea up in places, and not all along.
    let along = place / (3.0 * breaker_size(body) + 1.0);
    let focus = square(0.6 + 0.4 * sin(along.x + 2.0 * sin(along.y * 0.7) + TAU * cycle(0.023)) * sin(along.y + 1.0));
    let size = select(surf.height * 0.55, breaker_size(body) * BURST_SIZES * focus, is_burst);
    let thrown = size * (0.15 + square(cradle.random.z)) * age * (3.2 - 2.6 * age);
    let drift = frame.wind_toward * frame.wind_speed * 0.02 * age + seaward * (cradle.random.y - 0.35) * 0.5;
    let centre = level(place + drift * thrown) + UP * (body.level + thrown + 0.2 * surf.height);
    let radius = sqrt(cradle.cell * size) * select(0.4, 0.3, is_burst) * (0.6 + age);
    let strength = select(0.5 * ramp(1.0, 1.2, surf.ripeness) * ramp(2.0, 1.4, surf.ripeness), 0.9, is_burst)
        * ramp(0.5, 1.5, breaker_size(body)) * cradle.presence * f32(age < 1.0 && is_sea);
    let streak = (UP + level(drift)) * (1.0 - min(age, 1.0)) * select(0.2, 1.2, is_burst);
    return billow_of(Puff(centre, radius, streak, strength, age, cradle.random.x), corner);
}

@fragment
fn surf(billow: Billow) -> @location(0) vec4f {
    return spray_at(billow);
}

// Two sheets curl outward from the stem, as high as the hull's speed and its plunge into the waves can throw them.
@vertex
fn bow_vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) number: u32) -> Billow {
    const PUFF_HZ = vec2f(0.55, 0.85);
    const THROWING_M_PER_S = vec2f(2.0, 5.0);
    const SPEED_PER_PLUNGE = 2.2;
    const SPEED_PER_ROOT_HEIGHT = 1.1;
    let hull = hulls.all[number / PUFFS_A_BOW];
    let body = water.bodies[hull.body];
    let random = hash3(vec3u(number % PUFFS_A_BOW, 3u, 5u));
    let more = fract(random * 61.0);
    let age = fract(cycle(mix_over(PUFF_HZ, more.x)) + more.y);
    let outward = vec2f(-hull.ahead.y, hull.ahead.x) * select(-1.0, 1.0, number % 2u == 0u);
    let aft = square(random.x);
    let offset = hull.ahead * hull.half_size.y * (0.88 - 0.6 * aft) + outward * hull.half_size.x * sqrt(aft) * 0.9;
    let lie = water_under(buoyancy, hull.floater);
    let stem = hull.ahead * hull.half_size.y * 0.9;
    let keel = lie.x + dot(lie.yz, stem);
    let surface = select(keel, ocean_height(hull.origin.xz + stem, hull.half_size.x * 0.5), hull.body == OCEAN);
    let vigour = hull.speed + saturate(hull.speed)
        * (SPEED_PER_ROOT_HEIGHT * sqrt(body.wave_height) + SPEED_PER_PLUNGE * clamp(surface - keel, -1.0, 2.0));
    let speed = min(vigour, 7.0 * sqrt(hull.half_size.x)) * (0.3 + 0.8 * random.y) * (1.0 - 0.5 * aft);

    let seconds = age * 2.0 * speed / GRAVITY;
    let velocity = level(outward * (0.35 + 0.5 * random.z) + hull.ahead * (0.35 - aft)) * speed + UP * speed;
    let blown = level(frame.wind_toward * frame.wind_speed * 0.12 - hull.ahead * hull.speed * 0.4) * seconds;
    let start = hull.origin + level(offset) + UP * (lie.x + dot(lie.yz, offset) + (surface - keel) * (1.0 - aft));
    let centre = start + (velocity + blown - UP * 0.5 * GRAVITY * seconds) * seconds;
    let heading = normalize(velocity + 2.0 * blown - UP * GRAVITY * seconds + 1e-4);
    let radius = (0.05 * hull.half_size.x + 0.011 * speed * speed) * (0.7 + 1.3 * age);
    let strength = ramp_over(THROWING_M_PER_S, vigour) * f32(body.toon == 0u) * (0.8 - 0.55 * age);
    return billow_of(Puff(centre, radius, heading * 1.3, strength, age, more.z), corner);
}

@fragment
fn bow(billow: Billow) -> @location(0) vec4f {
    return spray_at(billow);
}
