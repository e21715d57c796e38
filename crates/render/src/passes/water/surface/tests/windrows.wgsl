// The windrows along a straight line, a centimetre apart.

#import water/lib/foam

var<storage, read_write> lanes: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    lanes[id.x] = windrows(vec2f(0.008, 0.006) * f32(id.x), 0.01, 0.0);
}
