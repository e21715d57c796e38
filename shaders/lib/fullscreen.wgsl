// One triangle that covers the target.

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
}

// A pass may classify pixels by a depth, for later passes to test against.
// Fifteenths are exact in 16 bits.
const CLASS_DEPTHS = 15.0;

fn depth_of_class(kind: u32) -> f32 {
    return f32(kind + 1u) / CLASS_DEPTHS;
}

fn fullscreen_triangle(index: u32, depth: f32) -> Pixel {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Pixel(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, depth, 1.0), uv);
}

// Instance 0 is at depth 0, and each after it at the depth of one class.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Pixel {
    return fullscreen_triangle(index, f32(instance) / CLASS_DEPTHS);
}
