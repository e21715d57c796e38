//! Readers for the files that a scene names: heightmaps, photos, lines, models and images.

mod geojson;
mod heightmap;
mod images;
mod lut;
mod model;
mod options;
mod overlay;
mod photo;
mod raster;
mod reading;
mod series;
mod source;
#[cfg(test)]
mod tests;
mod tiff_size;

use glam::Vec3;
use image::RgbaImage;

pub use geojson::lines;
pub use heightmap::{Heightmap, Lattice, heightmap};
pub use images::{is_in_color, panorama};
pub use lut::{Lut, lut, shader};
pub use model::model;
pub use options::{ByteOrder, CellSize, Encoding, RasterOptions};
pub use overlay::overlay;
pub use photo::{drape, picture};
pub use reading::Record;
pub use series::{
    DateOrder, Quantity, SeriesFile, TimeSeries, Timestamp, interpolate, out_of_order,
};
pub use source::{Location, builtin_models};

/// A triangle mesh in its file's own coordinates.
#[derive(Clone, Debug, Default)]
pub struct Model {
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
pub struct ModelVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// v runs up the image.
    pub uv: [f32; 2],
}

#[derive(Clone, Debug)]
pub struct ModelPart {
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
