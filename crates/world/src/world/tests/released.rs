//! The scenes in `tests/scenes` stand for those that users have saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::*;
use crate::scene::schema::SCHEMA;

fn listing(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// Each scene's text.
fn released() -> impl Iterator<Item = String> {
    let versions = listing(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/scenes"));
    versions.flat_map(|version| listing(&version)).map(|it| std::fs::read_to_string(it).unwrap())
}

/// Every value that is not a table or a list, under its key as `--set` writes it.
fn leaves(key: &str, value: &Value) -> Vec<(String, Value)> {
    let inner = |name: &str, value| leaves(format!("{key}.{name}").trim_start_matches('.'), value);
    match value {
        Value::Object(table) => table.iter().flat_map(|(name, it)| inner(name, it)).collect(),
        Value::Array(list) => {
            list.iter().enumerate().flat_map(|(index, it)| inner(&index.to_string(), it)).collect()
        }
        _ => vec![(key.to_owned(), value.as_f64().map_or(value.clone(), Value::from))],
    }
}

fn written(text: &str) -> Vec<(String, Value)> {
    leaves("", &toml_edit::de::from_str(text).unwrap())
}

#[test]
fn released_scenes_open_whole() {
    let site = Fixture(tempfile::tempdir().unwrap());
    let folder = site.0.path();
    std::fs::write(folder.join("ground.r16"), Vec::from_iter(0..16)).unwrap();
    let packed = image::RgbImage::from_fn(8, 4, |x, _| [128, 2 * x as u8, 0].into());
    packed.save(folder.join("packed.png")).unwrap();
    site.write("grade.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
    site.write("mine.wgsl", "fn post(uv: vec2f) -> vec3f { return picture(uv); }");
    site.write("packed.pgw", "10\n0\n0\n-10\n500000\n4000000\n");
    let header = "ncols 1\nnrows 1\nxllcorner 499995\nyllcorner 3999965\ncellsize 80\n";
    site.write("level.asc", &format!("{header}1\n"));
    site.write(
        "dam.geojson",
        r#"{"type":"LineString","coordinates":[[500060,4000010],[500060,3999960]]}"#,
    );
    site.write(
        "houses.geojson",
        r#"{"type":"Feature","properties":{"ridge":9,"gutter":6},"geometry":{"type":"Polygon",
        "coordinates":[[[500010,3999980],[500020,3999980],[500020,3999990],[500010,3999980]]]}}"#,
    );

    for text in released() {
        site.write("scene.toml", &text);
        let world = World::load(&Scene::open(folder.join("scene.toml")).unwrap()).unwrap();
        let read = leaves("", &serde_json::to_value(&world.scene.keys).unwrap());
        let lost = Vec::from_iter(written(&text).into_iter().filter(|it| !read.contains(it)));
        assert!(lost.is_empty(), "{lost:?}");
        assert!(world.lakes().iter().all(|lake| lake.area() > 0.0));
    }
}

#[test]
fn every_key_is_in_a_released_scene() {
    fn keys(key: &str, schema: &Value) -> Vec<String> {
        match schema["properties"].as_object().or(schema["items"]["properties"].as_object()) {
            Some(table) => {
                table.iter().flat_map(|(name, it)| keys(&format!("{key}{name}."), it)).collect()
            }
            None => vec![key.to_owned()],
        }
    }
    let unnumbered = |(key, _): (String, Value)| {
        String::from_iter(
            key.split('.').filter(|it| it.parse::<u32>().is_err()).flat_map(|it| [it, "."]),
        )
    };
    let used = BTreeSet::from_iter(released().flat_map(|text| written(&text)).map(unnumbered));
    let missing = Vec::from_iter(
        keys("", &SCHEMA).into_iter().filter(|key| !used.iter().any(|it| it.starts_with(key))),
    );
    assert!(missing.is_empty(), "add a scene with {missing:?}");
}
