//! The volumes that a march reads: the shape, its detail and its fixed light, which are baked
//! once, and the sun's shadow, which is traced each frame because the storm turns under the sun.

use glam::{Mat4, UVec3};

use super::model::Model;
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture, TextureShape, bits};
use crate::passes::Stage;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const NOISE_SIZE: UVec3 = UVec3::splat(64);
/// The eye's 100 layers and the deck's 28.
const SHAPE_SIZE: UVec3 = UVec3::new(256, 128, 256);
const OPENNESS_SIZE: UVec3 = UVec3::new(128, 64, 128);
/// Bakes go a few layers at a time, so that no dispatch wakes a driver's watchdog.
const SLAB_LAYERS: u32 = 16;

uniform! {
    struct SlabUniform {
        first_layer: u32,
    }
}

uniform! {
    struct BeamsUniform {
        model_from_shadow: Mat4,
    }
}

/// Shares the baked volumes. Their shaders read the `storm` uniform, and each other.
pub(super) fn share_baked(graph: &mut Graph, stage: &mut Stage, model: &Model) {
    let detail = noise(graph, "storm detail", "storm/noise::detail");
    let eddies = noise(graph, "storm eddies", "storm/noise::eddies");
    stage.shared.read("storm_detail", &detail).read("storm_eddies", &eddies);
    let slopes = graph.baked("storm slopes", (), |graph| {
        bake(graph, stage, "storm slopes", "storm/slopes::detail", NOISE_SIZE)
    });

    let form = (bits([model.keys.lean, model.keys.curl, model.keys.warp]), model.keys.seed);
    let shape = graph.baked("storm shape", form, |graph| {
        let distances = bake(graph, stage, "storm distances", "storm/shape", SHAPE_SIZE);
        stage.shared.read("storm_shape", &distances);
        bake(graph, stage, "storm shape", "storm/slopes::shape", SHAPE_SIZE)
    });
    stage.shared.read("storm_shape", &shape).read("storm_detail_slopes", &slopes);

    let openness = graph.baked("storm openness", (form, model.orb().y.to_bits()), |graph| {
        bake(graph, stage, "storm openness", "storm/openness", OPENNESS_SIZE)
    });
    stage.shared.read("storm_openness", &openness);
}

fn noise(graph: &mut Graph, name: &'static str, shader: &'static str) -> Texture {
    graph.baked(name, (), |graph| {
        let mut noise = graph.texture(name, TextureShape::volume(NOISE_SIZE, FORMAT));
        graph.pass("storm bake", shader).write("result", &mut noise).dispatch(NOISE_SIZE);
        noise
    })
}

fn bake(
    graph: &mut Graph,
    stage: &Stage,
    name: &'static str,
    shader: &'static str,
    size: UVec3,
) -> Texture {
    let mut volume = graph.texture(name, TextureShape::volume(size, FORMAT));
    for first_layer in (0..size.y).step_by(SLAB_LAYERS as usize) {
        let pass = graph
            .pass("storm bake", shader)
            .with(&stage.shared)
            .uniform("slab", &SlabUniform { first_layer });
        pass.write("result", &mut volume).dispatch(size.with_y(SLAB_LAYERS));
    }
    volume
}

/// How much of the sun reaches each place in and around the eye.
pub(super) fn shadow(graph: &mut Graph, stage: &Stage, model: &Model) -> Texture {
    let (size, steps_per_slice) = stage.shot.quality.pick([
        ([56, 40, 20], 2_u32),
        ([80, 56, 24], 2),
        ([160, 112, 32], 3),
        ([160, 112, 32], 6),
    ]);
    let mut shadow = graph.texture("storm shadow", TextureShape::volume(size.into(), FORMAT));
    let beams =
        BeamsUniform { model_from_shadow: model.model_from_shadow(stage.daylight.toward_sun) };
    let size = shadow.size();
    let pass =
        graph.pass("storm shadow", "storm/shadow").with(&stage.shared).uniform("beams", &beams);
    pass.constant("STEPS_PER_SLICE", steps_per_slice)
        .write("result", &mut shadow)
        .dispatch_2d(size);
    shadow
}
