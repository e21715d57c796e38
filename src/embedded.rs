//! The shaders, scenes and assets that are built into the binary.

use eyewall_io::builtin::{self, Files, Folder};
use include_dir::{Dir, include_dir};

#[cfg(not(target_arch = "wasm32"))]
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
/// A page fetches them, if a scene needs them.
#[cfg(target_arch = "wasm32")]
static ASSETS: Dir = Dir::new("", &[]);
static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");
static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// Hands them to the crates below. Every way into the library calls it first.
pub(crate) fn provide() {
    builtin::provide(|| Files {
        assets: files(&ASSETS),
        scenes: files(&SCENES),
        shaders: files(&SHADERS),
    });
}

fn files(folder: &'static Dir) -> Folder {
    let own =
        folder.files().map(|it| (it.path().to_string_lossy().replace('\\', "/"), it.contents()));
    own.chain(folder.dirs().flat_map(files)).collect()
}
