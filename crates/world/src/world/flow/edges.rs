//! The data's edge: where water leaves, where the sea comes in, and where there is a wall.

use std::collections::HashMap;

use glam::{DVec2, IVec2};
use rayon::prelude::*;

use super::Inflow;
use super::grid::FlowGrid;
use crate::scene::{Boundary, Edge, Edges, Sea};
use crate::world::raster::mask::Window;

const SIDES: [(IVec2, Edge); 4] = [
    (IVec2::NEG_X, Edge::West),
    (IVec2::X, Edge::East),
    (IVec2::NEG_Y, Edge::North),
    (IVec2::Y, Edge::South),
];
/// A valley's slope is taken over an eighth of the grid, within these numbers of cells.
const REACH: [i32; 2] = [4, 128];
/// Ground within this many metres of the lowest is the valley's floor.
const FLOOR: f32 = 0.3;
/// Water that is put in on ground that falls this steeply toward an edge is meant to leave by it.
const OUTLET_SLOPE: f32 = 0.01;

/// A face through which water may leave the data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    pub inside: IVec2,
    /// Off the grid, or with no data.
    pub outside: IVec2,
    pub beyond: Beyond,
    edge: Edge,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beyond {
    Sea,
    /// A free overfall.
    Fall,
    /// More ground. Its slopes are positive if it falls away from the data.
    Ground {
        /// Of the last cells, which a thin sheet follows; and of the valley, which a river does.
        local_slope: f32,
        valley_slope: f32,
        /// Whether water spreads out over it even where it does not fall.
        spreads: bool,
    },
}

impl Beyond {
    /// Whether still water runs out.
    pub(super) fn drains(self) -> bool {
        match self {
            Self::Sea => false,
            Self::Fall => true,
            Self::Ground { valley_slope, .. } => valley_slope > 0.0,
        }
    }
}

/// The elevation of each cell's lowest ground.
#[derive(Clone, Copy)]
pub(super) struct Lows<'a>(pub &'a FlowGrid, pub &'a [f32]);

impl Lows<'_> {
    #[inline]
    fn at(self, cell: IVec2) -> Option<f32> {
        self.0.index(cell).map(|index| self.1[index]).filter(|it| !it.is_nan())
    }

    /// The ground beyond a cell's side `step`.
    fn continued(self, cell: IVec2, step: IVec2) -> Beyond {
        let (side, axis) = (step.perp(), usize::from(step.x == 0));
        let [spacing, pitch] = [axis, 1 - axis].map(|axis| self.0.cell_size[axis] as f32);
        let falls = (-2..=2)
            .filter_map(|by| Some(self.at(cell + side * by - step)? - self.at(cell + side * by)?));
        let local_slope = falls.reduce(f32::min).unwrap_or(0.0) / spacing;

        // The floor's elevation and its middle, in a line of cells so far inland.
        let reach = (self.0.size[axis] as i32 / 8).clamp(REACH[0], REACH[1]);
        let floor = |inland: i32| {
            let line = (-2 * reach..=2 * reach).filter_map(|by| {
                Some((self.at(cell + side * by - step * inland)?, by as f32 * pitch))
            });
            let lowest = line.clone().map(|it| it.0).reduce(f32::min)?;
            let weighed = line.map(|(height, by)| {
                DVec2::new(by.into(), 1.0) * f64::from(lowest + FLOOR - height).max(0.0)
            });
            let sum: DVec2 = weighed.sum();
            Some((lowest, (sum.x / sum.y) as f32))
        };
        let here = floor(0);
        let slopes = (1..=4).filter_map(|quarter| {
            let inland = reach * quarter / 4;
            let ((height, middle), (own_height, own_middle)) = floor(inland).zip(here)?;
            // A valley may meet the edge aslant, and only its slope across the edge counts.
            let (run, shift) = (inland as f32 * spacing, middle - own_middle);
            Some((height - own_height) * run / (run * run + shift * shift))
        });
        // The median is not moved by one pit or bar.
        let mut slopes = Vec::from_iter(slopes);
        slopes.sort_by(f32::total_cmp);
        let middle = |index| slopes.get(index).copied().unwrap_or(local_slope);
        let valley_slope =
            middle(slopes.len() / 2).midpoint(middle(slopes.len().saturating_sub(1) / 2));
        Beyond::Ground { local_slope, valley_slope, spreads: true }
    }
}

/// `is_ocean` says which cells the ocean reaches at time 0.
pub(super) fn openings(
    lows: Lows,
    edges: Edges,
    sea: Option<&Sea>,
    is_ocean: impl Fn(IVec2) -> bool + Sync,
) -> Vec<Opening> {
    let mut rim = Vec::new();
    for cell in lows.0.cells().filter(|&cell| lows.at(cell).is_some()) {
        for (step, side) in SIDES.into_iter().filter(|(step, _)| lows.at(cell + *step).is_none()) {
            rim.push((
                cell,
                step,
                if lows.0.index(cell + step).is_some() { Edge::Nodata } else { side },
            ));
        }
    }
    // A survey that stops at the coast stores the whole sea as a gap.
    let is_unsurveyed = !rim.iter().any(|&(cell, ..)| is_ocean(cell));
    let opening = |&(inside, step, edge): &(IVec2, IVec2, Edge)| {
        let (outside, boundary) = (inside + step, edges.boundary(edge));
        let is_sea = match sea.map(|sea| sea.edge) {
            Some(Some(named)) => edge == named,
            Some(None) => is_ocean(if is_unsurveyed { outside } else { inside }),
            None => is_ocean(inside) && boundary != Boundary::Closed,
        };
        let beyond = match boundary {
            _ if is_sea => Beyond::Sea,
            // The ocean must not pour off the sides that a surge does not come from.
            _ if is_ocean(inside) => return None,
            Boundary::Closed => return None,
            Boundary::Fall => Beyond::Fall,
            Boundary::Open => lows.continued(inside, step),
        };
        Some(Opening { inside, outside, beyond, edge })
    };
    rim.par_iter().filter_map(opening).collect()
}

/// A source near an open edge is a river that comes in there. Its valley is closed behind it, and
/// along the rest of that edge water leaves only where the ground falls.
pub(super) fn close_inlets(openings: &mut Vec<Opening>, lows: Lows, sources: &[Inflow]) {
    let is_ground = |it: &Opening| matches!(it.beyond, Beyond::Ground { .. });
    let mut by_cell: HashMap<IVec2, Vec<usize>> = HashMap::new();
    for (index, opening) in openings.iter().enumerate().filter(|(_, it)| is_ground(it)) {
        by_cell.entry(opening.inside).or_default().push(index);
    }
    let low = |it: &Opening| lows.at(it.inside).unwrap_or(f32::INFINITY);
    let lowest_way_out = openings.iter().map(low).fold(f32::INFINITY, f32::min);
    let size = lows.0.size.as_ivec2();
    let near = (size / 10).max(IVec2::splat(5)).min(size / 4);

    let mut is_closed = vec![false; openings.len()];
    for source in sources.iter().filter(|it| it.rate.range()[1] > 0.0) {
        let bounds = source.cells.iter().fold(Window::EMPTY, |all, &cell| all.including(cell));
        let middle = (bounds.min + bounds.max) / 2;
        let distance =
            |it: &Opening| it.inside.clamp(bounds.min, bounds.max).manhattan_distance(it.inside);
        let is_near = |it: &Opening| {
            let step = it.outside - it.inside;
            let reach = near.dot(step.abs());
            is_ground(it)
                && (0..=reach).contains(&(it.inside - middle).dot(step))
                && distance(it) <= reach as u32
        };
        for edge in SIDES.map(|it| it.1).into_iter().chain([Edge::Nodata]) {
            let facing =
                || openings.iter().enumerate().filter(|(_, it)| it.edge == edge && is_near(it));
            let Some(nearest) = facing().map(|(_, it)| distance(it)).min() else { continue };
            let behind = Vec::from_iter(facing().filter(|(_, it)| distance(it) <= nearest + 1));
            let Some(&(_, inlet)) = behind.iter().min_by(|a, b| low(a.1).total_cmp(&low(b.1)))
            else {
                continue;
            };
            if let Beyond::Ground { valley_slope, .. } = inlet.beyond
                && valley_slope
                    > if low(inlet) <= lowest_way_out + 0.02 { 0.0 } else { OUTLET_SLOPE }
            {
                continue;
            }
            // A border of no-data may run all round the survey.
            let is_same_side = |it: &Opening| {
                it.edge == edge
                    && (edge != Edge::Nodata || distance(it) <= size.max_element() as u32 / 4)
            };
            // The valley ends where the ground falls below the inlet, or behind its rim.
            let floor = low(inlet) - FLOOR;
            let mut pending = Vec::from_iter(behind.iter().map(|&(index, it)| (index, low(it))));
            while let Some((index, rim)) = pending.pop() {
                let opening = &openings[index];
                if !is_closed[index]
                    && is_same_side(opening)
                    && low(opening) >= floor.max(rim - 1.0)
                {
                    is_closed[index] = true;
                    let around =
                        Window { min: opening.inside, max: opening.inside }.padded(1).samples();
                    let next = around.filter_map(|cell| by_cell.get(&cell)).flatten();
                    pending.extend(next.map(|&next| (next, rim.max(low(opening)))));
                }
            }
            for opening in openings.iter_mut().filter(|it| is_same_side(it)) {
                if let Beyond::Ground { spreads, .. } = &mut opening.beyond {
                    *spreads = false;
                }
            }
        }
    }
    let mut is_closed = is_closed.into_iter();
    openings.retain(|_| is_closed.next() == Some(false));
}
