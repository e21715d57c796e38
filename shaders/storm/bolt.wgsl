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
fn transmittance_to_eye(point: vec3f) -> f32 {
    const LEAST_STEP_M = 90.0;
    const DIMMING = 0.6;
    const MOST_STEPS = 14u;
    let to_eye = view.eye - point;
    let in_air = 1.0 - ray_start(normalize(-to_eye)) / length(to_eye);
    let start = model_position(point);
    let path = model_direction(to_eye * saturate(in_air));
    let reach = max(length(path), 1e-3);
    var along = 0.0;
    var distance = shape_distance(start);
    var depth = 0.0;
    for (var i = 0u; i < MOST_STEPS && along < reach; i++) {
        let step = min(max(distance, LEAST_STEP_M), reach - along);
        along += step;
        let p = start + path * (along / reach);
        let next = shape_distance(p);
        depth += step * mean_density(distance, next, LEAST_STEP_M);
        distance = next;
    }
    // Scattered light still shows where the bolt is, so the cloud dims it less than its extinction.
    return exp(-depth * storm.extinction * DIMMING * length(to_eye) * saturate(in_air) / reach);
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

    const MOST_RADIUS_OF_HEIGHT = 0.01;
    const CORE_REACH = 2.5;
    const GLOWING_BRIGHTNESS = vec2f(0.3, 4.0);
    let point = select(instance.start, instance.end, is_end);
    let true_radius = 0.5 * instance.width / (max(distance(instance.start, view.eye), 1.0) * whole_pixel_angle());
    let radius = clamp(true_radius, LEAST_RADIUS_PIXELS, view.size.y * MOST_RADIUS_OF_HEIGHT);
    // A bolt that had to be widened is dimmed to match.
    let brightness = instance.brightness * min(true_radius / radius, 1.0);
    // The glow of a faint segment cannot be seen, so its quad need not hold it.
    let margin = radius * mix(CORE_REACH, GLOW_REACH, ramp_over(GLOWING_BRIGHTNESS, brightness * frame.exposure));
    let place = vec2f(select(-margin, span + margin, is_end), select(-margin, margin, index >= 2u));
    let position = (first + rotate(place, along)) / view.size * 2.0;
    return Stroke(
        vec4f(position, 0.5, 1.0) * f32(in_front),
        place,
        brightness * transmittance_to_eye(point),
        distance(point, view.eye),
        vec3f(span, radius, margin),
    );
}

// A bell curve about the segment, which sums evenly with its neighbours' where they join.
fn gaussian(stroke: Stroke, radius: f32) -> f32 {
    const END_RADII = 1.5;
    let within = ramp(-radius * END_RADII, radius * END_RADII, stroke.place.x)
        - ramp(-radius * END_RADII, radius * END_RADII, stroke.place.x - stroke.size.x);
    return within * exp(-square(stroke.place.y / radius));
}

@fragment
fn main(stroke: Stroke) -> @location(0) vec4f {
    const CORE_WIDTH = 0.8;
    const GLOW_WIDTH = 0.4;
    const GLOW_GAIN = 0.018;
    const MOST_RADIANCE = 1000.0;
    let core = gaussian(stroke, stroke.size.y * CORE_WIDTH);
    let glow = gaussian(stroke, stroke.size.z * GLOW_WIDTH) * GLOW_GAIN;
    let visible = f32(is_in_sight(stroke.position.xy, stroke.metres));
    return vec4f(min((COLOR * core + COLOR * COLOR * glow) * stroke.brightness * visible, vec3f(MOST_RADIANCE)), 0.0);
}
