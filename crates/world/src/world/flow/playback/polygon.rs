//! A model's cell as a polygon.

use glam::{DVec2, UVec2};

fn edges(outline: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    (0..outline.len()).map(|index| (outline[index], outline[(index + 1) % outline.len()]))
}

/// The mean of its corners.
pub(super) fn centre(outline: &[DVec2]) -> DVec2 {
    outline.iter().sum::<DVec2>() / outline.len().max(1) as f64
}

pub(super) fn area(outline: &[DVec2]) -> f64 {
    edges(outline).map(|(a, b)| (a - outline[0]).perp_dot(b - outline[0])).sum::<f64>().abs() / 2.0
}

/// Where its edges cross a line of constant y. Two cells find the very same point on an edge that they share.
fn crossings(outline: &[DVec2], y: f64) -> impl Iterator<Item = f64> {
    let upward = edges(outline).map(|(a, b)| if a.y < b.y { (a, b) } else { (b, a) });
    let crossing = upward.filter(move |(low, high)| low.y <= y && y < high.y);
    crossing.map(move |(low, high)| low.x + (y - low.y) / (high.y - low.y) * (high.x - low.x))
}

pub(super) fn contains(outline: &[DVec2], point: DVec2) -> bool {
    crossings(outline, point.y).filter(|&x| x <= point.x).count() % 2 == 1
}

/// Visits the whole (column, row) of a grid that lie within it.
pub(super) fn rasterize(outline: &[DVec2], size: UVec2, mut visit: impl FnMut(UVec2)) {
    let (top, bottom) =
        outline.iter().fold((f64::MAX, f64::MIN), |(a, b), it| (a.min(it.y), b.max(it.y)));
    let whole = |at: f64, end: u32| (at.ceil() as u32).min(end);
    // As many as a mesh's cell has corners, at most.
    let mut xs = [0.0; 64];
    for row in whole(top, size.y)..whole(bottom, size.y) {
        let count =
            xs.iter_mut().zip(crossings(outline, row.into())).map(|(slot, x)| *slot = x).count();
        xs[..count].sort_unstable_by(f64::total_cmp);
        for &[first, end] in xs[..count].as_chunks().0 {
            (whole(first, size.x)..whole(end, size.x))
                .for_each(|column| visit(UVec2::new(column, row)));
        }
    }
}

/// The share that each corner has in a point: linear over the triangle between the centre and an edge.
pub(super) fn weights(outline: &[DVec2], point: DVec2) -> impl Iterator<Item = f32> + use<> {
    let (centre, count) = (centre(outline), outline.len());
    let shares = edges(outline).map(|(a, b)| {
        let (a, b, point) = (a - centre, b - centre, point - centre);
        DVec2::new(point.perp_dot(b), a.perp_dot(point)) / a.perp_dot(b)
    });
    let shares = shares.enumerate().filter(|(_, it)| it.is_finite());
    let best = shares.max_by(|a, b| a.1.min_element().total_cmp(&b.1.min_element()));
    let (edge, shares) = best.unwrap_or_default();
    (0..count).map(move |corner| {
        let own = shares.x * f64::from(corner == edge)
            + shares.y * f64::from(corner == (edge + 1) % count);
        (own + (1.0 - shares.element_sum()) / count as f64) as f32
    })
}
