//! The storm's passes, run on their own over a plain backdrop and read back.

mod cloud;
mod lights;

use std::sync::{LazyLock, Mutex, PoisonError};

use glam::{DVec3, UVec2, Vec3, Vec4};
use half::f16;

use super::Storm;
use crate::camera::{Camera, View};
use crate::graph::{Bindings, Graph, Runtime, Texture, TextureShape};
use crate::passes::atmosphere::daylight;
use crate::passes::atmosphere::sky::{self, Sky};
use crate::passes::atmosphere::volumetrics::{self, march};
use crate::passes::noise::{self, Noise};
use crate::passes::{HALF, Stage};
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing;
use crate::world::World;

/// A backdrop's light, and its distance in kilometres.
const SKY: Vec4 = Vec4::new(0.05, 0.1, 0.2, 10_000.0);

/// `keys` begin within `[storm]`. Its axis is the world's, and its base is at 400.
fn world(keys: &str) -> World {
    World::load(&Scene::parse(&format!("[storm]\n{keys}")).unwrap()).unwrap()
}

fn shot(world: &World, position: [f64; 3], toward: [f64; 3], fov: f32) -> Shot {
    let camera =
        Camera::looking_at(position.into(), DVec3::from(position) + DVec3::from(toward), fov);
    let shot = Shot::new(world, None).unwrap().with_size(64, 48).with_quality(Quality::Medium);
    Shot { camera, ..shot }
}

/// From the foot of the axis, with all of the wall in view.
fn looking_up(world: &World) -> Shot {
    shot(world, [0.0, 2.0, 0.0], [0.0, 1.0, 0.0], 150.0)
}

/// What a test's own passes are declared from.
struct Setting<'a> {
    stage: &'a Stage<'a>,
    sky: Sky,
    storm: Storm<'a>,
}

impl Setting<'_> {
    fn air(&self, lit: &Texture) -> Bindings {
        let mut air = Bindings::default();
        air.with(&self.sky).with(&self.storm).read("lit", lit);
        air.read_or_blank("cumulus_depth", None).constant("STORM_BEHIND_CUMULUS", false);
        air
    }

    fn draw(&self, graph: &mut Graph, view: &View, lit: Texture) -> Texture {
        let (stage, mut air, mut light) = (self.stage, self.air(&lit), graph.texture_like(&lit));
        self.storm.march(graph, stage, view, &mut air, None);
        let pass = stage.pass(graph, view, "air", "over_backdrop").with(&air);
        pass.target(&mut light).draw_fullscreen();
        self.storm.draw_lights(graph, stage, view, &air, (&mut light, None));
        light
    }

    /// The cloud in front of `light`, marched in the steps of `quality`, with another `shape` or its own.
    fn march(
        &self,
        graph: &mut Graph,
        quality: Quality,
        light: &Texture,
        shape: Option<&Texture>,
    ) -> Texture {
        let (stage, mut inputs) = (self.stage, self.air(light));
        inputs.with(self.storm.cloud.as_ref().unwrap());
        if let Some(shape) = shape {
            inputs.without("storm_shape").read("storm_shape", shape);
        }
        let mist = super::mist(graph, stage, &stage.main, &inputs);
        inputs.read("storm_mist", &mist);
        march::cloud(
            graph,
            stage,
            &stage.main,
            (&super::MARCH, quality.preset().storm.march),
            &inputs,
            None,
        )
        .far
    }
}

type States = (daylight::State, noise::State, sky::State, super::State, volumetrics::noise::State);

struct Picture {
    size: UVec2,
    pixels: Vec<Vec4>,
}

impl Picture {
    /// The texture that `declare` makes once the storm has been prepared.
    fn of(
        world: &World,
        shot: &Shot,
        declare: impl FnOnce(&mut Graph, &Setting) -> Texture,
    ) -> Self {
        // One runtime, so that the storm is baked and its pipelines compiled once.
        static RUNTIME: LazyLock<Mutex<(Runtime, States)>> = LazyLock::new(|| {
            let library = crate::shaders::builtin()
                .with("phase_sum", include_str!("phase_sum.wgsl"))
                .with("over_backdrop", include_str!("over_backdrop.wgsl"));
            Mutex::new((Runtime::new(testing::runtime().gpu, library), Default::default()))
        });
        let (runtime, states) = &mut *RUNTIME.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut graph, moment) = (runtime.graph(), world.at(shot.time));
        let stage = &Stage::new(&mut graph, &mut states.0, &moment, shot);
        let noise = Noise::bake(&mut graph, &mut states.1);
        let sky = Sky::prepare(&mut graph, stage, (&moment).into(), &mut states.2, &noise);
        let storm = Storm::prepare(
            &mut graph,
            stage,
            super::Inputs::of(&moment),
            &mut states.3,
            &mut states.4,
        );
        let result = declare(&mut graph, &Setting { stage, sky, storm });
        graph.keep(&result);
        let texels: Vec<[f16; 4]> = graph.run().unwrap().read(&result).unwrap();
        let pixels = texels.iter().map(|texel| Vec4::from(texel.map(f32::from))).collect();
        Self { size: result.size(), pixels }
    }

    fn in_view(world: &World, shot: &Shot, view: impl FnOnce(&Stage) -> View) -> Self {
        Self::of(world, shot, |graph, setting| {
            let view = view(setting.stage);
            let light = backdrop(graph, view.size, |_| SKY);
            setting.draw(graph, &view, light)
        })
    }

    fn against_sky(world: &World, shot: &Shot) -> Self {
        Self::in_view(world, shot, |stage| stage.main)
    }

    fn brightness(&self) -> impl Iterator<Item = f32> {
        self.pixels.iter().map(|pixel| pixel.truncate().dot(Vec3::splat(1.0 / 3.0)))
    }

    fn mean(&self) -> f32 {
        self.brightness().sum::<f32>() / self.pixels.len() as f32
    }

    fn brightest(&self) -> f32 {
        self.brightness().fold(0.0, f32::max)
    }

    /// The mean difference from another picture, as a share of this one's brightness.
    fn change_to(&self, other: &Self) -> f32 {
        let differences = self.brightness().zip(other.brightness()).map(|(a, b)| (a - b).abs());
        differences.sum::<f32>() / self.brightness().sum::<f32>()
    }
}

fn places(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

fn backdrop(graph: &mut Graph, size: UVec2, light: impl Fn(UVec2) -> Vec4) -> Texture {
    let texels: Vec<_> = places(size).map(|at| light(at).to_array().map(f16::from_f32)).collect();
    graph.upload_texture("backdrop", TextureShape::flat(size, HALF), &texels)
}
