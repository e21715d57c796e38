// Lays one card of words over the finished picture.

#import lib/tone

struct Placing {
    // In pixels. A pinned card lies between them, so that it glides as the camera moves.
    corner: vec2f,
    picture_size: vec2f,
    target_encodes: u32,
}

var<uniform> placing: Placing;
// Premultiplied sRGB.
var card: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    let step = vec2f(f32(corner & 1u), f32(corner >> 1u));
    let pixel = placing.corner - 1.0 + step * (vec2f(textureDimensions(card)) + 2.0);
    return vec4f((pixel / placing.picture_size - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
}

@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(card));
    let place = pixel.xy - placing.corner;
    let inside = saturate(min(place, size - place) + 0.5);
    let color = textureSampleLevel(card, clamped, place / size, 0.0) * inside.x * inside.y;
    let linear = exact_linear_from_srgb(color.rgb / max(color.a, 1e-3)) * color.a;
    return vec4f(select(color.rgb, linear, placing.target_encodes == 1u), color.a);
}
