//! Mist: a thin layer that lies on the floors of valleys and on water.

use glam::{UVec2, Vec2};
use half::f16;

use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Bindings, Graph, Texture, TextureShape};
use crate::passes::{Memo, Stage, binds};
use crate::world::{Ground, Lake, Moment, Shared, VALLEY_SIDE, VALLEY_SPAN, valley_floors};

/// At its floor, when `sky.mist` is 1.
const EXTINCTION_PER_M: f32 = 0.016;
/// It thins by e over this share of the terrain's relief, within these metres.
const DEPTH: (f32, [f32; 2]) = (0.03, [7.0, 45.0]);

uniform! {
    #[derive(Default)]
    struct MistUniform {
        span: Vec2,
        drift: Vec2,
        extinction_per_m: f32,
        depth: f32,
        highest_floor: f32,
        lowest_floor: f32,
        steps: u32,
    }
}

/// The ground, the lakes and the level of the sea.
type Surfaces = (Shared<Ground>, Shared<Vec<Lake>>, Option<f32>);

#[derive(Default)]
pub(crate) struct State {
    floors: Memo<Surfaces, Vec<f32>>,
    map: Bake<(Shared<Vec<f32>>, f32), Texture>,
}

pub(crate) struct Inputs<'a> {
    amount: f32,
    ground: Option<&'a Shared<Ground>>,
    lakes: &'a Shared<Vec<Lake>>,
    sea_level: Option<f32>,
    terrain_half_size: Vec2,
}

impl<'a> From<&'a Moment<'a>> for Inputs<'a> {
    fn from(Moment { world, keys, lakes, .. }: &'a Moment) -> Self {
        Self {
            amount: keys.sky.mist,
            ground: world.ground.as_ref(),
            lakes,
            sea_level: keys.ocean.as_ref().map(|ocean| ocean.level as f32),
            terrain_half_size: world.half_size(),
        }
    }
}

/// What `air/lib/mist.wgsl` reads.
pub(crate) struct Mist {
    bindings: Bindings,
}
binds!(Mist);

impl Mist {
    pub(crate) fn prepare(
        graph: &mut Graph,
        stage: &Stage,
        inputs: Inputs,
        state: &mut State,
    ) -> Self {
        let Inputs { amount, ground, lakes, sea_level, terrain_half_size } = inputs;
        let mut bindings = Bindings::default();
        bindings.constant("HAS_MIST", amount > 0.0);
        if amount == 0.0 {
            bindings.uniform(graph, "mist", &MistUniform::default());
            bindings.read_or_blank("valley_floors", None);
            return Self { bindings };
        }
        let floors = ground.cloned().map(|ground| {
            let inputs = (ground, lakes.clone(), sea_level);
            state
                .floors
                .get(inputs, |(ground, lakes, sea_level)| valley_floors(ground, lakes, *sea_level))
        });
        let all = || floors.iter().flat_map(|floors| floors.iter().copied());
        let [lowest_floor, highest_floor] =
            [f32::min, f32::max].map(|pick| all().reduce(pick).or(sea_level).unwrap_or(0.0));
        let map = state.map.get_if(
            graph,
            floors.clone().map(|it| (it, lowest_floor)),
            |graph, (floors, lowest)| {
                let shape = TextureShape::flat(
                    UVec2::splat(VALLEY_SIDE as u32),
                    wgpu::TextureFormat::R16Float,
                );
                let texels =
                    Vec::from_iter(floors.iter().map(|it| f16::from_f32((it - lowest).min(6e4))));
                graph.upload_texture("valley floors", shape, &texels)
            },
        );
        let relief = ground.map_or(0.0, |ground| ground.range[1] - stage.floor);
        let settings = MistUniform {
            span: (2.0 * VALLEY_SPAN * terrain_half_size).max(Vec2::ONE),
            drift: stage.wind_run.as_vec2(),
            extinction_per_m: EXTINCTION_PER_M * amount.powf(1.5),
            depth: (relief * DEPTH.0).clamp(DEPTH.1[0], DEPTH.1[1]),
            highest_floor,
            lowest_floor,
            steps: stage.quality.mist_steps,
        };
        bindings.uniform(graph, "mist", &settings).read_or_blank("valley_floors", map.as_ref());
        Self { bindings }
    }
}
