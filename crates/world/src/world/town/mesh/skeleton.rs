//! The straight skeleton (Aichholzer et al. 1995): all edges of a footprint move inward at one
//! speed, and what each sweeps is its slope of a hipped roof.

use std::collections::VecDeque;

use glam::DVec2;

use crate::import::rings::{encloses, signed_area};
use crate::world::Polygon;
use crate::world::town::{outline, random};

/// Finding each event takes quadratic time.
const MOST_CORNERS: usize = 160;
/// Corners are moved by up to this, so that no two events of a regular outline fall together.
const JITTER_M: f64 = 2e-3;

/// What one edge has swept.
pub(super) struct Slope {
    pub inward: DVec2,
    /// Anticlockwise seen from above, each with its distance from the edge.
    pub corners: Vec<(DVec2, f64)>,
}

pub(super) struct Skeleton {
    pub slopes: Vec<Slope>,
    /// What no edge has reached.
    pub flats: Vec<Polygon>,
    /// How far the edges went.
    pub depth: f64,
}

/// A corner of the wavefront, and the edge that begins at it.
#[derive(Clone)]
struct Corner {
    place: DVec2,
    inward: DVec2,
    /// The outline of what the edge has swept, from behind this corner round to behind the next.
    swept: VecDeque<(DVec2, f64)>,
    next: usize,
    previous: usize,
    is_alive: bool,
}

enum Event {
    /// A corner's edge shrinks to nothing.
    Collapse(usize),
    /// A reflex corner runs into another's edge.
    Split(usize, usize),
}

struct Wavefront {
    corners: Vec<Corner>,
    time: f64,
    slopes: Vec<Slope>,
}

impl Skeleton {
    /// None for an outline that is too intricate, or on which the result does not add up.
    pub(super) fn of(polygon: &Polygon, most_depth: f64) -> Option<Self> {
        let mut front = Wavefront::new(polygon);
        if front.corners.len() > MOST_CORNERS {
            return None;
        }
        for _ in 0..4 * front.corners.len() {
            let velocities = Vec::from_iter((0..front.corners.len()).map(|it| front.velocity(it)));
            let next =
                front.next_event(&velocities).filter(|(delay, _)| front.time + delay < most_depth);
            if front.alive().next().is_none() {
                break;
            }
            let delay = next.as_ref().map_or(most_depth - front.time, |(delay, _)| *delay);
            front
                .corners
                .iter_mut()
                .zip(velocities)
                .for_each(|(it, velocity)| it.place += velocity * delay);
            front.time += delay;
            match next {
                Some((_, Event::Collapse(corner))) => front.collapse(corner),
                Some((_, Event::Split(corner, edge))) => front.split(corner, edge),
                None => break,
            }
        }
        let flats = front.finish();
        let areas = front.slopes.iter().map(|slope| signed_area(&slope.ring()).abs());
        let area = areas.chain(flats.iter().map(outline::area)).sum::<f64>();
        ((area / outline::area(polygon) - 1.0).abs() < 0.01 && front.time > 0.0).then_some(Self {
            slopes: front.slopes,
            flats,
            depth: front.time,
        })
    }
}

impl Slope {
    pub(super) fn ring(&self) -> Vec<DVec2> {
        self.corners.iter().chain(self.corners.first()).map(|(place, _)| *place).collect()
    }
}

impl Wavefront {
    fn new(polygon: &Polygon) -> Self {
        let mut corners = Vec::<Corner>::new();
        for ring in polygon {
            let (first, count) = (corners.len(), ring.len() - 1);
            let place = |index: usize| {
                let shift = [0, 1]
                    .map(|axis| f64::from(random((first + index % count) as u64, axis + 1)) - 0.5);
                ring[index % count] + DVec2::from(shift) * JITTER_M
            };
            corners.extend((0..count).map(|index| Corner {
                place: place(index),
                inward: -(place(index + 1) - place(index)).normalize_or_zero().perp(),
                swept: [(place(index), 0.0), (place(index + 1), 0.0)].into(),
                next: first + (index + 1) % count,
                previous: first + (index + count - 1) % count,
                is_alive: true,
            }));
        }
        Self { corners, time: 0.0, slopes: Vec::new() }
    }

    fn alive(&self) -> impl Iterator<Item = (usize, &Corner)> {
        self.corners.iter().enumerate().filter(|(_, it)| it.is_alive)
    }

    fn velocity(&self, index: usize) -> DVec2 {
        let (before, after) =
            (self.corners[self.corners[index].previous].inward, self.corners[index].inward);
        let sum = before + after;
        2.0 * sum / sum.length_squared().max(1e-24)
    }

    fn next_event(&self, velocities: &[DVec2]) -> Option<(f64, Event)> {
        let mut soonest: Option<(f64, Event)> = None;
        let mut offer = |delay: f64, event| {
            if soonest.as_ref().is_none_or(|(known, _)| delay < *known) {
                soonest = Some((delay, event));
            }
        };
        for (index, corner) in self.alive() {
            let (along, next) = (corner.inward.perp(), corner.next);
            let closing = along.dot(velocities[index] - velocities[next]);
            if closing > 0.0 {
                offer(
                    along.dot(self.corners[next].place - corner.place).max(0.0) / closing,
                    Event::Collapse(index),
                );
            }
            if self.corners[corner.previous].inward.perp_dot(corner.inward) <= 0.0 {
                continue;
            }
            for (other, edge) in
                self.alive().filter(|(other, _)| *other != index && *other != corner.previous)
            {
                let (gap, closing) = (
                    edge.inward.dot(corner.place - edge.place),
                    1.0 - edge.inward.dot(velocities[index]),
                );
                let delay = gap / closing;
                let at = |it: usize| {
                    edge.inward.perp().dot(self.corners[it].place + velocities[it] * delay)
                };
                if gap > 1e-9 && closing > 0.0 && (at(other)..=at(edge.next)).contains(&at(index)) {
                    offer(delay, Event::Split(index, other));
                }
            }
        }
        soonest
    }

    /// Notes where a corner is in the slopes on both sides of it, before it changes course.
    fn mark(&mut self, index: usize) {
        let Corner { place, previous, .. } = self.corners[index];
        self.corners[index].swept.push_front((place, self.time));
        self.corners[previous].swept.push_back((place, self.time));
    }

    /// Ends an edge's slope where the edge now lies, and begins another from there.
    fn close(&mut self, index: usize) {
        let ends = [index, self.corners[index].next].map(|it| (self.corners[it].place, self.time));
        let swept = std::mem::replace(&mut self.corners[index].swept, ends.into());
        let mut corners = Vec::from_iter(swept.into_iter().chain([ends[1], ends[0]]));
        corners.dedup_by(|a, b| a.0.distance(b.0) < 1e-6);
        if corners.len() >= 3 {
            self.slopes.push(Slope { inward: self.corners[index].inward, corners });
        }
    }

    fn link(&mut self, from: usize, to: usize) {
        (self.corners[from].next, self.corners[to].previous) = (to, from);
    }

    /// Ends a ring that has shrunk to a line.
    fn drop_if_flat(&mut self, index: usize) {
        let next = self.corners[index].next;
        if self.corners[index].is_alive && self.corners[next].next == index {
            for corner in [index, next] {
                self.close(corner);
                self.corners[corner].is_alive = false;
            }
        }
    }

    fn collapse(&mut self, index: usize) {
        let Corner { previous, next, .. } = self.corners[index];
        self.mark(index);
        self.mark(next);
        self.close(index);
        self.corners[index].is_alive = false;
        self.link(previous, next);
        self.drop_if_flat(next);
    }

    fn split(&mut self, index: usize, edge: usize) {
        self.mark(index);
        self.close(edge);
        let (Corner { place, previous, .. }, beyond) =
            (self.corners[index].clone(), self.corners[edge].next);
        let (here, twin) = ((place, self.time), self.corners.len());
        let far_end = std::mem::replace(&mut self.corners[edge].swept[1], here);
        self.corners.push(Corner {
            place,
            swept: [here, far_end].into(),
            ..self.corners[edge].clone()
        });
        self.link(edge, index);
        self.link(previous, twin);
        self.link(twin, beyond);
        self.drop_if_flat(index);
        self.drop_if_flat(twin);
    }

    /// Ends every slope, and gives what is left within the wavefront.
    fn finish(&mut self) -> Vec<Polygon> {
        let mut rings = Vec::new();
        for first in 0..self.corners.len() {
            let (mut ring, mut index) = (Vec::new(), first);
            while self.corners[index].is_alive {
                self.close(index);
                self.corners[index].is_alive = false;
                ring.push(self.corners[index].place);
                index = self.corners[index].next;
            }
            ring.extend(ring.first().copied());
            rings.extend((ring.len() > 3).then_some(ring));
        }
        let (outer, holes): (Vec<_>, Vec<_>) =
            rings.into_iter().partition(|ring| signed_area(ring) > 0.0);
        let polygons = outer.into_iter().map(|ring| {
            let own = Vec::from_iter(holes.iter().filter(|hole| encloses(&ring, hole[0])).cloned());
            [ring].into_iter().chain(own).collect()
        });
        polygons.collect()
    }
}
