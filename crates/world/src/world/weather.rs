//! The weather as it stands over this ground: the storm's size and place where the scene leaves
//! them open, and how thick the air is.

use std::f32::consts::FRAC_PI_4;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::Moment;
use super::subject::nearest;
use crate::math::{mix, ramp};
use crate::scene::{Storm, Style};

/// On a fine day, at the floor of the scene.
const HAZE_PER_M: Vec3 = Vec3::new(2.6e-5, 3.6e-5, 5.4e-5);
/// As in `lib/sky.wgsl`.
const HAZE_SCALE_HEIGHT_M: f32 = 1500.0;
/// The most optical depth that rain puts between a high camera and the ground straight below.
const RAIN_DEPTH_BELOW: f32 = 0.07;
/// The most that it puts across the radius of a storm's eye, where the shower is local.
const RAIN_DEPTH_IN_EYE: f32 = 0.2;
/// Invented land fades over this share of the survey's width, or these metres if that is more.
const SURROUND_FADE: (f32, f32) = (0.8, 2500.0);
/// Through more than this, under 40% of a subject's light arrives.
const MOST_OPTICAL_DEPTH: f32 = 0.95;
const FAIR_CLOUD_COVER: f32 = 0.35;
/// Beyond this share, cloud closes into a layer.
const MOST_FAIR_COVER: f64 = 0.65;
/// Millimetres an hour that take a wholly overcast sky.
const OVERCAST_RAIN: f32 = 3.0;

/// An eye of the usual size: its radius, the gap under its wall, and the wall's height.
const USUAL_EYE_M: [f32; 3] = [2500.0, 400.0, 4600.0];
/// An eye that is fitted to a terrain has so many widths of it for a radius.
const RADIUS_PER_WIDTH: f32 = 1.3;
/// About the widest that hurricanes have.
const WIDEST_RADIUS_M: f32 = 50_000.0;
/// The share of an eye's radius within which no cloud hangs.
const OPEN_SHARE: f32 = 0.6;

/// Where a storm's eye is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StormEye {
    /// x and z of the axis.
    pub centre: Vec2,
    /// At the wall's foot.
    pub radius: f32,
    /// Elevations: of the ground or water on the axis, the wall's foot, its rim, and the orb.
    pub ground: f32,
    pub base: f32,
    pub top: f32,
    pub orb: f32,
}

impl StormEye {
    /// Whatever the keys leave open is fitted to the terrain.
    pub fn new(moment: &Moment, keys: &Storm) -> Self {
        let world = moment.world;
        let half = world.half_size();
        let wanted = 2.0 * RADIUS_PER_WIDTH * half.max_element();
        let radius = keys.radius.unwrap_or(wanted.clamp(USUAL_EYE_M[0], WIDEST_RADIUS_M));
        let centre = match keys.center.and_then(|it| world.place("storm.center", it).ok()) {
            Some(centre) => centre.as_vec2(),
            None if keys.radius.is_none() && wanted > WIDEST_RADIUS_M => {
                let points = moment.subject([-half, half]);
                nearest(&points, points.iter().sum::<DVec3>() / points.len() as f64).xz().as_vec2()
            }
            None => Vec2::ZERO,
        };
        // An eye that was widened keeps its shape.
        let growth = if keys.radius.is_none() { radius / USUAL_EYE_M[0] } else { 1.0 };
        let [_, gap, height] = USUAL_EYE_M.map(|metres| metres * growth);
        let ground = moment.surface_at(centre);
        let eye = Self { centre, radius, ground, base: 0.0, top: 0.0, orb: 0.0 };
        // A terrain that the eye misses lies under the deck, which has to clear it.
        let missed = world.ground.as_ref().filter(|_| !eye.opens_on(half));
        let clear = missed.map_or(ground, |land| land.range[1].max(ground)) + gap;
        // A low rim with no base given draws the base down with it.
        let lowered = keys.top.map_or(clear, |top| clear.min(ground + (top - ground) / 4.0));
        let base = keys.base.unwrap_or(lowered);
        let top = keys.top.unwrap_or(base + height).max(base + 1.0);
        Self { base, top, orb: keys.orb_height.unwrap_or(base + (top - base) / 4.0), ..eye }
    }

    /// Whether its open floor lies over a terrain that reaches `half` to each side of the origin.
    pub(super) fn opens_on(&self, half: Vec2) -> bool {
        self.centre.distance(self.centre.clamp(-half, half)) < 0.3 * self.radius
    }

    /// Whether a point is clear of the cloud: in the open eye, or well under the wall and its scud.
    fn is_clear_at(&self, point: Vec3) -> bool {
        point.xz().distance(self.centre) < OPEN_SHARE * self.radius
            || point.y < self.base - 0.04 * (self.top - self.base)
    }

    /// 0 within its shelf cloud, and 1 beyond its anvil, where no rain falls.
    pub fn outside_at(&self, point: Vec3) -> f32 {
        ramp(11.0, 13.5, point.xz().distance(self.centre) / self.radius)
    }

    /// 1 where the sky overhead is open, in the eye, above the storm or outside it, and 0 under it.
    fn openness_at(&self, point: Vec3) -> f32 {
        let inside = ramp(2.2, 1.0, point.xz().distance(self.centre) / self.radius);
        inside.max(self.outside_at(point)).max(ramp(self.base, self.top, point.y))
    }
}

/// The weather at one moment.
#[derive(Clone, Copy)]
pub struct Weather<'a> {
    moment: &'a Moment<'a>,
    /// Absent while the storm is switched off, which leaves the weather as if it had none.
    pub storm: Option<StormEye>,
}

impl<'a> Weather<'a> {
    pub fn new(moment: &'a Moment, shows_storm: bool) -> Self {
        let storm = moment.keys.storm.as_ref().filter(|_| shows_storm);
        Self { moment, storm: storm.map(|storm| StormEye::new(moment, storm)) }
    }

    /// The elevation that haze lies on: the sea at its lowest, or else the lowest ground.
    pub fn floor(&self) -> f32 {
        let sea = self.moment.world.scene.sea_levels().map(|[lowest, _]| lowest as f32);
        sea.or(self.moment.world.ground.as_ref().map(|ground| ground.range[0])).unwrap_or(0.0)
    }

    /// The share of the sky that is under cloud, for a camera at `eye`. Over a storm's eye the sky
    /// is open, even when it rains below, and under its deck it is overcast.
    pub fn cloud_cover(&self, eye: Vec3) -> f32 {
        // In steps, since the sky is computed again for each value.
        const STEPS: f32 = 64.0;
        let fair = if self.has_cumulus() { 0.0 } else { FAIR_CLOUD_COVER };
        self.moment.keys.sky.clouds.unwrap_or_else(|| match self.storm {
            Some(storm) => ((1.0 - storm.openness_at(eye)) * STEPS).round() / STEPS,
            None => mix(fair, 1.0, ramp(0.0, OVERCAST_RAIN, self.rain_rate())),
        })
    }

    /// Whether any moment of the scene has it.
    pub fn has_cumulus(&self) -> bool {
        self.moment.world.scene.span("sky.cumulus", self.moment.keys.sky.cumulus.into())[1] > 0.0
    }

    /// Whether the sky's cloud is cumulus that stays overhead. It is a flat layer instead if it ever
    /// closes over, or the scene has other weather.
    pub fn has_overhead_cumulus(&self) -> bool {
        let keys = &self.moment.keys;
        let is_computed = self.moment.world.panorama.is_none() && keys.picture.style != Style::Toon;
        let cover = self.most_cloud();
        let is_fair = cover > 0.0 && cover <= MOST_FAIR_COVER;
        is_computed && is_fair && !(self.has_cumulus() || self.has_storm() || self.has_rain())
    }

    /// It lies above either kind of cumulus, unless the scene asks for no high cloud.
    pub fn has_cirrus(&self) -> bool {
        self.has_overhead_cumulus() || (self.has_cumulus() && self.most_cloud() > 0.0)
    }

    /// The most that `sky.clouds` ever is.
    fn most_cloud(&self) -> f64 {
        let usual = self.moment.keys.sky.clouds.unwrap_or(FAIR_CLOUD_COVER);
        self.moment.world.scene.span("sky.clouds", usual.into())[1]
    }

    /// Whether the scene has one, switched on or not.
    pub fn has_storm(&self) -> bool {
        self.moment.keys.storm.is_some()
    }

    /// Whether the scene has it, falling or not.
    pub fn has_rain(&self) -> bool {
        self.moment.keys.rain.is_some()
    }

    /// Metres a second along x and z.
    pub fn wind(&self) -> Vec2 {
        self.moment.keys.wind.toward() * self.moment.keys.wind.speed
    }

    pub fn rain_rate(&self) -> f32 {
        self.moment.keys.rain.map_or(0.0, |rain| rain.rate)
    }

    pub fn haze_per_m(&self) -> Vec3 {
        HAZE_PER_M * self.moment.keys.sky.haze
    }

    /// The extinction that fades the land around a survey, for a camera at `eye`.
    pub fn surround_haze_per_m(&self, eye: Vec3) -> f32 {
        if self.moment.keys.terrain.as_ref().is_none_or(|terrain| terrain.noise.is_some()) {
            return 0.0;
        }
        let width = 2.0 * self.moment.world.half_size().max_element();
        let length = (width * SURROUND_FADE.0).max(SURROUND_FADE.1);
        // From low over a sea, it would take away the horizon.
        let height = self.moment.keys.ocean.as_ref().map_or(length, |sea| eye.y - sea.level as f32);
        self.moment.keys.sky.haze.min(1.0) * ramp(0.02, 0.2, height / length) / length
    }

    /// The share by which a plain backdrop takes the place of the sky and the haze, for a camera at
    /// `eye`. It does so as the camera leaves a cut block, unless the sky is what the scene is about.
    pub fn backdrop(&self, eye: Vec3) -> f32 {
        let is_plain = self.storm.is_none() && self.moment.world.panorama.is_none();
        self.moment.cut_block().filter(|_| is_plain).map_or(0.0, |[least, greatest]| {
            let away = (eye - eye.clamp(least, greatest)) * Vec3::new(1.0, 0.3, 1.0);
            ramp(0.0, 0.1, away.length() / greatest.xz().element_sum())
        })
    }

    /// The extinction of the rain, for a camera at `eye`. It is true near the ground, and thins as
    /// the camera climbs, since from high up true rain would hide all the land.
    pub fn rain_haze_per_m(&self, eye: Vec3) -> f32 {
        let mut extinction = rain_extinction_per_m(self.rain_rate());
        if let Some(storm) = self.storm {
            let local = extinction.min(RAIN_DEPTH_IN_EYE / storm.radius);
            extinction = mix(extinction, local, storm.openness_at(eye));
            extinction *= 1.0 - storm.outside_at(eye);
        }
        // The ground is taken over a wide ring, so that the haze holds steady as ridges pass below.
        let surface = |offset: Vec2| self.moment.surface_at(eye.xz() + offset);
        let clearance = (eye.y - surface(Vec2::ZERO)).max(0.0);
        let ring = (0..8_u8).map(|turn| Vec2::from_angle(f32::from(turn) * FRAC_PI_4));
        let below = ring.map(|offset| surface(offset * 2.0 * clearance)).sum::<f32>() / 8.0;
        let height = (eye.y - below).max(clearance / 2.0);
        extinction / (extinction * height / RAIN_DEPTH_BELOW).hypot(1.0) * self.rain_haziness()
    }

    pub fn rain_haziness(&self) -> f32 {
        self.moment.keys.rain.map_or(1.0, |rain| rain.haze)
    }

    /// Whether the air and the storm leave `target` in plain sight of a camera at `eye`.
    pub(super) fn is_clear_between(&self, eye: Vec3, target: Vec3) -> bool {
        let [a, b] = [eye, target].map(|end| (end.y - self.floor()).max(0.0) / HAZE_SCALE_HEIGHT_M);
        let rise = (a - b).abs().max(1e-3);
        let density = (-a.min(b)).exp() * -(-rise).exp_m1() / rise;
        let extinction = self.haze_per_m().y * density + self.rain_haze_per_m(eye);
        extinction * (1.0 - self.backdrop(eye)) * eye.distance(target) < MOST_OPTICAL_DEPTH
            && self.storm.is_none_or(|storm| storm.is_clear_at(eye))
    }
}

pub fn rain_extinction_per_m(rate_mm_per_hour: f32) -> f32 {
    0.312e-3 * rate_mm_per_hour.powf(0.67)
}
