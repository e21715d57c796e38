// One triangle that covers the target.

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
}

// From a pass that sorts pixels by a depth, for later passes to test against.
struct Sorted {
    @location(0) light: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn depth_of_kind(kind: u32) -> f32 {
    return f32(kind + 1u) / 8.0;
}

fn fullscreen_triangle(index: u32, depth: f32) -> Pixel {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Pixel(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, depth, 1.0), uv);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    return fullscreen_triangle(index, 0.0);
}
