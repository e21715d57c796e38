//! The scene file: its keys, and reading, checking, overriding and saving them.

mod effects;
mod keys;
mod terrain;
mod water;
mod weather;

use std::path::PathBuf;

pub(crate) use {effects::*, keys::*, terrain::*, water::*, weather::*};

use crate::diagnostic::Error;

/// A scene file that has been read and checked.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) keys: Keys,
    /// What the scene's paths are relative to.
    pub(crate) folder: PathBuf,
}

/// Where a file that a scene names is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Disk(PathBuf),
    /// A name within the embedded `assets` folder.
    Builtin(String),
}

impl Scene {
    /// Finds a path as the scene writes it.
    pub(crate) fn locate(&self, path: &str) -> Location {
        match path.strip_prefix("builtin:") {
            Some(name) => Location::Builtin(name.to_owned()),
            None => Location::Disk(self.folder.join(path.replace('\\', "/"))),
        }
    }

    /// An error that points at the line of `key`, which is written as for `--set`: `lake.0.at`.
    pub(crate) fn error_at(&self, key: &str, message: impl std::fmt::Display) -> Error {
        Error::new(format!("{key}: {message}"))
    }
}
