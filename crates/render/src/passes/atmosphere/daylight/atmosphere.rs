//! The clear sky: light scattered by air and aerosols, and absorbed by ozone, on a round Earth.
//! Single scattering is integrated; the higher orders are one isotropic term.

use std::f32::consts::PI;

use glam::Vec3;

const EARTH_RADIUS_M: f32 = 6.36e6;
const AIR_HEIGHT_M: f32 = 8000.0;
const AEROSOL_HEIGHT_M: f32 = 1200.0;
const AIR_PER_M: Vec3 = Vec3::new(5.8e-6, 13.5e-6, 33.1e-6);
const AEROSOL_PER_M: f32 = 4.5e-6;
/// What dust takes from a beam without sending it on. It tells only on a low sun, which it reddens.
const DUST_PER_M: Vec3 = Vec3::new(2e-6, 12e-6, 24e-6);
/// The ozone layer's absorption, spread as if it thinned out with the air.
const OZONE_PER_M: Vec3 = Vec3::new(2.4e-6, 2.8e-6, 0.16e-6);
const EYE_HEIGHT_M: f32 = 200.0;

/// Metres of sea-level gas along a ray to space, by an asymptotic form of Chapman's function.
fn column(scale_height: f32, height: f32, cos_zenith: f32) -> f32 {
    let radius = EARTH_RADIUS_M + height;
    let grazing = (PI / 2.0 * radius / scale_height).sqrt();
    let rising = scale_height * (-height / scale_height).exp() * grazing
        / ((grazing - 1.0) * cos_zenith.abs() + 1.0);
    if cos_zenith >= 0.0 {
        return rising;
    }
    let lowest = radius * (1.0 - cos_zenith * cos_zenith).max(0.0).sqrt() - EARTH_RADIUS_M;
    2.0 * scale_height * grazing * (-lowest / scale_height).min(20.0).exp() - rising
}

/// The share of sunlight that reaches a height.
pub(super) fn transmittance(height: f32, cos_zenith: f32) -> Vec3 {
    let air = (AIR_PER_M + OZONE_PER_M) * column(AIR_HEIGHT_M, height, cos_zenith);
    (-air - (AEROSOL_PER_M + DUST_PER_M) * column(AEROSOL_HEIGHT_M, height, cos_zenith)).exp()
}

/// The sky's radiance along a ray that does not point down, for a sun of irradiance 1.
pub(super) fn radiance(ray: Vec3, toward_sun: Vec3) -> Vec3 {
    const STEPS: u32 = 16;
    const TOP_M: f32 = 60e3;
    const FORWARD: f32 = 0.8;
    let cos_angle = ray.dot(toward_sun);
    let air_phase = 3.0 / (16.0 * PI) * (1.0 + cos_angle * cos_angle);
    let aerosol_phase = (1.0 - FORWARD * FORWARD)
        / (4.0 * PI * (1.0 + FORWARD * FORWARD - 2.0 * FORWARD * cos_angle).powf(1.5));
    // Light that has scattered before arrives from the bright, blue air overhead.
    let glow = transmittance(16e3, toward_sun.y + 0.035)
        * Vec3::new(0.02, 0.036, 0.062)
        * (0.3 + toward_sun.y).clamp(0.0, 0.9);

    let along = EARTH_RADIUS_M * ray.y;
    let length = (along * along + 2.0 * EARTH_RADIUS_M * TOP_M).sqrt() - along;
    let (mut light, mut visible) = (Vec3::ZERO, Vec3::ONE);
    for step in 0..STEPS {
        let [start, end] =
            [step, step + 1].map(|step| length * (step as f32 / STEPS as f32).powi(3));
        let point = Vec3::Y * (EARTH_RADIUS_M + EYE_HEIGHT_M) + ray * (start + end) / 2.0;
        let height = point.length() - EARTH_RADIUS_M;
        let density = (-height / AIR_HEIGHT_M).exp();
        let (air, aerosol) =
            (AIR_PER_M * density, AEROSOL_PER_M * (-height / AEROSOL_HEIGHT_M).exp());
        let extinction = air + OZONE_PER_M * density + aerosol;
        let sun = transmittance(height, point.normalize().dot(toward_sun));
        let scattered = sun * (air * air_phase + aerosol * aerosol_phase) + glow * (air + aerosol);
        let through = (-extinction * (end - start)).exp();
        light += visible * scattered * (1.0 - through) / extinction;
        visible *= through;
    }
    light
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_horizon_lies_behind_about_35_times_the_air_overhead() {
        let air_mass = column(AIR_HEIGHT_M, 0.0, 0.0) / column(AIR_HEIGHT_M, 0.0, 1.0);
        assert!((air_mass - 35.3).abs() < 0.5, "{air_mass}");
    }

    #[test]
    fn noon_is_blue_overhead_and_a_low_sun_is_red() {
        let zenith = radiance(Vec3::Y, Vec3::new(0.6, 0.8, 0.0));
        assert!(
            zenith.z > zenith.y && zenith.y > zenith.x && zenith.z > 3.0 * zenith.x,
            "{zenith}"
        );
        let low = transmittance(0.0, 0.03);
        assert!(low.x > 10.0 * low.z, "{low}");
    }
}
