//! Where bytes come from: the disk, or a tree of files in memory.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

pub trait Reader: BufRead + Seek {}

impl<T: BufRead + Seek> Reader for T {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    pub is_folder: bool,
    /// In bytes.
    pub length: u64,
    pub modified: Option<SystemTime>,
}

/// A tree of files that can be read.
pub trait Storage: Send + Sync {
    /// An error for anything but a plain file or a folder.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;
    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>>;
    /// The names in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>>;
    /// The path on disk, with no links in it. None for a file that is missing, or is not on disk.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    fn is_pack(&self) -> bool {
        false
    }
}

pub(super) struct Disk;

impl Storage for Disk {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let found = fs::metadata(or_current(path))?;
        if !found.is_file() && !found.is_dir() {
            return Err(io::Error::other("it is not a plain file"));
        }
        Ok(Metadata {
            is_folder: found.is_dir(),
            length: found.len(),
            modified: found.modified().ok(),
        })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>> {
        Ok(Box::new(BufReader::new(fs::File::open(path)?)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        Ok(fs::read_dir(or_current(folder))?.flatten().map(|entry| entry.file_name()).collect())
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        fs::canonicalize(or_current(path)).ok()
    }
}

/// The parent of a bare name is empty.
fn or_current(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

/// Files by their relative paths, such as the built-in models.
pub struct Memory(BTreeMap<PathBuf, Arc<[u8]>>);

impl<P: AsRef<Path>, B: Into<Arc<[u8]>>> FromIterator<(P, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(
            files
                .into_iter()
                .map(|(path, bytes)| (normalized(path.as_ref()), bytes.into()))
                .collect(),
        )
    }
}

impl Memory {
    /// The files at or under a path, relative to it.
    fn under(&self, path: &Path) -> impl Iterator<Item = (&Path, &Arc<[u8]>)> {
        let path = normalized(path);
        let files = self.0.range(path.clone()..);
        files.map_while(move |(name, bytes)| Some((name.strip_prefix(&path).ok()?, bytes)))
    }
}

impl Storage for Memory {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let (rest, bytes) = self.under(path).next().ok_or(ErrorKind::NotFound)?;
        let is_folder = !rest.as_os_str().is_empty();
        Ok(Metadata { is_folder, length: bytes.len() as u64, modified: None })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>> {
        let bytes = self.0.get(&normalized(path)).ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(bytes.clone())))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let names = self.under(folder).filter_map(|(rest, _)| rest.iter().next());
        let mut names = Vec::from_iter(names.map(OsString::from));
        names.dedup();
        Ok(names)
    }

    fn real_path(&self, _: &Path) -> Option<PathBuf> {
        None
    }
}

/// Without `.` and `..`, by its text alone.
pub(crate) fn normalized(path: &Path) -> PathBuf {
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
