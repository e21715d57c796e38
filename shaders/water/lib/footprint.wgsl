// The patch of water that a pixel covers.

#import lib/frame
#import water/lib/gbuffer

// Metres across its short and long sides. It takes a derivative, so every pixel of a quad has to call it.
fn footprint_of(sample: WaterSample, ray: vec3f, wave_height: f32) -> vec2f {
    const LEAST_SINE = 0.004;
    const SINE_PER_WAVE_M = 0.05;
    let minor = sample.distance * view.pixel_angle;
    // A wave's face is seen less aslant than level water, and its back more. At an outline the
    // neighbouring pixel says nothing, hence the bounds.
    let on_level = minor / max(abs(ray.y), LEAST_SINE + SINE_PER_WAVE_M * min(wave_height, 1.0));
    let leeway = 1.0 + 2.0 * saturate(wave_height);
    let place = view.eye.xz + ray.xz * sample.distance - sample.drift;
    return vec2f(minor, max(clamp(length(dpdy(place)), on_level / leeway, on_level * leeway), minor));
}
