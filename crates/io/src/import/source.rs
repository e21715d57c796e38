//! A file on disk or among the built-in assets: opening it, naming it in errors, checking its
//! size, and finding the files that it refers to.

use std::fmt::Display;
use std::fs;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};

use crate::builtin;
use crate::diagnostic::{Error, Result};

/// Where a file that a scene names is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Disk(PathBuf),
    /// A name within the embedded `assets` folder.
    Builtin(String),
}

impl Location {
    pub fn path(&self) -> &Path {
        match self {
            Self::Builtin(name) => Path::new(name),
            Self::Disk(path) => path,
        }
    }

    pub fn with_path(&self, path: impl Into<PathBuf>) -> Self {
        Self::Disk(path.into())
    }

    /// With no links in it.
    pub fn real_path(&self) -> Option<PathBuf> {
        self.path().canonicalize().ok()
    }

    pub fn is_file(&self) -> bool {
        self.path().is_file()
    }

    pub fn is_folder(&self) -> bool {
        self.path().is_dir()
    }
}

/// By their names alone. Both are absolute.
pub(super) fn is_within(path: &Path, folder: &Path) -> bool {
    normalized(path).starts_with(normalized(folder))
}

/// Without `.` and `..`.
fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// The most samples along a side of a heightmap, texture or sky.
pub(super) const MAX_SIDE: u64 = 16_385;
/// More than any compression that is read can pack into a byte.
const MAX_SAMPLES_PER_BYTE: u64 = 16_384;

pub(super) trait Reader: BufRead + Seek {}

impl<T: BufRead + Seek> Reader for T {}

/// A file that is known to exist.
#[derive(Clone)]
pub(super) struct Source {
    pub location: Location,
    /// In bytes.
    pub length: u64,
}

impl Source {
    pub(super) fn new(location: &Location) -> Result<Self> {
        if let Location::Disk(path) = location {
            crate::inputs::note(path);
        }
        let length = match location {
            Location::Builtin(name) => builtin(name)?.len() as u64,
            Location::Disk(path) => match fs::metadata(path) {
                Ok(file) if file.is_file() => Ok(file.len()),
                Ok(_) => Err("it is not a plain file".to_owned()),
                Err(cause) => Err(cause.to_string()),
            }
            .map_err(|cause| {
                Error::new(format!("cannot read {}: {cause}; check the path", path.display()))
            })?,
        };
        Ok(Self { location: location.clone(), length })
    }

    pub(super) fn open(&self) -> Result<Box<dyn Reader>> {
        Ok(match &self.location {
            Location::Builtin(name) => Box::new(Cursor::new(builtin(name)?)),
            Location::Disk(path) => Box::new(BufReader::new(
                fs::File::open(path)
                    .map_err(|cause| self.error(format!("{cause}; check its permissions")))?,
            )),
        })
    }

    /// The text of the first `limit` bytes.
    pub(super) fn text(&self, limit: u64) -> Result<String> {
        let mut bytes = Vec::new();
        self.open()?.take(limit).read_to_end(&mut bytes).map_err(|cause| self.damaged(cause))?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    fn path(&self) -> &Path {
        match &self.location {
            Location::Builtin(name) => Path::new(name),
            Location::Disk(path) => path,
        }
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

    /// Where a path written in this file leads, or else would. Such paths were often written on
    /// another machine, so case is forgiven, and the bare name is tried nearby.
    pub(super) fn neighbour(&self, written: &str) -> Location {
        let written = written.trim_matches('"').replace('\\', "/");
        let Location::Disk(path) = &self.location else {
            return Location::Builtin(written);
        };
        let folder = path.parent().unwrap_or(path);
        let exact = folder.join(&written);
        if exact.is_file() {
            return Location::Disk(exact);
        }
        let name = written.rsplit('/').next().unwrap_or_default();
        let found = [&written, name, &format!("textures/{name}"), &format!("../textures/{name}")]
            .into_iter()
            .find_map(|relative| find_ignoring_case(folder, relative));
        Location::Disk(found.unwrap_or(exact))
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.location {
            Location::Builtin(name) => write!(f, "builtin:{name}"),
            Location::Disk(path) => path.display().fmt(f),
        }
    }
}

fn builtin(name: &str) -> Result<&'static [u8]> {
    builtin::files().assets.get(name).copied().ok_or_else(|| {
        let models = Vec::from_iter(builtin_models());
        Error::new(format!("there is no builtin:{name}; the models are {}", models.join(", ")))
    })
}

fn find_ignoring_case(folder: &Path, relative: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in relative.split('/') {
        if path.join(part).exists() {
            path.push(part);
        } else {
            let wanted = part.to_lowercase();
            let names = fs::read_dir(path.join(".")).ok()?.flatten().map(|entry| entry.file_name());
            path.push(names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?);
        }
    }
    path.is_file().then_some(path)
}

/// The start of a word from a file, made safe to show in a message.
pub(super) fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(40).collect::<String>())
}

/// As a scene names them.
pub fn builtin_models() -> impl Iterator<Item = String> {
    let names = builtin::files().assets.keys();
    names.filter(|name| name.ends_with(".obj")).map(|name| format!("builtin:{name}"))
}
