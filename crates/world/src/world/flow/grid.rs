//! The flow's cells: where they lie, their bed, and how heights are counted in whole numbers.

use std::collections::BTreeSet;

use glam::{DVec2, IVec2, UVec2};

use crate::import::{Heightmap, Lattice};
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::Window;

/// Cells that cover the survey from its north-west corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlowGrid {
    /// Columns and rows.
    pub size: UVec2,
    pub cell_size: DVec2,
    /// x and z of the first cell's outer corner.
    pub corner: DVec2,
}

impl FlowGrid {
    pub(super) const MAX_SIDE: u32 = 4097;

    pub(super) fn over(survey: &Heightmap, cell_size: DVec2) -> Self {
        let width = DVec2::new(survey.columns as f64, survey.rows as f64) * survey.cell_size;
        let size = (width / cell_size).round().as_uvec2().max(UVec2::ONE);
        Self { size, cell_size, corner: -width / 2.0 }
    }

    pub fn lattice(&self) -> Lattice {
        Lattice { size: self.size, first: self.middle(IVec2::ZERO), step: self.cell_size }
    }

    pub(in crate::world) fn window(&self) -> Window {
        Window::of_size(self.size.as_ivec2())
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        self.window().samples()
    }

    /// A cell's place in a list of them all, if it is one of them.
    #[inline]
    pub fn index(&self, cell: IVec2) -> Option<usize> {
        self.window()
            .contains(cell)
            .then(|| cell.y as usize * self.size.x as usize + cell.x as usize)
    }

    #[inline]
    pub fn middle(&self, cell: IVec2) -> DVec2 {
        self.corner + (cell.as_dvec2() + 0.5) * self.cell_size
    }

    /// The cell that holds an x and z. All of the survey counts as inside the grid, with its
    /// outline and any sliver that whole cells leave over.
    pub fn cell_at(&self, place: DVec2) -> Option<IVec2> {
        const ROUNDING: f64 = 1e-6;
        let cells = (place - self.corner) / self.cell_size + ROUNDING;
        let last = self.size.as_dvec2().max(-2.0 * self.corner / self.cell_size);
        let is_inside =
            cells.min_element() >= 0.0 && (last - cells).min_element() >= -2.0 * ROUNDING;
        is_inside.then(|| cells.as_ivec2().min(self.window().max))
    }

    /// The cells of a finer grid whose middles are in one of these.
    pub(super) fn finer_within(&self, cell: IVec2, finer: &Self) -> Window {
        // One that is on a face goes to the cell after it, and the last cell takes what is left over.
        let start = |cell: IVec2| self.corner + (cell.as_dvec2() - 1e-7) * self.cell_size;
        let end = DVec2::select(cell.cmpeq(self.window().max), DVec2::INFINITY, start(cell + 1));
        finer.between(start(cell), end)
    }

    /// The cells whose middles are within a box of x and z.
    pub(super) fn between(&self, least: DVec2, greatest: DVec2) -> Window {
        let cells = |place: DVec2| {
            ((place - self.corner) / self.cell_size - 0.5)
                .clamp(DVec2::NEG_ONE, self.size.as_dvec2())
        };
        let (min, max) = (cells(least).ceil().as_ivec2(), cells(greatest).floor().as_ivec2());
        Window { min, max }.within(self.window())
    }

    /// The cell under a circle's centre, and those whose middles are within it.
    pub(super) fn circle(&self, centre: DVec2, radius: f64) -> Vec<IVec2> {
        let own = self.cell_at(centre);
        let around = self.between(centre - radius, centre + radius).samples();
        let within = |&cell: &IVec2| self.middle(cell).distance(centre) <= radius;
        around.filter(within).filter(|&cell| Some(cell) != own).chain(own).collect()
    }

    /// The part of a segment that is on the grid, or within so many cells of it.
    pub fn clipped(&self, [a, b]: [DVec2; 2], cells: f64) -> Option<[DVec2; 2]> {
        let sides = [DVec2::splat(-cells), self.size.as_dvec2() + cells];
        let [near, far] = sides.map(|it| (self.corner + it * self.cell_size - a) / (b - a));
        let (first, last) = (near.min(far).max_element(), near.max(far).min_element());
        let at = |share: f64| if share < 1.0 { a.lerp(b, share.max(0.0)) } else { b };
        (first.max(0.0) < last.min(1.0)).then(|| [at(first), at(last)])
    }

    /// The cells that lines pass through.
    pub(super) fn along(&self, lines: &[Vec<DVec2>]) -> Vec<IVec2> {
        let mut cells = BTreeSet::new();
        let far_corner = self.corner + self.size.as_dvec2() * self.cell_size;
        for (&a, &b) in lines.iter().flat_map(|line| line.iter().zip(line.iter().skip(1))) {
            // The shares of the way from a to b at which it crosses from one cell to the next.
            let mut cuts = vec![0.0, 1.0];
            for axis in (0..2).filter(|&axis| a[axis] != b[axis]) {
                let [first, last] = [a.min(b), a.max(b)].map(|end| {
                    ((end.clamp(self.corner, far_corner) - self.corner) / self.cell_size)[axis]
                        as i32
                });
                let faces = (first..=last + 1).map(|it| f64::from(it) * self.cell_size[axis]);
                let shares = faces.map(|it| (self.corner[axis] + it - a[axis]) / (b - a)[axis]);
                cuts.extend(shares.filter(|share| (0.0..1.0).contains(share)));
            }
            cuts.sort_by(f64::total_cmp);
            let pieces = cuts.windows(2).filter(|piece| piece[1] - piece[0] > 1e-9);
            let middles = pieces.map(|piece| a.lerp(b, piece[0].midpoint(piece[1])));
            cells.extend(middles.filter_map(|it| self.cell_at(it)).map(|it| it.to_array()));
        }
        cells.into_iter().map(IVec2::from).collect()
    }

    /// For the fills that lakes and the ocean use.
    pub(super) fn of_heights<'a>(&self, heights: &'a [f32]) -> Grid<'a> {
        let axis = |axis: usize| {
            (0..self.size[axis] as i32).map(|it| self.middle(IVec2::splat(it))[axis]).collect()
        };
        Grid { heights, xs: axis(0), zs: axis(1) }
    }
}

/// Heights as whole quanta above a datum. The quantum is a power of two, and as small as leaves
/// room for the relief: half a micrometre on most terrains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heights {
    pub datum: f64,
    pub quantum: f64,
}

impl Heights {
    /// Sources and rain fill no higher than this.
    pub const CEILING: i32 = 0x7000_0000;
    /// Metres that water may rise above the highest ground or level at the start.
    const HEADROOM: f64 = 500.0;

    pub(super) fn spanning(lowest: f64, highest: f64) -> Self {
        let datum = lowest.floor() - 1.0;
        let least = (highest + Self::HEADROOM - datum) / f64::from(Self::CEILING);
        Self { datum, quantum: least.log2().ceil().exp2() }
    }

    /// An elevation below the datum is height 0.
    #[inline]
    pub fn height(&self, elevation: f64) -> i32 {
        (((elevation - self.datum) / self.quantum + 0.5) as i32).max(0)
    }

    #[inline]
    pub fn elevation(&self, height: i32) -> f64 {
        self.datum + f64::from(height) * self.quantum
    }
}
