//! Buildings in the sub-grid, as porosity (after Sanders and others 2008): each cell loses the share
//! of its ground that they cover, and each face the share of its width. They are solid up to their roofs.
//!
//! A cell has one water level. Where buildings part its ground, it keeps the part that its neighbours
//! need most to reach each other, and the other parts go to the cells that they open onto.

mod bits;
mod porosity;
mod raster;

use foldhash::HashMap;
use glam::{DVec2, IVec2};

use super::{Pieces, Structures};
use crate::world::Building;
use crate::world::flow::FlowGrid;
use crate::world::flow::ground::Ground;
use crate::world::raster::mask::Window;
use bits::{ALL, Bits, STEPS};

/// A part that lies these metres under all the rest of its cell is a channel, and is kept.
const CHANNEL: f32 = 1.0;

/// A value for each cell of a window, and one for all beyond it.
#[derive(Clone, Debug)]
struct Cells<T> {
    window: Window,
    values: Vec<T>,
    beyond: T,
}

impl<T: Copy> Cells<T> {
    fn new(window: Window, value: T) -> Self {
        Self {
            window,
            values: vec![value; window.size().element_product() as usize],
            beyond: value,
        }
    }

    #[inline]
    fn index(&self, cell: IVec2) -> Option<usize> {
        let (offset, width) = (cell - self.window.min, self.window.max.x - self.window.min.x + 1);
        self.window.contains(cell).then(|| (offset.y * width + offset.x) as usize)
    }

    #[inline]
    fn get(&self, cell: IVec2) -> T {
        self.index(cell).map_or(self.beyond, |index| self.values[index])
    }

    #[inline]
    fn change(&mut self, cell: IVec2, change: impl FnOnce(&mut T)) {
        if let Some(index) = self.index(cell) {
            change(&mut self.values[index]);
        }
    }

    fn map<U>(&self, make: impl Fn(T) -> U) -> Cells<U> {
        let values = self.values.iter().map(|&it| make(it)).collect();
        Cells { window: self.window, values, beyond: make(self.beyond) }
    }
}

/// Open ground that buildings part from the rest of its cell.
#[derive(Clone, Copy, Debug)]
struct Part {
    cell: IVec2,
    bits: Bits,
    /// The cell whose water stands on it. With none, it stays dry.
    owner: Option<IVec2>,
    /// Whether it is the only way between some of its neighbours.
    is_passage: bool,
}

/// The ground plan of a town.
pub(in crate::world::flow) struct Plan {
    grid: FlowGrid,
    /// Each cell's open ground, and the part of that which it keeps.
    open: Cells<Bits>,
    kept: Cells<Bits>,
    /// The elevation of the highest roof in each.
    roofs: Cells<f32>,
    /// What is open of its east and south faces, in 64 parts. Were they as coarse as the ground, a street
    /// would seem to narrow and widen from cell to cell, and lose head at each.
    faces: Cells<[Bits; 2]>,
    /// Row by row.
    parts: Vec<Part>,
}

/// The cells whose ground is parted: the bits that each keeps, and its other parts.
#[derive(Debug, Default)]
pub(super) struct Parted(HashMap<IVec2, (Bits, Vec<Part>)>);

impl Parted {
    /// The cell whose water stands on the open ground nearest a place, or none if that stays dry.
    pub(super) fn owner(&self, grid: &FlowGrid, place: DVec2, cell: IVec2) -> Option<IVec2> {
        let (own, mut near) = bits::at(grid, place);
        let Some((kept, parts)) = self.0.get(&own) else { return Some(cell) };
        while near & kept == 0 {
            if let Some(part) = parts.iter().find(|part| part.bits & near != 0) {
                return part.owner;
            }
            near = bits::grown(near);
        }
        Some(cell)
    }
}

impl Plan {
    /// None if no building stands on the grid.
    pub(in crate::world::flow) fn new(
        buildings: &[Building],
        ground: &Ground,
        grid: &FlowGrid,
    ) -> Option<Self> {
        let mut plan = Self::drawn(buildings, ground, grid)?;
        plan.open.window.samples().for_each(|cell| plan.choose(cell, ground));
        let has_data = |cell| {
            let sample = ground.grid.cell_at(grid.middle(cell));
            grid.index(cell).and(sample).is_some_and(|it| !ground.column(it).0.is_nan())
        };
        for part in &mut plan.parts {
            let contacts = STEPS.map(|step| {
                let next = part.cell + step;
                ((bits::across(part.bits, step) & plan.kept.get(next)).count_ones(), next)
            });
            let touching =
                contacts.into_iter().filter(|&(width, next)| width > 0 && has_data(next));
            part.owner = touching.max_by_key(|it| it.0).map(|it| it.1);
        }
        Some(plan)
    }

    /// Leaves a cell with one part. Those before it have one already, and those after it have all theirs.
    fn choose(&mut self, cell: IVec2, ground: &Ground) {
        let open = self.open.get(cell);
        if bits::components(open).next().is_none_or(|first| first == open) {
            return;
        }
        let samples = self.grid.finer_within(cell, &ground.grid);
        let floor = |part: Bits| {
            let is_in = |at: &IVec2| bits::at(&self.grid, ground.grid.middle(*at)).1 & part != 0;
            samples.samples().filter(is_in).map(|at| ground.column(at).0).reduce(f32::min)
        };
        let ranks = Vec::from_iter(bits::components(open).map(|part| {
            let floors = floor(part).zip(floor(open & !part));
            let is_channel = floors.is_some_and(|(own, rest)| own + CHANNEL < rest);
            (is_channel, self.need(cell, part), part.count_ones(), part)
        }));
        let kept = ranks.iter().max().map_or(open, |it| it.3);
        self.kept.change(cell, |it| *it = kept);
        self.parts.extend(ranks.iter().filter(|it| it.3 != kept).map(|&(_, need, _, bits)| Part {
            cell,
            bits,
            owner: None,
            is_passage: need >= Bits::BITS / 4,
        }));
    }

    /// The bits of the second largest of the areas around a cell that only this part of it joins.
    fn need(&self, cell: IVec2, part: Bits) -> u32 {
        // The eight cells around it, each beside the next.
        const RING: [[i32; 2]; 8] =
            [[-1, 0], [-1, -1], [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1]];
        let ring = RING.map(IVec2::from);
        let mut left = ring.map(|step| self.kept.get(cell + step));
        let (mut areas, mut pending) = ([0; 2], Vec::new());
        for side in (0..8).step_by(2) {
            loop {
                let seeds = bits::across(part, ring[side]) & left[side];
                if seeds == 0 {
                    break;
                }
                let mut area = 0;
                pending.push((side, seeds & seeds.wrapping_neg()));
                while let Some((at, seeds)) = pending.pop() {
                    let reached = bits::connected(seeds, left[at]);
                    (left[at], area) = (left[at] & !reached, area + reached.count_ones());
                    for next in [(at + 1) % 8, (at + 7) % 8].into_iter().filter(|_| reached != 0) {
                        pending.push((next, bits::across(reached, ring[next] - ring[at])));
                    }
                }
                areas = [areas[0].max(area), areas[1].max(areas[0].min(area))];
            }
        }
        areas[1]
    }

    /// Whether a cell's own water may stand at a place in it.
    pub(super) fn keeps(&self, place: DVec2) -> bool {
        let (cell, bit) = bits::at(&self.grid, place);
        self.kept.get(cell) & bit != 0
    }

    pub(super) fn touches(&self, cell: IVec2) -> bool {
        self.open.get(cell) != ALL
    }

    /// Where a wall or an obstacle may join a building, the two must be seen together. So near those,
    /// buildings are raised piece by piece, as obstacles are.
    pub(in crate::world::flow) fn raise(&self, pieces: &Pieces, structures: &mut Structures) {
        let around = |&cell: &IVec2| Window { min: cell, max: cell }.padded(1).samples();
        let near = structures.cells.iter().flat_map(around).filter(|&cell| self.touches(cell));
        structures.raised = near.collect();
        for &cell in &structures.raised {
            for at in pieces.within(cell, cell).samples() {
                if self.open.get(cell) & bits::at(&self.grid, pieces.middle(at)).1 == 0 {
                    let top = &mut structures.tops.entry(at).or_insert([f32::MIN; 3])[0];
                    *top = top.max(self.roofs.get(cell));
                }
            }
        }
        structures.cells.extend(&structures.raised);
    }

    fn parted(&self) -> Parted {
        let cells = self.parts.chunk_by(|a, b| a.cell == b.cell);
        Parted(cells.map(|it| (it[0].cell, (self.kept.get(it[0].cell), it.to_vec()))).collect())
    }
}
