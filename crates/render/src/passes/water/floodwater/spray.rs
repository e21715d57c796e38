//! Spray over fast, white water.

use glam::{Vec2, Vec4};

use super::Floodwater;
use super::soundings::TILE_CELLS;
use crate::gpu::uniform::uniform;
use crate::graph::{Bind, Bindings, Graph, Texture};
use crate::passes::Stage;
use crate::passes::lighting::illumination::Lighting;
use crate::passes::water::puffs;

/// Slower or clearer water throws none.
const LEAST_SPEED_M_PER_S: f32 = 2.0;
const LEAST_FOAM: f32 = 0.2;
const HIGHEST_M: f32 = 20.0;
/// Only the nearest tiles have any.
const MOST_TILES: usize = 600;

uniform! {
    struct SprayingTiles {
        corners: [Vec4; MOST_TILES / 2],
    }
}

/// A puff for each cell, the farthest first. `water` is what the water's shaders read.
pub(crate) fn draw(
    graph: &mut Graph,
    stage: &Stage,
    lighting: &Lighting,
    (floodwater, water): (&Floodwater, &impl Bind),
    (lit, depth): (Option<&Texture>, &Texture),
    light: &mut Texture,
) {
    let Some(soundings) = floodwater
        .soundings
        .as_ref()
        .filter(|_| stage.shot.effects.foam && stage.shot.effects.spray)
    else {
        return;
    };
    let view = &stage.main;
    let mut tiles = Vec::from_iter(soundings.flooded_tiles().filter_map(|(origin, tile)| {
        let heights = [tile.lowest, tile.highest + HIGHEST_M];
        let bounds = soundings.bounds(origin - 2.0, TILE_CELLS as f32 + 4.0, heights);
        let sprays = tile.speed > LEAST_SPEED_M_PER_S && tile.foam > LEAST_FOAM;
        (sprays && view.sees(bounds)).then(|| (view.distance_to(bounds), origin))
    }));
    tiles.sort_by(|a, b| a.0.total_cmp(&b.0));
    tiles.truncate(MOST_TILES);
    let corner = |index: usize| {
        tiles.iter().rev().nth(index).map_or(Vec2::ZERO, |(_, origin)| *origin + 1.0)
    };
    let corners = std::array::from_fn(|pair| Vec4::from((corner(2 * pair), corner(2 * pair + 1))));
    let mut inputs = Bindings::default();
    inputs.with(lighting).with(water).constant("TILE_CELLS", TILE_CELLS);
    inputs.uniform(graph, "spraying", &SprayingTiles { corners });
    let count = tiles.len() as u32 * TILE_CELLS * TILE_CELLS;
    puffs::draw(graph, stage, ("floodwater/spray", count), &inputs, (lit, depth), light);
}
