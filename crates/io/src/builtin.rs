//! The files that ship with the program. The `eyewall` crate embeds them and hands them down, so that
//! the crates below it package without them, and are not rebuilt when one changes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Each file's contents, by its path within the folder, with `/` between the parts.
pub type Folder = BTreeMap<String, &'static [u8]>;

pub struct Files {
    pub assets: Folder,
    pub scenes: Folder,
    pub shaders: Folder,
}

static FILES: OnceLock<Files> = OnceLock::new();

/// Only the first call has any effect.
pub fn provide(files: fn() -> Files) {
    FILES.get_or_init(files);
}

/// Unit tests come in by no public entry, so they read the checkout that Cargo runs them in.
pub fn files() -> &'static Files {
    FILES.get_or_init(|| {
        let member = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let checkout = member.ancestors().find(|it| it.join("shaders").is_dir());
        let read = |name| {
            let mut folder = Folder::new();
            checkout.iter().for_each(|it| read_into(&mut folder, &it.join(name), ""));
            folder
        };
        Files { assets: read("assets"), scenes: read("scenes"), shaders: read("shaders") }
    })
}

fn read_into(folder: &mut Folder, path: &Path, prefix: &str) {
    for entry in path.read_dir().into_iter().flatten().flatten() {
        let name = format!("{prefix}{}", entry.file_name().display());
        match fs::read(entry.path()) {
            Ok(bytes) => _ = folder.insert(name, bytes.leak()),
            Err(_) => read_into(folder, &entry.path(), &format!("{name}/")),
        }
    }
}
