//! The viewer in a canvas. The page around it, in the folder `web`, fetches files and has the
//! visitor's controls.

mod messages;
mod page;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes, WindowId};

use crate::diagnostic::{Error, Result};
use crate::gpu::Gpu;
use crate::inputs::{Inputs, Memory};
use crate::scene::{Scene, Source};
use crate::viewer::Handler;
use crate::viewer::app::App;
use crate::viewer::keys::Action;
use messages::State;
use page::{SHARED, page};

/// Returns at once, and the browser calls the handler from then on.
pub(in crate::viewer) fn run(event_loop: EventLoop<()>, viewer: Handler) -> Result<()> {
    SHARED.with_borrow_mut(|it| it.waker = Some(event_loop.create_proxy()));
    event_loop.spawn_app(PageHandler { viewer, told: None });
    Ok(())
}

/// The page's style sheet gives it its size.
pub(in crate::viewer) fn window(_: &ActiveEventLoop, _: Option<UVec2>) -> WindowAttributes {
    Window::default_attributes().with_canvas(Some(page().canvas())).with_active(false)
}

pub(in crate::viewer) fn gpu(_: &wgpu::Instance, _: &wgpu::Surface) -> Result<Gpu> {
    SHARED.with_borrow_mut(|it| it.gpu.take()).ok_or_else(|| Error::new("a page has one device"))
}

pub(in crate::viewer) fn interruption() -> Arc<AtomicBool> {
    Arc::default()
}

/// One of the files that the page last handed over, or a built-in scene.
pub(in crate::viewer) fn open(path: &Path) -> Result<Scene> {
    let none = || Inputs::new(Memory::from_iter::<[(&str, &[u8]); 0]>([]));
    let files = SHARED.with_borrow(|it| it.files.clone()).unwrap_or_else(none);
    Scene::from_source(Source::open_in(files, path)?)
}

/// It runs on the page's one thread, after the built-in models have been fetched if it needs them.
pub(in crate::viewer) fn spawn(needs_models: bool, work: impl FnOnce(Result<()>) + 'static) {
    wasm_bindgen_futures::spawn_local(async move {
        work(if needs_models { page::fetch_models().await } else { Ok(()) });
    });
}

/// Says whether it has carried the action out, in the viewer's place.
pub(in crate::viewer) fn act(app: &mut App, action: &Action) -> bool {
    match action {
        Action::FullScreen => page().toggle_full_screen(),
        Action::Browse => page().browse(),
        Action::Screenshot => page().save_picture(),
        Action::Save | Action::SaveWithCamera => save(app, *action == Action::SaveWithCamera),
        Action::Make(_) => app.interface.say("That needs eyewall on the desktop"),
        Action::BrowseFor(_) | Action::Give(..) => {
            app.interface
                .say("To add a file, drop it here together with a scene file that names it");
        }
        Action::Quit => {}
        Action::Panel => {
            // Its tools offer them.
            spawn(true, drop);
            return false;
        }
        _ => return false,
    }
    true
}

/// The scene's text becomes a download.
fn save(app: &mut App, with_camera: bool) {
    let Some(session) = &mut app.session else { return };
    if with_camera {
        app.interface.report(session.adopt_camera());
    }
    page().save_scene(&session.document.scene().source.text);
    app.act(Action::Discard);
}

/// Passes messages between the viewer and the page.
struct PageHandler {
    viewer: Handler,
    told: Option<State>,
}

impl ApplicationHandler for PageHandler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.viewer.resumed(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.viewer.window_event(event_loop, id, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.viewer.about_to_wait(event_loop);
        while let Some(app) = self.viewer.app.as_mut().filter(|app| app.session.is_some())
            && let Some(command) = SHARED.with_borrow_mut(|it| it.commands.pop_front())
        {
            command.apply(app);
            self.viewer.about_to_wait(event_loop);
        }
        let state = self.viewer.app.as_ref().and_then(State::of);
        if state != self.told {
            state.iter().for_each(|state| page().update(&state.json()));
            self.told = state;
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Err(error) = &self.viewer.outcome {
            page().fail(&error.to_string());
        }
    }
}
