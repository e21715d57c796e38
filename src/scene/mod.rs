//! The scene file: its keys, and reading, checking, overriding and saving them.

mod check;
mod document;
mod edit;
mod effects;
mod flow;
mod keys;
mod merge;
mod open;
mod places;
#[cfg(test)]
mod reference;
mod rules;
pub(crate) mod schema;
mod source;
mod terrain;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(crate) mod timing;
mod water;
mod weather;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use document::Document;
pub(crate) use edit::Change;
pub(crate) use source::{Origin, Source};
pub(crate) use {effects::*, flow::*, keys::*, places::*, terrain::*, water::*, weather::*};

use crate::diagnostic::{Error, Result};

/// A scene file that has been read and checked.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) keys: Keys,
    /// What the scene's paths are relative to.
    pub(crate) folder: PathBuf,
    pub(crate) source: Arc<Source>,
}

/// Where a file that a scene names is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Disk(PathBuf),
    /// A name within the embedded `assets` folder.
    Builtin(String),
}

impl Scene {
    /// Reads a scene file, a built-in scene such as `storm`, or a bare heightmap.
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self> {
        Self::from_source(Source::open(path.as_ref())?)
    }

    /// Reads a scene from TOML text. Its paths are relative to the current folder.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_source(Source { text: text.to_owned(), ..Source::default() })
    }

    pub(crate) fn from_source(source: Source) -> Result<Self> {
        let document = source.document()?;
        let fault = |fault: check::Fault| source.error_at(&fault.key, &fault.message);
        check::document(&document).map_err(fault)?;
        let keys = toml_edit::de::from_document(document)
            .map_err(|error| source.error_at("", error.message()))?;
        rules::check(&keys).map_err(fault)?;
        Ok(Self { keys, folder: source.origin.folder(), source: Arc::new(source) })
    }

    /// Finds a path as the scene writes it.
    pub(crate) fn locate(&self, path: &str) -> Location {
        match path.strip_prefix("builtin:") {
            Some(name) => Location::Builtin(name.to_owned()),
            None => Location::Disk(self.folder.join(path.replace('\\', "/"))),
        }
    }

    /// An error that points at the line of `key`, which is written as for `--set`: `lake.0.at`.
    pub(crate) fn error_at(&self, key: &str, message: impl std::fmt::Display) -> Error {
        self.source.error_at(key, &message.to_string())
    }
}
