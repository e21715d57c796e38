//! The sky behind everything, with its fair-weather clouds.

use glam::{Vec2, Vec3};

use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Bindings, Graph, Texture, TextureShape};
use crate::passes::atmosphere::daylight::Panorama;
use crate::passes::noise::Noise;
use crate::passes::{HALF, Stage, binds};
use crate::world::{Moment, Shared};

const CLOUD_TILE_M: f64 = 24_000.0;

uniform! {
    struct SkyUniform {
        haze_per_m: Vec3,
        rain_per_m: f32,
        high_sunlight: Vec3,
        cloud_cover: f32,
        cloud_shift: Vec2,
        cloud_tile: f32,
        surround_per_m: f32,
        survey_half: Vec2,
        backdrop: f32,
        exaggeration: f32,
        shows_clouds: bool,
    }
}

#[derive(Default)]
pub(crate) struct State {
    panorama: Bake<Shared<Panorama>, Texture>,
}

/// What `lib/sky.wgsl` and `lib/clouds.wgsl` read.
pub(crate) struct Sky {
    bindings: Bindings,
}
binds!(Sky);

pub(crate) struct Inputs {
    terrain_half_size: Vec2,
    has_panorama: bool,
}

impl From<&Moment<'_>> for Inputs {
    fn from(Moment { world, .. }: &Moment) -> Self {
        Self { terrain_half_size: world.half_size(), has_panorama: world.panorama.is_some() }
    }
}

impl Sky {
    pub(crate) fn prepare(
        graph: &mut Graph,
        stage: &Stage,
        inputs: Inputs,
        state: &mut State,
        noise: &Noise,
    ) -> Self {
        let panorama =
            state.panorama.get(graph, stage.daylight.panorama.clone(), |graph, source| {
                graph.upload_texture(
                    "panorama",
                    TextureShape::flat(source.size, HALF),
                    &source.texels,
                )
            });
        let (weather, eye) = (stage.weather, stage.main.eye);
        let drift = stage.wind_run * 2.0;
        let sky = SkyUniform {
            haze_per_m: weather.haze_per_m(),
            rain_per_m: if stage.shot.effects.rain { weather.rain_haze_per_m(eye) } else { 0.0 },
            high_sunlight: stage.daylight.high_sunlight,
            cloud_cover: stage.daylight.cloud_cover,
            shows_clouds: stage.shot.effects.clouds,
            cloud_shift: (-drift / CLOUD_TILE_M).fract_gl().as_vec2(),
            cloud_tile: CLOUD_TILE_M as f32,
            surround_per_m: weather.surround_haze_per_m(eye),
            survey_half: inputs.terrain_half_size,
            backdrop: weather.backdrop(eye),
            exaggeration: stage.exaggeration,
        };
        let mut bindings = Bindings::default();
        bindings
            .with(noise)
            .uniform(graph, "sky", &sky)
            .read("panorama", &panorama)
            .constant("HAS_SKY_IMAGE", inputs.has_panorama);
        Self { bindings }
    }
}
