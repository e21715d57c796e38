//! Packs, as they are made, sent on and opened.

use serde_json::{Value, json};

use crate::folder::{Folder, TINY, finish, json, names, run};

const SCENE: &str = "[terrain]\nheightmap = 'ground.asc'\ncrs = 'EPSG:32610'\ndrape = 'photo.png'\n\
    scatter = false\ncrop = [500010, 4000010, 500070, 4000050]\n\
    [[prop]]\nmodel = 'hut.obj'\nat = [10, 0]\nscale = 8\n\
    [flow]\nduration = 20\nspeed = 10\n[[flow.source]]\nat = [-10, 0]\nrate = 'inflow.csv'\n";

fn valley() -> Folder {
    let folder = Folder::with_scene(SCENE);
    let heights = (0..200 * 200_u32).map(|it| format!("{} ", (it % 200).abs_diff(15) as f32 / 7.3));
    let header = "ncols 200\nnrows 200\nxllcorner 500000\nyllcorner 4000000\ncellsize 2\n";
    folder.write("ground.asc", &format!("{header}{}", String::from_iter(heights)));
    let photo = image::RgbImage::from_fn(40, 40, |x, y| [x as u8 * 6, y as u8 * 6, 40].into());
    photo.save(folder.path("photo.png")).unwrap();
    folder.write("photo.pgw", "10\n0\n0\n-10\n500005\n4000395\n");
    folder.write("hut.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 4 3\nf 2 3 4\n");
    folder.write("inflow.csv", "time,flow (cfs)\n0,100\n20,700\n");
    folder
}

#[test]
fn a_pack_alone_renders_the_same_bytes_as_its_scene() {
    let (home, away) = (valley(), Folder::with_scene(""));
    let (set, shot) = ("--set sun.elevation=50", format!("{TINY} --time 1.5"));
    run(&home, &format!("export scene.toml {set} -o a.eyewall"));
    run(&home, &format!("render scene.toml {set} {shot} -o a.png"));
    std::fs::copy(home.path("a.eyewall"), away.path("a.eyewall")).unwrap();
    run(&away, &format!("render a.eyewall {shot} -o a.png"));
    assert!(home.picture("a.png") == away.picture("a.png"));
    assert_eq!(names(&away, ""), ["a.eyewall", "a.png", "scene.toml"]);

    let terrain = json(&away, "info a.eyewall --json")["terrain"].take();
    assert_eq!(terrain, json(&home, "info scene.toml --json")["terrain"]);
    assert_eq!([&terrain["columns"], &terrain["rows"]], [30, 20]);
    let refusal = |arguments| finish(&mut away.eyewall(arguments), 1);
    assert!(refusal("export a.eyewall -o a.eyewall").contains("the scene reads that file"));
    assert!(refusal("info a.eyewall --set terrain.height_scale=2").contains("already cut"));
}

/// Both are of a ramp of 24 by 16 samples, with a pond behind a dam and 120 m³ of inflow. Between them
/// they have every kind of entry. They are never made again: a new kind gets a new pack.
#[test]
fn packs_of_the_first_release_open_whole() {
    let folder = Folder::with_scene("");
    let info = |name: &str, time: &str| {
        let pack = format!("{}/tests/packs/version-1/{name}.eyewall", env!("CARGO_MANIFEST_DIR"));
        let text = finish(folder.eyewall("info --json --time").args([time, &pack]), 0);
        serde_json::from_str::<Value>(&text).unwrap()
    };
    let (start, solved, played) = (info("solved", "0"), info("solved", "60"), info("played", "60"));
    assert_eq!(start["terrain"], played["terrain"]);
    assert_eq!(start["terrain"]["bounds"], json!([500e3, 4000e3, 500_048.0, 4_000_032.0]));
    assert!(start["terrain"]["crs"] == "EPSG:32610" && start["terrain"]["max"] == 105.75);
    assert_eq!([&start["lakes"][0]["volume"], &start["flow"]["volume"]], [416.0, 424.0]);
    assert_eq!(start["props"][0]["bounds"], json!([[0.0, 0.0, 0.0], [2.0, 3.0, 1.0]]));
    assert_eq!(start["town"]["footprint_area"], 24.0);
    assert_eq!(solved["flow"]["date"], "2024-09-14 06:01");
    assert_eq!(played["flow"]["results"]["seconds"], json!([0.0, 30.0, 60.0]));
    for end in [solved, played] {
        assert!((end["flow"]["volume"].as_f64().unwrap() - 544.0).abs() < 0.05, "{end}");
    }
}
