//! The one way to read a file. `Inputs` is a source of bytes that records what was read through it,
//! so that `output` can refuse to write over that, and an export can list it.

mod assets;
mod location;
mod storage;

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

pub use assets::provide_assets;
pub use location::Location;
pub(crate) use storage::normalized;
pub use storage::{Memory, Metadata, Reader, Storage};

use storage::Disk;

/// Clones share the record. The default reads from the disk.
#[derive(Clone)]
pub struct Inputs {
    storage: Arc<dyn Storage>,
    record: Arc<Mutex<Record>>,
}

/// The files that were read or looked for, and how those on disk were found.
type Record = BTreeMap<PathBuf, Option<Found>>;

struct Found {
    real_path: PathBuf,
    length: u64,
}

impl Found {
    fn at(storage: &dyn Storage, path: &Path) -> Option<Self> {
        let length = storage.metadata(path).ok().filter(|it| !it.is_folder)?.length;
        Some(Self { real_path: storage.real_path(path)?, length })
    }
}

fn disk() -> Arc<dyn Storage> {
    static DISK: LazyLock<Arc<dyn Storage>> = LazyLock::new(|| Arc::new(Disk));
    DISK.clone()
}

impl Default for Inputs {
    fn default() -> Self {
        Self { storage: disk(), record: Arc::default() }
    }
}

impl fmt::Debug for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.paths()).finish()
    }
}

impl Inputs {
    pub fn new(storage: impl Storage + 'static) -> Self {
        Self { storage: Arc::new(storage), record: Arc::default() }
    }

    /// Another tree of files, with the same record.
    pub(crate) fn with_storage(&self, storage: impl Storage + 'static) -> Self {
        Self { storage: Arc::new(storage), record: self.record.clone() }
    }

    /// For a path that the user gives outside the scene, which is on disk even if that is in a pack.
    pub fn on_disk(&self, path: impl Into<PathBuf>) -> Location {
        Self { storage: disk(), record: self.record.clone() }.locate(path)
    }

    pub fn locate(&self, path: impl Into<PathBuf>) -> Location {
        Location::new(self.clone(), path.into())
    }

    /// Whether `path` on disk leads to a file that was read, by any name or link.
    pub fn contains(&self, path: &Path) -> bool {
        let Some(target) = Found::at(&Disk, path) else { return false };
        self.record().values().flatten().any(|input| {
            input.real_path == target.real_path
                || (input.length == target.length
                    && same_file::is_same_file(&input.real_path, path).unwrap_or(false))
        })
    }

    /// Of the files that were read, and those that were looked for and missing.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.record().keys().cloned().collect()
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The CRC-32 of all that a reader gives.
pub fn checksum(mut file: impl Read) -> io::Result<u32> {
    let mut sum = flate2::CrcWriter::new(io::sink());
    io::copy(&mut file, &mut sum)?;
    Ok(sum.crc().sum())
}
