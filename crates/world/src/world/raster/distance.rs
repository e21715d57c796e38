//! The nearest of many points to every sample of a grid, found by handing each sample's nearest
//! point on to its neighbours in one sweep down the rows and one back up.

use glam::Vec2;

/// In place of a point's index.
pub(in crate::world) const NO_POINT: u32 = u32::MAX;

/// Fills in `nearest`, which begins with each point's index at a sample beside it.
/// `xs` and `zs` place the columns and rows.
pub(in crate::world) fn spread_nearest(
    nearest: &mut [u32],
    xs: &[f32],
    zs: &[f32],
    points: &[Vec2],
) {
    let columns = xs.len();
    let mut distances = vec![0.0; columns];
    let down = (0..zs.len()).map(|row| (row, row.saturating_sub(1)));
    let up = (1..zs.len()).rev().map(|row| (row - 1, row));
    for (row, previous) in down.chain(up) {
        let (here, there, z) = (row * columns, previous * columns, zs[row]);
        let distance = |column: usize, point: u32| {
            points.get(point as usize).map_or(f32::INFINITY, |point| {
                let (east, south) = (point.x - xs[column], point.y - z);
                east * east + south * south
            })
        };
        for (column, known) in distances.iter_mut().enumerate() {
            *known = distance(column, nearest[here + column]);
        }
        let mut offer = |column: usize, from: usize| {
            let point = nearest[from];
            if point != nearest[here + column] {
                let distance = distance(column, point);
                if distance < distances[column] {
                    (nearest[here + column], distances[column]) = (point, distance);
                }
            }
        };
        offer(0, there);
        for column in 1..columns {
            offer(column, there + column);
            offer(column, here + column - 1);
        }
        for column in (1..columns).rev() {
            offer(column - 1, here + column);
        }
    }
}
