//! A model's images, each made once however many materials use it: colour with its cut-out in
//! alpha, and tangent-space normals, which are derived from a height map where need be.

use std::collections::HashMap;

use glam::Vec3;
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};

use super::mtl::{Map, Material};
use crate::import::Location;
use crate::import::picture;

/// How far white stands above black in a height map, as a share of the image's width.
const BUMP_HEIGHT: f32 = 1.0 / 128.0;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Recipe {
    Color { color: Option<Location>, alpha: Option<Location> },
    Normal { file: Location, multiplier_bits: u32 },
}

#[derive(Default)]
pub(super) struct Textures {
    pub images: Vec<RgbaImage>,
    /// Every file that was read or looked for.
    pub sources: Vec<Location>,
    made: HashMap<Recipe, Option<usize>>,
}

impl Textures {
    pub(super) fn color(
        &mut self,
        material: &Material,
        notices: &mut Vec<String>,
    ) -> Option<usize> {
        let location = |map: &Option<Map>| map.as_ref().map(|map| map.location.clone());
        let (color, alpha) = (location(&material.color_map), location(&material.alpha_map));
        self.make(Recipe::Color { color, alpha }, notices)
    }

    pub(super) fn normal(
        &mut self,
        material: &Material,
        notices: &mut Vec<String>,
    ) -> Option<usize> {
        let map = material.normal_map.as_ref().or(material.bump_map.as_ref())?;
        let multiplier_bits = map.bump_multiplier.to_bits();
        self.make(Recipe::Normal { file: map.location.clone(), multiplier_bits }, notices)
    }

    fn make(&mut self, recipe: Recipe, notices: &mut Vec<String>) -> Option<usize> {
        if let Some(&index) = self.made.get(&recipe) {
            return index;
        }
        let mut load = |location: &Location| {
            let is_new = !self.sources.contains(location);
            self.sources.extend(is_new.then(|| location.clone()));
            let report =
                |cause| notices.extend(is_new.then(|| format!("a texture is left out: {cause}")));
            picture(location).map_err(report).ok()
        };
        let image = match &recipe {
            Recipe::Color { color, alpha } => {
                let image = color.as_ref().and_then(&mut load);
                // A colour map that is its own mask, and has alpha, is ready as it is.
                let is_ready = alpha == color && image.as_ref().is_some_and(has_alpha);
                match alpha.as_ref().filter(|_| !is_ready).and_then(load) {
                    Some(mask) if alpha != color || is_grey(&mask) => Some(cut_out(image, &mask)),
                    _ => image,
                }
            }
            Recipe::Normal { file, multiplier_bits } => load(file).map(|image| {
                if holds_normals(&image) {
                    image
                } else {
                    normals_from_heights(&image, f32::from_bits(*multiplier_bits))
                }
            }),
        };
        let index = image.is_some().then_some(self.images.len());
        self.images.extend(image);
        self.made.insert(recipe, index);
        index
    }
}

fn has_alpha(image: &RgbaImage) -> bool {
    image.pixels().any(|pixel| pixel[3] < u8::MAX)
}

fn is_grey(image: &RgbaImage) -> bool {
    image.pixels().all(|&Rgba([red, green, blue, _])| red == green && green == blue)
}

/// Takes alpha from the mask's own if it has any, and otherwise from its brightness.
fn cut_out(color: Option<RgbaImage>, mask: &RgbaImage) -> RgbaImage {
    let channel = if has_alpha(mask) { 3 } else { 1 };
    let color = color.unwrap_or_else(|| RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])));
    let (width, height) = (color.width().max(mask.width()), color.height().max(mask.height()));
    let [mut color, mask] =
        [&color, mask].map(|image| resize(image, width, height, FilterType::Triangle));
    for (pixel, mask) in color.pixels_mut().zip(mask.pixels()) {
        pixel[3] = mask[channel];
    }
    color
}

/// Normals point out of the surface on average, which makes their image pale blue.
fn holds_normals(image: &RgbaImage) -> bool {
    let total = |channel: usize| image.pixels().map(|pixel| u64::from(pixel[channel])).sum::<u64>();
    total(2) * 4 > total(0).max(total(1)) * 5
}

/// Central differences, which wrap as the texture does.
fn normals_from_heights(heights: &RgbaImage, multiplier: f32) -> RgbaImage {
    let (width, height) = heights.dimensions();
    let steepness = multiplier * BUMP_HEIGHT * width as f32 / (2.0 * 255.0);
    let at = |x: u32, y: u32| f32::from(heights[(x % width, y % height)][1]) * steepness;
    RgbaImage::from_fn(width, height, |x, y| {
        let rise_right = at(x + 1, y) - at(x + width - 1, y);
        let rise_up = at(x, y + height - 1) - at(x, y + 1);
        let normal = Vec3::new(-rise_right, -rise_up, 1.0).normalize_or(Vec3::Z);
        let [red, green, blue] = (normal * 127.5 + 128.0).to_array().map(|value| value as u8);
        Rgba([red, green, blue, u8::MAX])
    })
}
