//! What every pass of a frame is given: the shot, the camera, the light and the weather. What an
//! effect needs of the scene besides comes in an `Inputs` of its own.

use glam::{DVec2, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::camera::{View, ViewKind};
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, PassBuilder};
use crate::passes::atmosphere::daylight::{self, Daylight};
use crate::passes::atmosphere::rainfall::{RainUniform, Rainfall};
use crate::passes::binds;
use crate::quality::Preset;
use crate::sampling::FrameIndex;
use crate::scene::{Style, Wind};
use crate::shot::Shot;
use crate::world::{Moment, Shared, Weather};

/// Shaders see time modulo this, since an f32 cannot count a week in frames.
const TIME_WRAP_SECONDS: f64 = 1024.0;

/// It is all known before any pass is declared, and does not change.
pub(crate) struct Stage<'a> {
    pub shot: &'a Shot,
    pub quality: &'static Preset,
    /// The camera's own view, at the size that the frame is drawn.
    pub main: View,
    /// The same, through the very centres of its pixels.
    pub unjittered: View,
    /// Metres that the air has moved since time 0.
    pub wind_run: DVec2,
    pub weather: Weather<'a>,
    pub daylight: Shared<Daylight>,
    pub(super) rainfall: Rainfall,
    /// The elevation that haze lies on: the sea, or else the lowest ground.
    pub floor: f32,
    /// The elevation of the ground or the water under the camera.
    pub surface_below: f32,
    /// How much the picture is stretched upward.
    pub exaggeration: f32,
    pub exposure: f32,
    /// None if all of the frame has to be drawn afresh.
    pub frame_index: Option<FrameIndex>,
    bindings: Bindings,
}
binds!(Stage<'_>);

uniform! {
    struct FrameUniform {
        toward_sun: Vec3,
        time: f32,
        sunlight: Vec3,
        floor: f32,
        skylight: Vec3,
        night: f32,
        wind_toward: Vec2,
        downwind_seconds: Vec2,
        wind_speed: f32,
        exposure: f32,
        sample_phase: f32,
        rain: RainUniform,
    }
}

uniform! {
    struct ViewUniform {
        clip_from_relative: Mat4,
        eye: Vec3,
        kind: u32,
        forward: Vec3,
        level: f32,
        right: Vec3,
        pixel_angle: f32,
        up: Vec3,
        size: Vec2,
    }
}

impl<'a> Stage<'a> {
    pub(crate) fn new(
        graph: &mut Graph,
        daylight: &mut daylight::State,
        moment: &'a Moment,
        shot: &'a Shot,
    ) -> Self {
        let Moment { world, ref keys, time, .. } = *moment;
        let unjittered =
            View::main(&shot.camera, drawn_size(shot), shot.size.x as f32 / shot.size.y as f32)
                .exaggerated(keys.exaggeration());
        let main = unjittered.jittered(shot.sample.jitter);
        let weather = Weather::new(moment, shot.effects.storm);
        let daylight = Daylight::of(daylight, world, shot.sun, weather.cloud_cover(main.eye));
        let rainfall = Rainfall::new(moment, &weather, shot, &unjittered);
        let floor = weather.floor();
        let exposure = daylight.exposure * keys.picture.exposure.exp2();
        let frame = FrameUniform {
            toward_sun: daylight.toward_sun,
            time: time.rem_euclid(TIME_WRAP_SECONDS) as f32,
            sunlight: daylight.sunlight,
            floor,
            skylight: daylight.skylight,
            night: daylight.night,
            wind_toward: keys.wind.toward(),
            downwind_seconds: wind_integral(moment, |_| 1.0)
                .rem_euclid(DVec2::splat(TIME_WRAP_SECONDS))
                .as_vec2(),
            wind_speed: keys.wind.speed,
            sample_phase: shot.sample.phase,
            exposure,
            rain: rainfall.uniform(),
        };
        let quality = shot.quality.preset();
        let is_fine = quality.fine_filtering && graph.filters_anisotropically();
        let mut bindings = Bindings::default();
        bindings
            .uniform(graph, "frame", &frame)
            .constant("TOON_WORLD", keys.picture.style == Style::Toon)
            .constant("FINE_FILTERING", is_fine);
        // A texture that is on show has to be in every frame.
        let frame_index = shot.sample.frame_index.filter(|_| shot.show.is_none());
        if frame_index.is_some_and(|it| it.frame > 0) {
            graph.keep_spares();
        }
        Self {
            frame_index,
            shot,
            quality,
            main,
            unjittered,
            wind_run: wind_integral(moment, |speed| speed),
            weather,
            daylight,
            rainfall,
            floor,
            surface_below: moment.surface_at(main.eye.xz()),
            exaggeration: keys.exaggeration(),
            exposure,
            bindings,
        }
    }

    /// A flash lights all that the frame draws, so none of that is shared with other frames.
    pub(crate) fn lit_by(self, flash: f32) -> Self {
        Self { frame_index: self.frame_index.filter(|_| flash == 0.0), ..self }
    }

    /// For work between frames, which must leave their amortised results alone.
    pub(crate) fn aside(self) -> Self {
        Self { frame_index: None, ..self }
    }

    /// Declares a pass that can read `frame` and `view`.
    pub(crate) fn pass<'graph, 'runtime>(
        &self,
        graph: &'graph mut Graph<'runtime>,
        view: &View,
        name: &'static str,
        shader: &'static str,
    ) -> PassBuilder<'graph, 'runtime> {
        let mut settings = ViewUniform::from(view);
        if view.kind == ViewKind::Main {
            settings.pixel_angle *= self.shot.sample.footprint;
        }
        graph.pass(name, shader).with(self).offer("view", &settings)
    }

    /// A share of the main view's width and height.
    pub(crate) fn scaled_size(&self, scale: f32) -> UVec2 {
        (self.main.size.as_vec2() * scale).ceil().as_uvec2()
    }
}

/// The finer presets draw more pixels than the picture has, unless earlier frames stand in for them.
fn drawn_size(shot: &Shot) -> UVec2 {
    let is_supersampled =
        shot.sample.frame_index.is_none() || shot.quality.preset().supersamples_moving_frames;
    let scale = if is_supersampled { shot.supersampling() } else { 1.0 };
    (shot.size.as_vec2() * scale * shot.resolution).round().as_uvec2().max(UVec2::ONE)
}

/// The integral over time of where the wind blows to, times a function of its speed.
fn wind_integral(moment: &Moment, of_speed: fn(f64) -> f64) -> DVec2 {
    let Wind { speed, from } = moment.keys.wind;
    let numbers = [("wind.speed", speed.into()), ("wind.from", from.into())];
    moment.world.scene.timeline.integral(numbers, moment.time, |[speed, from]| {
        DVec2::from_angle(from.to_radians()).perp() * of_speed(speed)
    })
}

impl From<&View> for ViewUniform {
    fn from(view: &View) -> Self {
        let View { clip_from_relative, eye, kind, forward, level, right, up, size, .. } = *view;
        Self {
            clip_from_relative,
            eye,
            kind: kind as u32,
            forward,
            level,
            right,
            pixel_angle: view.pixel_angle(),
            up,
            size: size.as_vec2(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quality::Quality::{High, Medium, Reference};
    use crate::scene::Scene;
    use crate::world::World;

    #[test]
    fn high_draws_finer_than_the_picture_only_up_to_1080p() {
        let world = World::load(&Scene::default()).unwrap();
        for (quality, height, drawn) in [
            (Medium, 360, 360),
            (High, 360, 540),
            (High, 900, 1080),
            (High, 1080, 1080),
            (High, 2160, 2160),
            (Reference, 1080, 2160),
        ] {
            let shot = Shot::new(&world, None).unwrap().with_size(height * 16 / 9, height);
            assert_eq!(drawn_size(&shot.with_quality(quality)).y, drawn, "{quality:?} {height}");
        }
    }
}
