//! All models in one vertex buffer, with materials in the vertices, so that a view draws every prop
//! in a single pass. Each level of detail is a range of one index buffer.

use std::ops::Range;

use glam::Vec3;
use half::f16;
use rayon::prelude::*;

use super::maps::{Maps, NO_MAP};
use super::pieces::{self, Piece};
use super::simplify::Simplifier;
use crate::import::{Model, ModelPart, ModelVertex, Transparency, Wrap};
use crate::world::Shared;

/// The error of each coarser level, as a share of the model's diagonal.
const ERRORS: [f32; 7] =
    [1.0 / 2000.0, 1.0 / 900.0, 1.0 / 400.0, 1.0 / 180.0, 1.0 / 80.0, 1.0 / 35.0, 1.0 / 14.0];
/// The share of its area that a level must keep. A tree whose leaves are each too small to see is not bare.
const LEAST_AREA: f64 = 0.5;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Vertex {
    pub shape: ModelVertex,
    pub material: Material,
}

/// As `props/lib/model.wgsl` unpacks it.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Material {
    /// sRGB colour and roughness.
    color: [u8; 4],
    emission: [f16; 3],
    /// Of the wire that it is part of, in the model's units.
    thickness: f16,
    /// The colour map's number, and above it the normal map's.
    pub maps: u32,
    alpha: u8,
    transmission: u8,
    wrap: [u8; 2],
}

/// A model's indices: those of opaque parts, of transparent ones that cast shadows, and of the rest.
type Sorted = [Vec<u32>; 3];

/// One level of detail of a model.
pub(super) struct Level {
    /// How far its surface may have moved, in the model's units.
    pub error: f32,
    /// Where each list of a `Sorted` begins in the index buffer, and where the last ends.
    starts: [u32; 4],
    /// Where the opaque triangles whose backs never show end. They come first.
    pub one_sided_end: u32,
}

impl Level {
    pub(super) fn opaque(&self) -> Range<u32> {
        self.starts[0]..self.starts[1]
    }

    pub(super) fn shadow_casters(&self) -> Range<u32> {
        self.starts[0]..self.starts[2]
    }

    pub(super) fn transparent(&self) -> Range<u32> {
        self.starts[1]..self.starts[3]
    }

    pub(super) fn all(&self) -> Range<u32> {
        self.starts[0]..self.starts[3]
    }
}

#[derive(Default)]
pub(super) struct Meshes {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// For each model, from finest to coarsest.
    pub levels: Vec<Vec<Level>>,
    pub maps: Maps,
    /// Whether any part's maps are clamped or mirrored.
    pub has_wrap_modes: bool,
}

impl Meshes {
    pub(super) fn of(models: &[Shared<Model>]) -> Self {
        let maps = Maps::of(models);
        let each = models.par_iter().zip(&maps.numbers).map(|(model, layers)| {
            let pieces = pieces::measure(model);
            let (vertices, finest) = sorted(model, &pieces, layers);
            let diagonal = model.bounds[0].distance(model.bounds[1]);
            let levels = levels(&Simplifier::new(&vertices, &pieces), finest, diagonal);
            let levels = Vec::from_iter(levels.into_iter().map(|(error, mut lists)| {
                let one_sided = one_sided_first(&mut lists[0], &pieces, error);
                (error, lists, one_sided)
            }));
            (vertices, levels)
        });
        let each: Vec<_> = each.collect();
        let mut parts = models.iter().flat_map(|model| &model.parts);
        let has_wrap_modes = parts.any(|part| part.wrap != [Wrap::Repeat; 2]);
        let mut meshes = Self { maps, has_wrap_modes, ..Self::default() };
        for (vertices, levels) in each {
            let base = meshes.vertices.len() as u32;
            meshes.vertices.extend(vertices);
            let levels = Vec::from_iter(levels.into_iter().map(|(error, lists, one_sided)| {
                let mut starts = [meshes.indices.len() as u32; 4];
                for (list, end) in lists.iter().zip(&mut starts[1..]) {
                    meshes.indices.extend(list.iter().map(|index| base + index));
                    *end = meshes.indices.len() as u32;
                }
                Level { error, starts, one_sided_end: starts[0] + one_sided }
            }));
            meshes.levels.push(levels);
        }
        meshes
    }
}

/// `layers` has the number of each of the model's images.
fn sorted(model: &Model, pieces: &[Piece], layers: &[u32]) -> (Vec<Vertex>, Sorted) {
    let mut vertices = vec![bytemuck::Zeroable::zeroed(); model.vertices.len()];
    let mut lists = Sorted::default();
    for part in &model.parts {
        let (material, indices) = (Material::of(part, layers), model.indices_of(part));
        for index in indices.iter().map(|&index| index as usize) {
            let material =
                Material { thickness: f16::from_f32(pieces[index].thickness.min(6e4)), ..material };
            vertices[index] = Vertex { shape: model.vertices[index], material };
        }
        let list = usize::from(part.transparency.is_some()) + usize::from(!part.casts_shadows());
        lists[list].extend(indices);
    }
    (vertices, lists)
}

/// Each with its error. One that saves few triangles is left out.
fn levels(simplifier: &Simplifier, finest: Sorted, diagonal: f32) -> Vec<(f32, Sorted)> {
    let count = |lists: &Sorted| lists.iter().map(Vec::len).sum::<usize>();
    let area = |lists: &Sorted| lists.iter().map(|list| simplifier.area(list)).sum::<f64>();
    let least_area = LEAST_AREA * area(&finest);
    let mut levels = vec![(0.0, finest)];
    for error in ERRORS.map(|share| share * diagonal) {
        let (finer_error, finer) = &levels[levels.len() - 1];
        let coarser = finer.each_ref().map(|list| simplifier.simplify(list, error - finer_error));
        if area(&coarser) < least_area {
            break;
        }
        if count(&coarser) * 4 < count(finer) * 3 {
            levels.push((error, coarser));
        }
    }
    levels
}

/// Moves the triangles of pieces whose insides show by no more than `error` to the front. Gives their count of indices.
fn one_sided_first(indices: &mut Vec<u32>, pieces: &[Piece], error: f32) -> u32 {
    let triangles = indices.as_chunks::<3>().0.iter().copied();
    let (one_sided, two_sided): (Vec<_>, Vec<_>) = triangles
        .partition(|it| pieces[it[0] as usize].opening.is_some_and(|it| it <= 2.0 * error));
    *indices = [one_sided.as_flattened(), two_sided.as_flattened()].concat();
    3 * one_sided.len() as u32
}

impl Vertex {
    pub(super) fn thickness(&self) -> f32 {
        self.material.thickness.to_f32()
    }
}

impl Material {
    pub(super) const NO_MAPS: u32 = NO_MAP | NO_MAP << 16;

    fn of(part: &ModelPart, layers: &[u32]) -> Self {
        let layer = |map: Option<usize>| map.map_or(NO_MAP, |image| layers[image]);
        let byte = |share: f32| (share * 255.0).round() as u8;
        let Transparency { alpha, transmission } =
            part.transparency.unwrap_or(Transparency::OPAQUE);
        Self {
            color: part.color.extend(part.roughness).to_array().map(byte),
            emission: part.emission.min(Vec3::splat(1e4)).to_array().map(f16::from_f32),
            thickness: f16::ZERO,
            maps: layer(part.color_map) | layer(part.normal_map) << 16,
            alpha: byte(alpha),
            transmission: byte(transmission),
            wrap: part.wrap.map(|mode| mode as u8),
        }
    }
}
