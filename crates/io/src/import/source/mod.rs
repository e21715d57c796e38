//! A file that is being read: opening it, naming it in errors, and checking its size.

mod neighbour;

use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::diagnostic::{Error, Result};
pub use crate::inputs::Location;
pub(super) use crate::inputs::Reader;

/// The most samples along a side of a heightmap, texture or sky.
pub(super) const MAX_SIDE: u64 = 16_385;
/// More than any compression that is read can pack into a byte.
const MAX_SAMPLES_PER_BYTE: u64 = 16_384;

/// A file that is known to exist.
#[derive(Clone)]
pub(super) struct Source {
    pub location: Location,
    /// In bytes.
    pub length: u64,
}

impl Source {
    pub(super) fn new(location: &Location) -> Result<Self> {
        location.record();
        let cause = match location.metadata() {
            Ok(found) if !found.is_folder => {
                return Ok(Self { location: location.clone(), length: found.length });
            }
            _ if location.is_builtin() => {
                let models = Vec::from_iter(builtin_models()).join(", ");
                return Err(Error::new(format!("there is no {location}; the models are {models}")));
            }
            Ok(_) => "it is not a plain file; check the path".to_owned(),
            Err(cause) if cause.kind() == ErrorKind::PermissionDenied => cause.to_string(),
            Err(cause) => format!("{cause}; check the path"),
        };
        Err(Error::new(format!("cannot read {location}: {cause}")))
    }

    pub(super) fn open(&self) -> Result<Box<dyn Reader>> {
        self.location.open().map_err(|cause| self.error(format!("{cause}; check its permissions")))
    }

    /// The text of the first `limit` bytes.
    pub(super) fn text(&self, limit: u64) -> Result<String> {
        let mut bytes = Vec::new();
        self.open()?.take(limit).read_to_end(&mut bytes).map_err(|cause| self.damaged(cause))?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    fn path(&self) -> &Path {
        self.location.path()
    }

    /// In lower case.
    pub(super) fn extension(&self) -> String {
        self.path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub(super) fn stem(&self) -> String {
        self.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A message about this file.
    pub(super) fn remark(&self, message: impl Display) -> String {
        format!("{self}: {message}")
    }

    pub(super) fn error(&self, message: impl Display) -> Error {
        Error::new(self.remark(message))
    }

    pub(super) fn error_at(&self, line: usize, message: impl Display) -> Error {
        Error::new(format!("{self}:{line}: {message}"))
    }

    pub(super) fn damaged(&self, cause: impl Display) -> Error {
        self.error(format!(
            "cannot be decoded ({cause}); it may be damaged or cut short: download or export it again"
        ))
    }

    /// Refuses a grid that is past the limit.
    pub(super) fn check_sides(&self, columns: u64, rows: u64) -> Result<()> {
        if columns.max(rows) > MAX_SIDE {
            return Err(self.error(format!(
                "{columns} x {rows} samples is past the limit of 16,385 a side; crop or downsample it"
            )));
        }
        if columns.min(rows) == 0 {
            return Err(self.damaged("it has no samples"));
        }
        Ok(())
    }

    /// Refuses a compressed grid that is past the limit, or that the file is too short to hold.
    pub(super) fn check_header(&self, columns: u64, rows: u64) -> Result<()> {
        self.check_sides(columns, rows)?;
        if columns * rows > self.length.saturating_mul(MAX_SAMPLES_PER_BYTE) {
            return Err(self.damaged(format!("it is too short for {columns} x {rows} samples")));
        }
        Ok(())
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.location.fmt(f)
    }
}

/// The start of a word from a file, made safe to show in a message.
pub(super) fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(40).collect::<String>())
}

/// As a scene names them.
pub fn builtin_models() -> impl Iterator<Item = String> {
    let names = Location::builtin("").list().unwrap_or_default().into_iter();
    names.map(|name| format!("builtin:{}", name.display())).filter(|name| name.ends_with(".obj"))
}
