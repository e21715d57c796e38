//! Trees, bushes, grass and stones, placed over the ground by its cover. Near the eye a plant is a
//! model; farther off it is an impostor: a billboard with its picture from about that height.

mod atlases;
mod inputs;
mod inventory;
mod layers;
mod mesh;
mod select;
mod shapes;
#[cfg(test)]
mod tests;
mod tiles;
mod town;
mod trees;

use std::sync::{Mutex, MutexGuard, PoisonError};

use atlases::ImpostorInputs;
pub(crate) use inputs::Inputs;
pub(crate) use inventory::inventory;
use select::Selection;
use shapes::{Shape, Shapes};
use tiles::{Item, Placer, Tiles};

use crate::camera::View;
use crate::graph::{Bake, Bindings, Buffer, Draw, Graph, Texture};
use crate::passes::land::gbuffer::{Solid, Target, front_faces};
use crate::passes::land::terrain::{LandCover, Terrain};
use crate::passes::water::floodwater::Floodwater;
use crate::passes::{Memo, Stage};

use crate::world::Shared;

#[derive(Default)]
pub(crate) struct State {
    /// By whether they are toon.
    shapes: Memo<bool, Shapes>,
    vertices: Bake<Shared<Shapes>, Buffer>,
    indices: Bake<Shared<Shapes>, Buffer>,
    cards: Bake<(), Texture>,
    impostors: Bake<ImpostorInputs, Texture>,
    /// Each view places those that it is the first to see.
    tiles: Memo<Placer, Mutex<Tiles>>,
}

/// What is scattered in this frame, if anything.
pub(crate) struct Scatter(Option<Placed>);

struct Placed {
    placer: Placer,
    levels: Vec<f32>,
    tiles: Shared<Mutex<Tiles>>,
    vertices: Buffer,
    indices: Buffer,
    bindings: Bindings,
}

/// Metres from the eye at which the forest begins to thin; 0 when there are no trees.
pub(crate) fn tree_reach(stage: &Stage, keys: Option<&crate::scene::Terrain>) -> f32 {
    let densest = layers::LAYERS.iter().find(|layer| layer.kind == layers::Kind::Tree);
    densest
        .filter(|_| inputs::is_on(keys))
        .map_or(0.0, |layer| layer.reach * select::reach_scale(stage))
}

impl Scatter {
    pub(crate) fn prepare(
        graph: &mut Graph,
        stage: &Stage,
        inputs: Option<Inputs>,
        state: &mut State,
        terrain: &Terrain,
    ) -> Self {
        let Some((inputs, cover)) = inputs.zip(terrain.cover.as_ref()) else {
            state.tiles = Memo::default();
            return Self(None);
        };
        Self(Some(Placed::new(graph, stage, inputs, state, terrain, cover)))
    }

    /// Lets a flood bend the plants that it runs through.
    pub(crate) fn in_flood(mut self, floodwater: &Floodwater) -> Self {
        if let Some(placed) = &mut self.0 {
            placed.bindings.with(floodwater);
        }
        self
    }
}

impl Solid for Scatter {
    fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, target: &mut Target) {
        if let Some(placed) = &self.0 {
            placed.draw(graph, stage, view, target);
        }
    }
}

impl Placed {
    fn new(
        graph: &mut Graph,
        stage: &Stage,
        inputs: Inputs,
        state: &mut State,
        terrain: &Terrain,
        cover: &LandCover,
    ) -> Self {
        let Inputs { is_toon: toon, footprints, levels } = inputs;
        let shapes = state.shapes.get(toon, |&toon| Shapes::new(toon));
        let vertices = state.vertices.get(graph, shapes.clone(), |graph, shapes| {
            graph.upload_buffer("scatter vertices", &shapes.mesh.vertices)
        });
        let indices = state.indices.get(graph, shapes.clone(), |graph, shapes| {
            graph.upload_buffer("scatter indices", &shapes.mesh.indices)
        });
        let cards = state.cards.get(graph, (), atlases::bake_cards);
        let inputs = ImpostorInputs {
            shapes: shapes.clone(),
            vertices: graph.persist(&vertices),
            indices: graph.persist(&indices),
            cards: graph.persist(&cards),
            toon,
        };
        let impostors = state.impostors.get(graph, inputs, atlases::bake_impostors);
        let mut bindings = Bindings::default();
        bindings.with(terrain).read("foliage_cards", &cards).read("impostors", &impostors);

        let placer =
            Placer { cover: cover.clone(), shapes, exaggeration: stage.exaggeration, footprints };
        let tiles = state.tiles.get(placer.clone(), |_| Mutex::default());
        let placed = Self { placer, levels, tiles, vertices, indices, bindings };
        placed.tiles().begin_frame();
        placed
    }

    fn tiles(&self) -> MutexGuard<'_, Tiles> {
        self.tiles.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, target: &mut Target) {
        let Selection { models, billboards, specks } =
            Selection::of(stage, view, &self.placer, &self.levels, &mut self.tiles());
        let (plants, mut stones): (Vec<_>, Vec<_>) =
            models.into_iter().partition(|(_, item)| usize::from(item.shape) < Shape::PLANTS);
        stones.sort_by_key(|(level, item)| (*level, item.shape));

        let name = if matches!(target, Target::Depth(..)) { "scatter shadows" } else { "scatter" };
        for (models, shaders, primitive) in [
            (stones, ["scatter/stones", "scatter/stones::depth"], front_faces(view)),
            (plants, ["scatter/plants", "scatter/plants::depth"], Default::default()),
        ] {
            target
                .pass(graph, stage, view, name, shaders)
                .with(&self.bindings)
                .primitive(primitive)
                .vertices(&self.vertices)
                .indices(&self.indices)
                .instances(&Vec::from_iter(models.iter().map(|(_, item)| *item)))
                .draw_all(self.draws(&models));
        }

        // A quad's corners are numbered 0 to 3, and a speck's 4 to 6.
        let topology = wgpu::PrimitiveTopology::TriangleStrip;
        for (items, corners) in [(billboards, 0..4), (specks, 4..7)] {
            target
                .pass(graph, stage, view, name, ["scatter/impostors", "scatter/impostors::depth"])
                .with(&self.bindings)
                .primitive(wgpu::PrimitiveState { topology, ..Default::default() })
                .instances(&items)
                .draw(corners, 0..items.len() as u32);
        }
    }

    /// A draw for each run of models that are alike.
    fn draws(&self, models: &[(usize, Item)]) -> Vec<Draw> {
        let mut end = 0;
        let runs = models.chunk_by(|a, b| (a.0, a.1.shape) == (b.0, b.1.shape));
        let draws = runs.map(|run| {
            let (level, item) = run[0];
            end += run.len() as u32;
            let elements = self.placer.shapes.levels[usize::from(item.shape)][level].clone();
            Draw { elements, instances: end - run.len() as u32..end }
        });
        draws.collect()
    }
}
