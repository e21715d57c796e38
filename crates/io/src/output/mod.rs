//! The one way to write a file: whole or not at all, and never over one that was read.

mod folder;
mod temporary;

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub use folder::OutputFolder;
pub(crate) use temporary::{TemporaryFolder, uninterrupted};
pub use temporary::{ending_signals, remove_drafts_on_signals, remove_temporary_folders};

use crate::diagnostic::{Error, Result};
use crate::inputs::Inputs;

/// How the files that eyewall writes name it.
pub const GENERATOR: &str = concat!("eyewall ", env!("CARGO_PKG_VERSION"));

/// Makes or replaces the file at `path` with what `contents` writes, making its folder if need be.
pub fn write_whole(
    path: &Path,
    inputs: &Inputs,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    Draft::new(path, inputs)?.write(contents)?.finish()
}

/// Saves the scene that the user is editing: the only input that may be replaced.
pub fn save_scene(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    Draft::unguarded(path)?.write(|file| file.write_all(bytes.as_ref()))?.finish()
}

/// Refuses a path that could not be written. Long work asks first, so as to fail at once.
pub fn check(path: &Path, inputs: &Inputs) -> Result<()> {
    if inputs.contains(path) {
        return Err(Error::file("write", path, "the scene reads that file; choose another name"));
    }
    old_permissions(path).map(drop).map_err(|cause| failure(path, &cause))
}

/// A file that is being made in a hidden folder beside its place. Dropping it leaves nothing.
pub struct Draft {
    folder: TemporaryFolder,
    /// As the user gave it.
    path: PathBuf,
    /// Where `path` leads: a link is written through, not replaced.
    target: PathBuf,
}

impl Draft {
    /// The file to make in `folder`. It is our own, since programs find options in some names.
    pub const NAME: &str = "draft";

    pub fn new(path: &Path, inputs: &Inputs) -> Result<Self> {
        // Checked last, since a path such as `new/../old` leads nowhere until its folders are made.
        let draft = Self::unguarded(path)?;
        check(path, inputs).map(|()| draft)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Makes the file from what `contents` writes.
    pub fn write(self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let write = || {
            let mut sink = BufWriter::new(uninterrupted(|| fs::File::create_new(self.file()))?);
            contents(&mut sink)?;
            sink.flush()
        };
        write().map_err(|cause| failure(&self.path, &cause))?;
        Ok(self)
    }

    /// Puts the file in its place, once the disk has taken all of it.
    pub fn finish(self) -> Result<()> {
        Self::finish_all(vec![self])
    }

    /// For files that belong together: none is put in its place until all of them can be.
    pub fn finish_all(all: Vec<Self>) -> Result<()> {
        let each = |act: fn(&Self) -> io::Result<()>| {
            all.iter().try_for_each(|it| act(it).map_err(|cause| failure(&it.path, &cause)))
        };
        each(|draft| {
            fs::File::options().write(true).open(draft.file())?.sync_all()?;
            let permissions = old_permissions(&draft.target)?;
            permissions.map_or(Ok(()), |old| fs::set_permissions(draft.file(), old))
        })?;
        uninterrupted(|| each(|draft| fs::rename(draft.file(), &draft.target)))
    }

    fn file(&self) -> PathBuf {
        self.folder().join(Self::NAME)
    }

    fn unguarded(path: &Path) -> Result<Self> {
        let begin = || {
            let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let parent = target.parent().unwrap_or(&target);
            fs::create_dir_all(parent)?;
            let folder = TemporaryFolder::new(parent, ".eyewall-")?;
            Ok(Self { folder, path: path.to_owned(), target })
        };
        begin().map_err(|cause| failure(path, &cause))
    }
}

/// `path` if nothing is there, or else the first free one of `name-2.ext`, `name-3.ext`...
pub fn unused_path(path: &Path) -> PathBuf {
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

/// Those of the file that would be replaced, if there is one and it may be.
fn old_permissions(path: &Path) -> io::Result<Option<fs::Permissions>> {
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not a plain file")),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        old => Ok(old.ok().map(|old| old.permissions())),
    }
}

fn failure(path: &Path, cause: &io::Error) -> Error {
    let remedy = "check the path, its permissions and the free space";
    Error::file("write", path, format_args!("{cause}; {remedy}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        write_whole(&path, &Inputs::default(), |sink| sink.write_all(b"old")).unwrap();
        let failure = write_whole(&path, &Inputs::default(), |sink| {
            sink.write_all(b"half")?;
            Err(io::Error::other("disk full"))
        });
        assert!(failure.unwrap_err().to_string().contains("out.txt: disk full"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn an_input_is_refused_under_every_name() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("input"), b"old").unwrap();
        fs::write(path("twin"), b"old").unwrap();
        fs::hard_link(path("input"), path("hard")).unwrap();
        std::os::unix::fs::symlink("input", path("soft")).unwrap();
        std::os::unix::fs::symlink(".", path("here")).unwrap();
        let inputs = Inputs::default();
        inputs.locate(path("soft")).open().unwrap();
        let write = |name| write_whole(&path(name), &inputs, |sink| sink.write_all(b"new"));
        for name in ["input", "hard", "soft", "here/input", "absent/../input"] {
            assert!(write(name).unwrap_err().to_string().contains("reads that file"), "{name}");
        }
        write("twin").unwrap();
        assert_eq!(fs::read(path("input")).unwrap(), b"old");
    }

    #[test]
    fn a_new_file_has_ordinary_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (ours, plain) = (folder.path().join("new/ours"), folder.path().join("plain"));
        write_whole(&ours, &Inputs::default(), |sink| sink.write_all(b"x")).unwrap();
        fs::write(&plain, b"x").unwrap();
        let permissions = |path| fs::metadata(path).unwrap().permissions();
        assert_eq!(permissions(&ours), permissions(&plain));
    }
}
