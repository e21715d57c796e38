//! The flow's mesh: a quadtree of patches over the tiles that hold water, finest where the surface
//! is uneven and near.

use glam::{UVec2, Vec2};

use super::readback::{FloodReadback, TILE_CELLS, Tile};
use crate::camera::View;
use crate::graph::{Bake, Buffer, Graph, PassBuilder};
use crate::passes::Stage;
use crate::passes::land::grid;

/// With the skirt's, as in `floodwater/mesh.wgsl`.
const QUADS: u32 = TILE_CELLS + 2;
/// Water that rises less than this on screen is level, and needs no more vertices.
const LEVEL_PIXELS: f32 = 0.5;
/// Faster water boils, by up to so many metres, and is meshed finer than its cells down to a size.
const BOILING_M_PER_S: f32 = 2.0;
const TALLEST_BOIL_M: f32 = 2.4;
const FINEST_QUAD_M: f32 = 0.4;

const DRY: Tile = Tile {
    lowest: f32::MAX,
    highest: f32::MIN,
    speed: 0.0,
    foam: 0.0,
    is_inshore: 0.0,
    lowest_bed: f32::MAX,
};

#[derive(Default)]
pub(super) struct State {
    faces: Bake<(), Buffer>,
    edges: Bake<(), Buffer>,
}

/// As `floodwater/mesh.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
struct Patch {
    origin: Vec2,
    stride: f32,
    highest: f32,
    skirt: f32,
}

/// What the camera sees of the flow's surface.
pub(crate) struct Surface {
    patches: Vec<Patch>,
    faces: Buffer,
    edges: Buffer,
}

impl Surface {
    pub(super) fn new(
        graph: &mut Graph,
        stage: &Stage,
        state: &mut State,
        readback: &FloodReadback,
    ) -> Self {
        let tree = Quadtree {
            readback,
            levels: pyramid(readback),
            view: &stage.main,
            quad_pixels: stage.quality.water.flood_quad_pixels,
        };
        let mut patches = Vec::new();
        tree.select(tree.levels.len() as i32 - 1, UVec2::ZERO, &mut patches);
        Self {
            patches,
            faces: state.faces.get(graph, (), |graph, ()| {
                graph.upload_buffer("flood patch", &grid::triangles(QUADS))
            }),
            edges: state.edges.get(graph, (), |graph, ()| {
                graph.upload_buffer("flood patch", &grid::edges(&grid::triangles(QUADS)))
            }),
        }
    }

    /// `pass` has the shader `floodwater/mesh`.
    pub(crate) fn draw_faces(&self, pass: PassBuilder) {
        let pass = pass.indices(&self.faces).instances(&self.patches);
        pass.draw(0..QUADS * QUADS * 6, 0..self.patches.len() as u32);
    }

    /// `pass` has the shader `floodwater/mesh::wires`.
    pub(crate) fn draw_edges(&self, pass: PassBuilder) {
        let pass = pass.indices(&self.edges).instances(&self.patches);
        pass.draw(0..QUADS * QUADS * 12, 0..self.patches.len() as u32);
    }
}

/// Tiles, row by row, and their columns and rows.
type Level = (Vec<Tile>, UVec2);

fn tile_at((tiles, size): &Level, at: UVec2) -> Tile {
    let is_there = at.cmplt(*size).all();
    let tile = is_there.then(|| tiles[(at.y * size.x + at.x) as usize]);
    tile.filter(|tile| tile.is_inshore > 0.0).unwrap_or(DRY)
}

fn children(at: UVec2) -> [UVec2; 4] {
    [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| at * 2 + step)
}

/// The tiles, and then ever fewer that each sum up four.
fn pyramid(readback: &FloodReadback) -> Vec<Level> {
    let tiles = (readback.tiles.clone(), FloodReadback::tile_count(&readback.grid));
    let coarser = |finer: &Level| {
        let size = (finer.1 + 1) / 2;
        let summed = |index| {
            let four = children(UVec2::new(index % size.x, index / size.x));
            four.map(|at| tile_at(finer, at)).into_iter().fold(DRY, Tile::joined)
        };
        (finer.1 != UVec2::ONE).then(|| ((0..size.element_product()).map(summed).collect(), size))
    };
    std::iter::successors(Some(tiles), coarser).collect()
}

struct Quadtree<'a> {
    readback: &'a FloodReadback,
    levels: Vec<Level>,
    view: &'a View,
    quad_pixels: f32,
}

impl Quadtree<'_> {
    /// A patch of level 0 is one tile, and those of lower levels are parts of one.
    fn select(&self, level: i32, at: UVec2, patches: &mut Vec<Patch>) {
        let tile = tile_at(&self.levels[level.max(0) as usize], at >> (-level).max(0));
        let stride = 2_f32.powi(level);
        let (cells, quad) = (
            TILE_CELLS as f32 * stride,
            stride * self.readback.grid.cell_size.max_element() as f32,
        );
        let origin = at.as_vec2() * cells - 1.0;
        let boil = if tile.speed > BOILING_M_PER_S { TALLEST_BOIL_M } else { 0.0 };
        // A front comes down to the ground, and a dam draws its vertices aside.
        let heights = [tile.lowest - boil - cells.max(8.0) * quad / stride, tile.highest + boil];
        let bounds = self.readback.bounds(origin - 2.0, cells + 4.0, heights);
        if tile.is_inshore == 0.0 || !self.view.sees(bounds) {
            return;
        }
        let surface = self.readback.bounds(origin, cells, [tile.lowest, tile.highest]);
        let pixel = self.view.pixel_size(self.view.distance_to(surface));
        let is_uneven = match level > 0 {
            // A level patch that is far larger than its water would miss the shore's vertices.
            true => {
                tile.highest - tile.lowest + boil > LEVEL_PIXELS * pixel || !self.is_full(level, at)
            }
            false => boil > 0.0 && quad / 2.0 >= FINEST_QUAD_M,
        };
        if is_uneven && quad > self.quad_pixels * pixel {
            children(at).into_iter().for_each(|child| self.select(level - 1, child, patches));
        } else {
            let skirt = (tile.highest - tile.lowest + boil).min(quad) + pixel;
            patches.push(Patch { origin, stride, highest: tile.highest, skirt });
        }
    }

    /// Whether every tile under a patch holds water.
    fn is_full(&self, level: i32, at: UVec2) -> bool {
        match level {
            0 => tile_at(&self.levels[0], at).is_inshore > 0.0,
            _ => children(at).into_iter().all(|child| self.is_full(level - 1, child)),
        }
    }
}
