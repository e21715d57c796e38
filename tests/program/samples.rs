//! `info` on real files, against figures worked out by other programs. The files are not ours to
//! ship, so this runs only where `../shared/samples` holds them.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use serde_json::{Map, Value};

#[test]
fn real_files_give_the_expected_figures() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples");
    if !samples.is_dir() {
        // Written directly, since the harness hides what a passing test prints.
        writeln!(std::io::stderr(), "no real files tried: {} is absent", samples.display())
            .unwrap();
        return;
    }
    let expected = std::fs::read(samples.join("expected.json")).unwrap();
    let expected: Map<String, Value> = serde_json::from_slice(&expected).unwrap();
    let mut misses = Vec::new();
    for (name, wanted) in &expected {
        let scene = samples.join(format!("scenes/{name}.toml"));
        let mut eyewall = Command::new(env!("CARGO_BIN_EXE_eyewall"));
        let output = eyewall.arg("info").arg(scene).arg("--json").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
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
