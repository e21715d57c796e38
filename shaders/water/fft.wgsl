// An inverse FFT (Cooley and Tukey 1965) down each column, in two steps of radix 8. A texel holds two complex numbers.
// A column has 64 frequencies, and may be asked for 64, 128 or 256 samples: the first step then
// runs once for each offset between the 64, which saves transforming a padding of zeros.
// The second step writes its result transposed, so the same two again transform the rows.

#import lib/common

var source: texture_2d_array<f32>;
var result: texture_storage_2d_array<rgba32float, write>;
var halves: texture_storage_2d_array<rgba16float, write>;

// Eight sums: the first four, and the last four.
struct Eight {
    low: mat4x4f,
    high: mat4x4f,
}

fn complex_product(pair: vec4f, turn: vec2f) -> vec4f {
    return vec4f(rotate(pair.xy, turn), rotate(pair.zw, turn));
}

fn times_i(pair: vec4f) -> vec4f {
    return vec4f(-pair.y, pair.x, -pair.w, pair.z);
}

fn radix_4(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> mat4x4f {
    return mat4x4f(a + c + (b + d), a - c + times_i(b - d), a + c - (b + d), a - c - times_i(b - d));
}

// The texel so many rows below `first`, times its twiddle factor.
fn term(first: vec3u, rows: u32, twiddle: vec2f) -> vec4f {
    return complex_product(textureLoad(source, first.xy + vec2u(0u, rows), first.z, 0), twiddle);
}

// Transforms eight texels `stride` rows apart. The first four are turned by 0 to 3 times `angle`,
// and the last four by the same and `fifth_angle` more.
fn radix_8(first: vec3u, stride: u32, angle: f32, fifth_angle: f32) -> Eight {
    let step = cos_sin(angle);
    let fifth = cos_sin(fifth_angle);
    let second = rotate(step, step);
    let third = rotate(second, step);
    let even = radix_4(
        term(first, 0u, vec2f(1.0, 0.0)),
        term(first, 2u * stride, second),
        term(first, 4u * stride, fifth),
        term(first, 6u * stride, rotate(second, fifth)),
    );
    let odd = radix_4(
        term(first, stride, step),
        term(first, 3u * stride, third),
        term(first, 5u * stride, rotate(step, fifth)),
        term(first, 7u * stride, rotate(third, fifth)),
    );
    let eighth = vec2f(sqrt(0.5));
    let twiddled = mat4x4f(
        odd[0], complex_product(odd[1], eighth), times_i(odd[2]), times_i(complex_product(odd[3], eighth)),
    );
    return Eight(even + twiddled, even - twiddled);
}

@compute @workgroup_size(8, 8)
fn first_step(@builtin(global_invocation_id) id: vec3u) {
    let offsets = textureDimensions(result).y / 64u;
    let residue = id.y % 8u;
    let offset = id.y / 8u;
    let angle = TAU * f32(offset) / f32(8u * offsets);
    // The column's second half holds the negative frequencies.
    let sums = radix_8(vec3u(id.x, residue, id.z), 8u, angle, -4.0 * angle);
    let row = residue * 8u * offsets + offset;
    for (var i = 0u; i < 4u; i++) {
        textureStore(result, vec2u(id.x, row + i * offsets), id.z, sums.low[i]);
        textureStore(result, vec2u(id.x, row + (i + 4u) * offsets), id.z, sums.high[i]);
    }
}

fn finished(id: vec3u, stride: u32) -> Eight {
    let angle = TAU * f32(id.y) / f32(8u * stride);
    return radix_8(id, stride, angle, 4.0 * angle);
}

@compute @workgroup_size(8, 8)
fn second_step(@builtin(global_invocation_id) id: vec3u) {
    let stride = textureDimensions(source).y / 8u;
    let sums = finished(id, stride);
    for (var i = 0u; i < 4u; i++) {
        textureStore(result, vec2u(id.y + i * stride, id.x), id.z, sums.low[i]);
        textureStore(result, vec2u(id.y + (i + 4u) * stride, id.x), id.z, sums.high[i]);
    }
}

// The second step, into a texture that can be filtered.
@compute @workgroup_size(8, 8)
fn last_step(@builtin(global_invocation_id) id: vec3u) {
    let stride = textureDimensions(source).y / 8u;
    let sums = finished(id, stride);
    for (var i = 0u; i < 4u; i++) {
        textureStore(halves, vec2u(id.y + i * stride, id.x), id.z, sums.low[i]);
        textureStore(halves, vec2u(id.y + (i + 4u) * stride, id.x), id.z, sums.high[i]);
    }
}
