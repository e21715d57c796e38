// Draws puffs of spray, which are drops when young and mist when old.

#import lib/frame
#import lib/noise
#import lib/puff

var<storage> puffs: array<LitPuff>;
// Its alpha is the distance to what spray stands in front of.
var lit: texture_2d<f32>;

struct Billow {
    @builtin(position) clip: vec4f,
    // From -1 to 1 along and across it.
    @location(0) offset: vec2f,
    // Radiance, and opacity.
    @location(1) @interpolate(flat) light: vec4f,
    // Its distance from the eye, its radius, its age and its seed.
    @location(2) @interpolate(flat) form: vec4f,
}

// Six vertices to a puff. Instances would cost a software driver far more.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Billow {
    if puffs[index / 6u].opacity == 0.0 {
        return Billow(vec4f(0.0, 0.0, 0.0, 1.0), vec2f(0.0), vec4f(0.0), vec4f(0.0));
    }
    let puff = puffs[index / 6u];
    let corner = index % 3u + index % 6u / 3u;
    let away = distance(puff.centre, view.eye);
    let ray = (puff.centre - view.eye) / away;
    let streak = puff.streak - ray * dot(puff.streak, ray) + UP * 1e-3;
    let along = normalize(streak);
    let offset = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let stretched = along * (1.0 + length(streak));
    let position = puff.centre + (stretched * offset.x + cross(ray, along) * offset.y) * puff.radius;
    // It is a ball, so its near side decides what hides it.
    return Billow(
        clip_of(mix(position, view.eye, min(puff.radius / away, 0.5))),
        offset,
        vec4f(puff.light, puff.opacity),
        vec4f(away, puff.radius, puff.age, puff.seed),
    );
}

@fragment
fn main(billow: Billow) -> @location(0) vec4f {
    const LUMP_TILES = vec2f(0.07, 0.13);
    const DROP_TILES = vec2f(0.1, 0.19);
    const SOFT_RADII = vec2f(-0.8, 0.5);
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
    let density = saturate(body * 1.6 + (0.5 - drops) * 1.3) * ball;
    return vec4f(billow.light.rgb * (0.9 + 0.5 * (lumps.g - 0.5)), 1.0) * density * clear * billow.light.a;
}
