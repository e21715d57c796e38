// A layer of fair-weather cloud, and the sun, moon and stars behind it.

#import lib/sky
#import lib/noise

const CLOUD_HEIGHT = 2600.0;
const TALLEST_BILLOW = 0.05;
const DISC_RADIUS = 0.0075;

// Above zero inside a cloud.
fn cloud_depth(uv: vec2f, lod: f32) -> f32 {
    let broad = pattern(SMOOTH_NOISE, uv, lod);
    return broad.r * 0.62 + broad.g * 0.38 - mix(0.68, 0.3, sky.cloud_cover);
}

// Premultiplied colour and cover. `behind` is the clear sky, which distant cloud fades into.
fn clouds(ray: vec3f, behind: vec3f) -> vec4f {
    // The offset bends the layer down to the horizon, as the Earth's curve does.
    let distance = CLOUD_HEIGHT / (max(ray.y, 0.0) + 0.09);
    let uv = (view.eye.xz + ray.xz * distance) / sky.cloud_tile + sky.cloud_shift;
    let lod = log2(view.pixel_angle * distance * sqrt(distance / CLOUD_HEIGHT) * NOISE_SIDE / sky.cloud_tile);
    let bulk = cloud_depth(uv, mostly_whole(lod));
    if bulk < -TALLEST_BILLOW {
        return vec4f(0.0);
    }
    let fine = pattern(SMOOTH_NOISE, uv * 5.0, mostly_whole(lod + 2.3));
    let billows = (fine.g - 0.5) * 0.13 + (fine.b - 0.5) * 0.05;
    let depth = bulk + billows;
    // A cloud is shaded where more of it lies toward the sun, or overhead.
    let sunward = cloud_depth(uv + (frame.toward_sun.xz * 0.007 - ray.xz * 0.006), mostly_whole(lod) + 1.0);
    let shade = ramp(-0.35, 1.15, 0.12 + (sunward - depth) * 6.0 + depth * 3.8 - billows * 5.0);

    let overcast = ramp(0.65, 1.0, sky.cloud_cover);
    let silver = 1.0 + 2.2 * pow(saturate(dot(ray, frame.toward_sun)), 14.0) * ramp(0.14, 0.0, depth);
    let fair = sky.high_sunlight * mix(0.2 + 0.22 * saturate(frame.toward_sun.y * 3.0), 0.025, shade) * silver + frame.skylight * 1.05 + behind * 0.25;
    let leaden = behind * clamp(1.55 - depth * 3.0 + (depth - sunward) * 2.2, 0.45, 1.6);
    let cover = ramp(0.0, 0.06 + max(sunward - depth, 0.0) * 0.9, depth) * ramp(0.0, 0.14, ray.y) * ramp(0.0, 0.05, sky.cloud_cover);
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
