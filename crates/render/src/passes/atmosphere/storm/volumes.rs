//! The volumes that a march reads: the shape and its ambient occlusion, which are baked
//! once, and the sun's shadow, which is traced again and again because the storm turns under the sun.

use glam::{Mat4, UVec3, Vec3};

use super::model::{Model, StormUniform};
use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Bindings, Graph, Persistent, Texture, TextureShape};
use crate::passes::atmosphere::volumetrics::noise;
use crate::passes::{Amortised, Stage};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Round the axis, up, and outward. `storm/lib/model.wgsl` knows the least of the last two.
const SHAPE_SIZE: UVec3 = UVec3::new(384, 80, 192);
const OCCLUSION_SIZE: UVec3 = UVec3::new(128, 80, 96);
/// Bakes go a few layers at a time, so that no submission wakes a driver's watchdog.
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

/// They take seconds to bake, so they are kept through scenes that have no storm.
#[derive(Default)]
pub(crate) struct State {
    shape: Bake<ShapeInputs, Texture>,
    occlusion: Bake<OcclusionInputs, Texture>,
    pub(super) shadow: Amortised,
}

#[derive(Clone, PartialEq)]
struct ShapeInputs {
    lean: f32,
    curl: f32,
    warp: f32,
    seed: u32,
    eddies: Persistent<Texture>,
}

#[derive(PartialEq)]
struct OcclusionInputs {
    form: ShapeInputs,
    shape: Persistent<Texture>,
    orb: Vec3,
}

pub(super) fn baked(
    graph: &mut Graph,
    state: &mut State,
    noise: &mut noise::State,
    model: &Model,
) -> Bindings {
    let (detail, eddies) = (noise.detail(graph), noise.eddies(graph));
    let crate::scene::Storm { lean, curl, warp, seed, .. } = *model.keys;
    let form = ShapeInputs { lean, curl, warp, seed, eddies: graph.persist(&eddies) };
    let shape = state.shape.get(graph, form.clone(), |graph, form| {
        let volume = TextureShape::volume(SHAPE_SIZE, FORMAT);
        graph.cached("storm shape", volume, form.bits(Vec3::ZERO), |graph, shape| {
            let inputs = form.bindings(graph, Vec3::ZERO);
            bake(graph, &inputs, "storm/shape", shape);
        })
    });
    let inputs = OcclusionInputs { form, shape: graph.persist(&shape), orb: model.orb() };
    let occlusion =
        state.occlusion.get(graph, inputs, |graph, OcclusionInputs { form, shape, orb }| {
            let volume = TextureShape::volume(OCCLUSION_SIZE, FORMAT);
            graph.cached("storm occlusion", volume, form.bits(*orb), |graph, occlusion| {
                let mut inputs = form.bindings(graph, *orb);
                inputs.read("storm_shape", &graph.resume(shape));
                bake(graph, &inputs, "storm/ambient_occlusion", occlusion);
            })
        });
    let mut volumes = Bindings::default();
    volumes.read("cloud_detail", &detail).read("storm_shape", &shape).read("storm_ao", &occlusion);
    volumes
}

impl ShapeInputs {
    /// All that `bindings` is made from.
    fn bits(&self, orb: Vec3) -> (u32, [u32; 6]) {
        let Self { lean, curl, warp, seed, eddies: _ } = *self;
        (seed, [lean, curl, warp, orb.x, orb.y, orb.z].map(f32::to_bits))
    }

    fn bindings(&self, graph: &mut Graph, orb: Vec3) -> Bindings {
        let Self { lean, curl, warp, seed, .. } = *self;
        let mut bindings = Bindings::default();
        bindings
            .uniform(
                graph,
                "storm",
                &StormUniform { lean, curl, warp, seed, orb, ..Default::default() },
            )
            .read("cloud_eddies", &graph.resume(&self.eddies));
        bindings
    }
}

fn bake(graph: &mut Graph, inputs: &Bindings, shader: &'static str, volume: &mut Texture) {
    let size = volume.shape.size;
    for first_layer in (0..size.y).step_by(SLAB_LAYERS as usize) {
        let pass = graph
            .pass("storm bake", shader)
            .with(inputs)
            .uniform("slab", &SlabUniform { first_layer });
        pass.write("result", volume).dispatch(size.with_y(SLAB_LAYERS));
        graph.cut();
    }
}

/// How much of the sun reaches each place in and around the eye.
pub(super) fn shadow(graph: &mut Graph, stage: &Stage, model: &Model, storm: &Bindings) -> Texture {
    let quality = &stage.quality.storm;
    let mut shadow =
        graph.texture("storm shadow", TextureShape::volume(quality.shadow_size, FORMAT));
    let beams =
        BeamsUniform { model_from_shadow: model.model_from_shadow(stage.daylight.toward_sun) };
    let size = shadow.size();
    let pass = graph.pass("storm shadow", "storm/shadow").with(storm).uniform("beams", &beams);
    pass.constant("STEPS_PER_SLICE", quality.shadow_steps_per_slice)
        .write("result", &mut shadow)
        .dispatch_2d(size);
    shadow
}
