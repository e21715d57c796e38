//! A surface model holds a town's buildings and trees as if they were ground. Both stand above the
//! bare earth, which a morphological opening finds (Zhang et al. 2003); roofs are the flat-faced ones.

use glam::{IVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use crate::math::{ramp, splitmix64};
use crate::world::raster::field::Field;
use crate::world::raster::mask::{Mask, Window};

/// Coarser cells show no house.
const COARSEST_CELL_M: f32 = 3.0;
/// Half the width of the widest building.
const OPENING_M: f32 = 40.0;
/// Above the bare earth: of a hedge or a car, and of a roof.
const LEAST_HEIGHTS_M: [f32; 2] = [1.0, 2.2];
/// The most that a roof, and paving, bend from one sample to the next.
const MOST_BEND_M: [f32; 2] = [0.42, 0.16];
/// A town has at least so many samples at the foot of a wall, and this share of them all.
const LEAST_WALL_FEET: (usize, f32) = (40, 0.0005);
const PAVED_WITHIN_M: f32 = 14.0;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// In sRGB.
const TILES: [[f32; 3]; 5] =
    [[158., 96., 72.], [136., 82., 66.], [92., 90., 94.], [170., 116., 88.], [112., 100., 96.]];
const FELT: [[f32; 3]; 3] = [[150., 148., 144.], [118., 118., 120.], [176., 174., 168.]];
const PAVING: Vec3 = Vec3::new(128.0, 126.0, 121.0);
const FOLIAGE: [Vec3; 2] = [Vec3::new(58.0, 82.0, 44.0), Vec3::new(92.0, 112.0, 56.0)];

pub(super) struct Town {
    /// A pixel for each cell: roofs, crowns and paving, and clear where the ground is open.
    pub picture: RgbaImage,
    pub bare_earth: Field,
}

impl Town {
    /// None unless walls stand between level ground and flat-faced roofs.
    pub(super) fn find(surface: &Field, cell: Vec2) -> Option<Self> {
        let (cell, all) = (cell.max_element(), Window::of_size(surface.size));
        if cell > COARSEST_CELL_M {
            return None;
        }
        let height = |at: IVec2| surface.at(at.clamp(all.min, all.max));
        let bend = |at: IVec2| {
            let steps = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)];
            let bends =
                steps.map(|by| (height(at + by) + height(at - by) - 2.0 * height(at)).abs());
            bends.into_iter().fold(0.0, f32::max)
        };
        let is_wall_foot = |at: IVec2| {
            SIDES.iter().any(|&side| {
                let [before, next, top] = [-2, 1, 4].map(|by| height(at + side * by) - height(at));
                next > 2.0 * cell.max(1.0)
                    && before.abs() < 0.3 * cell
                    && top > next - 1.0
                    && bend(at + side * 4) < MOST_BEND_M[0]
            })
        };
        let feet_in = |y| (0..surface.size.x).filter(|&x| is_wall_foot(IVec2::new(x, y))).count();
        let feet = (0..surface.size.y).into_par_iter().map(feet_in).sum::<usize>();
        if feet < LEAST_WALL_FEET.0.max((LEAST_WALL_FEET.1 * surface.values.len() as f32) as usize)
        {
            return None;
        }

        let reach = |metres: f32| (metres / cell).ceil() as usize;
        let bare_earth =
            spread(&spread(surface, reach(OPENING_M), f32::min), reach(OPENING_M), f32::max);
        let raised = |at: IVec2| surface.at(at) - bare_earth.at(at);
        // An embankment or a knoll is raised too, but one can walk up it.
        let mut is_ground = Mask::new(all);
        let is_step = |a: IVec2, b: IVec2| (surface.at(a) - surface.at(b)).abs() < 0.1 + 0.3 * cell;
        for seed in all.samples().filter(|&at| raised(at) < 0.3) {
            flood(&mut is_ground, all, seed, |from, to| {
                is_step(from, to) && bend(from) < MOST_BEND_M[0]
            });
        }
        let stands = |at: IVec2, least: f32| !is_ground.has(at) && raised(at) > least;
        let is_flat =
            Mask::from_fn(all, |at| stands(at, LEAST_HEIGHTS_M[1]) && bend(at) < MOST_BEND_M[0]);
        let around = |at: IVec2| Window { min: at, max: at }.padded(2).samples();
        let faces = Mask::from_fn(all, |at| {
            is_flat.has(at) && around(at).filter(|&at| is_flat.has(at)).count() > 4
        });
        let rims = (0..reach(1.5).max(2)).fold(faces.clone(), |mask, _| mask.grown());
        let is_roof = |at: IVec2| rims.has(at) && stands(at, LEAST_HEIGHTS_M[0]);
        if all.samples().filter(|&at| faces.has(at)).count() < feet / 2 {
            return None;
        }

        let mut roofs = vec![None; surface.values.len()];
        let (mut seen, index) =
            (Mask::new(all), |at: IVec2| (at.y * surface.size.x + at.x) as usize);
        for seed in all.samples().filter(|&at| faces.has(at)) {
            let roof = flood(&mut seen, all, seed, |_, to| is_roof(to));
            let slope = |at: &IVec2| {
                (height(at + IVec2::X) - height(*at)).hypot(height(at + IVec2::Y) - height(*at))
                    / cell
            };
            let flat = || roof.iter().filter(|&&at| faces.has(at));
            let is_pitched = 2 * flat().filter(|at| slope(at) > 0.25).count() > flat().count();
            let colors = if is_pitched { &TILES[..] } else { &FELT };
            let color =
                colors[splitmix64(index(seed) as u64) as usize % colors.len()].map(|it| it as u8);
            roof.iter().for_each(|&at| roofs[index(at)] = Some(color));
        }
        let built = Field::from_fn(surface.size, |at| f32::from(faces.has(at)));
        let near_houses = spread(&built, reach(PAVED_WITHIN_M), f32::max).blurred().blurred();
        let smooth =
            Field::from_fn(surface.size, |at| ramp(MOST_BEND_M[1], 0.4 * MOST_BEND_M[1], bend(at)));
        let smooth = spread(&smooth.blurred().blurred(), 1, f32::max);

        let pixel = |x: u32, y: u32| {
            let first = IVec2::new(x as i32, y as i32);
            let corners = Window { min: first, max: first + 1 }.samples();
            let at = corners.fold(first, |top, at| if height(at) > height(top) { at } else { top });
            let (color, alpha) = match roofs[index(at)] {
                Some(color) => (Vec3::from(color.map(f32::from)), 1.0),
                None if stands(at, LEAST_HEIGHTS_M[0]) => {
                    let crown = splitmix64(index(at / reach(4.0) as i32) as u64) as u8;
                    let paleness =
                        0.3 * f32::from(crown) / 255.0 + 0.7 * ramp(22.0, 2.0, raised(at));
                    (FOLIAGE[0].lerp(FOLIAGE[1], paleness), 1.0)
                }
                None => (PAVING, near_houses.at(at) * ramp(0.35, 0.65, smooth.at(at))),
            };
            Rgba(color.extend(alpha * 255.0).to_array().map(|it| it as u8))
        };
        let cells = (surface.size - 1).as_uvec2();
        Some(Self { picture: RgbaImage::from_fn(cells.x, cells.y, pixel), bare_earth })
    }
}

/// Adds to `seen` all that `joins` leads to from `seed`, and lists it.
fn flood(
    seen: &mut Mask,
    all: Window,
    seed: IVec2,
    joins: impl Fn(IVec2, IVec2) -> bool,
) -> Vec<IVec2> {
    let mut found = Vec::from_iter((!seen.has(seed)).then_some(seed));
    seen.add(seed);
    let mut next = 0;
    while let Some(&from) = found.get(next) {
        for to in SIDES.map(|side| from + side) {
            if all.contains(to) && !seen.has(to) && joins(from, to) {
                seen.add(to);
                found.push(to);
            }
        }
        next += 1;
    }
    found
}

/// The least or greatest value within a square, by steps that nearly treble the reach each time.
fn spread(field: &Field, reach: usize, pick: impl Fn(f32, f32) -> f32 + Sync) -> Field {
    let (mut field, mut reached) = (field.clone(), 0);
    while reached < reach {
        let step = (2 * reached + 1).min(reach - reached);
        for by in IVec2::AXES.map(|axis| axis * step as i32) {
            let beside = |at: IVec2| field.at(at.clamp(IVec2::ZERO, field.size - 1));
            field = Field::from_fn(field.size, |at| {
                pick(field.at(at), pick(beside(at - by), beside(at + by)))
            });
        }
        reached += step;
    }
    field
}
