//! Controls that are bound to scene keys by name. Their tooltips are the schema's descriptions.

use std::ops::RangeInclusive;

use egui::{DragValue, Response, Slider, SliderClamping, Ui, vec2};
use serde_json::{Value, json};

use crate::scene::{Change, Color, Keys, schema};
use crate::viewer::session::rounded;

const LABEL_WIDTH: f32 = 74.0;
const NUMBER_WIDTH: f32 = 78.0;

/// A number that has a slider. Typing a value can go beyond the slider's range.
pub(super) struct Dial {
    label: &'static str,
    range: RangeInclusive<f64>,
    unit: &'static str,
    decimals: usize,
    is_logarithmic: bool,
    /// What it shows while the scene leaves the key out.
    fallback: f64,
}

pub(super) fn dial(
    label: &'static str,
    range: RangeInclusive<f64>,
    unit: &'static str,
    decimals: usize,
) -> Dial {
    Dial { label, range, unit, decimals, is_logarithmic: false, fallback: 0.0 }
}

impl Dial {
    pub(super) fn logarithmic(self) -> Self {
        Self { is_logarithmic: true, ..self }
    }

    pub(super) fn or(self, fallback: f64) -> Self {
        Self { fallback, ..self }
    }
}

/// The scene's keys as they stand, and what the user has done to them in this frame.
pub(super) struct Form {
    keys: Value,
    pub changes: Vec<Change>,
}

impl Form {
    pub(super) fn new(keys: &Keys) -> Self {
        Self { keys: json!(keys), changes: Vec::new() }
    }

    pub(super) fn get(&self, key: &str) -> &Value {
        self.keys.pointer(&format!("/{}", key.replace('.', "/"))).unwrap_or(&Value::Null)
    }

    pub(super) fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.changes.push((key.to_owned(), value.into()));
    }

    pub(super) fn slider(&mut self, ui: &mut Ui, key: &str, dial: Dial) {
        if let Some(value) = self.turned(ui, key, dial) {
            self.set(key, value);
        }
    }

    /// Shows a slider and gives its new value, for a key that does not change alone.
    pub(super) fn turned(&self, ui: &mut Ui, key: &str, dial: Dial) -> Option<f64> {
        let before = self.get(key).as_f64().unwrap_or(dial.fallback);
        let mut value = before;
        let is_changed = row(ui, dial.label, key, |ui| {
            ui.spacing_mut().slider_width =
                ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
            let step = 10_f64.powi(-(dial.decimals as i32));
            let slider = Slider::new(&mut value, dial.range).clamping(SliderClamping::Never);
            let slid = ui.add(
                slider.logarithmic(dial.is_logarithmic).smallest_positive(step).show_value(false),
            );
            let number = DragValue::new(&mut value)
                .speed(step)
                .suffix(dial.unit)
                .update_while_editing(false);
            ui.style_mut().drag_value_text_style = egui::TextStyle::Small;
            let typed = ui.add_sized([NUMBER_WIDTH, 20.0], number.fixed_decimals(dial.decimals));
            slid.changed() || typed.changed()
        });
        (is_changed && value != before).then(|| rounded(value, dial.decimals as i32))
    }

    pub(super) fn color(&mut self, ui: &mut Ui, key: &str, label: &str, fallback: Color) {
        let Color(mut rgb) = serde_json::from_value(self.get(key).clone()).unwrap_or(fallback);
        let is_changed = row(ui, label, key, |ui| {
            ui.spacing_mut().interact_size = vec2(NUMBER_WIDTH, 18.0);
            ui.color_edit_button_srgb(&mut rgb).changed()
        });
        if is_changed {
            self.set(key, String::from(Color(rgb)));
        }
    }

    /// One of the words that the schema allows.
    pub(super) fn choice(&mut self, ui: &mut Ui, key: &str, label: &str) {
        row(ui, label, key, |ui| {
            for word in schema::words(schema::of_key(key)) {
                if ui.selectable_label(self.get(key) == word, word).clicked() {
                    self.set(key, word);
                }
            }
        });
    }
}

/// A label in a column of fixed width, then a control.
pub(super) fn row<R>(ui: &mut Ui, label: &str, key: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let response = ui.label(label);
        ui.add_space(LABEL_WIDTH - response.rect.width());
        explain(response, key);
        control(ui)
    });
    row.inner
}

pub(super) fn explain(response: Response, key: &str) -> Response {
    match schema::of_key(key)["description"].as_str() {
        Some(description) => response.on_hover_ui(|ui| {
            ui.monospace(key);
            ui.label(description);
        }),
        None => response,
    }
}
