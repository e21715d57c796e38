//! `info` on real files, against figures worked out by other programs. The files are not ours to
//! ship, so this runs only where `../shared` holds them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Map, Value};

#[test]
fn real_files_give_the_expected_figures() {
    if let Some(samples) = shared("samples") {
        check_all(&samples.join("expected.json"), &samples.join("scenes"));
    }
}

#[test]
fn every_kind_of_published_file_gives_the_expected_figures() {
    if let Some(cases) = shared("places/cases") {
        check_all(&cases.join("expected.json"), &cases);
    }
}

/// A folder of `../shared`, or a line to say that it is absent.
pub fn shared(name: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    if !folder.is_dir() {
        skip(&format!("{} is absent", folder.display()));
    }
    folder.is_dir().then_some(folder)
}

fn skip(reason: &str) {
    // Written directly, since the harness hides what a passing test prints.
    writeln!(std::io::stderr(), "real files not tried: {reason}").ok();
}

fn check_all(expected: &Path, scenes: &Path) {
    let has_gdal = Command::new("gdalinfo").arg("--version").output().is_ok();
    let expected = std::fs::read(expected).unwrap();
    let expected: Map<String, Value> = serde_json::from_slice(&expected).unwrap();
    let mut misses = Vec::new();
    for (name, wanted) in &expected {
        let scene = scenes.join(format!("{name}.toml"));
        let mut eyewall = Command::new(env!("CARGO_BIN_EXE_eyewall"));
        let output = eyewall.arg("info").arg(scene).arg("--json").output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        if !has_gdal && messages.contains("GDAL, which is not on the PATH") {
            skip(&format!("{name} needs GDAL"));
            continue;
        }
        assert!(output.status.success(), "{messages}");
        compare(name, &serde_json::from_slice(&output.stdout).unwrap(), wanted, &mut misses);
    }
    assert!(!expected.is_empty() && misses.is_empty(), "{misses:#?}");
}

fn compare(path: &str, found: &Value, wanted: &Value, misses: &mut Vec<String>) {
    match wanted {
        Value::Object(fields) => {
            for (key, wanted) in fields {
                compare(&format!("{path}.{key}"), &found[key], wanted, misses);
            }
        }
        Value::Array(items) if found.as_array().map(Vec::len) == Some(items.len()) => {
            for (index, wanted) in items.iter().enumerate() {
                compare(&format!("{path}.{index}"), &found[index], wanted, misses);
            }
        }
        _ => match (found.as_f64(), wanted.as_f64()) {
            (Some(found), Some(wanted)) if (found - wanted).abs() <= leeway(path, wanted) => {}
            _ => misses.push(format!("{path} is {found}, not {wanted}")),
        },
    }
}

fn leeway(path: &str, wanted: f64) -> f64 {
    match path.rsplit('.').next() {
        Some("columns" | "rows" | "nodata" | "cells") => 0.0,
        // Triangles with no area may be dropped.
        Some("triangles") => wanted * 0.05,
        // The figures are rounded to four places.
        _ => (wanted.abs() * 0.002).max(1e-4),
    }
}
