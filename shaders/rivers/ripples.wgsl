// Bakes the ripples of running water: a sum of waves that each fit the tile.

#import lib/common

override LAYER: u32;

var pattern: texture_storage_2d_array<rgba8unorm, write>;

const WAVES = 56u;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const GOLDEN_ANGLE_RAD = 2.4;
    const CYCLES_RATIO = 14.0;
    const FEWEST_CYCLES = 3.0;
    const STEEPNESS_FALLOFF = 0.35;
    const SLOPE_GAIN = 0.14;
    const HEIGHT_GAIN = 1.2;
    let uv = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(pattern));
    var slope = vec2f(0.0);
    var height = 0.0;
    for (var index = 0u; index < WAVES; index++) {
        let random = hash3(vec3u(index, 17u, 4u));
        let cycles = round(
            cos_sin(f32(index) * GOLDEN_ANGLE_RAD + random.x) * FEWEST_CYCLES
                * pow(CYCLES_RATIO, f32(index) / f32(WAVES)),
        );
        // Short waves ride on long ones, which bends their crests.
        let phase = TAU * (dot(cycles, uv) + random.y) + height * 2.0;
        let steepness = pow(FEWEST_CYCLES / length(cycles), STEEPNESS_FALLOFF);
        slope += normalize(cycles) * cos(phase) * steepness * SLOPE_GAIN;
        height += sin(phase) * steepness * HEIGHT_GAIN / length(cycles);
    }
    textureStore(pattern, id.xy, LAYER, vec4f(0.5 + 0.5 * slope, dot(slope, slope), 0.5 + 0.25 * height));
}
