//! The storage of the built-in models.

use std::io::{self, Cursor, Read};
use std::sync::{Arc, LazyLock, OnceLock};

use super::{Memory, Storage};

static PROVIDED: OnceLock<Arc<dyn Storage>> = OnceLock::new();

pub(super) fn storage() -> Arc<dyn Storage> {
    static EMBEDDED: LazyLock<Arc<dyn Storage>> = LazyLock::new(|| {
        let files = crate::builtin::files().assets.iter();
        Arc::new(Memory::from_iter(files.map(|(name, bytes)| (name, *bytes))))
    });
    PROVIDED.get().unwrap_or_else(|| &EMBEDDED).clone()
}

/// For a program that embeds none: takes them from a zip file of the `assets` folder's files.
pub fn provide_assets(zip: &[u8]) -> io::Result<()> {
    let (mut archive, mut files) = (zip::ZipArchive::new(Cursor::new(zip))?, Vec::new());
    for index in 0..archive.len() {
        let (mut member, mut bytes) = (archive.by_index(index)?, Vec::new());
        member.read_to_end(&mut bytes)?;
        files.push((member.name().to_owned(), bytes));
    }
    PROVIDED.get_or_init(|| Arc::new(Memory::from_iter(files)));
    Ok(())
}
