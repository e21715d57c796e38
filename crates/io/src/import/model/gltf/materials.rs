//! glTF's materials, as far as a part can hold them. What cannot be read is reported and left out.

use std::io::Cursor;
use std::rc::Rc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use image::{ImageReader, RgbaImage};

use super::file::{File, Resource};
use crate::diagnostic::Result;
use crate::import::model::{DEFAULT_ROUGHNESS, PLAIN};
use crate::import::picture;
use crate::import::source::MAX_SIDE;
use crate::math::linear_from_srgb;
use foldhash::HashMap;

pub(super) struct Material {
    /// Linear.
    pub color: Vec3,
    pub emission: Vec3,
    /// Scales the emission.
    pub glow_map: Option<Rc<RgbaImage>>,
    pub roughness: f32,
    pub color_map: Option<usize>,
    pub normal_map: Option<usize>,
    /// A vertex has one texture coordinate, so all maps follow the first.
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

pub(super) struct Materials<'a> {
    file: &'a File<'a>,
    pub images: Vec<RgbaImage>,
    made: HashMap<Option<usize>, Rc<Material>>,
    /// By the number of the file's image.
    decoded: HashMap<usize, Option<Rc<RgbaImage>>>,
    /// Indices into `images`, by the file's image and the least alpha that is solid.
    maps: HashMap<(*const RgbaImage, u8), usize>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        let (made, decoded, maps) = Default::default();
        Self { file, images: Vec::new(), made, decoded, maps }
    }

    pub(super) fn get(
        &mut self,
        index: Option<Index<json::Material>>,
        notices: &mut Vec<String>,
    ) -> Result<Rc<Material>> {
        let number = index.map(|index| index.value());
        if let Some(material) = self.made.get(&number) {
            return Ok(material.clone());
        }
        let written = index.map(|index| self.file.get(index)).transpose()?;
        let mut material = self.make(written.unwrap_or(&json::Material::default()), notices);
        if written.is_none() {
            (material.color, material.roughness) = (PLAIN.map(linear_from_srgb), DEFAULT_ROUGHNESS);
        }
        Ok(self.made.entry(number).or_insert(Rc::new(material)).clone())
    }

    fn make(&mut self, written: &json::Material, notices: &mut Vec<String>) -> Material {
        let (pbr, extensions) = (&written.pbr_metallic_roughness, written.extensions.as_ref());
        let glossy = extensions.and_then(|more| more.pbr_specular_glossiness.as_ref());
        let (color, color_map, roughness) = match glossy {
            Some(old) => {
                (old.diffuse_factor.0, &old.diffuse_texture, 1.0 - old.glossiness_factor.0)
            }
            None => (pbr.base_color_factor.0, &pbr.base_color_texture, pbr.roughness_factor.0),
        };
        let strength = extensions.and_then(|more| more.emissive_strength.as_ref());
        let strength = strength.map_or(1.0, |strength| strength.emissive_strength.0);
        let mut emission = (Vec3::from(written.emissive_factor.0) * strength).max(Vec3::ZERO);
        let least_alpha = match written.alpha_mode {
            Checked::Valid(AlphaMode::Mask) => written.alpha_cutoff.unwrap_or_default().0,
            Checked::Valid(AlphaMode::Blend) => 0.5,
            _ => 0.0,
        };

        let mut image = |texture: Option<Index<json::Texture>>| self.image(texture?, notices);
        let index = |map: &Option<json::texture::Info>| map.as_ref().map(|map| map.index);
        let colors = image(index(color_map));
        let normals = image(written.normal_texture.as_ref().map(|map| map.index));
        let finish = image(index(&pbr.metallic_roughness_texture));
        let glow_map = image(index(&written.emissive_texture));
        if written.emissive_texture.is_some() && glow_map.is_none() {
            emission = Vec3::ZERO;
        }
        let first_map = color_map.as_ref().or(written.emissive_texture.as_ref());
        let (uv_set, uv_transform) = first_map.map_or((0, Affine2::IDENTITY), placement);
        Material {
            color: Vec4::from(color).truncate().max(Vec3::ZERO).min(Vec3::ONE),
            emission: emission.min(Vec3::splat(1e4)),
            glow_map,
            roughness: (roughness.clamp(0.0, 1.0) * finish.as_deref().map_or(1.0, mean_green)),
            color_map: colors.map(|image| self.map(&image, (least_alpha * 255.0).ceil() as u8)),
            normal_map: normals.map(|image| self.map(&image, 0)),
            uv_set,
            uv_transform,
        }
    }

    /// Parts are cut out below half alpha, so the image's is shifted to put `least_alpha` there.
    fn map(&mut self, image: &Rc<RgbaImage>, least_alpha: u8) -> usize {
        *self.maps.entry((Rc::as_ptr(image), least_alpha)).or_insert_with(|| {
            let mut image = RgbaImage::clone(image);
            for alpha in image.iter_mut().skip(3).step_by(4) {
                let shifted =
                    alpha.saturating_add_signed((128 - i16::from(least_alpha)).min(127) as i8);
                *alpha = if least_alpha == 0 { u8::MAX } else { shifted };
            }
            self.images.push(image);
            self.images.len() - 1
        })
    }

    fn image(
        &mut self,
        texture: Index<json::Texture>,
        notices: &mut Vec<String>,
    ) -> Option<Rc<RgbaImage>> {
        let file = self.file;
        let number = file.get(texture).map_or(usize::MAX, |texture| texture.source.value());
        let decode = || {
            let report = |cause| notices.push(format!("a texture is left out: {cause}"));
            decode(file, file.root.images.get(number)).map(Rc::new).map_err(report).ok()
        };
        self.decoded.entry(number).or_insert_with(decode).clone()
    }
}

fn decode(file: &File, image: Option<&json::Image>) -> Result<RgbaImage> {
    let unread = |cause: &dyn std::fmt::Display| {
        file.source.error(format!("{cause}; export it with PNG or JPEG textures"))
    };
    let embedded = |bytes: &[u8]| {
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
        let mut reader = reader.map_err(|cause| unread(&cause))?;
        let mut limits = image::Limits::default();
        [limits.max_image_width, limits.max_image_height] = [Some(MAX_SIDE as u32); 2];
        reader.limits(limits);
        Ok(reader.decode().map_err(|cause| unread(&cause))?.into_rgba8())
    };
    match image.map(|image| (image.buffer_view, &image.uri)) {
        Some((Some(view), _)) => embedded(file.view(view)?),
        Some((_, Some(uri))) => match file.resource(uri)? {
            Resource::Embedded(bytes) => embedded(&bytes),
            Resource::Beside(location) => picture(&location),
        },
        _ => Err(unread(&"a texture has no image in the core of the format")),
    }
}

/// Which texture coordinates a map uses, and how `KHR_texture_transform` moves them.
fn placement(map: &json::texture::Info) -> (u32, Affine2) {
    match map.extensions.as_ref().and_then(|more| more.texture_transform.as_ref()) {
        None => (map.tex_coord, Affine2::IDENTITY),
        Some(moved) => {
            let (scale, offset) = (Vec2::from(moved.scale.0), Vec2::from(moved.offset.0));
            let transform = Affine2::from_scale_angle_translation(scale, -moved.rotation.0, offset);
            (moved.tex_coord.unwrap_or(map.tex_coord), transform)
        }
    }
}

/// glTF keeps roughness in green.
fn mean_green(image: &RgbaImage) -> f32 {
    let sum: u64 = image.pixels().map(|pixel| u64::from(pixel[1])).sum();
    sum as f32 / (image.pixels().len().max(1) as f32 * 255.0)
}
