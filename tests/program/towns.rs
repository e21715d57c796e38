//! Towns through the commands: real maps, other formats, and exports.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::samples::shared;

fn eyewall(folder: &Path, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(env!("CARGO_BIN_EXE_eyewall"))
        .current_dir(folder)
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// `info`'s `town`, for a map on level ground around some degrees of longitude and latitude.
fn figures(folder: &Path, map: &Path, [west, south, east, north]: [f64; 4]) -> Value {
    let cell = (east - west).max(north - south);
    let ground =
        format!("ncols 2\nnrows 2\nxllcenter {west}\nyllcenter {south}\ncellsize {cell}\n0 0 0 0");
    let map = toml_edit::Value::from(map.to_str().unwrap());
    std::fs::write(folder.join("ground.asc"), ground).unwrap();
    let scene =
        format!("[terrain]\nheightmap = 'ground.asc'\ncrs = 'EPSG:4326'\n[town]\nfeatures = {map}");
    std::fs::write(folder.join("scene.toml"), scene).unwrap();
    serde_json::from_slice::<Value>(&eyewall(folder, &["info", "scene.toml", "--json"])).unwrap()["town"].take()
}

#[test]
fn real_maps_give_the_expected_figures() {
    let Some(maps) = shared("town") else { return };
    let expected: Value =
        serde_json::from_slice(&std::fs::read(maps.join("expected.json")).unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (name, wanted) in expected.as_object().unwrap() {
        let bounds = serde_json::from_value(wanted["bounds_lonlat"].clone()).unwrap();
        let found = figures(folder.path(), &maps.join(name), bounds);
        let [area, wanted_area] = [&found, wanted].map(|it| it["footprint_area"].as_f64().unwrap());
        assert!(
            found["buildings"] == wanted["buildings"] && (area / wanted_area - 1.0).abs() < 0.002,
            "{name}: {found}"
        );
    }
}

#[test]
fn other_formats_come_through_ogr2ogr() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, bounds) = (folder.path(), [9.0, 0.0, 9.001, 0.001]);
    let polygon =
        r#"{"type":"Polygon","coordinates":[[[9,0],[9.0002,0],[9.0002,0.0001],[9,0.0001],[9,0]]]}"#;
    std::fs::write(folder.join("map.geojson"), polygon).unwrap();
    let area = |name: &str| {
        figures(folder, &folder.join(name), bounds)["footprint_area"].as_f64().unwrap()
    };
    assert!((area("map.geojson") - 246.2).abs() < 0.1);
    for name in ["map.shp", "map.gpkg"] {
        let mut convert = Command::new("ogr2ogr");
        if convert
            .current_dir(folder)
            .args(["-t_srs", "EPSG:32632", name, "map.geojson"])
            .output()
            .is_ok()
        {
            assert!((area(name) - 246.2).abs() < 0.1, "{name}");
        }
    }
}

#[test]
fn an_export_with_the_terrain_has_the_buildings() {
    let folder = tempfile::tempdir().unwrap();
    let polygon = r#"{"type":"Feature","properties":{"height":30},"geometry":{"type":"Polygon",
        "coordinates":[[[9,0],[9.0002,0],[9.0002,0.0001],[9,0.0001],[9,0]]]}}"#;
    std::fs::write(folder.path().join("map.geojson"), polygon).unwrap();
    figures(folder.path(), Path::new("map.geojson"), [9.0, 0.0, 9.001, 0.001]);
    eyewall(folder.path(), &["export", "scene.toml", "--terrain", "-o", "town.glb"]);
    eyewall(folder.path(), &["export", "scene.toml", "-o", "engine/"]);
    for name in ["town.glb", "engine/scene.glb"] {
        let file = gltf::Gltf::open(folder.path().join(name)).unwrap();
        let primitives = file.meshes().flat_map(|mesh| mesh.primitives());
        let top = primitives.map(|it| it.bounding_box().max[1]).fold(0.0, f32::max);
        assert!((30.0..33.0).contains(&top), "{name}: {top}");
    }
}
