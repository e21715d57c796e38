// Puts the pictures of two cases side by side, with a line between them.

#import lib/fullscreen

struct Panes {
    second_corner: vec2f,
    divider: vec3f,
}

var<uniform> panes: Panes;
var first: texture_2d<f32>;
var second: texture_2d<f32>;

@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    if all(pixel.xy >= panes.second_corner) {
        return textureLoad(second, vec2u(pixel.xy - panes.second_corner), 0);
    }
    if all(vec2u(pixel.xy) < textureDimensions(first)) {
        return textureLoad(first, vec2u(pixel.xy), 0);
    }
    return vec4f(panes.divider, 1.0);
}
