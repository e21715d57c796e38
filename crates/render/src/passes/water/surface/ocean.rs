//! Chooses the ocean's tiles: a quadtree fixed in the world, refined in square rings about the camera.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::bodies::BodyLook;
use crate::camera::View;
use crate::passes::Stage;

/// A tile is split when the camera is nearer than this many of its sides.
const SPLIT_DISTANCE: f32 = 2.0;
/// The fewest and most rings, from the finest that the camera's height calls for.
const RINGS: (f32, f32) = (4.0, 10.0);
const SMALLEST_TILE_M: f32 = 1.5;

/// As `water/meshes.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Tile {
    corner: Vec2,
    cell: f32,
    range: f32,
    extent: [Vec2; 2],
}

/// Squares along a tile's side. A high sea stands against the sky, so its outline needs more.
pub(super) fn quads(stage: &Stage, sea: &BodyLook) -> u32 {
    const HIGH_SEA_M: f32 = 4.0;
    let quality = &stage.quality.water;
    if sea.pattern_height < HIGH_SEA_M { quality.tile_quads } else { quality.high_sea_tile_quads }
}

/// Metres between vertices for each metre from the eye, on average.
pub(super) fn mesh_spacing(quads: u32) -> f32 {
    0.7 / (SPLIT_DISTANCE * quads as f32)
}

struct Selection<'a> {
    view: &'a View,
    level: f32,
    reach: f32,
    quads: f32,
    finest_cell: f32,
    extent: [Vec2; 2],
    tiles: Vec<Tile>,
}

/// The tiles in view. `reach` is how far waves can move a vertex, and vertices more than
/// `flat_spacing` apart they do not move.
pub(super) fn tiles(
    view: &View,
    level: f32,
    reach: f32,
    flat_spacing: f32,
    quads: u32,
) -> Vec<Tile> {
    // Cells are powers of two, so that neighbours agree on their vertices to the last bit.
    let smallest = SMALLEST_TILE_M
        .max(reach / 3.0)
        .max((view.eye.y - level).abs() / 8.0)
        .max(view.eye.xz().length() / 1e5);
    let finest_cell = (smallest / quads as f32).log2().ceil().exp2();
    let flat_beyond = flat_spacing / mesh_spacing(quads);
    let rings = (flat_beyond / (SPLIT_DISTANCE * finest_cell * quads as f32)).log2().ceil();
    let cell = finest_cell * rings.clamp(RINGS.0, RINGS.1).exp2();
    let side = cell * quads as f32;
    let first = (view.eye.xz() / side).round() - 3.0;
    let extent = [first * side, (first + 6.0) * side];
    let mut selection = Selection {
        view,
        level,
        reach,
        quads: quads as f32,
        finest_cell,
        extent,
        tiles: Vec::new(),
    };
    for index in 0..36 {
        selection.visit(
            (first + Vec2::new((index % 6) as f32, (index / 6) as f32)) * quads as f32,
            cell,
        );
    }
    // Near water first, so that it hides what is behind.
    selection.tiles.sort_by(|a, b| a.cell.total_cmp(&b.cell));
    selection.tiles
}

impl Selection<'_> {
    fn visit(&mut self, corner: Vec2, cell: f32) {
        let side = cell * self.quads;
        let [least, greatest] = [corner * cell, corner * cell + side];
        let flat = [least, greatest].map(|place| Vec3::new(place.x, self.level, place.y));
        // The outermost tiles are stretched to the horizon.
        let outermost = least.cmple(self.extent[0]).any() || greatest.cmpge(self.extent[1]).any();
        let slack = Vec3::splat(self.reach * 1.5) + Vec3::new(cell, 0.0, cell);
        if !outermost && !self.view.sees([flat[0] - slack, flat[1] + slack]) {
            return;
        }
        let distance = (self.view.eye - self.view.eye.clamp(flat[0], flat[1])).abs().max_element();
        if cell > self.finest_cell && distance < SPLIT_DISTANCE * side {
            for quarter in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
                self.visit(corner * 2.0 + quarter * self.quads, cell / 2.0);
            }
        } else {
            self.tiles.push(Tile {
                corner,
                cell,
                range: 2.0 * SPLIT_DISTANCE * side,
                extent: self.extent,
            });
        }
    }
}
