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
