// Makes one mip from the one before: a bilinear fetch between four texels is their mean.

#import lib/common
#import lib/finite

var larger: texture_2d_array<f32>;
var smaller_halves: texture_storage_2d_array<rgba16float, write>;
var smaller_bytes: texture_storage_2d_array<rgba8unorm, write>;

fn mean(id: vec3u, size: vec2u) -> vec4f {
    return textureSampleLevel(larger, clamped, (vec2f(id.xy) + 0.5) / vec2f(size), id.z, 0.0);
}

@compute @workgroup_size(8, 8)
fn halves(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(smaller_halves);
    if all(id.xy < size) {
        textureStore(smaller_halves, id.xy, id.z, finite_or_zero(mean(id, size)));
    }
}

@compute @workgroup_size(8, 8)
fn bytes(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(smaller_bytes);
    if all(id.xy < size) {
        textureStore(smaller_bytes, id.xy, id.z, mean(id, size));
    }
}
