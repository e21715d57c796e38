// Places the falling drops, in closed form from time, and lights them and the splashes' droplets.
// Drops fill four nested boxes that follow the camera but whose contents are fixed in the world.

#import lib/lighting
#import rain/lib/settings
#import rain/lib/streak

const BOXES = 4u;
const SMALLEST_BOX_M = 4.0;
const BOX_GROWTH = 2.2;
const SHUTTER_SECONDS = 0.03;
const OPACITY = 0.42;

var<storage, read_write> streaks: array<Streak>;

@compute @workgroup_size(64)
fn fall(@builtin(global_invocation_id) id: vec3u) {
    const BOX_AHEAD = 0.45;
    const SPEED_VARIETY = vec2f(0.93, 1.07);
    if id.x >= frame.rain.falling {
        return;
    }
    let own = hash3(vec3u(id.x, 3u, 5u));
    let size_class = u32(own.x * 4.0);
    // In a larger box each drop stands for more, and is drawn larger.
    let growth = pow(BOX_GROWTH, f32(id.x % BOXES));
    let side = SMALLEST_BOX_M * growth;
    let centre = view.eye + view.forward * side * BOX_AHEAD;
    let speed = frame.rain.speeds[size_class] * mix_over(SPEED_VARIETY, own.y);

    // Each time that it leaves the box's floor it comes back through the top, at a new place.
    let falls = round(-frame.rain.fall.y * speed / side * TIME_WRAP) * (frame.time / TIME_WRAP) + own.z
        + centre.y / side;
    let rise = (0.5 - fract(falls)) * side;
    let column = hash3(vec3u(id.x, bitcast<u32>(i32(floor(falls))), 11u));
    let slant = frame.rain.fall.xz / frame.rain.fall.y;
    let offset = in_box(column.xy, centre.xz - slant * (centre.y + rise), side);
    let head = centre + vec3f(offset.x * side, rise, offset.y * side);

    const PATH_GROWTH_EXPONENT = 0.4;
    const BOX_EDGE_FADE = vec2f(0.5, 0.4);
    const NEAR_FADE = vec2f(0.1, 0.22); // both in box sides
    const SHELTER_FADE = vec2f(1.0, 0.95);
    const OPACITY_VARIETY = vec2f(0.4, 1.0);
    const WIDTH_GROWTH_EXPONENT = 0.62;
    const WIDTH_PER_DIAMETER = 0.7;
    let path = speed * SHUTTER_SECONDS * pow(growth, PATH_GROWTH_EXPONENT);
    let stopped = min(fall_left(head), 0.0);
    let toward_side = max(abs(rise) / side, max(abs(offset.x), abs(offset.y)));
    let fade = ramp_over(BOX_EDGE_FADE, toward_side) * ramp_over(NEAR_FADE, distance(head, view.eye) / side);
    // Beyond the shelter map, nothing could tell a drop that it is under a roof.
    let known = ramp_over(SHELTER_FADE, toward_edge(shelter_clip(head)));
    let opacity = OPACITY * mix_over(OPACITY_VARIETY, column.z) * fade * known * f32(stopped > -path);
    let width = frame.rain.diameters[size_class] * pow(growth, WIDTH_GROWTH_EXPONENT) * WIDTH_PER_DIAMETER;
    streaks[id.x] = Streak(head + frame.rain.fall * stopped, width, head - frame.rain.fall * path, opacity, vec4f(0.0));
}

// A drop is a lens: it bends most light by less than 60 degrees, and so shines against the light
// (Garg and Nayar 2007).
fn drop_phase(ray: vec3f, toward_light: vec3f) -> f32 {
    const SIDEWAYS = 0.05;
    const FORWARD = 1.8;
    let ahead = 0.5 + 0.5 * dot(ray, toward_light);
    return SIDEWAYS + FORWARD * square(square(ahead * ahead)) * ahead;
}

const NEAREST_DROP_M = 0.1;

fn in_picture(position: vec3f) -> bool {
    const FRAME_MARGIN = 1.05;
    let clip = clip_of(position);
    return clip.w > NEAREST_DROP_M && max(abs(clip.x), abs(clip.y)) < clip.w * FRAME_MARGIN;
}

@compute @workgroup_size(64)
fn light(@builtin(global_invocation_id) id: vec3u) {
    const SKY_GAIN = 1.7;
    if id.x >= frame.rain.falling + frame.rain.splashed {
        return;
    }
    let streak = streaks[id.x];
    let in_front = min(clip_of(streak.head).w, clip_of(streak.tail).w) > NEAREST_DROP_M;
    if streak.opacity == 0.0 || !in_front || !(in_picture(streak.head) || in_picture(streak.tail)) {
        streaks[id.x].opacity = 0.0;
        return;
    }
    let ray = normalize(streak.head - view.eye);
    let sunlight = sunlight_at(streak.head, UP, site_at(streak.head.xz), false);
    var radiance = ambient_light(UP) * SKY_GAIN + sunlight * drop_phase(ray, frame.toward_sun) * 0.5;
    for (var index = 0u; index < lamp_count(); index++) {
        let lamp = lamp_at(index, streak.head);
        radiance += lamp.irradiance * drop_phase(ray, lamp.toward);
    }
    streaks[id.x].radiance = vec4f(min(radiance, vec3f(BRIGHTEST)), 1.0);
}
