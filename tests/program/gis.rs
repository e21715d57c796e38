//! What `info` and `export` give back on the terrain's own map.

use glam::DVec2;
use serde_json::{Value, json};

use crate::folder::{Folder, finish, json, run};

const NAME: &str = "Lac \"Léman\"";

/// A moat, from 100 to 300 m around the middle of the terrain, which is at 123° W, 36.144718° N.
fn moat(keys: &str) -> Folder {
    let folder = Folder::with_scene(&format!(
        "[terrain]\nheightmap = 'moat.asc'\n{keys}\n[[lake]]\nname = {NAME:?}\nlevel = 10"
    ));
    let mut grid = "ncols 81 nrows 71 xllcorner 499595 yllcorner 3999645 cellsize 10".to_owned();
    for index in 0..81 * 71 {
        let place = DVec2::new(f64::from(index % 81 - 40), f64::from(index / 81 - 35));
        grid += &format!(" {}", (place.length() - 20.0).abs());
    }
    folder.write("moat.asc", &grid);
    folder
}

#[test]
fn depths_lie_on_the_terrain_s_grid_and_map() {
    let folder = moat("crs = 'EPSG:32610'");
    run(&folder, "export scene.toml -o depth.tif");
    let [scene, depth] =
        ["scene.toml", "depth.tif"].map(|it| json(&folder, &format!("info {it} --json")));
    assert_eq!(scene["terrain"]["crs"], "EPSG:32610");
    assert_eq!(scene["terrain"]["bounds"], json!([499_595.0, 3_999_645.0, 500_405.0, 4_000_355.0]));
    for key in ["columns", "rows", "crs", "bounds"] {
        assert_eq!(depth["terrain"][key], scene["terrain"][key]);
    }
    assert_eq!(depth["terrain"]["max"], 10.0);
    assert_eq!(depth["terrain"]["nodata"], 81 * 71 - scene["lakes"][0]["cells"].as_u64().unwrap());
}

#[test]
fn an_outline_is_in_longitude_and_latitude_with_its_island() {
    let folder = moat("crs = 'EPSG:32610'");
    run(&folder, "export scene.toml -o outline.geojson");
    let file: Value = serde_json::from_str(&folder.text("outline.geojson")).unwrap();
    let (lake, figures) = (&file["features"][0], json(&folder, "info scene.toml --json"));
    assert_eq!(lake["properties"]["name"], NAME);
    assert_eq!(lake["properties"]["volume"], figures["lakes"][0]["volume"]);

    let rings: [Vec<[f64; 2]>; 2] =
        serde_json::from_value(lake["geometry"]["coordinates"].clone()).unwrap();
    let metres = |point: &[f64; 2]| {
        (DVec2::from(*point) - DVec2::new(-123.0, 36.144_718)) * DVec2::new(89_963.0, 110_917.0)
    };
    for (ring, (radius, turn)) in rings.iter().zip([(300.0, 1.0), (100.0, -1.0)]) {
        assert_eq!(ring.first(), ring.last());
        assert!(ring.iter().all(|point| (metres(point).length() - radius).abs() < 1.0));
        assert!(
            ring.array_windows().map(|[a, b]| metres(a).perp_dot(metres(b))).sum::<f64>() * turn
                > 0.0
        );
    }
    let unnamed = finish(&mut moat("").eyewall("export scene.toml -o outline.geojson"), 1);
    assert!(unnamed.contains("set terrain.crs"), "{unnamed}");
}

#[test]
fn a_format_that_needs_gdal_gets_its_command_when_there_is_none() {
    let folder = Folder::with_scene("");
    folder.write("my grid.nc", &format!("CDF\x01{}", "\0".repeat(28)));
    let message = finish(folder.eyewall("info").arg("my grid.nc").env("PATH", ""), 1);
    assert!(
        message.contains("gdal_translate") && message.contains("my grid-converted.tif"),
        "{message}"
    );
}
