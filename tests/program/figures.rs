//! A town's figures with and without a second source, in files and in a site.

use serde_json::{Value, json};

use crate::folder::{Folder, finish, json, names, run};

const SCENE: &str = "[terrain]\nheightmap = 'ground.asc'\nscatter = false\nsurround = false\n\
    [town]\nfeatures = 'town.geojson'\nheight = 5\n\
    [flow]\nduration = 120\nedges = 'closed'\nroughness = 0.1\n\
    [[flow.source]]\nat = [-11, 0]\nrate = [[0, 8], [20, 8], [21, 0]]\n\
    [[flow.gauge]]\nname = '<b>'\nat = [-35, 0]\n\
    [[flow.section]]\nname = '@SUM(1)'\nline = [[-20, -12], [-20, 12]]\n";

/// A ramp of 80 by 24 m that rises to the east, with a house at its foot and one at its top.
fn village() -> Folder {
    let folder = Folder::with_scene(SCENE);
    let row = String::from_iter((0..40).map(|column| format!("{} ", f64::from(column) / 4.0)));
    let header = "ncols 40\nnrows 12\nxllcorner 5000\nyllcorner 4000\ncellsize 2\n";
    folder.write("ground.asc", &format!("{header}{}", format!("{row}\n").repeat(12)));
    let house = |(name, x): (&str, i32)| {
        let ring = [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]].map(|[a, b]| [5000 + x + a, 4016 + b]);
        let geometry = json!({"type": "Polygon", "coordinates": [ring]});
        json!({"type": "Feature", "properties": {"name": name, "id": "007"}, "geometry": geometry})
    };
    let features = [("=Mill \"é\"", 4), ("Top", 70)].map(house);
    folder.write(
        "town.geojson",
        &json!({"type": "FeatureCollection", "features": features}).to_string(),
    );
    folder
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_run_gives_its_sections_its_buildings_and_its_change_from_another() {
    let folder = village();
    let first = json(&folder, "simulate scene.toml -o before --json");
    assert_eq!(first["buildings"], json!({"count": 2, "flooded": 1}));
    // The line runs south, so its right is west, where all the water goes.
    let section = &first["sections"][0];
    assert!((number(&section["volume"]) / 164.0 - 1.0).abs() < 0.02, "{section}");
    assert!(
        section["name"] == "@SUM(1)" && (number(&section["peak"]) - 8.0).abs() < 1.5,
        "{section}"
    );
    let table = folder.text("before/sections.csv");
    let discharges =
        table.lines().skip(1).map(|row| row.split_once(',').unwrap().1.parse::<f64>().unwrap());
    assert!(
        table.starts_with("time,'@SUM(1)\n0,0\n")
            && (discharges.sum::<f64>() * 0.1 - 164.0).abs() < 4.0
    );

    let town: Value = serde_json::from_str(&folder.text("before/buildings.geojson")).unwrap();
    let [mill, top] = [0, 1].map(|index| &town["features"][index]);
    assert_eq!(top["properties"], json!({"name": "Top", "id": "007", "max_depth": 0.0}));
    assert_eq!(mill["properties"]["name"], "=Mill \"é\"");
    assert!(
        mill["geometry"]["coordinates"][0].as_array().unwrap().contains(&json!([5004.0, 4016.0]))
    );
    let beside = number(&first["gauges"][0]["peak_level"]) - 0.25;
    assert!((number(&mill["properties"]["max_depth"]) - beside).abs() < 0.15, "{mill} {beside}");

    let more = "--set flow.source.1={at=[-11,6],rate=1}";
    let second =
        json(&folder, &format!("simulate scene.toml {more} -o after --against before --json"));
    let rise =
        number(&second["gauges"][0]["peak_depth"]) - number(&first["gauges"][0]["peak_depth"]);
    let at_the_gauge = "--set terrain.crop=[5002,4008,5006,4012]";
    let change =
        json(&folder, &format!("info after/change.tif {at_the_gauge} --json"))["terrain"].take();
    assert!(rise > 0.2 && (number(&change["max"]) - rise).abs() < 0.03, "{rise} {change}");

    let refusal = |arguments| finish(&mut folder.eyewall(arguments), 1);
    assert!(refusal("simulate scene.toml -o before --against before").contains("reads that file"));
    assert!(refusal("simulate scene.toml -o after --against nowhere").contains("no such file"));
    // The picture's other run need not be there yet, and an old change must not pass for a new one.
    run(&folder, "simulate scene.toml --set flow.duration=1 --set picture.against=later -o after");
    assert!(!names(&folder, "after").contains(&"change.tif".to_owned()));
}

#[test]
fn a_played_flood_gives_the_same_buildings_and_no_change_from_a_pack_too() {
    let folder = village();
    run(&folder, "simulate scene.toml -o solved --every 2");
    let ground = SCENE.split_once("[flow]").unwrap().0;
    let map = "[picture]\nmap = 'change'\nagainst = 'solved'";
    folder.write("played.toml", &format!("{ground}[flow]\nresults = 'solved/depth'\n{map}"));
    run(&folder, "export played.toml -o played.eyewall");
    let summary = json(&folder, "simulate played.eyewall -o played --against solved --json");
    assert_eq!(summary["buildings"], json!({"count": 2, "flooded": 1}));
    let [solved, played] = ["solved", "played"].map(|name| {
        let town: Value =
            serde_json::from_str(&folder.text(&format!("{name}/buildings.geojson"))).unwrap();
        number(&town["features"][0]["properties"]["max_depth"])
    });
    assert!((solved - played).abs() < 0.1, "{solved} {played}");
    let in_the_pool = "--set terrain.crop=[5000,4000,5008,4012]";
    let change =
        json(&folder, &format!("info played/change.tif {in_the_pool} --json"))["terrain"].take();
    assert!(number(&change["min"]) > -0.1 && number(&change["max"]) < 0.1, "{change}");
    let now = json(&folder, "info played.eyewall --time 120 --json");
    assert_eq!(now["flow"]["buildings"], summary["buildings"]);
}

#[test]
fn a_site_has_the_player_the_pack_a_poster_and_the_figures() {
    let folder = village();
    let export = || {
        let mut command = folder.eyewall("export scene.toml --web -o site/ --set flow.duration=30");
        command.args(["--title", "</title><script>&"]).env("EYEWALL_PLAYER", folder.path("player"));
        command
    };
    assert!(finish(&mut export(), 1).contains("scripts/web"));
    std::fs::create_dir(folder.path("player")).unwrap();
    for name in ["index.html", "eyewall_bg.wasm", "other.eyewall"] {
        folder.write(&format!("player/{name}"), "<title>eyewall</title>");
    }
    finish(&mut export(), 0);
    let files = "eyewall_bg.wasm figures.json index.html poster.jpg scene.eyewall site.json";
    assert_eq!(names(&folder, "site").join(" "), files);
    assert_eq!(folder.text("site/index.html"), "<title>&lt;/title&gt;&lt;script&gt;&amp;</title>");
    assert_eq!(folder.picture("site/poster.jpg").dimensions(), (1280, 720));
    assert_eq!(json(&folder, "info site/scene.eyewall --json")["town"]["buildings"], 2);

    let figures: Value = serde_json::from_str(&folder.text("site/figures.json")).unwrap();
    let curve = |value: &Value| Vec::from_iter(value.as_array().unwrap().iter().map(number));
    let (times, gauge) = (curve(&figures["times"]), &figures["gauges"][0]);
    assert!(times.len() <= 500 && times.last() == Some(&30.0) && gauge["name"] == "<b>");
    let deepest = curve(&gauge["depths"]).into_iter().fold(0.0, f64::max);
    assert!(deepest > 0.3 && (deepest - number(&gauge["peak_depth"])).abs() < 0.02, "{gauge}");
    assert_eq!(curve(&figures["sections"][0]["discharges"]).len(), times.len());

    folder.write("site/index.html", "mine");
    assert!(finish(&mut export(), 1).contains("eyewall did not write"));
}
