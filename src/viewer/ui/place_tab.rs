//! The panel's tab for props, lights, sources and gauges.

use egui::{ComboBox, Ui};

use super::form::{Form, row, spec};
use super::panel::tool_bar;
use super::theme::section;
use crate::import::builtin_models;
use crate::scene::Light;
use crate::viewer::keys::Action;
use crate::viewer::session::Session;
use crate::viewer::tools::Tool;

pub(super) fn show(ui: &mut Ui, form: &mut Form, session: &mut Session) -> Option<Action> {
    tool_bar(ui, session, [Tool::Prop, Tool::Light, Tool::Source, Tool::Gauge]);
    let tools = &mut session.tools;
    let browses = row(ui, "Model", "", |ui| {
        let short =
            |name: &str| name.rsplit(['/', '\\', ':']).next().unwrap_or_default().to_owned();
        let chosen = tools.model.clone().or(builtin_models().next()).unwrap_or_default();
        ComboBox::from_id_salt("model").truncate().selected_text(short(&chosen)).show_ui(
            ui,
            |ui| {
                for model in builtin_models() {
                    ui.selectable_value(&mut tools.model, Some(model.clone()), short(&model));
                }
            },
        );
        ui.button("Open…").clicked()
    });
    let table = &session.tools.selected;
    if form.get(table).is_null() || table.is_empty() {
        ui.small("Drag a ring in the picture to move its thing, or a point of a dam, a river or an outline.");
        return browses.then_some(Action::Browse);
    }
    section(ui, &title(table));
    let key = |name: &str| format!("{table}.{name}");
    match table.rsplit_once('.').unwrap_or_default().0 {
        "prop" => {
            form.slider(ui, &key("heading"), spec("Heading", 0.0..=360.0, "°", 0));
            let per_axis = form.get(&key("scale")).as_array().and_then(|it| it[0].as_f64());
            let scale = spec("Scale", 0.01..=100.0, "", 2).logarithmic();
            form.slider(ui, &key("scale"), scale.or(per_axis.unwrap_or_default()));
        }
        "light" => {
            form.slider(ui, &key("lumens"), spec("Light", 100.0..=1e6, " lm", 0).logarithmic());
            form.color(ui, &key("color"), "Colour", Light::DEFAULT_COLOR);
        }
        "flow.source" if form.get(&key("rate")).is_number() => {
            form.slider(ui, &key("rate"), spec("Rate", 0.1..=1e4, " m³/s", 1).logarithmic());
        }
        "flow.source" => {
            let number = table.rsplit('.').next().and_then(|it| it.parse().ok());
            number.into_iter().for_each(|number| hydrograph(ui, session, number, &key("rate")));
        }
        "flow.gauge" => {
            let mut name = form.get(&key("name")).as_str().unwrap_or_default().to_owned();
            if row(ui, "Name", &key("name"), |ui| ui.text_edit_singleline(&mut name)).changed()
                && !name.is_empty()
            {
                form.set(&key("name"), name);
            }
        }
        _ => {}
    }
    if table.starts_with("flow") {
        section(ui, "The whole flood");
        form.slider(ui, "flow.duration", spec("Duration", 10.0..=1e6, " s", 0).logarithmic());
        form.slider(ui, "flow.speed", spec("Playback", 1.0..=1000.0, "×", 0).logarithmic());
    }
    ui.button(format!("Remove {}", title(table)))
        .clicked()
        .then_some(Action::Remove)
        .or(browses.then_some(Action::Browse))
}

/// "flow.source.2" is "source 2".
fn title(table: &str) -> String {
    table.trim_start_matches("flow.").replace('.', " ")
}

/// The rate of a source that follows a series: now, and at its peak.
fn hydrograph(ui: &mut Ui, session: &Session, number: usize, key: &str) {
    let Some(flow) = &session.world.flow else { return };
    let Some(source) = flow.sources.get(number) else { return };
    let area = source.cells.len() as f64 * flow.grid.cell_size.element_product();
    let now = source.rate.at(session.world.flow_time(session.shot.time));
    let [least, most] = source.rate.range();
    for (label, rate) in [("Rate now", now), ("Peak", if -least > most { least } else { most })] {
        row(ui, label, key, |ui| ui.strong(format!("{:.2} m³/s", rate * area)));
    }
}
