//! A folder of numbered frames, which several runs may fill.
//!
//! Each PNG says what it was made from, so the folder needs no other file, and runs that share it
//! need no lock.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::BufReader;
use std::ops::Range;
use std::path::{Path, PathBuf};

use image::RgbaImage;

use super::{Clip, write_png};
use crate::diagnostic::{Error, Result, tell};
use crate::inputs::{Inputs, Location, checksum};
use crate::output;
use crate::scene::Origin;

/// Of the text chunk that holds the recipe.
const KEYWORD: &str = "eyewall";
/// What it means when each word of a recipe differs.
const DIFFERENCES: [&str; 4] = [
    "by another version of eyewall",
    "from another scene, or with another --set or --water",
    "from other input files",
    "with other options",
];

pub(super) struct FrameFolder<'a> {
    path: &'a Path,
    inputs: Inputs,
    recipe: String,
}

impl<'a> FrameFolder<'a> {
    /// Refuses, before anything is written, a run that would destroy a file of the user's or resume another clip.
    pub(super) fn open(
        path: &'a Path,
        clip: &Clip,
        frames: &Range<u32>,
        resume: bool,
    ) -> Result<Self> {
        let folder = Self { path, inputs: clip.world.scene.inputs().clone(), recipe: recipe(clip) };
        let entries = fs::create_dir_all(path).and_then(|()| path.read_dir());
        let entries = entries.map_err(|cause| Error::file("make the folder", path, cause))?;
        let number = |entry: fs::DirEntry| entry.path().file_stem()?.to_str()?.parse().ok();
        let mut present: Vec<u32> = entries.flatten().filter_map(number).collect();
        present.sort_unstable();

        let staying = present.iter().filter(|frame| resume || !frames.contains(frame));
        let stranger = staying.copied().find_map(|frame| Some((frame, folder.difference(frame)?)));
        for &frame in present.iter().filter(|frame| frames.contains(frame)) {
            if !resume || !folder.has(frame) {
                output::check(&folder.file(frame), &folder.inputs)?;
            }
            if !resume && folder.read(frame).is_some_and(|png| recipe_in(&png).is_none()) {
                let cause =
                    "it is not a frame that eyewall wrote; move it, or choose another folder";
                return Err(Error::file("replace", &folder.file(frame), cause));
            }
        }
        if let Some((frame, how)) = stranger {
            let cause = format!("{} was made {how}", folder.file(frame).display());
            if resume {
                let remedy = "choose another folder, or remove its frames";
                return Err(Error::file("resume", path, format_args!("{cause}; {remedy}")));
            }
            tell(format_args!("warning: the folder will hold two clips, since {cause}"));
        }
        Ok(folder)
    }

    /// Whether the frame is there, of this clip, and undamaged to its last byte.
    pub(super) fn has(&self, frame: u32) -> bool {
        self.read(frame).is_some_and(|mut png| {
            recipe_in(&png) == Some(&self.recipe)
                && loop {
                    match png.next_row() {
                        Ok(Some(_)) => {}
                        end => break end.is_ok(),
                    }
                }
                && png.finish().is_ok()
        })
    }

    pub(super) fn add(&self, frame: u32, picture: RgbaImage) -> Result<()> {
        let note = Some((KEYWORD, &*self.recipe));
        output::write_whole(&self.file(frame), &self.inputs, |file| write_png(file, picture, note))
    }

    fn file(&self, frame: u32) -> PathBuf {
        self.path.join(format!("{frame:05}.png"))
    }

    /// As far as its pixels.
    fn read(&self, frame: u32) -> Option<png::Reader<BufReader<File>>> {
        let mut options = png::DecodeOptions::default();
        options.set_skip_ancillary_crc_failures(false);
        let file = File::open(Some(self.file(frame)).filter(|file| file.is_file())?).ok()?;
        png::Decoder::new_with_options(BufReader::new(file), options).read_info().ok()
    }

    /// How a frame was made otherwise than this clip. One too damaged to tell is simply redone.
    fn difference(&self, frame: u32) -> Option<&'static str> {
        let png = self.read(frame)?;
        let Some(theirs) = recipe_in(&png) else {
            return Some("by another program or version, or as a still");
        };
        let words = self.recipe.split(' ').zip(theirs.split(' ').chain(std::iter::repeat("")));
        words.zip(DIFFERENCES).find(|((ours, theirs), _)| ours != theirs).map(|(_, how)| how)
    }
}

fn recipe_in(png: &png::Reader<BufReader<File>>) -> Option<&str> {
    let mut notes = png.info().uncompressed_latin1_text.iter();
    notes.find(|note| note.keyword == KEYWORD).map(|note| note.text.as_str())
}

/// Checksums of all that decides a clip's frames. The scene's comments and layout do not count,
/// nor do its folder and the files' dates, so another machine can carry on from a copy.
fn recipe(clip: &Clip) -> String {
    let Clip { world, start, fps } = clip;
    let (scene, mut files) = (&world.scene, Vec::new());
    let is_scene =
        |path: &PathBuf| matches!(&scene.source.origin, Origin::File(own) if own == path);
    for path in scene.inputs().paths().into_iter().filter(|path| !is_scene(path)) {
        let file = Some(scene.inputs().locate(&path)).filter(Location::is_file);
        let sum = file.and_then(|file| file.open().and_then(checksum).ok());
        files.extend(sum.map(|sum| (path.file_name().map(OsStr::to_owned), sum)));
    }
    files.sort_unstable();
    files.dedup();
    let [scene, files, options] =
        [format!("{:?}", world.scene.keys), format!("{files:?}"), format!("{start:?}{fps}")]
            .map(|text| crc32fast::hash(text.as_bytes()));
    format!("{} {scene:08x} {files:08x} {options:08x}", env!("CARGO_PKG_VERSION"))
}
