//! Downloads that come packed. They are unpacked into a temporary folder, and read as one.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use flate2::bufread::MultiGzDecoder;

use crate::diagnostic::Result;
use crate::import::context::ReadContext;
use crate::import::source::{Location, Reader, Source};
use crate::output::uninterrupted;

pub(super) const EXTENSIONS: [&str; 4] = ["zip", "gz", "tgz", "tar"];
const MAX_BYTES: u64 = 8 << 30;

pub(super) fn unpack(source: &Source, context: &ReadContext) -> Result<Location> {
    let mut folder = Folder { path: context.scratch(source)?, room: MAX_BYTES };
    let (file, stem) = (source.open()?, source.stem());
    let unpacked = match source.extension().as_str() {
        "zip" => folder.unzip(file),
        "tar" => folder.untar(file),
        "gz" if !stem.to_lowercase().ends_with(".tar") => {
            folder.add(Path::new(&stem), 0, MultiGzDecoder::new(file))
        }
        _ => folder.untar(MultiGzDecoder::new(file)),
    };
    unpacked.map_err(|cause| {
        source
            .error(format!("cannot be unpacked ({cause}); unpack it yourself, and name the folder"))
    })?;
    Ok(source.location.derived(folder.path))
}

struct Folder {
    path: PathBuf,
    /// Bytes that may still be written.
    room: u64,
}

impl Folder {
    fn unzip(&mut self, file: Box<dyn Reader>) -> io::Result<()> {
        let mut archive = zip::ZipArchive::new(file)?;
        self.check(
            archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX)),
        )?;
        for index in 0..archive.len() {
            let member = archive.by_index(index)?;
            if member.is_file() {
                self.add(Path::new(&member.name().replace('\\', "/")), member.size(), member)?;
            }
        }
        Ok(())
    }

    fn untar(&mut self, file: impl Read) -> io::Result<()> {
        for member in tar::Archive::new(file).entries()? {
            let member = member?;
            if member.header().entry_type().is_file() {
                let name = member.path()?.into_owned();
                self.add(&name, member.size(), member)?;
            }
        }
        Ok(())
    }

    /// Whatever its name says, a member lands inside the folder.
    fn add(&mut self, name: &Path, declared: u64, contents: impl Read) -> io::Result<()> {
        self.check(declared)?;
        let parts = name.components().filter(|part| matches!(part, Component::Normal(_)));
        let path = self.path.join(PathBuf::from_iter(parts));
        let mut file = uninterrupted(|| {
            fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
            File::create(&path)
        })?;
        let length = io::copy(&mut contents.take(self.room + 1), &mut file)?;
        self.check(length)?;
        self.room -= length;
        Ok(())
    }

    fn check(&self, bytes: u64) -> io::Result<()> {
        if bytes > self.room {
            return Err(io::Error::other("it holds more than the limit of 8 GiB"));
        }
        Ok(())
    }
}
