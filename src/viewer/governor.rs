//! Holds the frame rate by choosing the share of the window's resolution that is drawn.
//!
//! The steps are few and it moves one at a time, since each new size reallocates the targets.

const STEPS: [f32; 5] = [1.0, 0.8, 0.64, 0.5, 0.36];

/// A decision rests on the median of at least this many frames and seconds, so a hitch moves nothing.
const LEAST_FRAMES: usize = 5;
const LEAST_SECONDS: f64 = 0.25;

/// A finer step must be expected to fit in this share of the budget, or the two would alternate.
const HEADROOM: f64 = 0.85;

/// The seconds that a frame took to draw. Those `waited` for it may be mostly the wait for the
/// display, so they count only where passes have no times, or overlap and so add up to more.
pub(super) fn frame_cost(waited: f64, pass_times: &[(String, f64)]) -> f64 {
    let drawing = pass_times.iter().map(|(_, ms)| ms / 1e3).sum::<f64>();
    if drawing > 0.0 { drawing.min(waited) } else { waited }
}

pub(super) struct Governor {
    pub is_on: bool,
    budget_seconds: f64,
    step: usize,
    recent: Vec<f64>,
    /// The last median: steady enough to read.
    frame_seconds: Option<f64>,
}

impl Governor {
    /// It aims at 60 frames a second, or at 12 without a GPU.
    pub(super) fn new(is_software: bool) -> Self {
        let (budget_seconds, step) = if is_software { (1.0 / 12.0, 3) } else { (1.0 / 66.0, 0) };
        Self { is_on: true, budget_seconds, step, recent: Vec::new(), frame_seconds: None }
    }

    pub(super) fn resolution(&self) -> f32 {
        if self.is_on { STEPS[self.step] } else { 1.0 }
    }

    pub(super) fn frame_seconds(&self) -> Option<f64> {
        self.frame_seconds
    }

    /// Hears how long a frame at `resolution` took.
    pub(super) fn record(&mut self, seconds: f64) {
        self.recent.push(seconds);
        let elapsed: f64 = self.recent.iter().map(|time| time.max(self.budget_seconds)).sum();
        if self.recent.len() < LEAST_FRAMES || elapsed < LEAST_SECONDS {
            return;
        }
        self.recent.sort_by(f64::total_cmp);
        let median = self.recent[self.recent.len() / 2];
        self.recent.clear();
        self.frame_seconds = Some(median);
        if !self.is_on {
            return;
        }
        let finer = self.step.saturating_sub(1);
        let growth = f64::from(STEPS[finer] / STEPS[self.step]).powi(2);
        if median > self.budget_seconds {
            self.step = (self.step + 1).min(STEPS.len() - 1);
        } else if median * growth < self.budget_seconds * HEADROOM {
            self.step = finer;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The resolutions of 600 frames that take `full` seconds at full size, with a hitch now and then.
    fn run(governor: &mut Governor, full: f64) -> Vec<f32> {
        let frame = |number| {
            let hitch = if number % 20 == 0 { 0.5 } else { 0.0 };
            governor.record(full * f64::from(governor.resolution()).powi(2) + hitch);
            governor.resolution()
        };
        (0..600).map(frame).collect()
    }

    #[test]
    fn the_wait_for_the_display_lowers_nothing() {
        let passes = [("sky".to_owned(), 1.5), ("water".to_owned(), 0.5)];
        let mut governor = Governor::new(false);
        (0..600).for_each(|_| governor.record(frame_cost(1.0 / 60.0, &passes)));
        assert_eq!((governor.resolution(), governor.frame_seconds()), (1.0, Some(0.002)));
        assert_eq!([frame_cost(0.03, &[]), frame_cost(0.001, &passes)], [0.03, 0.001]);
    }

    #[test]
    fn it_settles_on_the_finest_step_that_fits_and_recovers() {
        let mut governor = Governor::new(false);
        for (full, expected) in
            [(0.005, 1.0), (0.03, 0.64), (1.0, 0.36), (0.016, 0.8), (0.005, 1.0)]
        {
            let resolutions = run(&mut governor, full);
            assert!(
                resolutions[200..].iter().all(|&share| share == expected),
                "{full}: {resolutions:?}"
            );
        }
    }
}
