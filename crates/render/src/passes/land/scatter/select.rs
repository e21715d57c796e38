//! Chooses what a view draws, and how finely.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};

use super::layers::{Kind, LARGEST, LAYERS, Layer};
use super::shapes::{STONE_SIDES, Shape};
use super::tiles::{Item, Placer, Tiles};
use crate::camera::{View, ViewKind};
use crate::math::ramp;
use crate::passes::Stage;

/// The pixel angle at which layers have the reach that they name.
const NOMINAL_PIXEL: f32 = 0.0032;
/// A thing grows from nothing over this share of its reach, so that it never pops up.
const GROWTH: f32 = 0.2;
/// A plant shrinks away while water on a track rises by this share of its height.
const WITHERING: f32 = 0.02;
/// Billboards fewer pixels tall than this are one triangle.
const SPECK_PIXELS: f32 = 14.0;
/// Things shorter than this in a shadow map cast no shadow there.
const LEAST_SHADOW_TEXELS: f32 = 2.5;
/// Pixels along an edge of a stone.
const STONE_EDGE_PIXELS: f32 = 9.0;

#[derive(Default)]
pub(super) struct Selection {
    /// Each with its level of detail, and nearest first.
    pub models: Vec<(usize, Item)>,
    pub billboards: Vec<Item>,
    pub specks: Vec<Item>,
}

/// How finely one view is drawn.
struct Detail<'a> {
    view: &'a View,
    /// Things thin with distance from here, which for a shadow map is still the camera.
    eye: Vec3,
    reach_scale: f32,
    pixel_angle: f32,
    /// Plants more pixels across than this are models.
    model_pixels: f32,
    /// The most that a metre's move takes a point past the side, and past the top, in clip space.
    clip_per_metre: Vec2,
}

/// How much farther than they name the layers reach in the main view.
pub(super) fn reach_scale(stage: &Stage) -> f32 {
    let sharpness = (NOMINAL_PIXEL / stage.main.pixel_angle()).clamp(0.25, 4.0);
    stage.quality.land.scatter_reach * sharpness.sqrt()
}

impl Selection {
    /// `levels` are those of `Inputs`.
    pub(super) fn of(
        stage: &Stage,
        view: &View,
        placer: &Placer,
        levels: &[f32],
        tiles: &mut Tiles,
    ) -> Self {
        let casts = view.kind == ViewKind::Parallel;
        let seen_from = if casts { &stage.main } else { view };
        let coarseness = (stage.main.pixel_angle() / seen_from.pixel_angle()).sqrt();
        let quality = &stage.quality.land;
        let row = |index: usize| view.clip_from_relative.row(index).xyz();
        let detail = Detail {
            clip_per_metre: [0, 1].map(|axis| (row(axis) + row(3)).length()).into(),
            view,
            eye: seen_from.eye,
            reach_scale: reach_scale(stage) * coarseness.min(1.0),
            pixel_angle: seen_from.pixel_angle(),
            model_pixels: match casts && quality.impostor_shadows {
                true => f32::MAX,
                false => quality.impostor_pixels,
            },
        };
        let mut selection = Self::default();
        for (number, layer) in LAYERS.iter().enumerate().filter(|(_, layer)| shows(view, layer)) {
            let reach = layer.reach * detail.reach_scale;
            let wanted = |bounds| seen_from.distance_to(bounds) < reach && view.sees(bounds);
            for at in detail.tiles_around(layer, reach) {
                let nearest = detail.distance_to_tile(layer, at) / detail.reach_scale;
                let items = tiles.items(placer, number, at, wanted);
                for placed in items.iter().take_while(|placed| placed.reach > nearest) {
                    let mut item = placed.item;
                    if let Some((body, drowning)) = placed.floods_at {
                        item.size *=
                            ramp(0.0, WITHERING * layer.height, drowning - levels[body as usize]);
                    }
                    if item.size.y > 0.0 {
                        selection.add(&detail, item, placed.reach * detail.reach_scale);
                    }
                }
            }
        }
        // What is nearest hides most, and what is hidden is not shaded.
        let depth = |item: &Item| ((item.position - view.eye).dot(view.forward) * 16.0) as i32;
        selection.billboards.sort_by_cached_key(depth);
        selection.models.sort_by_cached_key(|(_, item)| depth(item));
        selection
    }

    #[inline]
    fn add(&mut self, detail: &Detail, mut item: Item, reach: f32) {
        let distance = item.position.distance(detail.eye);
        if distance >= reach || !detail.may_see(&item) {
            return;
        }
        item.size *= ((1.0 - distance / reach) / GROWTH).min(1.0);
        let pixels = item.size.max_element() / detail.view.pixel_size(distance);
        if usize::from(item.shape) >= Shape::PLANTS {
            let finer = |sides: &&u32| (**sides as f32) < pixels * 2.0 / STONE_EDGE_PIXELS;
            let level = STONE_SIDES[..STONE_SIDES.len() - 1].iter().take_while(finer).count();
            return self.models.push((level, item));
        }
        if pixels < SPECK_PIXELS {
            return self.specks.push(item);
        }
        let seen_pixels = item.size.max_element() / (detail.pixel_angle * distance);
        item.modelled = (ramp(0.96, 1.0, seen_pixels / detail.model_pixels) * 255.0) as u8;
        if item.modelled > 0 {
            self.models.push((0, item));
        }
        if item.modelled < u8::MAX {
            self.billboards.push(item);
        }
    }
}

/// Only stones lie under water, and grass is too slight to cast a shadow.
fn shows(view: &View, layer: &Layer) -> bool {
    match view.kind {
        ViewKind::Refraction => layer.kind == Kind::Stone,
        ViewKind::Parallel => {
            layer.kind != Kind::Grass && layer.height > LEAST_SHADOW_TEXELS * view.pixel_angle()
        }
        _ => true,
    }
}

impl Detail<'_> {
    /// The tiles within `reach` that the view's outline on the map touches, nearest first.
    fn tiles_around(&self, layer: &Layer, reach: f32) -> Vec<IVec2> {
        let View { eye, forward, right, up, kind, .. } = *self.view;
        let spread = right.xz().abs() + up.xz().abs();
        let [least, greatest] = if kind == ViewKind::Parallel {
            let spread = spread + forward.xz().abs() * (2.0 * right.length() + 150.0);
            [eye.xz() - spread, eye.xz() + spread]
        } else {
            let [least, greatest] = [forward.xz() - spread, forward.xz() + spread];
            [least.min(Vec2::ZERO), greatest.max(Vec2::ZERO)].map(|side| eye.xz() + side * reach)
        };
        let margin = layer.height * LARGEST / 2.0;
        let [first, last] = [
            (least - margin).max(self.eye.xz() - reach),
            (greatest + margin).min(self.eye.xz() + reach),
        ]
        .map(|corner| (corner / layer.tile_side()).floor().as_ivec2());
        let all =
            (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
        let near = all.map(|at| (self.distance_to_tile(layer, at), at));
        let mut near = Vec::from_iter(near.filter(|(distance, _)| *distance < reach));
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().map(|(_, at)| at).collect()
    }

    fn distance_to_tile(&self, layer: &Layer, at: IVec2) -> f32 {
        let (corner, eye) = (at.as_vec2() * layer.tile_side(), self.eye.xz());
        eye.distance(eye.max(corner).min(corner + layer.tile_side()))
    }

    /// Whether a ball around the item reaches within the view's four sides.
    #[inline]
    fn may_see(&self, item: &Item) -> bool {
        let middle = item.position + Vec3::Y * item.size.y / 2.0 - self.view.eye;
        let clip = self.view.clip_from_relative * middle.extend(1.0);
        let radius = item.size.max_element() * 0.6;
        (clip.xy().abs() - self.clip_per_metre * radius).max_element() < clip.w
    }
}
