//! What the wind raises: a Pierson-Moskowitz sea, divided among cascades of ever shorter waves.

use std::f32::consts::{PI, TAU};

use glam::Vec4;

use crate::math::GRAVITY;
use crate::passes::Stage;

pub(super) const CASCADES: usize = 4;
/// Each cascade's tile is this many times smaller than the last: no whole number, so none line up.
const TILE_RATIO: f32 = 5.31;
/// A cascade holds the waves that fit its tile fewer times than this, and more than the last did.
pub(super) const MOST_CYCLES: f32 = 26.0;
const PHILLIPS: f32 = 0.0081;

#[derive(Clone, Copy, Debug)]
pub(super) struct Spectrum {
    pub wind_speed: f32,
    pub peak_wavenumber: f32,
    /// Metres across each cascade's tile.
    pub tiles: Vec4,
    /// Scales the short waves so that the sea's slopes are those that Cox and Munk measured.
    pub tail_gain: f32,
    /// 0 in a calm, and 1 from 1 m/s.
    pub strength: f32,
}

impl Spectrum {
    pub(super) fn new(wind_speed: f32) -> Self {
        Self::on_tiles_for(wind_speed, wind_speed)
    }

    /// The sea of this frame. Its tiles suit the strongest wind of the scene, so that as a track moves
    /// the wind every wave keeps its length and its phase, and only grows or dies down.
    pub(super) fn of(stage: &Stage) -> Self {
        Self::on_tiles_for(stage.keys.wind.speed, Self::strongest_wind(stage))
    }

    pub(super) fn strongest_wind(stage: &Stage) -> f32 {
        stage.world.scene.span("wind.speed", stage.keys.wind.speed.into())[1] as f32
    }

    fn on_tiles_for(wind_speed: f32, strongest: f32) -> Self {
        let peak_of = |speed: f32| 0.769 * GRAVITY / speed.max(0.7).powi(2);
        let peak_wavenumber = peak_of(wind_speed);
        let largest = (6.0 * TAU / peak_of(strongest)).clamp(130.0, 3000.0);
        let tiles =
            Vec4::from_array([0, 1, 2, 3].map(|cascade| largest / TILE_RATIO.powi(cascade)));
        let mut spectrum = Self {
            wind_speed,
            peak_wavenumber,
            tiles,
            tail_gain: 0.0,
            strength: wind_speed.min(1.0),
        };
        let long_waves = spectrum.slope_variances().element_sum();
        spectrum.tail_gain = 1.0;
        let short_waves = spectrum.slope_variances().element_sum() - long_waves;
        spectrum.tail_gain = ((0.94 * spectrum.slope_variance() - long_waves)
            / short_waves.max(1e-6))
        .clamp(0.1, 2.6);
        spectrum
    }

    /// Of all waves together, resolved or not.
    pub(super) fn slope_variance(&self) -> f32 {
        (0.003 + 0.00512 * self.wind_speed) * self.strength
    }

    pub(super) fn significant_height(&self) -> f32 {
        0.209 * self.wind_speed.powi(2) / GRAVITY
    }

    /// The share of the sea under whitecaps.
    pub(super) fn whitecap_cover(&self) -> f32 {
        (3.84e-6 * self.wind_speed.powf(3.41)).min(0.3)
    }

    /// Height variance per unit of wavenumber. `water/waves.wgsl` has its twin.
    pub(super) fn density(&self, wavenumber: f32) -> f32 {
        let past_peak = wavenumber / self.peak_wavenumber;
        let gain = 1.0 + (self.tail_gain - 1.0) * ((past_peak - 2.5) / 4.0).clamp(0.0, 1.0);
        self.strength * gain * PHILLIPS / 2.0 / wavenumber.powi(3)
            * (-1.25 / past_peak.powi(2)).exp()
    }

    /// The least and greatest wavenumber in a cascade.
    pub(super) fn band(&self, cascade: usize) -> [f32; 2] {
        let fewest = if cascade == 0 { 0.5 } else { MOST_CYCLES / TILE_RATIO };
        [fewest, MOST_CYCLES].map(|cycles| cycles * TAU / self.tiles[cascade])
    }

    pub(super) fn slope_variances(&self) -> Vec4 {
        const STEPS: u32 = 24;
        Vec4::from_array(std::array::from_fn(|cascade| {
            let [least, greatest] = self.band(cascade);
            let step = (greatest / least).ln() / STEPS as f32;
            let wavenumbers = (0..STEPS).map(|index| least * (step * (index as f32 + 0.5)).exp());
            wavenumbers.map(|k| self.density(k) * k.powi(3) * step).sum()
        }))
    }

    /// Each cascade's share in water `fetch` metres across, and the significant height there.
    pub(super) fn limited_by_fetch(&self, fetch: f32) -> (Vec4, f32) {
        // JONSWAP's growth laws, which never saturate on their own.
        let wind_speed = self.wind_speed.max(0.7);
        let age = GRAVITY * fetch / wind_speed.powi(2);
        let peak = ((7.0 * PI * GRAVITY / wind_speed * age.powf(-0.33)).powi(2) / GRAVITY)
            .max(self.peak_wavenumber);
        let shares = std::array::from_fn(|cascade| {
            let [least, greatest] = self.band(cascade);
            (-0.625 * (peak.powi(2) - self.peak_wavenumber.powi(2)) / (least * greatest)).exp()
        });
        (
            Vec4::from_array(shares),
            (0.0016 * self.wind_speed * (fetch / GRAVITY).sqrt()).min(self.significant_height()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_metres_a_second_gives_the_textbook_sea() {
        let sea = Spectrum::new(10.0);
        assert!((sea.significant_height() - 2.13).abs() < 0.01);
        assert!((sea.whitecap_cover() - 0.01).abs() < 0.001);
        assert!((sea.slope_variances().element_sum() / 0.0542 - 0.94).abs() < 0.02);
        assert!((sea.limited_by_fetch(25e3).1 - 0.81).abs() < 0.01);
    }

    #[test]
    fn a_pond_has_none_of_the_long_waves() {
        let (shares, height) = Spectrum::new(10.0).limited_by_fetch(200.0);
        assert!(
            shares.x < 1e-3 && shares.y < 1e-3 && shares.w > 0.7 && height < 0.1,
            "{shares} {height}"
        );
    }
}
