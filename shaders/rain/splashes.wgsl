// Throws up a crown of droplets where a drop lands. The cover says about where that is, and the
// picture says exactly, so splashes sit on waves and never under ground.

#import rain/lib/settings
#import rain/lib/streak
#import water/lib/shore

const DROPLETS = 5u;
const BOX_SIDES = vec2f(6.0, 15.0);
const LIFE_SECONDS = 0.2;
const SHUTTER_SECONDS = 0.02;
const GRAVITY = 9.81;

var<storage, read_write> streaks: array<Streak>;
// Alpha is the distance to what the camera sees, in kilometres.
var picture: texture_2d<f32>;

// Where the drop that passes through `point` lands, and by how much its height may be wrong.
fn landing(point: vec3f) -> vec4f {
    let shore = shore_at(site_at(point.xz), point.y);
    let to_water = shore.level_below / -frame.rain.fall.y;
    let to_cover = fall_left(point);
    let waves = select(0.0, bodies[shore.body].wave_height, to_water < to_cover);
    return vec4f(point + frame.rain.fall * min(to_water, to_cover), frame.rain.cover_texel * 2.0 + waves);
}

// The surface that the camera sees where `about` would be, and in w whether that is the same one.
fn seen_at(about: vec4f) -> vec4f {
    let clip = clip_of(about.xyz);
    let uv = uv_of_clip(clip);
    if clip.w < 0.1 || any(uv != saturate(uv)) {
        return vec4f(0.0);
    }
    let pixel = min(whole2(uv * view.size), textureDimensions(picture) - 1u);
    let seen = textureLoad(picture, pixel, 0).a * 1000.0;
    let expected = distance(about.xyz, view.eye);
    let position = view.eye + ray_at((vec2f(pixel) + 0.5) / view.size) * seen;
    let agrees = abs(position.y - about.y) < about.w && abs(seen - expected) < expected * 0.15 + about.w;
    return vec4f(position, f32(agrees && expected < BOX_SIDES.y * 1.5));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= frame.rain.splashed {
        return;
    }
    let splash = id.x / DROPLETS;
    let lives = round(TIME_WRAP / LIFE_SECONDS) * (frame.time / TIME_WRAP) + hash3(vec3u(splash, 13u, 17u)).x;
    let drop = hash3(vec3u(splash, u32(lives), 19u));

    let side = BOX_SIDES[splash % 2u];
    let centre = view.eye + vec3f(view.forward.x, 0.0, view.forward.z) * side * 0.55 - UP;
    let offset = in_box(drop.xy, centre.xz - frame.rain.fall.xz / frame.rain.fall.y * centre.y, side);
    let seen = seen_at(landing(centre + vec3f(offset.x, 0.0, offset.y) * side));

    let own = hash3(vec3u(id.x, u32(lives), 23u));
    let outward = cos_sin(TAU * (f32(id.x % DROPLETS) + own.x) / f32(DROPLETS)) * mix(0.2, 0.7, own.y) + frame.rain.fall.xz * 0.25;
    let velocity = vec3f(outward.x, mix(0.6, 1.25, own.z), outward.y) * mix(0.7, 1.15, drop.z);
    let age = fract(lives);
    let now = age * LIFE_SECONDS;
    let before = max(now - SHUTTER_SECONDS, 0.0);
    let head = seen.xyz + (velocity - UP * 0.5 * GRAVITY * now) * now;
    let tail = seen.xyz + (velocity - UP * 0.5 * GRAVITY * before) * before;

    let fade = ramp(0.5, 0.4, max(abs(offset.x), abs(offset.y))) * (1.0 - age * age);
    let opacity = seen.w * fade * f32(head.y >= seen.y && rain_reaching(seen.xyz, UP) > 0.5);
    streaks[frame.rain.falling + id.x] = Streak(head, frame.rain.diameters.z * sqrt(side) * 0.45, tail, opacity * 0.8, vec4f(0.0));
}
