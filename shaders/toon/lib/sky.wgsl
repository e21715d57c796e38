// The cartoon sky: a clean gradient, a bank of cloud on the horizon, and flat-bottomed clouds made
// of a few circles each. They are drawn on a cylinder, by bearing and height.

#import lib/clouds
#import toon/lib/paint

const TOON_ZENITH = vec3f(0.0, 0.17, 1.2);
const TOON_MID_SKY = vec3f(0.03, 0.44, 1.7);
const TOON_HORIZON = vec3f(0.5, 1.35, 2.0);
const CLOUD_SHADE = vec3f(0.55, 0.9, 1.7);
const CLOUD_PUFFS = 7u;

// The real sky, `computed`, takes over at dusk and under heavy cloud.
fn toon_clear_sky(ray: vec3f, computed: vec3f) -> vec3f {
    const HORIZON_FALLOFF = 9.0;
    const ZENITH_SINES = vec2f(0.05, 0.75);
    const DUSK_SINES = vec2f(0.02, 0.3);
    const FAIR_COVER = vec2f(1.0, 0.65);
    const PAINT_GAIN = 0.72;
    let height = max(ray.y, 0.0);
    let painted = mix(
        mix(TOON_HORIZON, TOON_MID_SKY, 1.0 - exp(-height * HORIZON_FALLOFF)),
        TOON_ZENITH,
        ramp_over(ZENITH_SINES, height),
    );
    let fair = ramp_over(DUSK_SINES, frame.toward_sun.y) * (1.0 - frame.night) * ramp_over(FAIR_COVER, sky.cloud_cover);
    return mix(computed, painted * luminance(flat_daylight()) * PAINT_GAIN, fair);
}

const FAR_OUTSIDE = vec2f(-9.0);

// How far inside a cloud a point is. Its base runs from -1 to 1 along x.
fn inside_cloud(point: vec2f, seed: vec2u) -> vec2f {
    const END_RADIUS = 0.07;
    const MIDDLE_BULGE = 0.26;
    const PUFF_SQUASH = vec2f(0.8, 1.0);
    const WISP_CENTRE = vec2f(0.0, 0.04);
    const WISP_RADII = vec2f(0.99, 0.085);
    var inside = FAR_OUTSIDE;
    for (var index = 0u; index < CLOUD_PUFFS; index++) {
        let random = hash3(vec3u(seed, index));
        let x = (f32(index) + random.x * 0.7 - 0.35) / f32(CLOUD_PUFFS - 1u) * 1.5 - 0.75;
        let radius = (END_RADIUS + MIDDLE_BULGE * square(1.0 - x * x)) * (0.6 + 0.5 * random.y);
        let offset = (point - vec2f(x, radius * (0.25 + 0.6 * random.z))) * PUFF_SQUASH;
        // The second is its sunlit part: the same circles, moved up.
        inside = max(inside, radius - vec2f(length(offset), length(offset - vec2f(0.02, 0.05 + radius * 0.5))));
    }
    let wisp = 0.1 * (1.0 - length((point - WISP_CENTRE) / WISP_RADII));
    return vec2f(
        max(min(inside.x, point.y - 0.02), wisp),
        max(inside.y, min(wisp + 0.02, point.y - 0.07 + 0.05 * point.x * point.x)),
    );
}

// Cover, and the sunlit share of it. Rows of clouds grow with their height in the sky.
fn drifting_cloud(turns: f32, height: f32, pixel: f32) -> vec2f {
    const LOWEST = 0.075;
    const GROWTH = 1.5;
    const LAST_ROW = 6.0;
    const SPACING_ROOMS = 3.9;
    const FEWEST_CLOUDS = 3.0;
    const SCALES = vec2f(0.55, 1.0);
    const SIZE_ROOMS = 1.55;
    const CLOUDS_PER_COVER = 1.35;
    // The middle and the half sides of a box about any cloud.
    const BOUNDS = vec4f(0.0, 0.32, 1.1, 0.4);
    let row = clamp(floor(log(max(height, 1e-3) / LOWEST) / log(GROWTH)), 0.0, LAST_ROW);
    let floor_height = LOWEST * pow(GROWTH, row);
    let room = floor_height * (GROWTH - 1.0);
    let count = max(floor(TAU / (room * SPACING_ROOMS)), FEWEST_CLOUDS);
    let along = fract(turns + row * 0.37 + sky.cloud_shift.x + sky.cloud_shift.y) * count;
    let seed = vec2u(u32(along), u32(row) + 11u);
    let random = hash3(vec3u(seed, 99u));
    let scale = mix_over(SCALES, random.x);
    let size = min(room * SIZE_ROOMS, PI / count) * scale;
    let point = vec2f(
        (fract(along) - 0.5 - (random.y - 0.5) * (1.0 - scale)) * TAU / count,
        height - floor_height - room * (0.09 + (1.0 - scale) * fract(random.y * 7.0)),
    ) / size;
    if random.z > sky.cloud_cover * CLOUDS_PER_COVER || any(abs(point - BOUNDS.xy) > BOUNDS.zw + pixel / size) {
        return vec2f(0.0);
    }
    let inside = inside_cloud(point, seed);
    return vec2f(aa_step(inside.x, pixel / size), aa_step(inside.y, pixel / size));
}

// How far inside a row of `count` scallops round the horizon, and inside their sunlit tops.
fn inside_bank(turns: f32, height: f32, count: f32, tallest: f32) -> vec2f {
    const RISE_PER_COVER = 3.0;
    const LEAST_RADIUS = 0.62;
    const RADIUS_RANGE = 0.4;
    const SUNLIT_OFFSET = vec2f(0.1, 0.25);
    let size = TAU / count;
    var inside = FAR_OUTSIDE;
    for (var step = -1.0; step < 1.5; step += 1.0) {
        let cell = floor(turns * count) + step;
        let random = hash3(vec3u(u32(cell + count) % u32(count), u32(count), 5u));
        let bearing = cell * size;
        let rise = tallest * (0.3 + 0.45 * sin(bearing * 5.0 + count) + 0.3 * sin(bearing * 13.0) + 0.15 * random.z)
            * saturate(sky.cloud_cover * RISE_PER_COVER)
            - size * 0.6;
        let offset = vec2f((turns * count - cell - 0.25 - 0.5 * random.x) * size, height - rise);
        let radius = size * (LEAST_RADIUS + RADIUS_RANGE * random.y);
        inside = max(
            inside, radius - vec2f(length(vec2f(offset.x, max(offset.y, 0.0))), length(offset - SUNLIT_OFFSET * size)),
        );
    }
    return inside;
}

fn toon_open_sky(ray: vec3f, clear: vec3f) -> vec3f {
    const CLOUD_GAIN = vec2f(0.8, 0.3); // fair, and overcast
    const OVERCAST_COVER = vec2f(0.65, 1.0);
    let turns = fast_atan2(ray.x, -ray.z) / TAU + 0.5;
    // Mercator's height keeps circles round.
    let height = atanh(clamp(ray.y, 0.0, 0.999));
    let pixel = view.pixel_angle / sqrt(1.001 - ray.y * ray.y);
    let daylight = flat_daylight() * mix_over(CLOUD_GAIN, ramp_over(OVERCAST_COVER, sky.cloud_cover));

    const DISC_RAD = 0.035;
    const INNER_HALO_RAD = 0.055;
    const INNER_HALO_GAIN = 0.12;
    const OUTER_HALO_RAD = 0.085;
    const OUTER_HALO_GAIN = 0.06;
    let from_sun = distance(ray, frame.toward_sun);
    let halo = aa_step(DISC_RAD - from_sun, pixel) * 2.0 + aa_step(INNER_HALO_RAD - from_sun, pixel) * INNER_HALO_GAIN
        + aa_step(OUTER_HALO_RAD - from_sun, pixel) * OUTER_HALO_GAIN;
    var light = clear + frame.sunlight * halo;
    if frame.night > 0.0 {
        light += stars(ray) * frame.night;
    }

    const SCALLOPS = 150.0;
    const BANK_HEIGHT_RAD = 0.075;
    const BANK_SHADE_GAIN = 1.4;
    const HAZED_RAD = vec2f(-0.01, 0.05);
    const HORIZON_RAD = vec2f(0.0, 0.002);
    let cloud = drifting_cloud(turns, height, pixel);
    light = mix(light, mix(CLOUD_SHADE, TOON_WHITE, cloud.y) * daylight, square(cloud.x));
    if height > 2.0 * BANK_HEIGHT_RAD + pixel {
        return light;
    }
    let bank = inside_bank(turns, height, SCALLOPS, BANK_HEIGHT_RAD);
    let banked = mix(CLOUD_SHADE * BANK_SHADE_GAIN, TOON_WHITE, aa_step(bank.y, pixel)) * daylight;
    return mix(
        light, banked, square(aa_step(bank.x, pixel)) * ramp_over(HAZED_RAD, height) * ramp_over(HORIZON_RAD, height),
    );
}
