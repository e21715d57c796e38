//! A lake's shoreline as rings, by marching squares over the survey.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2};

use super::Lake;
use crate::import::Heightmap;
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::Window;

/// A square's corners, anticlockwise seen from above.
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X];
/// The shore keeps this share of a cell from every sample, so that no two rings touch.
const CLEARANCE: f32 = 0.05;

impl Lake {
    /// Closed rings of x and z, with the water on their left: anticlockwise around it seen from
    /// above, and clockwise around its islands.
    pub fn shoreline(&self, survey: &Heightmap) -> Vec<Vec<DVec2>> {
        let (grid, wet) = (Grid::of_survey(survey), &self.flood.wet);
        // The shore crosses between a wet sample and a dry one. Each crossing leads to the next.
        let mut next = BTreeMap::new();
        let squares = Window { min: self.flood.bounds.min - 1, max: self.flood.bounds.max };
        for square in squares.samples() {
            let corner = |index: usize| square + CORNERS[index % 4];
            for out in (0..4).filter(|&side| wet.has(corner(side)) && !wet.has(corner(side + 1))) {
                // Taking the first wet corner joins water across a diagonal, as the fill does.
                let back = (out + 2..out + 4).find(|&it| wet.has(corner(it))).unwrap_or(out + 4);
                let crossing =
                    |wet: usize, dry: usize| [corner(wet).to_array(), corner(dry).to_array()];
                next.insert(crossing(out, out + 1), crossing(back, back - 1));
            }
        }
        let lattice = survey.lattice();
        let place = |crossing: [[i32; 2]; 2]| {
            let [wet, dry] = crossing.map(IVec2::from);
            let beyond = grid.window().contains(dry).then(|| grid.height(dry));
            // At a dam, a gap or the edge, the water ends with its cell.
            let share = beyond.filter(|&height| height > self.basin.level).map_or(0.5, |height| {
                (self.basin.level - grid.height(wet)) / (height - grid.height(wet))
            });
            let share = share.clamp(CLEARANCE, 1.0 - CLEARANCE);
            lattice.first + wet.as_dvec2().lerp(dry.as_dvec2(), share.into()) * lattice.step
        };
        let mut rings = Vec::new();
        while let Some((start, mut crossing)) = next.pop_first() {
            let mut ring = vec![place(start), place(crossing)];
            while let Some(following) = next.remove(&crossing) {
                crossing = following;
                ring.push(place(crossing));
            }
            rings.push(ring);
        }
        rings
    }

    /// Raises each of `depths`, on the survey's own samples, to its depth there.
    pub fn add_depths(&self, survey: &Heightmap, depths: &mut [f32]) {
        let grid = Grid::of_survey(survey);
        for at in self.flood.bounds.samples().filter(|&at| self.flood.wet.has(at)) {
            let depth = (self.level - f64::from(grid.height(at))).max(0.0) as f32;
            depths[grid.index(at)] = depths[grid.index(at)].max(depth);
        }
    }
}
