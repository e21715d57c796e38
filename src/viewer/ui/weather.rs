//! Weather to start from. Each preset sets all the keys that any of them does, so none depends on the last.

use egui::Ui;
use serde_json::{Value, json};

use super::form::Form;
use super::theme::section;
use crate::scene::Change;

const KEYS: [&str; 4] = ["wind.speed", "sky.cumulus", "sky.mist", "rain.rate"];
const HURRICANE: &str = "Hurricane";

/// Each one's name, the sun's elevation, and its values of `KEYS`.
const PRESETS: [(&str, f64, [f64; 4]); 7] = [
    ("Clear", 45.0, [2.0, 0.0, 0.0, 0.0]),
    ("Fair", 38.0, [5.0, 0.3, 0.0, 0.0]),
    ("Misty dawn", 6.0, [0.5, 0.0, 0.5, 0.0]),
    ("Sunset", 2.5, [3.0, 0.2, 0.0, 0.0]),
    ("Rain", 30.0, [6.0, 0.0, 0.1, 15.0]),
    ("Gale", 25.0, [22.0, 0.55, 0.0, 0.0]),
    (HURRICANE, 19.0, [12.0, 0.0, 0.0, 3.0]),
];

/// `sun` is the table of the sun in use, unless a date places it.
fn changes((name, elevation, values): (&str, f64, [f64; 4]), sun: Option<&str>) -> Vec<Change> {
    let set = KEYS.into_iter().zip(values).map(|(key, value)| match (key, value) {
        ("rain.rate", 0.0) => ("rain", Value::Null),
        (_, 0.0) => (key, Value::Null),
        _ => (key, json!(value)),
    });
    let storm = if name == HURRICANE { ("storm.phase", json!(0)) } else { ("storm", Value::Null) };
    let clouds = ("sky.clouds", json!((name == "Clear").then_some(0)));
    let changes = set.chain([storm, clouds]).map(|(key, value)| (key.to_owned(), value));
    changes.chain(sun.map(|sun| (format!("{sun}.elevation"), json!(elevation)))).collect()
}

pub(super) fn presets(ui: &mut Ui, form: &mut Form, sun: &str) {
    section(ui, "Start from");
    let sun = Some(sun).filter(|sun| form.get(&format!("{sun}.at")).is_null());
    ui.horizontal_wrapped(|ui| {
        for preset in PRESETS.into_iter().filter(|preset| ui.button(preset.0).clicked()) {
            form.changes.extend(changes(preset, sun));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Document, Scene};

    #[test]
    fn a_preset_gives_the_same_weather_after_any_other() {
        let after = |presets: [_; 2]| {
            let mut document = Document::new(Scene::parse("").unwrap()).unwrap();
            presets.into_iter().for_each(|it| document.edit(&changes(it, Some("sun"))).unwrap());
            json!(document.scene().keys)
        };
        for [first, second] in PRESETS.into_iter().flat_map(|a| PRESETS.map(|b| [a, b])) {
            assert_eq!(after([first, second]), after([second, second]), "{} {}", first.0, second.0);
        }
    }
}
