//! Water coloured by its depth, speed or arrival. The colours go into the light, as what the tone
//! curve will turn into the legend's own, so that their edges are as clean as any.

mod scale;

use glam::{UVec2, Vec2, Vec3, Vec4};
pub(crate) use scale::{MARKS, Scale, color_at};

use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Graph, Texture, TextureShape};
use crate::import::Heightmap;
use crate::passes::Stage;
use crate::passes::water::surface::Water;
use crate::scene::Map;
use crate::world::{Moment, Shared};

const MOST_SAMPLES_A_SIDE: usize = 4097;
/// As in `map.wgsl`.
const NO_DATA: f32 = 1e30;

uniform! {
    struct MapUniform {
        marks: [Vec4; MARKS],
        gain: Vec3,
        quantity: u32,
        first: Vec2,
        step: Vec2,
        duration: f32,
    }
}

/// The survey's own elevations. The drawn ground has beds dug into it that nobody measured.
pub(crate) type State = Bake<Shared<Heightmap>, Texture>;

fn stride(survey: &Heightmap) -> usize {
    survey.columns.max(survey.rows).div_ceil(MOST_SAMPLES_A_SIDE)
}

fn upload(graph: &mut Graph, survey: &Shared<Heightmap>) -> Texture {
    let stride = stride(survey);
    let rows = survey.heights.chunks(survey.columns).step_by(stride);
    let heights = rows
        .flat_map(|row| row.iter().step_by(stride))
        .map(|&it| if it.is_nan() { NO_DATA } else { it });
    let size = UVec2::from([survey.columns, survey.rows].map(|side| side.div_ceil(stride) as u32));
    graph.upload_texture(
        "survey",
        TextureShape::flat(size, wgpu::TextureFormat::R32Float),
        &Vec::from_iter(heights),
    )
}

/// What the camera's view drew: its lit surfaces, and which of them are water.
pub(crate) struct Seen<'a> {
    pub lit: Option<&'a Texture>,
    pub water_gbuffer: Option<&'a Texture>,
}

pub(crate) struct Inputs<'a> {
    map: Map,
    scale: Scale,
    survey: &'a Shared<Heightmap>,
    white_balance: Vec3,
    /// Of the flow, in simulated seconds.
    duration: f32,
}

impl<'a> Inputs<'a> {
    /// None if the picture is no map.
    pub(crate) fn of(moment @ Moment { world, keys, .. }: &'a Moment) -> Option<Self> {
        let map = keys.picture.map?;
        Some(Self {
            map,
            survey: world.survey.as_ref()?,
            scale: Scale::of(moment, map),
            white_balance: super::tone_map::white_balance(&keys.picture),
            duration: keys.flow.as_ref().map_or(0.0, |flow| flow.duration as f32),
        })
    }
}

pub(crate) fn draw(
    graph: &mut Graph,
    stage: &Stage,
    inputs: Option<&Inputs>,
    state: &mut State,
    water: &Water,
    seen: Seen,
    light: &mut Texture,
) {
    let heights = state.get_if(graph, inputs.map(|it| it.survey.clone()), upload);
    let Some(&Inputs { map, ref scale, survey, white_balance, duration }) = inputs else { return };
    let lattice = survey.lattice();
    let settings = MapUniform {
        marks: std::array::from_fn(|mark| {
            scale::COLORS[mark].extend(scale.marks[mark] * scale.unit)
        }),
        gain: white_balance * stage.exposure,
        quantity: map as u32,
        first: lattice.first.as_vec2(),
        step: lattice.step.as_vec2() * stride(survey) as f32,
        duration,
    };
    (stage.pass(graph, &stage.main, "map", "map").uniform("map", &settings))
        .with(water)
        .with(water.floodwater)
        .with(water.terrain)
        .read_or_blank("survey", heights.as_ref())
        .read_or_blank("lit", seen.lit)
        .read_or_blank("water_gbuffer", seen.water_gbuffer)
        .over(light)
        .draw_fullscreen();
}
