//! The panel's tab for what a flood comes to: two cases side by side, maps, and `simulate`'s figures.

use egui::{Align, Button, Color32, Label, Layout, RichText, Ui, vec2};
use serde_json::{Value, json};

use super::file_tab::progress;
use super::form::{Form, row};
use super::panel::WIDTH;
use super::theme::{ACCENT, ALERT, OTHER_CASE, section};
use crate::scene::schema;
use crate::viewer::job::{Job, JobRequest};
use crate::viewer::keys::Action;
use crate::viewer::session::Session;
use crate::viewer::simulate::Figures;

const CELL_WIDTH: f32 = 94.0;

pub(super) fn show(
    ui: &mut Ui,
    form: &mut Form,
    session: &mut Session,
    job: Option<&Job>,
) -> Option<Action> {
    let action = side_by_side(ui, form, session).or(maps(ui, form, session));
    section(ui, "Figures");
    if session.world.flow.is_none() {
        ui.small("The Flood tab begins a flood.");
        return action;
    }
    let action = action.or(match job {
        Some(job) => progress(ui, job),
        None => simulate(ui, form, session),
    });
    if let Some(figures) = &session.flow.simulated {
        table(ui, figures);
        if !figures.are_of(&session.world) {
            ui.label(RichText::new("The flood has been edited since.").small().color(ALERT));
        }
        let folders = Vec::from_iter(figures.runs.iter().map(|it| it.folder.display().to_string()));
        ui.label(
            RichText::new(format!("Maps and tables are in {}", folders.join(" and ")))
                .small()
                .weak(),
        );
    }
    action
}

fn side_by_side(ui: &mut Ui, form: &mut Form, session: &Session) -> Option<Action> {
    section(ui, "Side by side with");
    let compare = session.keys().compare.clone().unwrap_or_default();
    let buttons = ui.horizontal_wrapped(|ui| {
        if ui.selectable_label(session.keys().compare.is_none(), "nothing").clicked() {
            form.set("compare", Value::Null);
        }
        for (name, key) in [
            ("no walls", "flow.wall"),
            ("no culverts", "flow.culvert"),
            ("no breach", "flow.breach"),
        ] {
            let mut keys = Vec::from_iter(compare.left_out().iter().map(String::as_str));
            let is_on = keys.contains(&key);
            let has_any = form.get(key).as_array().is_some_and(|it| !it.is_empty());
            // The first is there to be found before there is a wall.
            if !(has_any || is_on || key == "flow.wall") {
                continue;
            }
            let button = ui.add_enabled(has_any || is_on, Button::selectable(is_on, name));
            if button.on_disabled_hover_text("Draw a wall in the Flood tab").clicked() {
                if is_on {
                    keys.retain(|it| *it != key)
                } else {
                    keys.push(key)
                }
                let without = if let [only] = keys[..] { json!(only) } else { json!(keys) };
                form.set("compare", Value::Null);
                form.set("compare.without", (!keys.is_empty()).then_some(without));
            }
        }
        let name = compare.scene.as_deref().unwrap_or("another scene…");
        ui.add(Button::selectable(compare.scene.is_some(), name).truncate()).clicked()
    });
    buttons.inner.then_some(Action::BrowseFor("compare.scene"))
}

fn maps(ui: &mut Ui, form: &mut Form, session: &mut Session) -> Option<Action> {
    section(ui, "Colour the water by");
    let (world, mut action, mut is_change_chosen) = (&session.world, None, false);
    let is_possible = |map: &&str| match *map {
        "depth" => world.survey.is_some(),
        "buildings" => world.flow.is_some() && world.town.is_some(),
        "speed" | "hazard" => session.flood_has_speeds(),
        _ => world.flow.is_some(),
    };
    let maps = schema::words(schema::of_key("picture.map")).into_iter().filter(is_possible);
    ui.horizontal_wrapped(|ui| {
        for map in [None].into_iter().chain(maps.map(Some)) {
            let is_on = form.get("picture.map").as_str() == map;
            if !ui.selectable_label(is_on, map.unwrap_or("nothing")).clicked() {
                continue;
            }
            is_change_chosen = map == Some("change");
            let other = session
                .flow
                .simulated
                .as_ref()
                .filter(|it| it.runs.len() > 1)
                .map(|it| &it.runs[0]);
            match other {
                _ if map != Some("change") || !form.get("picture.against").is_null() => {
                    form.set("picture.map", map)
                }
                Some(run) => action = Some(Action::Give("picture.map", run.folder.clone())),
                None => action = Some(Action::BrowseFor("picture.map")),
            }
        }
    });
    if ui
        .add_enabled(world.flow.is_some(), Button::new("Write the figures on the picture"))
        .clicked()
    {
        let lines = Vec::from_iter(session.flood_quotes().into_iter().map(|(_, line)| line));
        form.set(&format!("label.{}.text", session.keys().label.len()), lines.join("\n"));
    }
    // The other run's depths are of its whole flood, and so must this one's be.
    if let Some(end) = session.end().filter(|_| is_change_chosen) {
        session.scrub(end);
    }
    action
}

fn simulate(ui: &mut Ui, form: &mut Form, session: &Session) -> Option<Action> {
    let has_two = session.world.compared.as_ref().is_some_and(|it| it.world.flow.is_some());
    let button = Button::new(if has_two { "Simulate both cases" } else { "Simulate" });
    let hint =
        "Runs the flood to its end, without pours, and writes its maps and tables beside the scene";
    let runs = ui.add_sized([WIDTH, 28.0], button).on_hover_text(hint).clicked();
    let chosen =
        (!has_two).then(|| row(ui, "Against", "picture.against", |ui| against(ui, form, session)));
    chosen.flatten().or(runs.then_some(Action::Make(JobRequest::FIGURES)))
}

fn against(ui: &mut Ui, form: &mut Form, session: &Session) -> Option<Action> {
    let folder = form.get("picture.against").as_str().map(str::to_owned);
    if ui.selectable_label(folder.is_none(), "none").clicked() {
        form.set("picture.against", Value::Null);
        if form.get("picture.map") == "change" {
            form.set("picture.map", Value::Null);
        }
    }
    let last = session.flow.simulated.as_ref().and_then(|it| it.runs.last());
    let last = last.filter(|_| ui.selectable_label(false, "last run").clicked());
    let button = Button::selectable(folder.is_some(), folder.as_deref().unwrap_or("a folder…"));
    let browses =
        ui.add(button.truncate()).clicked().then_some(Action::BrowseFor("picture.against"));
    last.map(|run| Action::Give("picture.against", run.folder.clone())).or(browses)
}

fn table(ui: &mut Ui, figures: &Figures) {
    let colors = &[OTHER_CASE, ACCENT][2 - figures.runs.len()..];
    let line = |ui: &mut Ui, name: RichText, cells: &[String]| {
        ui.allocate_ui_with_layout(vec2(WIDTH, 16.0), Layout::right_to_left(Align::Center), |ui| {
            for (cell, &color) in cells.iter().zip(colors).rev() {
                ui.allocate_ui_with_layout(
                    vec2(CELL_WIDTH, 16.0),
                    Layout::right_to_left(Align::Center),
                    |ui| {
                        ui.set_min_width(CELL_WIDTH);
                        ui.add(Label::new(RichText::new(cell).small().color(color)).truncate());
                    },
                );
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(name.small()).truncate())
            });
        });
    };
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (2.0, 16.0);
        let captions = Vec::from_iter(figures.runs.iter().filter_map(|run| run.caption.clone()));
        if captions.len() > 1 {
            line(ui, RichText::new(""), &captions);
        }
        for (name, cells) in figures.rows() {
            let name = RichText::new(name);
            if cells.is_empty() {
                ui.add_space(4.0);
            }
            line(ui, if cells.is_empty() { name.color(Color32::WHITE) } else { name }, &cells);
        }
    });
}
