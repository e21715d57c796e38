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
    const FORWARD_GAIN = 1.5;
    const FORWARD_EXPONENT = 4.0;
    const SUN_SCATTERED = 0.2;
    let sunlight = sunlight_at(position, UP, site_at(position.xz), false);
    let ray = normalize(position - view.eye);
    let forward = 1.0 + FORWARD_GAIN * pow(saturate(dot(ray, frame.toward_sun)), FORWARD_EXPONENT);
    let light = select(ambient_light(UP) + sunlight * SUN_SCATTERED * forward, flat_light(sunlight), body.toon == 1u);
    return vec4f(light, air_transmittance(view.eye, ray, distance(position, view.eye)).g);
}

@vertex
fn banks_vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) strip: u32) -> Splash {
    const OUTWARD_LEAN = 0.3;
    const ROOT_ACROSS = 0.97;
    const STANDING_SHARE = 0.8;
    const VIGOUR_PER_WHITENESS = 0.8;
    const TOON_CALM_VIGOUR = 0.75;
    let section = sections[number / 2u];
    let body = water.bodies[strip / 2u];
    let side = f32(strip % 2u) * 2.0 - 1.0;
    let up = f32(number % 2u);
    let rightward = normalize(vec3f(section.to_bank.x, 0.0, section.to_bank.y));
    let leaning = cross(rightward, downstream_of(section)) + rightward * side * OUTWARD_LEAN;
    let position = point_across(section, side * ROOT_ACROSS)
        + leaning * up * splash_size(section.width) * STANDING_SHARE;
    let vigour = select(
        section.whiteness * VIGOUR_PER_WHITENESS * (1.0 - falling(section)),
        TOON_CALM_VIGOUR + 0.25 * section.whiteness,
        body.toon == 1u,
    );
    let light = spray_light(body, position);
    return Splash(
        clip_over_ground(position),
        vec2f(section.seconds, up),
        light,
        vigour * section.presence * min(body.foam, 1.0),
        vec2f(section.width, side),
        body.toon,
    );
}

@fragment
fn banks(splash: Splash) -> @location(0) vec4f {
    const DROP_TILES_PER_S = 0.55;
    const DROP_TILES_UP = 0.2;
    const MEAN_DROPS = 1.1;
    const RAGGEDNESS = 0.6;
    const SPLASH_OPACITY = 0.6;
    const ONSET_VIGOUR = vec2f(0.0, 0.3);
    const EDGE_PIXELS = 1.5;
    const TOON_SPLASH_SHADE = vec3f(0.16, 0.36, 0.62);
    const TOON_RIM = 0.25;
    const FADED_CHANGE = vec2f(1.0, 0.4);
    let change = fwidth(splash.place.y);
    let field = splash_field(
        splash.place.x, splash.bank.x, splash.place.y, splash.bank.y + 0.5, change * splash_size(splash.bank.x),
    ) + (splash.vigour - 1.0) * 0.9;
    let drops = pattern(
        WATER_NOISE,
        vec2f(splash.place.x * 0.5 - cycle(DROP_TILES_PER_S), splash.place.y * DROP_TILES_UP),
        log2(change * DROP_TILES_UP * NOISE_SIDE),
    );
    let is_toon = splash.toon == 1u;
    let cover = select(
        ramp(0.0, 0.5, field + (drops.r + drops.g - MEAN_DROPS) * RAGGEDNESS) * SPLASH_OPACITY,
        aa_step(field, change * EDGE_PIXELS),
        is_toon,
    ) * ramp_over(ONSET_VIGOUR, splash.vigour);
    let color = select(
        vec3f(1.0),
        mix(TOON_WHITE, TOON_WHITE * TOON_SPLASH_SHADE, aa_step(field - TOON_RIM, change * EDGE_PIXELS)),
        is_toon,
    );
    return vec4f(color * splash.light.rgb, 1.0) * cover * splash.light.a * ramp_over(FADED_CHANGE, change);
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
    const PUFF_HZ = 0.2;
    const TOON_PUFF_HZ = 0.8;
    const TALLEST_FALL_WIDTHS = 5.0;
    const GOLDEN_SECTION = 0.618;
    let foot = sections[instance.section];
    let body = water.bodies[instance.body];
    let is_toon = body.toon == 1u;
    let random = hash3(vec3u(instance.number, instance.section, 1u));
    let age = fract(cycle(select(PUFF_HZ, TOON_PUFF_HZ, is_toon) * (0.7 + 0.6 * random.x)) + random.y);
    let size = sqrt(foot.width * min(foot.fallen, TALLEST_FALL_WIDTHS * foot.width));
    let across = fract(f32(instance.number) * GOLDEN_SECTION) * 2.0 - 1.0;
    let outward = normalize(vec3f(foot.to_bank.y, 0.0, -foot.to_bank.x));
    // The last to be drawn are the farthest out.
    let thrown = f32(instance.number) / PUFFS_PER_FALL;

    const FIRST_RADIUS = 0.16;
    const RADIUS_GROWTH = 0.36;
    const OUTWARD_TRAVEL = 0.9;
    const UPWARD_TRAVEL = 0.75;
    const TOON_LEAST_RADIUS = 0.06;
    const TOON_RADIUS_RANGE = 0.09;
    const TOON_OUTWARD_TRAVEL = 0.2;
    const TOON_UPWARD_TRAVEL = 0.36;
    const BORN_ACROSS = 0.9;
    const SPREADING = 1.1;
    const TOON_SPREADING = 0.4;
    var radius = size * (FIRST_RADIUS + RADIUS_GROWTH * age) * (0.6 + 0.8 * random.z);
    var travel = (outward * (0.1 + thrown) * OUTWARD_TRAVEL + UP * (0.1 + UPWARD_TRAVEL * random.z * random.z)) * age
        * size;
    if is_toon {
        radius = size * (TOON_LEAST_RADIUS + TOON_RADIUS_RANGE * random.z) * (1.2 - 0.6 * thrown)
            * sqrt(sin(PI * sqrt(age)) + 1e-3);
        travel = (
            outward * (0.04 + thrown * TOON_OUTWARD_TRAVEL) * (0.4 + age)
                + UP * (1.0 - thrown) * TOON_UPWARD_TRAVEL * age
        ) * size;
    }
    let centre = point_across(foot, across * (BORN_ACROSS + select(SPREADING, TOON_SPREADING, is_toon) * age)) + travel
        + (UP * 0.3 + outward * select(0.5, 0.0, is_toon)) * radius;
    let offset = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let position = centre + (normalize(view.right) * offset.x + normalize(view.up) * offset.y) * radius;
    // It is a ball, so its near side decides what hides it.
    let away = distance(centre, view.eye);
    let near_side = mix(position, view.eye, min(radius / away, 0.5));
    return Billow(
        clip_over_ground(near_side),
        offset,
        spray_light(body, centre + UP * radius),
        vec4f(away, radius, age, random.x),
        body.toon,
    );
}

@fragment
fn mist(billow: Billow) -> @location(0) vec4f {
    const TOON_LIT_OFFSET = vec2f(0.12, 0.32);
    const TOON_LIT_RADIUS = 0.98;
    const TOON_PUFF_SHADE = vec3f(0.14, 0.3, 0.6);
    const TOON_RADIUS = 0.97;
    const LUMP_TILES = 0.09;
    const LUMP_RISE_TILES = 0.1;
    const SOFT_RADII = vec2f(-1.0, 0.6);
    const ENTERING_RADII = vec2f(1.0, 2.5);
    const LUMP_THRESHOLD = 0.8;
    const BIRTH_AGES = vec2f(0.0, 0.12);
    const FADE_EXPONENT = 1.5;
    let change = fwidth(billow.offset.x);
    let out = length(billow.offset);
    let age = billow.form.z;
    if billow.toon == 1u {
        let shaded = aa_step(length(billow.offset - TOON_LIT_OFFSET) - TOON_LIT_RADIUS, change);
        let color = mix(TOON_WHITE, TOON_WHITE * TOON_PUFF_SHADE, shaded);
        return vec4f(color * billow.light.rgb, 1.0) * square(aa_step(TOON_RADIUS - out, change)) * billow.light.a;
    }
    let lumps = pattern(
        SMOOTH_NOISE,
        billow.offset * LUMP_TILES + billow.form.w * vec2f(7.0, 13.0) - vec2f(0.0, age * LUMP_RISE_TILES),
        log2(change * LUMP_TILES * NOISE_SIDE),
    );
    let solid = textureLoad(lit, whole2(billow.clip.xy), 0).a * M_PER_KM;
    // A soft particle: it fades where it meets what is solid, and as the eye enters it.
    let clear = select(ramp_over(SOFT_RADII, (solid - billow.form.x) / billow.form.y), 1.0, solid == 0.0)
        * ramp_over(ENTERING_RADII, billow.form.x / billow.form.y);
    let density = square(saturate(1.0 - out * out)) * saturate(lumps.g * 2.0 + lumps.b - LUMP_THRESHOLD)
        * ramp_over(BIRTH_AGES, age) * pow(1.0 - age, FADE_EXPONENT);
    return vec4f(billow.light.rgb * (0.85 + 0.15 * billow.offset.y), 1.0) * density * clear * billow.light.a;
}
