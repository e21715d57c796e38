// Reduces the environment map to the first two bands of its spherical harmonics
// (Ramamoorthi and Hanrahan 2001), sampled along a Fibonacci spiral.

#import lib/environment
#import storm/lib/light

var<storage, read_write> result: Ambient;

const SAMPLES = 96u;
const GOLDEN_ANGLE = 2.39996323; // radians
const GROUND_ALBEDO = vec3f(0.13, 0.13, 0.09);
// Exposure suits a storm's sunlit rim. This lifts the land in its shadow, as a photographer would.
const STORM_FILL = 1.9;

@compute @workgroup_size(1)
fn main() {
    const SAMPLE_SPREAD_RAD = 0.25;
    const SUNLIT_GROUND_SHARE = 0.6;
    let share = mix(1.0, STORM_FILL, storm_light.shade) / f32(SAMPLES);
    var mean = vec3f(0.0);
    var along = mat3x3f();
    for (var i = 0u; i < SAMPLES; i++) {
        let y = (f32(i) + 0.5) / f32(SAMPLES);
        let around = cos_sin(f32(i) * GOLDEN_ANGLE) * sqrt(1.0 - y * y);
        let light = environment_light(vec3f(around.x, y, around.y), SAMPLE_SPREAD_RAD) * share;
        mean += light * 0.5;
        along += mat3x3f(light * around.x, light * y, light * around.y);
    }
    // The lower half is evenly lit ground.
    let ground = GROUND_ALBEDO
        * (mean + along[1] + frame.sunlight * max(frame.toward_sun.y, 0.0) * SUNLIT_GROUND_SHARE / PI);
    result.mean = vec4f(mean + ground * 0.5, 0.0);
    result.along_x = vec4f(along[0], 0.0);
    result.along_y = vec4f(along[1] - ground * 0.5, 0.0);
    result.along_z = vec4f(along[2], 0.0);
}
