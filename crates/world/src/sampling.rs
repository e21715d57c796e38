//! Where in its pixel, and when in its frame, each of a picture's samples is taken.

use glam::Vec2;

const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
/// From this many samples a pixel on, edges need no FXAA and patterns less filtering.
pub const SMOOTH_SAMPLES: u32 = 4;
const SMOOTH_FOOTPRINT: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// Pixels right of and below the centre.
    pub jitter: Vec2,
    /// From -0.5 to 0.5 of the time that the shutter is open. It also stirs dithers and marches.
    pub phase: f32,
    /// The share of a pixel that patterns are filtered for.
    pub footprint: f32,
    /// Only a frame that is blended with earlier ones has this, and may reuse their work.
    pub frame_index: Option<FrameIndex>,
}

/// A place in a sequence of the viewer's frames that all show one world in one way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameIndex {
    /// No other sequence has the same.
    pub sequence: u64,
    /// Since it began.
    pub frame: u32,
}

/// The digits of `index` in a base, mirrored about the point.
fn radical_inverse(mut index: u32, base: u32) -> f32 {
    let (mut sum, mut place) = (0.0, 1.0);
    while index > 0 {
        place /= base as f32;
        (sum, index) = (sum + place * (index % base) as f32, index / base);
    }
    sum
}

impl Sample {
    pub const CENTRE: Self =
        Self { jitter: Vec2::ZERO, phase: 0.0, footprint: 1.0, frame_index: None };

    /// Hammersley's points, centred, and in an order of which any beginning is well spread too.
    pub fn set(count: u32) -> Vec<Self> {
        let share = |index: u32| (index as f32 + 0.5) / count as f32 - 0.5;
        let mean = (0..count).map(|index| radical_inverse(index, 2)).sum::<f32>() / count as f32;
        let mut order = Vec::from_iter(0..count);
        let turn = |index: &u32| (f64::from(*index) * GOLDEN_RATIO).fract();
        order.sort_by(|a, b| turn(a).total_cmp(&turn(b)));
        let footprint = if count >= SMOOTH_SAMPLES { SMOOTH_FOOTPRINT } else { 1.0 };
        let samples = (0..).zip(order).map(|(rank, index)| Self {
            jitter: Vec2::new(share(index), radical_inverse(index, 2) - mean),
            phase: share(rank),
            footprint,
            frame_index: None,
        });
        samples.collect()
    }

    /// For the viewer's frame of this number: Halton's points, round and round.
    pub fn of_frame(frame: u32, footprint: f32, frame_index: FrameIndex) -> Self {
        const CYCLE: u32 = 32;
        let [x, y, phase] = [2, 3, 5].map(|base| radical_inverse(frame % CYCLE + 1, base) - 0.5);
        Self { jitter: Vec2::new(x, y), phase, footprint, frame_index: Some(frame_index) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_are_centred_on_the_pixel_and_the_frame() {
        assert_eq!(Sample::set(1), [Sample::CENTRE]);
        for count in [2, 3, 4, 7, 16, 1000] {
            let set = Sample::set(count);
            let sum: glam::Vec3 = set.iter().map(|it| it.jitter.extend(it.phase)).sum();
            assert!(sum.abs().max_element() < 1e-2, "{count}: {sum}");
            assert!(set.iter().all(|it| it.jitter.abs().max_element() < 0.55));
        }
    }
}
