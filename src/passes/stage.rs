//! What every pass of a frame is given.

use glam::{Mat4, UVec2, Vec2, Vec3};

use super::binds;
use super::daylight::{self, Daylight};
use super::rainfall::{RainUniform, Rainfall};
use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, PassBuilder};
use crate::quality::Preset;
use crate::scene::{Keys, Style};
use crate::shot::Shot;
use crate::world::{Moment, Pose, Shared, Weather, World};

/// Shaders see time modulo this, since an f32 cannot count a week in frames.
const TIME_WRAP_SECONDS: f64 = 1024.0;

/// It is all known before any pass is declared, and does not change.
pub(crate) struct Stage<'a> {
    pub world: &'a World,
    pub keys: &'a Keys,
    /// Of each prop.
    pub poses: &'a [Pose],
    pub shot: &'a Shot,
    pub quality: &'static Preset,
    /// The camera's own view, at the size that the frame is drawn.
    pub main: View,
    pub weather: Weather<'a>,
    pub daylight: Shared<Daylight>,
    pub(super) rainfall: Rainfall,
    /// The elevation that haze lies on: the sea, or else the lowest ground.
    pub floor: f32,
    pub exposure: f32,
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
        wind_speed: f32,
        exposure: f32,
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
        let Moment { world, keys, time, ref poses } = *moment;
        let main =
            View::main(&shot.camera, drawn_size(shot), shot.size.x as f32 / shot.size.y as f32)
                .exaggerated(keys.exaggeration());
        let weather = Weather::new(world, keys, shot.effects.storm);
        let daylight = Daylight::of(daylight, world, shot.sun, weather.cloud_cover(main.eye));
        let rainfall = Rainfall::new(moment, &weather, shot, &main);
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
            wind_speed: keys.wind.speed,
            exposure,
            rain: rainfall.uniform(),
        };
        let mut bindings = Bindings::default();
        bindings
            .uniform(graph, "frame", &frame)
            .constant("TOON_WORLD", keys.picture.style == Style::Toon);
        let quality = shot.quality.preset();
        Self {
            world,
            keys,
            poses,
            shot,
            quality,
            main,
            weather,
            daylight,
            rainfall,
            floor,
            exposure,
            bindings,
        }
    }

    /// Declares a pass that can read `frame` and `view`.
    pub(crate) fn pass<'graph, 'runtime>(
        &self,
        graph: &'graph mut Graph<'runtime>,
        view: &View,
        name: &'static str,
        shader: &'static str,
    ) -> PassBuilder<'graph, 'runtime> {
        graph.pass(name, shader).with(self).offer("view", &ViewUniform::from(view))
    }

    /// A share of the main view's width and height.
    pub(crate) fn scaled_size(&self, scale: f32) -> UVec2 {
        (self.main.size.as_vec2() * scale).ceil().as_uvec2()
    }
}

/// The finer presets draw more pixels than the picture has, as far as their memory allows.
fn drawn_size(shot: &Shot) -> UVec2 {
    let Preset { supersampling: wanted, max_supersampled_pixels: most_pixels, .. } =
        *shot.quality.preset();
    let size = shot.size.as_vec2();
    let room = (8192.0 / size.max_element()).min((most_pixels / size.element_product()).sqrt());
    (size * room.clamp(1.0, wanted) * shot.resolution).round().as_uvec2().max(UVec2::ONE)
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
