//! The ground cut along the outlines of both the samples and the cells, so that each piece lies in
//! one of each, and how high water must stand to reach a piece.

use foldhash::{HashMap, HashSet};
use glam::{DVec2, IVec2};

use super::Plan;
use crate::world::flow::ground::Ground;
use crate::world::flow::{Face, FlowGrid};
use crate::world::raster::mask::Window;

/// A cell that an obstacle touches has at least this many pieces a side.
const NEAR_OBSTACLES: f64 = 8.0;

/// The pieces along x, or along z.
#[derive(Debug, PartialEq)]
pub(in crate::world::flow) struct Axis {
    /// Where each begins, and where the last ends.
    bounds: Vec<f64>,
    samples: Vec<i32>,
    cells: Vec<i32>,
    /// Each cell's first piece, and the number of pieces.
    firsts: Vec<i32>,
}

impl Axis {
    fn new(
        samples: &FlowGrid,
        cells: &FlowGrid,
        axis: usize,
        is_fine: impl Fn(i32) -> bool,
    ) -> Self {
        let (step, size) = (samples.cell_size[axis], cells.cell_size[axis]);
        let (count, last) = (samples.size[axis] as i32, cells.size[axis] as i32 - 1);
        let mut all = Self { bounds: vec![], samples: vec![], cells: vec![], firsts: vec![] };
        let (mut start, mut sample) = (0.0, 0);
        for cell in 0..=last {
            all.firsts.push(all.cells.len() as i32);
            // The last cell takes whatever whole cells leave over.
            let end =
                if cell < last { f64::from(cell + 1) * size } else { f64::from(count) * step };
            let slack = 1e-6 * step;
            while start < end - slack {
                sample += i32::from(f64::from(sample + 1) * step <= start + slack);
                let stop = (f64::from(sample + 1) * step).min(end);
                let parts =
                    if is_fine(cell) { (stop - start) / size * NEAR_OBSTACLES } else { 1.0 };
                let parts = (parts - 1e-6).ceil().max(1.0);
                for part in 0..parts as u32 {
                    all.bounds.push(start + (stop - start) * f64::from(part) / parts);
                    all.samples.push(sample.min(count - 1));
                    all.cells.push(cell);
                }
                start = stop;
            }
        }
        all.firsts.push(all.cells.len() as i32);
        all.bounds.push(start);
        all.bounds.iter_mut().for_each(|it| *it += cells.corner[axis]);
        all
    }

    fn middle(&self, piece: i32) -> f64 {
        self.bounds[piece as usize].midpoint(self.bounds[piece as usize + 1])
    }

    fn length(&self, piece: i32) -> f64 {
        self.bounds[piece as usize + 1] - self.bounds[piece as usize]
    }

    /// The piece that holds a coordinate, or the nearest.
    fn piece_at(&self, place: f64) -> i32 {
        self.bounds.partition_point(|&it| it <= place).clamp(1, self.cells.len()) as i32 - 1
    }
}

/// Where the pieces lie.
#[derive(Debug, PartialEq)]
pub(in crate::world::flow) struct Pieces([Axis; 2]);

impl Pieces {
    /// `obstacles` are boxes of x and z.
    pub(in crate::world::flow) fn new(
        samples: &FlowGrid,
        cells: &FlowGrid,
        obstacles: &[[DVec2; 2]],
    ) -> Self {
        Self([0, 1].map(|axis| {
            let mut is_fine = vec![false; cells.size[axis] as usize];
            for corners in obstacles {
                let [first, last] = corners.map(|it| ((it - cells.corner) / cells.cell_size)[axis]);
                let end = ((last + 1.0) as usize).min(is_fine.len());
                is_fine[(first as usize).min(end)..end].fill(true);
            }
            Axis::new(samples, cells, axis, |cell| is_fine[cell as usize])
        }))
    }

    pub(in crate::world::flow) fn middle(&self, piece: IVec2) -> DVec2 {
        DVec2::new(self.0[0].middle(piece.x), self.0[1].middle(piece.y))
    }

    pub(super) fn size(&self, piece: IVec2) -> DVec2 {
        DVec2::new(self.0[0].length(piece.x), self.0[1].length(piece.y))
    }

    pub(in crate::world::flow) fn at(&self, place: DVec2) -> IVec2 {
        IVec2::new(self.0[0].piece_at(place.x), self.0[1].piece_at(place.y))
    }

    pub(in crate::world::flow) fn sample(&self, piece: IVec2) -> IVec2 {
        IVec2::new(self.0[0].samples[piece.x as usize], self.0[1].samples[piece.y as usize])
    }

    pub(in crate::world::flow) fn cell(&self, piece: IVec2) -> IVec2 {
        IVec2::new(self.0[0].cells[piece.x as usize], self.0[1].cells[piece.y as usize])
    }

    /// Those of a box of cells.
    pub(super) fn within(&self, first: IVec2, last: IVec2) -> Window {
        let start = |cell: IVec2| {
            IVec2::new(self.0[0].firsts[cell.x as usize], self.0[1].firsts[cell.y as usize])
        };
        Window { min: start(first), max: start(last + 1) - 1 }
    }
}

/// What stands on the ground, by piece.
#[derive(Default)]
pub(in crate::world::flow) struct Structures {
    /// The elevations of a piece's top, and of walls between it and the pieces to the east and south.
    pub tops: HashMap<IVec2, [f32; 3]>,
    /// The crest of the dam between two samples.
    pub dams: HashMap<Face, f32>,
    /// The first water of a piece that a wall parts from its sample.
    pub levels: HashMap<IVec2, f32>,
    /// The cells that have any of these.
    pub cells: HashSet<IVec2>,
    pub buildings: Option<Plan>,
    /// The cells whose buildings are among `tops`.
    pub raised: HashSet<IVec2>,
}

/// All that the sub-grid is made from.
pub(super) struct Terrain<'a> {
    pub ground: &'a Ground,
    pub grid: &'a FlowGrid,
    pub pieces: &'a Pieces,
    pub structures: &'a Structures,
}

#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// Infinite where there is no data.
    pub height: f32,
    /// Of the water at time 0; NaN if it is dry.
    pub level: f32,
    /// Toward the east and the south.
    pub walls: [f32; 2],
    /// The lowest level at which water comes here from a seed, and that seed.
    pub access: f32,
    pub seed: u8,
}

/// A box of pieces.
pub(super) struct Patch {
    pub window: Window,
    pub pieces: Vec<Piece>,
    pub has_dam: bool,
}

impl Terrain<'_> {
    /// The pieces of a box of cells.
    pub(super) fn patch(&self, first: IVec2, last: IVec2, with_dams: bool) -> Patch {
        let window = self.pieces.within(first, last);
        let mut pieces = Vec::with_capacity(window.size().element_product() as usize);
        pieces.extend(window.samples().map(|at| {
            let (height, level) = self.ground.column(self.pieces.sample(at));
            let height = if height.is_nan() { f32::INFINITY } else { height };
            Piece { height, level, walls: [f32::MIN; 2], access: f32::INFINITY, seed: 0 }
        }));
        let mut has_dam = false;
        let Structures { tops, dams, levels, cells, .. } = self.structures;
        if (Window { min: first, max: last }).samples().any(|cell| cells.contains(&cell)) {
            for (at, piece) in window.samples().zip(&mut pieces) {
                if let Some(&level) = levels.get(&at) {
                    piece.level = if level >= piece.height { level } else { f32::NAN };
                }
                if let Some(&[top, east, south]) = tops.get(&at) {
                    (piece.height, piece.walls) = (piece.height.max(top), [east, south]);
                    piece.level = if piece.level > piece.height { piece.level } else { f32::NAN };
                }
                let cell = self.pieces.sample(at);
                for axis in (0..2).filter(|&axis| with_dams && at[axis] < window.max[axis]) {
                    let is_last = self.pieces.sample(at + IVec2::AXES[axis]) != cell;
                    if let Some(&crest) = dams.get(&Face { cell, axis }).filter(|_| is_last) {
                        (piece.walls[axis], has_dam) = (piece.walls[axis].max(crest), true);
                    }
                }
            }
        }
        Patch { window, pieces, has_dam }
    }
}

impl Patch {
    #[inline]
    pub(super) fn index(&self, at: IVec2) -> usize {
        let offset = at - self.window.min;
        (offset.y * self.window.size().x + offset.x) as usize
    }

    #[inline]
    pub(super) fn at(&self, at: IVec2) -> &Piece {
        &self.pieces[self.index(at)]
    }

    /// The level at which water from the seeds crosses from a piece to the next along an axis.
    #[inline]
    pub(super) fn sill(&self, at: IVec2, axis: usize) -> f32 {
        let (piece, next) = (self.at(at), self.at(at + IVec2::AXES[axis]));
        piece.access.max(next.access).max(piece.walls[axis])
    }

    /// Finds the `access` of the pieces in a window, by paths that stay inside it.
    pub(super) fn flood(&mut self, window: Window, seeds: &[IVec2]) {
        let width = self.window.size().x as usize;
        let (first, size) = (self.index(window.min), window.size().as_uvec2());
        let [columns, rows] = size.to_array().map(|it| it as usize);
        for row in 0..rows {
            let line = &mut self.pieces[first + row * width..][..columns];
            line.iter_mut().for_each(|it| it.access = f32::INFINITY);
        }
        for (seed, &at) in (0..).zip(seeds) {
            let index = self.index(at);
            (self.pieces[index].access, self.pieces[index].seed) =
                (self.pieces[index].height, seed);
        }
        let pieces = &mut self.pieces;
        // Water crosses either way between a piece and the next along an axis.
        let mut relax = |index: usize, axis: usize| {
            let next = index + if axis == 0 { 1 } else { width };
            let is_forward = pieces[index].access < pieces[next].access;
            let (from, to) = if is_forward { (index, next) } else { (next, index) };
            let level = pieces[from].access.max(pieces[index].walls[axis]).max(pieces[to].height);
            let is_lower = level < pieces[to].access;
            if is_lower {
                (pieces[to].access, pieces[to].seed) = (level, pieces[from].seed);
            }
            is_lower
        };
        // Sweeps go forward and backward by turns, until one changes nothing.
        for is_backward in [false, true].into_iter().cycle() {
            let turned = |at: usize, count: usize| if is_backward { count - 1 - at } else { at };
            let mut has_changed = false;
            for row in (0..rows).map(|row| turned(row, rows)) {
                for column in (0..columns).map(|column| turned(column, columns)) {
                    let index = first + row * width + column;
                    has_changed |= column + 1 < columns && relax(index, 0);
                    has_changed |= row + 1 < rows && relax(index, 1);
                }
            }
            if !has_changed {
                break;
            }
        }
    }
}
