//! Follows docs/adding-an-effect.md.

use std::path::Path;
use std::process::Command;

use crate::folder::{Folder, TINY, finish};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each file that the tutorial names, and its text once the tutorial is done with it.
fn edited_files() -> Vec<(&'static str, String)> {
    let parts = Vec::from_iter(include_str!("../../docs/adding-an-effect.md").split("```"));
    let edits = parts.as_chunks().0.iter().filter_map(|[prose, block]| {
        let file = prose.lines().last()?.strip_prefix('`')?.strip_suffix('`')?;
        let (language, text) = block.split_once('\n')?;
        let old = std::fs::read_to_string(Path::new(ROOT).join(file));
        if language != "diff" {
            assert!(old.is_err(), "{file} is there already");
            return Some((file, text.to_owned()));
        }
        let lines = |marks: &str| {
            String::from_iter(
                text.split_inclusive('\n').filter(|it| marks.contains(&it[..1])).map(|it| &it[1..]),
            )
        };
        let old = old.unwrap();
        assert_eq!(old.matches(&lines(" ")).count(), 1, "{file}");
        Some((file, old.replace(&lines(" "), &lines(" +"))))
    });
    edits.collect()
}

#[test]
fn its_edits_apply_and_its_shader_compiles() {
    let (files, folder) = (edited_files(), Folder::with_scene(""));
    assert_eq!(files.len(), 6);
    // Only shaders that the program knows of are read, so it stands in for one that this frame does not use.
    folder.copy_shaders();
    folder.write("shaders/mist.wgsl", &files[0].1);
    finish(&mut folder.eyewall(&format!("graph scene.toml {TINY} --shaders shaders")), 0);
}

#[test]
#[ignore = "it builds the crate again"]
fn the_program_that_it_makes_darkens_the_corners_at_its_hotkey() {
    let folder = Folder::with_scene("");
    let parts = [
        "Cargo.toml",
        "Cargo.lock",
        "build.rs",
        "assets",
        "benches",
        "crates",
        "examples",
        "scenes",
        "shaders",
        "src",
    ];
    finish(Command::new("cp").arg("-R").args(parts).arg(folder.path("")).current_dir(ROOT), 0);
    edited_files().iter().for_each(|(file, text)| folder.write(file, text));
    // Under another name, it shares the dependencies that are built and replaces nothing.
    folder.write(
        "Cargo.toml",
        &folder
            .text("Cargo.toml")
            .replace("[[bin]]\nname = \"eyewall\"", "[[bin]]\nname = \"vignetted\""),
    );
    let program = Path::new(env!("CARGO_BIN_EXE_eyewall")).with_file_name("vignetted");
    let target = program.ancestors().nth(2).unwrap();
    finish(
        Command::new(env!("CARGO"))
            .arg("build")
            .arg("--target-dir")
            .arg(target)
            .current_dir(folder.path("")),
        0,
    );

    let mut desktop = crate::desktop::Desktop::open_in(
        folder.running(&program),
        "scene.toml --size 160x90 --quality low",
    );
    let [plain, dark] = ["p", "x"].map(|key| desktop.picture_after(key));
    assert!(
        dark[(0, 0)][2] < plain[(0, 0)][2] - 40
            && dark[(80, 45)][2].abs_diff(plain[(80, 45)][2]) < 3
    );
}
