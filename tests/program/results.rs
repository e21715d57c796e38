//! Other models' floods, and our own played back, through the commands.

use std::path::Path;

use serde_json::Value;

use crate::folder::{Folder, TINY, finish, json, names, run};
use crate::samples::shared;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

fn copy(from: &Path, folder: &Folder, to: &str) {
    std::fs::write(folder.path(to), std::fs::read(from).unwrap()).unwrap();
}

#[test]
fn real_runs_meet_every_probe() {
    let Some(runs) = shared("results") else { return };
    let runs =
        std::fs::read_dir(runs).unwrap().map(|it| it.unwrap().path()).filter(|it| it.is_dir());
    for run in runs {
        let wanted: Value =
            serde_json::from_slice(&std::fs::read(run.join("expected.json")).unwrap()).unwrap();
        let probes = wanted["probes"].as_array().unwrap();
        let gauge = |(index, it): (usize, &Value)| {
            format!("{{ name = '{index}', at.map = {} }},", it["map"])
        };
        let file = run.join(wanted["results"].as_str().unwrap());
        let bare = format!(
            "[flow]\nresults = {file:?}\ngauge = [{}]\n",
            String::from_iter(probes.iter().enumerate().map(gauge))
        );
        let on_terrain = wanted["terrain"]
            .as_str()
            .map(|it| format!("{bare}[terrain]\nheightmap = {:?}", run.join(it)));
        for scene in on_terrain.iter().chain([&bare]) {
            let folder = Folder::with_scene(scene);
            let seconds = Vec::from_iter(wanted["seconds"].as_array().unwrap().iter().map(number));
            for (index, probe) in probes.iter().enumerate() {
                let info = json(
                    &folder,
                    &format!(
                        "info scene.toml --json --time {}",
                        seconds[number(&probe["frame"]) as usize]
                    ),
                );
                let (results, gauge) = (&info["flow"]["results"], &info["flow"]["gauges"][index]);
                assert_eq!(results["format"], wanted["format"]);
                assert_eq!(
                    Vec::from_iter(results["seconds"].as_array().unwrap().iter().map(number)),
                    seconds
                );
                let is_near = |key: &str, tolerance: f64| {
                    (number(&gauge[key]) - number(&probe[key])).abs() <= tolerance
                };
                let is_met = match probe["level"].is_null() {
                    true => gauge["level"].is_null(),
                    false => {
                        !gauge["level"].is_null()
                            && is_near("level", 0.002)
                            && (probe["speed"].is_null() || is_near("speed", 0.02))
                    }
                };
                assert!(is_met, "{file:?}: {gauge} for {probe}");
                if *scene == bare {
                    assert_eq!(info["terrain"]["crs"], wanted["crs"]);
                    assert!((0..4).all(|it| {
                        (number(&info["terrain"]["bounds"][it]) - number(&wanted["bounds"][it]))
                            .abs()
                            < 0.1
                    }));
                }
            }
        }
    }
}

#[test]
fn the_page_on_results_prints_what_it_shows() {
    let Some(muncie) = shared("results/hecras-muncie") else { return };
    let (folder, mut printed) = (Folder::with_scene(""), String::new());
    copy(&muncie.join("Muncie2DOnly_SI.p01.hdf"), &folder, "river.p01.hdf");
    copy(&muncie.join("subterrain_exported.tif"), &folder, "terrain.tif");
    let page = include_str!("../../docs/results.md").split("\n## ").nth(1).unwrap();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        for line in text.lines() {
            match (language.trim(), line.strip_prefix("eyewall ")) {
                ("toml", _) => folder.write("river.toml", text),
                ("text", _) => assert!(printed.contains(line), "{line:?} is not in {printed:?}"),
                (_, Some(command)) if command.starts_with("info") => {
                    printed = run(&folder, command)
                }
                _ => {}
            }
        }
    }
    // HEC-RAS's own account in the file ends with 293.501 thousand cubic metres.
    let volume = number(&json(&folder, "info river.toml --json --time 1e5")["flow"]["volume"]);
    assert!((volume / 293_501.0 - 1.0).abs() < 0.002, "{volume}");
}

#[test]
fn our_own_series_plays_back_as_the_flood_that_wrote_it() {
    let ground = "[terrain]\ncell_size = 2\nnoise = { samples = 33, landform = [\
        { at = [0, 0], radius = 1000, elevation = 8 }, { at = [0, 0], radius = 14, blend = 12, elevation = 0 }] }\n";
    let gauges = "gauge = [{ name = 'near', at = [-10, 2] }, { name = 'far', at = [8, -6] }, { name = 'hill', at = [30, 30] }]";
    for cell_size in [2, 6] {
        let source = "source = [{ at = [-12, 0], radius = 4, rate = 20 }]";
        let folder = Folder::with_scene(&format!(
            "{ground}[flow]\nduration = 50\ncell_size = {cell_size}\n{source}\n{gauges}"
        ));
        folder.write("played.toml", &format!("{ground}[flow]\nresults = 'out'\n{gauges}"));
        let plain = json(&folder, "simulate scene.toml -o out --json --every 15");
        let solved = json(&folder, "simulate scene.toml -o out --json --every 20");
        assert_eq!(solved["steps"], plain["steps"]);
        assert_eq!(
            names(&folder, "out/depth"),
            ["00000.tif", "00020.tif", "00040.tif", "00050.tif"]
        );
        for time in [20, 50] {
            let [solved, played] = ["scene", "played"].map(|it| {
                json(&folder, &format!("info {it}.toml --json --time {time}"))["flow"].take()
            });
            assert!(
                (number(&played["volume"]) / number(&solved["volume"]) - 1.0).abs() < 1e-3,
                "{played} {solved}"
            );
            for gauge in 0..2 {
                let levels = [&solved, &played].map(|it| number(&it["gauges"][gauge]["level"]));
                assert!(
                    (levels[0] - levels[1]).abs() < if cell_size == 2 { 1e-3 } else { 0.05 },
                    "{levels:?}"
                );
            }
            assert!(
                played["gauges"][2]["level"].is_null() && played["gauges"][0]["speed"].is_null()
            );
        }
        let again = json(&folder, "simulate played.toml -o again --json");
        assert!(
            (number(&again["volume"]["final"]) - 1000.0).abs() < 1.0
                && again["gauges"][0]["arrival"] == 20.0,
            "{again}"
        );
        assert!(!names(&folder, "again").contains(&"max_speed.tif".into()));
        assert!(
            finish(&mut folder.eyewall("simulate scene.toml -o out --every 0.001"), 1)
                .contains("10,000")
        );
    }
}

#[test]
fn a_played_flood_is_drawn_to_its_end_and_its_pack_gives_the_same_bytes() {
    let folder = Folder::with_scene(
        "flow = { results = 'run.hdf', speed = 600, section = [{ name = 's', line = [[-15, -20], [-15, 20]] }] }\n\
         label = [{ text = '{flow.volume}' }]\n\
         prop = [{ model = 'builtin:boat.obj', position = [-15, 101, -10], drifts = true }]",
    );
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/results/feet.p01.hdf"),
        &folder,
        "run.hdf",
    );
    run(&folder, "export scene.toml -o flood.eyewall");
    run(&folder, &format!("render scene.toml -o clip/ --fps 1 {TINY}"));
    let frames =
        Vec::from_iter(names(&folder, "clip").into_iter().filter(|it| it.ends_with(".png")));
    assert_eq!(frames.len(), 3);
    // Half a metre a second, through 10 m of each of three cells that are 2.42, 2.26 and 2.1 m deep.
    let peak = number(&json(&folder, "simulate scene.toml -o out --json")["sections"][0]["peak"]);
    assert!((peak.abs() / 33.9 - 1.0).abs() < 0.1, "{peak}");
    std::fs::remove_file(folder.path("run.hdf")).unwrap();
    run(&folder, &format!("render flood.eyewall -o packed.png --time 1 {TINY}"));
    assert!(folder.picture("packed.png") == folder.picture(&format!("clip/{}", frames[1])));
}
