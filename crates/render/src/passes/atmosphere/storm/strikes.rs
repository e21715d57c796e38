//! When lightning strikes, and how bright it is over a frame. It is a pure function of time.
//!
//! Fast flashing can cause seizures, so a strike has at most two pulses and strikes begin at least
//! a second apart. No second then holds more than the three flashes that WCAG allows.

use crate::passes::atmosphere::volumetrics::Random;

const LEAST_GAP_SECONDS: f64 = 1.0;
const PULSE_SECONDS: f64 = 0.26;
/// A call begins this long before it is made, so that it shows even while time is paused.
pub(super) const CALL_LEAD_SECONDS: f64 = 0.02;
/// The rest of the strikes that come by themselves stay inside the cloud.
const BOLT_SHARE: f32 = 0.4;

/// What decides when lightning strikes.
pub(super) struct Schedule<'a> {
    pub seed: u32,
    /// At the most. Where a track lowers the rate, strikes are left out and none is moved, so they
    /// keep their distance.
    pub per_minute: f32,
    /// The share of those that happen, at a time.
    pub share: &'a dyn Fn(f64) -> f64,
    /// In rising order.
    pub calls: &'a [f64],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Strike {
    pub start: f64,
    /// Decides its place and form.
    pub seed: u64,
    pub has_bolt: bool,

    /// Each pulse's delay and peak.
    pulses: [(f64, f32); 2],
}

impl Schedule<'_> {
    /// The strike that gives most light in the `interval` seconds up to `time`, and its mean
    /// brightness over them, which is 1 at the peak of a first pulse.
    pub(super) fn flash(&self, time: f64, interval: f64) -> Option<(Strike, f32)> {
        let from = time - interval.clamp(1e-4, LEAST_GAP_SECONDS);
        let natural = self.natural_between(from - LEAST_GAP_SECONDS, time);
        let flashes =
            natural.chain(self.called()).map(|strike| (strike, strike.mean_brightness(from, time)));
        flashes.filter(|(_, brightness)| *brightness > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Time is cut into slots that hold one strike each. Those soon after a call give way to it.
    fn natural_between(&self, from: f64, to: f64) -> impl Iterator<Item = Strike> {
        let period = (60.0 / f64::from(self.per_minute)).max(LEAST_GAP_SECONDS);
        let offset = f64::from(Random::new(self.seed.into()).unit());
        let slot_at = |time: f64| (time / period - offset).floor() as i64;
        let slots = (slot_at(from)..=slot_at(to)).filter(move |_| period.is_finite());
        let strikes = slots.map(move |slot| {
            let mut random = Random::new((u64::from(self.seed) << 32) ^ slot.cast_unsigned());
            let start = (slot as f64 + offset) * period
                + f64::from(random.unit()) * (period - LEAST_GAP_SECONDS);
            Strike::new(start, random.unit() < BOLT_SHARE, random)
        });
        strikes.filter(move |strike| {
            let follows =
                |call: f64| (0.0..2.0 * LEAST_GAP_SECONDS).contains(&(strike.start - call));
            let happens = f64::from(Random::new(!strike.seed).unit()) < (self.share)(strike.start);
            happens && strike.start > from && strike.start <= to && !self.call_times().any(follows)
        })
    }

    /// A call waits for a strike that has just begun, and is dropped if it follows another too soon.
    fn called(&self) -> impl Iterator<Item = Strike> {
        let mut last_start = f64::NEG_INFINITY;
        self.call_times().filter_map(move |call| {
            let in_the_way = self.natural_between(call - LEAST_GAP_SECONDS, call).last();
            let start = in_the_way.map_or(call, |strike| strike.start + LEAST_GAP_SECONDS);
            (start - last_start >= LEAST_GAP_SECONDS).then(|| {
                last_start = start;
                Strike::new(start, true, Random::new(call.to_bits() ^ u64::from(self.seed)))
            })
        })
    }

    fn call_times(&self) -> impl Iterator<Item = f64> {
        self.calls.iter().map(|call| call - CALL_LEAD_SECONDS)
    }
}

impl Strike {
    fn new(start: f64, has_bolt: bool, mut random: Random) -> Self {
        let second = (f64::from(random.between(0.18, 0.34)), random.between(-0.3, 0.8).max(0.0));
        Self { start, seed: random.bits(), has_bolt, pulses: [(0.0, 1.0), second] }
    }

    /// A pulse starts at its peak and falls as a square to exactly nothing.
    fn mean_brightness(&self, from: f64, to: f64) -> f32 {
        let light_left = |time: f64| {
            let left = |delay: f64| {
                (1.0 - (time - self.start - delay) / PULSE_SECONDS).clamp(0.0, 1.0).powi(3)
            };
            self.pulses
                .iter()
                .map(|&(delay, peak)| f64::from(peak) * left(delay) * PULSE_SECONDS / 3.0)
                .sum::<f64>()
        };
        ((light_left(from) - light_left(to)) / (to - from)) as f32
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn brightness(schedule: &Schedule, time: f64, interval: f64) -> f32 {
        schedule.flash(time, interval).map_or(0.0, |(_, brightness)| brightness)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn no_second_holds_more_than_three_flashes(
            seed: u32,
            per_minute in prop::sample::select(vec![0.0, 12.0, 45.0, 60.0, 6000.0_f32]),
            waits in prop::collection::vec(0.0..2.5_f64, 0..12),
        ) {
            const RATE: usize = 200;
            let calls: Vec<_> = waits.iter().scan(0.0, |time, wait| { *time += wait; Some(*time) }).collect();
            let frames: Vec<_> = (0..15 * RATE).map(|frame| {
                let time = frame as f64 / RATE as f64;
                // As in the viewer, a frame knows only of the calls made so far.
                let calls = &calls[..calls.partition_point(|call| *call <= time)];
                brightness(&Schedule { seed, per_minute, share: &|_| 1.0, calls }, time, 1.0 / RATE as f64)
            }).collect();
            let peaks: Vec<_> = frames.windows(3).map(|three| three[1] > three[0] && three[1] >= three[2]).collect();
            let most = peaks.windows(RATE).map(|second| second.iter().filter(|peak| **peak).count()).max();
            prop_assert!(most <= Some(3), "{most:?}");
        }
    }

    #[test]
    fn slow_frames_gather_as_much_light_as_fast_ones() {
        let schedule = Schedule { seed: 5, per_minute: 0.0, share: &|_| 1.0, calls: &[0.4] };
        let total = |rate: u32| {
            let interval = 1.0 / f64::from(rate);
            (1..=2 * rate)
                .map(|frame| brightness(&schedule, f64::from(frame) * interval, interval))
                .sum::<f32>()
                / rate as f32
        };
        assert!(
            total(240) > 0.05 && (total(2) / total(240) - 1.0).abs() < 1e-3,
            "{} {}",
            total(2),
            total(240)
        );
    }

    #[test]
    fn strikes_come_at_the_rate_asked_for_and_most_stay_in_the_cloud() {
        let schedule = Schedule { seed: 1, per_minute: 12.0, share: &|_| 1.0, calls: &[] };
        let strikes: Vec<_> = schedule.natural_between(-1800.0, 1800.0).collect();
        assert!(strikes.len().abs_diff(720) <= 1, "{}", strikes.len());
        assert!((200..360).contains(&strikes.iter().filter(|strike| strike.has_bolt).count()));
    }

    #[test]
    fn a_call_is_answered_with_a_bolt_within_a_second_at_any_rate() {
        for per_minute in [0.0, 12.0, 6000.0] {
            let strike = Schedule { seed: 3, per_minute, share: &|_| 1.0, calls: &[7.3] }
                .called()
                .next()
                .unwrap();
            assert!(strike.has_bolt && (7.2..8.3).contains(&strike.start), "{strike:?}");
        }
    }
}
