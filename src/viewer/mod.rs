//! The window: flying, hotkeys, the panel, and reloading what changes on disk.
//!
//! `session` holds the open scene, `screen` the window, and `frame_loop` joins them once a frame.
//! `platform` has what differs in a browser.

mod actions;
mod app;
mod curves;
mod dynamic_resolution;
mod event_queue;
mod events;
mod files;
mod flow_tool;
mod fly_camera;
mod frame_loop;
mod history;
mod input;
mod job;
mod keyframes;
mod keys;
mod load;
mod orbit;
mod panes;
mod platform;
mod pointer;
mod screen;
mod screenshot;
mod session;
mod shaders;
mod simulate;
mod tools;
mod touch;
mod ui;
mod watch;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::diagnostic::{Error, Result};
use crate::options::Options;
use crate::scene::{Document, Scene};
use app::{App, Opening};

const NO_DISPLAY: &str = "cannot open a window. With no display, draw the scene to a file: \
    eyewall render SCENE -o picture.png";

/// Shows a scene until the user quits.
pub(crate) fn run(scene: Scene, options: Options) -> Result<()> {
    let opening = Opening::start(Document::new(scene)?);
    let mut builder = EventLoop::builder();
    // The menu's Quit ends the process without asking. With no menu, Cmd+Q arrives as a key.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = match builder.build() {
        Ok(event_loop) => event_loop,
        // A fault in the scene comes first, as it would with a display.
        Err(cause) => {
            return opening.wait().and(Err(Error::new(format!("{NO_DISPLAY}\n({cause})"))));
        }
    };
    platform::run(
        event_loop,
        Handler { launch: Some((opening, options)), app: None, outcome: Ok(()) },
    )
}

struct Handler {
    /// Waits here until the event loop allows a window.
    launch: Option<(Opening, Options)>,
    app: Option<App>,
    outcome: Result<()>,
}

impl Handler {
    fn carry_on(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() || self.app.as_ref().is_some_and(|app| app.is_done) {
            (self.app, self.outcome) = (None, outcome);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((opening, options)) = self.launch.take() else { return };
        let outcome = App::new(event_loop, opening, options).map(|app| self.app = Some(app));
        self.carry_on(event_loop, outcome);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(app) = &mut self.app else { return };
        let mut outcome = Ok(());
        match event {
            WindowEvent::RedrawRequested => outcome = app.frame().map(|()| app.catch_up()),
            event => app.on_event(event),
        }
        self.carry_on(event_loop, outcome);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(app) = &mut self.app else { return };
        let outcome =
            app.tick().map(|next| event_loop.set_control_flow(ControlFlow::WaitUntil(next)));
        self.carry_on(event_loop, outcome);
    }

    /// From the Dock or at logout, macOS ends the process as soon as this returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app = None;
    }
}
