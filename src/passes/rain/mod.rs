//! Rain: streaks and splashes, rings on water, and wet ground with puddles. A depth map along the
//! rain's direction, the *cover*, tells them all where it cannot reach.

mod drops;
mod physics;
mod ripples;
#[cfg(test)]
mod tests;

use glam::{Mat4, Vec3, Vec3Swizzles, Vec4};
use physics::{DropSizes, fall_speed};

use super::surfaces::{Canvas, Surfaces};
use super::{DEPTH, HALF, Stage};
use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture, TextureShape};

/// Near the ground the wind is slower than at the 10 m that it is quoted for.
const WIND_SHARE: f32 = 0.7;
/// Metres sideways for each metre down.
const GREATEST_SLANT: f32 = 2.0;
/// Drops are drawn in four sizes: these shares of all visible drops are smaller.
const SIZE_CLASSES: Vec4 = Vec4::new(0.2, 0.5, 0.75, 0.95);
/// As many drops are drawn as this much air holds; each stands for its neighbours.
const DRAWN_M3: f32 = 18.0;
const COVER_RADIUS_M: f32 = 28.0;
/// The share of the scene's rain that falls on a storm's axis.
const SHARE_IN_EYE: f32 = 0.5;

uniform! {
    #[derive(Clone, Copy, Default)]
    pub(super) struct RainUniform {
        cover_from_relative: Mat4,
        cover_origin: Vec3,
        cover_texel: f32,
        fall: Vec3,
        cover_depth: f32,
        diameters: Vec4,
        speeds: Vec4,
        falling: u32,
        splashed: u32,
        ripple_rate: f32,
        soaking_rate: f32,
        extinction_per_m: f32,
    }
}

/// The rain around the camera in one frame.
pub(crate) struct Rain {
    settings: RainUniform,
}

impl Rain {
    /// Draws the cover and the ripples, and shares what `shaders/rain/lib` reads. `draw_roofs`
    /// draws all that stops the rain.
    pub(crate) fn share(
        graph: &mut Graph,
        stage: &mut Stage,
        draw_roofs: impl Fn(&mut Graph, &Stage, &View, &mut Canvas),
    ) -> Self {
        let effects = stage.shot.effects;
        let rate = stage.keys.rain.map_or(0.0, |rain| rain.rate);
        let rate_here = rate * share_at(stage, stage.main.eye);
        let if_on = |on: bool, rate: f32| if on { rate } else { 0.0 };

        // Sizes and speeds follow the scene's own rate, so that flying about makes no drop jump.
        let sizes = DropSizes::at(rate);
        let diameters_mm = SIZE_CLASSES.map(|share| sizes.visible_diameter_mm(share));
        let fall = fall_direction(stage, diameters_mm.z);
        let drawn = DropSizes::at(if_on(effects.rain, rate_here)).visible_per_m3() * DRAWN_M3;
        let falling =
            (drawn as u32).min(drops::MOST_STREAKS / 2) / stage.shot.quality.pick([2, 1, 1, 1]);

        let (view, cover_depth) = cover_view(stage, fall);
        let mut cover = graph.texture("rain cover", TextureShape::flat(view.size, DEPTH));
        if rate > 0.0 && (effects.rain || effects.ripples || effects.wetness) {
            draw_roofs(graph, stage, &view, &mut Canvas::Depth(&mut cover));
        }
        let cover = graph.is_written(&cover).then_some(cover);

        let settings = RainUniform {
            cover_from_relative: view.clip_from_relative,
            cover_origin: view.eye,
            cover_texel: view.pixel_angle(),
            fall,
            cover_depth,
            diameters: diameters_mm / 1000.0,
            speeds: diameters_mm.map(fall_speed) / -fall.y,
            falling,
            splashed: falling / 2,
            ripple_rate: if_on(effects.ripples, rate_here),
            soaking_rate: if_on(effects.wetness, rate),
            extinction_per_m: super::sky::rain_extinction_per_m(rate_here),
        };
        stage.amend_frame(graph, |frame| frame.rain = settings);
        stage.shared.constant("HAS_RAIN", stage.keys.rain.is_some());
        let ripples = (settings.ripple_rate > 0.0).then(|| ripples::draw(graph, stage));
        stage
            .shared
            .read_or_blank("ripples", ripples.as_ref())
            .read_or_blank("rain_cover", cover.as_ref())
            .read_or_blank("wet_mirror", None);
        Self { settings }
    }

    /// Finds what wet, level ground mirrors of `land`, and shares it for the shading of that land.
    pub(crate) fn share_mirror(&self, graph: &mut Graph, stage: &mut Stage, land: &Surfaces) {
        let is_wanted = self.settings.soaking_rate > 0.0 && stage.shot.effects.reflection;
        if !is_wanted || !graph.is_written(&land.packed) {
            return;
        }
        let size = stage.main.size.as_vec2() * stage.shot.quality.pick([0.34, 0.5, 0.67, 1.0]);
        let mut mirror =
            graph.texture("wet mirror", TextureShape::flat(size.ceil().as_uvec2(), HALF));
        stage
            .pass(graph, &stage.main, "wet mirror", "rain/mirror")
            .read("surfaces", &land.packed)
            .target(&mut mirror)
            .draw_fullscreen();
        stage.shared.read("wet_mirror", &mirror);
    }

    /// Lays the rain over the camera's `light`, with a halo about each of so many `lamps`.
    /// `depth` is of the land and water that it sees.
    pub(crate) fn draw(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        lamps: u32,
        depth: &Texture,
        light: &mut Texture,
    ) {
        let RainUniform { falling, splashed, .. } = self.settings;
        if falling == 0 {
            return;
        }
        if lamps > 0 {
            let depth = graph.is_written(depth).then_some(depth);
            stage
                .pass(graph, &stage.main, "rain halos", "rain/halos")
                .read_or_blank("depth", depth)
                .over(light)
                .draw_quads(lamps);
        }
        let streaks = drops::place(graph, stage, [falling, splashed], light);
        drops::draw(graph, stage, streaks, falling + splashed, depth, light);
    }
}

/// The share of the scene's rain that falls at a point. In a storm it grows toward the wall, and
/// there is none high in the eye.
fn share_at(stage: &Stage, point: Vec3) -> f32 {
    let Some(storm) = &stage.keys.storm else { return 1.0 };
    let centre = glam::DVec2::from(storm.center).as_vec2();
    let [base, ..] = storm.elevations(stage.world.surface_at(centre));
    let outward = (point.xz().distance(centre) / storm.radius).min(1.0);
    let below_cloud = (1.0 - (point.y - base) / (0.3 * storm.radius)).clamp(0.0, 1.0);
    (SHARE_IN_EYE + (1.0 - SHARE_IN_EYE) * outward * outward) * below_cloud
}

/// All drops share the direction of a middling one, so that one map can stop them all.
fn fall_direction(stage: &Stage, diameter_mm: f32) -> Vec3 {
    let wind = stage.keys.wind;
    let slant =
        wind.toward() * (wind.speed * WIND_SHARE / fall_speed(diameter_mm)).min(GREATEST_SLANT);
    Vec3::new(slant.x, -1.0, slant.y).normalize()
}

/// The view along the rain, and the metres that its depth spans.
fn cover_view(stage: &Stage, fall: Vec3) -> (View, f32) {
    let View { eye, forward, .. } = stage.main;
    // Sizes go in doublings, so that texels stay put while the camera climbs.
    let height = eye.y - stage.world.surface_at(eye.xz());
    let radius = COVER_RADIUS_M * (height / COVER_RADIUS_M).clamp(1.0, 16.0).log2().floor().exp2();
    let half_depth = radius * 2.0 + 100.0;
    let side = stage.shot.quality.pick([256, 384, 384, 384]);
    (View::parallel(eye + forward * radius * 0.6, fall, radius, half_depth, side), half_depth * 2.0)
}
