//! Spray of any kind: a compute pass places and lights each puff, and they are then drawn as soft particles.

use glam::UVec3;

use crate::graph::{Bindings, Graph, Texture};
use crate::passes::Stage;

/// As `lib/puff.wgsl` has it.
const PUFF_BYTES: usize = 64;

/// `place` is the compute shader, which reads `inputs`. `lit` and `depth` are of all that spray may stand in front of.
pub(crate) fn draw(
    graph: &mut Graph,
    stage: &Stage,
    (place, count): (&'static str, u32),
    inputs: &Bindings,
    (lit, depth): (Option<&Texture>, &Texture),
    light: &mut Texture,
) {
    let room = count.max(64).next_power_of_two();
    let mut puffs = graph.buffer("puffs", room as usize * PUFF_BYTES);
    let pass = stage.pass(graph, &stage.main, "spray", place).with(inputs);
    pass.write("lit_puffs", &mut puffs).dispatch(UVec3::new(count.max(1), 1, 1));
    (stage.pass(graph, &stage.main, "spray", "puffs").with(inputs))
        .read("puffs", &puffs)
        .read_or_blank("lit", lit)
        .over(light)
        .depth_test(depth)
        .draw(0..6 * count, 0..1);
}
