//! Falling drops and the spray of their splashes: placed and lit in compute passes, then drawn as
//! one thin triangle each.

use glam::{UVec3, Vec3};

use crate::graph::{Buffer, Graph, Texture};
use crate::passes::Stage;

pub(super) const MOST_STREAKS: u32 = 32_768;

/// As `rain/lib/streak.wgsl` has it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Streak {
    pub head: Vec3,
    pub width: f32,
    pub tail: Vec3,
    pub opacity: f32,
    pub radiance: [f32; 4],
}

/// The falling drops, and after them the droplets of splashes, which land on what `light` shows.
pub(super) fn place(
    graph: &mut Graph,
    stage: &Stage,
    [falling, splashed]: [u32; 2],
    light: &Texture,
) -> Buffer {
    let mut streaks = graph.buffer("rain streaks", MOST_STREAKS as usize * size_of::<Streak>());
    stage
        .pass(graph, &stage.main, "rain drops", "rain/drops::fall")
        .write("streaks", &mut streaks)
        .dispatch(UVec3::new(falling, 1, 1));
    stage
        .pass(graph, &stage.main, "rain drops", "rain/splashes")
        .read("picture", light)
        .write("streaks", &mut streaks)
        .dispatch(UVec3::new(splashed, 1, 1));
    streaks
}

/// Lights the first `count` streaks and draws them over `light`.
pub(super) fn draw(
    graph: &mut Graph,
    stage: &Stage,
    mut streaks: Buffer,
    count: u32,
    depth: &Texture,
    light: &mut Texture,
) {
    let view = &stage.main;
    stage
        .pass(graph, view, "rain drops", "rain/drops::light")
        .write("streaks", &mut streaks)
        .dispatch(UVec3::new(count, 1, 1));

    let can_be_hidden = graph.is_written(depth);
    let pass = stage
        .pass(graph, view, "rain streaks", "rain/streaks")
        .read("streaks", &streaks)
        .over(light);
    let pass = if can_be_hidden { pass.depth_test(depth) } else { pass };
    pass.draw(0..3 * count, 0..1);
}
