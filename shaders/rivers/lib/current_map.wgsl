// The screen-space map of rivers' currents. It lies over whatever water the G-buffer holds, so that a river runs on
// into the lake or the sea that it joins.

#import water/lib/shore

const FASTEST_RIVER_M_PER_S = 16.0;
// The brightness of a waterfall's foam at a tone of 1.
const BRIGHTEST_FALL = 1.25;

var river_currents: texture_2d<u32>;

struct RiverCurrent {
    body: u32,
    velocity: vec2f,
    // The river's share of the pixel, against the water that it has joined. It is 0 where there is no river.
    share: f32,
    // How much foam the current carries.
    foam: f32,
    // A pattern that is laid out along the ribbon, on a waterfall or a toon river: its cover of white, and its tone.
    white: f32,
    tone: f32,
}

fn pack_river_current(it: RiverCurrent) -> vec2u {
    let velocity = 0.5 + 0.5 * it.velocity / FASTEST_RIVER_M_PER_S;
    return vec2u(
        (it.body - FIRST_RIVER) | pack_unorm(velocity.x, 8u, 12u) | pack_unorm(velocity.y, 20u, 12u),
        pack4x8unorm(vec4f(it.share, it.foam, it.white, it.tone)),
    );
}

fn river_current_at(pixel: vec2f) -> RiverCurrent {
    let texel = textureLoad(river_currents, texel_within(pixel, textureDimensions(river_currents)), 0);
    let velocity = vec2f(unpack_unorm(texel.x, 8u, 12u), unpack_unorm(texel.x, 20u, 12u)) * 2.0 - 1.0;
    let bytes = unpack4x8unorm(texel.y);
    return RiverCurrent(
        FIRST_RIVER + (texel.x & 255u), velocity * FASTEST_RIVER_M_PER_S, bytes.x, bytes.y, bytes.z, bytes.w,
    );
}
