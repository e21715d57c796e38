//! Falling drops and the spray of their splashes: placed and lit in compute passes, then drawn as
//! one thin triangle each.

#[cfg(test)]
mod tests;

use glam::{UVec3, Vec3};

use crate::graph::{Buffer, Graph, Texture};
use crate::passes::Stage;
use crate::passes::atmosphere::rainfall::{MOST_STREAKS, Rainfall};
use crate::passes::atmosphere::wetness::Wetness;
use crate::passes::lighting::illumination::Lighting;
use crate::passes::water::surface::Water;

/// As `rain/lib/streak.wgsl` has it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
struct Streak {
    head: Vec3,
    width: f32,
    tail: Vec3,
    opacity: f32,
    radiance: [f32; 4],
}

pub(crate) fn is_falling(stage: &Stage) -> bool {
    stage.rainfall.falling > 0
}

/// Lays the rain over the camera's `light`, with a halo about each lamp. `lit` and `depth` are of the land
/// and water that it sees.
pub(crate) fn draw(
    graph: &mut Graph,
    stage: &Stage,
    lighting: &Lighting,
    water: &Water,
    (lit, depth): (Option<&Texture>, &Texture),
    light: &mut Texture,
) {
    let (view, count) = (&stage.main, stage.rainfall.falling + stage.rainfall.splashed);
    if count == 0 {
        return;
    }
    let depth = graph.is_written(depth).then_some(depth);
    if lighting.lamps.count > 0 {
        let pass = stage.pass(graph, view, "rain halos", "rain/halos").with(lighting);
        pass.read_or_blank("lit", lit)
            .over(light)
            .depth_ignored(depth)
            .draw_quads(lighting.lamps.count);
    }
    let mut streaks = place(graph, stage, lighting.wetness, water, lit);
    let pass = stage.pass(graph, view, "rain drops", "rain/drops::light").with(lighting);
    pass.write("streaks", &mut streaks).dispatch(UVec3::new(count, 1, 1));

    let mut pass =
        stage.pass(graph, view, "rain streaks", "rain/streaks").read("streaks", &streaks);
    if let Some(depth) = depth {
        pass = pass.depth_test(depth);
    }
    pass.over(light).draw(0..3 * count, 0..1);
}

/// The falling drops, and after them the droplets of splashes, which land on what `lit` shows.
fn place(
    graph: &mut Graph,
    stage: &Stage,
    wetness: &Wetness,
    water: &Water,
    lit: Option<&Texture>,
) -> Buffer {
    let Rainfall { falling, splashed, .. } = stage.rainfall;
    let mut streaks = graph.buffer("rain streaks", MOST_STREAKS as usize * size_of::<Streak>());
    stage
        .pass(graph, &stage.main, "rain drops", "rain/drops::fall")
        .with(wetness)
        .with(water)
        .with(water.floodwater)
        .with(water.terrain)
        .write("streaks", &mut streaks)
        .dispatch(UVec3::new(falling, 1, 1));
    stage
        .pass(graph, &stage.main, "rain drops", "rain/splashes")
        .with(wetness)
        .with(water)
        .with(water.floodwater)
        .with(water.terrain)
        .read_or_blank("lit", lit)
        .write("streaks", &mut streaks)
        .dispatch(UVec3::new(splashed, 1, 1));
    streaks
}
