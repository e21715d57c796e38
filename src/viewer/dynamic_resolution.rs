//! Holds the frame rate by choosing the share of the window's resolution that is drawn.
//!
//! The steps are few and it moves one at a time, since each new size reallocates the targets.

const STEPS: [f32; 5] = [1.0, 0.8, 0.64, 0.5, 0.36];

/// A decision rests on the median of at least this many frames and seconds, so a hitch moves nothing.
const LEAST_FRAMES: usize = 5;
const LEAST_SECONDS: f64 = 0.25;

/// A finer step must be expected to fit in this share of the budget, or the two would alternate.
const HEADROOM: f64 = 0.85;
/// One time counts as longer than another only by this factor.
const TOLERANCE: f64 = 1.15;

/// The share of `overhead` that is forgotten at each decision, so that a failed step is tried again.
const FORGETTING: f64 = 0.002;

/// What was measured of a frame, in seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct FrameTime {
    /// From the start of the frame before it, with every wait.
    pub period: f64,
    /// The window's thread at work.
    pub cpu: f64,
    /// All passes, the solver's too, if the adapter has timestamps.
    pub gpu: Option<f64>,
    /// The display's own period.
    pub refresh: f64,
}

pub(super) struct DynamicResolution {
    pub is_on: bool,
    is_software: bool,
    budget_seconds: f64,
    step: usize,
    /// How much longer than their passes frames took when a finer step last failed. The display's
    /// period hides that in quicker ones.
    overhead: f64,
    /// The step at the last decision.
    last_step: usize,
    recent: Vec<FrameTime>,
    /// Of the last decision: steady enough to read.
    frame_seconds: Option<f64>,
}

impl DynamicResolution {
    /// It aims at 60 frames a second, or at 12 without a GPU.
    pub(super) fn new(is_software: bool) -> Self {
        let (budget_seconds, step) = if is_software { (1.0 / 12.0, 3) } else { (1.0 / 66.0, 0) };
        Self {
            is_on: true,
            is_software,
            budget_seconds,
            step,
            overhead: 1.0,
            last_step: step,
            recent: Vec::new(),
            frame_seconds: None,
        }
    }

    pub(super) fn share(&self) -> f32 {
        if self.is_on { STEPS[self.step] } else { 1.0 }
    }

    /// What a frame takes, without the wait for the display.
    pub(super) fn frame_seconds(&self) -> Option<f64> {
        self.frame_seconds
    }

    /// Hears of a frame that was drawn at `share`.
    pub(super) fn record(&mut self, frame: FrameTime) {
        self.recent.push(frame);
        let elapsed: f64 = self.recent.iter().map(|it| it.period.max(self.budget_seconds)).sum();
        if self.recent.len() < LEAST_FRAMES || elapsed < LEAST_SECONDS {
            return;
        }
        let recent = std::mem::take(&mut self.recent);
        let period = median(recent.iter().map(|it| Some(it.period))).unwrap_or_default();
        let cpu = median(recent.iter().map(|it| Some(it.cpu))).unwrap_or_default();
        let gpu = median(recent.iter().map(|it| it.gpu));
        // Fewer pixels cannot make a frame quicker than its CPU time, unless the CPU is what draws them.
        let floor = if self.is_software || gpu.is_none() { 0.0 } else { cpu };
        // A period that neither the display nor that explains is the GPU's, whatever its passes add up to.
        let is_slow = period > TOLERANCE * frame.refresh.max(floor);
        let drawing = if is_slow { period } else { gpu.unwrap_or(self.budget_seconds).min(period) };
        let most = gpu.map_or(1.0, |gpu| period / gpu);
        let known = self.overhead * (1.0 - FORGETTING);
        let has_failed = std::mem::replace(&mut self.last_step, self.step) > self.step && is_slow;
        self.overhead = if has_failed { most } else { known.min(most) }.clamp(1.0, 2.0);
        self.frame_seconds = Some(drawing.max(cpu));
        if !self.is_on {
            return;
        }
        let budget = self.budget_seconds.max(floor);
        let finer = self.step.saturating_sub(1);
        let growth = f64::from(STEPS[finer] / STEPS[self.step]).powi(2);
        if drawing > budget {
            self.step = (self.step + 1).min(STEPS.len() - 1);
        } else if (drawing * self.overhead).min(period) * growth < budget * HEADROOM {
            self.step = finer;
        }
    }
}

fn median(values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let mut values = Vec::from_iter(values.flatten());
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    const REFRESH: f64 = 1.0 / 60.0;

    /// The share and the time that it settles on, for frames with a hitch now and then. At full size
    /// the GPU takes `full` seconds, and its timestamps tell `timed` of that.
    fn settled(it: &mut DynamicResolution, full: f64, timed: Option<f64>, cpu: f64) -> (f32, f64) {
        let frame = |number| {
            let gpu = full * f64::from(it.share()).powi(2);
            let period = gpu.max(cpu).max(REFRESH) + if number % 20 == 0 { 0.5 } else { 0.0 };
            it.record(FrameTime { period, cpu, gpu: timed.map(|it| it * gpu), refresh: REFRESH });
            it.share()
        };
        let shares = Vec::from_iter((0..600).map(frame));
        assert!(shares[200..].iter().all(|&share| share == shares[200]), "{full}: {shares:?}");
        (shares[200], it.frame_seconds().unwrap())
    }

    #[test]
    fn the_wait_for_the_display_lowers_nothing() {
        let resolution = &mut DynamicResolution::new(false);
        assert_eq!(settled(resolution, 0.002, Some(1.0), 0.001), (1.0, 0.002));
        assert_eq!(settled(resolution, 0.002, None, 0.001).0, 1.0);
    }

    #[test]
    fn it_settles_on_the_finest_step_that_fits_and_recovers() {
        let resolution = &mut DynamicResolution::new(false);
        for (full, share) in [(0.005, 1.0), (0.03, 0.64), (1.0, 0.36), (0.016, 0.8), (0.005, 1.0)] {
            assert_eq!(settled(resolution, full, Some(1.0), 0.001).0, share, "{full}");
        }
    }

    #[test]
    fn time_that_no_pass_accounts_for_lowers_it_too() {
        for timed in [Some(0.6), None] {
            assert_eq!(settled(&mut DynamicResolution::new(false), 0.05, timed, 0.001).0, 0.5);
        }
    }

    #[test]
    fn a_software_adapter_that_keeps_the_cpu_busy_gets_fewer_pixels() {
        for timed in [Some(0.1), None] {
            assert_eq!(settled(&mut DynamicResolution::new(true), 0.5, timed, 0.5).0, 0.36);
        }
    }

    #[test]
    fn a_slow_cpu_is_shown_and_costs_no_pixels_in_vain() {
        let resolution = &mut DynamicResolution::new(false);
        assert_eq!(settled(resolution, 0.02, Some(1.0), 0.03), (1.0, 0.03));
        assert_eq!(settled(resolution, 0.04, Some(1.0), 0.03), (0.8, 0.03));
    }
}
