//! Cuts a polygon in space into triangles: a fan if it is convex, and otherwise in its own plane.

use glam::{DVec2, DVec3};

/// Ear clipping takes quadratic time at worst.
const MAX_CONCAVE_CORNERS: usize = 30_000;

/// Gives each triangle with any area, as indices into `corners`, wound as the polygon is.
pub(super) fn triangulate(
    corners: &[DVec3],
    mut triangle: impl FnMut([usize; 3]),
) -> Result<(), String> {
    let count = corners.len();
    let area = |[a, b, c]: [usize; 3]| (corners[b] - corners[a]).cross(corners[c] - corners[a]);
    let fan = || (2..count).map(|corner| [0, corner - 1, corner]);
    let normal = fan().map(area).sum::<DVec3>().normalize_or_zero();
    // The fan is right when none of its triangles is turned over.
    let is_concave = fan().any(|t| area(t).dot(normal) < 0.0);
    let pieces = if is_concave { cut_concave(corners, normal)? } else { Vec::new() };
    if pieces.is_empty() {
        fan().filter(|&t| area(t) != DVec3::ZERO).for_each(&mut triangle);
    }
    for [a, b, c] in pieces.into_iter().filter(|&t| area(t) != DVec3::ZERO) {
        triangle(if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] });
    }
    Ok(())
}

fn cut_concave(corners: &[DVec3], normal: DVec3) -> Result<Vec<[usize; 3]>, String> {
    if corners.len() > MAX_CONCAVE_CORNERS {
        return Err(format!(
            "a concave face of {} corners is past the limit of 30,000; export the model as triangles",
            corners.len()
        ));
    }
    // Dropping an axis keeps corners that coincide or line up exactly so.
    let dropped = normal.abs().max_position();
    let flat: Vec<DVec2> = (corners.iter().map(|corner| corner - corners[0]))
        .map(|corner| DVec2::new(corner[(dropped + 1) % 3], corner[(dropped + 2) % 3]))
        .collect();
    let ears = earcutr::earcut(bytemuck::cast_slice::<_, f64>(&flat), &[], 2).unwrap_or_default();
    Ok(ears.as_chunks().0.to_vec())
}
