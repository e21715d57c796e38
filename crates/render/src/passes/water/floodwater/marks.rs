//! What drawing must know of each of the flow's cells, and that never changes as it runs.

use glam::{DVec2, IVec2, Vec2};
use rayon::prelude::*;

use crate::graph::{Bake, Graph, Texture, TextureShape};
use crate::world::{Face, Flow, Ground, Shared, Shores};

/// As in `floodwater/lib/cells.wgsl`.
const DAM_REACH_CELLS: f32 = 2.0;
const STORED_WATER: u8 = 170;
const BESIDE_WALL: u8 = 85;
/// Ground that is drawn this far under the survey, in water, has been given a bed.
const DUG_M: f32 = 0.05;
/// From this many of the shore map's texels out, the ocean's own mesh alone is drawn.
const OFFSHORE_TEXELS: f32 = 3.0;

type Inputs = (Shared<Flow>, Shared<Ground>, Option<Shared<Shores>>);

#[derive(Default)]
pub(super) struct State(Bake<Inputs, Texture>);

impl State {
    /// As `floodwater/lib/cells.wgsl` reads it.
    pub(super) fn texture(&mut self, graph: &mut Graph, inputs: super::Inputs) -> Option<Texture> {
        let super::Inputs { flow, ground, shores } = inputs;
        let inputs = flow
            .zip(ground)
            .map(|((flow, _), ground)| (flow.clone(), ground.clone(), shores.cloned()));
        self.0.get_if(graph, inputs, |graph, inputs| {
            let shape = TextureShape::flat(inputs.0.grid.size, wgpu::TextureFormat::Rgba8Unorm);
            graph.upload_texture("flood marks", shape, &texels(inputs))
        })
    }
}

fn texels((flow, ground, shores): &Inputs) -> Vec<[u8; 4]> {
    let (grid, columns) = (&flow.grid, flow.grid.size.x as usize);
    let mark = |(index, column): (usize, &Option<[i32; 2]>)| {
        let Some([bed, surface]) = *column else { return [128, 128, 0, 0] };
        let cell = IVec2::new((index % columns) as i32, (index / columns) as i32);
        let place = grid.middle(cell).as_vec2();
        let [offshore, body] = shores.as_ref().map_or([-1.0; 2], |shores| {
            let stride = shores.stride as f32;
            let at = (ground.layout.sample(place) / stride).round().as_uvec2().min(shores.size - 1);
            let [_, distance, body, _] = shores.texels[(at.y * shores.size.x + at.x) as usize];
            [f32::from(distance) / (stride * ground.layout.cell_size.max_element()), body.into()]
        });
        let [bed, surface] = [bed, surface].map(|height| flow.heights.elevation(height) as f32);
        let dug = bed - ground.height_at(place);
        let is_stored_water = offshore > 0.0 && dug > DUG_M && surface - bed < dug.min(1.0);
        let is_open_sea = offshore > OFFSHORE_TEXELS && body == 0.0;
        [128, 128, STORED_WATER * u8::from(is_stored_water), if is_open_sea { 128 } else { 255 }]
    };
    let mut texels: Vec<_> = flow.columns.par_iter().enumerate().map(mark).collect();
    let mut point_to = |face: Face, nearest: &dyn Fn(DVec2) -> DVec2, kind: u8| {
        // With the cells that meet across it only at a corner.
        let along = IVec2::AXES[1 - face.axis];
        let beside = face.cells().into_iter().flat_map(|cell| [cell - along, cell, cell + along]);
        for (cell, index) in beside.filter_map(|cell| Some((cell, grid.index(cell)?))) {
            let to_dam = (nearest(grid.middle(cell)) - grid.middle(cell)) / grid.cell_size;
            let share = (to_dam.as_vec2() / DAM_REACH_CELLS).clamp(Vec2::NEG_ONE, Vec2::ONE);
            let [x, z] = share.to_array().map(|share| (128.0 + 127.0 * share).round() as u8);
            // No way at all would mean that there is no wall.
            let x = x + u8::from(kind == BESIDE_WALL && [x, z] == [128; 2]);
            let [.., flags, data] = texels[index];
            texels[index] = [x, z, flags & STORED_WATER | kind, data];
        }
    };
    for wall in &flow.walls {
        for weir in &wall.weirs {
            point_to(weir.face, &|place| wall.nearest(place, weir.station), BESIDE_WALL);
        }
    }
    for dam in &flow.dams {
        dam.faces.iter().for_each(|it| point_to(it.face, &|place| dam.nearest(place), 0));
    }
    texels
}
