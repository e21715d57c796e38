// How cloud and mist share scattered light among directions.

#import lib/common

// Henyey and Greenstein 1941.
fn henyey_greenstein(cos_angle: f32, anisotropy: f32) -> f32 {
    let nearness = inverseSqrt(1.0 + anisotropy * anisotropy - 2.0 * anisotropy * cos_angle);
    return (1.0 - anisotropy * anisotropy) / (4.0 * PI) * nearness * nearness * nearness;
}

// A forward lobe for silver linings and a backward one for sunlit faces. `focus` falls from 1
// toward 0 for light that has scattered before.
fn cloud_phase(cos_angle: f32, focus: f32) -> f32 {
    const FORWARD_ANISOTROPY = 0.75;
    const BACKWARD_ANISOTROPY = -0.25;
    const BACKWARD_SHARE = 0.55;
    return mix(
        henyey_greenstein(cos_angle, FORWARD_ANISOTROPY * focus),
        henyey_greenstein(cos_angle, BACKWARD_ANISOTROPY * focus),
        BACKWARD_SHARE,
    );
}

// For each of four octaves of multiple scattering (Wrenninge et al. 2013), the last of which has lost all direction.
fn octave_phases(cos_angle: f32) -> vec4f {
    const SECOND_FOCUS = 0.6;
    const THIRD_FOCUS = 0.3;
    return vec4f(
        cloud_phase(cos_angle, 1.0),
        cloud_phase(cos_angle, SECOND_FOCUS),
        cloud_phase(cos_angle, THIRD_FOCUS),
        0.25 / PI,
    );
}
