//! Meshes for flooded ground. The fitted mesh ends just under the shore and holds its alpha to a
//! tolerance at every sample. The drawn mesh spends few triangles, by running on under any land
//! that hides it.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::basin::Basin;
use super::fill::FloodFill;
use crate::world::raster::bintree::{self, Triangle, Verdict};
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::{Mask, Window};

/// The drawn mesh is refined for the sake of its alpha up to a triangle for this many wet samples,
/// within these limits.
const DRAWN_BUDGET: (usize, [usize; 2]) = (16, [200, 2000]);
/// Intervals along each short side of a drawn triangle at which its alpha is checked.
const PROBES: i32 = 8;

/// A level sheet of triangles that wind anticlockwise seen from above.
#[derive(Clone, Debug, Default)]
pub struct WaterMesh {
    pub vertices: Vec<WaterVertex>,
    pub indices: Vec<u32>,
    /// Least and greatest x, z.
    pub bounds: [Vec2; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct WaterVertex {
    /// x and z.
    pub place: [f32; 2],
    /// clamp(depth / fade_depth).
    pub alpha: f32,
}

/// Water at one level over a grid.
pub(in crate::world) struct WaterMesher<'a> {
    pub grid: &'a Grid<'a>,
    pub flood: &'a FloodFill,
    pub basin: &'a Basin,
}

impl WaterMesher<'_> {
    pub(in crate::world) fn fitted(&self) -> WaterMesh {
        let shore = self.flood.wet.grown();
        let window = self.flood.bounds.padded(1).within(self.grid.window());
        self.assemble(&bintree::refine(window, 0, |triangle| {
            self.cover(triangle, &self.flood.wet, &shore).unwrap_or_else(|| {
                if self.holds_alpha(triangle) { Verdict::Keep } else { Verdict::Split }
            })
        }))
    }

    pub(in crate::world) fn drawn(&self) -> WaterMesh {
        let (shore, size) = (self.flood.wet.grown(), self.flood.bounds.size());
        let window = self.flood.bounds.padded(2).within(self.grid.window());
        let reach = window.padded(size.max_element() / 8).within(self.grid.window());
        let hidden =
            Mask::from_fn(reach, |at| self.grid.height(at) > self.basin.level || shore.has(at));
        // One more cell under the shore, where there is room, allows for coarser ground far away.
        let needed = Mask::from_fn(window, |at| {
            let is_roomy = || hidden.has_all(Window { min: at, max: at }.padded(1));
            self.flood.wet.has(at) || (shore.has(at) && is_roomy())
        });
        let (samples_each, [least, most]) = DRAWN_BUDGET;
        let budget = (size.element_product() as usize / samples_each).clamp(least, most);
        self.assemble(&bintree::refine(window, budget, |triangle| {
            self.cover(triangle, &needed, &hidden).unwrap_or_else(|| self.weigh_alpha(triangle))
        }))
    }

    /// What must become of a triangle so that the mesh covers every cell around a `needed` sample
    /// and no sample that is not `allowed`. Its whole box is judged, which holds on uneven grids.
    fn cover(&self, [a, b, c]: Triangle, needed: &Mask, allowed: &Mask) -> Option<Verdict> {
        let around = Window { min: a.min(b).min(c), max: a.max(b).max(c) };
        let inside = around.within(self.grid.window());
        if inside.size().min_element() < 2 || !needed.has_any(inside) {
            Some(Verdict::Drop)
        } else {
            (inside != around || !allowed.has_all(around)).then_some(Verdict::Split)
        }
    }

    #[inline]
    fn alpha(&self, height: f32) -> f32 {
        let alpha = (self.basin.level - height) / self.basin.fade_depth;
        // Where there is no data, the comparison fails.
        if alpha > 0.0 { alpha.min(1.0) } else { 0.0 }
    }

    /// The triangle's alpha at its right angle, and its change from one column and row to the next.
    fn alpha_plane(&self, triangle: Triangle) -> (f32, Vec2) {
        let [a, b, c] = triangle;
        let [at_a, at_b, at_c] = triangle.map(|corner| self.alpha(self.grid.height(corner)));
        let [to_a, to_b] = [(a - c).as_vec2(), (b - c).as_vec2()];
        (at_c, (to_a * (at_a - at_c) + to_b * (at_b - at_c)) / to_a.length_squared())
    }

    fn holds_alpha(&self, triangle: Triangle) -> bool {
        let [a, b, c] = triangle;
        let (at_c, slope) = self.alpha_plane(triangle);
        (a.y.min(b.y).min(c.y)..a.y.max(b.y).max(c.y) + 1).all(|row| {
            let (first, last) = columns_within(triangle, row);
            let start = IVec2::new(first, row);
            let at_start = at_c + slope.dot((start - c).as_vec2());
            let heights = &self.grid.heights[self.grid.index(start)..][..=(last - first) as usize];
            heights.iter().enumerate().all(|(step, &height)| {
                let error = at_start + slope.x * step as f32 - self.alpha(height);
                error.abs() <= self.basin.tolerance
            })
        })
    }

    /// Estimates the error from a few samples, and weighs it by the triangle's size.
    fn weigh_alpha(&self, triangle: Triangle) -> Verdict {
        let [a, b, c] = triangle;
        let (at_c, slope) = self.alpha_plane(triangle);
        let mut excess = 0.0;
        for along_a in 0..=PROBES {
            for along_b in 0..=PROBES - along_a {
                let offset = ((a - c) * along_a + (b - c) * along_b) / PROBES;
                let alpha = self.alpha(self.grid.height(c + offset));
                let error = (at_c + slope.dot(offset.as_vec2()) - alpha).abs();
                excess += (error - self.basin.tolerance).max(0.0);
            }
        }
        let area = (a - c).length_squared() as f32;
        if excess > 0.0 { Verdict::Improve(excess * area) } else { Verdict::Keep }
    }

    fn assemble(&self, triangles: &[Triangle]) -> WaterMesh {
        let mut corners: Vec<u32> =
            triangles.as_flattened().iter().map(|&at| self.grid.index(at) as u32).collect();
        let mut samples = corners.clone();
        samples.par_sort_unstable();
        samples.dedup();
        corners.par_iter_mut().for_each(|corner| {
            *corner = samples.partition_point(|sample| sample < corner) as u32;
        });
        let columns = self.grid.xs.len() as u32;
        let vertices: Vec<WaterVertex> = samples
            .par_iter()
            .map(|sample| self.vertex(glam::uvec2(sample % columns, sample / columns).as_ivec2()))
            .collect();
        // Vertices drawn back onto a dam can leave a triangle with no area.
        let faces_up = |triangle: &&[u32; 3]| {
            let [a, b, c] = triangle.map(|index| Vec2::from(vertices[index as usize].place));
            (c - a).perp_dot(b - a) > 0.0
        };
        let indices = corners.as_chunks().0.iter().filter(faces_up).flatten().copied().collect();
        let places = vertices.iter().map(|vertex| Vec2::from(vertex.place));
        let bounds = [Vec2::min, Vec2::max].map(|pick| places.clone().reduce(pick));
        WaterMesh { bounds: bounds.map(Option::unwrap_or_default), vertices, indices }
    }

    fn vertex(&self, at: IVec2) -> WaterVertex {
        let (height, mut place) = (self.grid.height(at), self.grid.place(at));
        if height <= self.basin.level && !self.flood.wet.has(at) {
            let near = Window { min: at, max: at }.padded(1).samples();
            let wet = near.filter(|&at| self.flood.wet.has(at)).map(|at| self.grid.place(at));
            place = self.basin.draw_back(place, wet);
        }
        WaterVertex { place: place.as_vec2().into(), alpha: self.alpha(height) }
    }
}

/// The first and last column of a triangle in one of its rows. Its sides are straight or diagonal.
fn columns_within([a, b, c]: Triangle, row: i32) -> (i32, i32) {
    let (mut first, mut last) = (i32::MAX, i32::MIN);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.y != to.y && from.y.min(to.y) <= row && row <= from.y.max(to.y) {
            let column = from.x + (row - from.y) * (to - from).signum().element_product();
            (first, last) = (first.min(column), last.max(column));
        }
    }
    (first, last)
}
