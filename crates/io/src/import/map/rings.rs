//! Closed rings of x and z, whose last point is their first.

use foldhash::HashMap;
use glam::DVec2;

/// Square metres. A smaller ring is a slip of the pen.
const LEAST_AREA: f64 = 1e-4;
/// Edges are tested for crossing against no more than so many that begin next along x.
const NEIGHBOURS: usize = 64;

/// Positive if it runs anticlockwise seen from above.
pub fn signed_area(ring: &[DVec2]) -> f64 {
    ring.array_windows().map(|[a, b]| (b - ring[0]).perp_dot(a - ring[0])).sum::<f64>() / 2.0
}

pub fn encloses(ring: &[DVec2], point: DVec2) -> bool {
    let crosses = |[a, b]: &&[DVec2; 2]| {
        (a.y <= point.y) != (b.y <= point.y)
            && a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) < point.x
    };
    ring.array_windows().filter(crosses).count() % 2 == 1
}

/// The least and the greatest x and z.
pub fn bounds<'a>(points: impl IntoIterator<Item = &'a DVec2>) -> [DVec2; 2] {
    let widen = |[least, most]: [DVec2; 2], &it| [least.min(it), most.max(it)];
    points.into_iter().fold([DVec2::MAX, DVec2::MIN], widen)
}

/// Joins lines that share an end, whichever way they run, until they close or nothing fits.
pub fn joined(mut lines: Vec<Vec<DVec2>>) -> Vec<Vec<DVec2>> {
    let key = |point: DVec2| point.to_array().map(f64::to_bits);
    let mut ends = HashMap::<_, Vec<usize>>::default();
    for (index, line) in lines.iter().enumerate() {
        for &end in line.first().into_iter().chain(line.last()) {
            ends.entry(key(end)).or_default().push(index);
        }
    }
    let mut wholes = Vec::new();
    for first in 0..lines.len() {
        let mut whole = std::mem::take(&mut lines[first]);
        for _ in ["onward", "backward"] {
            while let Some(&end) = whole.last().filter(|end| **end != whole[0]) {
                let meeting = ends.entry(key(end)).or_default();
                let Some(next) = meeting.pop() else { break };
                let mut piece = std::mem::take(&mut lines[next]);
                if piece.last() == Some(&end) {
                    piece.reverse();
                }
                whole.extend(piece.into_iter().skip(1));
            }
            whole.reverse();
        }
        wholes.extend((!whole.is_empty()).then_some(whole));
    }
    wholes
}

/// The corners of an outer ring and its holes, each once, and triangles that are anticlockwise seen from above.
pub fn triangulated(polygon: &[Vec<DVec2>]) -> (Vec<DVec2>, Vec<[usize; 3]>) {
    let (mut places, mut holes) = (Vec::new(), Vec::new());
    for ring in polygon {
        holes.extend((!places.is_empty()).then_some(places.len()));
        places.extend(&ring[..ring.len() - 1]);
    }
    let ears =
        earcutr::earcut(bytemuck::cast_slice::<DVec2, f64>(&places), &holes, 2).unwrap_or_default();
    let triangles = ears.as_chunks().0.iter().map(|&[a, b, c]| {
        if (places[c] - places[a]).perp_dot(places[b] - places[a]) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    });
    let triangles = triangles.collect();
    (places, triangles)
}

/// Closes a ring, winds it, and drops its repeated points. False if it encloses nothing or crosses itself.
pub(super) fn mend(ring: &mut Vec<DVec2>, is_outer: bool) -> bool {
    ring.extend(ring.first().copied());
    ring.dedup();
    let area = signed_area(ring);
    if (area > 0.0) != is_outer {
        ring.reverse();
    }
    area.abs() >= LEAST_AREA && !crosses_itself(ring)
}

/// Touching is not crossing, and nor is passing through by less than surveys are rounded to.
fn crosses_itself(ring: &[DVec2]) -> bool {
    const ROUNDING_M: f64 = 0.05;
    let straddles = |[a, b]: [DVec2; 2], other: [DVec2; 2]| {
        let [first, second] = other.map(|end| (b - a).perp_dot(end - a));
        first * second < 0.0 && first.abs().min(second.abs()) > ROUNDING_M * a.distance(b)
    };
    let west_to_east = |&[a, b]: &[DVec2; 2]| if a.x < b.x { [a, b] } else { [b, a] };
    let mut edges = Vec::from_iter(ring.array_windows().map(west_to_east));
    edges.sort_unstable_by(|a, b| a[0].x.total_cmp(&b[0].x));
    edges.iter().enumerate().any(|(index, &edge)| {
        let next = edges[index + 1..].iter().take(NEIGHBOURS);
        next.take_while(|other| other[0].x < edge[1].x)
            .any(|&other| straddles(edge, other) && straddles(other, edge))
    })
}
