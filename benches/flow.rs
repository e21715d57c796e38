//! Runs `eyewall simulate` on measured floods, and prints its errors and its speed.
//!
//! `cargo bench --bench flow [-- CASE...]`, where a case is `dry`, `plain`, `malpasset` or
//! `malpasset-15`. All but the first need `../shared/flow`, and the last runs only when named.

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Each row's numbers and words, by the heading of their column.
type Table = Vec<HashMap<String, String>>;

/// The summary, and the gauges' table.
fn simulate(name: &str, scene: &Path, overrides: &[&str]) -> Result<(Value, Table)> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_eyewall"));
    command.arg("simulate").arg(scene).arg("--json").arg("-o").arg(folder.path());
    let output = command.args(overrides.iter().flat_map(|key| ["--set", key])).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let run: Value = serde_json::from_slice(&output.stdout)?;
    let [initial, added, lost, left] =
        ["initial", "added", "lost", "final"].map(|name| number(&run["volume"][name]));
    println!(
        "{name}: {} x {} cells, {} steps in {:.2} s, {:.1} million cell updates a second, volume \
         out by {:.0e}",
        run["columns"],
        run["rows"],
        run["steps"],
        number(&run["seconds"]),
        number(&run["cell_updates"]) / number(&run["seconds"]) / 1e6,
        (left + lost) / (initial + added) - 1.0,
    );
    Ok((run, table(&folder.path().join("gauges.csv"))?))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

fn table(path: &Path) -> Result<Table> {
    Ok(csv::Reader::from_path(path)?.deserialize().collect::<csv::Result<_>>()?)
}

fn root_mean_square(errors: &[f64]) -> f64 {
    (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt()
}

/// The same dam break in the same valley, with ten times as much high ground around it.
fn dry() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut seconds = Vec::new();
    for side in [256, 810] {
        let height = |index: i32| {
            let [x, z] = [index % side, index / side].map(|it| (it - side / 2) as f32 * 10.0);
            let across = z - 200.0 * (x / 300.0).sin();
            (across * across / 2000.0 - 0.01 * x + (x.abs() - 1100.0).max(0.0)).min(80.0)
        };
        let bytes = Vec::from_iter((0..side * side).map(height).flat_map(f32::to_le_bytes));
        std::fs::write(folder.path().join("valley.r32"), bytes)?;
        let scene = folder.path().join("valley.toml");
        std::fs::write(
            &scene,
            "[terrain]\nheightmap = 'valley.r32'\ncell_size = 10\n\
             [[lake]]\nat = [-940, 0]\nlevel = 35\ndams = [[[-600, -900], [-600, 900]]]\n\
             [flow]\nduration = 300\n[[flow.breach]]",
        )?;
        seconds.push(number(&simulate("dry", &scene, &[])?.0["seconds"]));
    }
    println!("  ten times the area costs {:.2} times as much", seconds[1] / seconds[0]);
    Ok(())
}

/// Against the depths of another model.
fn plain(folder: &Path) -> Result<()> {
    let (_, levels) = simulate("plain", &folder.join("scene.toml"), &[])?;
    let mut errors = Vec::new();
    for reference in table(&folder.join("reference_depths.csv"))? {
        let Some(row) = levels.iter().find(|row| row["time"] == reference["time_s"]) else {
            continue;
        };
        for (gauge, depth) in reference.iter().filter(|(name, _)| *name != "time_s") {
            let bed: f64 = levels[0][gauge].parse()?;
            errors.push(row[gauge].parse::<f64>()? - bed - depth.parse::<f64>()?);
        }
    }
    println!("  {} depths: {:.1} mm RMSE", errors.len(), 1e3 * root_mean_square(&errors));
    Ok(())
}

/// Against the marks that the police surveyed, the gauges of a scale model, and the times at which
/// three transformers failed.
fn malpasset(name: &str, folder: &Path, overrides: &[&str]) -> Result<()> {
    let (run, _) = simulate(name, &folder.join("scene.toml"), overrides)?;
    let gauges = run["gauges"].as_array().ok_or("no gauges")?;
    let observations = table(&folder.join("observations.csv"))?;
    for kind in ["police", "gauge", "transformer"] {
        let mut errors = Vec::new();
        for seen in observations.iter().filter(|seen| seen["kind"] == kind) {
            let gauge = gauges.iter().find(|it| it["name"] == seen["id"]).ok_or("no such gauge")?;
            if let Ok(level) = seen["peak_level_m"].parse::<f64>() {
                errors.push(number(&gauge["peak_level"]) - level);
            } else {
                let (time, right) = (number(&gauge["arrival"]), seen["arrival_s"].parse::<f64>()?);
                let error = 100.0 * (time / right - 1.0);
                println!("  arrival at {}: {time:.0} s, {error:+.1}%", seen["id"]);
            }
        }
        if !errors.is_empty() {
            println!("  {} {kind} levels: {:.2} m RMSE", errors.len(), root_mean_square(&errors));
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut cases = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    if cases.is_empty() {
        cases = ["dry", "plain", "malpasset"].map(str::to_owned).into();
    }
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/flow");
    let finer = [
        "terrain.heightmap=bed_15m.tif",
        "flow.initial_level=level0_15m.tif",
        "flow.duration=4000",
    ];
    for case in cases {
        match case.as_str() {
            "dry" => dry()?,
            _ if !data.is_dir() => println!("{case}: skipped, as there is no {}", data.display()),
            "plain" => plain(&data.join("plain"))?,
            "malpasset" => malpasset(&case, &data.join("malpasset"), &[])?,
            "malpasset-15" => malpasset(&case, &data.join("malpasset"), &finer)?,
            _ => return Err(format!("there is no case `{case}`").into()),
        }
    }
    Ok(())
}
