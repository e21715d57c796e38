//! The flood's tabs with no window: a button is found by its words, and clicked.

use egui::{Event, PointerButton, Pos2, RawInput, Shape, Ui};
use serde_json::json;

use super::form::Form;
use super::panel::WIDTH;
use super::{flood_tab, results_tab};
use crate::viewer::job::JobRequest;
use crate::viewer::keys::Action;
use crate::viewer::session::Session;
use crate::viewer::session::tests::settle;
use crate::viewer::tools::Tool;
use crate::viewer::tools::flood::tests::{draw, plain};

type Tab = fn(&mut Ui, &mut Form, &mut Session) -> Option<Action>;

const FLOOD: Tab = flood_tab::show;
const RESULTS: Tab = |ui, form, session| results_tab::show(ui, form, session, None);

/// Makes the edits that follow, and gives the action. `typed` goes to a field that was clicked.
fn click_and_type(session: &mut Session, tab: Tab, words: &str, typed: &str) -> Option<Action> {
    let (context, mut action) = (super::context(), None);
    let mut frame = |events: Vec<Event>| {
        let mut form = Form::new(session);
        let mut output = context.run_ui(RawInput { events, ..RawInput::default() }, |ui| {
            ui.scope(|ui| {
                ui.set_max_width(WIDTH);
                action = action.take().or(tab(ui, &mut form, session));
            });
        });
        output.textures_delta.clear();
        if !form.changes.is_empty() {
            session.edit(&form.changes).unwrap();
        }
        output.shapes.into_iter().rev().find_map(|it| match it.shape {
            Shape::Text(text) if text.galley.text() == words => Some(text.visual_bounding_rect()),
            _ => None,
        })
    };
    frame(Vec::new());
    let found = frame(Vec::new()).unwrap_or_else(|| panic!("nothing says {words:?}"));
    let pos: Pos2 = found.right_center();
    let (button, modifiers) = (PointerButton::Primary, Default::default());
    frame(vec![Event::PointerMoved(pos)]);
    for pressed in [true, false] {
        frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
    }
    for letter in typed.chars() {
        frame(vec![Event::Text(letter.into())]);
    }
    session.document.end_gesture();
    settle(session);
    assert_eq!(session.error(), None, "{words}");
    action
}

fn click(session: &mut Session, tab: Tab, words: &str) -> Option<Action> {
    click_and_type(session, tab, words, "")
}

fn value(session: &Session, key: &str) -> serde_json::Value {
    Form::new(session).get(key).clone()
}

#[test]
fn each_part_of_a_flood_is_set_in_its_form() {
    let folder = tempfile::tempdir().unwrap();
    let session = &mut plain(&folder);
    let line = [[-10.0, 0.0], [10.0, 0.0]];
    assert_eq!(click(session, FLOOD, "Hydrograph…"), Some(Action::BrowseFor("flow.source")));
    click(session, FLOOD, "Wall");
    assert_eq!(session.tools.current(), Some(Tool::Wall));

    draw(session, Tool::Wall, &line);
    click(session, FLOOD, "level");
    assert_eq!(value(session, "flow.wall.0.crest"), 2.61);
    click(session, FLOOD, "follows the ground");
    click(session, FLOOD, "earth");
    assert_eq!(value(session, "flow.wall.0.height"), 2.0);
    assert_eq!(value(session, "flow.wall.0.style"), "earth");

    draw(session, Tool::Culvert, &[[0.0, -6.0], [0.0, 6.0]]);
    click(session, FLOOD, "box");
    assert_eq!(value(session, "flow.culvert.0.width"), 1.2);
    click(session, FLOOD, "pipe");
    assert_eq!(value(session, "flow.culvert.0.diameter"), 1.2);

    draw(session, Tool::Section, &line);
    click(session, FLOOD, "Turn the arrow round");
    assert_eq!(value(session, "flow.section.0.line"), json!([line[1], line[0]]));
    assert_eq!(click(session, FLOOD, "Remove"), Some(Action::Remove));

    // A brace that is still open is not yet given to the scene.
    draw(session, Tool::Label, &[[0.0, 0.0]]);
    click_and_type(session, FLOOD, "Label", " {flow.time}");
    click(session, FLOOD, "+ Area");
    let text = "Label {flow.time}\n{flow.flooded_area/1e4:.1} ha flooded";
    assert_eq!(value(session, "label.0.text"), text);
}

#[test]
fn cases_and_maps_are_chosen_and_simulate_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let session = &mut plain(&folder);
    draw(session, Tool::Wall, &[[-10.0, 0.0], [10.0, 0.0]]);
    assert_eq!(click(session, RESULTS, "a folder…"), Some(Action::BrowseFor("picture.against")));
    assert_eq!(click(session, RESULTS, "change"), Some(Action::BrowseFor("picture.map")));
    assert_eq!(session.flow.sought, session.end());

    click(session, RESULTS, "no walls");
    for map in ["depth", "max-depth", "speed", "arrival", "hazard"] {
        click(session, RESULTS, map);
        let other = &session.world.compared.as_ref().unwrap().world;
        assert_eq!(json!(other.scene.keys.picture.map), map);
    }
    click(session, RESULTS, "Write the figures on the picture");
    assert!(session.now().labels(None)[0].2.starts_with("After 0 minutes\n"));
    let asked = click(session, RESULTS, "Simulate both cases");
    assert_eq!(asked, Some(Action::Make(JobRequest::FIGURES)));
    click(session, RESULTS, "no walls");
    assert!(session.world.compared.is_none());

    let saved = session.save().unwrap().0;
    session.add_file("compare.scene", &saved).unwrap();
    settle(session);
    assert_eq!(session.world.caption.as_deref(), Some("plain"));
}
