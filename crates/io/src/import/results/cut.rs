//! The part of a run that lies within a box, so that the rest costs nothing and stays out of a pack.

use std::sync::Arc;

use glam::{DAffine2, DVec2, IVec2};

use super::{Frame, Frames, Mesh, Results};
use crate::diagnostic::Result;

struct Part {
    whole: Arc<dyn Frames>,
    sites: Vec<u32>,
    cells: Vec<u32>,
}

impl Frames for Part {
    fn read(&self, index: usize) -> Result<Frame> {
        let mut frame = self.whole.read(index)?;
        let (at_sites, at_cells) = frame.lists();
        at_sites.into_iter().for_each(|list| *list = chosen(list, &self.sites));
        at_cells.into_iter().for_each(|list| *list = chosen(list, &self.cells));
        Ok(frame)
    }
}

fn chosen<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().filter_map(|&index| values.get(index as usize).copied()).collect()
}

impl Results {
    /// With only the cells that reach into a box of its own map. None if no cell does.
    pub fn within(self, [least, most]: [DVec2; 2]) -> Option<Self> {
        let [first, last] = self.mesh.bounds();
        if first.cmpge(least).all() && last.cmple(most).all() {
            return Some(self);
        }
        let mut outline = Vec::new();
        let mut cells = Vec::from_iter((0..self.mesh.cell_count() as u32).filter(|&cell| {
            self.mesh.outline(cell as usize, &mut outline);
            let [first, last] = Mesh::bounds_of(outline.iter().copied());
            first.cmplt(most).all() && last.cmpgt(least).all()
        }));
        if cells.len() == self.mesh.cell_count() || cells.is_empty() {
            return (!cells.is_empty()).then_some(self);
        }
        let mut kept_nodes = Vec::new();
        let mesh = match &self.mesh {
            Mesh::Grid { size, map_from_cell } => {
                let at = |&cell: &u32| IVec2::new((cell % size.x) as i32, (cell / size.x) as i32);
                let [first, last] = Mesh::bounds_of(cells.iter().map(|it| at(it).as_dvec2()))
                    .map(|it| it.as_uvec2());
                let row = |y| (first.x..=last.x).map(move |x| y * size.x + x);
                cells = (first.y..=last.y).flat_map(row).collect();
                let map_from_cell = *map_from_cell * DAffine2::from_translation(first.as_dvec2());
                Mesh::Grid { size: last - first + 1, map_from_cell }
            }
            Mesh::Polygons { nodes, .. } => {
                let corners = |&cell: &u32| self.mesh.nodes_of(cell as usize).iter();
                kept_nodes.extend(cells.iter().flat_map(corners));
                kept_nodes.sort_unstable();
                kept_nodes.dedup();
                let renumbered = |node: &u32| kept_nodes.partition_point(|it| it < node) as u32;
                let polygons = cells.iter().map(|cell| corners(cell).map(renumbered));
                Mesh::of_polygons(chosen(nodes, &kept_nodes), polygons)
            }
        };
        let sites = if self.header.is_at_nodes { kept_nodes } else { cells.clone() };
        Some(Self {
            header: self.header,
            mesh,
            beds: chosen(&self.beds, &sites),
            curves: self.curves.of_cells(&cells),
            frames: Arc::new(Part { whole: self.frames, sites, cells }),
        })
    }
}
