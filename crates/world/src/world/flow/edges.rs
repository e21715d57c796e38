//! The data's edge: where water leaves, where the sea comes in, and where there is a wall.

use glam::IVec2;

use super::grid::FlowGrid;
use crate::scene::{Edge, Edges, Sea};
use crate::world::raster::mask::Mask;

const SIDES: [(IVec2, Edge); 4] = [
    (IVec2::NEG_X, Edge::West),
    (IVec2::X, Edge::East),
    (IVec2::NEG_Y, Edge::North),
    (IVec2::Y, Edge::South),
];

/// A face through which water may leave the data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    pub inside: IVec2,
    /// Off the grid, or with no data.
    pub outside: IVec2,
    /// The elevation of the ground outside.
    pub bed: f32,
    /// Whether the sea stands there. Otherwise the water falls away freely.
    pub is_sea: bool,
}

/// `ocean` holds the cells that the ocean reaches at time 0.
pub(super) fn openings(
    (grid, bed): (&FlowGrid, &[f32]),
    edges: Edges,
    sea: Option<&Sea>,
    ocean: Option<&Mask>,
) -> Vec<Opening> {
    let ground = |cell| grid.index(cell).map(|index| bed[index]).filter(|it| !it.is_nan());
    let is_ocean = |cell| ocean.is_some_and(|ocean| ocean.has(cell));
    let mut rim = Vec::new();
    for (cell, height) in grid.cells().zip(bed).filter(|(_, height)| !height.is_nan()) {
        for (step, side) in SIDES.into_iter().filter(|(step, _)| ground(cell + *step).is_none()) {
            let edge = if grid.index(cell + step).is_some() { Edge::Nodata } else { side };
            rim.push((cell, step, edge, *height));
        }
    }
    // A survey that stops at the coast stores the whole sea as a gap.
    let is_unsurveyed = !rim.iter().any(|&(cell, ..)| is_ocean(cell));
    let opening = |&(inside, step, edge, height): &(IVec2, IVec2, Edge, f32)| {
        let outside = inside + step;
        let is_sea = match sea.map(|sea| sea.edge) {
            Some(Some(named)) => edge == named,
            Some(None) => is_ocean(if is_unsurveyed { outside } else { inside }),
            None => is_ocean(inside) && edges.is_open(edge),
        };
        // The ocean must not pour off the sides that a surge does not come from.
        let is_open = edges.is_open(edge) && !is_ocean(inside);
        // Ground that falls toward an open edge goes on falling.
        let fall = ground(inside - step).map_or(0.0, |behind| (behind - height).max(0.0));
        let bed = if is_sea { height } else { height - fall };
        (is_sea || is_open).then_some(Opening { inside, outside, bed, is_sea })
    };
    rim.iter().filter_map(opening).collect()
}
