//! Tells a surface model from bare ground, and finds the ground in one: what a morphological
//! opening touches (Zhang et al. 2003), and all that one can walk to from there.

use glam::IVec2;
use rayon::prelude::*;

use super::{LOWEST_ROOF_M, ROOF_BEND_M, SIDES, around, bend, flood, spread};
use crate::import::Heightmap;
use crate::import::rings::bounds;
use crate::world::Polygon;
use crate::world::raster::field::Field;
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::{Mask, Window};
use crate::world::terrain::repair::without_gaps;
use crate::world::town::outline;

/// Coarser cells show no house.
const COARSEST_CELL_M: f32 = 3.0;
/// Half the width of the widest roof that is found by its height alone.
const OPENING_M: f32 = 40.0;
/// A town has at least so many samples at the foot of a wall, and this share of them all.
const LEAST_WALL_FEET: (usize, f32) = (40, 0.0005);
/// And so many separate roofs, of so many square metres.
const LEAST_ROOFS: usize = 3;
const LEAST_ROOF_AREA: f32 = 30.0;
/// A narrow ridge with a level top is a flood wall or a bank if it is this long, and otherwise a hedge or a van.
const SHORTEST_WALL_M: f32 = 25.0;

/// Whether many walls stand between level ground and flat-faced roofs that end in walls again.
pub(in crate::world::town) fn holds_buildings(survey: &Heightmap) -> bool {
    const MOST_TRIED: usize = 4 << 20;
    let (cell, size) = (survey.cell_size.max_element() as f32, survey.size());
    if cell > COARSEST_CELL_M {
        return false;
    }
    let height = |at: IVec2| {
        let at = at.clamp(IVec2::ZERO, size - 1);
        survey.heights[at.y as usize * survey.columns + at.x as usize]
    };
    let wall = 2.0 * cell.max(1.0);
    // A terrace, a quay and a long wall or dam do not come down again on every side.
    let ends = |roof: IVec2, side: IVec2| {
        let drop = |by: i32| height(roof + side * by) - height(roof + side * (by + 1));
        (0..(2.0 * OPENING_M / cell) as i32).any(|by| drop(by) > wall)
    };
    let roof_beside = |at: IVec2| {
        let roofs = SIDES.into_iter().map(|side| (side, at + side * 4));
        let mut roofs = roofs.filter(|&(side, roof)| {
            let rise = |by: i32| height(at + side * by) - height(at);
            rise(1) > wall
                && rise(-2).abs() < 0.3 * cell
                && rise(4) > rise(1) - 1.0
                && bend(height, roof) < ROOF_BEND_M
                && SIDES.iter().all(|&toward| ends(roof, toward))
        });
        roofs.next().map(|(_, roof)| (roof, height(at)))
    };
    let stride = survey.heights.len().div_ceil(MOST_TRIED);
    let rows = (0..size.y).into_par_iter().step_by(stride);
    let feet = Vec::from_par_iter(
        rows.flat_map_iter(|y| (0..size.x).map(move |x| IVec2::new(x, y))).filter_map(roof_beside),
    );
    if feet.len() * stride
        < LEAST_WALL_FEET.0.max((LEAST_WALL_FEET.1 * survey.heights.len() as f32) as usize)
    {
        return false;
    }
    // A levee or a ring of dyke has walls too, but is all one piece.
    let all = Window::of_size(size);
    let mut seen = Mask::new(all);
    let pieces = feet.into_iter().filter(|&(roof, street)| {
        let joins =
            |from, to| height(to) > street + wall && (height(to) - height(from)).abs() < wall;
        all.contains(roof)
            && flood(&mut seen, all, roof, joins).len() as f32 * cell * cell > LEAST_ROOF_AREA
    });
    pieces.take(LEAST_ROOFS).count() == LEAST_ROOFS
}

/// The survey, with the ground under crowns, roofs and `footprints` stretched from that around them.
pub(in crate::world::town) fn bare_ground<'a>(
    survey: &Heightmap,
    footprints: impl Iterator<Item = &'a Polygon>,
) -> Heightmap {
    let (cell, all) = (survey.cell_size.max_element() as f32, Window::of_size(survey.size()));
    let surface = without_gaps(Field { size: survey.size(), values: survey.heights.clone() });
    let height = |at: IVec2| surface.at(at.clamp(all.min, all.max));
    let reach = (OPENING_M / cell).ceil() as usize;
    let opened = spread(&spread(&surface, reach, f32::min), reach, f32::max);

    let (grid, mut built) = (Grid::of_survey(survey), Mask::new(all));
    for polygon in footprints {
        let [least, most] = bounds(&polygon[0]);
        let within = grid.between(least, most).samples();
        within.filter(|&at| outline::holds(polygon, grid.place(at))).for_each(|at| built.add(at));
    }
    // An embankment or a knoll is raised too, but one can walk up it: by small steps, or up an even slope.
    let joins = |from: IVec2, to: IVec2| {
        let (step, last_step) = (height(to) - height(from), height(from) - height(2 * from - to));
        let is_even = (step - last_step).abs() < 0.25 * cell.max(0.6) && step.abs() < 1.1 * cell;
        let is_gentle = step.abs() < 0.1 + 0.3 * cell;
        let is_bank = step.abs() < 0.8 * cell
            && bend(height, to) < 0.8 * cell
            && bend(height, from) < 0.8 * cell;
        !built.has(to) && (is_even || is_bank || (is_gentle && bend(height, from) < ROOF_BEND_M))
    };
    let (mut seen, mut is_ground) = (Mask::new(all), Mask::new(all));
    for seed in all.samples().filter(|&at| surface.at(at) - opened.at(at) < 0.3 && !built.has(at)) {
        let patch = flood(&mut seen, all, seed, joins);
        if !is_plateau(&patch, all, &height) {
            patch.into_iter().for_each(|at| is_ground.add(at));
        }
    }
    let stretched = |is_ground: &Mask| {
        without_gaps(Field::from_fn(surface.size, |at| {
            if is_ground.has(at) { surface.at(at) } else { f32::NAN }
        }))
    };
    let heaps = heaps(&stretched(&is_ground), cell);
    let is_ground = Mask::from_fn(all, |at| is_ground.has(at) && !heaps.has(at));
    // Yards and clearings that cannot be walked to are ground if they lie about as low.
    let first = stretched(&is_ground);
    let mut is_ground = Mask::from_fn(all, |at| {
        is_ground.has(at) || (surface.at(at) < first.at(at) + 0.25 && !built.has(at))
    });
    keep_walls(&mut is_ground, &built, &surface, &first, cell);
    let bare = stretched(&is_ground);
    let heights = survey.heights.iter().zip(bare.values);
    let heights = heights.map(|(&top, bare)| if top.is_nan() { top } else { bare.min(top) });
    Heightmap { heights: heights.collect(), georeference: survey.georeference.clone(), ..*survey }
}

/// Small mounds, which are shrubs or cars that had a side smooth enough to walk up. Banks are longer.
fn heaps(ground: &Field, cell: f32) -> Mask {
    const HALF_WIDTH_M: f32 = 5.0;
    const LOWEST_M: f32 = 0.45;
    let (all, reach) = (Window::of_size(ground.size), (HALF_WIDTH_M / cell).ceil() as usize);
    let opened = spread(&spread(ground, reach, f32::min), reach, f32::max);
    let is_raised = Mask::from_fn(all, |at| ground.at(at) - opened.at(at) > LOWEST_M);
    let (mut seen, mut heaps) = (Mask::new(all), Mask::new(all));
    for seed in all.samples().filter(|&at| is_raised.has(at)) {
        let mound = flood(&mut seen, all, seed, |_, to| is_raised.has(to));
        let window = mound.iter().fold(Window::EMPTY, |window, &at| window.including(at));
        if window.size().as_vec2().length() * cell < SHORTEST_WALL_M {
            mound.into_iter().for_each(|at| heaps.add(at));
        }
    }
    heaps.grown()
}

/// Whether a patch is a roof too wide for the opening: it ends in a drop nearly all round.
fn is_plateau(patch: &[IVec2], all: Window, height: &impl Fn(IVec2) -> f32) -> bool {
    let window = patch.iter().fold(Window::EMPTY, |window, &at| window.including(at));
    if patch.is_empty() || window.padded(1).within(all) != window.padded(1) {
        return false;
    }
    let mut own = Mask::new(window);
    patch.iter().for_each(|&at| own.add(at));
    let exits = patch.iter().flat_map(|&at| SIDES.map(|side| (at, side)));
    let drops = exits
        .filter(|&(at, side)| !own.has(at + side))
        .map(|(at, side)| if height(at) - height(at + 3 * side) > LOWEST_ROOF_M { 1 } else { -1 });
    drops.sum::<i64>() > 0
}

/// Makes ground of long, narrow ridges with level tops, since a flood must not pass through a wall.
fn keep_walls(is_ground: &mut Mask, built: &Mask, surface: &Field, bare: &Field, cell: f32) {
    const LEVEL_M: f32 = 0.08;
    const WIDEST_M: f32 = 3.0;
    let all = Window::of_size(surface.size);
    let reach = (WIDEST_M / cell).ceil() as i32;
    let is_ridge = Mask::from_fn(all, |at| {
        let is_open = |side: IVec2| (1..=reach).any(|by| is_ground.has(at + side * by));
        !is_ground.has(at)
            && !built.has(at)
            && surface.at(at) - bare.at(at) > 0.4
            && IVec2::AXES.iter().any(|&axis| is_open(axis) && is_open(-axis))
    });
    let mut seen = Mask::new(all);
    for seed in all.samples().filter(|&at| is_ridge.has(at)) {
        let mut ridge = Vec::from_iter((!seen.has(seed)).then_some(seed));
        seen.add(seed);
        let mut next = 0;
        while let Some(&from) = ridge.get(next) {
            for to in around(from, 1).filter(|&to| is_ridge.has(to)) {
                if !seen.has(to) && (surface.at(to) - surface.at(from)).abs() < LEVEL_M {
                    seen.add(to);
                    ridge.push(to);
                }
            }
            next += 1;
        }
        let window = ridge.iter().fold(Window::EMPTY, |window, &at| window.including(at));
        if window.size().as_vec2().length() * cell >= SHORTEST_WALL_M {
            ridge.into_iter().for_each(|at| is_ground.add(at));
        }
    }
}
