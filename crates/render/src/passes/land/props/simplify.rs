//! Coarser meshes by edge collapse with quadric error metrics (Garland and Heckbert 1997). They use
//! the vertices of the finest.

use glam::Vec3;
use optimesh::simplifier::{
    Attributes, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_PERMISSIVE, SIMPLIFY_VERTEX_LOCK,
    SIMPLIFY_VERTEX_PROTECT, SimplifyTarget, VertexData, simplify_with_attributes,
};

use super::meshes::{Material, Vertex};
use super::pieces::Piece;
use foldhash::{HashMap, HashSet};

/// How much a change of the normal and of the texture coordinates counts beside one of position.
const WEIGHTS: [f32; 5] = [0.1, 0.1, 0.1, 0.05, 0.05];
/// A wire is widened to a pixel until it is this many times thinner than the error, and is kept so long.
const ERROR_PER_WIRE_THICKNESS: f32 = 10.0;
/// The simplifier measures a mean distance, and the farthest point strays about this many times as far.
const WORST_PER_MEAN_ERROR: f32 = 3.0;

/// Smaller pieces go first. On average a piece covers a quarter of its area, which is then under a pixel.
const LEAST_AREA_PER_SQUARED_ERROR: f32 = 1.5;

pub(super) struct Simplifier<'a> {
    vertices: &'a [Vertex],
    /// The one that each is in.
    pieces: &'a [Piece],
    /// Whether each lies between two materials or two charts of an atlas, which must stay apart.
    on_seam: Vec<bool>,
}

impl<'a> Simplifier<'a> {
    pub(super) fn new(vertices: &'a [Vertex], pieces: &'a [Piece]) -> Self {
        let position = |vertex: &Vertex| vertex.shape.position.map(|x| (x + 0.0).to_bits());
        // A map that tiles looks alike on both sides of a seam.
        let is_outside = |it: &&Vertex| it.shape.uv.iter().any(|x| !(-0.01..1.01).contains(x));
        let tiling =
            HashSet::from_iter(vertices.iter().filter(is_outside).map(|it| it.material.maps));
        let is_atlas = |maps| maps != Material::NO_MAPS && !tiling.contains(&maps);
        let mut first_at = HashMap::default();
        for vertex in vertices {
            let (first, on_seam) = first_at.entry(position(vertex)).or_insert((vertex, false));
            *on_seam |= first.material != vertex.material
                || (first.shape.uv != vertex.shape.uv && is_atlas(vertex.material.maps));
        }
        Self {
            vertices,
            pieces,
            on_seam: vertices.iter().map(|it| first_at[&position(it)].1).collect(),
        }
    }

    /// The fewest triangles that stay within `error` of these, in the model's units.
    pub(super) fn simplify(&self, indices: &[u32], error: f32) -> Vec<u32> {
        if indices.is_empty() {
            return Vec::new();
        }
        let is_seen_wire = |thickness: f32| thickness * ERROR_PER_WIRE_THICKNESS > error;
        let flags =
            Vec::from_iter(self.vertices.iter().zip(&self.on_seam).map(|(vertex, &seam)| {
                (u8::from(seam) * SIMPLIFY_VERTEX_PROTECT)
                    | (u8::from(is_seen_wire(vertex.thickness())) * SIMPLIFY_VERTEX_LOCK)
            }));
        let (floats, stride) = (bytemuck::cast_slice(self.vertices), size_of::<Vertex>());
        let vertices = VertexData { positions: floats, count: self.vertices.len(), stride };
        let is_seen = |triangle: &&[u32; 3]| {
            let Piece { area, thickness, .. } = self.pieces[triangle[0] as usize];
            area > LEAST_AREA_PER_SQUARED_ERROR * error * error || is_seen_wire(thickness)
        };
        let pruned =
            Vec::from_iter(indices.as_chunks().0.iter().filter(is_seen).flatten().copied());
        let mut kept = vec![0; pruned.len()];
        let (count, _) = simplify_with_attributes(
            &mut kept,
            &pruned,
            &vertices,
            &Attributes { data: &floats[3..], stride, weights: &WEIGHTS, count: WEIGHTS.len() },
            Some(&flags),
            &SimplifyTarget {
                target_index_count: 0,
                target_error: error / WORST_PER_MEAN_ERROR,
                options: SIMPLIFY_ERROR_ABSOLUTE | SIMPLIFY_PERMISSIVE,
            },
        );
        kept.truncate(count);
        kept
    }

    pub(super) fn area(&self, indices: &[u32]) -> f64 {
        let position =
            |index: u32| Vec3::from(self.vertices[index as usize].shape.position).as_dvec3();
        let triangles = indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(position));
        triangles.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }
}
