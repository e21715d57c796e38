// Emits spray where a flood is slowed: at a front, under a fall and against an obstacle.

#import floodwater/lib/field
#import spray/lib/emitter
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

// A particle for each cell.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const PARTICLE_HZ = vec2f(0.5, 0.9);
    const SPRAYING_M_PER_S = vec2f(1.0, 5.0);
    const CARRIED_CELLS = 1.5;
    const THROWN_SHARE = 0.8;
    const HIGHEST_THROW_M = 9.0;
    const LEAST_RADIUS_M = 0.7;
    const RADIUS_PER_THROW = 0.45;
    const FADE_RADII = vec2f(1.0, 2.5);
    const RISING_STREAK = 0.5;
    // It is thick enough to light itself, which keeps it from the sky's blue.
    const CLEAN_TINT = vec3f(1.25, 1.22, 1.08);
    const MUD_TINT = vec3f(1.2, 1.08, 0.8);
    let tile = id.x / (TILE_CELLS * TILE_CELLS);
    let pair = spraying.corners[tile / 2u];
    let cell = select(pair.xy, pair.zw, tile % 2u == 1u) + vec2f(vec2u(id.x, id.x / TILE_CELLS) % TILE_CELLS);
    let random = hash3(vec3u(vec2u(cell * 2.0), 7u));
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
    let tint = mix(CLEAN_TINT, MUD_TINT, flood_linear(flood_shape, index).w * random.z);
    let streak = UP * RISING_STREAK * (1.0 - age);
    emit(id.x, Particle(centre, radius, streak, age, tint, strength, random.x, DROPS, FADE_RADII));
}
