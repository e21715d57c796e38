//! glTF's materials, as far as a part can hold them. What cannot be read is reported and left out.

use std::io::Cursor;
use std::rc::Rc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::{AlphaMode, NormalTexture};
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use image::{ImageReader, RgbaImage};

use super::file::{File, Resource};
use crate::diagnostic::Result;
use crate::import::model::{DEFAULT_ROUGHNESS, PLAIN};
use crate::import::source::MAX_SIDE;
use crate::import::{Wrap, picture};
use crate::math::linear_from_srgb;
use foldhash::HashMap;

pub(super) struct Material {
    /// Linear.
    pub color: Vec3,
    pub alpha: Alpha,
    /// The colour texture, if its alpha is blended.
    pub alpha_map: Option<Rc<RgbaImage>>,
    pub transmission: f32,
    pub transmission_map: Option<Rc<RgbaImage>>,
    pub emission: Vec3,
    pub emission_map: Option<Rc<RgbaImage>>,
    pub roughness: f32,
    pub color_map: Option<usize>,
    pub normal_map: Option<usize>,
    /// A vertex has one texture coordinate, so all maps follow the first.
    pub uv_set: u32,
    pub uv_transform: Affine2,
    pub wrap: [Wrap; 2],
}

#[derive(Clone, Copy)]
pub(super) enum Alpha {
    Opaque,
    /// The least alpha of the texture that is solid.
    Mask(f32),
    /// The factor.
    Blend(f32),
}

impl Material {
    /// The nearest texel of one of its maps, from 0 to 1.
    pub(super) fn texel(&self, map: &RgbaImage, uv: Vec2) -> Vec4 {
        let [x, y] = [(0, map.width()), (1, map.height())].map(|(axis, side)| {
            let share = match self.wrap[axis] {
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Clamp => uv[axis],
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            };
            ((share * side as f32) as u32).min(side - 1)
        });
        Vec4::from(map[(x, y)].0.map(f32::from)) / 255.0
    }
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
        let color = Vec4::from(color).max(Vec4::ZERO).min(Vec4::ONE);
        let strength = extensions.and_then(|more| more.emissive_strength.as_ref());
        let strength = strength.map_or(1.0, |strength| strength.emissive_strength.0);
        let mut emission = (Vec3::from(written.emissive_factor.0) * strength).max(Vec3::ZERO);
        let glass = extensions.and_then(|more| more.transmission.as_ref());
        let glass_map = glass.and_then(|glass| glass.transmission_texture.as_ref());
        let (alpha, least_alpha) = match written.alpha_mode {
            Checked::Valid(AlphaMode::Mask) => {
                let cutoff = written.alpha_cutoff.unwrap_or_default().0 / color.w.max(1e-6);
                (Alpha::Mask(cutoff), cutoff)
            }
            Checked::Valid(AlphaMode::Blend) => (Alpha::Blend(color.w), 0.5),
            _ => (Alpha::Opaque, 0.0),
        };

        let mut image = |texture: Option<Index<json::Texture>>| self.image(texture?, notices);
        let index = |map: &Option<Info>| map.as_ref().map(|map| map.index);
        let colors = image(index(color_map));
        let normals = image(written.normal_texture.as_ref().map(|map| map.index));
        let finish = image(index(&pbr.metallic_roughness_texture));
        let emission_map = image(index(&written.emissive_texture));
        let transmission_map = image(glass_map.map(|map| map.index));
        if written.emissive_texture.is_some() && emission_map.is_none() {
            emission = Vec3::ZERO;
        }
        // glTF keeps roughness in green and metalness in blue.
        let finish = |channel| finish.as_deref().map_or(1.0, |image| mean(image, channel));
        let transmission = glass.map_or(0.0, |glass| {
            let metalness = pbr.metallic_factor.0.clamp(0.0, 1.0) * finish(2);
            glass.transmission_factor.0.clamp(0.0, 1.0) * (1.0 - metalness)
        });

        let normal_map = written.normal_texture.as_ref().and_then(as_info);
        let maps = [color_map.as_ref(), written.emissive_texture.as_ref(), normal_map.as_ref()];
        let first_map = maps.into_iter().chain([glass_map]).flatten().next();
        let (uv_set, uv_transform) = first_map.map_or((0, Affine2::IDENTITY), placement);
        Material {
            color: color.truncate(),
            alpha,
            alpha_map: colors.clone().filter(|_| matches!(alpha, Alpha::Blend(_))),
            transmission,
            transmission_map,
            emission: emission.min(Vec3::splat(1e4)),
            emission_map,
            roughness: roughness.clamp(0.0, 1.0) * finish(1),
            color_map: colors.map(|image| self.map(&image, (least_alpha * 255.0).ceil() as u8)),
            normal_map: normals.map(|image| self.map(&image, 0)),
            uv_set,
            uv_transform,
            wrap: first_map.and_then(|map| wrap(self.file, map.index)).unwrap_or_default(),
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
        let number = file.get(texture).map_or(usize::MAX, image_number);
        let decode = || {
            let report = |cause| notices.push(format!("a texture is left out: {cause}"));
            decode(file, file.root.images.get(number)).map(Rc::new).map_err(report).ok()
        };
        self.decoded.entry(number).or_insert_with(decode).clone()
    }
}

fn decode(file: &File, image: Option<&json::Image>) -> Result<RgbaImage> {
    let unread = |cause: &dyn std::fmt::Display| {
        file.source.error(format!("{cause}; export it with PNG, JPEG or WebP textures"))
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
        _ => Err(unread(&"its image is in a format that is not read")),
    }
}

/// Which texture coordinates a map uses, and how `KHR_texture_transform` moves them.
fn placement(map: &Info) -> (u32, Affine2) {
    match map.extensions.as_ref().and_then(|more| more.texture_transform.as_ref()) {
        None => (map.tex_coord, Affine2::IDENTITY),
        Some(moved) => {
            let (scale, offset) = (Vec2::from(moved.scale.0), Vec2::from(moved.offset.0));
            let transform = Affine2::from_scale_angle_translation(scale, -moved.rotation.0, offset);
            (moved.tex_coord.unwrap_or(map.tex_coord), transform)
        }
    }
}

/// The crate does not read a normal texture's transform, which is written as any other's is.
fn as_info(map: &NormalTexture) -> Option<Info> {
    serde_json::from_value(serde_json::to_value(map).ok()?).ok()
}

fn wrap(file: &File, texture: Index<json::Texture>) -> Option<[Wrap; 2]> {
    let sampler = file.root.get(file.root.get(texture)?.sampler?)?;
    Some([sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }))
}

/// The number of a texture's image. One in the core of the format is a fallback for a WebP.
fn image_number(texture: &json::Texture) -> usize {
    let webp = texture.extensions.as_ref().and_then(|it| it.others.get("EXT_texture_webp"));
    let webp = webp.and_then(|webp| webp["source"].as_u64());
    webp.map_or(texture.source.value(), |number| number as usize)
}

fn mean(image: &RgbaImage, channel: usize) -> f32 {
    let sum: u64 = image.pixels().map(|pixel| u64::from(pixel[channel])).sum();
    sum as f32 / (image.pixels().len().max(1) as f32 * 255.0)
}
