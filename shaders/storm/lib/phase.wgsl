// How cloud and mist share scattered light among directions.

#import lib/common

fn henyey_greenstein(cos_angle: f32, forward: f32) -> f32 {
    let nearness = inverseSqrt(1.0 + forward * forward - 2.0 * forward * cos_angle);
    return (1.0 - forward * forward) / (4.0 * PI) * nearness * nearness * nearness;
}

// A forward lobe for silver linings and a backward one for sunlit faces. `focus` falls from 1
// toward 0 for light that has scattered before.
fn cloud_phase(cos_angle: f32, focus: f32) -> f32 {
    return mix(henyey_greenstein(cos_angle, 0.75 * focus), henyey_greenstein(cos_angle, -0.25 * focus), 0.55);
}

// For each of four octaves of scattering, the last of which has lost all direction.
fn octave_phases(cos_angle: f32) -> vec4f {
    return vec4f(cloud_phase(cos_angle, 1.0), cloud_phase(cos_angle, 0.6), cloud_phase(cos_angle, 0.3), 0.25 / PI);
}
