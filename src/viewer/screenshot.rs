//! F12. The window settles on the picture of that moment over its next frames, which is then read
//! back and written by another thread.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use image::RgbaImage;
use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};

use super::load::Load;
use crate::diagnostic::{Error, Result};
use crate::graph::Readback;
use crate::offline::save_png;
use crate::output::unused_path;
use crate::renderer::Renderer;
use crate::shot::Shot;
use crate::world::World;

/// What a frame gives a flow that has moved on to come back.
const SEEKING: Duration = Duration::from_millis(100);

/// In the order in which they were asked for, which is that of their names.
#[derive(Default)]
pub(super) struct Screenshots {
    wanted: VecDeque<(World, Shot)>,
    /// Of the first of those, with the texture that it is from.
    copy: Option<(Readback<[u8; 4]>, wgpu::Texture)>,
    writing: Option<Load<PathBuf>>,
}

fn save(picture: RgbaImage) -> Result<PathBuf> {
    let path = unused_path(Path::new("eyewall.png"));
    save_png(picture, &path).map(|()| path)
}

impl Screenshots {
    pub(super) fn ask(&mut self, world: &World, shot: &Shot) {
        self.wanted.push_back((world.clone(), Shot { probe: None, ..shot.settled() }));
    }

    pub(super) fn is_busy(&self) -> bool {
        !self.wanted.is_empty() || self.writing.is_some()
    }

    /// For when the device that was to make a copy is given up.
    pub(super) fn start_again(&mut self) {
        self.copy = None;
    }

    /// Takes the place of a frame's drawing, if it says so.
    pub(super) fn draw(&mut self, renderer: &mut Renderer, target: &wgpu::Texture) -> Result<bool> {
        let Some((world, shot)) = self.wanted.front_mut().filter(|_| self.copy.is_none()) else {
            return Ok(false);
        };
        shot.size = (target.width(), target.height()).into();
        let mut refine = || {
            if renderer.seek(world, shot, SEEKING)? < shot.time
                || renderer.refine(world, shot, target)?
            {
                return Ok(None);
            }
            if ![Rgba8Unorm, Bgra8Unorm].contains(&target.format().remove_srgb_suffix()) {
                return Err(Error::new(
                    "this display's pictures cannot be saved; use Still, in the File tab",
                ));
            }
            Ok(Some((renderer.read_later(target)?, target.clone())))
        };
        self.copy = refine().inspect_err(|_| drop(self.wanted.pop_front()))?;
        Ok(true)
    }

    /// A file that has been written, or why it was not.
    pub(super) fn poll(&mut self) -> Option<Result<PathBuf>> {
        let is_free = self.writing.is_none();
        if let Some((copy, texture)) = self.copy.take_if(|(copy, _)| is_free && copy.has_arrived())
        {
            self.wanted.pop_front();
            let (width, height) = (texture.width(), texture.height());
            let is_reversed = texture.format().remove_srgb_suffix() == Bgra8Unorm;
            self.writing = Some(Load::of("saving a picture", move |_| {
                let texels = copy.get().unwrap_or_default();
                save(RgbaImage::from_fn(width, height, |x, y| {
                    let [r, g, b, a] = texels[(y * width + x) as usize];
                    if is_reversed { [b, g, r, a] } else { [r, g, b, a] }.into()
                }))
            }));
        }
        let outcome = self.writing.as_mut()?.finish(Duration::ZERO)?;
        self.writing = None;
        Some(outcome)
    }

    /// Waits for them all, since the window is closing.
    pub(super) fn finish(&mut self, renderer: &mut Renderer) -> Vec<Result<PathBuf>> {
        let written = self.writing.take().and_then(|mut load| load.finish(Duration::MAX));
        let others = self
            .wanted
            .drain(..)
            .map(|(world, shot)| renderer.render(&world, &shot).and_then(save));
        written.into_iter().chain(others).collect()
    }
}
