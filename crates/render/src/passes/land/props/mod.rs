//! Props: models that stand, travel or float.

mod cavities;
mod glass;
mod inputs;
mod maps;
mod meshes;
mod pieces;
mod simplify;
#[cfg(test)]
mod tests;
mod trail;

use std::ops::Range;

use glam::{Affine3A, Mat3, Mat4, UVec2, UVec3, Vec3, Vec3Swizzles, Vec4};
pub(crate) use inputs::Inputs;
use meshes::{Level, Meshes};
pub(crate) use trail::Trail;

use crate::camera::{View, ViewKind};
use crate::graph::{Bake, Bindings, Buffer, Draw, Graph, Texture, TextureShape};
use crate::import::Model;
use crate::passes::land::gbuffer::{Solid, Target};
use crate::passes::lighting::lamps::{self, Lamp, Lamps, LampsUniform, ModelLamps, Mounted};
use crate::passes::lighting::lights;
use crate::passes::water::surface::{Floater, Water};
use crate::passes::{Memo, Stage};
use crate::world::{Pose, Prop, Shared};

/// Lamps are chosen for the place this far in front of the camera.
const LAMP_FOCUS_M: f32 = 8.0;
/// How much more error a mirror or a shadow can bear.
const LESSER_VIEW_ERROR: f32 = 1.3;

type Models = Shared<Vec<Shared<Model>>>;
/// One of the two arrays of `Maps`, and what it is made from.
type MapArray = (Models, Shared<Meshes>, usize);
/// Picks some of the indices of a level of detail.
type Parts = fn(&Level) -> Range<u32>;

#[derive(Default)]
pub(crate) struct State {
    meshes: Memo<Models, Meshes>,
    lamps: Memo<Models, ModelLamps>,
    lamp_shadows: Bake<Shared<ModelLamps>, Texture>,
    vertices: Bake<Shared<Meshes>, Buffer>,
    indices: Bake<Shared<Meshes>, Buffer>,
    maps: [Bake<MapArray, Texture>; 2],
}

/// Every prop, where it is in this frame.
pub(crate) struct Props {
    placed: Vec<Placed>,
    /// The scene's own, besides the lamps of the models.
    lights: Vec<Mounted>,
    /// Whether any prop can ever move.
    has_movers: bool,
    meshes: Shared<Meshes>,
    lamps: Shared<ModelLamps>,
    lamp_shadows: Option<Texture>,
    vertices: Buffer,
    indices: Buffer,
    /// The buoyancy pose of each floating prop.
    pub buoyancy: Option<Texture>,
    bindings: Bindings,
}

struct Placed {
    model: usize,
    bounds: [Vec3; 2],
    /// Metres in one of the model's units, at most.
    scale: f32,
    mirrored: bool,
    /// Whether its matrix turns it inside out.
    is_inverted: bool,
    instance: Instance,
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
struct Instance {
    /// The rows of the matrix from the model to world axes about `origin`.
    rows: [[f32; 4]; 3],
    origin: [f32; 3],
    /// Its number among the floating props, or -1.
    floater: i32,
}

impl Props {
    pub(crate) fn place(
        graph: &mut Graph,
        stage: &Stage,
        inputs: Inputs,
        state: &mut State,
        water: &Water,
    ) -> Self {
        let models = inputs.models;
        let meshes = state.meshes.get(models.clone(), |models| Meshes::of(models));
        let lamps = state.lamps.get(models.clone(), |models| ModelLamps::new(models));
        let shadowed = lamps.has_shadows().then(|| lamps.clone());
        let lamp_shadows = state.lamp_shadows.get_if(graph, shadowed, ModelLamps::upload_shadows);
        let vertices = state.vertices.get(graph, meshes.clone(), |graph, meshes| {
            graph.upload_buffer("prop vertices", &meshes.vertices)
        });
        let indices = state.indices.get(graph, meshes.clone(), |graph, meshes| {
            graph.upload_buffer("prop indices", &meshes.indices)
        });
        let [maps, large_maps] = [0, 1].map(|array| {
            let has_any = !meshes.maps.arrays[array].layers.is_empty();
            let inputs = has_any.then(|| (models.clone(), meshes.clone(), array));
            state.maps[array].get_if(graph, inputs, upload_maps)
        });

        let mut floaters = Vec::new();
        let props = inputs.props.iter().zip(inputs.poses).zip(inputs.keys);
        let placed = Vec::from_iter(props.map(|((prop, pose), keys)| {
            floaters.extend(Floater::of(prop, pose));
            let floater = if pose.afloat.is_some() { floaters.len() as i32 - 1 } else { -1 };
            Placed::new(prop, pose, floater, keys.mirrored, water.sea_reach())
        }));
        let lights = Vec::from_iter(inputs.lights.iter().map(|light| {
            lights::lamp(light, light.mount.map_or(-1, |it| placed[it.prop].instance.floater))
        }));
        let may_move = |keys: &crate::scene::Prop| inputs.may_move || !keys.path.is_empty();
        let has_movers = !floaters.is_empty() || inputs.keys.iter().any(may_move);
        let buoyancy = water.float(graph, stage, &floaters);
        let mut bindings = Bindings::default();
        bindings
            .constant("HAS_CUTOUTS", meshes.maps.has_cutouts)
            .constant("HAS_LARGE_MAPS", large_maps.is_some())
            .constant("HAS_WRAP_MODES", meshes.has_wrap_modes)
            .read_or_blank("maps", maps.as_ref())
            .read_or_blank("large_maps", large_maps.as_ref())
            .read_or_blank("buoyancy", buoyancy.as_ref());
        Self {
            placed,
            lights,
            has_movers,
            meshes,
            lamps,
            lamp_shadows,
            vertices,
            indices,
            buoyancy,
            bindings,
        }
    }

    /// The coarsest level of detail whose error is small enough in a view's pixels.
    fn level_of(&self, stage: &Stage, view: &View, prop: &Placed) -> Option<&Level> {
        let pixel = view.pixel_size(view.distance_to(prop.bounds));
        let leeway = if view.kind == ViewKind::Main { 1.0 } else { LESSER_VIEW_ERROR };
        let allowed = stage.quality.land.prop_error_pixels * leeway * pixel / prop.scale;
        self.meshes.levels[prop.model].iter().rfind(|level| level.error <= allowed)
    }

    pub(crate) fn has_lights(&self) -> bool {
        !self.lights.is_empty()
    }

    /// The lamps and lights that matter most to the camera, where their props carry them.
    pub(crate) fn lamps(&self, graph: &mut Graph, stage: &Stage) -> Lamps {
        let all = self
            .placed
            .iter()
            .flat_map(|prop| self.lamps.of_model[prop.model].iter().map(|lamp| prop.mount(lamp)));
        let lights = &self.lights;
        let focus = stage.main.eye + stage.unjittered.forward * LAMP_FOCUS_M;
        let mut chosen = LampsUniform::default();
        lamps::choose(&mut chosen, lights.iter().copied(), lamps::MOST_LIGHTS, focus);
        let bulbs = chosen.count;
        lamps::choose(&mut chosen, all.clone(), lamps::MOST_MODEL_LAMPS, focus);
        let mut bindings = Bindings::default();
        bindings.constant("HAS_LAMPS", chosen.count > 0 || !lights.is_empty());
        bindings.read_or_blank("lamp_shadows", self.lamp_shadows.as_ref());
        // Only the GPU knows how a boat lies on the waves.
        if all.chain(lights.iter().copied()).any(|mounted| mounted.floater >= 0) {
            let mut afloat = graph.uniform_buffer::<LampsUniform>("lamps");
            let pass = graph.pass("buoyancy", "props::float_lamps").with(&self.bindings);
            pass.uniform("lamps", &chosen).write("lamps_afloat", &mut afloat).dispatch(UVec3::ONE);
            bindings.read("lamps", &afloat);
        } else {
            bindings.uniform(graph, "lamps", &chosen);
        }
        Lamps { count: chosen.count, bulbs, casters: lamps::casters(&chosen, focus), bindings }
    }
}

fn upload_maps(graph: &mut Graph, (models, meshes, array): &MapArray) -> Texture {
    let array = &meshes.maps.arrays[*array];
    let (side, layers, texels) = (array.side, array.layers.len() as u32, array.texels(models));
    let shape = TextureShape::flat(UVec2::splat(side), wgpu::TextureFormat::Rgba8Unorm);
    let mut maps =
        graph.upload_texture("prop maps", shape.with_layers(layers).with_mips(u32::MAX), &texels);
    graph.mipmaps("prop maps", &mut maps);
    maps
}

impl Solid for Props {
    fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, target: &mut Target) {
        let is_shadow = matches!(target, Target::Depth(..));
        let parts = if is_shadow { Level::shadow_casters } else { Level::opaque };
        self.draw_parts(graph, stage, view, target, parts);
    }
}

/// The props as the rain meets them: glass stops it too.
pub(crate) struct Roofs<'a>(pub &'a Props);

impl Solid for Roofs<'_> {
    fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, target: &mut Target) {
        self.0.draw_parts(graph, stage, view, target, Level::all);
    }
}

impl Props {
    fn draw_parts(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        target: &mut Target,
        parts: Parts,
    ) {
        if self.placed.is_empty() {
            return;
        }
        let for_depth =
            if self.meshes.maps.has_cutouts { "props::alpha_tested_depth" } else { "props::depth" };
        // Parallel views and mirrors turn the winding over.
        let is_turned = view.right.cross(view.up).dot(view.forward) > 0.0;
        let backs = if is_turned { wgpu::Face::Front } else { wgpu::Face::Back };
        for hidden in [Some(backs), None] {
            let (instances, draws) = self.batches(stage, view, |prop, level| {
                let (all, is_cullable) =
                    (parts(level), !prop.is_inverted && !self.meshes.maps.has_cutouts);
                let split = if is_cullable { level.one_sided_end } else { all.start };
                if hidden.is_some() { all.start..split } else { split..all.end }
            });
            target
                .pass(graph, stage, view, "props", ["props", for_depth])
                .with(&self.bindings)
                .primitive(wgpu::PrimitiveState { cull_mode: hidden, ..Default::default() })
                .vertices(&self.vertices)
                .indices(&self.indices)
                .instances(&instances)
                .draw_all(draws);
        }
    }

    /// The instances that a view sees, and a draw for each run of them that share their indices.
    fn batches(
        &self,
        stage: &Stage,
        view: &View,
        parts: impl Fn(&Placed, &Level) -> Range<u32>,
    ) -> (Vec<Instance>, Vec<Draw>) {
        let in_water = matches!(view.kind, ViewKind::Reflection | ViewKind::Refraction);
        let visible = self
            .placed
            .iter()
            .filter(|prop| (prop.mirrored || !in_water) && view.sees(prop.bounds));
        let mut chosen = Vec::from_iter(visible.filter_map(|prop| {
            let indices = parts(prop, self.level_of(stage, view, prop)?);
            (!indices.is_empty()).then(|| (indices, prop.instance, view.distance_to(prop.bounds)))
        }));
        // Near ones first, so that what they hide is not textured; but alike ones still share a draw.
        chosen.sort_by_key(|(indices, _, distance)| {
            ((*distance as u32).max(1).ilog2(), indices.start)
        });
        let mut first = 0;
        let draws = chosen.chunk_by(|a, b| a.0 == b.0).map(|alike| {
            first += alike.len() as u32;
            Draw { elements: alike[0].0.clone(), instances: first - alike.len() as u32..first }
        });
        (chosen.iter().map(|(_, instance, _)| *instance).collect(), draws.collect())
    }
}

impl Placed {
    fn mount(&self, lamp: &Lamp) -> Mounted {
        let Instance { rows, origin, floater } = self.instance;
        let position = rows.map(|row| Vec4::from(row).dot(lamp.position.extend(1.0))).into();
        let intensity = lamp.intensity * self.scale * self.scale;
        let [x, y, z] = rows.map(Vec4::from).map(|row| row.truncate() / self.scale);
        let shadow_from_world =
            Mat3::from_cols(x, y, z).transpose().inverse() / (lamp.radius * self.scale);
        let lamp = Lamp { position, radius: lamp.radius * self.scale, intensity, ..*lamp };
        Mounted { lamp, origin: origin.into(), floater, shadow_from_world, beam: lamps::ALL_ROUND }
    }

    fn new(prop: &Prop, pose: &Pose, floater: i32, mirrored: bool, wave_reach: f32) -> Self {
        let turned = Affine3A::from_rotation_y(-pose.bearing) * prop.local_from_model;
        let [x, y, z, _] = Mat4::from(turned).transpose().to_cols_array_2d();
        let origin = pose.position.as_vec3();
        let [mut least, mut greatest] = prop.bounds;
        if pose.afloat.is_some() || pose.bearing != 0.0 {
            let radius = least.xz().abs().max(greatest.xz().abs()).length();
            let sway = if pose.afloat.is_some() {
                wave_reach + 0.5 + 0.2 * radius.max(greatest.y)
            } else {
                0.0
            };
            (least, greatest) = (
                Vec3::new(-radius, least.y, -radius) - sway,
                Vec3::new(radius, greatest.y, radius) + sway,
            );
        }
        let axes = [turned.x_axis, turned.y_axis, turned.z_axis];
        Self {
            model: prop.model,
            bounds: [origin + least, origin + greatest],
            scale: axes.map(|axis| axis.length()).into_iter().fold(0.0, f32::max),
            mirrored,
            is_inverted: turned.matrix3.determinant() < 0.0,
            instance: Instance { rows: [x, y, z], origin: origin.into(), floater },
        }
    }
}
