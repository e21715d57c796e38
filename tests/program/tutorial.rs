//! Follows the tutorial, but for the window and the pictures, with the files that it downloads.

use crate::folder::{Folder, run};
use crate::samples::shared;

#[test]
fn the_tutorial_prints_what_it_shows() {
    let Some(downloads) = shared("places/real") else { return };
    let (folder, mut printed) = (Folder::with_scene(""), String::new());
    std::fs::create_dir(folder.path("download")).unwrap();
    for block in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        for line in text.lines() {
            match (language.trim(), &Vec::from_iter(line.split(' '))[..]) {
                ("toml", _) => folder.write("valley.toml", text),
                ("text", _) => assert!(printed.contains(line), "{line:?} is not in {printed:?}"),
                (_, ["curl", .., copy, address]) => {
                    let name = address.rsplit('/').next().unwrap();
                    std::fs::copy(downloads.join(name), folder.path(copy)).unwrap();
                }
                (_, ["eyewall", arguments @ ..]) if matches!(arguments[0], "info" | "export") => {
                    printed = run(&folder, &arguments.join(" "));
                }
                _ => {}
            }
        }
    }
    assert!(folder.path("outline.geojson").is_file());
}
