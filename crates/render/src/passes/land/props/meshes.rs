//! All models in one vertex buffer, with materials in the vertices, so that a view
//! draws every prop in a single pass. Coarser levels come from vertex clustering.

use std::ops::Range;

use glam::{IVec3, Vec3};
use half::f16;

use super::maps::{Maps, NO_MAP};
use crate::import::{Model, ModelPart, ModelVertex};
use crate::world::Shared;
use foldhash::HashMap;

/// Clusters along a model's diagonal, at each coarser level.
const CLUSTERS: [f32; 5] = [900.0, 300.0, 110.0, 40.0, 14.0];

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Vertex {
    shape: ModelVertex,
    /// sRGB colour and roughness.
    color: [u8; 4],
    emission: [f16; 3],
    /// Of the wire that it is part of, in the model's units.
    thickness: f16,
    /// The colour map's number, and above it the normal map's.
    layers: u32,
}

/// One way to draw a model.
pub(super) struct Level {
    /// How far its vertices may have moved, in the model's units.
    pub error: f32,
    pub indices: Range<u32>,
}

#[derive(Default)]
pub(super) struct Meshes {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// For each model, from finest to coarsest.
    pub levels: Vec<Vec<Level>>,
    pub maps: Maps,
}

impl Meshes {
    pub(super) fn of(models: &[Shared<Model>]) -> Self {
        let mut meshes = Self { maps: Maps::of(models), ..Self::default() };
        for (number, model) in models.iter().enumerate() {
            let layers = &meshes.maps.numbers[number];
            let mut vertices = vec![bytemuck::Zeroable::zeroed(); model.vertices.len()];
            let thicknesses = super::wires::thicknesses(model);
            for part in &model.parts {
                for &index in &model.indices[part.indices.start as usize..part.indices.end as usize]
                {
                    let index = index as usize;
                    vertices[index] =
                        Vertex::of(model.vertices[index], thicknesses[index], part, layers);
                }
            }
            let diagonal = model.bounds[0].distance(model.bounds[1]);
            let mut levels = vec![meshes.append(0.0, &vertices, &model.indices)];
            for cell in CLUSTERS.map(|count| diagonal / count) {
                let (vertices, indices) = cluster(&vertices, &model.indices, model.bounds[0], cell);
                if levels.last().is_some_and(|finer| indices.len() * 4 < finer.indices.len() * 3) {
                    levels.push(meshes.append(cell, &vertices, &indices));
                }
            }
            meshes.levels.push(levels);
        }
        meshes
    }

    fn append(&mut self, error: f32, vertices: &[Vertex], indices: &[u32]) -> Level {
        let (base, start) = (self.vertices.len() as u32, self.indices.len() as u32);
        self.vertices.extend_from_slice(vertices);
        self.indices.extend(indices.iter().map(|index| base + index));
        Level { error, indices: start..self.indices.len() as u32 }
    }
}

impl Vertex {
    fn of(shape: ModelVertex, thickness: f32, part: &ModelPart, layers: &[u32]) -> Self {
        let layer = |map: Option<usize>| map.map_or(NO_MAP, |image| layers[image]);
        Self {
            shape,
            color: part
                .color
                .extend(part.roughness)
                .to_array()
                .map(|share| (share * 255.0).round() as u8),
            emission: part.emission.min(Vec3::splat(1e4)).to_array().map(f16::from_f32),
            thickness: f16::from_f32(thickness.min(6e4)),
            layers: layer(part.color_map) | layer(part.normal_map) << 16,
        }
    }
}

/// Moves all vertices in each cube to their mean, and drops the triangles that collapse.
fn cluster(
    vertices: &[Vertex],
    indices: &[u32],
    corner: Vec3,
    cell: f32,
) -> (Vec<Vertex>, Vec<u32>) {
    let cubes: Vec<IVec3> = vertices
        .iter()
        .map(|vertex| ((Vec3::from(vertex.shape.position) - corner) / cell).as_ivec3())
        .collect();
    let mut sums: HashMap<IVec3, glam::DVec4> = HashMap::default();
    for (vertex, &cube) in vertices.iter().zip(&cubes) {
        *sums.entry(cube).or_default() += Vec3::from(vertex.shape.position).as_dvec3().extend(1.0);
    }
    let survives = |triangle: &&[u32; 3]| {
        let [a, b, c] = triangle.map(|index| cubes[index as usize]);
        a != b && b != c && c != a
    };
    let (mut kept, mut numbers) = (Vec::new(), vec![None; vertices.len()]);
    let renumber = |&index: &u32| {
        *numbers[index as usize].get_or_insert_with(|| {
            let (mut vertex, sum) = (vertices[index as usize], sums[&cubes[index as usize]]);
            vertex.shape.position = (sum.truncate() / sum.w).as_vec3().into();
            kept.push(vertex);
            kept.len() as u32 - 1
        })
    };
    let indices = indices.as_chunks().0.iter().filter(survives).flatten().map(renumber).collect();
    (kept, indices)
}
