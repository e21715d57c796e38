//! Finds the roofs of a surface model, and gives them outlines with straight walls and square corners.

use glam::{DVec2, IVec2};
use rayon::prelude::*;

use super::{LOWEST_ROOF_M, ROOF_BEND_M, Surface, around, bend, flood};
use crate::import::Lattice;
use crate::import::rings::signed_area;
use crate::world::Polygon;
use crate::world::raster::contour::polygons;
use crate::world::raster::mask::{Mask, Window};
use crate::world::town::outline::{self, Rectangle};

/// Square metres. Anything smaller is a van, a dormer or a chimney.
const LEAST_AREA: f64 = 16.0;
const SHORTEST_WALL_M: f64 = 2.4;
/// The share of a roof's samples that a squared outline may get wrong.
const MOST_MISFIT: f64 = 0.3;
/// Outlines grow by this, so that the houses of a terrace meet.
const OVERLAP_M: f64 = 0.15;

impl Surface {
    /// Planes that stand above the ground, with their ridges and their rims.
    pub(super) fn find_roofs(&self) -> Mask {
        let (all, cell) = (self.window(), self.cell());
        let stands = |at: IVec2| self.raised(at) > LOWEST_ROOF_M;
        let is_flat = Mask::from_fn(all, |at| {
            stands(at) && bend(|at| self.top(at), at) < ROOF_BEND_M * cell.min(1.0)
        });
        let faces = Mask::from_fn(all, |at| {
            is_flat.has(at) && around(at, 2).filter(|&at| is_flat.has(at)).count() > 4
        });
        (0..((2.0 / cell).ceil() as usize).max(2)).fold(faces, |roofs, _| {
            let near = roofs.grown();
            Mask::from_fn(all, |at| {
                let joins = |other: IVec2| roofs.has(other) && self.is_continuous(at, other);
                near.has(at) && stands(at) && around(at, 1).any(joins)
            })
        })
    }

    /// Whether one roof could hold two neighbouring samples.
    fn is_continuous(&self, a: IVec2, b: IVec2) -> bool {
        (self.top(a) - self.top(b)).abs() < 0.3 + 1.2 * self.cell()
    }

    pub(in crate::world::town) fn footprints(&self) -> Vec<Polygon> {
        let (all, mut seen) = (self.window(), Mask::new(self.window()));
        let joins = |from, to| self.roofs.has(to) && self.is_continuous(from, to);
        let seeds = all.samples().filter(|&at| self.roofs.has(at));
        let roofs = seeds.map(|seed| flood(&mut seen, all, seed, joins));
        let least = LEAST_AREA / self.lattice.step.element_product();
        let roofs = Vec::from_iter(roofs.filter(|roof| roof.len() as f64 >= least));
        let outlines = roofs
            .par_iter()
            .filter(|roof| self.is_planar(roof))
            .flat_map_iter(|roof| self.outlines(roof));
        outlines.collect()
    }

    /// A clipped crown has flat spots too, but few that are as true as a roof.
    fn is_planar(&self, roof: &[IVec2]) -> bool {
        let is_true =
            |at: &&IVec2| bend(|at| self.top(at), **at) < 0.5 * ROOF_BEND_M * self.cell().min(1.0);
        roof.iter().filter(is_true).count() * 10 >= roof.len()
    }

    fn outlines(&self, roof: &[IVec2]) -> Vec<Polygon> {
        let window = roof.iter().fold(Window::EMPTY, |window, &at| window.including(at));
        let mut own = Mask::new(window);
        roof.iter().for_each(|&at| own.add(at));
        // Closing fills what chimneys and dormers have left out.
        let grown = own.grown();
        let own = Mask::from_fn(window, |at| around(at, 1).all(|it| grown.has(it)));
        let traced = || {
            let all = polygons(&own, window, &self.lattice, |_, _| 0.5);
            Vec::from_iter(
                all.iter().map(|it| outline::simplified(it, 1.1 * f64::from(self.cell()))),
            )
        };
        let mut outlines = self.squared(roof, &own).unwrap_or_else(traced);
        for polygon in &mut outlines {
            polygon.retain(|ring| signed_area(ring) > 0.0 || signed_area(ring) < -2.0 * LEAST_AREA);
        }
        outlines
            .retain(|polygon| !polygon.is_empty() && outline::area(polygon) >= 0.7 * LEAST_AREA);
        outlines.iter().map(|polygon| outline::offset(polygon, |_| OVERLAP_M)).collect()
    }

    /// The direction of the walls, from the way that the rim and the slopes face. Four times an
    /// angle is the same for all four sides.
    fn direction(&self, roof: &[IVec2], own: &Mask) -> DVec2 {
        let fourfold = |it: DVec2| DVec2::from_angle(4.0 * it.to_angle()) * it.length();
        let vote = |&at: &IVec2| {
            let inward = around(at, 3).filter(|&it| own.has(it)).map(|it| {
                let by = (it - at).as_dvec2();
                by * (-by.length_squared() / 4.0).exp()
            });
            let rise = |by: IVec2| f64::from(self.top(at + by) - self.top(at - by)) / 2.0;
            let slope = DVec2::new(rise(IVec2::X), rise(IVec2::Y)) / self.lattice.step;
            let is_pitched =
                slope.length() > 0.2 && bend(|at| self.top(at), at) < 0.5 * ROOF_BEND_M;
            fourfold(inward.sum::<DVec2>() / 6.0)
                + if is_pitched { fourfold(slope.normalize()) } else { DVec2::ZERO }
        };
        DVec2::from_angle(roof.iter().map(vote).sum::<DVec2>().to_angle() / 4.0)
    }

    /// Cuts the plane along the lines where most of the rim lies, and keeps the rectangles that are
    /// mostly roof. None if that fits badly, as it does a crescent.
    fn squared(&self, roof: &[IVec2], own: &Mask) -> Option<Vec<Polygon>> {
        const MOST_STEPS: f64 = 1024.0;
        let cell = f64::from(self.cell());
        let places = Vec::from_iter(roof.iter().map(|&at| self.place(at)));
        let frame = Rectangle::along(self.direction(roof, own), &places);
        let step = (cell / 3.0).max(2.0 * frame.half_size.max_element() / MOST_STEPS);
        let corner = -frame.half_size - 2.0 * cell;
        let size = (-2.0 * corner / step).as_ivec2() + 1;
        let turned = Mask::from_fn(Window::of_size(size), |at| {
            let place = frame.place(corner + (at.as_dvec2() + 0.5) * step);
            own.has(((place - self.lattice.first) / self.lattice.step).round().as_ivec2())
        });
        let cuts = [0, 1].map(|axis| cuts(&turned, size, axis, step));
        let counts = IVec2::from(cuts.each_ref().map(|it| it.len() as i32 - 1));
        let (mut kept, mut wrong, mut total) = (Mask::new(Window::of_size(counts)), 0, 0);
        for at in Window::of_size(counts).samples() {
            let cut = |at: IVec2| IVec2::new(cuts[0][at.x as usize], cuts[1][at.y as usize]);
            let piece = Window { min: cut(at), max: cut(at + 1) - 1 };
            let inside = piece.samples().filter(|&it| turned.has(it)).count() as i32;
            let outside = piece.size().element_product() - inside;
            if inside > outside {
                kept.add(at);
            }
            (wrong, total) = (wrong + inside.min(outside), total + inside);
        }
        let indices =
            Lattice { size: counts.as_uvec2(), first: DVec2::splat(0.5), step: DVec2::ONE };
        let rings = |polygon: Polygon| {
            let ring = |ring: &Vec<DVec2>| {
                // Marching squares cuts each corner; it lies at the whole coordinates of its two neighbours.
                let turns = ring.array_windows().filter(|[a, b]| a.x != b.x && a.y != b.y);
                let mut corners = Vec::from_iter(turns.map(|[a, b]| {
                    let at = if a.x.fract() == 0.0 { [a.x, b.y] } else { [b.x, a.y] };
                    let steps = IVec2::new(cuts[0][at[0] as usize], cuts[1][at[1] as usize]);
                    frame.place(corner + steps.as_dvec2() * step)
                }));
                corners.extend(corners.first().copied());
                corners
            };
            Vec::from_iter(polygon.iter().map(ring))
        };
        let found = polygons(&kept, Window::of_size(counts), &indices, |_, _| 0.5);
        (f64::from(wrong) < MOST_MISFIT * f64::from(total))
            .then(|| found.into_iter().map(rings).collect())
    }
}

/// The steps along an axis at which walls stand, and its two ends.
fn cuts(set: &Mask, size: IVec2, axis: usize, step: f64) -> Vec<i32> {
    let (along, across) = (IVec2::AXES[axis], IVec2::AXES[1 - axis]);
    let blur = ((0.8 / step).ceil() as i32).max(2);
    // The length of wall that faces each way, so that a ragged rim cancels out.
    let changes = Vec::from_iter((0..=size[axis]).map(|index| {
        let line = (0..size[1 - axis]).map(|other| along * index + across * other);
        line.fold([0; 2], |[rises, falls], at| match (set.has(at - along), set.has(at)) {
            (false, true) => [rises + 1, falls],
            (true, false) => [rises, falls + 1],
            _ => [rises, falls],
        })
    }));
    let length = |index: i32| {
        let near = (-blur..=blur)
            .filter_map(|by| Some((changes.get(usize::try_from(index + by).ok()?)?, by)));
        let weighed = near.map(|(&[rises, falls], by)| {
            glam::dvec2(rises.into(), falls.into())
                * (1.0 - f64::from(by.abs()) / f64::from(blur + 1))
        });
        weighed.sum::<DVec2>().max_element() * step
    };
    let mut walls = Vec::from_iter((1..size[axis]).map(|index| (length(index), index)));
    walls.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut cuts = Vec::new();
    for (_, index) in walls.into_iter().take_while(|(length, _)| *length > 0.75 * SHORTEST_WALL_M) {
        if cuts.iter().all(|cut: &i32| f64::from((cut - index).abs()) * step >= SHORTEST_WALL_M) {
            cuts.push(index);
        }
    }
    cuts.extend([0, size[axis]]);
    cuts.sort_unstable();
    cuts
}
