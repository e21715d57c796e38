//! Follows the folder of `--shaders`, and makes a new renderer each time that it changes.
//!
//! That happens on another thread and on a device of its own: a driver may compile in the queue,
//! which would hold up the window's frames.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::load::Load;
use super::screen::Screen;
use super::session::{Session, tell_error};
use super::watch::Watch;
use crate::diagnostic::Error;
use crate::renderer::Renderer;

pub(super) struct Shaders {
    folder: PathBuf,
    watch: Watch,
    /// Whether the folder has changed since `load` began.
    is_stale: bool,
    pub load: Option<Load<Renderer>>,
    /// Why the picture is not from the shaders as they now stand.
    pub error: Option<Error>,
}

impl Shaders {
    pub(super) fn watch(folder: &Path) -> Self {
        let watch = Watch::folder(folder);
        Self { folder: folder.to_owned(), watch, is_stale: false, load: None, error: None }
    }

    /// Says whether it has begun to compile them.
    pub(super) fn poll_files(&mut self, screen: &Screen, session: &Session) -> bool {
        if self.watch.poll() {
            // A new file may have been imported.
            (self.watch, self.is_stale) = (Watch::folder(&self.folder), true);
        }
        if self.load.is_some() || !std::mem::take(&mut self.is_stale) {
            return false;
        }
        let (gpu, format, folder) = (screen.another_gpu(), screen.format(), self.folder.clone());
        let (world, shot) = (session.world.clone(), session.shot.clone());
        self.load = Some(Load::of("compiling shaders", move |_| {
            let mut renderer = Renderer::on(gpu?);
            renderer.load_shaders(&world.scene.inputs().on_disk(folder))?;
            // The first step draws the shot as it is.
            renderer.warm_up(&world, &shot, format, 0)?;
            Ok(renderer)
        }));
        true
    }

    /// Once compiling has ended: the new renderer, if it has drawn a frame.
    pub(super) fn poll_load(&mut self) -> Option<Option<Renderer>> {
        let outcome = self.load.as_mut()?.finish(Duration::ZERO)?;
        self.load = None;
        self.error = outcome.as_ref().err().inspect(|error| tell_error(error)).cloned();
        Some(outcome.ok())
    }
}
