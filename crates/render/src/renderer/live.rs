//! Frames for a window. While anything moves, each is blended with those before it. Once nothing
//! does, each adds a sample to a still picture, until that is the one that `render` would give.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::UVec2;

use super::{Film, Renderer};
use crate::camera::Camera;
use crate::diagnostic::Result;
use crate::graph::{Graph, Texture, TextureShape};
use crate::passes::post::accumulation::Accumulation;
use crate::passes::post::taa::{History, MotionState};
use crate::quality::Quality;
use crate::sampling::{Cadence, Sample};
use crate::scene::Effects;
use crate::shot::{Shot, Splash};
use crate::world::World;

/// Tracks are rehearsed at no more than this many of their times.
const REHEARSALS: usize = 6;

/// What is kept of earlier frames. Only `Renderer::draw` and `Renderer::refine` look at it.
#[derive(Default)]
pub(super) struct Live {
    frames: u32,
    /// Of the last frame, and what all of its run have in common.
    cadence: Option<(Cadence, Run)>,
    history: History,
    motion: MotionState,
    /// The world and the shot that are being refined, and their samples so far.
    still: Option<((u64, Shot), Accumulation)>,
}

/// The world, the effects, the preset, the size and the resolution.
type Run = (u64, Effects, Quality, UVec2, f32);

impl Live {
    fn next_cadence(&mut self, world: &World, shot: &Shot) -> Cadence {
        static RUNS: AtomicU64 = AtomicU64::new(0);
        let run = (world.id(), shot.effects, shot.quality, shot.size, shot.resolution);
        let cadence = match self.cadence {
            Some((last, known)) if known == run => {
                Cadence { frame: last.frame.wrapping_add(1), ..last }
            }
            _ => Cadence { run: RUNS.fetch_add(1, Ordering::Relaxed), frame: 0 },
        };
        self.cadence = Some((cadence, run));
        cadence
    }
}

impl Renderer {
    /// Records and submits a frame into a texture of the shot's size, without waiting for it.
    /// Gives the camera that it was drawn from.
    pub fn draw(&mut self, world: &World, shot: &Shot, target: &wgpu::Texture) -> Result<Camera> {
        let mut live = std::mem::take(&mut self.live);
        let import = |graph: &mut Graph| graph.import("picture", target);
        let outcome = self.draw_moving(&mut live, world, shot, import);
        // A frame that never ran has left no history.
        self.live = if outcome.is_ok() { live } else { Live::default() };
        outcome
    }

    /// The same, for a shot that holds still. Says whether another call would better the picture.
    pub fn refine(&mut self, world: &World, shot: &Shot, target: &wgpu::Texture) -> Result<bool> {
        let (subject, samples) = ((world.id(), shot.clone()), Sample::set(shot.sample_count()));
        let known = self.live.still.take().filter(|(known, _)| *known == subject);
        let mut sum = known.map(|(_, sum)| sum).unwrap_or_default();
        let next = samples.get(sum.count as usize).copied();
        let sampled = Shot { sample: next.unwrap_or(samples[samples.len() - 1]), ..shot.clone() };
        let film = if next.is_some() { Film::Summed(&mut sum) } else { Film::Finished(&sum) };
        let aimed = self.aim(world, &sampled)?;
        self.declare(aimed, film, |graph| graph.import("picture", target))?.graph.run()?;
        let is_unfinished = (sum.count as usize) < samples.len();
        self.live.still = Some((subject, sum));
        Ok(is_unfinished)
    }

    fn draw_moving(
        &mut self,
        live: &mut Live,
        world: &World,
        shot: &Shot,
        target: impl FnOnce(&mut Graph) -> Texture,
    ) -> Result<Camera> {
        (live.frames, live.still) = (live.frames.wrapping_add(1), None);
        // Patterns are filtered for something between the pixels that are drawn and those that are shown.
        let footprint = shot.resolution.max(1.0 / shot.quality.preset().upscaling).min(1.0).sqrt();
        let cadence = live.next_cadence(world, shot);
        let sample = Sample::of_frame(live.frames, footprint, cadence);
        let aimed = self.aim(world, &Shot { sample, ..shot.clone() })?;
        let camera = aimed.shot.camera;
        self.declare(aimed, Film::Blended(&mut live.history, &mut live.motion), target)?
            .graph
            .run()?;
        Ok(camera)
    }

    /// Those of the last frame that `draw` made.
    #[cfg(test)]
    pub(super) fn motion_vectors(&mut self) -> Vec<[half::f16; 4]> {
        let mut graph = self.runtime.side_graph();
        let vectors = graph.resume(self.live.motion.vectors.as_ref().unwrap());
        graph.run().unwrap().read(&vectors).unwrap()
    }

    /// One for each effect flipped, and one for the shot as it is.
    pub const WARM_UP_STEPS: usize = Effects::NAMES.len() + 1;

    /// Draws a small frame. After every step has, no hotkey and no track has to wait for a compiler.
    pub fn warm_up(
        &mut self,
        world: &World,
        shot: &Shot,
        format: wgpu::TextureFormat,
        step: usize,
    ) -> Result<()> {
        let mut small = small(shot);
        if let Some(name) = Effects::NAMES.get(step) {
            small.effects.set(name, !shot.effects.is_on(name));
        } else {
            self.rehearse(world, shot, format)?;
            let mut sum = Accumulation::default();
            for sample in Sample::set(crate::sampling::SMOOTH_SAMPLES) {
                let aimed = self.aim(world, &Shot { sample, ..small.settled() })?;
                self.declare(aimed, Film::Summed(&mut sum), picture(&small, format))?
                    .graph
                    .run()?;
            }
        }
        self.draw_moving(&mut Live::default(), world, &small, picture(&small, format))?;
        Ok(self.gpu().wait()?)
    }

    /// Draws small frames with the keys that the tracks will come to, for what only those need.
    pub fn rehearse(
        &mut self,
        world: &World,
        shot: &Shot,
        format: wgpu::TextureFormat,
    ) -> Result<()> {
        let (small, times) = (small(shot), world.scene.timeline.times());
        let spread = times.iter().step_by(times.len().div_ceil(REHEARSALS).max(1));
        let is_shown = world
            .scene
            .keys
            .label
            .iter()
            .filter_map(|label| label.times)
            .take(1)
            .map(|[first, _]| first);
        for time in spread.chain(times.last()).copied().chain(is_shown) {
            // A flow would have to be run to get there, so it stays at the shot's time.
            let small = Shot {
                time: if world.flow.is_some() { shot.time } else { time },
                keys_time: Some(time),
                ..small.clone()
            };
            self.draw_moving(&mut Live::default(), world, &small, picture(&small, format))?;
        }
        Ok(self.gpu().wait()?)
    }
}

fn small(shot: &Shot) -> Shot {
    let mut small = Shot { show: None, warming_up: true, ..shot.clone() }.with_size(64, 36);
    small.splashes.push(Splash { position: shot.camera.position, time: shot.time, size: 1.0 });
    small.called_strikes = vec![shot.time - 0.05];
    small
}

pub(super) fn picture(
    shot: &Shot,
    format: wgpu::TextureFormat,
) -> impl FnOnce(&mut Graph) -> Texture + use<> {
    let shape = TextureShape::flat(shot.size, format);
    move |graph| graph.texture("picture", shape)
}
