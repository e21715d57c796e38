//! Cuts a polygon in space into triangles: a fan if it is convex, and otherwise by clipping ears
//! in its own plane.

use glam::DVec3;

/// Gives each triangle with any area, as indices into `corners`, wound as the polygon is.
pub(super) fn triangulate(corners: &[DVec3], mut triangle: impl FnMut([usize; 3])) {
    let count = corners.len();
    let area = |[a, b, c]: [usize; 3]| (corners[b] - corners[a]).cross(corners[c] - corners[a]);
    let fan = || (2..count).map(|corner| [0, corner - 1, corner]);
    let normal = fan().map(area).sum::<DVec3>().normalize_or_zero();
    // The fan is right when none of its triangles is turned over.
    let ears = fan().any(|t| area(t).dot(normal) < 0.0).then(|| clip_ears(corners, normal));
    match ears.flatten() {
        Some(ears) => {
            for &[a, b, c] in ears.as_chunks().0.iter().filter(|&&t| area(t) != DVec3::ZERO) {
                triangle(if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] });
            }
        }
        None => fan().filter(|&t| area(t) != DVec3::ZERO).for_each(triangle),
    }
}

fn clip_ears(corners: &[DVec3], normal: DVec3) -> Option<Vec<usize>> {
    // Dropping an axis keeps corners that coincide or line up exactly so.
    let dropped = normal.abs().max_position();
    let flat: Vec<f64> = (corners.iter().map(|corner| corner - corners[0]))
        .flat_map(|corner| [corner[(dropped + 1) % 3], corner[(dropped + 2) % 3]])
        .collect();
    earcutr::earcut(&flat, &[], 2).ok().filter(|ears| !ears.is_empty())
}
