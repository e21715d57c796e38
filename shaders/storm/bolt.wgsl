// A lightning bolt: each segment is a quad on the screen that holds a bright core and its glow.

#import storm/lib/cloud
#import storm/lib/glow

struct Segment {
    @location(0) start: vec3f,
    // Of the core, in metres.
    @location(1) width: f32,
    @location(2) end: vec3f,
    @location(3) brightness: f32,
}

struct Stroke {
    @builtin(position) position: vec4f,
    // Pixels along the segment from its start, and across it.
    @location(0) @interpolate(linear) place: vec2f,
    @location(1) @interpolate(linear) brightness: f32,
    @location(2) @interpolate(linear) metres: f32,
    // The segment's length, the core's radius and the glow's reach, in pixels.
    @location(3) @interpolate(flat) size: vec3f,
}

const COLOR = vec3f(0.72, 0.76, 1.0);
const LEAST_RADIUS_PIXELS = 0.75;
// In the core's radii.
const GLOW_REACH = 9.0;

// The share of a point's light that gets through the cloud's shape toward the eye.
fn clarity(point: vec3f) -> f32 {
    let to_eye = view.eye - point;
    let in_air = 1.0 - ray_start(normalize(-to_eye)) / length(to_eye);
    let start = model_position(point);
    let path = model_direction(to_eye * saturate(in_air));
    let reach = max(length(path), 1e-3);
    var along = 0.0;
    var distance = shape_distance(start);
    var depth = 0.0;
    for (var i = 0u; i < 14u && along < reach; i++) {
        let step = min(max(distance, 90.0), reach - along);
        along += step;
        let p = start + path * (along / reach);
        let next = shape_distance(p);
        depth += step * mean_density(distance, next, 90.0);
        distance = next;
    }
    // Scattered light still shows where the bolt is, so the cloud dims it less than its extinction.
    return exp(-depth * storm.extinction * 0.6 * length(to_eye) * saturate(in_air) / reach);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: Segment) -> Stroke {
    let is_end = (index & 1u) == 1u;
    let start = glow_clip(instance.start);
    let end = glow_clip(instance.end);
    let in_front = min(start.w, end.w) > 0.5;
    let first = start.xy / max(start.w, 0.5) * view.size * 0.5;
    let run = end.xy / max(end.w, 0.5) * view.size * 0.5 - first;
    let span = length(run);
    let along = normalize(run + 1e-4);

    let point = select(instance.start, instance.end, is_end);
    let true_radius = 0.5 * instance.width / (max(distance(instance.start, view.eye), 1.0) * view.pixel_angle);
    let radius = clamp(true_radius, LEAST_RADIUS_PIXELS, view.size.y * 0.01);
    // A bolt that had to be widened is dimmed to match.
    let brightness = instance.brightness * min(true_radius / radius, 1.0);
    // The glow of a faint segment cannot be seen, so its quad need not hold it.
    let margin = radius * mix(2.5, GLOW_REACH, ramp(0.3, 4.0, brightness * frame.exposure));
    let place = vec2f(select(-margin, span + margin, is_end), select(-margin, margin, index >= 2u));
    let position = (first + rotate(place, along)) / view.size * 2.0;
    return Stroke(vec4f(position, 0.5, 1.0) * f32(in_front), place, brightness * clarity(point), distance(point, view.eye), vec3f(span, radius, margin));
}

// A bell curve about the segment, which sums evenly with its neighbours' where they join.
fn bell(stroke: Stroke, radius: f32) -> f32 {
    let within = ramp(-radius * 1.5, radius * 1.5, stroke.place.x) - ramp(-radius * 1.5, radius * 1.5, stroke.place.x - stroke.size.x);
    return within * exp(-square(stroke.place.y / radius));
}

@fragment
fn main(stroke: Stroke) -> @location(0) vec4f {
    let core = bell(stroke, stroke.size.y * 0.8);
    let glow = bell(stroke, stroke.size.z * 0.4) * 0.018;
    let visible = f32(is_in_sight(stroke.position.xy, stroke.metres));
    return vec4f(min((COLOR * core + COLOR * COLOR * glow) * stroke.brightness * visible, vec3f(1000.0)), 0.0);
}
