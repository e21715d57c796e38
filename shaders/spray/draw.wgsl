// Draws all spray as soft particles.

#import spray/lib/particle
#import toon/lib/paint

var<storage> particles: array<Particle>;
// Its alpha is the distance to what spray stands in front of.
var lit: texture_2d<f32>;

struct Billboard {
    @builtin(position) clip: vec4f,
    // Along and across it, in radii.
    @location(0) offset: vec2f,
    // Radiance, and opacity.
    @location(1) @interpolate(flat) light: vec4f,
    // Its distance from the eye, its radius, its age and its seed.
    @location(2) @interpolate(flat) form: vec4f,
    @location(3) @interpolate(flat) style: u32,
}

// A particle is one triangle about its circle, or a log's square. Instances would cost a software driver far more.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Billboard {
    const ROOT_3 = 1.7320508;
    // Spray has all but faded out this far from its middle.
    const SPRAY_REACH = 0.86;
    if particles[index / 3u].opacity == 0.0 {
        return Billboard(vec4f(0.0, 0.0, 0.0, 1.0), vec2f(0.0), vec4f(0.0), vec4f(0.0), DROPS);
    }
    let particle = particles[index / 3u];
    let corner = f32(index % 3u) - 1.0;
    let away = distance(particle.centre, view.eye);
    let ray = (particle.centre - view.eye) / away;
    let streak = particle.streak - ray * dot(particle.streak, ray) + normalize(view.up) * 1e-3;
    let along = normalize(streak);
    let offset = vec2f(2.0 - 3.0 * abs(corner), ROOT_3 * corner) * select(1.0, sqrt(2.0), particle.style == DEBRIS);
    let radius = particle.radius * select(SPRAY_REACH, 1.0, particle.style >= TOON_BALL);
    let stretched = along * (1.0 + length(streak));
    let position = particle.centre + (stretched * offset.x + cross(ray, along) * offset.y) * radius;
    // A ball's near side decides what hides it. A log's ends are where they lie, so that either can be under water.
    let depthwise = ray * dot(particle.streak, ray) * offset.x * radius * f32(particle.style == DEBRIS);
    return Billboard(
        clip_of(mix(position + depthwise, view.eye, min(particle.radius / away, 0.5))),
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

// A tapering, crooked trunk or a plank, with broken ends. `noise` runs along its grain.
fn debris(billboard: Billboard, noise: vec4f, change: f32) -> vec4f {
    let offset = billboard.offset;
    let seed = fract(billboard.form.w * 29.0) - 0.5;
    let width = 0.55 - 0.22 * offset.x + 0.8 * (noise.r - 0.5);
    let across = (offset.y - 0.7 * seed * (square(offset.x) - 0.5)) / width;
    let cover = saturate((1.0 - abs(across)) * width / change + 0.5) * ramp(1.0, 0.95, abs(offset.x) + 0.2 * noise.a);
    let round = 0.25 + 0.95 * saturate(1.0 - across * across);
    return vec4f(billboard.light.rgb * round * (0.2 + 1.6 * noise.g), 1.0) * cover * billboard.light.a;
}

// Water is thrown as a sheet, which opens holes, tears into threads and ends as drops and a little mist. Gives the
// brightness and the opacity. The thinner a particle is, the less of it is sheet: it does not turn to haze.
fn torn_sheet(noise: vec4f, ball: f32, age: f32, opacity: f32, change: f32) -> vec2f {
    const TEARING = vec2f(0.72, 1.12); // how much of the noise is gaps, from birth to death
    const THINNING = 0.3;
    const MIST_OPACITY = 0.35;
    const DROP_OPACITY = 2.2;
    const BLUR_PER_CHANGE = 3.0;
    let clump = noise.r * 0.7 + noise.g * 0.8 + 0.5 * ball - 0.52 + THINNING * (opacity - 0.7);
    let thickness = clump + noise.a * 0.6 - mix_over(TEARING, age);
    // From afar its holes are smaller than a pixel.
    let blur = min(change * BLUR_PER_CHANGE, 0.35);
    let sheet = ramp(-blur, 0.18 + blur, thickness) * saturate(opacity * 1.5)
        * saturate(0.25 + thickness * 1.1 + blur * 0.3);
    let mist = saturate(clump * 1.5 - 0.1) * ball * opacity * MIST_OPACITY;
    let drops = noise.b * ramp(0.05, 0.4, clump) * saturate(opacity * DROP_OPACITY);
    let density = 1.0 - (1.0 - sheet) * (1.0 - mist) * (1.0 - drops);
    return vec2f(0.85 + 0.9 * (noise.r - 0.5) + 0.5 * (noise.a - 0.4) + 0.5 * drops, density * saturate(ball * 3.0));
}

@fragment
fn main(billboard: Billboard) -> @location(0) vec4f {
    const TILES = vec2f(0.1, 0.19);
    const SOFT_RADII = vec2f(-0.8, 0.5);
    const MIST_THRESHOLD = 0.8;
    let offset = billboard.offset;
    let change = fwidth(offset.y);
    if billboard.style == TOON_BALL {
        return toon_ball(offset, change) * vec4f(billboard.light.rgb, 1.0) * billboard.light.a;
    }
    let ball = saturate(1.0 - dot(offset, offset));
    if ball == 0.0 && billboard.style != DEBRIS {
        return vec4f(0.0);
    }
    let middle = mix(TILES, 1.0 - TILES, fract(billboard.form.w * vec2f(7.0, 13.0)));
    let noise = pattern(SPRAY_NOISE, middle + offset * TILES, round(log2(change * NOISE_SIDE * TILES.y) - 0.5));
    if billboard.style == DEBRIS {
        return debris(billboard, noise, change);
    }
    let mist = vec2f(
        0.65 + 0.5 * noise.r, ball * ball * saturate(noise.r * 2.0 + noise.g - MIST_THRESHOLD) * billboard.light.a,
    );
    let torn = torn_sheet(noise, ball, billboard.form.z, billboard.light.a, change);
    let spray = select(mist, torn, billboard.style == DROPS);
    let solid = textureLoad(lit, texel_within(billboard.clip.xy, textureDimensions(lit)), 0).a * M_PER_KM;
    let clear = select(ramp_over(SOFT_RADII, (solid - billboard.form.x) / billboard.form.y), 1.0, solid == 0.0);
    return vec4f(billboard.light.rgb * spray.x, 1.0) * spray.y * clear;
}
