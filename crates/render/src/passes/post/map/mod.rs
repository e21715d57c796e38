//! Water, or buildings, coloured by a figure of the flood. The colours go into the light, as what the
//! tone curve will turn into the legend's own, so that their edges are as clean as any.

mod buildings;
mod scale;
#[cfg(test)]
mod tests;

use glam::{UVec2, Vec2, Vec3, Vec4};
pub(crate) use scale::{MARKS, Scale};

use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Bindings, Graph, Texture, TextureShape};
use crate::import::Heightmap;
use crate::passes::Stage;
use crate::passes::water::surface::Water;
use crate::scene::Map;
use crate::world::{BuildingGauges, Flow, Moment, Shared};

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
        wet_depth: f32,
    }
}

#[derive(Default)]
pub(crate) struct State {
    /// The survey's own elevations. The drawn ground has beds dug into it that nobody measured.
    survey: Bake<Shared<Heightmap>, Texture>,
    /// Another run's greatest depths, and the flow's columns and rows.
    against: Bake<(Shared<Vec<f32>>, UVec2), Texture>,
    buildings: buildings::State,
}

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
    flow: Option<&'a Flow>,
    against: Option<&'a Shared<Vec<f32>>>,
    buildings: Option<&'a Shared<BuildingGauges>>,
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
            flow: world.flow.as_deref(),
            against: world.against.as_ref().filter(|_| map == Map::Change),
            // Tiled roofs would pass for the reds of hazard and of change, so they are made grey.
            buildings: (world.building_gauges.as_ref())
                .filter(|_| matches!(map, Map::Hazard | Map::Change | Map::Buildings)),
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
    let heights = state.survey.get_if(graph, inputs.map(|it| it.survey.clone()), upload);
    let against = inputs.and_then(|it| Some((it.against?.clone(), it.flow?.grid.size)));
    let against = state.against.get_if(graph, against, |graph, (depths, size)| {
        let shape = TextureShape::flat(*size, wgpu::TextureFormat::R32Float);
        graph.upload_texture("other run", shape, &depths[..])
    });
    let town = inputs.and_then(|it| Some((it.buildings?.clone(), it.flow?.grid.corner * -2.0)));
    let town = buildings::bindings(graph, &mut state.buildings, town);
    let Some(&Inputs { map, ref scale, survey, white_balance, flow, .. }) = inputs else { return };
    let lattice = survey.lattice();
    let settings = MapUniform {
        marks: std::array::from_fn(|mark| {
            scale.colors[mark].extend(scale.marks[mark] * scale.unit)
        }),
        gain: white_balance * stage.exposure,
        quantity: map as u32,
        first: lattice.first.as_vec2(),
        step: lattice.step.as_vec2() * stride(survey) as f32,
        duration: flow.map_or(0.0, |flow| flow.duration as f32),
        wet_depth: flow.map_or(0.0, |flow| flow.wet_depth as f32),
    };
    let of_water = (map != Map::Buildings).then(|| {
        let mut own = Bindings::default();
        own.read_or_blank("survey", heights.as_ref()).read_or_blank("other_run", against.as_ref());
        own
    });
    for (shader, own) in [("map", of_water), ("map_buildings", town)] {
        let Some(own) = own else { continue };
        (stage.pass(graph, &stage.main, "map", shader).uniform("map", &settings))
            .with(&own)
            .with(water)
            .with(water.floodwater)
            .with(water.terrain)
            .read_or_blank("lit", seen.lit)
            .read_or_blank("water_gbuffer", seen.water_gbuffer)
            .over(light)
            .draw_fullscreen();
    }
}
