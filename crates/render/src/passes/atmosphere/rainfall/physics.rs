//! How many raindrops there are of each size, and how fast they fall.

/// Drops in a cubic metre for each millimetre of diameter, as the diameter goes to zero.
const DROPS_PER_M3_MM: f32 = 8000.0;
/// Smaller drops are only seen as haze.
const LEAST_VISIBLE_MM: f32 = 1.0;

/// Marshall and Palmer's distribution of drop sizes.
#[derive(Clone, Copy)]
pub(super) struct DropSizes {
    /// Over this much diameter, the number of drops falls by a factor of e.
    scale_mm: f32,
}

impl DropSizes {
    pub(super) fn at(rate_mm_per_hour: f32) -> Self {
        Self { scale_mm: rate_mm_per_hour.max(1e-6).powf(0.21) / 4.1 }
    }

    pub(super) fn larger_per_m3(self, diameter_mm: f32) -> f32 {
        DROPS_PER_M3_MM * self.scale_mm * (-diameter_mm / self.scale_mm).exp()
    }

    pub(super) fn visible_per_m3(self) -> f32 {
        self.larger_per_m3(LEAST_VISIBLE_MM)
    }

    /// The diameter that this share of the visible drops are smaller than.
    pub(super) fn visible_diameter_mm(self, share: f32) -> f32 {
        LEAST_VISIBLE_MM - (1.0 - share).ln() * self.scale_mm
    }
}

/// Terminal speed in metres a second, after Atlas.
pub(super) fn fall_speed(diameter_mm: f32) -> f32 {
    9.65 - 10.3 * (-0.6 * diameter_mm).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_fall_at_their_measured_speeds() {
        for (diameter_mm, speed) in [(1.0, 4.00), (2.0, 6.55), (3.0, 7.95)] {
            assert!((fall_speed(diameter_mm) - speed).abs() < 0.005);
        }
    }

    #[test]
    fn drop_sizes_follow_marshall_and_palmer() {
        for (rate, diameter) in [(2.0_f32, 0.5), (25.0, 1.0), (25.0, 3.0), (100.0, 2.0)] {
            let sizes = DropSizes::at(rate);
            let between =
                sizes.larger_per_m3(diameter - 0.01) - sizes.larger_per_m3(diameter + 0.01);
            let expected = 8000.0 * (-4.1 * rate.powf(-0.21) * diameter).exp();
            assert!((between / 0.02 / expected - 1.0).abs() < 1e-3);

            let largest_quarter = sizes.larger_per_m3(sizes.visible_diameter_mm(0.75));
            assert!((largest_quarter / sizes.visible_per_m3() - 0.25).abs() < 1e-4);
        }
    }
}
