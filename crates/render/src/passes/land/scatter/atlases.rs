//! The two atlases that plants are textured from: foliage cards, and impostors of whole plants.

use glam::UVec2;
use wgpu::TextureFormat::Rgba8Unorm;

use super::shapes::{Shape, Shapes};
use crate::graph::{Buffer, Draw, Graph, Persistent, Texture, TextureShape};
use crate::passes::DEPTH;
use crate::world::Shared;

/// These four are as in `scatter/foliage_cards.wgsl` and `scatter/lib/item.wgsl`.
const CARDS: UVec2 = UVec2::new(4 * 512, 512);
const STROKES: u32 = 4 * 512;
const IMPOSTOR_SIDE: u32 = 256;
const IMPOSTOR_ROWS: u32 = 4;

#[derive(PartialEq)]
pub(super) struct ImpostorInputs {
    pub shapes: Shared<Shapes>,
    pub vertices: Persistent<Buffer>,
    pub indices: Persistent<Buffer>,
    pub cards: Persistent<Texture>,
    pub toon: bool,
}

pub(super) fn bake_cards(graph: &mut Graph, (): &()) -> Texture {
    let mut cards =
        graph.texture("foliage cards", TextureShape::flat(CARDS, Rgba8Unorm).with_mips(7));
    graph.pass("scatter bake", "scatter/foliage_cards").target(&mut cards).draw_quads(STROKES);
    graph.mipmaps("scatter mips", &mut cards);
    cards
}

/// A column for each plant, and a row for each height that it is seen from.
pub(super) fn bake_impostors(graph: &mut Graph, inputs: &ImpostorInputs) -> Texture {
    let size = UVec2::new(Shape::PLANTS as u32, IMPOSTOR_ROWS) * IMPOSTOR_SIDE;
    let mut impostors =
        graph.texture("impostors", TextureShape::flat(size, Rgba8Unorm).with_mips(7));
    let mut depth = graph.texture("impostor depth", TextureShape::flat(size, DEPTH));
    let [vertices, indices] = [&inputs.vertices, &inputs.indices].map(|it| graph.resume(it));
    let cards = graph.resume(&inputs.cards);
    let draws = (0..).zip(&inputs.shapes.levels[..Shape::PLANTS]).map(|(column, levels)| Draw {
        elements: levels[0].clone(),
        instances: column * IMPOSTOR_ROWS..(column + 1) * IMPOSTOR_ROWS,
    });
    graph
        .pass("scatter bake", "scatter/plants::impostor")
        .constant("TOON_WORLD", inputs.toon)
        .read("foliage_cards", &cards)
        .target(&mut impostors)
        .depth(&mut depth)
        .vertices(&vertices)
        .indices(&indices)
        .draw_all(draws.collect());
    graph.mipmaps("scatter mips", &mut impostors);
    impostors
}
