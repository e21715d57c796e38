//! The panel's tab for setting a flood up: its parts, its run and its town.

use egui::{Button, ComboBox, Ui};
use serde_json::Value;

use super::form::{Form, row, spec};
use super::item_form;
use super::panel::tool_bar;
use super::theme::section;
use super::timeline::clock;
use crate::viewer::keys::Action;
use crate::viewer::session::Session;
use crate::viewer::tools::Tool;
use crate::viewer::tools::flood::LISTS;

const ACTING: [Tool; 3] = [Tool::Source, Tool::Wall, Tool::Culvert];
const READING: [Tool; 3] = [Tool::Gauge, Tool::Section, Tool::Label];

pub(super) fn show(ui: &mut Ui, form: &mut Form, session: &mut Session) -> Option<Action> {
    if session.world.ground.is_none() {
        ui.label("A flood needs ground to flow on.");
        return ui.button("Open a survey…").clicked().then_some(Action::Browse);
    }
    let rows: &[&[Tool]] = if session.plays_results() { &[&READING] } else { &[&ACTING, &READING] };
    tool_bar(ui, session, rows);
    if let Some(file) = &session.tools.hydrograph {
        ui.small(format!("The next source will follow {file}."));
    }
    let lists = LISTS.iter().map(|list| format!("flow.{list}")).chain(["label".to_owned()]);
    let action = item_form::show(ui, form, session, &Vec::from_iter(lists));
    let action = action.or(flood(ui, form, session));
    action.or(town(ui, form, session))
}

fn flood(ui: &mut Ui, form: &mut Form, session: &Session) -> Option<Action> {
    section(ui, "The whole flood");
    if session.keys().flow.is_none() {
        ui.small("Draw a source, or drop a hydrograph on the window.");
        let buttons =
            [("Hydrograph…", "flow.source"), ("Another model's results…", "flow.results")];
        let clicks =
            ui.horizontal(|ui| buttons.map(|(name, key)| ui.button(name).clicked().then_some(key)));
        return clicks.inner.into_iter().flatten().next().map(Action::BrowseFor);
    }
    if !session.plays_results() {
        form.slider(ui, "flow.duration", spec("Duration", 10.0..=1e6, " s", 0).logarithmic());
    }
    form.slider(ui, "flow.speed", spec("Playback", 1.0..=10_000.0, "×", 0).logarithmic());
    let (flow, keys) = session.world.flow.as_ref().zip(session.world.scene.keys.flow.as_ref())?;
    if !session.plays_results() {
        let [own, cell] = [session.world.survey.as_ref()?.cell_size, flow.grid.cell_size]
            .map(|it| it.max_element());
        form.slider(
            ui,
            "flow.cell_size",
            spec("Cell size", own / 2.0..=own * 10.0, " m", 1).logarithmic().or(cell),
        );
        if form.get("flow.roughness").is_number() {
            form.slider(ui, "flow.roughness", spec("Roughness", 0.01..=0.15, "", 3));
        }
        if form.get("flow.rain").is_number() || form.get("flow.rain").is_null() {
            form.slider(ui, "flow.rain", spec("Rain", 0.0..=200.0, " mm/h", 0));
        }
        form.choice(ui, "flow.edges", "Edges");
    }
    let (size, seconds) = (flow.grid.size, flow.duration / keys.speed);
    let words = format!(
        "{} plays in {seconds:.0} s, on {} × {} cells",
        clock(flow.duration),
        size.x,
        size.y
    );
    ui.label(egui::RichText::new(words).small().weak());
    None
}

fn town(ui: &mut Ui, form: &mut Form, session: &Session) -> Option<Action> {
    section(ui, "Town");
    let features = session.keys().town.as_ref().and_then(|town| town.features.as_ref());
    let files = features.map(|it| it.all().join(", "));
    let browses = row(ui, "Map", "town.features", |ui| {
        if files.is_some() && ui.button("Remove").clicked() {
            form.set("town", Value::Null);
        }
        ui.add(Button::new(files.as_deref().unwrap_or("OSM or GeoJSON…")).truncate()).clicked()
    });
    let properties = session.world.town.as_ref().map_or(&[][..], |town| &town.numeric_properties);
    for (label, key, usual) in
        [("Heights", "town.height", "found or guessed"), ("Eaves", "town.eaves", "guessed")]
    {
        if files.is_some() && !properties.is_empty() {
            row(ui, label, key, |ui| property(ui, form, (key, usual), properties));
        }
    }
    if let Some(town) = &session.world.town {
        ui.label(egui::RichText::new(format!("{} buildings", town.buildings.len())).small().weak());
    }
    browses.then_some(Action::BrowseFor("town.features"))
}

/// One of the map's own properties, or else what is `usual`.
fn property(ui: &mut Ui, form: &mut Form, (key, usual): (&str, &str), properties: &[String]) {
    let shown = match form.get(key) {
        Value::Number(metres) => format!("{metres} m"),
        name => name.as_str().unwrap_or(usual).to_owned(),
    };
    let chooser = ComboBox::from_id_salt(key).width(ui.available_width()).truncate();
    chooser.selected_text(shown).show_ui(ui, |ui| {
        for name in [None].into_iter().chain(properties.iter().map(|it| Some(it.as_str()))) {
            if ui.selectable_label(form.get(key).as_str() == name, name.unwrap_or(usual)).clicked()
            {
                form.set(key, name);
            }
        }
    });
}
