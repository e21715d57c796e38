//! Rendering with no window: stills, numbered frames, video and timings.
//!
//! A frame depends only on its number, so any range of a clip gives the same bytes as the whole.

mod bench;
mod flood;
mod frames;
mod layers;
mod simulate;
mod site;
mod video;

use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::path::Path;

use image::{DynamicImage, RgbaImage};
use indicatif::{ProgressBar, ProgressStyle};

pub(crate) use site::export_site;
#[cfg(feature = "window")]
pub(crate) use video::has_ffmpeg;
pub(crate) use {bench::bench, bench::table as bench_table, flood::flood_at, simulate::simulate};

use crate::diagnostic::{Result, tell};
use crate::export::EngineFolder;
use crate::output::{self, write_whole};
use crate::renderer::Renderer;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::world::World;
use frames::FrameFolder;

/// Hears how many of how many steps are done. An error from it stops the work.
pub(crate) type Progress<'a> = &'a mut dyn FnMut(u64, u64) -> Result<()>;

/// A world over time.
pub(crate) struct Clip<'a> {
    pub world: &'a World,
    /// Frame 0.
    pub start: Shot,
    pub fps: f64,
}

impl Clip<'_> {
    fn render(&self, renderer: &mut Renderer, frame: u32) -> Result<RgbaImage> {
        let seconds = f64::from(frame) / self.fps;
        renderer.render(self.world, &self.start.clone().at_time(self.start.time + seconds))
    }
}

/// What `render` writes.
pub(crate) enum Target {
    Png,
    Exr,
    Folder { frames: Range<u32>, resume: bool },
    Video { frames: Range<u32> },
}

impl Target {
    /// Whether a name is a folder's or a video's.
    pub(crate) fn is_clip(path: &Path) -> bool {
        is_folder(path) || video::EXTENSIONS.contains(&&*extension(path))
    }

    /// Judges by the output's name. The error says what to give instead.
    pub(crate) fn choose(
        path: &Path,
        frames: Option<Range<u32>>,
        resume: bool,
    ) -> Result<Self, String> {
        let extension = extension(path);
        let is_video = video::EXTENSIONS.contains(&&*extension);
        match (frames, &*extension) {
            (None, "png") => Ok(Self::Png),
            (None, "exr") => Ok(Self::Exr),
            (None, _) if Self::is_clip(path) => {
                Err("a video or a folder of frames needs --frames A..B, or a [flow] or a [[track]] that ends after --time".to_owned())
            }
            (None, _) => Err("a still is written as .png or .exr".to_owned()),
            (Some(frames), "") => Ok(Self::Folder { frames, resume }),
            (Some(_), _) if is_video && resume => {
                Err("only a folder of frames can be resumed; give -o DIR/".to_owned())
            }
            (Some(frames), _) if is_video => Ok(Self::Video { frames }),
            (Some(_), _) => Err(format!(
                "--frames writes a folder (end its name with /) or a video (.{})",
                video::EXTENSIONS.join(", .")
            )),
        }
    }

    pub(crate) fn write(
        self,
        renderer: &mut Renderer,
        clip: &Clip,
        path: &Path,
        progress: Progress,
    ) -> Result<()> {
        let inputs = clip.world.scene.inputs();
        if !matches!(self, Self::Folder { .. }) {
            output::check(path, inputs)?;
        }
        match self {
            Self::Png => {
                progress(0, 1)?;
                let picture = clip.render(renderer, 0)?;
                progress(0, 1)?;
                write_whole(path, inputs, |file| write_png(file, picture, None))
            }
            Self::Exr => {
                layers::save_exr(renderer.render_layers(clip.world, &clip.start)?, path, inputs)
            }
            Self::Folder { frames, resume } => {
                let folder = FrameFolder::open(path, clip, &frames, resume)?;
                each_frame(frames, progress, |frame| {
                    if resume && folder.has(frame) {
                        return Ok(());
                    }
                    folder.add(frame, clip.render(renderer, frame)?)
                })
            }
            Self::Video { frames } => {
                let mut encoder = video::Encoder::start(path, inputs, clip.start.size, clip.fps)?;
                each_frame(frames, progress, |frame| encoder.add(&clip.render(renderer, frame)?))?;
                encoder.finish()
            }
        }
    }
}

pub(crate) fn is_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator) || path.is_dir()
}

/// In lower case. A folder has none.
fn extension(path: &Path) -> String {
    path.extension()
        .filter(|_| !is_folder(path))
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// From frame 0, at `start`, to the first that shows the end of the flow and of every track.
pub(crate) fn frames_to_end(scene: &Scene, start: f64, fps: f64) -> Option<Range<u32>> {
    let seconds = scene.end().map(|end| end - start).filter(|it| *it >= 0.0)?;
    Some(0..((seconds * fps - 1e-6).ceil() as u32).saturating_add(1))
}

/// To a path that is not in use.
#[cfg(feature = "window")]
pub(crate) fn save_png(picture: RgbaImage, path: &Path) -> Result<()> {
    write_whole(path, &Default::default(), |file| write_png(file, picture, None))
}

/// With a `note`, which is a keyword and its text.
fn write_png(
    file: &mut dyn Write,
    picture: RgbaImage,
    note: Option<(&str, &str)>,
) -> io::Result<()> {
    let picture = DynamicImage::from(picture).into_rgb8();
    let mut encoder = png::Encoder::new(file, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    if let Some((keyword, text)) = note {
        encoder.add_text_chunk(keyword.to_owned(), text.to_owned())?;
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture)?;
    Ok(writer.finish()?)
}

fn each_frame(
    frames: Range<u32>,
    progress: Progress,
    mut render: impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    let count = frames.len() as u64;
    progress(0, count)?;
    (1..)
        .zip(frames)
        .try_for_each(|(done, frame)| render(frame).and_then(|()| progress(done, count)))
}

/// A terminal gets a bar, and a log gets a line for each tenth.
pub(crate) fn progress_bar() -> impl FnMut(u64, u64) -> Result<()> {
    let style = ProgressStyle::with_template("{wide_bar} frame {pos}/{len}, {eta} left");
    let bar = ProgressBar::no_length().with_style(style.unwrap_or(ProgressStyle::default_bar()));
    move |done, count| {
        bar.set_length(count);
        bar.set_position(done);
        let is_due = done > 0 && (done.is_multiple_of(count.div_ceil(10)) || done == count);
        if is_due && !std::io::stderr().is_terminal() {
            tell(format_args!("frame {done}/{count}"));
        }
        Ok(())
    }
}

/// Writes the folder for an engine, of a shot's moment and with its camera.
pub(crate) fn export(
    world: &World,
    shot: &Shot,
    path: &Path,
    max_error: Option<f32>,
    progress: Progress,
) -> Result<()> {
    const STEPS: u64 = 10;
    // A lake on a track is meshed for its highest level, and so is filled again for this one.
    let held = (!world.scene.timeline.is_empty())
        .then(|| World::reload(&world.scene.held_at(shot.time), Some(world), &|_| ()));
    let held = held.transpose()?;
    let folder = EngineFolder::begin(held.as_ref().unwrap_or(world), path)?;
    let mut done = 0;
    let mut step = || {
        done += 1;
        progress(done, STEPS)
    };
    step()?;
    let scenery = Renderer::new()?.scenery(world, shot, folder.size, folder.extent)?;
    folder.write(&scenery, shot.time, max_error, step)
}
