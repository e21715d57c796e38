//! All models in one vertex buffer, with materials in the vertices and maps in one texture array,
//! so that a view draws every prop in a single pass. Coarser levels come from vertex clustering.

use std::ops::Range;

use glam::{IVec3, Vec3};
use half::f16;
use image::RgbaImage;
use rayon::prelude::*;

use crate::hashing::HashMap;
use crate::import::{Model, ModelPart, ModelVertex};
use crate::world::Shared;

/// Clusters along a model's diagonal, at each coarser level.
const CLUSTERS: [f32; 5] = [900.0, 300.0, 110.0, 40.0, 14.0];
/// What every adapter holds in an array.
const MOST_MAPS: usize = 256;
const MOST_MAP_TEXELS: usize = 32 << 20;
const NO_MAP: u32 = 0xffff;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Vertex {
    shape: ModelVertex,
    /// sRGB colour and roughness.
    color: [u8; 4],
    emission: [f16; 3],
    /// Of the wire that it is part of, in the model's units.
    thickness: f16,
    /// The colour map's layer, and above it the normal map's.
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
    /// The model and image of each layer.
    layers: Vec<(usize, usize)>,
    pub has_cutouts: bool,
}

impl Meshes {
    pub(super) fn of(models: &[Shared<Model>]) -> Self {
        let mut meshes = Self::default();
        for (number, model) in models.iter().enumerate() {
            let layers: Vec<_> =
                (0..model.images.len()).map(|image| meshes.layer(models, number, image)).collect();
            let mut vertices = vec![bytemuck::Zeroable::zeroed(); model.vertices.len()];
            let thicknesses = super::wires::thicknesses(model);
            for part in &model.parts {
                for &index in &model.indices[part.indices.start as usize..part.indices.end as usize]
                {
                    let index = index as usize;
                    vertices[index] =
                        Vertex::of(model.vertices[index], thicknesses[index], part, &layers);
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

    pub(super) fn has_maps(&self) -> bool {
        !self.layers.is_empty()
    }

    /// Every map at one size: that side, the number of layers, and their texels.
    pub(super) fn maps(&self, models: &[Shared<Model>]) -> (u32, u32, Vec<u8>) {
        let images: Vec<&RgbaImage> =
            self.layers.iter().map(|&(model, image)| &models[model].images[image]).collect();
        let largest =
            images.iter().map(|image| image.width().max(image.height())).max().unwrap_or(1);
        let affordable = (MOST_MAP_TEXELS / images.len().max(1)).isqrt() as u32;
        let side = largest.next_power_of_two().min(1 << affordable.ilog2());
        let fitted = |image: &&RgbaImage| match image.dimensions() == (side, side) {
            true => image.as_raw().clone(),
            false => {
                image::imageops::resize(*image, side, side, image::imageops::Triangle).into_raw()
            }
        };
        let layers = images.par_iter().zip(&self.layers).map(|(picture, &(model, image))| {
            let mut texels = fitted(picture);
            let parts = &models[model].parts;
            if parts.iter().all(|part| part.color_map != Some(image)) {
                super::cavities::store_in_alpha(texels.as_chunks_mut().0, side as usize);
            }
            texels
        });
        (side, images.len() as u32, layers.collect::<Vec<_>>().concat())
    }

    /// Models often share their maps, so an image that is already there is used again.
    fn layer(&mut self, models: &[Shared<Model>], model: usize, image: usize) -> u32 {
        let wanted = &models[model].images[image];
        if let Some(found) =
            self.layers.iter().position(|&(model, image)| models[model].images[image] == *wanted)
        {
            return found as u32;
        }
        if self.layers.len() == MOST_MAPS {
            log::warn!("the models have more than {MOST_MAPS} different maps; one is left out");
            return NO_MAP;
        }
        self.has_cutouts |= wanted.pixels().any(|texel| texel[3] < 128);
        self.layers.push((model, image));
        self.layers.len() as u32 - 1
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
