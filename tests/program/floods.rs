//! Measured floods, and the small cases that each stand for a kind of wrong one. They run when
//! `../shared` has them.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use crate::folder::{Folder, finish};
use crate::samples::shared;

type Row = HashMap<String, String>;

fn command(folder: &Folder, arguments: &str, scene: &Path) -> String {
    finish(folder.eyewall(arguments).arg(scene), 0)
}

fn simulate(folder: &Folder, scene: &Path) -> Value {
    serde_json::from_str(&command(folder, "simulate -o out --json", scene)).unwrap()
}

fn table(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

fn root_mean_square(errors: &[f64]) -> f64 {
    (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt()
}

#[test]
fn malpasset_is_as_near_its_observations_as_the_docs_say() {
    let Some(data) = shared("flow/malpasset") else { return };
    let run = simulate(&Folder::with_scene(""), &data.join("scene.toml"));
    let observations = table(&data.join("observations.csv"));
    let pairs = |kind: &str, figure: &str, column: &str| {
        let seen = observations.iter().filter(|seen| seen["kind"] == kind);
        Vec::from_iter(seen.map(|seen| {
            let gauge =
                run["gauges"].as_array().unwrap().iter().find(|it| it["name"] == seen["id"]);
            (gauge.unwrap()[figure].as_f64().unwrap(), seen[column].parse::<f64>().unwrap())
        }))
    };
    for (kind, most) in [("police", 2.95), ("gauge", 4.3)] {
        let errors =
            Vec::from_iter(pairs(kind, "peak_level", "peak_level_m").iter().map(|it| it.0 - it.1));
        assert!(root_mean_square(&errors) < most, "{kind}: {}", root_mean_square(&errors));
    }
    let arrivals = pairs("transformer", "arrival", "arrival_s");
    assert!(
        arrivals.len() == 3 && arrivals.iter().all(|it| (it.0 / it.1 - 1.0).abs() < 0.045),
        "{arrivals:?}"
    );
    assert_eq!(run["volume"]["final"], run["volume"]["initial"]);
}

#[test]
fn the_plain_is_as_near_its_reference_as_the_docs_say() {
    let (Some(data), folder) = (shared("flow/plain"), Folder::with_scene("")) else { return };
    simulate(&folder, &data.join("scene.toml"));
    let levels = table(&folder.path("out/gauges.csv"));
    let mut errors = Vec::new();
    for reference in table(&data.join("reference_depths.csv")) {
        let Some(row) = levels.iter().find(|row| row["time"] == reference["time_s"]) else {
            continue;
        };
        for (gauge, depth) in reference.iter().filter(|(name, _)| *name != "time_s") {
            let [level, bed, depth] =
                [&row[gauge], &levels[0][gauge], depth].map(|it| it.parse::<f64>().unwrap());
            errors.push(level - bed - depth);
        }
    }
    assert!(
        errors.len() == 54 && root_mean_square(&errors) < 0.00125,
        "{}",
        root_mean_square(&errors)
    );
}

/// Those whose figure is a field of `simulate`'s or `info`'s JSON.
#[test]
fn each_case_gives_its_figure() {
    let Some(cases) = shared("cases") else { return };
    let mut checked = 0;
    for case in cases.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let expected: Value =
            serde_json::from_slice(&std::fs::read(case.join("expected.json")).unwrap()).unwrap();
        let figures = Vec::from_iter(
            expected.as_object().unwrap().iter().filter(|(path, _)| path.contains('.')),
        );
        let (folder, scene) = (Folder::with_scene(""), case.join("scene.toml"));
        let found = match expected["command"].as_str() {
            _ if figures.is_empty() => continue,
            Some("simulate") => simulate(&folder, &scene),
            _ => serde_json::from_str(&command(&folder, "info --json", &scene)).unwrap(),
        };
        for (path, right) in figures {
            let value = found
                .pointer(&format!("/{}", path.replace('.', "/")))
                .and_then(Value::as_f64)
                .unwrap();
            let (right, share) =
                (right.as_f64().unwrap(), expected["tolerance"].as_f64().unwrap_or(0.0));
            assert!(
                (value - right).abs() <= share * right,
                "{}: {path} is {value}",
                case.display()
            );
            checked += 1;
        }
    }
    assert!(checked > 0);
}
