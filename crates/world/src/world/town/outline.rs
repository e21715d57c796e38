//! The plane geometry of footprints. Outer rings run anticlockwise seen from above, so that an
//! edge's `perp` points out of the building.

use glam::DVec2;

use crate::import::rings::{bounds, encloses, signed_area};
use crate::world::Polygon;

pub(super) fn area(polygon: &Polygon) -> f64 {
    polygon.iter().map(|ring| signed_area(ring)).sum::<f64>().max(0.0)
}

pub(super) fn holds(polygon: &Polygon, place: DVec2) -> bool {
    encloses(&polygon[0], place) && !polygon[1..].iter().any(|hole| encloses(hole, place))
}

/// Of its bounds.
pub(super) fn middle(polygon: &Polygon) -> DVec2 {
    let [least, most] = bounds(&polygon[0]);
    least.midpoint(most)
}

pub(super) fn edges(polygon: &Polygon) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    polygon.iter().flat_map(|ring| ring.array_windows().copied())
}

pub(super) fn distance_to_edge([a, b]: [DVec2; 2], place: DVec2) -> f64 {
    let share = (place - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
    place.distance(a.lerp(b, share.clamp(0.0, 1.0)))
}

pub(super) fn distance_to_outline(polygon: &Polygon, place: DVec2) -> f64 {
    edges(polygon).map(|edge| distance_to_edge(edge, place)).fold(f64::MAX, f64::min)
}

/// The points of a grid, with so many a side over its bounds, that lie in it.
pub(super) fn points_within(polygon: &Polygon, side: u32) -> impl Iterator<Item = DVec2> {
    let [least, most] = bounds(&polygon[0]);
    let shares = (0..side * side)
        .map(move |it| (glam::uvec2(it % side, it / side).as_dvec2() + 0.5) / f64::from(side));
    shares.map(move |share| least + (most - least) * share).filter(|&it| holds(polygon, it))
}

/// The mean of `height_at` along its outer ring: where its heights are measured from.
pub(super) fn ground_level(polygon: &Polygon, height_at: impl Fn(DVec2) -> f32) -> f32 {
    let (sum, length) = polygon[0].array_windows().fold((0.0, 0.0), |(sum, length), [a, b]| {
        let height = f64::from(height_at(a.midpoint(*b)));
        (sum + height * a.distance(*b), length + a.distance(*b))
    });
    (sum / length) as f32
}

/// A rectangle at any angle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rectangle {
    pub middle: DVec2,
    /// Along its first side.
    pub axis: DVec2,
    pub half_size: DVec2,
}

impl Rectangle {
    pub(super) fn along(axis: DVec2, points: &[DVec2]) -> Self {
        let turned =
            Vec::from_iter(points.iter().map(|&it| DVec2::new(axis.dot(it), axis.perp_dot(it))));
        let [least, most] = bounds(&turned);
        Self { middle: axis.rotate(least.midpoint(most)), axis, half_size: (most - least) / 2.0 }
    }

    /// The smallest around a ring that lies along one of its longest edges, with its longer side first.
    pub(super) fn around(ring: &[DVec2]) -> Self {
        const TRIED: usize = 6;
        let mut edges = Vec::from_iter(ring.array_windows().map(|[a, b]| b - a));
        edges.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let tried = edges.iter().take(TRIED).map(|it| Self::along(it.normalize_or(DVec2::X), ring));
        let least = tried.min_by(|a, b| a.area().total_cmp(&b.area()));
        let least = least.unwrap_or_else(|| Self::along(DVec2::X, ring));
        if least.half_size.x < least.half_size.y { least.turned() } else { least }
    }

    pub(super) fn area(&self) -> f64 {
        4.0 * self.half_size.element_product()
    }

    /// The same, with its other side first.
    pub(super) fn turned(self) -> Self {
        let half_size = DVec2::new(self.half_size.y, self.half_size.x);
        Self { axis: self.axis.perp(), half_size, ..self }
    }

    /// Metres from its middle, along each side.
    pub(super) fn local(&self, place: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(place - self.middle), self.axis.perp_dot(place - self.middle))
    }

    pub(super) fn place(&self, local: DVec2) -> DVec2 {
        self.middle + self.axis.rotate(local)
    }
}

/// Within `tolerance` of the polygon, by Douglas and Peucker 1973. Holes that vanish are dropped.
pub(super) fn simplified(polygon: &Polygon, tolerance: f64) -> Polygon {
    let mut rings = polygon.iter().map(|ring| simplified_ring(ring, tolerance));
    let outer = rings.next().flatten().unwrap_or_else(|| polygon[0].clone());
    [outer].into_iter().chain(rings.flatten()).collect()
}

fn simplified_ring(ring: &[DVec2], tolerance: f64) -> Option<Vec<DVec2>> {
    // It is opened at a corner: the point that is farthest from its first.
    let count = ring.len() - 1;
    let distance = |index: &usize| ring[*index].distance_squared(ring[0]);
    let first = (0..count).max_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let point = |index: usize| ring[(first + index) % count];
    let (mut kept, mut ends) = (vec![0], vec![count]);
    while let (Some(&from), Some(&to)) = (kept.last(), ends.last()) {
        let offsets =
            (from + 1..to).map(|it| (distance_to_edge([point(from), point(to)], point(it)), it));
        match offsets.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((offset, farthest)) if offset > tolerance => ends.push(farthest),
            _ => kept.extend(ends.pop()),
        }
    }
    let kept = Vec::from_iter(kept.into_iter().map(point));
    (kept.len() > 3 && signed_area(&kept) * signed_area(ring) > 0.0).then_some(kept)
}

/// With each edge moved outward by `distance` of its number among `edges`.
pub(super) fn offset(polygon: &Polygon, distance: impl Fn(usize) -> f64) -> Polygon {
    /// Edges that are more nearly in line than this have no corner to speak of.
    const LEAST_SINE: f64 = 0.35;
    let mut first = 0;
    let rings = polygon.iter().map(|ring| {
        let count = ring.len() - 1;
        let edge = |index: usize| {
            let index = index % count;
            ((ring[index + 1] - ring[index]).normalize_or_zero().perp(), distance(first + index))
        };
        let moved = Vec::from_iter((0..=count).map(|index| {
            let [(before, a), (after, b)] = [edge(index + count - 1), edge(index)];
            let sine = before.perp_dot(after);
            ring[index]
                + match sine.abs() > LEAST_SINE {
                    true => (before.perp() * b - after.perp() * a) / sine,
                    false => (before * a + after * b) / 2.0,
                }
        }));
        first += count;
        moved
    });
    rings.collect()
}

/// The part of an edge that is within a box (Liang and Barsky 1984).
pub(super) fn clipped([a, b]: [DVec2; 2], [least, most]: [DVec2; 2]) -> Option<[DVec2; 2]> {
    let [near, far] = [least, most].map(|side| (side - a) / (b - a));
    let (from, to) = (near.min(far).max_element().max(0.0), near.max(far).min_element().min(1.0));
    (from < to).then(|| [a.lerp(b, from), a.lerp(b, to)])
}
