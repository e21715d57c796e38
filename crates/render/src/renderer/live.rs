//! Frames for a window, none of which waits for the GPU. While anything moves, each is blended with
//! those before it. Once nothing does, each adds a sample to a still picture, until that is the one
//! that `render` would give.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use glam::{DVec3, UVec2};

use super::{AntiAliasing, Probe, Renderer};
use crate::camera::Camera;
use crate::diagnostic::Result;
use crate::graph::{Graph, PassTimes, Readback, Texture, TextureShape};
use crate::passes::post::accumulation::Accumulation;
use crate::passes::post::taa::{History, MotionState};
use crate::quality::Quality;
use crate::sampling::{FrameIndex, Sample};
use crate::scene::Effects;
use crate::shot::Shot;
use crate::world::World;

/// What is kept of earlier frames. Only `Renderer::draw` and `Renderer::refine` look at it.
#[derive(Default)]
pub(super) struct Live {
    frames: u32,
    /// The world and the time of the last frame.
    last: Option<(u64, f64)>,
    /// Of the last frame, and what all of its sequence have in common.
    frame_index: Option<(FrameIndex, Settings)>,
    history: History,
    motion: MotionState,
    /// The world and the shot that are being refined, and their samples so far.
    still: Option<((u64, Shot), Accumulation)>,
}

/// The world, the effects, the preset, the size and the resolution.
type Settings = (u64, Effects, Quality, UVec2, f32);

impl Live {
    pub(super) fn next_sample(&mut self, world: &World, shot: &Shot) -> Sample {
        static SEQUENCES: AtomicU64 = AtomicU64::new(0);
        let settings = (world.id(), shot.effects, shot.quality, shot.size, shot.resolution);
        let frame_index = match self.frame_index {
            Some((last, known)) if known == settings => {
                FrameIndex { frame: last.frame.wrapping_add(1), ..last }
            }
            _ => FrameIndex { sequence: SEQUENCES.fetch_add(1, Ordering::Relaxed), frame: 0 },
        };
        (self.frame_index, self.frames) =
            (Some((frame_index, settings)), self.frames.wrapping_add(1));
        // Patterns are filtered for something between the pixels that are drawn and those that are shown.
        let footprint = shot.resolution.max(1.0 / shot.quality.preset().upscaling).min(1.0).sqrt();
        Sample::of_frame(self.frames, footprint, frame_index)
    }

    pub(super) fn anti_aliasing(&mut self) -> AntiAliasing<'_> {
        AntiAliasing::Temporal(&mut self.history, &mut self.motion)
    }
}

impl Renderer {
    /// For a window. Pipelines then compile on other threads, and a frame that lacks one reaches its
    /// target only after a later `poll`. A frame that lacks a readback is left out.
    #[must_use]
    pub fn for_window(mut self) -> Self {
        self.runtime.compiles_in_background = true;
        self
    }

    /// Parses every shader now, which a frame would otherwise do when it first needs one.
    pub fn with_parsed_shaders(mut self) -> Result<Self> {
        self.runtime.edit_shaders("", |library| library.all_modules().map(|_| false))?;
        Ok(self)
    }

    /// Asks for the texels of a target, as the frames so far leave it.
    pub fn read_later(&mut self, target: &wgpu::Texture) -> Result<Readback<[u8; 4]>> {
        let mut graph = self.runtime.side_graph();
        let picture = graph.import("picture", target);
        let texels = graph.read_later(&picture);
        graph.submit()?;
        Ok(texels)
    }

    pub(super) fn is_live(&self) -> bool {
        self.runtime.compiles_in_background
    }

    /// Takes in what the GPU and the compiler have finished.
    pub fn poll(&mut self) -> Result<()> {
        Ok(self.runtime.poll()?)
    }

    /// Whether a frame waits for its pipelines. Any that is drawn meanwhile queues behind it.
    pub fn is_compiling(&self) -> bool {
        self.runtime.is_compiling()
    }

    /// Gives the GPU about `budget` of a world's flow to solve, toward the shot's time. Gives the
    /// time that it will reach, at which the next frame should be drawn.
    pub fn seek(&mut self, world: &World, shot: &Shot, budget: Duration) -> Result<f64> {
        if let Some(other) = self.compared(world) {
            return self.seek_both((world, &other), shot, budget);
        }
        self.runtime.poll()?;
        let reached = self.seek_flow(world, shot, Some(budget))?;
        self.sought = Some((world.id(), reached));
        Ok(reached)
    }

    /// Whether the flow is known to have reached the time that `seek` was last given.
    pub fn has_reached_goal(&self) -> bool {
        self.simulation.is_exact() && self.comparison.has_reached_goal()
    }

    /// Draws a frame into a texture of the shot's size. Gives the camera that it was drawn from, or
    /// none if it was left out. Without a window, a world's first frame waits for its readbacks.
    pub fn draw(
        &mut self,
        world: &World,
        shot: &Shot,
        target: &wgpu::Texture,
    ) -> Result<Option<Camera>> {
        if let Some(other) = self.compared(world) {
            return self.draw_both((world, &other), shot, target);
        }
        let last = self.live.last.replace((world.id(), shot.time)).filter(|it| it.0 == world.id());
        self.live.still = None;
        let mut aimed = None;
        if self.is_live() || last.is_some() {
            let is_playing = last.is_some_and(|(_, time)| time < shot.time);
            aimed = self.aim_late(world, shot, is_playing)?.map(|(aimed, _)| aimed);
        }
        let mut aimed = match aimed {
            Some(aimed) => aimed,
            None if self.is_live() => return Ok(None),
            None => self.aim(world, shot)?,
        };
        // A frame that fails leaves no history.
        let mut live = std::mem::take(&mut self.live);
        aimed.shot.sample = live.next_sample(world, shot);
        let camera = aimed.shot.camera;
        let import = |graph: &mut Graph| graph.import("picture", target);
        self.declare(aimed, live.anti_aliasing(), import)?.graph.submit()?;
        self.live = live;
        Ok(Some(camera))
    }

    /// Adds a sample to the picture of a shot that holds still, which `target` must keep between
    /// calls. Says whether another call would better it.
    pub fn refine(&mut self, world: &World, shot: &Shot, target: &wgpu::Texture) -> Result<bool> {
        if let Some(other) = self.compared(world) {
            return self.refine_both((world, &other), shot, target);
        }
        let (subject, samples) = ((world.id(), shot.clone()), Sample::set(shot.sample_count()));
        let known = self.live.still.take().filter(|(known, _)| *known == subject);
        let mut sum = known.map(|(_, sum)| sum).unwrap_or_default();
        if let Some(&sample) = samples.get(sum.count as usize)
            && let Some((mut aimed, true)) = self.aim_late(world, shot, false)?
        {
            aimed.shot.sample = sample;
            let import = |graph: &mut Graph| graph.import("picture", target);
            self.declare(aimed, AntiAliasing::Accumulated(&mut sum), import)?.graph.submit()?;
        }
        let is_unfinished = (sum.count as usize) < samples.len();
        self.live.still = Some((subject, sum));
        Ok(is_unfinished)
    }

    /// Where the line from `eye` to a point on the ground meets the flood as it was last drawn, and
    /// the water there, if the flow has data. Unless it `waits`, that is a frame or two old.
    pub fn probe_flood(
        &mut self,
        world: &World,
        [eye, ground]: [DVec3; 2],
        waits: bool,
    ) -> Result<Option<(DVec3, Probe)>> {
        self.state.floodwater.probe_ray(&mut self.runtime, world, [eye, ground], waits)
    }

    /// The values of the texture on show at `Shot::probe`, a frame or two ago.
    pub fn probed_texel(&self) -> Option<[f32; 4]> {
        Some(self.texel.arrived()?.1[0])
    }

    /// Whether one of those two will soon give a newer answer.
    pub fn is_probing(&self) -> bool {
        self.texel.is_pending() || self.state.floodwater.is_probing()
    }

    /// Those of a recent frame and of the work before it, if any have arrived since the last call.
    pub fn late_pass_times(&mut self) -> Option<PassTimes> {
        // They are of one picture, and two side by side cost much the same.
        let times = self.runtime.timings.take()?.into_iter();
        Some(times.map(|(pass, ms)| (pass, ms * self.comparison.cases())).collect())
    }

    /// The next frame has no history, no samples of heave, and the first jitter.
    #[cfg(test)]
    pub(crate) fn forget_frames(&mut self) {
        (self.live, self.heave) = Default::default();
    }

    /// Those of the last frame that `draw` made.
    #[cfg(test)]
    pub(super) fn motion_vectors(&mut self) -> Vec<[half::f16; 4]> {
        let mut graph = self.runtime.side_graph();
        let vectors = graph.resume(self.live.motion.vectors.0[0].as_ref().unwrap());
        graph.run().unwrap().read(&vectors).unwrap()
    }
}

pub(super) fn picture(
    shot: &Shot,
    format: wgpu::TextureFormat,
) -> impl FnOnce(&mut Graph) -> Texture + use<> {
    let shape = TextureShape::flat(shot.size, format);
    move |graph| graph.texture("picture", shape)
}
