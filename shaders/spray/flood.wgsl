// Emits spray where a flood is slowed, at a front, under a fall or by an obstacle; and the debris that it carries.

#import floodwater/lib/field
#import spray/lib/emitter
#import water/lib/current
#import water/lib/shore

override TILE_CELLS: u32;

// The first cell of each tile that sprays, two to a vector.
struct SprayingTiles {
    corners: array<vec4f, 300>,
}

var<uniform> spraying: SprayingTiles;

// The speed that the water loses across a place, in metres a second.
fn speed_lost(index: vec2f, here: vec4f) -> f32 {
    const SPAN_CELLS = 1.2;
    const SPRAYING_DEPTHS_M = vec2f(0.05, 0.6);
    let toward = here.xy / max(length(here.xy), 1e-3);
    let behind = flood_linear(flow_current, index - toward * SPAN_CELLS);
    let ahead = flood_linear(flow_current, index + toward * SPAN_CELLS);
    let lost = max(dot(behind.xy - ahead.xy, toward), 0.0);
    return lost * ramp_over(SPRAYING_DEPTHS_M, behind.z) * saturate(here.w * 2.0);
}

// A trunk, a branch or a plank that a muddy torrent has torn up. It tumbles up out of the water, rides it for some
// seconds and is rolled under again. Most are in the white water of the front.
fn debris_particle(cell: vec2f, random: vec3f) -> Particle {
    const SURFACING_HZ = vec2f(0.3, 0.5);
    const CARRYING_M2_PER_S = vec2f(0.3, 1.5);
    const HALF_LENGTHS_M = vec2f(0.8, 3.3);
    const RADII_M = vec2f(0.13, 0.36);
    const FARTHEST_CELLS = 4.0;
    const BARK = vec3f(0.075, 0.052, 0.034);
    const TIMBER = vec3f(0.4, 0.28, 0.16);
    let more = fract(random * 61.0);
    let rate = mix_over(SURFACING_HZ, random.z);
    let age = fract(cycle(rate) + random.x * 7.0);
    let born = cell + random.xy - 0.5;
    var run = flood_linear(flow_current, born).xy * flood.speed / rate / flood.cell_size;
    run *= inverseSqrt(1.0 + dot(run, run) / square(2.0 * FARTHEST_CELLS));
    let index = born + run * (age - 0.5);
    let current = flood_linear(flow_current, index);
    let carried = ramp_over(CARRYING_M2_PER_S, length(current.xy) * current.z) * flood_linear(flood_shape, index).w;
    let size = ramp(0.0, 0.15, carried * (0.12 + 1.8 * current.w) - more.x) * ramp(0.5, 0.42, abs(age - 0.5));
    if size == 0.0 || TOON_WORLD || water.bodies[FLOODWATER].toon == 1u {
        return Particle();
    }
    let place = flood.corner + (index + 0.5) * flood.cell_size;
    let radius = mix_over(RADII_M, square(more.y));
    let half_length = mix_over(HALF_LENGTHS_M, more.y * more.y * (0.4 + 0.6 * random.y));
    let afloat = flood_surface_at(index, ground_height(site_at(place))).elevation
        + heave(place, current, flood.speed, flood.cell_size.x * 0.5) + 0.7 * radius;
    let sunk = (1.0 - size) * half_length + square(square(2.0 * age - 1.0)) * radius * 3.0;
    let turn = cos_sin(TAU * more.z + (random.y - 0.5) * 3.0 * age);
    let axis = normalize(vec3f(turn.x, 0.5 * current.w * sin(TAU * (age + more.z * 3.0)), turn.y));
    let color = mix(BARK, TIMBER, square(square(fract(more.z * 13.0))));
    let centre = vec3f(place.x, afloat - sunk, place.y);
    return Particle(centre, radius, axis * half_length / radius, age, color, size, random.x, DEBRIS, vec2f(0.0));
}

// A particle for each cell.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const DEBRIS_SHARE = 0.5;
    const PARTICLE_HZ = vec2f(0.5, 0.9);
    const SPRAYING_M_PER_S = vec2f(1.0, 5.0);
    const CARRIED_CELLS = 1.5;
    const THROWN_SHARE = 0.8;
    const HIGHEST_THROW_M = 9.0;
    const LEAST_RADIUS_M = 0.7;
    const RADIUS_PER_THROW = 0.45;
    const FADE_RADII = vec2f(1.0, 2.5);
    const OPACITY = 0.9;
    const RISING_STREAK = 0.3;
    // It is thick enough to light itself, which keeps it from the sky's blue.
    const CLEAN_TINT = vec3f(1.25, 1.22, 1.08);
    const MUD_TINT = vec3f(0.85, 0.66, 0.42);
    let tile = id.x / (TILE_CELLS * TILE_CELLS);
    let pair = spraying.corners[tile / 2u];
    let cell = select(pair.xy, pair.zw, tile % 2u == 1u) + vec2f(vec2u(id.x, id.x / TILE_CELLS) % TILE_CELLS);
    let random = hash3(vec3u(vec2u(cell * 2.0), 7u));
    if fract(random.y * 37.0) < DEBRIS_SHARE {
        emit(id.x, debris_particle(cell, random));
        return;
    }
    let age = fract(cycle(mix_over(PARTICLE_HZ, random.z)) + random.x * 7.0);
    let born = cell + random.xy - 0.5;
    let launch = flood_linear(flow_current, born).xy;
    let index = born + launch / (length(launch) + SPRAYING_M_PER_S.y) * CARRIED_CELLS * (2.0 * age - 1.0);
    let slowed = speed_lost(index, flood_linear(flow_current, index));
    let strength = ramp_over(SPRAYING_M_PER_S, slowed) * min(water.bodies[FLOODWATER].foam, 1.0);
    if strength == 0.0 {
        emit(id.x, Particle());
        return;
    }

    let place = flood.corner + (index + 0.5) * flood.cell_size;
    let site = site_at(place);
    let throw_height = min(THROWN_SHARE * slowed * slowed / (2.0 * GRAVITY), HIGHEST_THROW_M) * (0.3 + random.y);
    let radius = (LEAST_RADIUS_M + RADIUS_PER_THROW * throw_height) * (0.7 + age);
    let elevation = flood_surface_at(index, ground_height(site)).elevation + throw_height * age * (2.4 - 1.8 * age);
    let centre = vec3f(place.x, elevation, place.y);
    let tint = mix(CLEAN_TINT, MUD_TINT, flood_linear(flood_shape, index).w * (0.4 + 0.6 * random.z));
    let streak = UP * RISING_STREAK * (1.0 - age);
    emit(id.x, Particle(centre, radius, streak, age, tint, strength * OPACITY, random.x, DROPS, FADE_RADII));
}
