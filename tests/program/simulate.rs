//! `eyewall simulate` and the files that it leaves, and the other commands on a flood.

use serde_json::Value;

use crate::folder::{Folder, TINY, finish, json, names, run};

const SCENE: &str = "[terrain]\nheightmap = 'ground.asc'\n\
    [flow]\nduration = 60\ncell_size = 4\nedges = 'closed'\n\
    [[flow.source]]\nat = [-30, 0]\nrate = 'inflow.csv'\n\
    [[flow.gauge]]\nname = '=pool, deep'\nat = { map = [500002, 4000010] }\n\
    [[flow.gauge]]\nname = 'hill'\nat = [39, 0]\n";

/// A ramp of 80 by 24 m that rises to the east.
fn ramp() -> Folder {
    let folder = Folder::with_scene(SCENE);
    let row =
        String::from_iter((0..40).map(|column| format!("{} ", 100.0 + f64::from(column) / 4.0)));
    let header = "ncols 40\nnrows 12\nxllcorner 500000\nyllcorner 4000000\ncellsize 2\n";
    folder.write("ground.asc", &format!("{header}{}", format!("{row}\n").repeat(12)));
    folder.write("inflow.csv", "time;rate\r\n0;0\r\n60;4,5\r\n");
    folder
}

#[test]
fn a_run_writes_maps_and_gauges_that_agree_with_its_summary() {
    let folder = ramp();
    let summary = json(&folder, "simulate scene.toml -o out --json");
    assert_eq!([&summary["columns"], &summary["rows"]], [20, 6]);
    for name in ["added", "final"] {
        assert!((summary["volume"][name].as_f64().unwrap() - 135.0).abs() < 1e-3, "{summary}");
    }
    let [pool, hill] = [0, 1].map(|index| &summary["gauges"][index]);
    assert!(pool["arrival"].as_f64().unwrap() > 1.0 && hill["arrival"].is_null());
    assert_eq!([&hill["peak_level"], &hill["peak_depth"]], [109.625, 0.0]);

    let files = "arrival.tif depth.tif extent.geojson gauges.csv hazard.tif max_depth.tif max_level.tif max_speed.tif";
    assert_eq!(names(&folder, "out").join(" "), files);
    let table = folder.text("out/gauges.csv");
    let rows = Vec::from_iter(table.lines());
    assert_eq!(
        rows[..3],
        ["time,\"'=pool, deep\",hill", "0,100.125,109.625", "0.05,100.125,109.625"]
    );
    assert!(rows.len() == 1202 && rows[1201].starts_with("60,"));

    let map = |name: &str| json(&folder, &format!("info out/{name}.tif --json"))["terrain"].take();
    let (deepest, arrival) = (map("max_depth"), map("arrival"));
    assert_eq!(
        deepest["bounds"],
        serde_json::json!([500_000.0, 4_000_000.0, 500_080.0, 4_000_024.0])
    );
    assert!((deepest["max"].as_f64().unwrap() - pool["peak_depth"].as_f64().unwrap()).abs() < 0.05);
    let by_the_gauge = "--set terrain.crop=[500000,4000000,500008,4000024]";
    let level = json(&folder, &format!("info out/max_level.tif --json {by_the_gauge}"))["terrain"]
        ["max"]
        .as_f64();
    assert!((level.unwrap() - pool["peak_level"].as_f64().unwrap()).abs() < 1e-3, "{level:?}");
    let extent: Value = serde_json::from_str(&folder.text("out/extent.geojson")).unwrap();
    let flooded = 120 - arrival["nodata"].as_u64().unwrap();
    assert_eq!(summary["flooded_area"], flooded as f64 * 16.0);
    assert_eq!(extent["features"][0]["properties"]["flooded_area"], summary["flooded_area"]);
    assert!(deepest["nodata"] == 0 && arrival["nodata"].as_u64().unwrap() > 90);
}

#[test]
fn nothing_is_written_unless_all_of_it_can_be() {
    let folder = ramp();

    folder.write("gauges.csv", "0,1");
    let refusal = |arguments: &str| finish(&mut folder.eyewall(arguments), 1);
    let reading = refusal("simulate scene.toml -o . --set flow.source.0.rate=gauges.csv");
    assert!(reading.contains("the scene reads that file"), "{reading}");
    folder.write("depth.tif", "earlier");
    assert!(refusal("simulate scene.toml -o .").contains("eyewall did not write"));
    assert!(refusal("simulate ground.asc -o .").contains("add a [flow]"));
    assert_eq!([folder.text("depth.tif"), folder.text("gauges.csv")], ["earlier", "0,1"]);
    assert_eq!(names(&folder, "").len(), 5);
}

/// A pond at the top of the ramp, whose dam goes at once.
const BREACH: &str = "[terrain]\nheightmap = 'ground.asc'\ncrs = 'EPSG:32610'\nscatter = false\n\
    [[lake]]\nat = [25, 0]\nlevel = 109\ndams = [[[20, -13], [20, 13]]]\n\
    [flow]\nduration = 60\nspeed = 30\nedges = 'closed'\nbreach = [{}]\n\
    gauge = [{ name = 'foot', at = [-39, 0] }, { name = 'top', at = [39, 0] }]\n";

#[test]
fn figures_and_exports_at_a_time_are_of_the_flood_then() {
    let folder = ramp();
    folder.write("scene.toml", BREACH);
    let [start, end] =
        [0, 2].map(|time| json(&folder, &format!("info scene.toml --json --time {time}")));
    let number = |value: &Value| value.as_f64().unwrap();
    let volume = number(&start["lakes"][0]["volume"]);
    assert_eq!(
        [volume, number(&start["flow"]["volume"]), number(&start["flow"]["flooded_area"])],
        [252.0, 252.0, 0.0]
    );
    let (flow, foot) = (&end["flow"], &end["flow"]["gauges"][0]);
    assert!(flow["time"] == 60.0 && (number(&flow["volume"]) - volume).abs() < 0.01, "{flow}");
    assert!(number(&end["lakes"][0]["volume"]) < 0.5 && end["lakes"][0]["area"] == 0.0, "{end}");
    assert!(
        (number(&foot["level"]) - 101.5).abs() < 0.3 && flow["gauges"][1]["level"].is_null(),
        "{flow}"
    );

    for name in ["now.tif", "now.geojson", "now.glb"] {
        run(&folder, &format!("export scene.toml --time 2 -o {name}"));
    }
    let deepest = json(&folder, "info now.tif --json")["terrain"]["max"].take();
    assert!((number(&deepest) - number(&foot["depth"])).abs() < 1e-3, "{deepest} {foot}");
    let outlines: Value = serde_json::from_str(&folder.text("now.geojson")).unwrap();
    assert_eq!(outlines["features"].as_array().unwrap().len(), 1);
    assert_eq!(outlines["features"][0]["properties"]["flooded_area"], flow["flooded_area"]);
    let glb = gltf::Gltf::open(folder.path("now.glb")).unwrap();
    let bounds = glb.meshes().next().unwrap().primitives().next().unwrap().bounding_box();
    assert!(bounds.min[0] == -39.0 && bounds.max[0] < -20.0 && bounds.max[1] < 102.0, "{bounds:?}");
}

#[test]
fn a_clip_lasts_as_long_as_the_flood_and_its_labels_quote_each_frames_own() {
    let folder = ramp();
    let render = |text: &str, options: &str| {
        folder.write("scene.toml", &format!("{BREACH}[[label]]\ntext = '{text}'\nsize = 0.4"));
        run(&folder, &format!("render scene.toml {TINY} {options}"));
    };
    render("{flow.flooded_area:.0}", "--fps 1 -o clip/");
    assert_eq!(names(&folder, "clip"), ["00000.png", "00001.png", "00002.png"]);
    let area = json(&folder, "info scene.toml --json --time 2")["flow"]["flooded_area"].as_f64();
    render(&area.unwrap().to_string(), "--fps 1 --time 2 -o typed.png");
    assert!(area > Some(200.0) && folder.picture("typed.png") == folder.picture("clip/00002.png"));
}
