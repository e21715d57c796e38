//! The fewest right triangles that keep within an error of a grid of heights (Evans et al. 2001).

use glam::IVec2;

use super::bintree::{Triangle, Verdict, refine};
use super::mask::Window;

/// Anticlockwise from above. No sample is more than `max_error` off them, and none of them touches a
/// sample that is not a number. `heights` run row by row.
pub fn simplified(size: IVec2, heights: &[f32], max_error: f32) -> Vec<Triangle> {
    let window = Window::of_size(size);
    let height = |at: IVec2| heights[(at.y * size.x + at.x) as usize];
    let is_whole = |triangle: &Triangle| {
        triangle.iter().all(|&at| window.contains(at) && height(at).is_finite())
    };
    let judge = |triangle @ [a, b, c]: Triangle| {
        let bounds = Window { min: a.min(b).min(c), max: a.max(b).max(c) };
        if bounds.min.cmpge(window.max).any() {
            return Verdict::Drop;
        } else if !window.contains(bounds.max) {
            return Verdict::Split;
        }
        let (corners, area) =
            (glam::Vec3::from(triangle.map(height)), (b - a).perp_dot(c - a) as f32);
        let mut errors = bounds.samples().filter_map(|at| {
            let [a, b, c] = triangle.map(|corner| corner - at);
            let weights = glam::ivec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)).as_vec3() / area;
            (weights.min_element() >= 0.0)
                .then(|| (height(at), weights.dot(corners - corners.x) + corners.x))
        });
        match is_whole(&triangle) {
            true if errors.all(|(truth, plane)| (truth - plane).abs() <= max_error) => {
                Verdict::Keep
            }
            false if errors.all(|(truth, _)| truth.is_nan()) => Verdict::Drop,
            _ => Verdict::Split,
        }
    };
    let mut triangles = refine(window, 0, judge);
    triangles.retain(is_whole);
    triangles
}
