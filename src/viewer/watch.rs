//! Notices that files have changed, by polling: that works on every file system, with editors that
//! save by renaming, and for files that do not exist yet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// When a file was written and how long it is, if it exists.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub(super) struct Watch {
    stamps: HashMap<PathBuf, Stamp>,
    is_changing: bool,
}

impl Watch {
    /// Every file under a folder.
    pub(super) fn folder(folder: &Path) -> Self {
        let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = folders.pop() {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                (if is_folder { &mut folders } else { &mut files }).push(entry.path());
            }
        }
        let mut watch = Self::default();
        watch.set_files(files);
        watch
    }

    pub(super) fn set_files(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        let mut known = std::mem::take(&mut self.stamps);
        for file in files {
            let earlier = known.remove(&file);
            self.stamps
                .entry(file)
                .or_insert_with_key(|file| earlier.unwrap_or_else(|| stamp(file)));
        }
    }

    /// True once a change has stood still from one poll to the next, so that half a file is not read.
    pub(super) fn poll(&mut self) -> bool {
        let was_changing = std::mem::take(&mut self.is_changing);
        for (file, earlier) in &mut self.stamps {
            self.is_changing |= std::mem::replace(earlier, stamp(file)) != *earlier;
        }
        was_changing && !self.is_changing
    }
}

fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_reported_once_and_only_when_writing_has_stopped() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("late.obj");
        let mut watch = Watch::default();
        watch.set_files([file.clone()]);
        assert!(!watch.poll());
        for contents in ["", "half", "the whole"] {
            std::fs::write(&file, contents).unwrap();
            watch.set_files([file.clone()]);
            assert!(!watch.poll());
        }
        assert_eq!([watch.poll(), watch.poll()], [true, false]);
    }
}
