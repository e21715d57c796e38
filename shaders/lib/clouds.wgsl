// A flat layer of cloud, and the sun, moon and stars behind it.

#import lib/noise
#import lib/sky

const CLOUD_BASE_M = 2300.0;
const CLOUD_THICKNESS_M = 1300.0;
const CLOUD_SLICES = 5;
// How deep in the cloud map a place must be for its cloud to reach the top of the layer.
const TOWERING = 0.17;
const TALLEST_BILLOW = 0.05;
const DISC_RADIUS_RAD = 0.0075;

// Above zero where a ray is inside a cloud, this share of the way up the layer. Clouds are domes
// that stand on a map.
fn cloud_depth(ray: vec3f, up: f32) -> f32 {
    const EARTH_BEND = 0.12;
    const LOW_RAY_SINES = vec2f(0.45, 0.1);
    const SMOOTH_WEIGHT = 0.52;
    const BILLOW_WEIGHT = 0.48;
    const MAP_THRESHOLD = vec2f(0.675, 0.3); // from no cover to full
    // The offset bends the layer down to the horizon, as the Earth's curve does.
    let distance = (CLOUD_BASE_M + CLOUD_THICKNESS_M * up) / (ray.y + EARTH_BEND);
    // Low rays cross more of the map between slices, which would show unless it is smoother.
    let lod = brilinear_lod(2.0 + 2.0 * ramp_over(LOW_RAY_SINES, ray.y));
    let map = pattern(SMOOTH_NOISE, (view.eye.xz + ray.xz * distance) / sky.cloud_tile + sky.cloud_shift, lod);
    return map.r * SMOOTH_WEIGHT + map.g * BILLOW_WEIGHT - mix_over(MAP_THRESHOLD, sky.cloud_cover)
        - TOWERING * up * (0.4 + 0.6 * up);
}

// How far billows stand out. They are laid on the dome of the sky and not on the map, where they
// would be squashed flat toward the horizon.
fn billows_at(ray: vec3f) -> f32 {
    const SCALE = 1.5;
    const BILLOW_HEIGHT = 0.14;
    const FINE_HEIGHT = 0.03;
    let uv = ray.xz / (1.0 + ray.y) * SCALE + sky.cloud_shift * 2.0;
    let fine = pattern(SMOOTH_NOISE, uv, brilinear_lod(log2(view.pixel_angle * SCALE * NOISE_SIDE)));
    return (fine.g - 0.5) * BILLOW_HEIGHT + (fine.b - 0.5) * FINE_HEIGHT;
}

// Premultiplied colour and cover. `behind` is the clear sky, which distant cloud fades into.
fn clouds(ray: vec3f, behind: vec3f) -> vec4f {
    const SOLID_DEPTH = 0.03;
    const MEETING_SHARPNESS = 90.0;
    const OPAQUE_DEPTH = 0.15;
    const RELIEF_OFFSET_RAD = 0.005;
    const UNDERSIDE_LIFT = 0.62;
    const UNDERSIDE_FALLOFF = 13.0;
    const UNDERSIDE_RELIEF = 1.5;
    const FLANK_SHADE = 0.2;
    const BACKLIT_DEPTHS = vec2f(-0.02, 0.1);
    const FLANK_RELIEF = 18.0;
    let base = cloud_depth(ray, 0.0);
    var deepest = base;
    // The share of the way up at which the ray meets the cloud, as a sum and its weight.
    var met = vec2f(0.0, exp(min(base, SOLID_DEPTH) * MEETING_SHARPNESS));
    for (var slice = 1; slice < CLOUD_SLICES && deepest < OPAQUE_DEPTH; slice++) {
        let up = f32(slice) / f32(CLOUD_SLICES - 1);
        let depth = cloud_depth(ray, up);
        met += vec2f(up, 1.0) * exp(min(depth, SOLID_DEPTH) * MEETING_SHARPNESS) * ramp(SOLID_DEPTH, -0.02, deepest);
        deepest = max(deepest, depth);
        if depth < -TOWERING {
            break;
        }
    }
    if deepest < -TALLEST_BILLOW {
        return vec4f(0.0);
    }
    let billows = billows_at(ray);
    let depth = deepest + billows;
    let relief = billows - billows_at(normalize(ray + (frame.toward_sun + UP) * RELIEF_OFFSET_RAD));
    let flank = saturate(met.x / met.y * 3.0 + billows * 6.0);
    let backlit = 0.5 + 0.5 * dot(ray.xz, frame.toward_sun.xz);
    let underside = 1.0 - UNDERSIDE_LIFT * exp(max(base + billows * 0.35, 0.0) * -UNDERSIDE_FALLOFF);
    let shade = saturate(
        mix(
            underside - relief * UNDERSIDE_RELIEF,
            FLANK_SHADE + backlit * ramp_over(BACKLIT_DEPTHS, depth) * 0.5 - relief * FLANK_RELIEF,
            flank,
        ),
    );

    const OVERCAST_COVER = vec2f(0.65, 1.0);
    const SILVER_GAIN = 2.2;
    const SILVER_EXPONENT = 14.0;
    const SILVER_DEPTHS = vec2f(0.08, 0.0);
    const LOW_SUN_ALBEDO = 0.2;
    const HIGH_SUN_GAIN = 0.22;
    const SHADED_ALBEDO = 0.012;
    const SKY_GAIN = 1.1;
    const SKY_SHADING = 0.35;
    const HAZE_SHARE = 0.25;
    const THIN_OVERCAST = 1.55;
    const DARKEST_OVERCAST = 0.45;
    const PALEST_OVERCAST = 1.6;
    const EDGE_DEPTHS = vec2f(0.06, 0.018); // underneath, and on a flank
    const HORIZON_SINES = vec2f(0.0, 0.14);
    const ONSET_COVER = vec2f(0.0, 0.05);
    let overcast = ramp_over(OVERCAST_COVER, sky.cloud_cover);
    let silver = 1.0
        + SILVER_GAIN * pow(saturate(dot(ray, frame.toward_sun)), SILVER_EXPONENT) * ramp_over(SILVER_DEPTHS, depth);
    let fair = sky.high_sunlight
        * mix(LOW_SUN_ALBEDO + HIGH_SUN_GAIN * saturate(frame.toward_sun.y * 3.0), SHADED_ALBEDO, shade * (2.0 - shade))
        * silver
        + frame.skylight * (SKY_GAIN - SKY_SHADING * shade) + behind * HAZE_SHARE;
    let leaden = behind * clamp(THIN_OVERCAST - (base + billows * 0.3) * 3.0, DARKEST_OVERCAST, PALEST_OVERCAST);
    let cover = ramp(0.0, mix_over(EDGE_DEPTHS, flank), depth) * ramp_over(HORIZON_SINES, ray.y)
        * ramp_over(ONSET_COVER, sky.cloud_cover);
    return vec4f(mix(fair, leaden, overcast), 1.0) * cover;
}

fn stars(ray: vec3f) -> f32 {
    const CELLS_PER_RAD = 90.0;
    const RADIUS_PIXELS = 0.7;
    const LEAST_RADIUS_RAD = 4e-4;
    const RARITY = 24.0;
    const BRIGHTEST_STAR = 5e-8;
    const HORIZON_SINES_OF_STARS = vec2f(0.0, 0.3);
    let cell = floor(ray * CELLS_PER_RAD);
    let random = hash3(vec3u(vec3i(cell) + 128));
    let offset = length(normalize(cell + 0.3 + 0.4 * random) - ray);
    // A star is spread over a pixel, so that it is neither missed nor twinkling.
    let radius = max(view.pixel_angle * RADIUS_PIXELS, LEAST_RADIUS_RAD);
    return exp(-square(offset / radius)) * pow(fract(random.x * 97.0), RARITY) * BRIGHTEST_STAR / square(radius)
        * ramp_over(HORIZON_SINES_OF_STARS, ray.y);
}

// Only the camera sees the disc: on water and ground it is a glint, worked out from the light.
fn disc(ray: vec3f) -> vec3f {
    const SUN_DISC_GAIN = 90.0;
    const MARIA_GAIN = 4.0;
    const HIGHLANDS_GAIN = 9.0;
    const HIGHLANDS_NOISE = vec2f(0.4, 0.6);
    let radius = DISC_RADIUS_RAD * (1.0 + frame.night);
    let offset = (ray - frame.toward_sun) / radius;
    let edge = view.pixel_angle / radius;
    let seas = pattern(SMOOTH_NOISE, (offset.xz + offset.yy * vec2f(0.6, -0.8)) * 0.2, 2.0).a;
    let brightness = mix(SUN_DISC_GAIN, MARIA_GAIN + HIGHLANDS_GAIN * ramp_over(HIGHLANDS_NOISE, seas), frame.night);
    return frame.sunlight * brightness * ramp(1.0 + edge, 1.0 - edge, length(offset)) * f32(view.kind == MAIN_VIEW);
}
