// Draws each streak as one triangle, with a soft spindle inside it. One that is thinner than a
// pixel is drawn a pixel wide and fainter, so that it neither breaks up nor flickers.

#import lib/frame
#import rain/lib/streak

const LEAST_HALF_WIDTH_PIXELS = 0.9;

var<storage> streaks: array<Streak>;

struct Corner {
    @builtin(position) clip: vec4f,
    // The spindle runs from -1 to 1 across, and from 0 to 1 along.
    @location(0) @interpolate(linear) place: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let opacity = streaks[index / 3u].opacity;
    if opacity == 0.0 {
        return Corner(vec4f(0.0, 0.0, 0.0, 1.0), vec2f(0.0), vec4f(0.0));
    }
    let streak = streaks[index / 3u];
    let head = clip_of(streak.head);
    let tail = clip_of(streak.tail);
    let path = (tail.xy / tail.w - head.xy / head.w) * view.size * 0.5 + vec2f(0.0, 1e-3);
    let along = normalize(path);
    let true_width = streak.width / (head.w * whole_pixel_angle());
    let half_width = max(true_width, LEAST_HALF_WIDTH_PIXELS);
    let drawn_length = length(path) + 2.0 * half_width;

    const TRIANGLE_BASE = 3.6;
    const TRIANGLE_HALF_BASE = 1.8;
    const TRIANGLE_APEX = vec2f(0.0, 1.5);
    let corner = index % 3u;
    let place = select(vec2f(f32(corner) * TRIANGLE_BASE - TRIANGLE_HALF_BASE, 0.0), TRIANGLE_APEX, corner == 2u);
    let pixels = vec2f(-along.y, along.x) * place.x * half_width + along * (place.y * drawn_length - half_width);
    let share = true_width / half_width * (length(path) + 2.0 * true_width) / drawn_length;
    let clip = vec4f(head.xy / head.w + pixels * 2.0 / view.size, head.z / head.w, 1.0);
    return Corner(clip, place, streak.radiance * opacity * share);
}

@fragment
fn main(corner: Corner) -> @location(0) vec4f {
    return corner.color * saturate(1.0 - abs(corner.place.x)) * saturate(4.0 * corner.place.y * (1.0 - corner.place.y));
}
