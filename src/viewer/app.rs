//! The viewer's state, and its two beats: a tick that looks for news, and a frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use winit::event_loop::ActiveEventLoop;

use super::backlog::Backlog;
use super::governor::{Governor, frame_cost};
use super::input::Input;
use super::job::{Job, Order};
use super::load::Load;
use super::pilot::Pilot;
use super::screen::Screen;
use super::session::{Session, tell_error};
use super::shaders::Shaders;
use super::ui::{Interface, Status};
use crate::diagnostic::{Error, Result, tell};
use crate::options::Options;
use crate::quality::Quality;
use crate::renderer::Renderer;
use crate::scene::Document;
use crate::shot::{Aim, Shot};
use crate::world::World;

const FILE_POLL: Duration = Duration::from_millis(200);
const LOAD_POLL: Duration = Duration::from_millis(20);
/// A paused picture is drawn at full resolution once nothing has been moved for this long.
const SETTLING: Duration = Duration::from_millis(300);
/// Scene time and flight slow down rather than leap when a frame takes longer.
const LONGEST_STEP_SECONDS: f64 = 0.25;

/// A scene whose first world is on its way.
pub(super) struct Opening {
    document: Document,
    load: Load,
}

impl Opening {
    pub(super) fn start(document: Document) -> Self {
        Self { load: Load::start(document.scene(), None), document }
    }

    pub(super) fn wait(mut self) -> Result<()> {
        self.load.finish(Duration::MAX).transpose().map(drop)
    }
}

pub(super) struct App {
    pub session: Option<Session>,
    pub opening: Option<Opening>,
    pub renderer: Renderer,
    pub screen: Screen,
    pub interface: Interface,
    pub backlog: Backlog,
    pub input: Input,
    pub pilot: Pilot,
    /// What the next job is to make.
    pub order: Option<Order>,
    pub job: Option<Job>,
    pub is_done: bool,
    options: Options,
    governor: Governor,
    shaders: Option<Shaders>,
    /// Set by Ctrl+C or SIGTERM.
    is_interrupted: Arc<AtomicBool>,
    frame_error: Option<Error>,
    /// Frames since the scene, the quality or the shaders were new; the early ones also warm up.
    frames: usize,
    warmed_quality: Option<Quality>,
    /// None after a rest, which no movement should make up for.
    last_frame: Option<Instant>,
    next_frame: Option<Instant>,
    next_file_poll: Instant,
    /// When the camera, a slider or the window's edge was last being moved.
    last_motion: Instant,
}

impl Drop for App {
    /// However the viewer ends unasked, be it by a lost device, a signal or a panic, edits survive.
    fn drop(&mut self) {
        let Some(Session { document, .. }) = self.session.as_ref().filter(|_| !self.is_done) else {
            return;
        };
        match document.rescue() {
            Ok(Some(path)) => tell(format_args!("unsaved edits were kept in {}", path.display())),
            Ok(None) => {}
            Err(error) => tell_error(&error),
        }
    }
}

impl App {
    pub(super) fn new(
        event_loop: &ActiveEventLoop,
        opening: Opening,
        options: Options,
    ) -> Result<Self> {
        let screen = Screen::open(event_loop, options.size)?;
        let mut renderer = Renderer::on(screen.gpu.clone()).with_bake_cache();
        let shaders = options.shaders.as_deref().map(Shaders::watch);
        if let Some(folder) = &options.shaders {
            renderer.load_shaders(folder)?;
        }
        let mut governor = Governor::new(screen.gpu.is_software());
        governor.is_on = options.quality != Some(Quality::Reference);
        let is_interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // A second signal ends a viewer that is stuck.
            let _ = signal_hook::flag::register_conditional_default(signal, is_interrupted.clone());
            let _ = signal_hook::flag::register(signal, is_interrupted.clone());
        }
        let now = Instant::now();
        Ok(Self {
            session: None,
            opening: Some(opening),
            renderer,
            screen,
            interface: Interface::default(),
            backlog: Backlog::default(),
            input: Input::default(),
            pilot: Pilot::default(),
            order: None,
            job: None,
            is_done: false,
            options,
            governor,
            shaders,
            is_interrupted,
            frame_error: None,
            frames: 0,
            warmed_quality: None,
            last_frame: None,
            next_frame: Some(now),
            next_file_poll: now,
            last_motion: now,
        })
    }

    /// Something has changed what should be on screen.
    pub(super) fn wake(&mut self) {
        self.next_frame = Some(Instant::now());
    }

    /// Something is being moved, so frames should be quick rather than sharp.
    pub(super) fn note_motion(&mut self) {
        self.last_motion = Instant::now();
    }

    /// Takes in loads and changed files, asks for a frame if one is due, and says when to tick next.
    pub(super) fn tick(&mut self) -> Result<Instant> {
        if self.screen.gpu.is_lost() {
            self.screen.gpu.check()?;
        }
        if self.is_interrupted.load(Ordering::Relaxed) {
            return Err(Error::new("interrupted"));
        }
        if Instant::now() >= self.next_file_poll {
            self.next_file_poll = Instant::now() + FILE_POLL;
            if let Some(session) = &mut self.session
                && session.poll_files()
                    | self.shaders.as_mut().is_some_and(|it| it.poll_files(&self.screen, session))
            {
                self.wake();
            }
        }
        if self.poll_opening()?
            | self.poll_shaders()?
            | self.poll_job()
            | self.session.as_mut().is_some_and(Session::poll_load)
        {
            self.wake();
        }
        let now = Instant::now();
        let next_poll = if self.is_loading() { now + LOAD_POLL } else { self.next_file_poll };
        match self.next_frame {
            Some(due) if due > now => return Ok(due.min(next_poll)),
            Some(_) if !self.screen.is_hidden() => self.screen.request_frame(),
            _ => self.last_frame = None,
        }
        Ok(next_poll)
    }

    fn is_loading(&self) -> bool {
        self.opening.is_some()
            || self.session.as_ref().is_some_and(Session::is_loading)
            || self.compiling().is_some()
    }

    fn compiling(&self) -> Option<&Load<Renderer>> {
        self.shaders.as_ref()?.load.as_ref()
    }

    /// The scene of the command line must load. One that was dropped on the window need not.
    fn poll_opening(&mut self) -> Result<bool> {
        let outcome = self.opening.as_mut().and_then(|opening| opening.load.finish(Duration::ZERO));
        let Some((outcome, opening)) =
            outcome.and_then(|outcome| Some((outcome, self.opening.take()?)))
        else {
            return Ok(false);
        };
        match outcome.and_then(|world| self.begin_session(opening.document, world)) {
            Err(error) if self.session.is_none() => return Err(error),
            outcome => self.interface.report(outcome),
        }
        Ok(true)
    }

    fn begin_session(&mut self, document: Document, world: World) -> Result<()> {
        let suited = match self.screen.gpu.adapter.get_info().device_type {
            wgpu::DeviceType::Cpu => Quality::Low,
            wgpu::DeviceType::DiscreteGpu => Quality::High,
            _ => Quality::Medium,
        };
        let shot = self.options.shot(&world, suited)?;
        self.interface.recent = super::files::remember(document.origin());
        self.options.view = None;
        let mut session = Session::new(document, world, shot);
        self.options.switches().for_each(|(effect, is_on)| session.switch(effect, is_on));
        if self.options.show.take().is_some() {
            // A name that the frame lacks is a mistake on the command line.
            self.renderer.diagram(&session.world, &session.shot)?;
        }
        self.session = Some(session);
        self.frames = 0;
        Ok(())
    }

    /// Takes in the renderer of changed shaders. Says whether there was news of them.
    fn poll_shaders(&mut self) -> Result<bool> {
        let Some(outcome) = self.shaders.as_mut().and_then(Shaders::poll_load) else {
            return Ok(false);
        };
        if let Some(renderer) = outcome {
            self.screen.move_to(renderer.gpu().clone())?;
            (self.renderer, self.frames) = (renderer, 0);
            tell("reloaded the shaders");
            self.interface.say("Shaders reloaded");
        }
        Ok(true)
    }

    pub(super) fn frame(&mut self) -> Result<()> {
        let began = Instant::now();
        let Some(frame) = self.screen.acquire()? else {
            self.next_frame = Some(began + LOAD_POLL);
            return Ok(());
        };
        self.advance(began);
        let is_previewing = self.hover();
        let load = self.opening.as_ref().map(|opening| &opening.load);
        let load = load.or(self.session.as_ref().and_then(|session| session.load.as_ref()));
        let progress = load.and_then(Load::progress).or(self.compiling().and_then(Load::progress));
        let progress = progress.or(self.warm_up_progress());
        let shader_error = self.shaders.as_ref().and_then(|shaders| shaders.error.as_ref());
        let mut status = Status {
            governor: &mut self.governor,
            renderer: &self.renderer,
            progress,
            job: self.job.as_ref(),
            error: shader_error.or(self.frame_error.as_ref()),
        };
        let (mut actions, session) = (Vec::new(), &mut self.session);
        let overlay = self.screen.run_ui(|context| {
            actions.extend(self.interface.show(context, session.as_mut(), &mut status));
        });
        self.backlog.on_frame();
        let is_stirred = !actions.is_empty() || is_previewing;
        actions.into_iter().for_each(|action| self.act(action));
        self.session.as_mut().map(Session::poll_load);

        let is_changing = |it: &Session| it.document.is_mid_gesture() || it.flow.sought.is_some();
        if self.session.as_ref().is_some_and(is_changing) {
            self.note_motion();
        }
        let drawing = Duration::from_secs_f64(self.governor.frame_seconds().unwrap_or(0.0));
        if let Some(Session { flow, world, shot, .. }) = &mut self.session {
            // Drawing meets the same error, and reports it.
            let _ = flow.keep_pace(&mut self.renderer, world, shot, drawing);
        }
        let is_paused =
            self.session.as_ref().is_none_or(|it| it.is_paused && it.flow.sought.is_none());
        let is_settled = is_paused && self.last_motion.elapsed() >= SETTLING;
        let is_refining = self.draw(&frame.texture, is_settled);
        self.screen.present(frame, &overlay, self.session.is_some() && self.frame_error.is_none());
        self.screen.set_title(self.title());
        let is_stirred = is_stirred | self.take_reading();
        let is_warming = self.warm_up();

        let rest =
            if !is_paused || is_refining || is_warming || is_stirred || self.pilot.is_flying() {
                Duration::ZERO
            } else if !is_settled || self.is_loading() {
                overlay.lifetime.min(SETTLING)
            } else {
                overlay.lifetime
            };
        self.next_frame = Instant::now().checked_add(rest);
        self.last_frame = rest.is_zero().then_some(began);
        Ok(())
    }

    /// Moves the camera and the clock on to `now`.
    fn advance(&mut self, now: Instant) {
        let Some(session) = &mut self.session else { return };
        let seconds = self.last_frame.map_or(1.0 / 60.0, |last| (now - last).as_secs_f64());
        let seconds = seconds.min(LONGEST_STEP_SECONDS);
        let from = session.shot.camera.position;
        if self.pilot.is_flying() {
            (self.last_motion, session.shot.aim) = (now, Aim::Steered);
            self.pilot.fly(
                &mut session.shot.camera,
                &session.world.at(session.shot.time),
                seconds,
                self.input.is_shifted(),
            );
        }
        session.advance(seconds, from);
    }

    /// Draws the scene, and says whether a settled picture has more samples to come.
    fn draw(&mut self, target: &wgpu::Texture, is_settled: bool) -> bool {
        let Some(Session { world, shot, .. }) = &mut self.session else { return false };
        shot.size = (target.width(), target.height()).into();
        shot.resolution = if is_settled { 1.0 } else { self.governor.resolution() };
        // Timestamps slow a software adapter, which never waits for the display.
        let is_timed = self.interface.wants_pass_times() || !self.screen.gpu.is_software();
        self.renderer.time_passes(is_timed);

        let began = Instant::now();
        let mut draw = |shot: &mut Shot| match is_settled {
            true => self.renderer.refine(world, &shot.settled(), target),
            false => self
                .renderer
                .draw(world, shot, target)
                .map(|camera| shot.camera = camera)
                .map(|()| false),
        };
        let mut outcome = draw(shot);
        // The texture on show goes when its effect is turned off.
        if outcome.is_err() && shot.show.take().is_some() {
            outcome = draw(shot);
        }
        let is_refining = outcome == Ok(true);
        let error = outcome.and_then(|_| Ok(self.screen.gpu.wait()?)).err();
        let waited = began.elapsed().as_secs_f64();
        let pass_times = self.renderer.pass_times();
        if !is_settled && self.frames > Renderer::WARM_UP_STEPS && self.compiling().is_none() {
            self.governor.record(frame_cost(waited, &pass_times));
        }
        self.interface.hear_pass_times(pass_times);
        if error != self.frame_error {
            error.iter().for_each(tell_error);
            self.frame_error = error;
            self.wake();
        }
        is_refining
    }

    /// Compiles one hotkey's pipelines after each early frame, so that the picture comes first and
    /// nothing compiles in flight. Says whether it did.
    fn warm_up(&mut self) -> bool {
        let Some(Session { world, shot, .. }) = &self.session else { return false };
        if self.warmed_quality.replace(shot.quality) != Some(shot.quality) {
            self.frames = 0;
        }
        let step = self.frames;
        self.frames += 1;
        if step < Renderer::WARM_UP_STEPS {
            let outcome = self.renderer.warm_up(world, shot, self.screen.format(), step);
            outcome.unwrap_or_else(|error| tell_error(&error));
        }
        step < Renderer::WARM_UP_STEPS
    }

    fn warm_up_progress(&self) -> Option<String> {
        let (step, steps) = (self.frames + 1, Renderer::WARM_UP_STEPS);
        (self.session.is_some() && step <= steps)
            .then(|| format!("preparing effects… {step} of {steps}"))
    }

    fn title(&self) -> String {
        let Some(Session { document, .. }) = &self.session else { return "eyewall".to_owned() };
        let mark = if document.is_edited() { " (edited)" } else { "" };
        format!("eyewall - {}{mark}", document.origin().name())
    }
}
