// The layer that cumulus stands in. Its space drifts with the wind, and has its origin on the clouds' base.

// Metres, after which it repeats.
const CUMULUS_TILE = 20000.0;
// All cloud lies between these heights.
const CUMULUS_HEIGHTS = vec2f(-100.0, 2300.0);

// Where a point's sunbeam crosses the base, in tiles.
fn beam_place(p: vec3f, toward_sun: vec3f) -> vec2f {
    return (p.xz - sun_run(toward_sun) * p.y) / CUMULUS_TILE;
}

// Metres along x and z for each metre that a sunbeam climbs.
fn sun_run(toward_sun: vec3f) -> vec2f {
    const LOWEST_SINE = 0.12;
    return toward_sun.xz / max(toward_sun.y, LOWEST_SINE);
}
