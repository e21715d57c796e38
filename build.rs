//! Rebuilds the crate when a file in one of its embedded folders is added or changed.

fn main() {
    for folder in ["assets", "scenes", "shaders"] {
        // Cargo would rebuild every time if it watched a path that is missing.
        if std::path::Path::new(folder).exists() {
            println!("cargo::rerun-if-changed={folder}");
        }
    }
}
