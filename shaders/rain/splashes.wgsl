// Throws up a crown of droplets where a drop lands. The shelter map says about where that is, and the
// picture says exactly, so splashes sit on waves and never under ground.

#import rain/lib/settings
#import rain/lib/streak
#import floodwater/lib/soaked

const DROPLETS = 5u;
const BOX_SIDES_M = vec2f(6.0, 15.0);
const LIFE_SECONDS = 0.2;
const SHUTTER_SECONDS = 0.02;

var<storage, read_write> streaks: array<Streak>;
// Its alpha is the kilometres to what the camera sees, or 0 for the sky.
var lit: texture_2d<f32>;

// Where the drop that passes through `point` lands, and by how much its height may be wrong.
fn landing(point: vec3f) -> vec4f {
    let shore = present_shore(shore_at(site_at(point.xz), point.y), point);
    let to_water = shore.level_below / -frame.rain.fall.y;
    let to_shelter = fall_left(point);
    let waves = select(0.0, water.bodies[shore.body].wave_height, to_water < to_shelter);
    return vec4f(point + frame.rain.fall * min(to_water, to_shelter), frame.rain.shelter_texel * 2.0 + waves);
}

// The surface that the camera sees where `about` would be, and in w whether that is the same one.
fn seen_at(about: vec4f) -> vec4f {
    const NEAREST_M = 0.1;
    const DISTANCE_TOLERANCE = 0.15;
    const FARTHEST_SIDES = 1.5;
    let clip = clip_of(about.xyz);
    let uv = uv_of_clip(clip);
    if clip.w < NEAREST_M || any(uv != saturate(uv)) {
        return vec4f(0.0);
    }
    let pixel = min(vec2u(uv * view.size), textureDimensions(lit) - 1u);
    let seen = textureLoad(lit, pixel, 0).a * M_PER_KM;
    let expected = distance(about.xyz, view.eye);
    let position = view.eye + ray_at((vec2f(pixel) + 0.5) / view.size) * seen;
    let agrees = abs(position.y - about.y) < about.w && abs(seen - expected) < expected * DISTANCE_TOLERANCE + about.w;
    return vec4f(position, f32(seen > 0.0 && agrees && expected < BOX_SIDES_M.y * FARTHEST_SIDES));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= frame.rain.splashed {
        return;
    }
    let splash = id.x / DROPLETS;
    let lives = round(TIME_WRAP / LIFE_SECONDS) * (frame.time / TIME_WRAP) + hash3(vec3u(splash, 13u, 17u)).x;
    let drop = hash3(vec3u(splash, u32(lives), 19u));

    const BOX_AHEAD = 0.55;
    let side = BOX_SIDES_M[splash % 2u];
    let centre = view.eye + vec3f(view.forward.x, 0.0, view.forward.z) * side * BOX_AHEAD - UP;
    let offset = in_box(drop.xy, centre.xz - frame.rain.fall.xz / frame.rain.fall.y * centre.y, side);
    let seen = seen_at(landing(centre + vec3f(offset.x, 0.0, offset.y) * side));

    const OUTWARD_M_PER_S = vec2f(0.2, 0.7);
    const DOWNWIND_M_PER_S = 0.25;
    const UPWARD_M_PER_S = vec2f(0.6, 1.25);
    const VIGOUR = vec2f(0.7, 1.15);
    let own = hash3(vec3u(id.x, u32(lives), 23u));
    let outward = cos_sin(TAU * (f32(id.x % DROPLETS) + own.x) / f32(DROPLETS)) * mix_over(OUTWARD_M_PER_S, own.y)
        + frame.rain.fall.xz * DOWNWIND_M_PER_S;
    let velocity = vec3f(outward.x, mix_over(UPWARD_M_PER_S, own.z), outward.y) * mix_over(VIGOUR, drop.z);
    let age = fract(lives);
    let now = age * LIFE_SECONDS;
    let before = max(now - SHUTTER_SECONDS, 0.0);
    let head = seen.xyz + (velocity - UP * 0.5 * GRAVITY * now) * now;
    let tail = seen.xyz + (velocity - UP * 0.5 * GRAVITY * before) * before;

    const BOX_EDGE_FADE = vec2f(0.5, 0.4);
    const DROPLET_SIZE = 0.45;
    const DROPLET_OPACITY = 0.8;
    let fade = ramp_over(BOX_EDGE_FADE, max(abs(offset.x), abs(offset.y))) * (1.0 - age * age);
    let opacity = seen.w * fade * f32(head.y >= seen.y && rain_visibility(seen.xyz, UP) > 0.5);
    streaks[frame.rain.falling + id.x] = Streak(
        head, frame.rain.diameters.z * sqrt(side) * DROPLET_SIZE, tail, opacity * DROPLET_OPACITY, vec4f(0.0),
    );
}
