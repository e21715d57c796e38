// Draws all spray as soft particles.

#import spray/lib/particle
#import toon/lib/paint

var<storage> particles: array<Particle>;
// Its alpha is the distance to what spray stands in front of.
var lit: texture_2d<f32>;

struct Billboard {
    @builtin(position) clip: vec4f,
    // From -1 to 1 along and across it.
    @location(0) offset: vec2f,
    // Radiance, and opacity.
    @location(1) @interpolate(flat) light: vec4f,
    // Its distance from the eye, its radius, its age and its seed.
    @location(2) @interpolate(flat) form: vec4f,
    @location(3) @interpolate(flat) style: u32,
}

// Six vertices to a particle. Instances would cost a software driver far more.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Billboard {
    if particles[index / 6u].opacity == 0.0 {
        return Billboard(vec4f(0.0, 0.0, 0.0, 1.0), vec2f(0.0), vec4f(0.0), vec4f(0.0), DROPS);
    }
    let particle = particles[index / 6u];
    let corner = index % 3u + index % 6u / 3u;
    let away = distance(particle.centre, view.eye);
    let ray = (particle.centre - view.eye) / away;
    let streak = particle.streak - ray * dot(particle.streak, ray) + normalize(view.up) * 1e-3;
    let along = normalize(streak);
    let offset = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let stretched = along * (1.0 + length(streak));
    let position = particle.centre + (stretched * offset.x + cross(ray, along) * offset.y) * particle.radius;
    // It is a ball, so its near side decides what hides it.
    return Billboard(
        clip_of(mix(position, view.eye, min(particle.radius / away, 0.5))),
        offset,
        vec4f(particle.color, particle.opacity),
        vec4f(away, particle.radius, particle.age, particle.seed),
        particle.style,
    );
}

// White, with a crescent of shade below. `change` is that of `offset` across a pixel.
fn toon_ball(offset: vec2f, change: f32) -> vec4f {
    const LIT_OFFSET = vec2f(0.32, 0.12);
    const LIT_RADIUS = 0.98;
    const SHADE = vec3f(0.14, 0.3, 0.6);
    const RADIUS = 0.97;
    let shaded = aa_step(length(offset - LIT_OFFSET) - LIT_RADIUS, change);
    return vec4f(mix(TOON_WHITE, TOON_WHITE * SHADE, shaded), 1.0) * square(aa_step(RADIUS - length(offset), change));
}

@fragment
fn main(billboard: Billboard) -> @location(0) vec4f {
    const LUMP_TILES = vec2f(0.07, 0.13);
    const DROP_TILES = vec2f(0.1, 0.19);
    const SOFT_RADII = vec2f(-0.8, 0.5);
    const TEARING = vec2f(0.75, 1.05); // how much of the noise is gaps, from birth to death
    const MIST_THRESHOLD = 0.8;
    let offset = billboard.offset;
    let change = fwidth(offset.y);
    if billboard.style == TOON_BALL {
        return toon_ball(offset, change) * vec4f(billboard.light.rgb, 1.0) * billboard.light.a;
    }
    let texels = change * NOISE_SIDE;
    let shift = billboard.form.w * vec2f(7.0, 13.0);
    let lumps = pattern(SMOOTH_NOISE, offset * LUMP_TILES + shift, round(log2(texels * LUMP_TILES.y)));
    let ball = saturate(1.0 - dot(offset, offset));
    var density = ball * saturate(lumps.g * 2.0 + lumps.b - MIST_THRESHOLD);
    if billboard.style == DROPS {
        let drops = pattern(WATER_NOISE, offset * DROP_TILES + shift, round(log2(texels * DROP_TILES.y) - 0.5)).g;
        let body = lumps.g + lumps.b + 0.6 * ball - 0.3 - mix_over(TEARING, billboard.form.z);
        density = saturate(body * 1.6 + (0.5 - drops) * 1.3);
    }
    let solid = textureLoad(lit, min(vec2u(billboard.clip.xy), textureDimensions(lit) - 1u), 0).a * M_PER_KM;
    let clear = select(ramp_over(SOFT_RADII, (solid - billboard.form.x) / billboard.form.y), 1.0, solid == 0.0);
    return vec4f(billboard.light.rgb * (0.9 + 0.5 * (lumps.g - 0.5)), 1.0) * density * ball * clear * billboard.light.a;
}
