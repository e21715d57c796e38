//! Video, by piping raw frames into the user's ffmpeg.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use glam::UVec2;
use image::RgbaImage;

use crate::diagnostic::{Error, Result, tell};
use crate::inputs::Inputs;
use crate::output::Draft;

pub(super) const EXTENSIONS: [&str; 4] = ["mp4", "mov", "mkv", "webm"];

/// For encoders that cannot hold a quality. Rain and foam need several times what a film does.
const BITS_PER_PIXEL: f64 = 0.6;

/// An encoder, with the options that keep rain and foam crisp; none if it has only a bit rate.
type Codec = (&'static str, Option<&'static str>);

/// Best first. Builds of ffmpeg without GPL code have no libx264.
const H264: &[Codec] = &[
    ("libx264", Some("-crf 17")),
    ("libopenh264", None),
    ("h264_videotoolbox", None),
    ("h264_mf", None),
    ("mpeg4", Some("-qmin 1 -q:v 1")),
];
const WEBM: &[Codec] = &[("libvpx-vp9", Some("-crf 17 -b:v 0")), ("libvpx", None)];

/// A running ffmpeg, and the draft that it writes.
pub(super) struct Encoder {
    ffmpeg: Ffmpeg,
    draft: Draft,
    path: PathBuf,
}

impl Encoder {
    pub(super) fn start(path: &Path, inputs: &Inputs, size: UVec2, fps: f64) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (format, codecs) = match extension.as_str() {
            "mkv" => ("matroska", H264),
            "webm" => ("webm", WEBM),
            other => (other, H264),
        };
        let draft = Draft::new(path, inputs)?;
        let start = |codec, format, file| {
            Ffmpeg::start(
                command(size, fps, codec).args(["-f", format, file]).current_dir(draft.folder()),
            )
        };
        // One that ffmpeg lists may still lack its library or refuse the size, so each is tried.
        let black = RgbaImage::new(size.x, size.y);
        let mut complaints = Vec::new();
        for &codec in codecs {
            let mut trial = start(codec, "null", "-")?;
            let _ = trial.add(&black);
            match trial.finish() {
                Err(complaint) => complaints.push(format!("\n  with {}: {complaint}", codec.0)),
                Ok(()) => {
                    if codec != codecs[0] {
                        tell(fallback_warning(codecs[0].0, codec.0));
                    }
                    let ffmpeg = start(codec, format, Draft::NAME)?;
                    return Ok(Self { ffmpeg, draft, path: path.to_owned() });
                }
            }
        }
        Err(failure(path, &complaints.concat()))
    }

    pub(super) fn add(&mut self, frame: &RgbaImage) -> Result<()> {
        self.ffmpeg.add(frame).map_err(|cause| {
            failure(&self.path, &self.ffmpeg.finish().err().unwrap_or(cause.to_string()))
        })
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.ffmpeg.finish().map_err(|complaint| failure(&self.path, &complaint))?;
        self.draft.finish()
    }
}

fn fallback_warning(best: &str, used: &str) -> String {
    let drawback = if used == "mpeg4" { ", which browsers do not play" } else { "" };
    format!(
        "warning: this ffmpeg cannot encode with {best}, so the video is larger and made with \
         {used}{drawback}"
    )
}

fn failure(path: &Path, complaint: &str) -> Error {
    let cause = format!("ffmpeg failed; -o DIR/ writes frames without it. It said: {complaint}");
    Error::file("write", path, cause)
}

/// All of ffmpeg's command but its output.
fn command(size: UVec2, fps: f64, (encoder, quality): Codec) -> Command {
    // Players need even sides, so an odd one has its last line repeated.
    let (odd, even) = (size % 2, size + size % 2);
    let padding = match odd {
        UVec2::ZERO => String::new(),
        UVec2 { x, y } => format!(
            "format=gbrp,pad={}:{},fillborders=right={x}:bottom={y}:mode=smear,",
            even.x, even.y
        ),
    };
    // They also expect BT.709. Newer ffmpegs take its tags from the filter, and older from options.
    let filter = format!(
        "{padding}scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
         setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709"
    );
    let bit_rate = (f64::from(size.element_product()) * fps * BITS_PER_PIXEL).clamp(1e5, 2e8);
    let mut command = Command::new("ffmpeg");
    command
        .args(["-loglevel", "level+error", "-xerror", "-f", "rawvideo", "-pixel_format", "rgba"])
        .args(["-video_size", &format!("{}x{}", size.x, size.y)])
        .args(["-framerate", &fps.to_string(), "-i", "-", "-vf", &filter])
        .args(["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"])
        .args(["-c:v", encoder])
        .args(quality.unwrap_or(&format!("-b:v {bit_rate:.0}")).split(' '));
    command
}

/// Dropping it abandons the video.
struct Ffmpeg {
    process: Child,
    /// Gives the lines that it printed.
    listener: Option<JoinHandle<Vec<String>>>,
}

impl Ffmpeg {
    fn start(command: &mut Command) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut process = command.spawn().map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::new(
                "video needs ffmpeg, which is not on the PATH; install it \
                 (on Debian or Ubuntu, apt install ffmpeg), or write frames with -o DIR/",
            ),
            _ => Error::new(format!("cannot start ffmpeg: {cause}")),
        })?;
        let listener = process.stderr.take().map(|stderr| {
            let lines = BufReader::new(stderr).split(b'\n').map_while(Result::ok);
            std::thread::spawn(|| lines.map(|line| String::from_utf8_lossy(&line).into()).collect())
        });
        Ok(Self { process, listener })
    }

    fn add(&mut self, frame: &RgbaImage) -> io::Result<()> {
        self.process.stdin.as_mut().ok_or(ErrorKind::BrokenPipe)?.write_all(frame)
    }

    /// The error is its complaint. Some versions report a full disk and yet exit with 0.
    fn finish(&mut self) -> Result<(), String> {
        // Waiting closes the pipe, which is what ends the video.
        let status = self.process.wait().map_err(|cause| cause.to_string())?;
        let said = self.listener.take().and_then(|listener| listener.join().ok());
        let said = said.unwrap_or_default();
        let error = said.iter().find_map(|line| {
            line.split_once("[error] ").or(line.split_once("[fatal] ")).map(|(_, words)| words)
        });
        match error {
            Some(words) => Err(words.trim().to_owned()),
            None if status.success() => Ok(()),
            None => Err(said.last().cloned().unwrap_or(status.to_string())),
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[cfg(feature = "window")]
pub(crate) fn has_ffmpeg() -> bool {
    Command::new("ffmpeg").arg("-version").output().is_ok()
}
