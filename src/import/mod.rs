//! Readers for the files that a scene names: heightmaps, models and images.

mod heightmap;
mod images;
mod model;
mod source;
#[cfg(test)]
mod tests;
mod tiff_size;

use glam::{DVec2, Vec3};
use image::RgbaImage;

pub(crate) use heightmap::heightmap;
pub(crate) use images::{panorama, picture};
pub(crate) use model::model;

use crate::scene::Location;

/// Elevations at full resolution, in metres. Row 0 is north.
#[derive(Clone, Debug)]
pub(crate) struct Heightmap {
    pub columns: usize,
    pub rows: usize,
    /// Metres between columns, and between rows.
    pub cell_size: DVec2,
    /// Row by row; NaN where the file has no data. At least one is a number.
    pub heights: Vec<f32>,
    /// Metres between the values that the file can store; 0 if it holds fractions.
    pub height_step: f32,
    /// Turns the file's own map coordinates into (column, row), whole numbers being sample centres.
    pub sample_from_map: Option<glam::DAffine2>,
}

/// A triangle mesh in its file's own coordinates.
#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub vertices: Vec<ModelVertex>,
    pub indices: Vec<u32>,
    /// One for each material.
    pub parts: Vec<ModelPart>,
    pub images: Vec<RgbaImage>,
    pub bounds: [Vec3; 2],
    /// Every file that was read or looked for, so that a change to one can be noticed.
    pub sources: Vec<Location>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct ModelVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// v runs up the image.
    pub uv: [f32; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct ModelPart {
    /// Of `Model::indices`.
    pub indices: std::ops::Range<u32>,
    /// In sRGB.
    pub color: Vec3,
    /// Linear: 1 is as bright as sunlit white.
    pub emission: Vec3,
    /// Perceptual GGX roughness.
    pub roughness: f32,
    /// Index into `Model::images`. Its alpha cuts the surface out.
    pub color_map: Option<usize>,
    /// Index into `Model::images`: a tangent-space normal map with green up.
    pub normal_map: Option<usize>,
}
