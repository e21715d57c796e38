// A layer of fair-weather cloud, and the sun, moon and stars behind it.

#import lib/sky
#import lib/noise

const CLOUD_BASE = 2300.0;
const CLOUD_THICKNESS = 1300.0;
const CLOUD_SLICES = 5;
// How deep in the cloud map a place must be for its cloud to reach the top of the layer.
const TOWERING = 0.17;
const TALLEST_BILLOW = 0.05;
const DISC_RADIUS = 0.0075;

// Above zero where a ray is inside a cloud, this share of the way up the layer. Clouds are domes
// that stand on a map.
fn cloud_depth(ray: vec3f, up: f32) -> f32 {
    // The offset bends the layer down to the horizon, as the Earth's curve does.
    let distance = (CLOUD_BASE + CLOUD_THICKNESS * up) / (ray.y + 0.12);
    // Low rays cross more of the map between slices, which would show unless it is smoother.
    let lod = mostly_whole(2.0 + 2.0 * ramp(0.45, 0.1, ray.y));
    let map = pattern(SMOOTH_NOISE, (view.eye.xz + ray.xz * distance) / sky.cloud_tile + sky.cloud_shift, lod);
    return map.r * 0.52 + map.g * 0.48 - mix(0.675, 0.3, sky.cloud_cover) - TOWERING * up * (0.4 + 0.6 * up);
}

// How far billows stand out. They are laid on the dome of the sky and not on the map, where they
// would be squashed flat toward the horizon.
fn billows_at(ray: vec3f) -> f32 {
    const SCALE = 1.5;
    let uv = ray.xz / (1.0 + ray.y) * SCALE + sky.cloud_shift * 2.0;
    let fine = pattern(SMOOTH_NOISE, uv, mostly_whole(log2(view.pixel_angle * SCALE * NOISE_SIDE)));
    return (fine.g - 0.5) * 0.14 + (fine.b - 0.5) * 0.03;
}

// Premultiplied colour and cover. `behind` is the clear sky, which distant cloud fades into.
fn clouds(ray: vec3f, behind: vec3f) -> vec4f {
    let base = cloud_depth(ray, 0.0);
    var deepest = base;
    // The share of the way up at which the ray meets the cloud, as a sum and its weight.
    var met = vec2f(0.0, exp(min(base, 0.03) * 90.0));
    for (var slice = 1; slice < CLOUD_SLICES && deepest < 0.15; slice++) {
        let up = f32(slice) / f32(CLOUD_SLICES - 1);
        let depth = cloud_depth(ray, up);
        met += vec2f(up, 1.0) * exp(min(depth, 0.03) * 90.0) * ramp(0.03, -0.02, deepest);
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
    let relief = billows - billows_at(normalize(ray + (frame.toward_sun + UP) * 0.005));
    let flank = saturate(met.x / met.y * 3.0 + billows * 6.0);
    let backlit = 0.5 + 0.5 * dot(ray.xz, frame.toward_sun.xz);
    let underside = 1.0 - 0.62 * exp(max(base + billows * 0.35, 0.0) * -13.0);
    let shade = saturate(mix(underside - relief * 1.5, 0.2 + backlit * ramp(-0.02, 0.1, depth) * 0.5 - relief * 18.0, flank));

    let overcast = ramp(0.65, 1.0, sky.cloud_cover);
    let silver = 1.0 + 2.2 * pow(saturate(dot(ray, frame.toward_sun)), 14.0) * ramp(0.08, 0.0, depth);
    let fair = sky.high_sunlight * mix(0.2 + 0.22 * saturate(frame.toward_sun.y * 3.0), 0.012, shade * (2.0 - shade)) * silver + frame.skylight * (1.1 - 0.35 * shade) + behind * 0.25;
    let leaden = behind * clamp(1.55 - (base + billows * 0.3) * 3.0, 0.45, 1.6);
    let cover = ramp(0.0, mix(0.06, 0.018, flank), depth) * ramp(0.0, 0.14, ray.y) * ramp(0.0, 0.05, sky.cloud_cover);
    return vec4f(mix(fair, leaden, overcast), 1.0) * cover;
}

fn stars(ray: vec3f) -> f32 {
    let cell = floor(ray * 90.0);
    let random = hash3(vec3u(vec3i(cell) + 128));
    let offset = length(normalize(cell + 0.3 + 0.4 * random) - ray);
    // A star is spread over a pixel, so that it is neither missed nor twinkling.
    let radius = max(view.pixel_angle * 0.7, 4e-4);
    return exp(-square(offset / radius)) * pow(fract(random.x * 97.0), 24.0) * 5e-8 / square(radius) * ramp(0.0, 0.3, ray.y);
}

// Only the camera sees the disc: on water and ground it is a glint, worked out from the light.
fn disc(ray: vec3f) -> vec3f {
    let radius = DISC_RADIUS * (1.0 + frame.night);
    let offset = (ray - frame.toward_sun) / radius;
    let edge = view.pixel_angle / radius;
    let seas = pattern(SMOOTH_NOISE, (offset.xz + offset.yy * vec2f(0.6, -0.8)) * 0.2, 2.0).a;
    let brightness = mix(90.0, 4.0 + 9.0 * ramp(0.4, 0.6, seas), frame.night);
    return frame.sunlight * brightness * ramp(1.0 + edge, 1.0 - edge, length(offset)) * f32(view.kind == MAIN_VIEW);
}
