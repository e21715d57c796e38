//! The viewer's state, and the tick that takes in loads and changed files between frames.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;
use winit::event_loop::ActiveEventLoop;

use super::dynamic_resolution::DynamicResolution;
use super::event_queue::EventQueue;
use super::fly_camera::FlyCamera;
use super::frame_loop::Pace;
use super::input::Input;
use super::job::{Job, JobRequest};
use super::load::Load;
use super::screen::Screen;
use super::screenshot::Screenshots;
use super::session::{Session, tell_error};
use super::shaders::Shaders;
use super::ui::Interface;
use crate::diagnostic::{Error, Result, tell};
use crate::options::Options;
use crate::quality::Quality;
use crate::renderer::Renderer;
use crate::scene::{Document, Origin, Scene, Source};
use crate::world::World;

const FILE_POLL: Duration = Duration::from_millis(200);
pub(super) const LOAD_POLL: Duration = Duration::from_millis(20);
/// While the GPU has as many frames as it may.
const GPU_POLL: Duration = Duration::from_millis(1);

/// A scene whose first world is on its way.
pub(super) struct Opening {
    document: Document,
    pub load: Load,
}

impl Opening {
    pub(super) fn start(document: Document) -> Self {
        Self { load: Load::start(document.scene(), None), document }
    }

    pub(super) fn wait(mut self) -> Result<()> {
        self.load.finish(Duration::MAX).transpose().map(drop)
    }
}

/// A bare result file plays in about a minute, since at its own pace a flood seems to stand still.
fn paced(document: Document, mut world: World) -> Result<(Document, World)> {
    const SECONDS: f64 = 60.0;
    let mut source = Source::clone(&document.scene().source);
    let is_unset =
        matches!(source.origin, Origin::Heightmap(_)) && !source.is_overridden("flow.speed");
    let Some(flow) = world.scene.keys.flow.as_mut().filter(|it| is_unset && it.results.is_some())
    else {
        return Ok((document, world));
    };
    flow.speed = (flow.duration / SECONDS).round().clamp(1.0, 1e6);
    source.set("flow.speed", &flow.speed.to_string());
    Ok((Document::new(Scene::from_source(source)?)?, world))
}

pub(super) struct App {
    pub session: Option<Session>,
    pub opening: Option<Opening>,
    pub renderer: Renderer,
    pub screen: Screen,
    pub interface: Interface,
    pub event_queue: EventQueue,
    pub input: Input,
    pub fly_camera: FlyCamera,
    /// What the next job is to make.
    pub order: Option<JobRequest>,
    pub job: Option<Job>,
    pub screenshots: Screenshots,
    /// A renderer that has parsed every shader, so that no frame has to. The first scene waits for it.
    parsing: Option<Load<Renderer>>,
    pub is_done: bool,
    options: Options,
    pub resolution: DynamicResolution,
    pub shaders: Option<Shaders>,
    /// Set by Ctrl+C, SIGTERM or SIGHUP.
    is_interrupted: Arc<AtomicBool>,
    pub frame_error: Option<Error>,
    pub pace: Pace,
    pub next_frame: Option<Instant>,
    next_file_poll: Instant,
    /// When the camera, a slider or the window's edge was last being moved.
    pub last_motion: Instant,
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
            renderer.load_shaders(&opening.document.scene().inputs().on_disk(folder))?;
        }
        // A folder's are parsed as they are read, and a browser has no other thread.
        let parsing = (options.shaders.is_none() && !super::platform::IN_BROWSER).then(|| {
            let gpu = screen.gpu.clone();
            Load::of("reading the shaders", |_| {
                Renderer::on(gpu).with_bake_cache().with_parsed_shaders()
            })
        });
        let mut resolution = DynamicResolution::new(screen.gpu.is_software());
        resolution.is_on = options.quality != Some(Quality::Reference);
        let now = Instant::now();
        Ok(Self {
            session: None,
            opening: Some(opening),
            renderer: renderer.for_window(),
            screen,
            interface: Interface::default(),
            event_queue: EventQueue::default(),
            input: Input::default(),
            fly_camera: FlyCamera::default(),
            order: None,
            job: None,
            screenshots: Screenshots::default(),
            parsing,
            is_done: false,
            options,
            resolution,
            shaders,
            is_interrupted: super::platform::interruption(),
            frame_error: None,
            pace: Pace::default(),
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
        self.poll_gpu()?;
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
            | self.screenshots.poll().map(|outcome| self.tell_saved(outcome)).is_some()
            | self.session.as_mut().is_some_and(Session::poll_load)
        {
            self.wake();
        }
        let now = Instant::now();
        let next_poll = if self.is_loading() { now + LOAD_POLL } else { self.next_file_poll };
        match self.next_frame {
            Some(due) if due > now => return Ok(due.min(next_poll)),
            Some(_) if self.screen.is_behind() => return Ok(now + GPU_POLL),
            Some(_) if !self.screen.is_hidden() => self.screen.request_frame(),
            _ => self.pace.last_frame = None,
        }
        Ok(next_poll)
    }

    /// Only a lost device ends the viewer.
    pub(super) fn poll_gpu(&mut self) -> Result<()> {
        match self.renderer.poll() {
            Err(error) if self.screen.gpu.is_lost() => return Err(error),
            Err(error) => self.set_frame_error(Some(error)),
            Ok(()) => {}
        }
        Ok(())
    }

    pub(super) fn set_frame_error(&mut self, error: Option<Error>) {
        if error != self.frame_error {
            error.iter().for_each(tell_error);
            self.frame_error = error;
            self.wake();
        }
    }

    pub(super) fn is_loading(&self) -> bool {
        self.opening.is_some()
            || self.session.as_ref().is_some_and(Session::is_loading)
            || self.screenshots.is_busy()
            || self.reloading().is_some()
    }

    pub(super) fn reloading(&self) -> Option<&Load<Renderer>> {
        self.shaders.as_ref()?.load.as_ref()
    }

    /// The scene of the command line must load. One that was dropped on the window need not.
    fn poll_opening(&mut self) -> Result<bool> {
        if let Some(parsing) = &mut self.parsing {
            let Some(renderer) = parsing.finish(Duration::ZERO) else { return Ok(false) };
            (self.renderer, self.parsing) = (renderer?.for_window(), None);
        }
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
        let (document, world) = paced(document, world)?;
        let suited = match self.screen.gpu.adapter.get_info().device_type {
            wgpu::DeviceType::Cpu => Quality::Low,
            wgpu::DeviceType::DiscreteGpu => Quality::High,
            _ => Quality::Medium,
        };
        let shot = self.options.shot(&world, suited)?;
        self.interface.recent = super::files::remember(document.origin());
        (self.options.view, self.options.time) = (None, 0.0);
        let mut session = Session::new(document, world, shot);
        self.options.switches().for_each(|(effect, is_on)| session.switch(effect, is_on));
        if self.options.show.take().is_some() {
            // A name that the frame lacks is a mistake on the command line.
            self.renderer.diagram(&session.world, &session.shot)?;
        }
        self.session = Some(session);
        self.interface.forget_failure();
        self.pace = Pace::default();
        Ok(())
    }

    /// Takes in the renderer of changed shaders. Says whether there was news of them.
    fn poll_shaders(&mut self) -> Result<bool> {
        let Some(outcome) = self.shaders.as_mut().and_then(Shaders::poll_load) else {
            return Ok(false);
        };
        if let Some(renderer) = outcome {
            self.screen.move_to(renderer.gpu().clone())?;
            (self.renderer, self.pace.warm_up) = (renderer.for_window(), None);
            self.screenshots.start_again();
            tell("reloaded the shaders");
            self.interface.say("Shaders reloaded");
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_result_file_plays_in_a_minute_and_is_not_edited() {
        let scene =
            Scene::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/results/french.slf")).unwrap();
        let world = World::survey_only(&scene).unwrap();
        let (document, world) = paced(Document::new(scene).unwrap(), world).unwrap();
        assert_eq!((world.scene.end(), document.is_edited()), (Some(60.0), false));
        assert_eq!(document.scene().keys.flow.as_ref().unwrap().speed, 20.0);
    }
}
