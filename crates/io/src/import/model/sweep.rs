//! Triangulates a polygon in n log n time, with a line that sweeps from left to right (Hertel and
//! Mehlhorn, 1983). Each span of the line that lies inside the polygon has a chain of corners behind
//! it, and a new corner is joined to as much of its span's chain as it can see.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use glam::DVec2;

/// How far corners move inward, as a share of the polygon's size. It parts an outline that touches
/// itself, as at a bridge to a hole, and is far less than a file's numbers can tell apart.
const INSET: f64 = 1e-11;
/// The two ends of a chain, and the two ways along it.
const DOWN: usize = 0;
const UP: usize = 1;

/// Indices into `corners`, or none if the outline crosses itself.
pub(super) fn triangulate(corners: &[DVec2]) -> Option<Vec<[usize; 3]>> {
    let mut ring = Vec::from_iter(0..corners.len());
    ring.dedup_by_key(|index| corners[*index]);
    ring.pop_if(|last| corners[*last] == corners[0]);
    if twice_area(&Vec::from_iter(ring.iter().map(|&index| corners[index]))) < 0.0 {
        ring.reverse();
    }
    let count = ring.len();
    let size = corners.iter().fold(0.0, |size, corner| corner.abs().max_element().max(size));
    let inset = |number: usize| {
        let [before, here, after] =
            [count - 1, 0, 1].map(|step| corners[ring[(number + step) % count]]);
        let along = (here - before).normalize() + (after - here).normalize();
        here + along.perp().normalize_or_zero() * (size * INSET)
    };
    let points = Vec::from_iter((0..count).map(inset));
    let triangles = Sweep { points: &points, links: Vec::new(), triangles: Vec::new() }.run()?;

    let covered: f64 = triangles.iter().map(|t| twice_area(&t.map(|number| points[number]))).sum();
    let is_exact = (covered - twice_area(&points)).abs() <= covered * 1e-6;
    is_exact.then(|| triangles.into_iter().map(|t| t.map(|number| ring[number])).collect())
}

/// Positive if the corners run anticlockwise.
fn twice_area(corners: &[DVec2]) -> f64 {
    corners.windows(2).map(|pair| (pair[0] - corners[0]).perp_dot(pair[1] - corners[0])).sum()
}

fn sweep_order(a: DVec2, b: DVec2) -> Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
}

/// An edge with the polygon above it, from left to right. Those on the line sort from the bottom up.
#[derive(Clone, Copy, PartialEq)]
struct Floor(DVec2, DVec2);

impl Ord for Floor {
    fn cmp(&self, other: &Self) -> Ordering {
        if sweep_order(self.0, other.0).is_lt() {
            return other.cmp(self).reverse();
        }
        let side = |point| twice_area(&[other.0, other.1, point]).partial_cmp(&0.0);
        side(self.0).filter(|side| side.is_ne()).or(side(self.1)).unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for Floor {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Eq for Floor {}

/// A corner's place in a chain.
#[derive(Clone, Copy)]
struct Link {
    corner: usize,
    next: [Option<usize>; 2],
}

/// Indices of links.
#[derive(Clone, Copy)]
struct Chain {
    ends: [usize; 2],
    rightmost: usize,
}

struct Sweep<'a> {
    /// Anticlockwise.
    points: &'a [DVec2],
    links: Vec<Link>,
    triangles: Vec<[usize; 3]>,
}

impl Sweep<'_> {
    fn run(mut self) -> Option<Vec<[usize; 3]>> {
        let (points, count) = (self.points, self.points.len());
        let mut order = Vec::from_iter(0..count);
        order.sort_unstable_by(|&a, &b| sweep_order(points[a], points[b]));
        let mut spans: BTreeMap<Floor, Chain> = BTreeMap::new();
        for corner in order {
            let [before, here, after] =
                [count - 1, 0, 1].map(|step| points[(corner + step) % count]);
            let ends_floor = sweep_order(before, here).is_lt();
            let begins_floor = sweep_order(here, after).is_lt();
            let is_reflex = twice_area(&[before, here, after]) < 0.0;
            // The chain above the corner, if the polygon is there.
            let mut above = None;
            if ends_floor {
                above = Some(spans.remove(&Floor(before, here))?);
            }
            let is_on_ceiling = if ends_floor == begins_floor { !ends_floor } else { is_reflex };
            let mut below = None;
            if is_on_ceiling {
                let chain = spans.range_mut(..Floor(here, here)).next_back()?.1;
                if begins_floor {
                    above = Some(self.split(chain));
                }
                self.attach(chain, corner, UP);
                below = Some(chain);
            }
            match &mut above {
                Some(chain) => self.attach(chain, corner, DOWN),
                None if begins_floor => {
                    let link = self.add(Link { corner, next: [None; 2] });
                    above = Some(Chain { ends: [link; 2], rightmost: link });
                }
                None => {}
            }
            match (above, below) {
                (Some(above), _) if begins_floor => drop(spans.insert(Floor(here, after), above)),
                (Some(above), Some(below)) => self.merge(below, above)?,
                _ => {}
            }
        }
        Some(self.triangles)
    }

    /// Makes `corner` the chain's new `end`, cutting off each triangle that it can.
    fn attach(&mut self, chain: &mut Chain, corner: usize, end: usize) {
        let mut last = chain.ends[end];
        while let Some(inner) = self.links[last].next[1 - end] {
            let [a, b] = [last, inner].map(|link| self.links[link].corner);
            let triangle = if end == DOWN { [a, corner, b] } else { [b, corner, a] };
            if twice_area(&triangle.map(|corner| self.points[corner])) <= 0.0 {
                break;
            }
            self.triangles.push(triangle);
            last = inner;
        }
        let mut next = [None; 2];
        next[1 - end] = Some(last);
        let link = self.add(Link { corner, next });
        self.links[last].next[end] = Some(link);
        (chain.ends[end], chain.rightmost) = (link, link);
    }

    /// Cuts a chain at its rightmost corner, which both halves keep, and gives the upper half.
    fn split(&mut self, chain: &mut Chain) -> Chain {
        let up = self.links[chain.rightmost].next[UP].take();
        let twin = self.add(Link { corner: self.links[chain.rightmost].corner, next: [None, up] });
        if let Some(up) = up {
            self.links[up].next[DOWN] = Some(twin);
        }
        let top = std::mem::replace(&mut chain.ends[UP], chain.rightmost);
        Chain { ends: [twin, if up.is_some() { top } else { twin }], rightmost: twin }
    }

    /// Joins two chains that end in the same corner.
    fn merge(&mut self, below: &mut Chain, above: Chain) -> Option<()> {
        let up = self.links[above.ends[DOWN]].next[UP]?;
        self.links[below.ends[UP]].next[UP] = Some(up);
        self.links[up].next[DOWN] = Some(below.ends[UP]);
        below.ends[UP] = above.ends[UP];
        Some(())
    }

    fn add(&mut self, link: Link) -> usize {
        self.links.push(link);
        self.links.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use glam::dvec2;
    use proptest::prelude::*;

    use super::*;

    /// The triangles all face as the outline does, and add up to it.
    fn assert_filled(corners: &[DVec2]) {
        let triangles = triangulate(corners).expect("it does not cross itself");
        let areas = triangles.iter().map(|t| twice_area(&t.map(|corner| corners[corner])));
        let (least, sum) =
            areas.fold((0.0, 0.0), |(least, sum), area| (area.min(least), sum + area));
        let whole = twice_area(corners).abs();
        assert!(least > -1e-9 && (sum - whole).abs() < whole * 1e-9, "{least} {sum} {whole}");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn stars_are_filled(radii in prop::collection::vec(0.1..9.0, 3..200)) {
            let turn = TAU / radii.len() as f64;
            let corner = |(number, radius)| DVec2::from_angle(number as f64 * turn) * radius;
            assert_filled(&Vec::from_iter(radii.iter().copied().enumerate().map(corner)));
        }

        /// Its corners line up in rows and columns, and some repeat.
        #[test]
        fn combs_are_filled_whichever_way_they_point(teeth in prop::collection::vec(1..5, 1..40)) {
            let tooth = |(x, &top): (i32, &i32)| [[x, top], [x + 1, top]];
            let outline = (0..).zip(&teeth).flat_map(tooth).chain([[teeth.len() as i32, 0], [0, 0]]);
            let mut corners = Vec::from_iter(outline.map(|[x, y]| dvec2(x.into(), y.into())));
            for _ in 0..4 {
                corners.iter_mut().for_each(|corner| *corner = corner.perp());
                assert_filled(&corners);
            }
        }
    }

    #[test]
    fn a_bridged_hole_stays_open_and_a_crossing_is_found() {
        let ring = |points: &[[f64; 2]]| Vec::from_iter(points.iter().map(|&point| point.into()));
        let outer = [[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0], [0.0, 0.0]];
        let hole = [[3.0, 3.0], [3.0, 6.0], [6.0, 6.0], [6.0, 3.0], [3.0, 3.0]];
        assert_filled(&ring(&[outer, hole].concat()));
        assert_eq!(triangulate(&ring(&[[0.0, 0.0], [9.0, 9.0], [9.0, 0.0], [0.0, 4.0]])), None);
    }
}
