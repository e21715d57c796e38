//! The files that this process has read or looked for. Every reader notes its file here, so that
//! `output` can refuse to write over one, whichever command is running.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A file as it was found.
struct Found {
    /// With no links in it.
    real_path: PathBuf,
    length: u64,
}

impl Found {
    fn at(path: &Path) -> Option<Self> {
        let length = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
        Some(Self { real_path: fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), length })
    }
}

/// By each one's absolute path.
fn noted() -> MutexGuard<'static, BTreeMap<PathBuf, Option<Found>>> {
    static NOTED: Mutex<BTreeMap<PathBuf, Option<Found>>> = Mutex::new(BTreeMap::new());
    NOTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// To be called before a file of the user's is read.
pub fn note(path: &Path) {
    if let Ok(path) = std::path::absolute(path) {
        let found = Found::at(&path);
        noted().insert(path, found);
    }
}

/// Whether `path` leads to a file that was read, by any name or link.
pub fn contains(path: &Path) -> bool {
    let Some(target) = Found::at(path) else { return false };
    noted().values().flatten().any(|input| {
        input.real_path == target.real_path
            || (input.length == target.length
                && same_file::is_same_file(&input.real_path, path).unwrap_or(false))
    })
}

/// Absolute paths, of files that were missing too.
pub fn paths() -> Vec<PathBuf> {
    noted().keys().cloned().collect()
}

/// The CRC-32 of all that a reader gives.
pub fn checksum(mut file: impl Read) -> io::Result<u32> {
    let mut sum = flate2::CrcWriter::new(io::sink());
    io::copy(&mut file, &mut sum)?;
    Ok(sum.crc().sum())
}
