//! The transparent parts of props, which are lit and blended after all that is opaque.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::Props;
use crate::camera::View;
use crate::graph::{Graph, Texture, TextureShape};
use crate::passes::lighting::illumination::Lighting;
use crate::passes::{HALF, Stage};

/// Multiplies a target's colour, and leaves its alpha.
const FILTER: BlendState = BlendState {
    color: BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::Src,
        operation: BlendOperation::Add,
    },
    alpha: BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Add,
    },
};

impl Props {
    /// Lays them over a view's `light`, where they are nearer than its `depth`.
    pub(crate) fn draw_glass(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        lighting: &Lighting,
        depth: &Texture,
        light: &mut Texture,
    ) {
        if self.meshes.levels.iter().all(|levels| levels[0].transparent().is_empty()) {
            return;
        }
        let (instances, draws) = self.batches(stage, view, |_, level| level.transparent());
        // With none in view the passes stay, so that their pipelines are ready.
        let full_screen = if draws.is_empty() { 0..0 } else { 0..1 };
        let mut weighted = graph.texture("glass", TextureShape::flat(view.size, HALF));
        let shape = TextureShape::flat(view.size, wgpu::TextureFormat::R16Float);
        let mut coverage = graph.texture("glass coverage", shape);
        (stage.pass(graph, view, "glass", "props/glass::layer"))
            .with(lighting)
            .with(&self.bindings)
            .vertices(&self.vertices)
            .indices(&self.indices)
            .instances(&instances)
            .blend(light, FILTER)
            .add_to(&mut weighted)
            .over(&mut coverage)
            .depth_test(depth)
            .draw_all(draws);
        (stage.pass(graph, view, "glass", "props/glass::composite"))
            .read("weighted_light", &weighted)
            .read("coverage", &coverage)
            .add_to(light)
            .draw(0..3, full_screen);
    }
}
