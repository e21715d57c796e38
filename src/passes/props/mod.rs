//! Props: models that stand, travel or float.

mod hollows;
mod lamps;
mod meshes;
mod wires;

use std::sync::Arc;

use glam::{Affine3A, Mat4, UVec2, UVec3, Vec3, Vec3Swizzles, Vec4};
pub(super) use lamps::LampsUniform;
use lamps::{Lamp, Mounted};
use meshes::Meshes;

use super::Stage;
use super::stage::FrameUniform;
use super::surfaces::Canvas;
use super::water::{Floater, float};
use crate::camera::{View, ViewKind};
use crate::gpu::uniform::Field;
use crate::graph::{Bindings, Buffer, Draw, Graph, TextureShape};
use crate::world::{Pose, Prop};

/// Lamps are chosen for the place this far in front of the camera.
const LAMP_FOCUS_M: f32 = 8.0;

/// Every prop, where it is in this frame.
pub(crate) struct Props {
    placed: Vec<Placed>,
    meshes: Arc<Meshes>,
    /// Vertices and indices.
    buffers: Vec<Buffer>,
    bindings: Bindings,
}

struct Placed {
    model: usize,
    bounds: [Vec3; 2],
    /// Metres in one of the model's units, at most.
    scale: f32,
    mirrored: bool,
    instance: Instance,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Instance {
    /// The rows of the matrix from the model to world axes about `origin`.
    rows: [[f32; 4]; 3],
    origin: [f32; 3],
    /// Its number among the floating props, or -1.
    floater: i32,
}

impl Props {
    pub(crate) fn place(graph: &mut Graph, stage: &Stage) -> Self {
        let world = stage.world;
        let meshes = graph.memo("prop meshes", world.models.id, || Meshes::of(&world.models));
        let buffers = graph.baked_all("prop buffers", world.models.id, |graph| {
            vec![
                graph.upload_buffer("prop vertices", &meshes.vertices),
                graph.upload_buffer("prop indices", &meshes.indices),
            ]
        });
        let maps = graph.baked_all("prop maps", world.models.id, |graph| {
            let (side, layers, texels) = meshes.maps(&world.models);
            let shape = TextureShape::flat(UVec2::splat(side), wgpu::TextureFormat::Rgba8Unorm)
                .with_layers(layers);
            let mut maps =
                Vec::from_iter((layers > 0).then(|| {
                    graph.upload_texture("prop maps", shape.with_mips(u32::MAX), &texels)
                }));
            maps.iter_mut().for_each(|maps| graph.mipmaps("prop maps", maps));
            maps
        });

        let mut floaters = Vec::new();
        let place = |(index, (prop, keys)): (usize, (&Prop, &crate::scene::Prop))| {
            let pose = world.pose(index, stage.shot.time);
            floaters.extend(Floater::of(prop, &pose));
            let floater = if pose.afloat.is_some() { floaters.len() as i32 - 1 } else { -1 };
            Placed::new(prop, &pose, floater, keys.mirrored, stage.keys.wind.speed)
        };
        let placed = world.props.iter().zip(&stage.keys.prop).enumerate().map(place).collect();
        let mut bindings = Bindings::default();
        bindings
            .read_or_blank("maps", maps.first())
            .read_or_blank("buoyancy", float(graph, stage, &floaters).as_ref());
        bindings.constant("HAS_CUTOUTS", meshes.has_cutouts);
        Self { placed, meshes, buffers, bindings }
    }

    /// Shares what `lib/lamps.wgsl` reads, and says how many lamps there are. Nothing may amend
    /// the frame after this.
    pub(crate) fn share_lamps(&self, graph: &mut Graph, stage: &mut Stage) -> u32 {
        let models = &stage.world.models;
        let of_models = graph.memo("lamps", models.id, || {
            Vec::from_iter(models.iter().map(|model| lamps::of_model(model)))
        });
        let all = self
            .placed
            .iter()
            .flat_map(|prop| of_models[prop.model].iter().map(|lamp| prop.mount(lamp)));
        let chosen = lamps::choose(all.clone(), stage.main.eye + stage.main.forward * LAMP_FOCUS_M);
        let count = chosen.count;
        stage.amend_frame(graph, |frame| frame.lamps = chosen);
        stage.shared.constant("HAS_LAMPS", count > 0);

        // Only the GPU knows how a boat lies on the waves.
        if all.into_iter().any(|mounted| mounted.floater >= 0) {
            let mut afloat = graph.buffer("lamps", FrameUniform::SIZE);
            graph
                .pass("buoyancy", "props::float_lamps")
                .with(&stage.shared)
                .with(&self.bindings)
                .write("frame_afloat", &mut afloat)
                .dispatch(UVec3::ONE);
            stage.shared.read("frame", &afloat);
        }
        count
    }

    pub(crate) fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, canvas: &mut Canvas) {
        if self.placed.is_empty() {
            return;
        }
        let tolerance = stage.shot.quality.pick([2.5, 1.6, 1.2, 0.0]);
        let in_water = matches!(view.kind, ViewKind::Reflection | ViewKind::Refraction);
        let visible = self
            .placed
            .iter()
            .filter(|prop| (prop.mirrored || !in_water) && view.sees(prop.bounds));
        let mut chosen: Vec<_> = visible
            .filter_map(|prop| {
                let distance = view.distance_to(prop.bounds);
                let allowed = tolerance * view.pixel_size(distance) / prop.scale;
                let level =
                    self.meshes.levels[prop.model].iter().rfind(|level| level.error <= allowed)?;
                Some((&level.indices, prop.instance, distance))
            })
            .collect();
        // Near ones first, so that what they hide is not textured; but alike ones still share a draw.
        chosen.sort_by_key(|(indices, _, distance)| {
            ((*distance as u32).max(1).ilog2(), indices.start)
        });

        let mut first = 0;
        let draws = chosen.chunk_by(|a, b| a.0 == b.0).map(|alike| {
            first += alike.len() as u32;
            Draw { elements: alike[0].0.clone(), instances: first - alike.len() as u32..first }
        });
        let for_depth = if self.meshes.has_cutouts { "props::cut_depth" } else { "props::depth" };
        canvas
            .pass(graph, stage, view, "props", ["props", for_depth])
            .with(&self.bindings)
            .vertices(&self.buffers[0])
            .indices(&self.buffers[1])
            .instances(&Vec::from_iter(chosen.iter().map(|(_, instance, _)| *instance)))
            .draw_all(draws.collect());
    }
}

impl Placed {
    fn mount(&self, lamp: &Lamp) -> Mounted {
        let Instance { rows, origin, floater } = self.instance;
        let position = rows.map(|row| Vec4::from(row).dot(lamp.position.extend(1.0))).into();
        let intensity = lamp.intensity * self.scale * self.scale;
        let lamp = Lamp { position, radius: lamp.radius * self.scale, intensity };
        Mounted { lamp, origin: origin.into(), floater }
    }

    fn new(prop: &Prop, pose: &Pose, floater: i32, mirrored: bool, wind_speed: f32) -> Self {
        let turned = Affine3A::from_rotation_y(-pose.bearing) * prop.local_from_model;
        let [x, y, z, _] = Mat4::from(turned).transpose().to_cols_array_2d();
        let origin = pose.position.as_vec3();
        let [mut least, mut greatest] = prop.bounds;
        if pose.afloat.is_some() || pose.bearing != 0.0 {
            let radius = least.xz().abs().max(greatest.xz().abs()).length();
            let sway = if pose.afloat.is_some() {
                0.02 * wind_speed * wind_speed + 0.5 + 0.2 * radius.max(greatest.y)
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
            instance: Instance { rows: [x, y, z], origin: origin.into(), floater },
        }
    }
}
