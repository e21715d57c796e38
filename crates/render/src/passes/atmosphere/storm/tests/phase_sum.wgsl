// Integrates the phase function of each of the four octaves over the sphere.

#import volumetrics/lib/phase

var result: texture_storage_2d<rgba16float, write>;

const BANDS = 4096u;

@compute @workgroup_size(1)
fn main() {
    var sum = vec4f(0.0);
    for (var band = 0u; band < BANDS; band++) {
        sum += octave_phases((f32(band) + 0.5) / f32(BANDS) * 2.0 - 1.0);
    }
    textureStore(result, vec2u(0u), sum * 4.0 * PI / f32(BANDS));
}
