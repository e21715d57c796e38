//! Cumulus: a layer of ray-marched fair-weather cloud, and its shadow.

mod footprints;
mod overhead;

use footprints::Footprints;
use glam::{UVec2, UVec3, Vec3};
pub(crate) use overhead::Overhead;

use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Bindings, Graph, Persistent, Texture, TextureShape};
use crate::passes::atmosphere::volumetrics::{CloudHistory, Drift, march, noise};
use crate::passes::{Memo, Stage, binds};
use crate::scene;
use crate::world::Shared;

const MARCH: march::Kind = march::Kind(
    "cumulus/march",
    [
        ["cumulus march", "cumulus"],
        ["cumulus mirror march", "cumulus mirror"],
        ["cumulus environment march", "cumulus environment"],
    ],
);

/// As in `cumulus/lib/layer.wgsl`.
const TILE_M: f32 = 20_000.0;
const SHAPE_SIZE: UVec3 = UVec3::new(256, 32, 256);
const SHADOW_SIDE: u32 = 384;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Above the sea, or else the lowest ground.
const USUAL_BASE_M: f32 = 1200.0;
/// The wind aloft, over that on the ground.
const DRIFT_GAIN: f64 = 2.0;
const RISE_TILES_PER_SECOND: f64 = 0.0016;

uniform! {
    struct CumulusUniform {
        origin: Vec3,
        rise: f32,
    }
}

uniform! {
    struct GrowthUniform {
        metres: f32,
    }
}

uniform! {
    struct BeamsUniform {
        toward_sun: Vec3,
    }
}

#[derive(Default)]
pub(crate) struct State {
    footprints: Memo<(), Footprints>,
    volume: Bake<(Shared<Footprints>, Persistent<Texture>, f32), Texture>,
    shadow: Bake<(Persistent<Texture>, Vec3), Texture>,
    map: Option<overhead::Map>,
}

/// The layer's cloud, as it has drifted by now.
struct Volume {
    origin: Vec3,
    shape: Texture,
    /// What `cumulus/lib/cloud.wgsl` reads.
    bindings: Bindings,
}

impl Volume {
    /// `cover` is a share of the ground, and `base` an elevation.
    fn prepare(
        graph: &mut Graph,
        stage: &Stage,
        (cover, base): (f32, f32),
        state: &mut State,
        noise: &mut noise::State,
    ) -> Self {
        let (detail, eddies) = (noise.detail(graph), noise.eddies(graph));
        let footprints = state.footprints.get((), |()| Footprints::scatter());
        let inputs = (footprints, graph.persist(&eddies), cover);
        let shape = state.volume.get(graph, inputs, bake_shape);

        let drift = (stage.wind_run * DRIFT_GAIN).map(|it| it.rem_euclid(TILE_M.into())).as_vec2();
        let origin = Vec3::new(drift.x, base, drift.y);
        let rise = (stage.shot.time * RISE_TILES_PER_SECOND).rem_euclid(1.0) as f32;
        let mut bindings = Bindings::default();
        bindings
            .uniform(graph, "cumulus", &CumulusUniform { origin, rise })
            .read("cumulus_shape", &shape)
            .read("cloud_detail", &detail);
        Self { origin, shape, bindings }
    }
}

/// A layer that is drawn.
pub(crate) struct Cumulus {
    pub(crate) origin: Vec3,
    pub(crate) shadow: Texture,
    bindings: Bindings,
}
binds!(Cumulus);

impl Cumulus {
    /// As `cumulus/lib/composite.wgsl` names them.
    pub(super) const RESULTS: [&str; 3] = ["cumulus_far", "cumulus_near", "cumulus_between"];

    pub(crate) fn drift(stage: &Stage) -> Drift {
        Drift::with_wind(stage.weather.wind() * DRIFT_GAIN as f32)
    }

    pub(crate) fn prepare(
        graph: &mut Graph,
        stage: &Stage,
        keys: &scene::Sky,
        state: &mut State,
        noise: &mut noise::State,
    ) -> Option<Self> {
        if !stage.weather.has_cumulus() || !stage.shot.effects.clouds {
            return None;
        }
        let base = keys.cloud_base.unwrap_or(stage.floor + USUAL_BASE_M);
        let Volume { origin, shape, bindings } =
            Volume::prepare(graph, stage, (keys.cumulus, base), state, noise);
        let inputs = (graph.persist(&shape), stage.daylight.toward_sun);
        let shadow = state.shadow.get(graph, inputs, bake_shadow);
        Some(Self { origin, shadow, bindings })
    }

    /// `air` has the sky, the storm's shadow, and the view's `lit` surfaces.
    pub(super) fn march(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        air: &Bindings,
        history: Option<&mut CloudHistory>,
    ) -> march::Marched {
        let mut inputs = air.clone();
        inputs.with(self).read_or_blank("cumulus_depth", None);
        inputs.constant("STORM_BEHIND_CUMULUS", false);
        let (kind, history) =
            ((&MARCH, march::steps(stage, view)), history.zip(Some(Self::drift(stage))));
        march::cloud(graph, stage, view, kind, &inputs, history)
    }
}

fn bake_shape(
    graph: &mut Graph,
    (footprints, eddies, cover): &(Shared<Footprints>, Persistent<Texture>, f32),
) -> Texture {
    let volume = TextureShape::volume(SHAPE_SIZE, FORMAT);
    graph.cached("cumulus shape", volume, cover.to_bits(), |graph, volume| {
        let map = TextureShape::flat(UVec2::splat(footprints::SIDE), wgpu::TextureFormat::R16Float);
        let (map, eddies) =
            (graph.upload_texture("footprints", map, &footprints.texels), graph.resume(eddies));
        (graph.pass("cumulus bake", "cumulus/shape"))
            .uniform("growth", &GrowthUniform { metres: footprints.growth(*cover) })
            .read("footprints", &map)
            .read("cloud_eddies", &eddies)
            .write("result", volume)
            .dispatch(SHAPE_SIZE);
    })
}

fn bake_shadow(graph: &mut Graph, (volume, toward_sun): &(Persistent<Texture>, Vec3)) -> Texture {
    let (size, volume) = (UVec2::splat(SHADOW_SIDE), graph.resume(volume));
    let mut shadow = graph.texture("cumulus shadow", TextureShape::flat(size, FORMAT));
    (graph.pass("cumulus bake", "cumulus/shadow"))
        .uniform("beams", &BeamsUniform { toward_sun: *toward_sun })
        .read("cumulus_shape", &volume)
        .write("result", &mut shadow)
        .dispatch_2d(size);
    shadow
}
