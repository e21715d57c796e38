//! A surface model holds buildings and trees as if they were ground. This takes it apart: both
//! stand above the bare ground, and roofs are what is made of planes.

mod footprints;
mod ground;
mod roofs;
mod trees;

use glam::{DVec2, IVec2};

pub(super) use ground::{bare_ground, holds_buildings};
pub(super) use roofs::WIDEST_SLOPE_M;
pub(super) use trees::GroundCover;

use crate::import::{Heightmap, Lattice};
use crate::world::raster::field::{Field, bilinear};
use crate::world::raster::mask::{Mask, Window};

pub(super) const MOST_SAMPLES: usize = 8192 * 8192;
/// The most that a roof bends from one sample to the next.
const ROOF_BEND_M: f32 = 0.42;
const LOWEST_ROOF_M: f32 = 2.1;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// A surface model, and the ground under it.
pub(super) struct Surface {
    lattice: Lattice,
    /// NaN where it has no data.
    tops: Field,
    ground: Field,
    /// The samples that lie on roofs, whether or not a map has them.
    roofs: Mask,
}

/// Where a surface model in a file of its own is read: a metre apart, if that is not too many.
pub(super) fn lattice(survey: &Heightmap) -> Lattice {
    const MOST_A_SIDE: f64 = 4096.0;
    let own = survey.lattice();
    let extent = -2.0 * own.first;
    let step = own.step.min_element().min(1.0).max(extent.element_product().sqrt() / MOST_A_SIDE);
    // Whole fractions of the terrain's cells, so that a file on the same grid is not blurred.
    let parts = (own.step / step).round().max(DVec2::ONE);
    let size = (own.size * parts.as_uvec2()).max(glam::UVec2::splat(2));
    let step = own.step / parts;
    Lattice { size, first: own.first - (own.step - step) / 2.0, step }
}

impl Surface {
    /// `tops` are on `lattice`. They may also be heights above the ground, as in a normalised model.
    pub(super) fn over(survey: &Heightmap, lattice: Lattice, tops: Vec<f32>) -> Self {
        let size = lattice.size.as_ivec2();
        let ground = Field::from_fn(size, |at| {
            let sample = survey.sample(lattice.first + at.as_dvec2() * lattice.step);
            bilinear(&survey.heights, survey.size(), sample.as_vec2())
        });
        let mut tops = Field { size, values: tops };
        let count = |is_so: &dyn Fn(f32, f32) -> bool| {
            tops.values
                .iter()
                .zip(&ground.values)
                .filter(|(top, ground)| is_so(**top, **ground))
                .count()
        };
        if count(&|top, _| top.abs() < 1.0) > 2 * count(&|top, ground| (top - ground).abs() < 1.0) {
            tops.update(|at, height| height + ground.at(at));
        }
        let mut surface = Self { lattice, tops, ground, roofs: Mask::new(Window::EMPTY) };
        surface.roofs = surface.find_roofs();
        surface
    }

    pub(super) fn covers(&self, place: DVec2) -> bool {
        !self.raised(self.sample(place)).is_nan()
    }

    fn window(&self) -> Window {
        Window::of_size(self.tops.size)
    }

    /// Metres across a cell.
    fn cell(&self) -> f32 {
        self.lattice.step.max_element() as f32
    }

    fn place(&self, at: IVec2) -> DVec2 {
        self.lattice.first + at.as_dvec2() * self.lattice.step
    }

    /// The nearest.
    fn sample(&self, place: DVec2) -> IVec2 {
        let at = ((place - self.lattice.first) / self.lattice.step).round().as_ivec2();
        at.clamp(IVec2::ZERO, self.tops.size - 1)
    }

    fn top(&self, at: IVec2) -> f32 {
        self.tops.at(at.clamp(IVec2::ZERO, self.tops.size - 1))
    }

    /// Metres above the ground.
    fn raised(&self, at: IVec2) -> f32 {
        self.tops.at(at) - self.ground.at(at)
    }
}

/// The greatest second difference at a sample, which is 0 on a plane.
fn bend(height: impl Fn(IVec2) -> f32, at: IVec2) -> f32 {
    let steps = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)];
    let bends = steps.map(|by| (height(at + by) + height(at - by) - 2.0 * height(at)).abs());
    bends.into_iter().fold(0.0, f32::max)
}

fn around(at: IVec2, reach: i32) -> impl Iterator<Item = IVec2> {
    Window { min: at, max: at }.padded(reach).samples()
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
