//! What every pass of a frame is given.

use std::sync::Arc;

use glam::{Mat4, UVec2, Vec2, Vec3};

use super::props::LampsUniform;
use super::rain::RainUniform;
use super::sky::Daylight;
use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, PassBuilder};
use crate::scene::{Keys, Style};
use crate::shot::Shot;
use crate::world::World;

/// Shaders see time modulo this, since an f32 cannot count a week in frames.
const TIME_WRAP_SECONDS: f64 = 1024.0;

pub(crate) struct Stage<'a> {
    pub world: &'a World,
    pub keys: &'a Keys,
    pub shot: &'a Shot,
    /// The camera's own view, at the size that the frame is drawn.
    pub main: View,
    pub daylight: Arc<Daylight>,
    /// Bound in every pass that uses them. Effects add what others may read.
    pub shared: Bindings,
    frame: FrameUniform,
}

uniform! {
    #[derive(Default)]
    pub(super) struct FrameUniform {
        unread: u32,
        toward_sun: Vec3,
        time: f32,
        sunlight: Vec3,
        floor: f32,
        skylight: Vec3,
        night: f32,
        wind_toward: Vec2,
        wind_speed: f32,
        exposure: f32,
        pub rain: RainUniform,
        pub lamps: LampsUniform,
    }
}

uniform! {
    pub(super) struct ViewUniform {
        unread: u32,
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
    pub(crate) fn new(graph: &mut Graph, world: &'a World, shot: &'a Shot) -> Self {
        let keys = &world.scene.keys;
        let mut stage = Self {
            world,
            keys,
            shot,
            main: View::main(
                &shot.camera,
                drawn_size(shot),
                shot.size.x as f32 / shot.size.y as f32,
            ),
            daylight: Daylight::of(graph, world, shot),
            shared: Bindings::default(),
            frame: FrameUniform::default(),
        };
        let frame = FrameUniform {
            toward_sun: stage.daylight.toward_sun,
            time: wrapped_time(shot.time),
            sunlight: stage.daylight.sunlight,
            floor: stage.floor(),
            skylight: stage.daylight.skylight,
            night: stage.daylight.night,
            wind_toward: keys.wind.toward(),
            wind_speed: keys.wind.speed,
            exposure: stage.exposure(),
            ..Default::default()
        };
        stage.amend_frame(graph, |blank| *blank = frame);
        stage.shared.constant("TOON_WORLD", keys.picture.style == Style::Toon);
        stage
    }

    /// Changes the `frame` that later passes see.
    pub(super) fn amend_frame(&mut self, graph: &mut Graph, amend: impl FnOnce(&mut FrameUniform)) {
        amend(&mut self.frame);
        self.shared.uniform(graph, "frame", &self.frame);
    }

    /// Declares a pass with the shared bindings and a `view`.
    pub(crate) fn pass<'graph, 'runtime>(
        &self,
        graph: &'graph mut Graph<'runtime>,
        view: &View,
        name: &'static str,
        shader: &'static str,
    ) -> PassBuilder<'graph, 'runtime> {
        graph.pass(name, shader).with(&self.shared).uniform("view", &ViewUniform::from(view))
    }

    /// The elevation that haze lies on: the sea, or else the lowest ground.
    pub(crate) fn floor(&self) -> f32 {
        let sea = self.keys.ocean.as_ref().map(|ocean| ocean.level as f32);
        sea.or(self.world.ground.as_ref().map(|ground| ground.range[0])).unwrap_or(0.0)
    }

    pub(crate) fn exposure(&self) -> f32 {
        self.daylight.exposure * self.keys.picture.exposure.exp2()
    }
}

/// The finer presets draw more pixels than the picture has, as far as their memory allows.
fn drawn_size(shot: &Shot) -> UVec2 {
    let (wanted, most_pixels) =
        shot.quality.pick([(1.0, 0.0), (1.0, 0.0), (1.5, 1920.0 * 1080.0), (2.0, 36e6)]);
    let size = shot.size.as_vec2();
    let room = (8192.0 / size.max_element()).min((most_pixels / size.element_product()).sqrt());
    (size * room.clamp(1.0, wanted) * shot.resolution).round().as_uvec2().max(UVec2::ONE)
}

/// Scene time as shaders see it.
fn wrapped_time(seconds: f64) -> f32 {
    seconds.rem_euclid(TIME_WRAP_SECONDS) as f32
}

impl From<&View> for ViewUniform {
    fn from(view: &View) -> Self {
        let View { clip_from_relative, eye, kind, forward, level, right, up, size, .. } = *view;
        Self {
            unread: 0,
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
    use crate::scene::Scene;
    use crate::shot::Quality::{High, Medium, Reference};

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
