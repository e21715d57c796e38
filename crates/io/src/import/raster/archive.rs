//! Downloads that come packed. They are unpacked into a temporary folder, and read as one; or into
//! memory, if that is where they are.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use flate2::bufread::MultiGzDecoder;

use crate::diagnostic::Result;
use crate::import::context::ReadContext;
use crate::import::source::{Location, Reader, Source};
use crate::inputs::Memory;
use crate::output::uninterrupted;

pub(super) const EXTENSIONS: [&str; 4] = ["zip", "gz", "tgz", "tar"];
const GIB_ON_DISK: u64 = 8;
const GIB_IN_MEMORY: u64 = 1;

pub(super) fn unpack(source: &Source, context: &ReadContext) -> Result<Location> {
    if source.location.is_in_pack() {
        return Err(source.error("a pack may not hold another archive"));
    }
    let (path, limit, in_memory) = match source.location.is_on_disk() {
        true => (context.scratch(source)?, GIB_ON_DISK, None),
        false => (source.location.path().to_owned(), GIB_IN_MEMORY, Some(Vec::new())),
    };
    let mut folder = Folder { path, limit, room: limit << 30, in_memory };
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
    let inputs = source.location.inputs();
    Ok(match folder.in_memory {
        Some(files) => inputs.with_storage(Memory::from_iter(files)).locate(folder.path),
        None => inputs.on_disk(folder.path),
    })
}

struct Folder {
    path: PathBuf,
    /// In GiB.
    limit: u64,
    /// Bytes that may still be written.
    room: u64,
    in_memory: Option<Vec<(PathBuf, Vec<u8>)>>,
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
        let mut contents = contents.take(self.room + 1);
        let length = if let Some(files) = &mut self.in_memory {
            let mut bytes = Vec::new();
            let length = io::copy(&mut contents, &mut bytes)?;
            files.push((path, bytes));
            length
        } else {
            let mut file = uninterrupted(|| {
                fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
                File::create(&path)
            })?;
            io::copy(&mut contents, &mut file)?
        };
        self.check(length)?;
        self.room -= length;
        Ok(())
    }

    fn check(&self, bytes: u64) -> io::Result<()> {
        if bytes > self.room {
            let cause = format!("it holds more than the limit of {} GiB", self.limit);
            return Err(io::Error::other(cause));
        }
        Ok(())
    }
}
