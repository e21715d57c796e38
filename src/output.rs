//! Writes files whole or not at all: into a temporary neighbour, which is then renamed.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Error, Result};

/// Makes or replaces the file at `path` with what `contents` writes, making its folder if need be.
pub(crate) fn write_whole(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, contents).map_err(|cause| {
        Error::new(format!(
            "cannot write {}: {cause}; check the path, its permissions and the free space",
            path.display()
        ))
    })
}

/// `path` if nothing is there, or else the first free one of `name-2.ext`, `name-3.ext`...
pub(crate) fn unused_path(path: &Path) -> PathBuf {
    let (mut candidate, mut number) = (path.to_owned(), 1);
    while candidate.symlink_metadata().is_ok() {
        number += 1;
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        candidate =
            path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
    }
    candidate
}

fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A link is written through, not replaced.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let permissions = match fs::metadata(&target) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(old) => Some(old.permissions()),
        Err(_) => None,
    };
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder)?;
    // Opened as any new file is, since tempfile's own are private to their owner.
    let mut draft = tempfile::Builder::new()
        .prefix(".eyewall-")
        .suffix(".part")
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    let mut sink = BufWriter::new(draft.as_file_mut());
    contents(&mut sink)?;
    sink.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
    draft.persist(&target)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        write_whole(&path, |sink| sink.write_all(b"old")).unwrap();
        let failure = write_whole(&path, |sink| {
            sink.write_all(b"half")?;
            Err(io::Error::other("disk full"))
        });
        assert!(failure.unwrap_err().to_string().contains("out.txt: disk full"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_new_file_has_ordinary_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (ours, plain) = (folder.path().join("new/ours"), folder.path().join("plain"));
        write_whole(&ours, |sink| sink.write_all(b"x")).unwrap();
        fs::write(&plain, b"x").unwrap();
        let permissions = |path| fs::metadata(path).unwrap().permissions();
        assert_eq!(permissions(&ours), permissions(&plain));
    }
}
