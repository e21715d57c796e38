//! The panel's tab for the water: its tools, and each body's level and look.

use egui::{Button, ComboBox, Ui};
use serde_json::Value;

use super::form::{Form, row, spec};
use super::panel::{WIDTH, tool_bar};
use super::theme::section;
use crate::scene::{Color, WaterLook};
use crate::viewer::session::Session;
use crate::viewer::tools::Tool;
use crate::viewer::tools::lake::lowest_level;
use eyewall_render::beaufort_height;

pub(super) fn show(ui: &mut Ui, form: &mut Form, session: &mut Session) {
    let range = session.world.ground.as_ref().map(|ground| ground.range.map(f64::from));
    if range.is_some() && !session.plays_results() {
        tool_bar(ui, session, &[&[Tool::Lake, Tool::Dam, Tool::River, Tool::Outline]]);
    }
    let [low, high] = range.unwrap_or([-100.0, 100.0]);
    if let Some(body) = choose_body(ui, form, session) {
        let now = session.now();
        let key = |name: &str| format!("{body}.{name}");
        let lake = body.strip_prefix("lake.").and_then(|number| number.parse().ok());
        if body.starts_with("river") {
            form.slider(ui, &key("width"), spec("Width", 1.0..=200.0, " m", 1).logarithmic());
        } else {
            let low = lake.and_then(|lake| lowest_level(session, lake)).unwrap_or(low);
            let filled = lake.and_then(|lake| now.lakes.get(lake));
            let level = spec("Level", low..=high.max(low + 1.0), " m", 2);
            form.slider(ui, &key("level"), level.or(filled.map_or(0.0, |lake| lake.level)));
        }
        if let Some(number) = lake.filter(|&lake| lake < now.lakes.len()) {
            if row(ui, "", "", |ui| ui.button("Fill to its spill level")).clicked() {
                form.set(&key("level"), "spill");
            }
            let in_flood = session.flow.figures.as_ref().and_then(|it| it.lakes.get(number));
            let lake = if session.world.flow.is_some() { in_flood } else { now.lakes.get(number) };
            for (label, words) in [
                ("Area", lake.map(|it| measure(it.area, 2))),
                ("Volume", lake.map(|it| measure(it.volume, 3))),
                ("Deepest", lake.map(|it| format!("{:.1} m", it.max_depth))),
            ] {
                row(ui, label, "", |ui| ui.strong(words.unwrap_or("–".to_owned())));
            }
        }
        if body == "ocean" {
            let own = f64::from(beaufort_height(now.keys.wind.speed));
            form.slider(ui, "ocean.wave_height", spec("Height", 0.0..=20.0, " m", 1).or(own));
        }
        section(ui, "Look");
        form.choice(ui, &key("style"), "Style");
        form.color(
            ui,
            &key("color"),
            "Colour",
            Color::from_linear(WaterLook::usual_color(body == "ocean")),
        );
        let clarity = WaterLook::usual_clarity(body == "ocean").into();
        form.slider(
            ui,
            &key("clarity"),
            spec("Clarity", 0.1..=60.0, " m", 1).logarithmic().or(clarity),
        );
        form.slider(ui, &key("waves"), spec("Waves", 0.0..=4.0, "", 2));
        form.slider(ui, &key("foam"), spec("Foam", 0.0..=4.0, "", 2));
    }
    if session.keys().ocean.is_none() {
        ui.add_space(4.0);
        if ui.button("Add an ocean").clicked() {
            form.set(
                "ocean.level",
                (low + (high - low) * if range.is_some() { 0.1 } else { 0.5 }).round(),
            );
            session.tools.selected = "ocean".to_owned();
        }
    }
}

/// Gives the key of the water that is being edited, such as `lake.0`, if there is any.
fn choose_body(ui: &mut Ui, form: &mut Form, session: &mut Session) -> Option<String> {
    let keys = session.keys();
    let numbered = |kind, count| (0..count).map(move |number| format!("{kind}.{number}"));
    let ocean = keys.ocean.iter().map(|_| "ocean".to_owned());
    let bodies: Vec<_> = numbered("lake", keys.lake.len())
        .chain(ocean)
        .chain(numbered("river", keys.river.len()))
        .collect();
    let mut chosen =
        bodies.iter().find(|it| **it == session.tools.selected).or(bodies.first())?.clone();
    let name = |body: &str| {
        form.get(&format!("{body}.name")).as_str().map_or(body.replace('.', " "), str::to_owned)
    };
    section(ui, "Water");
    let chooser = ui.horizontal(|ui| {
        ComboBox::from_id_salt("body")
            .width(WIDTH - 84.0)
            .truncate()
            .selected_text(name(&chosen))
            .show_ui(ui, |ui| {
                for body in &bodies {
                    if ui.selectable_value(&mut chosen, body.clone(), name(body)).clicked() {
                        session.tools.selected.clone_from(body);
                    }
                }
            });
        ui.add_sized(ui.available_size(), Button::new("Remove")).clicked()
    });
    if chooser.inner {
        form.set(&chosen, Value::Null);
    }
    Some(chosen)
}

/// An area or a volume, as `power` is 2 or 3, in a unit that keeps it short.
pub(in crate::viewer) fn measure(value: f64, power: i32) -> String {
    let (mark, per_km) = (if power == 2 { '²' } else { '³' }, 1000_f64.powi(power));
    match value {
        ..1e6 => format!("{value:.0} m{mark}"),
        _ if value < per_km => format!("{:.2} million m{mark}", value / 1e6),
        _ => format!("{:.2} km{mark}", value / per_km),
    }
}
