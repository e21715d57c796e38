//! The outline of a set of samples as polygons, by marching squares.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec2, IVec2};

use super::mask::{Mask, Window};
use crate::import::Lattice;

/// Closed rings of x and z: the outer one, anticlockwise seen from above, then its holes, clockwise.
pub type Polygon = Vec<Vec<DVec2>>;

/// A square's corners, anticlockwise seen from above.
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X];
/// A ring keeps this share of a cell from every sample, so that no two rings touch.
const CLEARANCE: f32 = 0.05;

/// `bounds` holds all of the set. `share` says how far the outline is from a sample in the set to
/// its neighbour outside it.
pub(in crate::world) fn polygons(
    set: &Mask,
    bounds: Window,
    lattice: &Lattice,
    share: impl Fn(IVec2, IVec2) -> f32,
) -> Vec<Polygon> {
    // The outline crosses between a sample inside and one outside. Each crossing leads to the next.
    let mut next = BTreeMap::new();
    for square in (Window { min: bounds.min - 1, max: bounds.max }).samples() {
        let corner = |index: usize| square + CORNERS[index % 4];
        for out in (0..4).filter(|&side| set.has(corner(side)) && !set.has(corner(side + 1))) {
            // Taking the first corner inside joins samples across a diagonal, as the seed fill does.
            let back = (out + 2..out + 4).find(|&it| set.has(corner(it))).unwrap_or(out + 4);
            let crossing = |ends: [usize; 2]| ends.map(|end| corner(end).to_array());
            next.insert(crossing([out, out + 1]), crossing([back, back - 1]));
        }
    }
    let place = |[inside, outside]: [IVec2; 2]| {
        let share = share(inside, outside).clamp(CLEARANCE, 1.0 - CLEARANCE);
        lattice.first + inside.as_dvec2().lerp(outside.as_dvec2(), share.into()) * lattice.step
    };
    // The polygon of each sample that begins a run within its row. Rings come out from west to east,
    // so a hole's run is known by then, and a run that is not known begins a new polygon.
    let (mut polygons, mut owners) = (Vec::<Polygon>::new(), HashMap::new());
    while let Some((start, second)) = next.pop_first() {
        let rest = std::iter::successors(Some(second), |crossing| next.remove(crossing));
        let ring = Vec::from_iter([start].into_iter().chain(rest).map(|it| it.map(IVec2::from)));
        let mut west_end = ring[0][0];
        while set.has(west_end - IVec2::X) {
            west_end -= IVec2::X;
        }
        let owner = owners.get(&west_end).copied().unwrap_or(polygons.len());
        let run_starts = ring.iter().filter(|[inside, outside]| outside.x < inside.x);
        owners.extend(run_starts.map(|[inside, _]| (*inside, owner)));
        polygons.resize(polygons.len().max(owner + 1), Vec::new());
        polygons[owner].push(ring.into_iter().map(place).collect());
    }
    polygons
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn area(ring: &[DVec2]) -> f64 {
        ring.array_windows().map(|[a, b]| b.perp_dot(*a)).sum::<f64>() / 2.0
    }

    fn holds(ring: &[DVec2], point: DVec2) -> bool {
        let crosses = |[a, b]: &&[DVec2; 2]| {
            (a.y <= point.y) != (b.y <= point.y)
                && a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) < point.x
        };
        ring.array_windows().filter(crosses).count() % 2 == 1
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn each_sample_of_the_set_is_in_one_polygon_and_no_other_sample_is(bits: [u16; 12], more: [u16; 12]) {
            let window = Window::of_size(IVec2::splat(12));
            let has = |at: IVec2| (bits[at.y as usize] | more[at.y as usize] & more[0]) >> at.x & 1 == 1;
            let lattice = Lattice { size: [12; 2].into(), first: DVec2::ZERO, step: DVec2::ONE };
            let found = polygons(&Mask::from_fn(window, has), window, &lattice, |_, _| 0.5);
            for rings in &found {
                prop_assert!(area(&rings[0]) > 0.0 && rings[1..].iter().all(|hole| area(hole) < 0.0));
            }
            for at in window.samples() {
                let is_in = |rings: &&Polygon| {
                    holds(&rings[0], at.as_dvec2()) && !rings[1..].iter().any(|it| holds(it, at.as_dvec2()))
                };
                prop_assert_eq!(found.iter().filter(is_in).count(), usize::from(has(at)));
            }
        }
    }
}
