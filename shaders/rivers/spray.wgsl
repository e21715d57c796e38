// What a river throws into the air: splashes that stand against its banks, and mist where it falls.

#import lib/sky
#import rivers/lib/splash

// Its alpha is the distance to what mist stands in front of.
var lit: texture_2d<f32>;

const PUFFS_PER_FALL = 28.0;

struct Splash {
    @builtin(position) clip: vec4f,
    // The section's seconds, and the way up the strip.
    @location(0) place: vec2f,
    @location(1) light: vec4f,
    @location(2) vigour: f32,
    // The river's width, and which bank this is.
    @location(3) @interpolate(flat) bank: vec2f,
    @location(4) @interpolate(flat) toon: u32,
}

// The light on white spray, and the share of it that the haze lets through.
fn spray_light(body: Body, position: vec3f) -> vec4f {
    let sunlight = sunlight_at(position, UP, site_at(position.xz), false);
    let ray = normalize(position - view.eye);
    let forward = 1.0 + 1.5 * pow(saturate(dot(ray, frame.toward_sun)), 4.0);
    let light = select(ambient_light(UP) + sunlight * 0.2 * forward, flat_light(sunlight), body.toon == 1u);
    return vec4f(light, air_transmittance(view.eye, ray, distance(position, view.eye)).g);
}

@vertex
fn banks_vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) strip: u32) -> Splash {
    let section = sections[number / 2u];
    let body = bodies[strip / 2u];
    let side = f32(strip % 2u) * 2.0 - 1.0;
    let up = f32(number % 2u);
    let rightward = normalize(vec3f(section.to_bank.x, 0.0, section.to_bank.y));
    let leaning = cross(rightward, downstream_of(section)) + rightward * side * 0.3;
    let position = point_across(section, side * 0.97) + leaning * up * splash_size(section.width) * 0.8;
    let vigour = select(section.whiteness * 0.8 * (1.0 - falling(section)), 0.75 + 0.25 * section.whiteness, body.toon == 1u);
    let light = spray_light(body, position);
    return Splash(clip_over_ground(position), vec2f(section.seconds, up), light, vigour * section.presence * min(body.foam, 1.0), vec2f(section.width, side), body.toon);
}

@fragment
fn banks(splash: Splash) -> @location(0) vec4f {
    let change = fwidth(splash.place.y);
    let field = splash_field(splash.place.x, splash.bank.x, splash.place.y, splash.bank.y + 0.5, change * splash_size(splash.bank.x)) + (splash.vigour - 1.0) * 0.9;
    let drops = pattern(WATER_NOISE, vec2f(splash.place.x * 0.5 - cycle(0.55), splash.place.y * 0.2), log2(change * 0.2 * NOISE_SIDE));
    let is_toon = splash.toon == 1u;
    let cover = select(ramp(0.0, 0.5, field + (drops.r + drops.g - 1.1) * 0.6) * 0.6, inked(field, change * 1.5), is_toon) * ramp(0.0, 0.3, splash.vigour);
    let color = select(vec3f(1.0), mix(TOON_WHITE, TOON_WHITE * vec3f(0.16, 0.36, 0.62), inked(field - 0.25, change * 1.5)), is_toon);
    return vec4f(color * splash.light.rgb, 1.0) * cover * splash.light.a * ramp(1.0, 0.4, change);
}

struct Puff {
    @location(0) section: u32,
    @location(1) body: u32,
    @location(2) number: u32,
}

struct Billow {
    @builtin(position) clip: vec4f,
    // From -1 to 1 across it.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) light: vec4f,
    // Its distance from the eye, its radius, its age from 0 to 1, and a number of its own.
    @location(2) @interpolate(flat) form: vec4f,
    @location(3) @interpolate(flat) toon: u32,
}

// Puffs are born along the line where the sheet lands, and roll outward and up.
@vertex
fn mist_vertex(@builtin(vertex_index) corner: u32, instance: Puff) -> Billow {
    let foot = sections[instance.section];
    let body = bodies[instance.body];
    let is_toon = body.toon == 1u;
    let random = hash3(vec3u(instance.number, instance.section, 1u));
    let age = fract(cycle(select(0.2, 0.8, is_toon) * (0.7 + 0.6 * random.x)) + random.y);
    let size = sqrt(foot.width * min(foot.fallen, 5.0 * foot.width));
    let across = fract(f32(instance.number) * 0.618) * 2.0 - 1.0;
    let outward = normalize(vec3f(foot.to_bank.y, 0.0, -foot.to_bank.x));
    // The last to be drawn are the farthest out.
    let thrown = f32(instance.number) / PUFFS_PER_FALL;

    var radius = size * (0.16 + 0.36 * age) * (0.6 + 0.8 * random.z);
    var travel = (outward * (0.1 + thrown) * 0.9 + UP * (0.1 + 0.75 * random.z * random.z)) * age * size;
    if is_toon {
        radius = size * (0.06 + 0.09 * random.z) * (1.2 - 0.6 * thrown) * sqrt(sin(PI * sqrt(age)) + 1e-3);
        travel = (outward * (0.04 + thrown * 0.2) * (0.4 + age) + UP * (1.0 - thrown) * 0.36 * age) * size;
    }
    let centre = point_across(foot, across * (0.9 + select(1.1, 0.4, is_toon) * age)) + travel + (UP * 0.3 + outward * select(0.5, 0.0, is_toon)) * radius;
    let offset = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let position = centre + (normalize(view.right) * offset.x + normalize(view.up) * offset.y) * radius;
    // It is a ball, so its near side decides what hides it.
    let away = distance(centre, view.eye);
    let near_side = mix(position, view.eye, min(radius / away, 0.5));
    return Billow(clip_over_ground(near_side), offset, spray_light(body, centre + UP * radius), vec4f(away, radius, age, random.x), body.toon);
}

@fragment
fn mist(billow: Billow) -> @location(0) vec4f {
    let change = fwidth(billow.offset.x);
    let out = length(billow.offset);
    let age = billow.form.z;
    if billow.toon == 1u {
        let shaded = inked(length(billow.offset - vec2f(0.12, 0.32)) - 0.98, change);
        let color = mix(TOON_WHITE, TOON_WHITE * vec3f(0.14, 0.3, 0.6), shaded);
        return vec4f(color * billow.light.rgb, 1.0) * square(inked(0.97 - out, change)) * billow.light.a;
    }
    let lumps = pattern(SMOOTH_NOISE, billow.offset * 0.09 + billow.form.w * vec2f(7.0, 13.0) - vec2f(0.0, age * 0.1), log2(change * 0.09 * NOISE_SIDE));
    let solid = textureLoad(lit, whole2(billow.clip.xy), 0).a * 1000.0;
    let clear = select(ramp(-1.0, 0.6, (solid - billow.form.x) / billow.form.y), 1.0, solid == 0.0) * ramp(1.0, 2.5, billow.form.x / billow.form.y);
    let density = square(saturate(1.0 - out * out)) * saturate(lumps.g * 2.0 + lumps.b - 0.8) * ramp(0.0, 0.12, age) * pow(1.0 - age, 1.5);
    return vec4f(billow.light.rgb * (0.85 + 0.15 * billow.offset.y), 1.0) * density * clear * billow.light.a;
}
