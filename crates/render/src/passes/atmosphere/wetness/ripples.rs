//! The rings that raindrops make, as one tiling texture of slopes.

use glam::{UVec2, UVec3, Vec4};

use crate::graph::{Buffer, Graph, Texture, TextureShape};
use crate::passes::{HALF, Stage};

pub(crate) const RIPPLE_COUNT: u32 = 1023;
/// By the last mip no ring is left, only the roughness that they add up to.
const MIPS: u32 = 5;

/// Each ring's place in the tile, age and strength.
pub(crate) fn advance_timers(graph: &mut Graph, stage: &Stage) -> Buffer {
    let mut timers = graph.buffer("ripple timers", RIPPLE_COUNT as usize * size_of::<Vec4>());
    graph
        .pass("ripple timers", "rain/ripples::advance")
        .with(stage)
        .write("timers", &mut timers)
        .dispatch(UVec3::new(RIPPLE_COUNT, 1, 1));
    timers
}

/// The slopes of all live rings along x and z, and the square of their steepness.
pub(super) fn draw(graph: &mut Graph, stage: &Stage) -> Texture {
    let timers = advance_timers(graph, stage);
    let size = UVec2::splat(stage.quality.rain.ripple_side);

    let mut rings =
        graph.texture("ripple rings", TextureShape::flat(size, wgpu::TextureFormat::Rg16Float));
    graph
        .pass("ripple rings", "rain/ripples::ring")
        .instance_buffer(&timers)
        .add_to(&mut rings)
        .draw_quads(RIPPLE_COUNT);

    let mut ripples = graph.texture("ripples", TextureShape::flat(size, HALF).with_mips(MIPS));
    graph
        .pass("ripple blur", "rain/ripples::blur")
        .read("rings", &rings)
        .target(&mut ripples)
        .draw_fullscreen();
    graph.mipmaps("ripple blur", &mut ripples);
    ripples
}
