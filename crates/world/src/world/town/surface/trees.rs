//! The trees of a surface model, and what it shows of the ground between them.

use glam::{DVec2, IVec2};

use super::{Surface, around, bend, flood};
use crate::import::Lattice;
use crate::math::ramp;
use crate::world::raster::field::{Field, bilinear};
use crate::world::raster::mask::Mask;
use crate::world::town::Tree;

/// Anything lower is a car, a fence or long grass.
const LOWEST_M: f32 = 2.0;
/// Paving bends less than the first from one sample to the next, and grass more than the second.
const PAVING_BENDS_M: [f32; 2] = [0.06, 0.13];
/// Square metres.
const LEAST_PAVED_AREA: f32 = 400.0;

/// Shares from 0 to 1, on the model's lattice.
pub(in crate::world::town) struct GroundCover {
    lattice: Lattice,
    /// NaN where the model has no data.
    canopy: Field,
    smoothness: Field,
}

impl GroundCover {
    /// The share under crowns, and how like paving the ground is. None beyond the model.
    pub(in crate::world::town) fn at(&self, place: DVec2) -> Option<[f32; 2]> {
        let (sample, size) =
            (((place - self.lattice.first) / self.lattice.step).as_vec2(), self.canopy.size);
        let is_inside = sample.min_element() > -1.0 && sample.cmplt(size.as_vec2()).all();
        let shares = [&self.canopy, &self.smoothness].map(|it| bilinear(&it.values, size, sample));
        (is_inside && !shares[0].is_nan()).then_some(shares)
    }
}

impl Surface {
    /// A tree stands under each highest point of the canopy that no taller tree's crown covers.
    pub(in crate::world::town) fn vegetation(
        &self,
        is_built: impl Fn(DVec2) -> bool + Sync,
    ) -> (Vec<Tree>, GroundCover) {
        let (all, cell) = (self.window(), self.cell());
        let stands = |at: IVec2| self.raised(at) > LOWEST_M;
        let built =
            Mask::from_fn(all, |at| stands(at) && (self.roofs.has(at) || is_built(self.place(at))));
        let near_built = built.grown();
        let is_foliage = Mask::from_fn(all, |at| stands(at) && !near_built.has(at));
        // Wires, masts and the edges of roofs are too thin.
        let is_crown = |at: IVec2| {
            is_foliage.has(at) && around(at, 1).filter(|&it| is_foliage.has(it)).count() >= 7
        };
        let mut tops = Vec::from_iter(
            all.samples().filter(|&at| is_crown(at)).map(|at| (self.raised(at), at)),
        );
        tops.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (mut trees, mut covered) = (Vec::new(), Mask::new(all));
        for (height, at) in tops {
            if covered.has(at) || is_built(self.place(at)) {
                continue;
            }
            let disc = |radius: f32| {
                let near = around(at, (radius / cell) as i32).filter(|it| all.contains(*it));
                near.filter(move |it| (*it - at).as_vec2().length() * cell <= radius)
            };
            let widest = (1.4 + 0.2 * height).min(7.0);
            let own =
                disc(widest).filter(|&it| is_foliage.has(it) && self.raised(it) > 0.4 * height);
            let radius = (own.count() as f32 / std::f32::consts::PI).sqrt() * cell;
            disc((1.25 * radius).max(2.0)).for_each(|it| covered.add(it));
            // A spire falls away from its top far faster than a round crown.
            let near = Vec::from_iter(disc(2.0 * cell.max(1.0)).map(|it| height - self.raised(it)));
            let fall = near.iter().sum::<f32>() / near.len() as f32;
            if radius > 0.09 * height {
                let (place, width) = (self.place(at).as_vec2(), (2.5 * radius).max(0.4 * height));
                trees.push(Tree {
                    place,
                    height,
                    width,
                    is_conifer: height > 8.0 && fall > 3.0 && radius < 0.22 * height,
                });
            }
        }
        let canopy = Field::from_fn(self.tops.size, |at| match self.raised(at).is_nan() {
            true => f32::NAN,
            false => f32::from(is_foliage.has(at)),
        });
        let smoothness = Field::from_fn(self.tops.size, |at| {
            let is_open = around(at, 1).all(|it| all.contains(it) && self.raised(it) < 0.5);
            if is_open {
                ramp(PAVING_BENDS_M[1], PAVING_BENDS_M[0], bend(|at| self.top(at), at))
            } else {
                0.45
            }
        });
        let mut smoothness = (0..5).fold(smoothness, |field, _| field.blurred());
        // A small smooth patch is a lawn or a pond: streets join up.
        let (mut seen, is_smooth) =
            (Mask::new(all), Mask::from_fn(all, |at| smoothness.at(at) > 0.5));
        for seed in all.samples().filter(|&at| is_smooth.has(at)) {
            let patch = flood(&mut seen, all, seed, |_, to| is_smooth.has(to));
            if patch.len() as f32 * cell * cell < LEAST_PAVED_AREA {
                patch.iter().for_each(|at| {
                    smoothness.values[(at.y * smoothness.size.x + at.x) as usize] = 0.4
                });
            }
        }
        (trees, GroundCover { lattice: self.lattice, canopy: canopy.blurred(), smoothness })
    }
}
