//! Rates from the depths that a rain gauge logs.

/// The share of an interval over which the rate changes at each of its ends. The ramps are
/// symmetric, so they keep the total.
const RAMP: f64 = 1e-4;

/// From the depth since the row before, which is missing in a gap. The first row's interval is as
/// long as the second's, but begins no earlier than `earliest`.
pub(super) fn from_depths(rows: &[(f64, Option<f64>)], earliest: f64) -> Vec<[f64; 2]> {
    let first = rows[0].0;
    let before = rows.get(1).map_or(0.0, |second| 2.0 * first - second.0).max(earliest).min(first);
    let starts = [before].into_iter().chain(rows.iter().map(|row| row.0));
    let intervals = starts.zip(rows).filter(|(start, (end, _))| start < end);
    let mut intervals = Vec::from_iter(
        intervals
            .map(|(start, &(end, depth))| (start, end, depth.map(|depth| depth / (end - start)))),
    );
    let known =
        Vec::from_iter(intervals.iter().filter_map(|&(a, b, rate)| Some([(a + b) / 2.0, rate?])));
    for (start, end, rate) in intervals.iter_mut().filter(|it| it.2.is_none()) {
        *rate = super::interpolate(&known, (*start + *end) / 2.0);
    }
    steps(intervals.into_iter().map(|(start, end, rate)| (start, end, rate.unwrap_or(0.0))))
}

/// From the depth so far. Also gives the number of rows at which that falls.
pub(super) fn from_totals(points: &[[f64; 2]]) -> (Vec<[f64; 2]>, usize) {
    let (mut highest, mut falls) = (points[0][1], 0);
    let intervals = points.windows(2).map(|pair| {
        let ([start, earlier], [end, total]) = (pair[0], pair[1]);
        falls += usize::from(total < earlier);
        // A large fall is the gauge being emptied; a small one is evaporation or noise.
        let counted = if total < highest / 2.0 { 0.0 } else { highest };
        highest = counted.max(total);
        (start, end, (highest - counted) / (end - start))
    });
    let rates = steps(intervals);
    (rates, falls)
}

/// Each interval's start, end and rate, with no rain outside them.
fn steps(intervals: impl Iterator<Item = (f64, f64, f64)>) -> Vec<[f64; 2]> {
    let (mut points, mut last) = (Vec::new(), None);
    let mut change = |time: f64, span: f64, from: f64, to: f64| {
        if from != to {
            points.extend([[time - RAMP * span, from], [time + RAMP * span, to]]);
        }
    };
    for (start, end, rate) in intervals {
        let (_, span, earlier) = last.unwrap_or((start, end - start, 0.0));
        change(start, f64::min(span, end - start), earlier, rate);
        last = Some((end, end - start, rate));
    }
    if let Some((end, span, rate)) = last {
        change(end, span, rate, 0.0);
    }
    if points.is_empty() { vec![[0.0, 0.0]] } else { points }
}
