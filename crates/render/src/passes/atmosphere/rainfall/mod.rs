//! The rain around the camera: how hard it falls, in what drops, and along what slant.

mod physics;

use glam::{Mat4, Vec3, Vec3Swizzles, Vec4};
use physics::{DropSizes, fall_speed};

use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::scene::Wind;
use crate::shot::Shot;
use crate::world::{Moment, Weather, rain_extinction_per_m};

/// Drops and the droplets of their splashes, together.
pub(crate) const MOST_STREAKS: u32 = 32_768;
/// Near the ground the wind is slower than at the 10 m that it is quoted for.
const WIND_SHARE: f32 = 0.7;
/// Metres sideways for each metre down.
const GREATEST_SLANT: f32 = 2.0;
/// Drops are drawn in four sizes: these shares of all visible drops are smaller.
const SIZE_CLASSES: Vec4 = Vec4::new(0.2, 0.5, 0.75, 0.95);
/// As many drops are drawn as this much air holds; each stands for its neighbours.
const DRAWN_M3: f32 = 18.0;
const SHELTER_RADIUS_M: f32 = 28.0;
/// The share of the scene's rain that falls on a storm's axis.
const SHARE_IN_EYE: f32 = 0.5;

uniform! {
    pub(crate) struct RainUniform {
        shelter_from_relative: Mat4,
        shelter_origin: Vec3,
        shelter_texel: f32,
        fall: Vec3,
        shelter_depth: f32,
        diameters: Vec4,
        speeds: Vec4,
        falling: u32,
        splashed: u32,
        ripple_rate: f32,
        soaking_rate: f32,
        extinction_per_m: f32,
    }
}

/// Rates are in millimetres an hour.
pub(crate) struct Rainfall {
    /// The scene's own, and what falls where the camera is.
    pub rate: f32,
    rate_here: f32,
    haziness: f32,
    /// For rings on water, and for wet ground: 0 while that effect is off.
    pub ripple_rate: f32,
    pub soaking_rate: f32,
    /// How many drops, and how many droplets of splashes, are drawn.
    pub falling: u32,
    pub splashed: u32,
    diameters_mm: Vec4,
    /// Looks along the rain, about what the camera sees.
    pub shelter: View,
    /// Metres that its depth spans.
    shelter_depth: f32,
}

impl Rainfall {
    pub(crate) fn new(moment: &Moment, weather: &Weather, shot: &Shot, camera: &View) -> Self {
        let (effects, quality) = (shot.effects, &shot.quality.preset().rain);
        let rate = weather.rain_rate();
        let rate_here = rate * share_at(weather, camera.eye);
        let if_on = |on: bool, rate: f32| if on { rate } else { 0.0 };

        // Sizes and speeds follow the scene's own rate, so that flying about makes no drop jump.
        let sizes = DropSizes::at(rate);
        let diameters_mm = SIZE_CLASSES.map(|share| sizes.visible_diameter_mm(share));
        let fall = fall_direction(moment.keys.wind, diameters_mm.z);
        let drawn = DropSizes::at(if_on(effects.rain, rate_here)).visible_per_m3() * DRAWN_M3;
        let falling = (drawn as u32).min(MOST_STREAKS / 2) / quality.thinning;

        // Sizes go in doublings, so that texels stay put while the camera climbs.
        let height = camera.eye.y - moment.surface_at(camera.eye.xz());
        let radius =
            SHELTER_RADIUS_M * (height / SHELTER_RADIUS_M).clamp(1.0, 16.0).log2().floor().exp2();
        // It moves in steps, so that one frame's map can serve the next.
        let (ahead, step) = (camera.eye + camera.forward * radius * 0.6, radius / 24.0);
        let (centre, half_depth) = ((ahead / step).round() * step, radius * 2.0 + 100.0);
        Self {
            rate,
            rate_here,
            haziness: weather.rain_haziness(),
            ripple_rate: if_on(effects.ripples, rate_here),
            soaking_rate: if_on(effects.wetness, rate),
            falling,
            splashed: falling / 2,
            diameters_mm,
            shelter: View::overhead(centre, fall, radius, half_depth, quality.cover_side),
            shelter_depth: half_depth * 2.0,
        }
    }

    pub(crate) fn uniform(&self) -> RainUniform {
        let Self { falling, splashed, ripple_rate, soaking_rate, shelter, shelter_depth, .. } =
            *self;
        RainUniform {
            shelter_from_relative: shelter.clip_from_relative,
            shelter_origin: shelter.eye,
            shelter_texel: shelter.pixel_angle(),
            fall: shelter.forward,
            shelter_depth,
            diameters: self.diameters_mm / 1000.0,
            speeds: self.diameters_mm.map(fall_speed) / -shelter.forward.y,
            falling,
            splashed,
            ripple_rate,
            soaking_rate,
            extinction_per_m: rain_extinction_per_m(self.rate_here) * self.haziness,
        }
    }
}

/// The share of the scene's rain that falls at a point. In a storm it grows toward the wall, and
/// there is none high in the eye or outside the storm.
pub(crate) fn share_at(weather: &Weather, point: Vec3) -> f32 {
    let Some(storm) = weather.storm else { return 1.0 };
    let outward = (point.xz().distance(storm.centre) / storm.radius).min(1.0);
    let below_cloud = (1.0 - (point.y - storm.base) / (0.3 * storm.radius)).clamp(0.0, 1.0);
    (SHARE_IN_EYE + (1.0 - SHARE_IN_EYE) * outward * outward)
        * below_cloud
        * (1.0 - storm.outside_at(point))
}

/// All drops share the direction of a middling one, so that one map can stop them all.
fn fall_direction(wind: Wind, diameter_mm: f32) -> Vec3 {
    let slant =
        wind.toward() * (wind.speed * WIND_SHARE / fall_speed(diameter_mm)).min(GREATEST_SLANT);
    Vec3::new(slant.x, -1.0, slant.y).normalize()
}
