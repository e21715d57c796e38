// Places the falling drops, in closed form from time, and lights them and the splashes' droplets.
// Drops fill four nested boxes that follow the camera but whose contents are fixed in the world.

#import lib/lighting
#import rain/lib/settings
#import rain/lib/streak

const BOXES = 4u;
const SMALLEST_BOX = 4.0;
const BOX_GROWTH = 2.2;
const SHUTTER_SECONDS = 0.03;
const OPACITY = 0.42;

var<storage, read_write> streaks: array<Streak>;

@compute @workgroup_size(64)
fn fall(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= frame.rain.falling {
        return;
    }
    let own = hash3(vec3u(id.x, 3u, 5u));
    let size_class = u32(own.x * 4.0);
    // In a larger box each drop stands for more, and is drawn larger.
    let growth = pow(BOX_GROWTH, f32(id.x % BOXES));
    let side = SMALLEST_BOX * growth;
    let centre = view.eye + view.forward * side * 0.45;
    let speed = frame.rain.speeds[size_class] * mix(0.93, 1.07, own.y);

    // Each time that it leaves the box's floor it comes back through the top, at a new place.
    let falls = round(-frame.rain.fall.y * speed / side * TIME_WRAP) * (frame.time / TIME_WRAP) + own.z + centre.y / side;
    let rise = (0.5 - fract(falls)) * side;
    let column = hash3(vec3u(id.x, bitcast<u32>(i32(floor(falls))), 11u));
    let slant = frame.rain.fall.xz / frame.rain.fall.y;
    let offset = in_box(column.xy, centre.xz - slant * (centre.y + rise), side);
    let head = centre + vec3f(offset.x * side, rise, offset.y * side);

    let path = speed * SHUTTER_SECONDS * pow(growth, 0.4);
    let stopped = min(fall_left(head), 0.0);
    let toward_side = max(abs(rise) / side, max(abs(offset.x), abs(offset.y)));
    let fade = ramp(0.5, 0.4, toward_side) * ramp(0.1, 0.22, distance(head, view.eye) / side);
    // Beyond the cover, nothing could tell a drop that it is under a roof.
    let known = ramp(1.0, 0.95, toward_edge(cover_clip(head)));
    let opacity = OPACITY * mix(0.4, 1.0, column.z) * fade * known * f32(stopped > -path);
    let width = frame.rain.diameters[size_class] * pow(growth, 0.62) * 0.7;
    streaks[id.x] = Streak(head + frame.rain.fall * stopped, width, head - frame.rain.fall * path, opacity, vec4f(0.0));
}

// A drop is a lens: it bends most light by less than 60 degrees, and so shines against the light.
fn bent_toward_eye(ray: vec3f, toward_light: vec3f) -> f32 {
    let ahead = 0.5 + 0.5 * dot(ray, toward_light);
    return 0.05 + 1.8 * square(square(ahead * ahead)) * ahead;
}

fn in_picture(position: vec3f) -> bool {
    let clip = clip_of(position);
    return clip.w > 0.1 && max(abs(clip.x), abs(clip.y)) < clip.w * 1.05;
}

@compute @workgroup_size(64)
fn light(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= frame.rain.falling + frame.rain.splashed {
        return;
    }
    let streak = streaks[id.x];
    let in_front = min(clip_of(streak.head).w, clip_of(streak.tail).w) > 0.1;
    if streak.opacity == 0.0 || !in_front || !(in_picture(streak.head) || in_picture(streak.tail)) {
        streaks[id.x].opacity = 0.0;
        return;
    }
    let ray = normalize(streak.head - view.eye);
    let sunlight = sunlight_at(streak.head, UP, site_at(streak.head.xz), false);
    var radiance = ambient_light(UP) * 1.7 + sunlight * bent_toward_eye(ray, frame.toward_sun) * 0.5;
    for (var index = 0u; index < lamp_count(); index++) {
        let lamp = lamp_at(index, streak.head);
        radiance += lamp.irradiance * bent_toward_eye(ray, lamp.toward);
    }
    streaks[id.x].radiance = vec4f(min(radiance, vec3f(BRIGHTEST)), 1.0);
}
