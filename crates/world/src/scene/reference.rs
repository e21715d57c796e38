//! Writes `docs/scene-reference.md` from the schema, and checks that the page is current.

use serde_json::Value;

use super::edit::join;
use super::schema::{SCHEMA, describe};

const RENEW: &str = "RENEW=1 cargo test --lib scene_reference";

const INTRODUCTION: &str = "\
# Scene reference

A scene is a TOML file. Every table is optional, and an empty file is a valid scene. Without its
table there is no terrain, water, rain or storm. An unknown key is an error.

- Units are metres, seconds and degrees. x is east, y up and z south. Directions are compass bearings.
- The terrain is centred on the origin, y is the elevation itself, and row 0 of a heightmap is north.
- A place is `[x, z]`, `{ map = [east, north] }` in the terrain's own coordinates, or
  `{ lon = 9.85, lat = 46.73 }`. A position is `[x, y, z]`, or such a table (or `{ at = [x, z] }`) with
  `elevation` or `above_ground`. A line is a list of places, or the name of a GeoJSON file.
- Paths are relative to the scene file, with `/` or `\\`.
- Any key can be given on the command line: `--set lake.0.level=12.5`.

For completion in an editor that uses Taplo, such as VS Code with Even Better TOML, run
`eyewall schema > eyewall.schema.json` and begin the scene with `#:schema ./eyewall.schema.json`.
";

/// The table that a key holds, alone or in a list, and its header.
fn nested<'a>(key: &str, schema: &'a Value) -> Option<(String, &'a Value)> {
    match (schema.get("properties"), schema["items"].get("properties")) {
        (Some(_), _) => Some((format!("[{key}]"), schema)),
        (_, Some(_)) => Some((format!("[[{key}]]"), &schema["items"])),
        _ => None,
    }
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn section(title: &str, path: &str, table: &Value) -> String {
    let (mut rows, mut inner) = (String::new(), String::new());
    for (name, schema) in table["properties"].as_object().into_iter().flatten() {
        let key = join(path, name);
        if let Some((header, table)) = nested(&key, schema) {
            inner += &section(&format!("`{header}`"), &key, table);
            continue;
        }
        let is_required =
            table["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
        let default = match &schema["default"] {
            _ if is_required => "required".to_owned(),
            Value::Null => String::new(),
            value => format!("`{value}`"),
        };
        let meaning = description(schema).replace('|', "\\|");
        let value = schema["title"].as_str().map_or(describe(schema), |it| format!("a {it}"));
        rows += &format!("| `{name}` | {meaning} | {value} | {default} |\n");
    }
    let columns = "| Key | Meaning | Value | Default |\n| --- | --- | --- | --- |";
    format!("\n## {title}\n\n{}\n\n{columns}\n{rows}{inner}", description(table))
}

#[test]
fn scene_reference_is_current() {
    let note = format!(
        "<!-- Generated from the types in crates/world/src/scene. Renew it with: {RENEW} -->"
    );
    let page = format!("{note}\n{INTRODUCTION}{}", section("Top level", "", &SCHEMA));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scene-reference.md");
    if std::env::var_os("RENEW").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(committed.lines().eq(page.lines()), "the scene reference is out of date; run: {RENEW}");
}
