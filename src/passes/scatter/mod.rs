//! Trees, bushes, grass and stones, sown over the ground by its cover. Near the eye a plant is a
//! model; farther off it is a billboard that shows the model's portrait from about that height.

mod mesh;
mod select;
mod shapes;
mod sow;
#[cfg(test)]
mod tests;
mod tiles;
mod trees;

use std::sync::{Arc, Mutex, PoisonError};

use glam::{UVec2, Vec2};
use select::Selection;
use shapes::{Shape, Shapes};
use tiles::{Item, Sower, Tiles};
use wgpu::TextureFormat::Rgba8Unorm;

use super::surfaces::Canvas;
use super::terrain::Land;
use super::{DEPTH, Stage};
use crate::camera::View;
use crate::graph::{Bindings, Buffer, Draw, Graph, Texture, TextureShape};
use crate::scene::Style;
use crate::world::World;

/// These four are as in `scatter/sprigs.wgsl` and `scatter/lib/item.wgsl`.
const SPRIGS: UVec2 = UVec2::new(4 * 512, 512);
const STROKES: u32 = 4 * 512;
const PORTRAIT_SIDE: u32 = 256;
const PORTRAIT_ROWS: u32 = 4;

/// What is scattered in this frame, if anything.
pub(crate) struct Scatter<'a>(Option<Sown<'a>>);

struct Sown<'a> {
    world: &'a World,
    land: Land<'a>,
    shapes: Arc<Shapes>,
    footprints: Arc<Vec<[Vec2; 2]>>,
    tiles: Arc<Mutex<Tiles>>,
    /// Vertices and indices.
    buffers: Vec<Buffer>,
    bindings: Bindings,
}

/// Metres from the eye at which the forest begins to thin; 0 when there are no trees.
pub(super) fn tree_reach(stage: &Stage) -> f32 {
    let densest = sow::LAYERS.iter().find(|layer| layer.kind == sow::Kind::Tree);
    densest.filter(|_| is_on(stage)).map_or(0.0, |layer| layer.reach * select::reach_scale(stage))
}

fn is_on(stage: &Stage) -> bool {
    stage.keys.terrain.as_ref().is_some_and(|terrain| terrain.scatter)
}

impl<'a> Scatter<'a> {
    pub(crate) fn sow(graph: &mut Graph, stage: &Stage<'a>) -> Self {
        let land = Land::of(graph, stage).filter(|_| is_on(stage));
        Self(land.map(|land| Sown::new(graph, stage, land)))
    }

    pub(crate) fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, canvas: &mut Canvas) {
        if let Some(sown) = &self.0 {
            sown.draw(graph, stage, view, canvas);
        }
    }
}

impl<'a> Sown<'a> {
    fn new(graph: &mut Graph, stage: &Stage<'a>, land: Land<'a>) -> Self {
        let (world, toon) = (stage.world, stage.keys.picture.style == Style::Toon);
        let shapes = graph.memo("scatter shapes", toon, || Shapes::new(toon));
        let buffers = graph.baked_all("scatter buffers", toon, |graph| {
            vec![
                graph.upload_buffer("scatter vertices", &shapes.mesh.vertices),
                graph.upload_buffer("scatter indices", &shapes.mesh.indices),
            ]
        });
        let mut bindings = Bindings::default();
        bindings.read("sprigs", &graph.baked("sprigs", (), |graph| bake_sprigs(graph, stage)));
        let portraits = graph.baked("portraits", toon, |graph| {
            bake_portraits(graph, stage, &bindings, &shapes, &buffers)
        });
        bindings.read("portraits", &portraits);

        let key = (land.key(), world.props.id, world.drape.as_ref().map(|drape| drape.id), toon);
        let footprints = graph.memo("prop footprints", key, || tiles::footprints(world));
        let tiles = graph.memo("scatter tiles", key, Mutex::<Tiles>::default);
        tiles.lock().unwrap_or_else(PoisonError::into_inner).begin_frame();
        Self { world, land, shapes, footprints, tiles, buffers, bindings }
    }

    fn sower(&self) -> Sower<'_> {
        let Self { world, land, shapes, footprints, .. } = self;
        Sower { world, land, shapes, footprints }
    }

    fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, canvas: &mut Canvas) {
        let mut tiles = self.tiles.lock().unwrap_or_else(PoisonError::into_inner);
        let Selection { models, billboards, specks } =
            Selection::of(stage, view, &self.sower(), &mut tiles);
        let (plants, mut stones): (Vec<_>, Vec<_>) =
            models.into_iter().partition(|(_, item)| usize::from(item.shape) < Shape::PLANTS);
        stones.sort_by_key(|(level, item)| (*level, item.shape));

        let name = if matches!(canvas, Canvas::Depth(_)) { "scatter shadows" } else { "scatter" };
        for (models, shaders, primitive) in [
            (stones, ["scatter/stones", "scatter/stones::depth"], view.front_faces()),
            (plants, ["scatter/plants", "scatter/plants::depth"], Default::default()),
        ] {
            canvas
                .pass(graph, stage, view, name, shaders)
                .with(&self.bindings)
                .primitive(primitive)
                .vertices(&self.buffers[0])
                .indices(&self.buffers[1])
                .instances(&Vec::from_iter(models.iter().map(|(_, item)| *item)))
                .draw_all(self.draws(&models));
        }

        // A quad's corners are numbered 0 to 3, and a speck's 4 to 6.
        let topology = wgpu::PrimitiveTopology::TriangleStrip;
        for (items, corners) in [(billboards, 0..4), (specks, 4..7)] {
            canvas
                .pass(graph, stage, view, name, ["scatter/billboards", "scatter/billboards::depth"])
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
            let elements = self.shapes.levels[usize::from(item.shape)][level].clone();
            Draw { elements, instances: end - run.len() as u32..end }
        });
        draws.collect()
    }
}

fn bake_sprigs(graph: &mut Graph, stage: &Stage) -> Texture {
    let mut sprigs = graph.texture("sprigs", TextureShape::flat(SPRIGS, Rgba8Unorm).with_mips(7));
    graph
        .pass("scatter bake", "scatter/sprigs")
        .with(&stage.shared)
        .target(&mut sprigs)
        .draw_quads(STROKES);
    graph.mipmaps("scatter mips", &mut sprigs);
    sprigs
}

/// A column for each plant, and a row for each height that it is seen from.
fn bake_portraits(
    graph: &mut Graph,
    stage: &Stage,
    bindings: &Bindings,
    shapes: &Shapes,
    buffers: &[Buffer],
) -> Texture {
    let size = UVec2::new(Shape::PLANTS as u32, PORTRAIT_ROWS) * PORTRAIT_SIDE;
    let mut portraits =
        graph.texture("portraits", TextureShape::flat(size, Rgba8Unorm).with_mips(7));
    let mut depth = graph.texture("portrait depth", TextureShape::flat(size, DEPTH));
    let draws = (0..).zip(&shapes.levels[..Shape::PLANTS]).map(|(column, levels)| Draw {
        elements: levels[0].clone(),
        instances: column * PORTRAIT_ROWS..(column + 1) * PORTRAIT_ROWS,
    });
    graph
        .pass("scatter bake", "scatter/plants::portrait")
        .with(&stage.shared)
        .with(bindings)
        .target(&mut portraits)
        .depth(&mut depth)
        .vertices(&buffers[0])
        .indices(&buffers[1])
        .draw_all(draws.collect());
    graph.mipmaps("scatter mips", &mut portraits);
    portraits
}
