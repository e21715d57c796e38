//! Video, by piping raw frames into the user's ffmpeg.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use glam::UVec2;
use image::RgbaImage;
use tempfile::TempDir;

use crate::diagnostic::{Error, Result};

pub(super) const EXTENSIONS: [&str; 4] = ["mp4", "mov", "mkv", "webm"];

/// Players expect even sides and BT.709 colour, which is not what ffmpeg assumes.
const FILTER: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p";

/// A running ffmpeg. The video is made in a hidden folder beside `path` and moved there when whole.
pub(super) struct Encoder {
    ffmpeg: Child,
    path: PathBuf,
    folder: TempDir,
    /// A name of our own, since ffmpeg finds options and protocols in some of the user's.
    draft_name: PathBuf,
}

impl Encoder {
    pub(super) fn start(path: &Path, size: UVec2, fps: f64) -> Result<Self> {
        let parent = Path::new(".").join(path.parent().unwrap_or(path));
        let folder = std::fs::create_dir_all(&parent)
            .and_then(|()| TempDir::with_prefix_in(".eyewall-", &parent))
            .map_err(|cause| Error::file("write", path, cause.kind()))?;
        let draft_name = Path::new("clip").with_extension(path.extension().unwrap_or_default());
        let ffmpeg = Command::new("ffmpeg")
            .args(["-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgba"])
            .args(["-video_size", &format!("{}x{}", size.x, size.y)])
            .args(["-framerate", &fps.to_string(), "-i", "-", "-vf", FILTER])
            .args(["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"])
            // Rain and foam turn to mush at the default of 23.
            .args(["-crf", "17"])
            .arg(&draft_name)
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()
            .map_err(|cause| match cause.kind() {
                ErrorKind::NotFound => Error::new(
                    "video needs ffmpeg, which is not on the PATH; install it \
                     (on Debian or Ubuntu, apt install ffmpeg), or write frames with -o DIR/",
                ),
                _ => Error::new(format!("cannot start ffmpeg: {cause}")),
            })?;
        Ok(Self { ffmpeg, path: path.to_owned(), folder, draft_name })
    }

    pub(super) fn add(&mut self, frame: &RgbaImage) -> Result<()> {
        match self.ffmpeg.stdin.as_mut().map(|pipe| pipe.write_all(frame)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.failure()),
        }
    }

    pub(super) fn finish(mut self) -> Result<()> {
        // Waiting closes the pipe, which is what ends the video.
        if !self.ffmpeg.wait().is_ok_and(|status| status.success()) {
            return Err(self.failure());
        }
        std::fs::rename(self.folder.path().join(&self.draft_name), &self.path)
            .map_err(|cause| Error::file("write", &self.path, cause))
    }

    fn failure(&self) -> Error {
        Error::file(
            "write",
            &self.path,
            "ffmpeg failed, as it says above; -o DIR/ writes frames without it",
        )
    }
}

impl Drop for Encoder {
    /// An unfinished video is abandoned before its folder goes.
    fn drop(&mut self) {
        let _ = self.ffmpeg.kill();
        let _ = self.ffmpeg.wait();
    }
}
