// The light that a point in cumulus scatters toward the eye.

#import cumulus/lib/cloud
#import lib/sky
#import volumetrics/lib/beam
#import volumetrics/lib/march
#import volumetrics/lib/phase

const FARTHEST = 48000.0;
// The extinction of the air above the haze.
const THIN_AIR_PER_M = 2e-5;

// Far clouds are small in the picture, and bear long steps.
fn coarseness(ray: Ray, along: f32) -> f32 {
    const NEAREST_M = 6000.0;
    const FADE_M = 90000.0;
    return saturate((along * length(ray.direction.xz) - NEAREST_M) * (1.0 / FADE_M));
}

// As shares of the sunlight and of the skylight.
fn cumulus_light(p: vec3f, phases: vec4f) -> vec2f {
    const SUN_REACH_M = 1100.0;
    const CREASE_DEPTH_M = 230.0;
    // Each octave stands for light that has scattered more often: it is fainter, and goes deeper.
    const OCTAVE_SHARES = vec4f(1.3, 0.9, 0.58, 0.36);
    const OCTAVE_DEPTHS = vec4f(0.7, 0.26, 0.1, 0.035);
    const GROUND_BOUNCE = 0.012;
    let here = cloud_at(p, true);
    let open = shape_at(p).b;
    let exposed = clamp(1.0 - here.carved / CREASE_DEPTH_M, 0.55, 1.3);
    let depth = cloud_along(p, here, frame.toward_sun * SUN_REACH_M) * extinction();
    let octaves = OCTAVE_SHARES * phases * exp(-depth * OCTAVE_DEPTHS) * vec4f(1.0, 1.0, exposed, exposed * open);
    let sunlight = dot(octaves, vec4f(1.0)) + GROUND_BOUNCE * saturate(frame.toward_sun.y * 2.0) * exposed;
    return vec2f(sunlight * (1.0 - 0.5 * frame.night), (0.16 + 0.8 * open) * exposed);
}
