//! Times loading a town of 100,000 buildings, and compares its frames with those of the bare terrain.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use eyewall::{Scene, World};

/// Blocks a side. Each has two rows of five houses, so that there are 100,000.
const BLOCKS: i32 = 100;
const BLOCK_M: [f64; 2] = [80.0, 56.0];
/// The terrain's samples a side, 10 m apart, and the south-west corner of its map.
const SIDE: i32 = 901;
const CORNER: [f64; 2] = [500_000.0, 5_300_000.0];
const VIEWS: &str = "
[[view]]
name = 'street'
position = { at = [-20, 0], above_ground = 1.8 }
look_at = { at = [200, 0], above_ground = 8 }
[[view]]
name = 'roofs'
position = { at = [-400, 300], above_ground = 120 }
look_at = { at = [0, 0], above_ground = 0 }
[[view]]
name = 'district'
position = { at = [-1200, 1200], above_ground = 700 }
look_at = { at = [0, 0], above_ground = 0 }
[[view]]
name = 'whole'
position = [0, 4500, 6000]
look_at = [0, 0, 0]
";

fn terrain() -> Result<String, Box<dyn Error>> {
    let [west, south] = CORNER;
    let mut text =
        format!("ncols {SIDE}\nnrows {SIDE}\nxllcenter {west}\nyllcenter {south}\ncellsize 10\n");
    for index in 0..SIDE * SIDE {
        let (x, z) = (f64::from(index % SIDE), f64::from(index / SIDE));
        writeln!(
            text,
            "{:.2}",
            60.0 + 25.0 * (x / 70.0).sin() * (z / 90.0).cos() + 4.0 * (x / 19.0 + z / 23.0).sin()
        )?;
    }
    Ok(text)
}

/// Houses of two shapes and many heights, with a street along each side of every block.
fn map() -> String {
    let mut features = Vec::new();
    for block in 0..BLOCKS * BLOCKS {
        let steps = [block % BLOCKS, block / BLOCKS];
        let [west, south] =
            [0, 1].map(|it| CORNER[it] + 4500.0 + f64::from(steps[it] - BLOCKS / 2) * BLOCK_M[it]);
        let mut add = |kind: &str, properties: String, points: &[[f64; 2]]| {
            let line = Vec::from_iter(points.iter().map(|[x, y]| [west + x, south + y]));
            let coordinates =
                if kind == "Polygon" { format!("[{line:.2?}]") } else { format!("{line:.2?}") };
            let geometry = format!(r#"{{"type":"{kind}","coordinates":{coordinates}}}"#);
            features.push(format!(
                r#"{{"type":"Feature","properties":{{{properties}}},"geometry":{geometry}}}"#
            ));
        };
        add(
            "LineString",
            r#""highway":"residential""#.to_owned(),
            &[[0.0, BLOCK_M[1]], [0.0, 0.0], [BLOCK_M[0], 0.0]],
        );
        for house in 0..10 {
            let roll = (block * 10 + house).cast_unsigned().wrapping_mul(2_654_435_761) >> 16;
            let (x, y) = (8.0 + 13.0 * f64::from(house % 5), 8.0 + 27.0 * f64::from(house / 5));
            let (east, north) = (x + 9.0 + f64::from(roll % 4), y + 9.0 + f64::from(roll % 5));
            let mut ring = vec![[x, y], [east, y], [east, north], [x, north], [x, y]];
            if roll % 3 == 0 {
                ring.splice(2..3, [[east, y + 6.0], [x + 5.5, y + 6.0], [x + 5.5, north]]);
            }
            let height = 6 + roll % 7 + if roll % 50 == 0 { 18 } else { 0 };
            add("Polygon", format!(r#""building":"yes","height":"{height} m""#), &ring);
        }
    }
    format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(",\n"))
}

/// The median milliseconds of a frame, and its thousands of triangles.
fn frame(scene: &Path, view: &str) -> Result<[f64; 2], Box<dyn Error>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_eyewall"));
    command
        .arg("bench")
        .arg(scene)
        .args(["--view", view, "--size", "640x360", "--frames", "16", "--json"]);
    let output = command.output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let figure = |pointer| report.pointer(pointer).and_then(|it| it.as_f64()).ok_or(pointer);
    Ok([figure("/frame_ms/median")?, figure("/budget/triangles")? / 1000.0])
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let [ground, features, bare, town] =
        ["ground.asc", "map.geojson", "bare.toml", "town.toml"].map(|it| folder.path().join(it));
    let keys = "[terrain]\nheightmap = 'ground.asc'\ncrs = 'EPSG:32632'\n";
    std::fs::write(ground, terrain()?)?;
    std::fs::write(features, map())?;
    std::fs::write(&bare, format!("{keys}{VIEWS}"))?;
    std::fs::write(&town, format!("{keys}[town]\nfeatures = 'map.geojson'\n{VIEWS}"))?;

    let start = Instant::now();
    let world = World::load(&Scene::open(&town)?)?;
    println!("loading 100,000 buildings and their terrain: {:.2} s", start.elapsed().as_secs_f64());
    drop(world);
    for (name, scene) in [("bare", &bare), ("town", &town)] {
        let (start, picture) = (Instant::now(), folder.path().join("picture.png"));
        let mut command = Command::new(env!("CARGO_BIN_EXE_eyewall"));
        command.arg("render").arg(scene).args([
            "--view",
            "roofs",
            "--size",
            "640x360",
            "--quality",
            "medium",
            "-o",
        ]);
        assert!(command.arg(picture).output()?.status.success());
        println!(
            "from the command to the first picture, {name}: {:.2} s",
            start.elapsed().as_secs_f64()
        );
    }

    println!("\n| View | Bare, ms | Town, ms | Ratio | Bare, thousands of triangles | Town |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for view in ["street", "roofs", "district", "whole"] {
        let ([bare_ms, bare_triangles], [ms, triangles]) =
            (frame(&bare, view)?, frame(&town, view)?);
        println!(
            "| {view} | {bare_ms:.1} | {ms:.1} | {:.2} | {bare_triangles:.0} | {triangles:.0} |",
            ms / bare_ms
        );
    }
    Ok(())
}
