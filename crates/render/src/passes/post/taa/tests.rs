use super::{History, Motion, Temporal};
use crate::passes::post::tests::{GREY, SPOILERS, empty_world, filled, frame, spoiled};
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
