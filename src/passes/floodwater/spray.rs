//! Spray over fast, white water.

use glam::Vec2;

use super::Floodwater;
use super::soundings::TILE_CELLS;
use crate::graph::{Bind, Graph, Texture};
use crate::passes::Stage;
use crate::passes::lighting::Lighting;

/// Slower or clearer water throws none.
const LEAST_SPEED_M_PER_S: f32 = 2.0;
const LEAST_FOAM: f32 = 0.2;
const HIGHEST_M: f32 = 20.0;
/// Only the nearest tiles have any.
const MOST_TILES: usize = 600;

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
    let puffs = tiles.into_iter().take(MOST_TILES).rev().flat_map(|(_, origin)| {
        let cell = |index| Vec2::new((index % TILE_CELLS) as f32, (index / TILE_CELLS) as f32);
        (0..TILE_CELLS * TILE_CELLS).map(move |index| origin + 1.0 + cell(index))
    });
    let puffs = Vec::from_iter(puffs);
    stage
        .pass(graph, view, "flood spray", "floodwater/spray")
        .with(lighting)
        .with(water)
        .read_or_blank("lit", lit)
        .instances(&puffs)
        .over(light)
        .depth_test(depth)
        .draw_quads(puffs.len() as u32);
}
