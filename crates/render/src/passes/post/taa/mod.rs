//! Temporal anti-aliasing with upscaling, for the viewer. Each frame is drawn through other points
//! of its pixels, and blended with those before it where they show the same thing (Karis 2014; Yang,
//! Liu and Salvi 2020). Rain is too fleeting to have a history, and is laid over the result.

mod motion;
#[cfg(test)]
mod tests;

use glam::{UVec2, Vec2};
pub(crate) use motion::{Motion, Movers, State as MotionState};

use crate::gpu::uniform::uniform;
use crate::graph::{Graph, PassBuilder, Texture, TextureShape};
use crate::passes::post::tone_map::HdrFrame;
use crate::passes::{HALF, PingPong};
use crate::scene::Effects;
use crate::shot::Shot;

/// About how many frames a pixel that holds still is the mean of.
const HISTORY_FRAMES: f32 = 14.0;
/// The same, just after an edit or a hotkey.
const CHANGED_FRAMES: f32 = 0.5;

uniform! {
    struct TaaUniform {
        size: Vec2,
        frame_size: Vec2,
        jitter: Vec2,
        gain: f32,
        most_frames: f32,
    }
}

/// What a frame has to have, besides its light, to be blended with others.
pub(crate) struct Temporal {
    pub motion: Motion,
    /// The light without its rain, if it has any.
    pub steady: Option<Texture>,
}

#[derive(Default)]
pub(crate) struct History {
    /// Alpha is how much has gone into each pixel.
    light: PingPong,
    /// The world and the effects that it shows.
    shows: Option<(u64, Effects)>,
}

/// As large as the picture, unless the preset would rather stretch it.
fn size(shot: &Shot, drawn: UVec2) -> UVec2 {
    let most = (drawn.as_vec2() * shot.quality.preset().upscaling).as_uvec2();
    shot.size.min(most).max(drawn)
}

impl History {
    /// `world` is what tells one from another.
    pub(crate) fn blend(
        &mut self,
        graph: &mut Graph,
        world: u64,
        shot: &Shot,
        frame: HdrFrame,
        temporal: &Temporal,
    ) -> HdrFrame {
        graph.section("lens");
        let Temporal { motion, steady } = temporal;
        let (light, drawn) = (steady.as_ref().unwrap_or(&frame.light), frame.light.size());
        let is_alike = self.shows.replace((world, shot.effects)) == Some((world, shot.effects));
        let most_frames =
            motion.steady_frames.min(if is_alike { HISTORY_FRAMES } else { CHANGED_FRAMES });
        let shape = TextureShape::flat(size(shot, drawn), HALF);
        let settings = TaaUniform {
            size: shape.size.truncate().as_vec2(),
            frame_size: drawn.as_vec2(),
            jitter: shot.sample.jitter,
            gain: frame.gain,
            most_frames,
        };

        let (history, mut blended) = self.light.swap(graph, "history", shape);
        let mut rainy = steady.as_ref().map(|_| graph.texture("light with rain", shape));
        let shader = if rainy.is_some() { "taa/blend::with_rain" } else { "taa/blend" };
        let pass = (graph.pass("anti-aliasing", shader).uniform("taa", &settings))
            .constant("SHARP_HISTORY", shot.quality.preset().sharp_history)
            .constant("UPSCALES", blended.size() != drawn)
            .read("light", light)
            .read("rainy", &frame.light)
            .read("motion", &motion.vectors)
            .read_or_blank("history", history.as_ref())
            .target(&mut blended);
        rainy.iter_mut().fold(pass, PassBuilder::target).draw_fullscreen();
        HdrFrame { light: rainy.unwrap_or(blended), is_smooth: true, ..frame }
    }
}
