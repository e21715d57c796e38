// Resolves the sun's shadows and the rain's shelter on the water, once for each block of 2x2 pixels. Waves blur both.

#import lib/fullscreen
#import lib/lighting
#import rain/lib/settings
#import water/lib/gbuffer

// As `water/lib/shading_point.wgsl` reads it.
@fragment
fn main(block: Pixel) -> @location(0) vec4f {
    // A waterfall hangs in front of the rock whose shadow it would otherwise lie in.
    const FALL_CLEARANCE_M = 0.5;
    let corner = 2.0 * block.position.xy;
    // The first of the block's pixels that has water.
    var pixel = corner - 0.5;
    var sample = water_sample_at(pixel);
    for (var i = 1; i < 4 && sample.distance == 0.0; i++) {
        pixel = corner - 0.5 + vec2f(vec2i(i & 1, i >> 1));
        sample = water_sample_at(pixel);
    }
    if sample.distance == 0.0 {
        return vec4f(0.0);
    }
    let normal = mesh_normal(sample);
    let position = view.eye + ray_at(pixel / view.size) * sample.distance
        + normal * FALL_CLEARANCE_M * f32(sample.is_river);
    var rain = 0.0;
    if HAS_RAIN && frame.rain.ripple_rate > 0.0 {
        rain = rain_visibility(position, UP);
    }
    return vec4f(sun_visibility(position, normal, site_at(position.xz), false), rain, 1.0, 0.0);
}
