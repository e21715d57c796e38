//! Pipeline warm-up: frames with each effect flipped, and at the tracks' later times, so that no
//! hotkey and no track has to wait for a compiler.
//!
//! A window's renderer only declares them, and has their pipelines compiled in the background. Any
//! other draws them small, since a software driver compiles the rest of a pipeline at its first draw.

use super::live::{self, Live};
use super::{AntiAliasing, Renderer};
use crate::diagnostic::Result;
use crate::passes::post::accumulation::Accumulation;
use crate::sampling::{SMOOTH_SAMPLES, Sample};
use crate::scene::Effects;
use crate::shot::{Shot, Splash};
use crate::world::World;

/// Tracks are warmed up at no more than this many of their times.
const MOST_TIMES: usize = 6;

impl Renderer {
    /// The first is for the shot as it is, and then there is one for each effect.
    pub const WARM_UP_STEPS: usize = 1 + Effects::NAMES.len();

    pub fn warm_up(
        &mut self,
        world: &World,
        shot: &Shot,
        format: wgpu::TextureFormat,
        step: usize,
    ) -> Result<()> {
        let mut trial = self.trial_shot(shot);
        if let Some(name) = step.checked_sub(1).map(|index| Effects::NAMES[index]) {
            trial.effects.set(name, !shot.effects.is_on(name));
            return self.try_moving(world, &trial, format);
        }
        self.try_moving(world, &trial, format)?;
        let mut sum = Accumulation::default();
        for sample in Sample::set(SMOOTH_SAMPLES) {
            let settled = Shot { sample, ..trial.settled() };
            self.try_frame(world, &settled, AntiAliasing::Accumulated(&mut sum), format)?;
        }
        self.warm_up_tracks(world, shot, format)
    }

    /// For what only the keys that the tracks will come to need. The first step includes it.
    pub fn warm_up_tracks(
        &mut self,
        world: &World,
        shot: &Shot,
        format: wgpu::TextureFormat,
    ) -> Result<()> {
        let (trial, times) = (self.trial_shot(shot), world.scene.timeline.times());
        let spread = times.iter().step_by(times.len().div_ceil(MOST_TIMES).max(1));
        let labelled = world.scene.keys.label.iter().find_map(|label| Some(label.times?[0]));
        for keys_time in spread.chain(times.last()).copied().chain(labelled) {
            // A flow would have to be run to get there, so it stays at the shot's time.
            let time = if world.flow.is_some() { shot.time } else { keys_time };
            let later = Shot { time, keys_time: Some(keys_time), ..trial.clone() };
            self.try_moving(world, &later, format)?;
        }
        Ok(())
    }

    /// With a splash and a strike of lightning.
    fn trial_shot(&self, shot: &Shot) -> Shot {
        let mut trial = Shot { show: None, probe: None, warming_up: true, ..shot.clone() };
        trial.splashes.push(Splash { position: shot.camera.position, time: shot.time, size: 1.0 });
        trial.called_strikes = vec![shot.time - 0.05];
        if self.is_live() { trial } else { trial.with_size(64, 36) }
    }

    fn try_moving(
        &mut self,
        world: &World,
        shot: &Shot,
        format: wgpu::TextureFormat,
    ) -> Result<()> {
        let mut live = Live::default();
        let shot = Shot { sample: live.next_sample(world, shot), ..shot.clone() };
        self.try_frame(world, &shot, live.anti_aliasing(), format)
    }

    fn try_frame(
        &mut self,
        world: &World,
        shot: &Shot,
        anti_aliasing: AntiAliasing,
        format: wgpu::TextureFormat,
    ) -> Result<()> {
        let picture = live::picture(shot, format);
        if self.is_live() {
            let (aimed, _) = self.aim_over_flood(world, shot, true)?;
            return Ok(self.declare(aimed, anti_aliasing, picture)?.graph.compile()?);
        }
        let aimed = self.aim(world, shot)?;
        self.declare(aimed, anti_aliasing, picture)?.graph.run()?;
        Ok(self.runtime.wait()?)
    }
}
