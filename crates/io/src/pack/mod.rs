//! Packs: one zip file with a scene and what its readers gave. `docs/packs.md` has the format.
//!
//! A pack is a `Storage` in memory, so its scene reaches no other file, whatever its paths say.

mod arrays;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub use arrays::{ArrayReader, ArrayWriter};

use crate::diagnostic::{Error, Result};
use crate::inputs::{Inputs, Location, Metadata, Reader, Storage};
use crate::output::GENERATOR;

pub const EXTENSION: &str = "eyewall";
/// The entry that holds the scene.
pub const SCENE: &str = "scene.toml";
const MANIFEST: &str = "pack.json";
const FORMAT: u64 = 1;
/// Of the file, and of all its entries unpacked.
const MAX_BYTES: u64 = 2 << 30;
const MAX_ENTRIES: usize = 65_535;
const MAX_MANIFEST_BYTES: u64 = 1 << 16;

pub fn is_pack(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
}

/// The entries of the pack at `file`, as if it were a folder. They join its record of inputs.
pub fn open(file: &Location) -> Result<Inputs> {
    let refuse = |cause| Error::file("open", file.path(), cause);
    if file.is_in_pack() {
        return Err(refuse("a pack may not hold another".to_owned()));
    }
    file.record();
    let pack = Pack::read(file).map_err(refuse)?;
    pack.check_format().map_err(refuse)?;
    Ok(file.inputs().with_storage(pack))
}

fn past_limits(bytes: u64, entries: usize) -> Option<&'static str> {
    match (bytes > MAX_BYTES, entries > MAX_ENTRIES) {
        (true, _) => Some("it is past the limit of 2 GiB, unpacked, for a pack"),
        (_, true) => Some("it is past the limit of 65,535 files in a pack"),
        _ => None,
    }
}

fn damaged(cause: impl Display) -> String {
    format!("it is not a whole pack ({cause}); download or export it again")
}

struct Pack {
    /// The pack's own path, under which its entries appear.
    root: PathBuf,
    archive: ZipArchive<Cursor<Arc<[u8]>>>,
}

impl Pack {
    fn read(file: &Location) -> Result<Self, String> {
        let length = file.metadata().map_err(|cause| cause.to_string())?.length;
        past_limits(length, 0).map_or(Ok(()), Err)?;
        let mut bytes = Vec::new();
        (file.open().and_then(|file| file.take(length).read_to_end(&mut bytes)))
            .map_err(|cause| cause.to_string())?;
        let mut archive = ZipArchive::new(Cursor::new(bytes.into())).map_err(damaged)?;
        past_limits(0, archive.len()).map_or(Ok(()), Err)?;
        let mut unpacked = 0_u64;
        for index in 0..archive.len() {
            unpacked =
                unpacked.saturating_add(archive.by_index_raw(index).map_err(damaged)?.size());
        }
        past_limits(unpacked, 0).map_or(Ok(()), Err)?;
        Ok(Self { root: file.path().to_owned(), archive })
    }

    fn check_format(&self) -> Result<(), String> {
        #[derive(Deserialize)]
        struct Manifest {
            format: u64,
        }
        let path = self.root.join(MANIFEST);
        if !self.metadata(&path).is_ok_and(|it| it.length <= MAX_MANIFEST_BYTES) {
            return Err(damaged(format_args!("it has no {MANIFEST}")));
        }
        let manifest: Manifest =
            serde_json::from_reader(self.open(&path).map_err(damaged)?).map_err(damaged)?;
        if manifest.format != FORMAT {
            return Err(format!(
                "it is a pack of format {}, and {GENERATOR} reads format {FORMAT}; update eyewall",
                manifest.format
            ));
        }
        Ok(())
    }

    /// As the archive names it.
    fn name(&self, path: &Path) -> io::Result<String> {
        let parts = path.strip_prefix(&self.root).map_err(|_| not_held())?.iter();
        Ok(Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/"))
    }

    fn index(&self, path: &Path) -> io::Result<usize> {
        self.archive.index_for_name(&self.name(path)?).ok_or_else(not_held)
    }

    fn names_in(&self, folder: &Path) -> io::Result<impl Iterator<Item = &str>> {
        let folder = self.name(folder)?;
        let prefix = if folder.is_empty() { folder } else { folder + "/" };
        let within = self.archive.file_names().filter_map(move |it| it.strip_prefix(&*prefix));
        Ok(within.filter_map(|rest| rest.split('/').next()).filter(|name| !name.is_empty()))
    }
}

fn not_held() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "a pack reads only the files that it holds")
}

impl Storage for Pack {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let length = match self.index(path) {
            Ok(index) => Some(self.archive.clone().by_index_raw(index)?.size()),
            Err(_) if self.names_in(path)?.next().is_some() => None,
            Err(missing) => return Err(missing),
        };
        Ok(Metadata { is_folder: length.is_none(), length: length.unwrap_or(0), modified: None })
    }

    /// It is unpacked each time, so that a long flood stays small in memory.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>> {
        let mut archive = self.archive.clone();
        let entry = archive.by_index(self.index(path)?)?;
        let (declared, mut bytes) = (entry.size(), Vec::new());
        entry.take(declared.min(MAX_BYTES) + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 != declared {
            return Err(io::Error::other("it does not unpack to the size that the pack gives"));
        }
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        Ok(BTreeSet::from_iter(self.names_in(folder)?).into_iter().map(OsString::from).collect())
    }

    fn real_path(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn is_pack(&self) -> bool {
        true
    }
}

/// The same entries in the same order give the same bytes: none has a date.
pub struct PackWriter {
    archive: ZipWriter<Cursor<Vec<u8>>>,
    unpacked: u64,
    entries: usize,
}

impl PackWriter {
    pub fn new() -> Result<Self> {
        let mut pack = Self { archive: ZipWriter::new(Cursor::default()), unpacked: 0, entries: 0 };
        let manifest = serde_json::json!({ "format": FORMAT, "generator": GENERATOR });
        pack.add(MANIFEST, format!("{manifest:#}\n").as_bytes())?;
        Ok(pack)
    }

    /// With all that an open pack holds, but for its scene.
    pub fn copy_of(pack: &Location) -> Result<Self> {
        let mut copy = Self::new()?;
        let mut folders = vec![String::new()];
        while let Some(prefix) = folders.pop() {
            for name in pack.join(&prefix).list().map_err(cannot_pack)? {
                let (name, mut bytes) = (format!("{prefix}{}", name.display()), Vec::new());
                if pack.join(&name).is_folder() {
                    folders.push(name + "/");
                } else if ![MANIFEST, SCENE].contains(&&*name) {
                    let file = pack.join(&name).open();
                    file.and_then(|mut it| it.read_to_end(&mut bytes)).map_err(cannot_pack)?;
                    copy.add(&name, &bytes)?;
                }
            }
        }
        Ok(copy)
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        (self.unpacked, self.entries) = (self.unpacked + bytes.len() as u64, self.entries + 1);
        if let Some(cause) = past_limits(self.unpacked, self.entries) {
            return Err(cannot_pack(format_args!("{cause}; keep a part of it, with terrain.crop")));
        }
        self.archive.start_file(name, SimpleFileOptions::default()).map_err(cannot_pack)?;
        self.archive.write_all(bytes).map_err(cannot_pack)
    }

    pub fn finish(mut self, scene: &str) -> Result<Vec<u8>> {
        self.add(SCENE, scene.as_bytes())?;
        Ok(self.archive.finish().map_err(cannot_pack)?.into_inner())
    }
}

pub fn cannot_pack(cause: impl Display) -> Error {
    Error::new(format!("cannot pack the scene: {cause}"))
}
