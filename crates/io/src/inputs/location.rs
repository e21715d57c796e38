//! A path, with the `Inputs` that it is read through.

use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use super::{Found, Inputs, Metadata, Reader, Storage, assets, disk};

/// Two are equal if they are the same path in the same storage, whatever records them.
#[derive(Clone)]
pub struct Location {
    inputs: Inputs,
    path: PathBuf,
    /// A folder that the user lets this file refer into, besides its own.
    pub trusted_folder: Option<PathBuf>,
    /// Why it must not be read.
    refusal: Option<Arc<str>>,
}

impl Location {
    pub(super) fn new(inputs: Inputs, path: PathBuf) -> Self {
        Self { inputs, path, trusted_folder: None, refusal: None }
    }

    /// With a record of its own, for a file that belongs to no scene.
    pub fn disk(path: impl Into<PathBuf>) -> Self {
        Inputs::default().locate(path)
    }

    /// A name within the embedded `assets` folder.
    pub fn builtin(name: impl Into<PathBuf>) -> Self {
        Inputs { storage: assets::storage(), ..Inputs::default() }.locate(name)
    }

    pub fn is_builtin(&self) -> bool {
        Arc::ptr_eq(&self.inputs.storage, &assets::storage())
    }

    pub fn is_on_disk(&self) -> bool {
        Arc::ptr_eq(&self.inputs.storage, &disk())
    }

    pub fn is_in_pack(&self) -> bool {
        self.inputs.storage.is_pack()
    }

    pub(crate) fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Another file in the same storage.
    pub fn with_path(&self, path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), refusal: None, ..self.clone() }
    }

    pub fn join(&self, name: impl AsRef<Path>) -> Self {
        self.with_path(self.path.join(name))
    }

    pub fn parent(&self) -> Self {
        self.with_path(self.path.parent().unwrap_or(&self.path))
    }

    /// A file on disk that was made from this one, such as by unpacking it.
    pub(crate) fn derived(&self, path: PathBuf) -> Self {
        self.inputs.on_disk(path)
    }

    /// The same file, recorded with `other` from now on.
    pub fn recorded_with(&self, other: &Self) -> Self {
        let inputs = Inputs { record: other.inputs.record.clone(), ..self.inputs.clone() };
        Self { inputs, ..self.clone() }
    }

    /// Every attempt to read the result fails with `cause`.
    pub(crate) fn refused(self, cause: String) -> Self {
        Self { refusal: Some(cause.into()), ..self }
    }

    fn storage(&self) -> io::Result<&dyn Storage> {
        match &self.refusal {
            Some(cause) => Err(io::Error::new(io::ErrorKind::PermissionDenied, cause.to_string())),
            None => Ok(&*self.inputs.storage),
        }
    }

    /// Records it as an input, even if it is missing.
    pub fn record(&self) {
        if let Ok(storage) = self.storage() {
            let found = Found::at(storage, &self.path);
            // A pack's scene must not be able to strike a file on disk from the record.
            if self.is_on_disk() || !self.inputs.record().contains_key(&self.path) {
                self.inputs.record().insert(self.path.clone(), found);
            }
        }
    }

    /// Records it too.
    pub fn open(&self) -> io::Result<Box<dyn Reader>> {
        if !self.inputs.record().contains_key(&self.path) {
            self.record();
        }
        self.storage()?.open(&self.path)
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        self.storage()?.metadata(&self.path)
    }

    pub fn is_file(&self) -> bool {
        self.metadata().is_ok_and(|it| !it.is_folder)
    }

    pub fn is_folder(&self) -> bool {
        self.metadata().is_ok_and(|it| it.is_folder)
    }

    /// The names in this folder, sorted.
    pub fn list(&self) -> io::Result<Vec<OsString>> {
        let mut names = self.storage()?.list(&self.path)?;
        names.sort();
        Ok(names)
    }

    /// On disk, with no links in it. None if it is missing, or is not on disk.
    pub fn real_path(&self) -> Option<PathBuf> {
        self.storage().ok()?.real_path(&self.path)
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.inputs.storage, &other.inputs.storage)
            && (&self.path, &self.trusted_folder) == (&other.path, &other.trusted_folder)
    }
}

impl Eq for Location {}

impl Hash for Location {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_builtin() { "builtin:" } else { "" }, self.path.display())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
