//! The state of the sea: a JONSWAP spectrum with a raised tail, and swells, divided among cascades of
//! ever shorter waves.

use std::f32::consts::{PI, TAU};

use glam::Vec4;

use crate::math::{GRAVITY, mix, ramp};

use crate::scene::{Swell, Wind};
use crate::world::Moment;

pub(super) const CASCADES: usize = 4;
/// Each cascade's tile is this many times smaller than the last: no whole number, so none line up.
const TILE_RATIO: f32 = 5.31;
/// A cascade holds the waves that fit its tile fewer times than this, and more than the last did.
pub(super) const MOST_CYCLES: f32 = 26.0;
const PHILLIPS: f32 = 0.0081;

pub(super) const MOST_SWELLS: usize = 4;
/// The Beaufort scale, from force 0 to 12 and beyond: the middle of each wind, and its probable wave height.
const BEAUFORT: [[f32; 2]; 14] = [
    [0.0, 0.0],
    [0.9, 0.1],
    [2.45, 0.2],
    [4.4, 0.6],
    [6.7, 1.0],
    [9.35, 2.0],
    [12.3, 3.0],
    [15.5, 4.0],
    [18.95, 5.5],
    [22.6, 7.0],
    [26.45, 9.0],
    [30.55, 11.5],
    [34.8, 14.0],
    [100.0, 22.0],
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Spectrum {
    pub wind_speed: f32,
    /// Significant, of the wind's waves alone.
    height: f32,
    pub peak_wavenumber: f32,
    /// Scales the long waves so that the sea has its height.
    pub peak_gain: f32,
    /// How far a young sea's peak stands above Pierson and Moskowitz's: JONSWAP's gamma, less 1.
    pub enhancement: f32,
    /// Scales the short waves so that the sea's slopes are those that Cox and Munk measured.
    pub tail_gain: f32,
    /// The wavenumber from which the one gain gives way to the other.
    pub tail_starts: f32,
    /// Each one's wavevector, its spread about that, and its variance.
    pub swells: [Vec4; MOST_SWELLS],
    /// Metres across each cascade's tile.
    pub tiles: Vec4,
}

pub fn beaufort_height(wind_speed: f32) -> f32 {
    let above =
        BEAUFORT.partition_point(|force| force[0] <= wind_speed).clamp(1, BEAUFORT.len() - 1);
    let [[slow, low], [fast, high]] = [BEAUFORT[above - 1], BEAUFORT[above]];
    mix(low, high, (wind_speed - slow) / (fast - slow))
}

/// Low seas are fully grown, and high ones are still young and steep.
fn usual_period(height: f32) -> f32 {
    mix(5.0, 4.0, ramp(1.0, 7.0, height)) * height.max(0.01).sqrt()
}

/// The height and period of the short, steep sea that runs into a storm's eye from the stronger
/// wind of its wall.
fn sea_in_eye(wind_speed: f32) -> [f32; 2] {
    const WALL_WIND_GAIN: f32 = 1.35;
    const PERIOD_PER_ROOT_HEIGHT: f32 = 3.2;
    let height = beaufort_height(WALL_WIND_GAIN * wind_speed);
    [height, PERIOD_PER_ROOT_HEIGHT * height.max(0.01).sqrt()]
}

fn wavenumber_of(period: f32) -> f32 {
    (TAU / period).powi(2) / GRAVITY
}

/// Where the peak of a fully grown sea of this height lies.
fn grown_peak(height: f32) -> f32 {
    4.0 * (PHILLIPS / 5.0).sqrt() / height.max(0.01)
}

impl Spectrum {
    /// What a wind raises by itself.
    pub(super) fn new(wind_speed: f32) -> Self {
        Self::raised(wind_speed, None, None, 0.0)
    }

    /// The sea of this frame. Its tiles suit the longest waves of the scene, so that as a track moves
    /// the wind every wave keeps its length and its phase, and only grows or dies down.
    pub(super) fn of(sea: &SeaState) -> Self {
        let SeaState { wind_speed, wave_height, period, swells, longest_period, .. } = *sea;
        let mut spectrum = Self::raised(wind_speed, wave_height, period, longest_period);
        for (slot, &Swell { height, period, from }) in spectrum.swells.iter_mut().zip(swells) {
            // Narrower than this, it would fall between the frequencies that a tile has.
            const SPREAD: f32 = 0.125;
            let wavevector = Wind { speed: 0.0, from }.toward() * wavenumber_of(period);
            *slot = wavevector.extend(wavevector.length() * SPREAD).extend((height / 4.0).powi(2));
        }
        spectrum
    }

    /// Its tiles hold waves of the period `longest` too.
    fn raised(wind_speed: f32, height: Option<f32>, period: Option<f32>, longest: f32) -> Self {
        /// No sea is steeper than this, in height over the length of its peak.
        const STEEPEST: f32 = 0.09;
        let own_height = beaufort_height(wind_speed);
        let height = height.unwrap_or(own_height);
        let shortest = (TAU * height / STEEPEST / GRAVITY).sqrt();
        let period = period.map_or(usual_period(height), |it| it.max(shortest));
        let largest = (6.0 * TAU / wavenumber_of(longest.max(period))).clamp(130.0, 6000.0);
        let own_peak = wavenumber_of(usual_period(own_height));
        let mut sea = Self {
            wind_speed,
            height,
            peak_wavenumber: own_peak,
            peak_gain: 1.0,
            enhancement: 0.0,
            tail_gain: 0.0,
            tail_starts: 2.5 * own_peak,
            swells: [Vec4::ZERO; MOST_SWELLS],
            tiles: Vec4::from_array([0, 1, 2, 3].map(|cascade| largest / TILE_RATIO.powi(cascade))),
        };
        // Ripples are the wind's, whatever long waves they ride on.
        let slopes = |sea: Self| sea.slope_variances().element_sum();
        let (long, all) = (slopes(sea), slopes(Self { tail_gain: 1.0, ..sea }));
        let gain = (0.94 * sea.slope_variance() - long) / (all - long).max(1e-6);
        sea.tail_gain = gain.clamp(0.1, 2.6) * wind_speed.min(1.0);

        sea.peak_wavenumber = wavenumber_of(period);
        // What breaks leaves short waves behind it.
        sea.tail_gain = (sea.tail_gain * (1.0 + 10.0 * sea.excess_steepness())).min(2.6);
        sea.tail_starts = 2.5 * sea.peak_wavenumber.max(grown_peak(height));
        sea.enhancement =
            2.3 * ((sea.peak_wavenumber / grown_peak(height)).powi(2) - 1.0).clamp(0.0, 1.0);
        let variances = [Self { peak_gain: 0.0, ..sea }, sea].map(|it| it.moments(0).element_sum());
        let [short, all] = variances;
        sea.peak_gain =
            (((height / 4.0).powi(2) - short) / (all - short).max(1e-9)).clamp(0.0, 8.0);
        sea
    }

    pub(super) fn in_wind(self, wind_speed: f32) -> Self {
        Self { wind_speed, ..self }
    }

    pub(super) fn is_flat(&self) -> bool {
        self.wind_speed == 0.0 && self.significant_height() == 0.0
    }

    /// Of all the wind's waves together, resolved or not.
    pub(super) fn slope_variance(&self) -> f32 {
        (0.003 + 0.00512 * self.wind_speed) * self.wind_speed.min(1.0)
    }

    /// With its swells.
    pub(super) fn significant_height(&self) -> f32 {
        (self.height.powi(2) + 16.0 * self.swells.iter().map(|it| it.w).sum::<f32>()).sqrt()
    }

    /// The share of the sea under whitecaps (Monahan and O'Muircheartaigh 1980), which levels off in a
    /// storm. A sea steeper than its wind would make it breaks more (after Banner et al. 2000).
    pub(super) fn whitecap_cover(&self) -> f32 {
        const MOST: f32 = 0.14;
        const COVER_PER_EXCESS: f32 = 8.0;
        let of_steepness = COVER_PER_EXCESS * self.excess_steepness().powi(2);
        MOST * ((3.84e-6 * self.wind_speed.powf(3.41) + of_steepness) / MOST).tanh()
    }

    /// How much steeper its peak is than a wind's own, if there is wind enough to trip it.
    fn excess_steepness(&self) -> f32 {
        const USUAL: f32 = 0.13;
        let steepness = self.height * self.peak_wavenumber / 2.0;
        (steepness - USUAL).clamp(0.0, 0.08) * ramp(4.0, 8.0, self.wind_speed)
    }

    /// From 0 to 1, how thickly breakers have left the top metres of the sea clouded with bubbles.
    pub(super) fn aeration(&self) -> f32 {
        ramp(0.011, 0.03, self.whitecap_cover())
    }

    /// Height variance per unit of wavenumber, without swell. `water/waves.wgsl` has its twin.
    fn density(&self, wavenumber: f32) -> f32 {
        let past_peak = wavenumber / self.peak_wavenumber;
        let peak = 1.0 + self.enhancement * (-50.0 * (past_peak.sqrt() - 1.0).powi(2)).exp();
        let in_tail = ((wavenumber / self.tail_starts - 1.0) / 1.6).clamp(0.0, 1.0);
        mix(self.peak_gain * peak, self.tail_gain, in_tail) * PHILLIPS / 2.0 / wavenumber.powi(3)
            * (-1.25 / past_peak.powi(2)).exp()
    }

    /// The least and greatest wavenumber in a cascade.
    pub(super) fn band(&self, cascade: usize) -> [f32; 2] {
        let fewest = if cascade == 0 { 0.5 } else { MOST_CYCLES / TILE_RATIO };
        [fewest, MOST_CYCLES].map(|cycles| cycles * TAU / self.tiles[cascade])
    }

    pub(super) fn slope_variances(&self) -> Vec4 {
        self.moments(2)
    }

    /// For each cascade, the integral of the density times a power of the wavenumber.
    fn moments(&self, power: i32) -> Vec4 {
        const STEPS: u32 = 24;
        Vec4::from_array(std::array::from_fn(|cascade| {
            let [least, greatest] = self.band(cascade);
            let step = (greatest / least).ln() / STEPS as f32;
            let wavenumbers = (0..STEPS).map(|index| least * (step * (index as f32 + 0.5)).exp());
            wavenumbers.map(|k| self.density(k) * k.powi(power + 1) * step).sum()
        }))
    }

    /// Each cascade's share in water `fetch` metres across, and the significant height there.
    pub(super) fn limited_by_fetch(&self, fetch: f32) -> (Vec4, f32) {
        // JONSWAP's growth laws, which never saturate on their own.
        let wind_speed = self.wind_speed.max(0.7);
        let age = GRAVITY * fetch / wind_speed.powi(2);
        let peak = ((7.0 * PI * GRAVITY / wind_speed * age.powf(-0.33)).powi(2) / GRAVITY)
            .max(self.peak_wavenumber)
            .max(grown_peak(beaufort_height(self.wind_speed)));
        let shares = std::array::from_fn(|cascade| {
            let [least, greatest] = self.band(cascade);
            (-0.625 * (peak.powi(2) - self.peak_wavenumber.powi(2)) / (least * greatest)).exp()
        });
        (
            Vec4::from_array(shares),
            (0.0016 * self.wind_speed * (fetch / GRAVITY).sqrt())
                .min(beaufort_height(self.wind_speed)),
        )
    }
}

/// What raises the waves now, and the most that tracks ever make of it.
pub(super) struct SeaState<'a> {
    pub wind_speed: f32,
    wave_height: Option<f32>,
    period: Option<f32>,
    swells: &'a [Swell],
    pub strongest_wind: f32,
    /// The significant height of the wind's waves.
    pub highest_waves: f32,
    /// Of those, or of any swell.
    longest_period: f32,
}

impl<'a> SeaState<'a> {
    pub(super) fn of(Moment { world, keys, .. }: &'a Moment) -> Self {
        let greatest = |key: &str, value: f32| world.scene.span(key, value.into())[1] as f32;
        let ocean = keys.ocean.as_ref();
        let swells = ocean.map_or(&[][..], |it| &it.swell);
        let [wave_height, period] =
            [ocean.and_then(|it| it.wave_height), ocean.and_then(|it| it.period)];
        let strongest_wind = greatest("wind.speed", keys.wind.speed);
        let highest_waves = wave_height
            .map_or(beaufort_height(strongest_wind), |it| greatest("ocean.wave_height", it));
        let longest = period.map_or(usual_period(highest_waves), |it| greatest("ocean.period", it));
        let of_swells = (0..)
            .zip(swells)
            .map(|(n, it)| greatest(&format!("ocean.swell.{n}.period"), it.period));
        let is_in_eye = keys.storm.is_some() && ocean.is_some() && wave_height.is_none();
        let in_eye = is_in_eye.then(|| sea_in_eye(keys.wind.speed));
        Self {
            wind_speed: keys.wind.speed,
            wave_height: wave_height.or(in_eye.map(|[height, _]| height)),
            period: period.or(in_eye.map(|[_, period]| period)),
            swells,
            strongest_wind,
            highest_waves: if is_in_eye { sea_in_eye(strongest_wind)[0] } else { highest_waves },
            longest_period: of_swells.fold(longest, f32::max),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_metres_a_second_gives_the_textbook_sea() {
        let sea = Spectrum::new(10.0);
        assert!((sea.significant_height() - 2.22).abs() < 0.01);
        assert!((sea.whitecap_cover() - 0.01).abs() < 0.001);
        assert!((sea.slope_variances().element_sum() / 0.0542 - 0.94).abs() < 0.05);
        assert!((sea.limited_by_fetch(25e3).1 - 0.81).abs() < 0.01);
    }

    #[test]
    fn the_sea_in_a_storms_eye_is_higher_and_steeper_than_its_wind_and_full_of_bubbles() {
        let [height, period] = sea_in_eye(8.0);
        let (eye, open) =
            (Spectrum::raised(8.0, Some(height), Some(period), 0.0), Spectrum::new(8.0));
        assert!(eye.significant_height() > 1.4 * open.significant_height());
        assert!(eye.peak_wavenumber > open.peak_wavenumber);
        assert!(eye.aeration() > 0.8 && open.aeration() == 0.0, "{}", eye.aeration());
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
