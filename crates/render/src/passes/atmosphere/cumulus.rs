//! Cumulus: a layer of ray-marched fair-weather cloud, and its shadow.

use glam::{UVec2, UVec3, Vec2, Vec3};
use half::f16;
use rayon::prelude::*;

use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Bindings, Graph, Persistent, Texture, TextureShape};
use crate::passes::atmosphere::volumetrics::{CloudHistory, Drift, Random, march, noise};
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
const FOOTPRINT_SIDE: u32 = 160;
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
}

/// Kilometres from each texel to the edge of the nearest cloud's foot.
struct Footprints {
    texels: Vec<f16>,
    rising: Vec<f32>,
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
        let (detail, slopes) = noise.detail(graph);
        let footprints = state.footprints.get((), |()| Footprints::scatter());
        let inputs = (footprints, graph.persist(&detail), keys.cumulus);
        let volume = state.volume.get(graph, inputs, bake_shape);
        let inputs = (graph.persist(&volume), stage.daylight.toward_sun);
        let shadow = state.shadow.get(graph, inputs, bake_shadow);

        let drift = (stage.wind_run * DRIFT_GAIN).map(|it| it.rem_euclid(TILE_M.into())).as_vec2();
        let base = keys.cloud_base.unwrap_or(stage.floor + USUAL_BASE_M);
        let origin = Vec3::new(drift.x, base, drift.y);
        let rise = (stage.shot.time * RISE_TILES_PER_SECOND).rem_euclid(1.0) as f32;
        let mut bindings = Bindings::default();
        bindings
            .uniform(graph, "cumulus", &CumulusUniform { origin, rise })
            .read("cumulus_shape", &volume)
            .read("cloud_detail", &detail)
            .read("cloud_detail_slopes", &slopes);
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

impl Footprints {
    /// Clouds of many sizes, far more of them small than large, each a cluster of discs.
    fn scatter() -> Self {
        /// Along each side of the tile, one to a square so that no part of the sky is left bare.
        const CLOUDS: u32 = 8;
        const DISCS_PER_CLOUD: usize = 5;
        const RADII_M: [f32; 2] = [170.0, 1350.0];
        let mut random = Random::new(1);
        let mut discs = Vec::new();
        for square in (0..CLOUDS * CLOUDS).map(|it| UVec2::new(it % CLOUDS, it / CLOUDS).as_vec2())
        {
            let centre =
                (square + Vec2::new(random.unit(), random.unit())) * TILE_M / CLOUDS as f32;
            let radius = RADII_M[0] * (RADII_M[1] / RADII_M[0]).powf(random.unit());
            discs.extend((0..DISCS_PER_CLOUD).map(|_| {
                let offset = Vec2::new(random.unit(), random.unit()) - 0.5;
                (centre + offset * (2.0 * radius + 500.0), radius * (0.35 + 0.65 * random.unit()))
            }));
        }
        let distance = |index: u32| {
            let place = UVec2::new(index % FOOTPRINT_SIDE, index / FOOTPRINT_SIDE).as_vec2() + 0.5;
            let each = discs.iter().map(|&(centre, radius)| {
                let offset = place / FOOTPRINT_SIDE as f32 - centre / TILE_M;
                (offset - offset.round()).length() * TILE_M - radius
            });
            each.fold(f32::MAX, f32::min)
        };
        let mut rising: Vec<f32> =
            (0..FOOTPRINT_SIDE.pow(2)).into_par_iter().map(distance).collect();
        let texels = rising.iter().map(|metres| f16::from_f32(metres / 1000.0)).collect();
        rising.sort_by(f32::total_cmp);
        Self { texels, rising }
    }

    /// The metres by which they have to grow, to cover a share of the ground.
    fn growth(&self, cover: f32) -> f32 {
        /// Billows reach this far beyond a footprint, so none is left at a cover of 0, and no gap at 1.
        const MARGIN_M: f32 = 300.0;
        let margin = MARGIN_M * (2.0 * cover - 1.0).powi(31);
        self.rising[(cover * (self.rising.len() - 1) as f32) as usize] + margin
    }
}

fn bake_shape(
    graph: &mut Graph,
    (footprints, detail, cover): &(Shared<Footprints>, Persistent<Texture>, f32),
) -> Texture {
    let shape = TextureShape::flat(UVec2::splat(FOOTPRINT_SIDE), wgpu::TextureFormat::R16Float);
    let (map, detail) =
        (graph.upload_texture("footprints", shape, &footprints.texels), graph.resume(detail));
    let [mut distances, mut volume] = ["cumulus distances", "cumulus shape"]
        .map(|name| graph.texture(name, TextureShape::volume(SHAPE_SIZE, FORMAT)));
    (graph.pass("cumulus bake", "cumulus/shape::distances"))
        .uniform("growth", &GrowthUniform { metres: footprints.growth(*cover) })
        .read("footprints", &map)
        .read("cloud_detail", &detail)
        .write("result", &mut distances)
        .dispatch(SHAPE_SIZE);
    let pass =
        graph.pass("cumulus bake", "cumulus/shape::normals").read("cumulus_shape", &distances);
    pass.write("result", &mut volume).dispatch(SHAPE_SIZE);
    volume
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
