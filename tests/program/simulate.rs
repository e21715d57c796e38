//! `eyewall simulate`, and the files that it leaves.

use crate::folder::{Folder, finish, json, names};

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
    let run = json(&folder, "simulate scene.toml -o out --json");
    assert_eq!([&run["columns"], &run["rows"]], [20, 6]);
    for name in ["added", "final"] {
        assert!((run["volume"][name].as_f64().unwrap() - 135.0).abs() < 1e-3, "{run}");
    }
    let [pool, hill] = [0, 1].map(|index| &run["gauges"][index]);
    assert!(pool["arrival"].as_f64().unwrap() > 1.0 && hill["arrival"].is_null());
    assert_eq!([&hill["peak_level"], &hill["peak_depth"]], [109.625, 0.0]);

    let files =
        "arrival.tif depth.tif extent.geojson gauges.csv max_depth.tif max_level.tif max_speed.tif";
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
    assert!(deepest["nodata"] == 0 && arrival["nodata"].as_u64().unwrap() > 90);
}

#[test]
fn nothing_is_written_unless_all_of_it_can_be() {
    let folder = ramp();
    folder.write("depth.tif", "earlier");
    folder.write("gauges.csv", "0,1");
    let refusal = |arguments: &str| finish(&mut folder.eyewall(arguments), 1);
    let reading = refusal("simulate scene.toml -o . --set flow.source.0.rate=gauges.csv");
    assert!(reading.contains("the scene reads that file"), "{reading}");
    assert!(refusal("simulate ground.asc -o .").contains("add a [flow]"));
    assert_eq!([folder.text("depth.tif"), folder.text("gauges.csv")], ["earlier", "0,1"]);
    assert_eq!(names(&folder, "").len(), 5);
}
