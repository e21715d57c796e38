use glam::UVec2;
use half::f16;

use super::{History, Motion, Temporal};
use crate::passes::post::tests::{GREY, SPOILERS, empty_world, filled, frame, spoiled};
use crate::passes::post::tone_map::HdrFrame;
use crate::sampling::{FrameIndex, Sample};
use crate::shot::Shot;
use crate::testing;

#[test]
fn the_history_keeps_no_texel_that_is_not_finite() {
    let ((_, shot), mut runtime) = (empty_world(), testing::runtime());
    for odd in SPOILERS {
        let mut history = History::default();
        let [_, after] = [odd, GREY].map(|value| {
            let mut graph = runtime.graph();
            let frame = frame(&mut graph, value);
            let vectors = filled(&mut graph, |_| [0.3, 0.3, 1.0, 0.0]);
            let temporal =
                Temporal { motion: Motion { vectors, steady_frames: 99.0 }, steady: None };
            let blended = history.blend(&mut graph, 0, &shot, frame, &temporal);
            spoiled(graph, &blended.light)
        });
        assert_eq!(after, 0, "{odd}");
    }
}

/// Upright stripes that change from frame to frame, as waves do, must come out the same in every row.
#[test]
fn upscaling_leaves_no_dots_on_what_changes() {
    let ((_, shot), mut runtime) = (empty_world(), testing::runtime());
    // Of lively water, calm water, and land under a moving camera.
    for (side, history_share) in [(45, 0.1), (64, 0.25), (89, 0.1), (89, 0.45)] {
        let mut history = History::default();
        let frames = (0..8).map(|number| {
            let sample = Sample::of_frame(number, 1.0, FrameIndex { sequence: 0, frame: number });
            let shot = Shot { size: UVec2::splat(side), sample, ..shot.clone() };
            let mut graph = runtime.graph();
            let phase = |index: u32| (index % 32) as f32 + sample.jitter.x + number as f32 * 0.7;
            let light = filled(&mut graph, |index| [0.5 + 0.4 * phase(index).sin(); 4]);
            let vectors = filled(&mut graph, |_| [0.0, 0.0, history_share, 0.0]);
            let temporal =
                Temporal { motion: Motion { vectors, steady_frames: 99.0 }, steady: None };
            let frame = HdrFrame { light, gain: 1.0, is_smooth: false };
            let blended = history.blend(&mut graph, 0, &shot, frame, &temporal).light;
            graph.keep(&blended);
            (blended.size().x as usize, graph.run().unwrap().read::<[f16; 4]>(&blended).unwrap())
        });
        let (width, texels) = frames.fold(Default::default(), |_, last| last);
        let steps = texels.iter().zip(&texels[width..]).map(|(a, b)| (a[1] - b[1]).to_f32().abs());
        let greatest = steps.fold(0.0, f32::max);
        assert!(greatest < 0.03, "{side} pixels, {history_share}: {greatest}");
    }
}
