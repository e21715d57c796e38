//! The panel's tab for props, lights and labels.

use egui::{ComboBox, Ui};

use super::form::{Form, row};
use super::item_form;
use super::panel::tool_bar;
use crate::import::builtin_models;
use crate::viewer::keys::Action;
use crate::viewer::session::Session;
use crate::viewer::tools::Tool;

pub(super) fn show(ui: &mut Ui, form: &mut Form, session: &mut Session) -> Option<Action> {
    tool_bar(ui, session, &[&[Tool::Prop, Tool::Light, Tool::Label]]);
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
    let action = item_form::show(ui, form, session, &["prop", "light", "label"].map(str::to_owned));
    ui.small(
        "Drag a ring in the picture to move its thing, or a point of a dam, a river or an outline.",
    );
    action.or(browses.then_some(Action::Browse))
}
