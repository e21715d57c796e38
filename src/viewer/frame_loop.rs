//! One frame of the window. It never waits for the GPU or a compiler: the scene is drawn into a
//! texture of its own, which stays on screen under a live interface until the next picture can be had.

use std::time::Duration;

use web_time::Instant;

use super::app::{App, LOAD_POLL};
use super::dynamic_resolution::FrameTime;
use super::load::Load;
use super::screen::FRAMES_IN_FLIGHT;
use super::session::{Session, tell_error};
use super::ui::Status;
use crate::diagnostic::Result;
use crate::quality::Quality;
use crate::renderer::Renderer;
use crate::shot::{Aim, Shot};

/// A paused picture is drawn at full resolution once nothing has been moved for this long.
/// Lightning is not drawn for as long after a seek, which could meet more than three flashes a second.
const SETTLING: Duration = Duration::from_millis(350);
/// Flight slows down rather than leap when a frame takes longer. The scene's clock keeps time.
const LONGEST_STEP_SECONDS: f64 = 0.25;
const USUAL_STEP_SECONDS: f64 = 1.0 / 60.0;
/// A shorter wait for the compiler is not worth mentioning.
const NOTICEABLE: Duration = Duration::from_millis(300);

/// What the loop remembers of earlier frames.
#[derive(Default)]
pub(super) struct Pace {
    /// When the last began. None after a rest, which no movement should make up for.
    pub last_frame: Option<Instant>,
    /// Whether that drew a moving picture, so that the time since is a frame's.
    was_moving: bool,
    /// Pictures since the scene was opened.
    pub pictures: usize,
    /// The quality that is being warmed up, and the next step.
    pub warm_up: Option<(Quality, usize)>,
    compiling_since: Option<Instant>,
    last_seek: Option<Instant>,
    /// Whether the last picture was a paused one, with all of its samples.
    pub is_still_complete: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Drawn {
    Nothing,
    Moving,
    /// With whether it has more samples to come.
    Still(bool),
}

impl App {
    pub(super) fn frame(&mut self) -> Result<()> {
        self.poll_gpu()?;
        if self.screen.is_behind() {
            self.wake();
            return Ok(());
        }
        let began = Instant::now();
        let Some(picture) = self.screen.picture() else {
            self.next_frame = Some(began + LOAD_POLL);
            return Ok(());
        };
        let period = self.pace.last_frame.map(|last| (began - last).as_secs_f64());
        self.advance(period.unwrap_or(USUAL_STEP_SECONDS));
        let is_previewing = self.hover();
        let progress = self.progress();
        let shader_error = self.shaders.as_ref().and_then(|shaders| shaders.error.as_ref());
        let mut status = Status {
            resolution: &mut self.resolution,
            renderer: &self.renderer,
            progress,
            job: self.job.as_ref(),
            error: shader_error.or(self.frame_error.as_ref()),
        };
        let (mut actions, session) = (Vec::new(), &mut self.session);
        let overlay = self.screen.run_ui(|context| {
            actions.extend(self.interface.show(context, session.as_mut(), &mut status));
        });
        self.event_queue.on_frame();
        let mut is_stirred = !actions.is_empty() || is_previewing;
        actions.into_iter().for_each(|action| self.act(action));
        self.session.as_mut().map(Session::poll_load);

        let is_changing = |it: &Session| it.document.is_mid_gesture() || it.flow.sought.is_some();
        if self.session.as_ref().is_some_and(is_changing) {
            self.note_motion();
        }
        if self.session.as_ref().is_some_and(|it| it.flow.sought.is_some()) {
            self.pace.last_seek = Some(self.last_motion);
        }
        let mut drawn = Drawn::Nothing;
        if !self.renderer.is_compiling() && !self.draw_screenshot(&picture) {
            self.solve();
            drawn = self.draw(&picture, self.is_settled());
            is_stirred |= self.take_reading() | self.renderer.is_probing();
        }
        self.pace.is_still_complete = drawn == Drawn::Still(false) && !self.renderer.is_compiling();
        let is_warming_up = drawn != Drawn::Nothing && self.warm_up();
        self.time_frame(drawn, period, began.elapsed().as_secs_f64());
        let has_picture = self.session.is_some() && self.frame_error.is_none();
        let is_shown = self.screen.present(&overlay, has_picture)?;
        self.screen.set_title(self.title());

        let is_moving = !self.is_paused() || self.fly_camera.is_flying();
        let is_unfinished = has_picture && drawn != Drawn::Moving && !self.pace.is_still_complete;
        let rest = if self.renderer.is_compiling() || !is_shown {
            LOAD_POLL
        } else if is_moving || is_unfinished || is_warming_up || is_stirred {
            Duration::ZERO
        } else if drawn == Drawn::Moving || !self.is_settled() || self.is_loading() {
            overlay.lifetime.min(SETTLING)
        } else {
            overlay.lifetime
        };
        self.next_frame = Instant::now().checked_add(rest);
        self.pace.last_frame = (is_moving || rest.is_zero()).then_some(began);
        Ok(())
    }

    fn is_paused(&self) -> bool {
        self.session.as_ref().is_none_or(|it| it.is_paused && it.flow.sought.is_none())
    }

    fn is_settled(&self) -> bool {
        self.is_paused() && self.last_motion.elapsed() >= SETTLING
    }

    fn progress(&mut self) -> Option<String> {
        let since = &mut self.pace.compiling_since;
        *since = since.or(Some(Instant::now())).filter(|_| self.renderer.is_compiling());
        let waited = since.map(|since| since.elapsed()).filter(|waited| *waited > NOTICEABLE);
        let is_first =
            self.session.is_some() && self.frame_error.is_none() && self.pace.pictures == 0;
        let load = self.opening.as_ref().map(|opening| &opening.load);
        let load = load.or(self.session.as_ref().and_then(|session| session.load.as_ref()));
        (load.and_then(Load::progress).or(self.reloading().and_then(Load::progress)))
            .or(waited.map(|waited| format!("compiling shaders… {} s", waited.as_secs())))
            .or(is_first.then(|| "drawing the first picture…".to_owned()))
    }

    /// Moves the camera and the clock on.
    fn advance(&mut self, seconds: f64) {
        let Some(session) = &mut self.session else { return };
        let (from, step) = (session.shot.camera.position, seconds.min(LONGEST_STEP_SECONDS));
        if self.fly_camera.is_flying() {
            (self.last_motion, session.shot.aim) = (Instant::now(), Aim::Steered);
            let moment = session.world.at(session.shot.time);
            self.fly_camera.fly(&mut session.shot.camera, &moment, step, self.input.is_shifted());
        }
        // The clock starts once the first picture is on screen.
        session.advance(if self.pace.pictures > FRAMES_IN_FLIGHT { seconds } else { 0.0 }, from);
        session.shot.interval = session.shot.interval.min(LONGEST_STEP_SECONDS);
    }

    /// Says whether one has taken this frame.
    fn draw_screenshot(&mut self, target: &wgpu::Texture) -> bool {
        let outcome = self.screenshots.draw(&mut self.renderer, target);
        outcome.map_err(|error| self.interface.report(Err(error))).unwrap_or(false)
    }

    fn solve(&mut self) {
        let frame = Duration::from_secs_f64(self.resolution.frame_seconds().unwrap_or(0.0));
        if let Some(Session { flow, world, shot, .. }) = &mut self.session {
            // Drawing meets the same error, and reports it.
            let _ = flow.keep_pace(&mut self.renderer, world, shot, frame / 2);
        }
    }

    fn draw(&mut self, target: &wgpu::Texture, is_settled: bool) -> Drawn {
        let Some(Session { world, shot, .. }) = &mut self.session else { return Drawn::Nothing };
        shot.size = (target.width(), target.height()).into();
        shot.resolution = if is_settled { 1.0 } else { self.resolution.share() };
        // Timestamps slow a software adapter, which never waits for the display.
        match self.interface.wants_pass_times() {
            true => self.renderer.time_passes(true),
            false => self.renderer.time_frames(!self.screen.gpu.is_software()),
        }

        let effects = shot.effects;
        shot.effects.lightning &= self.pace.last_seek.is_none_or(|it| it.elapsed() >= SETTLING);
        let mut draw = |shot: &mut Shot| {
            if is_settled {
                return self.renderer.refine(world, &shot.settled(), target).map(Drawn::Still);
            }
            let camera = self.renderer.draw(world, shot, target)?;
            shot.camera = camera.unwrap_or(shot.camera);
            Ok(camera.map_or(Drawn::Nothing, |_| Drawn::Moving))
        };
        let mut outcome = draw(shot);
        // The texture on show goes when its effect is turned off.
        if outcome.is_err() && shot.show.take().is_some() {
            outcome = draw(shot);
        }
        shot.effects = effects;
        let drawn = *outcome.as_ref().unwrap_or(&Drawn::Nothing);
        self.pace.pictures += usize::from(drawn != Drawn::Nothing);
        self.set_frame_error(outcome.err());
        drawn
    }

    fn time_frame(&mut self, drawn: Drawn, period: Option<f64>, cpu: f64) {
        let passes = self.renderer.late_pass_times();
        let gpu = passes.as_ref().map(|it| it.iter().map(|(_, ms)| ms / 1e3).sum());
        passes.into_iter().for_each(|passes| self.interface.hear_pass_times(passes));
        let is_moving = drawn == Drawn::Moving && !self.renderer.is_compiling();
        let was_moving = std::mem::replace(&mut self.pace.was_moving, is_moving);
        if let Some(period) = period.filter(|_| was_moving && is_moving) {
            let (gpu, refresh) = (gpu.filter(|&it| it > 0.0), self.screen.refresh_seconds);
            self.resolution.record(FrameTime { period, cpu, gpu, refresh });
        }
    }

    /// Hands the compiler one hotkey's pipelines. Says whether there are more.
    fn warm_up(&mut self) -> bool {
        let Some(Session { world, shot, .. }) = &self.session else { return false };
        self.pace.warm_up.take_if(|(quality, _)| *quality != shot.quality);
        let (_, step) = self.pace.warm_up.get_or_insert((shot.quality, 0));
        if *step < Renderer::WARM_UP_STEPS && !self.renderer.is_compiling() {
            let outcome = self.renderer.warm_up(world, shot, self.screen.format(), *step);
            outcome.unwrap_or_else(|error| tell_error(&error));
            *step += 1;
        }
        *step < Renderer::WARM_UP_STEPS
    }

    fn title(&self) -> String {
        let Some(Session { document, .. }) = &self.session else { return "eyewall".to_owned() };
        let mark = if document.is_edited() { " (edited)" } else { "" };
        format!("eyewall - {}{mark}", document.origin().name())
    }
}
