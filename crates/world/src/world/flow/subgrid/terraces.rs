//! Ground of any shape as four level terraces: the Rust side of `shaders/flow/lib/terraces.wgsl`.

use glam::DVec4;
use half::f16;

/// Metres. Ground with less relief than this is level.
pub(super) const LEVEL: f32 = 0.005;

/// A cell's storage curve, or a face's cross-section.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terraces {
    /// Metres above the lowest terrace, of the other three.
    pub heights: [f16; 3],
    /// Of the cell's area or the face's width, for the lowest three. The highest has the rest.
    pub shares: [f16; 3],
    /// Of all four. A cell holds more or less than its own area where a crest runs through it.
    pub total: f32,
}

/// A piece of ground. An infinite height is a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub height: f32,
    pub share: f32,
}

impl Terraces {
    pub const FLAT: Self =
        Self { heights: [f16::ZERO; 3], shares: [f16::ONE, f16::ZERO, f16::ZERO], total: 1.0 };

    /// The lowest terrace's elevation, and the terraces. Each is the mean of a range of heights, so
    /// the volume is exact between any two, and one range ends at `exact_at`. None if all is wall.
    pub(super) fn fit(steps: &mut [Step], exact_at: Option<f32>) -> Option<(f32, Self)> {
        steps.sort_unstable_by(|a, b| a.height.total_cmp(&b.height));
        let open = steps.partition_point(|it| it.height.is_finite());
        let lowest = steps[..open].first()?.height;
        // Running sums of share, height and its root. Errors in the root count, so that a channel's
        // bed gets more terraces than the hills beside it.
        let mut sums = vec![[0.0; 3]];
        for step in &steps[..open] {
            let (rise, share) = (f64::from(step.height - lowest), f64::from(step.share));
            let [shares, rises, roots] = sums[sums.len() - 1];
            sums.push([shares + share, rises + share * rise, roots + share * (rise + 0.05).sqrt()]);
        }
        let sum = |from: usize, to: usize, which: usize| sums[to][which] - sums[from][which];
        let score = |from, to| sum(from, to, 2).powi(2) / sum(from, to, 0);

        let mut ends = vec![0, open];
        ends.extend(exact_at.map(|level| steps[..open].partition_point(|it| it.height < level)));
        ends.sort_unstable();
        ends.dedup();
        while ends.len() < if open < steps.len() { 4 } else { 5 } {
            let ranges = ends
                .array_windows()
                .filter(|&&[from, to]| steps[to - 1].height - steps[from].height > LEVEL);
            let gains = ranges.flat_map(|&[from, to]| {
                (from + 1..to)
                    .map(move |at| (score(from, at) + score(at, to) - score(from, to), at))
            });
            let Some((_, at)) = gains.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            ends.insert(ends.partition_point(|&end| end < at), at);
        }

        let rise = |[from, to]: [usize; 2]| sum(from, to, 1) / sum(from, to, 0);
        let base = rise([0, ends[1]]);
        let total = steps.iter().map(|it| it.share).sum();
        let mut terraces = Self { heights: [f16::MAX; 3], shares: [f16::ZERO; 3], total };
        for (index, &range) in ends.array_windows().enumerate() {
            let height = f16::from_f64(rise(range) - base).min(f16::MAX);
            // Unused terraces repeat the last, or are the wall.
            let last = if open < steps.len() { index } else { 3 };
            terraces.heights[index.max(1) - 1..last].fill(height);
            if let Some(share) = terraces.shares.get_mut(index) {
                *share = f16::from_f64(sum(range[0], range[1], 0));
            }
        }
        let is_flat = terraces.heights[2] == f16::ZERO && (total - 1.0).abs() < 1e-4;
        Some((lowest + base as f32, if is_flat { Self::FLAT } else { terraces }))
    }

    fn unpacked(&self) -> (DVec4, DVec4) {
        let ([a, b, c], [p, q, r]) = (self.heights.map(f64::from), self.shares.map(f64::from));
        let rest = (f64::from(self.total) - p - q - r).max(0.0);
        (DVec4::new(0.0, a, b, c), DVec4::new(p, q, r, rest))
    }

    /// The volume over the cell's area, when the lowest terrace is under `depth` metres.
    pub fn mean_depth(&self, depth: f64) -> f64 {
        let (heights, shares) = self.unpacked();
        shares.dot((depth - heights).max(DVec4::ZERO))
    }

    /// The inverse of `mean_depth`.
    pub fn depth_holding(&self, mean: f64) -> f64 {
        let (heights, shares) = self.unpacked();
        let (mut wet, mut ground) = (0.0, 0.0);
        let depths = (0..4).map(|index| {
            (wet, ground) = (wet + shares[index], ground + shares[index] * heights[index]);
            (mean + ground) / wet
        });
        depths.fold(f64::INFINITY, f64::min)
    }

    /// The share of the cell's area that is under water at that depth.
    pub fn wet_share(&self, depth: f64) -> f64 {
        let (heights, shares) = self.unpacked();
        (0..4).filter(|&index| depth > heights[index]).map(|index| shares[index]).sum()
    }

    /// The share of it that is less than `height` over the lowest terrace.
    pub(super) fn share_under(&self, height: f32) -> f32 {
        self.wet_share(height.into()) as f32
    }

    /// With only the lowest `open` of its share left as ground, or more on the highest of that, and
    /// with a roof at `height` over the rest of `total`.
    pub(super) fn roofed(&self, open: f32, total: f32, height: f32) -> Self {
        let (heights, shares) = self.unpacked();
        let (mut kept, mut left, mut highest) = (DVec4::ZERO, f64::from(open), 0);
        for index in (0..4).filter(|&it| heights[it] < height.into() && shares[it] > 1e-3) {
            kept[index] = shares[index].min(left);
            (left, highest) = (left - kept[index], index);
        }
        kept[highest] += left;
        kept.x = kept.x.max(shares.x.min(1e-3));
        let third = heights.z + (heights.w - heights.z) * kept.w / (kept.z + kept.w).max(1e-9);
        let height = f64::from(height).min(f16::MAX.into());
        Self {
            heights: [heights.y.min(height), third.min(height), height].map(f16::from_f64),
            shares: [kept.x, kept.y, kept.z + kept.w].map(f16::from_f64),
            total,
        }
    }

    /// Three words, as the shaders read them.
    pub fn packed(&self) -> [u32; 3] {
        bytemuck::cast([self.heights, self.shares])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn the_volume_is_exact_at_the_chosen_level_and_above_all_the_ground(
            heights in prop::collection::vec(0.0_f32..8.0, 1..60),
            level in 0.0_f32..8.0,
        ) {
            let share = 1.0 / heights.len() as f32;
            let mut steps = Vec::from_iter(heights.iter().map(|&height| Step { height, share }));
            let (bed, terraces) = Terraces::fit(&mut steps, Some(level)).unwrap();
            for level in [level, 9.0] {
                let right: f32 = heights.iter().map(|it| (level - it).max(0.0) * share).sum();
                let depth = f64::from(level - bed).max(0.0);
                let mean = terraces.mean_depth(depth);
                prop_assert!((mean - f64::from(right)).abs() < 0.002 + 1e-3 * mean);
                prop_assert!((terraces.depth_holding(mean) - depth).abs() < 1e-9);
            }
        }
    }
}
