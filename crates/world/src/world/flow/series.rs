//! A value over simulated time.

/// Linear between its points, and held beyond them.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Seconds and a value, in rising time; at least one.
    pub points: Vec<[f64; 2]>,
}

impl Series {
    pub fn constant(value: f64) -> Self {
        Self { points: vec![[0.0, value]] }
    }

    pub fn at(&self, time: f64) -> f64 {
        let next = self.points.partition_point(|point| point[0] <= time);
        let [a, b] = [next.max(1) - 1, next.min(self.points.len() - 1)].map(|it| self.points[it]);
        if a[0] < b[0] { a[1] + (b[1] - a[1]) * (time - a[0]) / (b[0] - a[0]) } else { a[1] }
    }

    /// The same from time 0 to `duration`, with a point at each and none outside, times `factor`.
    pub fn clipped(&self, duration: f64, factor: f64) -> Self {
        let inner = self.points.iter().copied().filter(|it| it[0] > 0.0 && it[0] < duration);
        let [first, last] = [0.0, duration].map(|time| [time, self.at(time)]);
        let points = [first].into_iter().chain(inner).chain([last]);
        Self { points: points.map(|[time, value]| [time, value * factor]).collect() }
    }

    /// The least and greatest value.
    pub fn range(&self) -> [f64; 2] {
        let widen = |[low, high]: [f64; 2], it: &[f64; 2]| [low.min(it[1]), high.max(it[1])];
        self.points.iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
    }

    /// The times of the points between which it is ever above zero.
    pub fn positive_span(&self) -> Option<[f64; 2]> {
        let first = self.points.iter().position(|point| point[1] > 0.0)?;
        let last = self.points.iter().rposition(|point| point[1] > 0.0)?;
        Some([first.max(1) - 1, (last + 1).min(self.points.len() - 1)].map(|it| self.points[it][0]))
    }
}
