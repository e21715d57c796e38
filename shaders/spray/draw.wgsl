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
    const TILES = vec2f(0.1, 0.19);
    const SOFT_RADII = vec2f(-0.8, 0.5);
    const TEARING = vec2f(0.75, 1.05); // how much of the noise is gaps, from birth to death
    const MIST_THRESHOLD = 0.8;
    let offset = billboard.offset;
    let change = fwidth(offset.y);
    if billboard.style == TOON_BALL {
        return toon_ball(offset, change) * vec4f(billboard.light.rgb, 1.0) * billboard.light.a;
    }
    let ball = saturate(1.0 - dot(offset, offset));
    if ball == 0.0 {
        return vec4f(0.0);
    }
    let middle = mix(TILES, 1.0 - TILES, fract(billboard.form.w * vec2f(7.0, 13.0)));
    let noise = pattern(SPRAY_NOISE, middle + offset * TILES, round(log2(change * NOISE_SIDE * TILES.y) - 0.5));
    let body = noise.r + noise.g + 0.6 * ball - 0.3 - mix_over(TEARING, billboard.form.z);
    let density = select(
        ball * saturate(noise.r * 2.0 + noise.g - MIST_THRESHOLD),
        saturate(body * 1.6 + (0.5 - noise.b) * 1.3),
        billboard.style == DROPS,
    );
    let solid = textureLoad(lit, texel_within(billboard.clip.xy, textureDimensions(lit)), 0).a * M_PER_KM;
    let clear = select(ramp_over(SOFT_RADII, (solid - billboard.form.x) / billboard.form.y), 1.0, solid == 0.0);
    return vec4f(billboard.light.rgb * (0.9 + 0.5 * (noise.r - 0.5)), 1.0) * density * ball * clear * billboard.light.a;
}
