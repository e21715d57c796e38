//! A model as every reader gives it.

use std::ops::Range;

use glam::Vec3;
use image::RgbaImage;

use crate::import::Location;

/// A triangle mesh in its file's own coordinates.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub vertices: Vec<ModelVertex>,
    pub indices: Vec<u32>,
    /// One for each material. They share no vertices.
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
    pub indices: Range<u32>,
    /// In sRGB.
    pub color: Vec3,
    /// Linear: 1 is as bright as sunlit white.
    pub emission: Vec3,
    /// Perceptual GGX roughness.
    pub roughness: f32,
    /// Index into `Model::images`. Its alpha cuts an opaque part out, and scales a transparent one's.
    pub color_map: Option<usize>,
    /// Index into `Model::images`: a tangent-space normal map with green up.
    pub normal_map: Option<usize>,
    /// Of both maps, along u and v.
    pub wrap: [Wrap; 2],
    /// None if it is opaque.
    pub transparency: Option<Transparency>,
}

/// How a texture goes on past its edge. Shaders know these by number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Wrap {
    #[default]
    Repeat = 0,
    Clamp = 1,
    Mirror = 2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transparency {
    /// The share of its area that the surface covers.
    pub alpha: f32,
    /// The share of the light on that which passes through, tinted by its colour.
    pub transmission: f32,
}

impl Model {
    pub fn indices_of(&self, part: &ModelPart) -> &[u32] {
        &self.indices[part.indices.start as usize..part.indices.end as usize]
    }
}

impl ModelPart {
    /// A shadow map has no half shadows, so only what stops most light casts one.
    pub fn casts_shadows(&self) -> bool {
        self.transparency.is_none_or(|it| it.opacity() > 0.75)
    }
}

impl Transparency {
    pub const OPAQUE: Self = Self { alpha: 1.0, transmission: 0.0 };

    fn opacity(self) -> f32 {
        self.alpha * (1.0 - self.transmission)
    }

    /// Exporters leave opaque materials a little short of it.
    pub(super) fn is_opaque(self) -> bool {
        self.opacity() > 0.98
    }

    pub(super) fn is_visible(self) -> bool {
        self.alpha * 255.0 >= 0.5
    }
}
