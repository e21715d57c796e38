//! State shared by the threads that read a terrain's files: the files that were read, the notices
//! about them, and the temporary folders of their archives.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::source::Source;
use crate::diagnostic::{Error, Result};
use crate::geo::{Crs, Vertical};
use crate::import::Location;
use crate::output::TemporaryFolder;

/// What a reader leaves besides its result.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub notices: Vec<String>,
    /// Every file and folder that it read.
    pub sources: Vec<Location>,
}

#[derive(Default)]
pub(super) struct ReadContext {
    /// Each message, and the file that it is about.
    notices: Mutex<Vec<(String, String)>>,
    sources: Mutex<Vec<Location>>,
    /// Each folder's files by their names in lower case, so that tiles do not each list it again.
    listings: Mutex<HashMap<Location, HashMap<String, OsString>>>,
    /// Tiles share a description, which is slow to look up in the registry.
    systems: Mutex<HashMap<String, (Option<Crs>, Vertical)>>,
    /// Where each archive is unpacked, and its name.
    unpacked: Mutex<Vec<(TemporaryFolder, String)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ReadContext {
    /// Runs a reader, and adds what it noted to `record`.
    pub(super) fn run<T>(record: &mut Record, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let context = Self::default();
        let result = read(&context);
        let unpacked = lock(&context.unpacked);
        // An archive within another is named by way of the outer one's folder, so it goes first.
        let by_archive = |text: String| {
            (unpacked.iter().rev()).fold(text, |text, (folder, name)| {
                text.replace(&*folder.path().to_string_lossy(), name)
            })
        };
        let mut notices = lock(&context.notices);
        notices.sort();
        notices.dedup();
        record.notices.extend(notices.chunk_by(|a, b| a.0 == b.0).map(|alike| {
            let (message, file) = &alike[0];
            by_archive(match alike.len() - 1 {
                0 => format!("{file}: {message}"),
                more => format!("{file} and {more} more: {message}"),
            })
        }));
        let is_unpacked = |path: &Path| unpacked.iter().any(|(it, _)| path.starts_with(it.path()));
        let mut sources = std::mem::take(&mut *lock(&context.sources));
        sources.retain(|source| !is_unpacked(source.path()));
        record.sources.append(&mut sources);
        result.map_err(|error| Error::new(by_archive(error.to_string())))
    }

    pub(super) fn notice(&self, file: &Source, message: impl Display) {
        lock(&self.notices).push((message.to_string(), file.to_string()));
    }

    pub(super) fn note_source(&self, location: &Location) {
        lock(&self.sources).push(location.clone());
    }

    pub(super) fn source(&self, location: &Location) -> Result<Source> {
        self.note_source(location);
        Source::new(location)
    }

    /// The file of this name, in any case, in the same folder as `file`.
    pub(super) fn beside(&self, file: &Source, name: &str) -> Option<Source> {
        let folder = file.location.parent();
        let list = || {
            let names = folder.list().into_iter().flatten();
            names.map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
        };
        let found = (lock(&self.listings).entry(folder.clone()).or_insert_with(list))
            .get(&name.to_lowercase())
            .cloned()?;
        let exact = Some(folder.join(name)).filter(Location::is_file);
        self.source(&exact.unwrap_or_else(|| folder.join(found))).ok()
    }

    pub(super) fn crs(&self, description: &str) -> (Option<Crs>, Vertical) {
        let mut systems = lock(&self.systems);
        systems.entry(description.to_owned()).or_insert_with(|| Crs::parse(description)).clone()
    }

    /// A folder for what is made from `file`, which lasts until the reader is done.
    pub(super) fn scratch(&self, file: &Source) -> Result<PathBuf> {
        let folder = TemporaryFolder::new(&std::env::temp_dir(), "eyewall-").map_err(|cause| {
            file.error(format!("cannot make a temporary folder to read it in: {cause}"))
        })?;
        let path = folder.path().to_owned();
        lock(&self.unpacked).push((folder, file.to_string()));
        Ok(path)
    }
}
