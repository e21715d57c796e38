//! Where a lake is, in the scene's x and z.

use glam::{DVec2, IVec2};

use crate::world::raster::grid::Grid;
use crate::world::raster::mask::{Mask, Window};

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::world) struct LakeSite {
    pub seed: Option<DVec2>,
    pub dams: Vec<Vec<DVec2>>,
    /// Closed rings. One within another is an island.
    pub outline: Vec<Vec<DVec2>>,
    /// The lowest level on its track, if it has one.
    pub lowest: Option<f64>,
}

pub(super) fn segments(lines: &[Vec<DVec2>]) -> impl Iterator<Item = [DVec2; 2]> {
    lines.iter().flat_map(|line| line.array_windows().copied())
}

impl LakeSite {
    /// The samples inside the outline, and a box that holds them.
    pub(super) fn outlined(&self, grid: &Grid) -> (Mask, Window) {
        let points = || self.outline.iter().flatten().copied();
        let window = grid
            .between(points().fold(DVec2::MAX, DVec2::min), points().fold(DVec2::MIN, DVec2::max));
        let mut crossings = vec![Vec::new(); window.size().y as usize];
        for [a, b] in segments(&self.outline) {
            let rows = grid.between(a.min(b), a.max(b));
            for row in rows.min.y..=rows.max.y {
                let z = grid.zs[row as usize];
                if (a.y <= z) != (b.y <= z) {
                    let x = a.x + (b.x - a.x) * (z - a.y) / (b.y - a.y);
                    crossings[(row - window.min.y) as usize].push(x);
                }
            }
        }
        crossings.iter_mut().for_each(|row| row.sort_by(f64::total_cmp));
        let is_inside = |at: IVec2| {
            let row = &crossings[(at.y - window.min.y) as usize];
            row.partition_point(|&x| x <= grid.xs[at.x as usize]) % 2 == 1
        };
        (Mask::from_fn(window, is_inside), window)
    }
}
