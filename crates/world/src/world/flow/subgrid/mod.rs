//! The sub-grid model: what a cell keeps of ground that is finer than itself. Each cell has a
//! storage curve and each face a cross-section (after Casulli 2009).
//!
//! A cell has one water level, that of its node: the low point of its main basin. A face's sill is
//! the lowest level at which the ground lets water pass from node to node, so a crest holds and a
//! channel carries whichever way they run. Ground beyond a crest goes to a cell on that side.

mod buildings;
mod pieces;
mod sections;
mod storage;
mod terraces;

use foldhash::{HashMap, HashSet};
use glam::{DVec2, IVec2, Vec2};
use rayon::prelude::*;

pub(super) use buildings::Plan;
pub(super) use pieces::{Pieces, Structures};
pub use sections::CrossSection;
pub use terraces::Terraces;

use super::ground::Ground;
use super::{Face, FlowGrid, limited_slope};
use crate::world::raster::mask::{Mask, Window};
use buildings::Parted;
use pieces::Terrain;
use sections::Crossing;

/// Metres. A lower rise is roughness, and parts nothing.
const CREST: f32 = 0.02;
/// Water lies level behind a crest of this many metres, however the ground slopes.
const PONDING_CREST: f32 = 0.15;

const MOST_NARROWING: f32 = 8.0;

struct Node {
    piece: IVec2,
    /// The elevation of the cell's lowest ground, and its slope from cell to cell.
    lowest: f32,
    trend: Vec2,
}

/// A cell that is more than a plane with open faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    pub storage: Terraces,
    /// Of its east and south faces.
    pub sections: [CrossSection; 2],
    /// Along x and z: whether a crest bounds it, so that its water does not slope with its neighbours'.
    pub is_ponded: [bool; 2],
    /// The ground and roofs whose rain it gets, as a share of its area.
    pub catchment: f32,
    /// The slope that was taken out of its ground, so that a thin sheet covers it evenly.
    tilt: Vec2,
    /// From its middle to its node, if it has terraces or a structure.
    to_node: Vec2,
}

impl Detail {
    const PLAIN: Self = Self {
        storage: Terraces::FLAT,
        sections: [CrossSection::OPEN; 2],
        is_ponded: [false; 2],
        catchment: 1.0,
        tilt: Vec2::ZERO,
        to_node: Vec2::ZERO,
    };
}

#[derive(Debug)]
pub struct Subgrid {
    grid: FlowGrid,
    /// How many times shorter a step may be for the sake of narrow cells. A channel or a street may
    /// clip a cell's corner, but an obstacle's slivers carry nothing.
    pub most_narrowing: f32,
    pieces: Pieces,
    /// For each cell: the elevations of its lowest terrace and its lowest sample, or NaN with no
    /// data; and of its water at time 0, or NaN.
    pub(super) beds: Vec<f32>,
    pub(super) lowest: Vec<f32>,
    pub(super) levels: Vec<f64>,
    /// Row by row. A cell just west or north of the grid has one for its face.
    details: Vec<(IVec2, Detail)>,
    /// The cell that has a piece, where that is not the one it lies in.
    owners: HashMap<IVec2, IVec2>,
    /// The faces at which a dam holds water back, each as it would be without the dam.
    pub(super) dammed: Vec<(Face, CrossSection)>,
    /// The cells that buildings cover, those that they enclose, and those whose ground they part.
    roofs: Mask,
    enclosed: Mask,
    parted: Parted,
    /// Ways between buildings that share a cell with another, and are lost.
    pub(super) closed_passages: usize,
}

/// A value for each of some cells.
struct Chosen<'a, T> {
    /// Row by row.
    cells: &'a [IVec2],
    /// Where each row begins among them, from the one north of the grid.
    rows: &'a [usize],
    values: Vec<T>,
}

impl<T: Sync> Chosen<'_, T> {
    fn get(&self, cell: IVec2) -> Option<&T> {
        let row = usize::try_from(cell.y + 1).ok()?;
        let (first, end) = (*self.rows.get(row)?, *self.rows.get(row + 1)?);
        let line = &self.cells[first..end];
        // In a full row a cell is at its own column.
        let guess = (cell.x + 1) as usize;
        let found = line.get(guess).filter(|&&it| it == cell).map(|_| guess);
        let index = found.or_else(|| line.binary_search_by_key(&cell.x, |it| it.x).ok())?;
        Some(&self.values[first + index])
    }

    fn map<U: Send>(&self, make: impl Fn(IVec2, &T) -> U + Sync) -> Chosen<'_, U> {
        let values = self.cells.par_iter().zip(&self.values).map(|(&cell, it)| make(cell, it));
        Chosen { cells: self.cells, rows: self.rows, values: values.collect() }
    }
}

impl Subgrid {
    pub(super) fn new(
        ground: &Ground,
        grid: &FlowGrid,
        pieces: Pieces,
        structures: &Structures,
    ) -> Self {
        let is_coarse = ground.grid != *grid;
        let terrain = &Terrain { ground, grid, pieces: &pieces, structures };
        // On the survey's own grid, only the cells near a structure can have any detail.
        let padded = Window { min: IVec2::NEG_ONE, max: grid.window().max };
        let mut near = Mask::from_fn(padded, |_| is_coarse);
        structures.cells.iter().for_each(|&cell| near.add(cell));
        let near = near.grown();
        let cells = Vec::from_iter(padded.samples().filter(|&cell| near.has(cell)));
        let rows = (-1..=grid.size.y as i32).map(|row| cells.partition_point(|it| it.y < row));
        let rows = Vec::from_iter(rows);
        let chosen = Chosen { cells: &cells, rows: &rows, values: vec![(); cells.len()] };

        let level_nodes = chosen.map(|cell, ()| grid.index(cell).and_then(|_| terrain.node(cell)));
        let nodes = level_nodes.map(|cell, node| {
            let node = node.as_ref()?;
            let rise =
                |step: IVec2| Some(level_nodes.get(cell + step)?.as_ref()?.lowest - node.lowest);
            let trend = limited_slope(rise) / grid.cell_size.as_vec2() * f32::from(is_coarse);
            // A steeper one is a cliff, and no slope.
            let trend = trend.clamp(Vec2::NEG_ONE, Vec2::ONE);
            Some(Node { trend, ..*node })
        });
        let node = |cell| nodes.get(cell)?.as_ref();
        let has_gap =
            |cell| grid.index(cell).is_none() || nodes.get(cell).is_some_and(Option::is_none);
        let crossings = chosen.map(|cell, ()| {
            [0, 1].map(|axis| {
                let (face, step) = (Face { cell, axis }, IVec2::AXES[axis]);
                match face.cells().map(node) {
                    [Some(before), Some(after)] => terrain.crossing(face, [before, after]),
                    [Some(it), None] if has_gap(cell + step) => {
                        (terrain.edge(cell, step, it), None)
                    }
                    [None, Some(it)] if has_gap(cell) => {
                        (terrain.edge(cell + step, -step, it), None)
                    }
                    _ => (Crossing::OPEN, None),
                }
            })
        });
        let ceded =
            chosen.map(|cell, ()| grid.index(cell).map_or(vec![], |_| terrain.ceded(cell, node)));
        let is_ponded = |cell: IVec2| {
            [0, 1].map(|axis| {
                let sides =
                    [cell, cell - IVec2::AXES[axis]].into_iter().filter_map(|it| crossings.get(it));
                sides.map(|it| it[axis].0.crest).any(|crest| crest > PONDING_CREST)
            })
        };
        let storages = nodes.map(|cell, node| {
            let node = node.as_ref()?;
            let trend = Vec2::select(is_ponded(cell).into(), Vec2::ZERO, node.trend);
            let around = Window { min: cell, max: cell }.padded(1).samples();
            terrain.storage((cell, node), trend, around.filter_map(|it| ceded.get(it)).flatten())
        });

        let storage = |cell| storages.get(cell)?.as_ref();
        let details = cells.par_iter().zip(&crossings.values).filter_map(|(&cell, crossings)| {
            let sections = [0, 1].map(|axis| {
                let Crossing { section, crest } = crossings[axis].0;
                let is_shaped =
                    |cell| storage(cell).is_some_and(|it| it.terraces != Terraces::FLAT);
                let is_shaped = section.terraces != Terraces::FLAT
                    || Face { cell, axis }.cells().into_iter().any(is_shaped);
                // Between planes, the scheme's own reconstruction of the bed is the better sill.
                let has_sill = crest > CREST || (is_shaped && is_coarse);
                if has_sill {
                    section
                } else {
                    CrossSection { sill: CrossSection::OPEN.sill, ..section }
                }
            });
            let shaped = storage(cell).filter(|it| it.terraces != Terraces::FLAT);
            let (storage, tilt) =
                shaped.map_or((Terraces::FLAT, Vec2::ZERO), |it| (it.terraces, it.tilt));
            let has_node = shaped.is_some() || structures.cells.contains(&cell);
            let low_point = node(cell).filter(|_| has_node).map(|it| pieces.middle(it.piece));
            let to_node = low_point.map_or(Vec2::ZERO, |it| (it - grid.middle(cell)).as_vec2());
            let (is_ponded, catchment) = (is_ponded(cell), storage.total);
            Some((cell, Detail { storage, sections, is_ponded, catchment, tilt, to_node }))
                .filter(|it| it.1 != Detail::PLAIN)
        });
        let dammed = cells.iter().zip(&crossings.values).flat_map(|(&cell, crossings)| {
            (0..2).filter_map(move |axis| {
                let section = *crossings[axis].1.as_deref()?;
                let is_plain = section.terraces == Terraces::FLAT && !is_coarse;
                Some((Face { cell, axis }, if is_plain { CrossSection::OPEN } else { section }))
            })
        });

        let count = grid.size.element_product() as usize;
        let (mut beds, mut levels) = match is_coarse {
            true => (vec![f32::NAN; count], vec![f64::NAN; count]),
            false => (ground.heights.clone(), ground.levels.iter().map(|&it| it.into()).collect()),
        };
        let mut lowest = beds.clone();
        for (index, cell) in cells.iter().filter_map(|&cell| Some((grid.index(cell)?, cell))) {
            if let Some((storage, node)) = storage(cell).zip(node(cell)) {
                (beds[index], lowest[index], levels[index]) =
                    (storage.bed, node.lowest, storage.level);
            }
        }
        let (details, dammed) = (details.collect(), dammed.collect());
        let owners = ceded.values.iter().flatten().map(|it| (it.at, it.owner)).collect();
        let samples_a_cell = (grid.cell_size / ground.grid.cell_size).max_element() as f32;
        let most_narrowing = samples_a_cell.clamp(1.0, MOST_NARROWING);
        let mut subgrid = Self {
            grid: *grid,
            most_narrowing,
            pieces,
            beds,
            lowest,
            levels,
            details,
            owners,
            dammed,
            roofs: Mask::new(Window::EMPTY),
            enclosed: Mask::new(Window::EMPTY),
            parted: Parted::default(),
            closed_passages: 0,
        };
        if let Some(plan) = &structures.buildings {
            subgrid.add_buildings(plan, &structures.raised);
        }
        subgrid
    }

    pub fn details(&self) -> &[(IVec2, Detail)] {
        &self.details
    }

    fn detail(&self, cell: IVec2) -> &Detail {
        let found = self.details.binary_search_by_key(&[cell.y, cell.x], |(it, _)| [it.y, it.x]);
        found.map_or(&Detail::PLAIN, |index| &self.details[index].1)
    }

    pub fn storage(&self, cell: IVec2) -> &Terraces {
        &self.detail(cell).storage
    }

    /// The x and z of a cell's node, unless it is a plane.
    pub fn low_point(&self, cell: IVec2) -> Option<DVec2> {
        let Detail { storage, to_node, .. } = self.detail(cell);
        (*storage != Terraces::FLAT || *to_node != Vec2::ZERO)
            .then(|| self.grid.middle(cell) + to_node.as_dvec2())
    }

    pub(super) fn section(&self, face: Face) -> &CrossSection {
        &self.detail(face.cell).sections[face.axis]
    }

    /// Whether buildings cover all of a cell, whose bed is then their roof.
    #[inline]
    pub fn is_roof(&self, cell: IVec2) -> bool {
        self.roofs.has(cell)
    }

    /// Whether buildings leave a cell no way out of the town, as in a closed courtyard.
    pub fn is_enclosed(&self, cell: IVec2) -> bool {
        self.enclosed.has(cell)
    }

    /// The cell whose water stands at an x and z. Beyond a crest or a building, that is a neighbour's.
    pub fn cell_at(&self, place: DVec2) -> Option<IVec2> {
        let cell = self.grid.cell_at(place)?;
        let ceded = self.owners.get(&self.pieces.at(place)).copied();
        Some(ceded.or_else(|| self.parted.owner(&self.grid, place, cell)).unwrap_or(cell))
    }

    /// The cells that give ground beyond a crest to a neighbour, and those that take it.
    pub(in crate::world) fn cells_along_crests(&self) -> HashSet<IVec2> {
        self.owners.iter().flat_map(|(&piece, &owner)| [self.pieces.cell(piece), owner]).collect()
    }

    /// Metres by which a cell has a sample of the survey above its bed. On a plane that is none.
    /// A yard that no cell's water reaches is as high as the roofs.
    pub fn above_bed(&self, cell: IVec2, place: DVec2, height: f32) -> f32 {
        let Detail { storage, tilt, .. } = self.detail(cell);
        if self.parted.owner(&self.grid, place, cell).is_none() {
            return storage.heights[2].into();
        }
        let offset = self.pieces.middle(self.pieces.at(place)) - self.grid.middle(cell);
        let bed =
            self.grid.index(cell).filter(|_| *storage != Terraces::FLAT).map(|it| self.beds[it]);
        bed.map_or(0.0, |bed| (height - tilt.dot(offset.as_vec2()) - bed).max(0.0))
    }
}
