//! A quadtree of right triangles over a square of samples. A triangle is only ever halved together
//! with the neighbour across its long side, so the mesh has no T-junctions however it is refined.

use std::collections::BinaryHeap;

use glam::IVec2;

use super::mask::{Mask, Window};

/// The ends of the long side, then the right angle; anticlockwise from above.
pub(in crate::world) type Triangle = [IVec2; 3];

pub(in crate::world) enum Verdict {
    Drop,
    Keep,
    /// Split it if the budget allows, those with most to gain first.
    Improve(f32),
    Split,
}

/// The triangles that `judge` keeps, of a square that covers `window`. One that is half a cell
/// cannot be split and is kept. Past about `budget` triangles, none is split just to improve it.
pub(in crate::world) fn refine(
    window: Window,
    budget: usize,
    judge: impl Fn(Triangle) -> Verdict,
) -> Vec<Triangle> {
    let side = ((window.size().max_element() - 1).max(2) as u32).next_power_of_two() as i32;
    let square = Window::of_size(IVec2::splat(side + 1));
    let mut tree = Tree {
        origin: window.min,
        square,
        judge,
        vertices: Mask::new(square),
        triangles: Vec::new(),
        required: vec![IVec2::splat(side / 2)],
        wanted: BinaryHeap::new(),
    };
    for corner in Window::of_size(IVec2::splat(2)).samples() {
        tree.vertices.add(corner * side);
    }
    // The list holds the triangles that have been split as well: about one for each that has not.
    while let Some(vertex) = tree.required.pop().or_else(|| {
        let best = tree.wanted.pop().filter(|_| tree.triangles.len() / 2 < budget);
        best.map(|(_, vertex)| vertex.into())
    }) {
        tree.insert(vertex);
    }
    let Tree { mut triangles, vertices, origin, .. } = tree;
    triangles.retain(|&triangle| !middle(triangle).is_some_and(|at| vertices.has(at - origin)));
    triangles
}

/// The middle of the long side, if there is a sample there.
fn middle([a, b, _]: Triangle) -> Option<IVec2> {
    let sum = a + b;
    ((sum.x | sum.y) & 1 == 0).then_some(sum / 2)
}

/// Vertices are counted from `origin`; triangles are in the grid's own samples.
struct Tree<J> {
    origin: IVec2,
    square: Window,
    judge: J,
    vertices: Mask,
    triangles: Vec<Triangle>,
    required: Vec<IVec2>,
    /// By the bits of the gain, which sort as positive floats do.
    wanted: BinaryHeap<(u32, [i32; 2])>,
}

impl<J: Fn(Triangle) -> Verdict> Tree<J> {
    /// Splits the two triangles whose long side has `vertex` as its middle, making them first.
    fn insert(&mut self, vertex: IVec2) {
        if !self.square.contains(vertex) || self.vertices.has(vertex) {
            return;
        }
        let mut spoke = half_of_long_side(vertex);
        self.insert(vertex + spoke.perp());
        self.insert(vertex - spoke.perp());
        self.vertices.add(vertex);
        for _ in 0..4 {
            let [a, b] = [vertex + spoke.perp(), vertex + spoke];
            if self.square.contains(a) && self.square.contains(b) {
                self.consider([a + self.origin, b + self.origin, vertex + self.origin]);
            }
            spoke = spoke.perp();
        }
    }

    fn consider(&mut self, triangle: Triangle) {
        match ((self.judge)(triangle), middle(triangle).map(|at| at - self.origin)) {
            (Verdict::Drop, _) => return,
            (Verdict::Split, Some(vertex)) => return self.required.push(vertex),
            (Verdict::Improve(gain), Some(at)) => self.wanted.push((gain.to_bits(), at.into())),
            _ => {}
        }
        self.triangles.push(triangle);
    }
}

/// A vertex's lowest set bit gives its depth in the tree, and the next the way that its side runs.
fn half_of_long_side(vertex: IVec2) -> IVec2 {
    let length = 1 << (vertex.x | vertex.y).trailing_zeros();
    let half = vertex & length;
    let is_antidiagonal = half.x == half.y && (vertex.x ^ vertex.y) & (length * 2) != 0;
    if is_antidiagonal { IVec2::new(length, -length) } else { half }
}
