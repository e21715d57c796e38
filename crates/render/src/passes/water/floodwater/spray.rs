//! Where a flood is fast and white enough to throw spray.

use glam::Vec2;

use super::Floodwater;
use super::readback::TILE_CELLS;
use crate::camera::View;

/// Slower or clearer water throws none.
const LEAST_SPEED_M_PER_S: f32 = 2.0;
const LEAST_FOAM: f32 = 0.2;
const HIGHEST_M: f32 = 20.0;

impl Floodwater {
    /// The distance to each such tile in view, with its first cell; and the cells along a tile's
    /// side. None without a flood.
    pub(crate) fn spraying_tiles(&self, view: &View) -> Option<(Vec<(f32, Vec2)>, u32)> {
        let readback = self.readback.as_ref()?;
        let tiles = readback.flooded_tiles().filter_map(|(origin, tile)| {
            let heights = [tile.lowest, tile.highest + HIGHEST_M];
            let bounds = readback.bounds(origin - 2.0, TILE_CELLS as f32 + 4.0, heights);
            let sprays = tile.speed > LEAST_SPEED_M_PER_S && tile.foam > LEAST_FOAM;
            (sprays && view.sees(bounds)).then(|| (view.distance_to(bounds), origin + 1.0))
        });
        Some((tiles.collect(), TILE_CELLS))
    }
}
