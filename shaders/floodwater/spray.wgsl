// Spray, where fast water is checked: at a front, under a fall and against an obstacle. Each puff keeps its place and
// its beat, and the water under it says how much of it there is, so none has to be remembered.

#import floodwater/lib/current
#import lib/lighting
#import lib/sky

// Its alpha is the distance to what spray stands in front of.
var lit: texture_2d<f32>;

struct Puff {
    @location(0) cell: vec2f,
}

struct Billow {
    @builtin(position) clip: vec4f,
    // From -1 to 1 across it.
    @location(0) offset: vec2f,
    // Radiance, and opacity.
    @location(1) @interpolate(flat) light: vec4f,
    // Its distance from the eye, its radius, its age from 0 to 1, and a number of its own.
    @location(2) @interpolate(flat) form: vec4f,
}

// The speed that the water loses across a place, in metres a second.
fn checking(index: vec2f, here: vec4f) -> f32 {
    const SPAN_CELLS = 1.2;
    const SPRAYING_DEPTHS_M = vec2f(0.05, 0.6);
    let toward = here.xy / max(length(here.xy), 1e-3);
    let behind = flood_linear(flow_current, index - toward * SPAN_CELLS);
    let ahead = flood_linear(flow_current, index + toward * SPAN_CELLS);
    let lost = max(dot(behind.xy - ahead.xy, toward), 0.0);
    return lost * ramp_over(SPRAYING_DEPTHS_M, behind.z) * saturate(here.w * 2.0);
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, instance: Puff) -> Billow {
    const PUFF_HZ = vec2f(0.5, 0.9);
    const SPRAYING_M_PER_S = vec2f(1.0, 5.0);
    const CARRIED_CELLS = 1.5;
    const THROWN_SHARE = 0.8;
    const HIGHEST_THROW_M = 9.0;
    const LEAST_RADIUS_M = 0.7;
    const RADIUS_PER_THROW = 0.45;
    const SUN_SCATTERED = 0.24;
    const FORWARD_GAIN = 1.2;
    const MUD_TINT = vec3f(0.9, 0.8, 0.66);
    let random = hash3(vec3u(whole2(instance.cell * 2.0), 7u));
    let age = fract(cycle(mix_over(PUFF_HZ, random.z)) + random.x * 7.0);
    let born = instance.cell + random.xy - 0.5;
    let launch = flood_linear(flow_current, born).xy;
    let index = born + launch / (length(launch) + SPRAYING_M_PER_S.y) * CARRIED_CELLS * (2.0 * age - 1.0);
    let checked = checking(index, flood_linear(flow_current, index));
    let strength = ramp_over(SPRAYING_M_PER_S, checked) * min(water.bodies[FLOODWATER].foam, 1.0);
    if strength == 0.0 {
        return Billow();
    }

    let place = flood.corner + (index + 0.5) * flood.cell_size;
    let site = site_at(place);
    let throw_height = min(THROWN_SHARE * checked * checked / (2.0 * GRAVITY), HIGHEST_THROW_M) * (0.3 + random.y);
    let radius = (LEAST_RADIUS_M + RADIUS_PER_THROW * throw_height) * (0.7 + age);
    let elevation = flood_surface_at(index, ground_height(site)).elevation + throw_height * age * (2.4 - 1.8 * age);
    let centre = vec3f(place.x, elevation, place.y);
    let offset = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let position = centre + (normalize(view.right) * offset.x + normalize(view.up) * offset.y) * radius;

    let away = distance(centre, view.eye);
    let ray = (centre - view.eye) / away;
    let forward = 1.0 + FORWARD_GAIN * square(square(saturate(dot(ray, frame.toward_sun))));
    let light = (ambient_light(UP) + sunlight_at(centre + UP * radius, UP, site, false) * SUN_SCATTERED * forward)
        * mix(vec3f(1.0), MUD_TINT, flood_linear(flood_shape, index).w * random.z);
    // It is a ball, so its near side decides what hides it.
    return Billow(
        clip_of(mix(position, view.eye, min(radius / away, 0.5))),
        offset,
        vec4f(light, strength * air_transmittance(view.eye, ray, away).g),
        vec4f(away, radius, age, random.x),
    );
}

@fragment
fn main(billow: Billow) -> @location(0) vec4f {
    const LUMP_TILES = 0.11;
    const SOFT_RADII = vec2f(-0.8, 0.4);
    const ENTERING_RADII = vec2f(1.0, 2.5);
    const BIRTH_AGES = vec2f(0.0, 0.1);
    const TEARING = vec2f(0.55, 1.0); // how much of the noise is gaps, from birth to death
    let age = billow.form.z;
    let lumps = pattern(
        SMOOTH_NOISE,
        billow.offset * LUMP_TILES + billow.form.w * vec2f(7.0, 13.0),
        log2(fwidth(billow.offset.x) * LUMP_TILES * NOISE_SIDE),
    );
    let solid = textureLoad(lit, whole2(billow.clip.xy), 0).a * M_PER_KM;
    let clear = select(ramp_over(SOFT_RADII, (solid - billow.form.x) / billow.form.y), 1.0, solid == 0.0)
        * ramp_over(ENTERING_RADII, billow.form.x / billow.form.y);
    let ball = saturate(1.0 - dot(billow.offset, billow.offset));
    let density = saturate((lumps.g + lumps.b + 0.5 * ball - 0.45 - mix_over(TEARING, age)) * 2.5) * ball
        * ramp_over(BIRTH_AGES, age) * (1.0 - age * age);
    let shade = 0.8 + 0.2 * billow.offset.y + 0.4 * (lumps.g - 0.5);
    return vec4f(billow.light.rgb * shade, 1.0) * density * clear * billow.light.a;
}
