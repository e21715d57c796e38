//! A closed loop through points, travelled at constant speed: a Catmull-Rom spline with tangents
//! scaled by the distances between points, and a table of the length along it.

use glam::DVec2;

/// Entries of the table between one point and the next.
const STEPS: usize = 32;

pub(in crate::world) struct Path {
    points: Vec<DVec2>,
    /// Metres from the start to each step, and last the length of the loop.
    lengths: Vec<f64>,
}

impl Path {
    /// None unless two of the points differ.
    pub(in crate::world) fn new(points: &[DVec2]) -> Option<Self> {
        let is_same = |a: DVec2, b: DVec2| a.distance(b) < 1e-6;
        let mut points = points.to_vec();
        points.dedup_by(|a, b| is_same(*a, *b));
        let first = *points.first()?;
        points.pop_if(|last| is_same(*last, first));
        if points.len() < 2 {
            return None;
        }
        let mut path = Self { points, lengths: vec![0.0] };
        let (mut length, mut last) = (0.0, first);
        for step in 1..=path.points.len() * STEPS {
            let (place, _) = path.curve(step as f64 / STEPS as f64);
            (length, last) = (length + place.distance(last), place);
            path.lengths.push(length);
        }
        Some(path)
    }

    /// The place and the direction of travel after so many metres, which may be negative.
    pub(in crate::world) fn after(&self, metres: f64) -> (DVec2, DVec2) {
        let metres = metres.rem_euclid(self.lengths[self.lengths.len() - 1]);
        let next = self.lengths.partition_point(|&length| length <= metres);
        let step = next.clamp(1, self.lengths.len() - 1) - 1;
        let (from, to) = (self.lengths[step], self.lengths[step + 1]);
        let share = (metres - from) / (to - from).max(f64::MIN_POSITIVE);
        // Between entries the place follows the chord, which keeps the speed exact.
        let [a, b] = [0.0, 1.0].map(|end| self.curve((step as f64 + end) / STEPS as f64));
        let direction = a.1.normalize_or_zero().lerp(b.1.normalize_or_zero(), share);
        (a.0.lerp(b.0, share), direction.try_normalize().unwrap_or(b.0 - a.0))
    }

    /// The place and its derivative; `along` counts points.
    fn curve(&self, along: f64) -> (DVec2, DVec2) {
        let count = self.points.len();
        let [before, from, to, after] =
            [count - 1, 0, 1, 2].map(|offset| self.points[(along as usize + offset) % count]);
        let tangent = |a: DVec2, b: DVec2, c: DVec2| {
            let turn = (b - a).normalize_or_zero() + (c - b).normalize_or_zero();
            // This length makes a circle of points on a circle.
            turn.normalize_or_zero() * from.distance(to) * 2.0 / (1.0 + turn.length() / 2.0)
                * turn.length().min(1.0)
        };
        let (leave, arrive) = (tangent(before, from, to), tangent(from, to, after));
        let square = 3.0 * (to - from) - 2.0 * leave - arrive;
        let cube = 2.0 * (from - to) + leave + arrive;
        let t = along.fract();
        (from + t * (leave + t * (square + t * cube)), leave + t * (2.0 * square + 3.0 * t * cube))
    }
}
