//! Follows the tutorials, but for the window and the clips, with the files that they download.

use crate::folder::{Folder, TINY, run};
use crate::samples::shared;

/// The language and the text of each block of code.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let blocks = page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    blocks.map(|(language, text)| (language.trim(), text))
}

#[test]
fn the_tutorial_prints_what_it_shows() {
    let Some(downloads) = shared("places/real") else { return };
    let (folder, mut printed) = (Folder::with_scene(""), String::new());
    std::fs::create_dir(folder.path("download")).unwrap();
    for (language, text) in blocks(include_str!("../../docs/tutorial.md")) {
        for line in text.lines() {
            match (language, &Vec::from_iter(line.split(' '))[..]) {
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

/// Its flood is cut short once it has reached both banks, and its pictures are of the start.
#[test]
fn the_town_tutorial_keeps_one_bank_dry_in_under_40_lines() {
    let Some(downloads) = shared("town") else { return };
    let (folder, mut printed) = (Folder::with_scene(""), Vec::<String>::new());
    for (language, text) in blocks(include_str!("../../docs/town-tutorial.md")) {
        assert!(text.lines().count() < 40);
        for line in text.lines().map(|line| line.replace('"', "")) {
            let command = line.trim_start_matches("eyewall ");
            match (language, &Vec::from_iter(line.split(' '))[..]) {
                ("toml", _) => folder.write("lyon.toml", text),
                ("csv", _) => folder.write("saone.csv", text),
                ("text", _) => {
                    assert!(printed[0].contains(&line), "{line:?} is not in {printed:?}")
                }
                (_, ["curl", .., name, _]) => {
                    std::fs::copy(downloads.join(name), folder.path(name)).unwrap();
                }
                (_, ["eyewall", "info", ..]) => printed.push(run(&folder, command)),
                (_, ["eyewall", "simulate", ..]) => {
                    printed
                        .push(run(&folder, &format!("{command} --set flow.duration=1100 --json")));
                }
                (_, ["eyewall", "render", _, "--time", time, ..]) => {
                    let command = command.replace(&format!("--time {time}"), "--time 0");
                    run(&folder, &format!("{command} {TINY}"));
                }
                _ => {}
            }
        }
    }
    let [before, after] =
        [1, 2].map(|run| serde_json::from_str::<serde_json::Value>(&printed[run]).unwrap());
    let is_wet =
        |run: &serde_json::Value| [0, 1].map(|bank| run["gauges"][bank]["arrival"].is_number());
    assert_eq!([is_wet(&before), is_wet(&after)], [[true, true], [false, true]]);
    assert!(after["buildings"]["flooded"].as_u64() < before["buildings"]["flooded"].as_u64());
    assert!(folder.path("change.png").is_file() && folder.path("buildings.png").is_file());

    // In coarse cells, buildings leave a sliver of one beside the wall, which must not fill past its crest.
    let behind = "--set flow.gauge.0.at.map=[1842183,5175040]";
    let coarse = format!(
        "simulate lyon.toml --set flow.cell_size=25 --set flow.duration=1600 {behind} -o coarse --json"
    );
    assert_eq!(is_wet(&serde_json::from_str(&run(&folder, &coarse)).unwrap()), [false, true]);
}
