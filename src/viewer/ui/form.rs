//! Controls that are bound to scene keys by name. Their tooltips are the schema's descriptions.

use std::ops::RangeInclusive;

use egui::{
    Color32, DragValue, Id, Pos2, Response, Sense, Shape, Slider, SliderClamping, TextEdit, Ui,
    vec2,
};
use serde_json::{Value, json};

use super::theme::ACCENT;
use crate::diagnostic::as_written;
use crate::scene::timing::Timing;
use crate::scene::{Change, Color, schema};
use crate::viewer::keyframes::Keyed;
use crate::viewer::session::{Session, rounded};

const LABEL_WIDTH: f32 = 74.0;
const NUMBER_WIDTH: f32 = 78.0;
const DIAMOND_WIDTH: f32 = 14.0;

/// A number that has a slider. Typing a value can go beyond the slider's range.
pub(super) struct SliderSpec {
    label: &'static str,
    range: RangeInclusive<f64>,
    unit: &'static str,
    decimals: usize,
    is_logarithmic: bool,
    /// What it shows while the scene leaves the key out.
    fallback: f64,
}

pub(super) fn spec(
    label: &'static str,
    range: RangeInclusive<f64>,
    unit: &'static str,
    decimals: usize,
) -> SliderSpec {
    SliderSpec { label, range, unit, decimals, is_logarithmic: false, fallback: 0.0 }
}

impl SliderSpec {
    pub(super) fn logarithmic(self) -> Self {
        Self { is_logarithmic: true, ..self }
    }

    pub(super) fn or(self, fallback: f64) -> Self {
        Self { fallback, ..self }
    }
}

/// The scene's keys at the present time, and what the user has done to them in this frame.
pub(super) struct Form {
    keys: Value,
    /// Those that are on a track.
    tracks: Vec<(String, Keyed)>,
    pub changes: Vec<Change>,
    /// A key whose diamond was clicked, and its value.
    pub keyframe: Option<Change>,
}

impl Form {
    pub(super) fn new(session: &Session) -> Self {
        let scene = session.document.scene();
        let tracks =
            scene.timeline.keys().map(|key| (key.to_owned(), session.keyed(key))).collect();
        Self {
            keys: json!(scene.held_at(session.shot.time).keys),
            tracks,
            changes: Vec::new(),
            keyframe: None,
        }
    }

    /// The button that gives a key its value at the present time, if it can be on a track.
    fn keyframe_button(&mut self, ui: &mut Ui, key: &str, value: Value) {
        let (rect, response) = ui.allocate_exact_size(vec2(DIAMOND_WIDTH, 20.0), Sense::click());
        if Timing::of(key) == Timing::Fixed {
            return;
        }
        let keyed = self.tracks.iter().find(|(it, _)| it == key).map_or(Keyed::Never, |it| it.1);
        let is_lit = keyed != Keyed::Never || response.hovered();
        let color = if is_lit { ACCENT } else { ui.visuals().weak_text_color() };
        diamond(ui, rect.center(), 5.0, color, keyed == Keyed::Here);
        let hint = if keyed == Keyed::Here {
            "Remove its key at this time"
        } else {
            "Set a key at this time"
        };
        if response.on_hover_text(hint).clicked() {
            self.keyframe = Some((key.to_owned(), value));
        }
    }

    pub(super) fn get(&self, key: &str) -> &Value {
        self.keys.pointer(&format!("/{}", key.replace('.', "/"))).unwrap_or(&Value::Null)
    }

    pub(super) fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.changes.push((key.to_owned(), value.into()));
    }

    pub(super) fn slider(&mut self, ui: &mut Ui, key: &str, spec: SliderSpec) {
        if let Some(value) = self.slider_value(ui, key, spec) {
            self.set(key, value);
        }
    }

    /// Shows a slider and gives its new value, for a key that does not change alone.
    pub(super) fn slider_value(&mut self, ui: &mut Ui, key: &str, spec: SliderSpec) -> Option<f64> {
        let before = self.get(key).as_f64().unwrap_or(spec.fallback);
        let mut value = before;
        let is_changed = row(ui, spec.label, key, |ui| {
            ui.spacing_mut().slider_width = ui.available_width()
                - NUMBER_WIDTH
                - DIAMOND_WIDTH
                - 2.0 * ui.spacing().item_spacing.x;
            let step = 10_f64.powi(-(spec.decimals as i32));
            let slider = Slider::new(&mut value, spec.range).clamping(SliderClamping::Never);
            let slid = ui.add(
                slider.logarithmic(spec.is_logarithmic).smallest_positive(step).show_value(false),
            );
            let number = DragValue::new(&mut value)
                .speed(step)
                .suffix(spec.unit)
                .update_while_editing(false);
            ui.style_mut().drag_value_text_style = egui::TextStyle::Small;
            let typed = ui.add_sized([NUMBER_WIDTH, 20.0], number.fixed_decimals(spec.decimals));
            let present = Some(self.get(key).clone()).filter(Value::is_string);
            self.keyframe_button(ui, key, present.unwrap_or(json!(as_written(before as f32))));
            slid.changed() || typed.changed()
        });
        (is_changed && value != before).then(|| rounded(value, spec.decimals as i32))
    }

    pub(super) fn color(&mut self, ui: &mut Ui, key: &str, label: &str, fallback: Color) {
        let Color(mut rgb) = serde_json::from_value(self.get(key).clone()).unwrap_or(fallback);
        let is_changed = row(ui, label, key, |ui| {
            ui.spacing_mut().interact_size = vec2(NUMBER_WIDTH, 18.0);
            let is_changed = ui.color_edit_button_srgb(&mut rgb).changed();
            self.keyframe_button(ui, key, String::from(Color(rgb)).into());
            is_changed
        });
        if is_changed {
            self.set(key, String::from(Color(rgb)));
        }
    }

    /// A field of `rows` lines. Gives its new words as they are typed if they are `whole`, and
    /// otherwise when it is left.
    pub(super) fn words(
        &self,
        ui: &mut Ui,
        key: &str,
        (hint, rows): (&'static str, usize),
        is_whole: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let id = Id::unique(("words", key));
        let before = match self.get(key) {
            Value::Number(number) => number.to_string(),
            other => other.as_str().unwrap_or_default().to_owned(),
        };
        let mut words = ui.data_mut(|it| it.remove_temp::<String>(id)).unwrap_or(before.clone());
        let field = match rows {
            1 => TextEdit::singleline(&mut words),
            _ => TextEdit::multiline(&mut words).desired_rows(rows),
        };
        let response = ui.add(field.id(id).hint_text(hint).desired_width(f32::INFINITY));
        if response.has_focus() {
            ui.data_mut(|it| it.insert_temp(id, words.clone()));
        }
        let is_done = response.lost_focus() || (response.changed() && is_whole(&words));
        (is_done && words != before).then_some(words)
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

/// The mark of a track's value.
pub(super) fn diamond(ui: &Ui, centre: Pos2, radius: f32, color: Color32, is_filled: bool) {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)]
        .map(|it| centre + it * radius);
    let fill = if is_filled { color } else { Color32::TRANSPARENT };
    ui.painter().add(Shape::convex_polygon(corners.into(), fill, (1.0, color)));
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
