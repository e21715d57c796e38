// One Stockham step of an inverse FFT down each column. A texel holds two complex numbers.
// The last step writes its result transposed, so the same steps again transform the rows.

#import lib/common

struct Progress {
    // The length of the transforms that earlier steps have finished.
    done: u32,
}

var<uniform> progress: Progress;
var source: texture_2d_array<f32>;
var result: texture_storage_2d_array<rgba32float, write>;

fn turned(pair: vec4f, turn: vec2f) -> vec4f {
    return vec4f(rotate(pair.xy, turn), rotate(pair.zw, turn));
}

fn times_i(pair: vec4f) -> vec4f {
    return vec4f(-pair.y, pair.x, -pair.w, pair.z);
}

fn butterfly(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> mat4x4f {
    return mat4x4f(a + c + (b + d), a - c + times_i(b - d), a + c - (b + d), a - c - times_i(b - d));
}

fn input(id: vec3u, radix: u32, index: u32) -> vec4f {
    let row = id.y + index * (textureDimensions(source).y / radix);
    let angle = TAU * f32(index * (id.y & (progress.done - 1u))) / f32(progress.done * radix);
    return turned(textureLoad(source, vec2u(id.x, row), id.z, 0), cos_sin(angle));
}

fn output(id: vec3u, radix: u32, index: u32, value: vec4f) {
    let within = id.y & (progress.done - 1u);
    let texel = vec2u(id.x, (id.y - within) * radix + within + index * progress.done);
    textureStore(result, select(texel, texel.yx, progress.done * radix == textureDimensions(source).y), id.z, value);
}

@compute @workgroup_size(8, 8)
fn radix_4(@builtin(global_invocation_id) id: vec3u) {
    let sums = butterfly(input(id, 4u, 0u), input(id, 4u, 1u), input(id, 4u, 2u), input(id, 4u, 3u));
    for (var index = 0u; index < 4u; index++) {
        output(id, 4u, index, sums[index]);
    }
}

@compute @workgroup_size(8, 8)
fn radix_8(@builtin(global_invocation_id) id: vec3u) {
    let even = butterfly(input(id, 8u, 0u), input(id, 8u, 2u), input(id, 8u, 4u), input(id, 8u, 6u));
    let odd = butterfly(input(id, 8u, 1u), input(id, 8u, 3u), input(id, 8u, 5u), input(id, 8u, 7u));
    for (var index = 0u; index < 4u; index++) {
        let twiddled = turned(odd[index], cos_sin(TAU * f32(index) / 8.0));
        output(id, 8u, index, even[index] + twiddled);
        output(id, 8u, index + 4u, even[index] - twiddled);
    }
}
