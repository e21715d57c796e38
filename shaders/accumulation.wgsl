// Sums the samples of a frame, and takes their mean.

#import lib/common
#import lib/finite
#import lib/fullscreen

struct Settings {
    is_first: u32,
    // The exposure by which bright samples count for less, or 0 for a plain mean.
    taming: f32,
}

var<uniform> settings: Settings;
var light: texture_2d<f32>;
// One channel a layer, since no wider format can be both read and written everywhere.
var sums: texture_storage_2d_array<r32float, read_write>;
var totals: texture_2d_array<f32>;

@compute @workgroup_size(8, 8)
fn add(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(light)) {
        return;
    }
    let color = vec4f(textureLoad(light, id.xy, 0).rgb, 1.0);
    // A sample that is not finite has no weight.
    let sample = finite_or_zero(color);
    let weighed = sample / (1.0 + max(luminance(sample.rgb), 0.0) * settings.taming);
    for (var layer = 0; layer < 4; layer++) {
        let before = select(textureLoad(sums, id.xy, layer).x, 0.0, settings.is_first == 1u);
        textureStore(sums, id.xy, layer, vec4f(before + weighed[layer]));
    }
}

fn total(pixel: Pixel, layer: i32) -> f32 {
    return textureLoad(totals, vec2i(pixel.position.xy), layer, 0).x;
}

@fragment
fn mean(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(vec3f(total(pixel, 0), total(pixel, 1), total(pixel, 2)) / max(total(pixel, 3), 1e-20), 1.0);
}
