//! The controls of whatever is selected in the picture: a prop, a light, a label or a part of a flood.

use egui::{Button, ComboBox, Ui};
use serde_json::{Value, json};

use super::form::{Form, row, spec};
use super::panel::WIDTH;
use crate::scene::{Color, Light, schema};
use crate::viewer::keys::Action;
use crate::viewer::session::{Session, rounded};
use crate::viewer::tools::flood::{FIRST_DIAMETER_M, FIRST_WALL_HEIGHT_M};

/// The chooser of a scene with more lists only so many of each kind.
const MOST_LISTED: usize = 200;

/// With a chooser among the entries of these lists, if they have any.
pub(super) fn show(
    ui: &mut Ui,
    form: &mut Form,
    session: &mut Session,
    lists: &[String],
) -> Option<Action> {
    let count = |list: &str| form.get(list).as_array().map_or(0, Vec::len).min(MOST_LISTED);
    let tables =
        lists.iter().flat_map(|list| (0..count(list)).map(move |index| format!("{list}.{index}")));
    let (tables, selected) = (Vec::from_iter(tables), &mut session.tools.selected);
    let has_selection = !selected.is_empty() && !form.get(selected).is_null();
    if tables.is_empty() && !has_selection {
        return None;
    }
    ui.add_space(4.0);
    let chooser = ui.horizontal(|ui| {
        let shown = if has_selection {
            title(form, selected)
        } else {
            "Choose, or click its ring".to_owned()
        };
        ComboBox::from_id_salt("item").width(WIDTH - 84.0).truncate().selected_text(shown).show_ui(
            ui,
            |ui| {
                tables.iter().for_each(|it| {
                    drop(ui.selectable_value(selected, it.clone(), title(form, it)))
                });
            },
        );
        let button = Button::new("Remove").min_size(ui.available_size());
        ui.add_enabled(has_selection, button).on_hover_text("Delete").clicked()
    });
    let table = selected.clone();
    let (list, index) = table.rsplit_once('.').filter(|_| has_selection).unwrap_or_default();
    let (index, key) = (index.parse().unwrap_or_default(), |name: &str| format!("{table}.{name}"));
    let mut action = chooser.inner.then_some(Action::Remove);
    match list {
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
        "label" => label(ui, form, session, index),
        "flow.source" => action = action.or(source(ui, form, session, index)),
        "flow.wall" => wall(ui, form, session, &table),
        "flow.culvert" => culvert(ui, form, &table),
        "flow.gauge" => name(ui, form, session, &table),
        "flow.section" => {
            name(ui, form, session, &table);
            let line = form.get(&key("line")).as_array().cloned();
            if let Some(line) = line.filter(|_| {
                row(ui, "Positive", "", |ui| ui.button("Turn the arrow round")).clicked()
            }) {
                form.set(&key("line"), Value::from_iter(line.into_iter().rev()));
            }
        }
        _ => {}
    }
    action
}

/// "flow.source.2" is "source 2", unless it has a name or words of its own.
fn title(form: &Form, table: &str) -> String {
    let plain = table.trim_start_matches("flow.").replace('.', " ");
    let kind = plain.split(' ').next().unwrap_or_default();
    match ["name", "text"].into_iter().find_map(|key| form.get(table)[key].as_str()?.lines().next())
    {
        Some(own) if own.starts_with(kind) => own.to_owned(),
        Some(own) => format!("{kind}: {own}"),
        None => plain,
    }
}

fn name(ui: &mut Ui, form: &mut Form, session: &Session, table: &str) {
    let (key, list) =
        (format!("{table}.name"), form.get(table.rsplit_once('.').unwrap_or_default().0));
    let is_free = |name: &str| {
        !name.is_empty()
            && name != "time"
            && list.as_array().into_iter().flatten().all(|it| it["name"] != name)
    };
    let typed = row(ui, "Name", &key, |ui| form.words(ui, &key, ("", 1), is_free));
    if let Some(new) = typed.filter(|it| !it.is_empty()) {
        let changes = session.renamed(table, form.get(&key).as_str().unwrap_or_default(), &new);
        form.changes.extend(changes);
    }
}

fn label(ui: &mut Ui, form: &mut Form, session: &Session, index: usize) {
    let key = |name: &str| format!("label.{index}.{name}");
    let is_whole = |text: &str| text.matches('{').count() == text.matches('}').count();
    if let Some(text) = form.words(ui, &key("text"), ("Its words", 2), is_whole) {
        form.set(&key("text"), text);
    }
    let quotes = [session.flood_quotes(), session.gauge_quotes(index)].concat();
    ui.horizontal_wrapped(|ui| {
        for (name, line) in quotes {
            if ui.small_button(format!("+ {name}")).on_hover_text(&line).clicked() {
                let text = form.get(&key("text")).as_str().unwrap_or_default();
                form.set(&key("text"), format!("{text}\n{line}").trim_start());
            }
        }
    });
    let is_pinned = !form.get(&key("at")).is_null();
    let corner = form.get(&key("corner")).as_str().unwrap_or("top-left").to_owned();
    row(ui, "Where", &key("corner"), |ui| {
        let chooser = ComboBox::from_id_salt("corner").selected_text(if is_pinned {
            "pinned"
        } else {
            &corner
        });
        chooser.show_ui(ui, |ui| {
            for word in schema::words(schema::of_key(&key("corner"))) {
                if ui.selectable_label(!is_pinned && word == corner, word).clicked() {
                    form.set(&key("at"), Value::Null);
                    form.set(&key("corner"), word);
                }
            }
        });
    });
    form.slider(ui, &key("size"), spec("Size", 0.01..=0.15, "", 3));
    form.color(ui, &key("color"), "Colour", Color([255; 3]));
}

fn source(ui: &mut Ui, form: &mut Form, session: &Session, index: usize) -> Option<Action> {
    let key = |name: &str| format!("flow.source.{index}.{name}");
    let rate = form.get(&key("rate")).clone();
    let file = rate.as_str().or(rate["file"].as_str());
    if rate.is_number() {
        form.slider(ui, &key("rate"), spec("Rate", 0.1..=1e4, " m³/s", 1).logarithmic());
    }
    let browses = row(ui, "Hydrograph", &key("rate"), |ui| {
        ui.add(Button::new(file.unwrap_or("Open…")).truncate())
    });
    if let Some(file) = file {
        let mut table = rate.as_object().cloned().unwrap_or_default();
        table.retain(|_, value| !value.is_null());
        table.insert("file".to_owned(), file.into());
        for (label, name, hint) in [
            ("Column", "column", "the only one"),
            ("Unit", "unit", "the file's own"),
            ("Dates", "date_order", "the only order that fits"),
        ] {
            let key = key(&format!("rate.{name}"));
            if let Some(words) =
                row(ui, label, &key, |ui| form.words(ui, &key, (hint, 1), |_| false))
            {
                table.insert(name.to_owned(), words.trim().into());
                table.retain(|_, value| value != "");
                form.set(&format!("flow.source.{index}.rate"), table.clone());
            }
        }
    }
    let flow = session.world.flow.as_ref().filter(|_| !rate.is_number());
    if let Some((flow, source)) = flow.and_then(|flow| Some((flow, flow.sources.get(index)?))) {
        let area = source.cells.len() as f64 * flow.grid.cell_size.element_product();
        let now = source.rate.at(session.world.flow_time(session.shot.time)) * area;
        let [least, most] = source.rate.range().map(|it| it * area);
        let peak = if -least > most { least } else { most };
        row(ui, "Rate now", "", |ui| ui.strong(format!("{now:.1} m³/s, peak {peak:.1}")));
    }
    if !form.get(&key("at")).is_null() {
        form.slider(ui, &key("radius"), spec("Radius", 0.0..=200.0, " m", 0));
    }
    browses.clicked().then_some(Action::BrowseFor("flow.source"))
}

/// Two buttons, of which the first is on or the second. Says whether the other was clicked.
fn either(ui: &mut Ui, label: &str, names: [&str; 2], is_first: bool) -> bool {
    row(ui, label, "", |ui| {
        let clicks = [(is_first, names[0]), (!is_first, names[1])]
            .map(|(is_on, name)| ui.selectable_label(is_on, name).clicked() && !is_on);
        clicks.contains(&true)
    })
}

fn wall(ui: &mut Ui, form: &mut Form, session: &Session, table: &str) {
    let [height, crest] = ["height", "crest"].map(|name| format!("{table}.{name}"));
    let line =
        session.flood_lines().into_iter().find(|(owner, _)| owner == table).unwrap_or_default().1;
    let lowest = line.into_iter().map(|place| session.world.ground_at(place)).reduce(f32::min);
    let lowest =
        f64::from(lowest.or(session.world.ground.as_ref().map(|it| it.range[0])).unwrap_or(0.0));
    let (metres, level) = (form.get(&height).as_f64(), form.get(&crest).as_f64());
    if either(ui, "Top", ["follows the ground", "level"], metres.is_some()) {
        let standing = level.map(|it| {
            Some(rounded(it - lowest, 2)).filter(|it| *it > 0.0).unwrap_or(FIRST_WALL_HEIGHT_M)
        });
        form.set(&crest, metres.map(|it| rounded(lowest + it, 2)));
        form.set(&height, standing);
    } else if metres.is_some() {
        form.slider(ui, &height, spec("Height", 0.1..=10.0, " m", 2));
    } else {
        form.slider(ui, &crest, spec("Crest", lowest..=lowest + 15.0, " m", 2));
    }
    form.choice(ui, &format!("{table}.style"), "Style");
}

fn culvert(ui: &mut Ui, form: &mut Form, table: &str) {
    let [diameter, width, height] =
        ["diameter", "width", "height"].map(|name| format!("{table}.{name}"));
    let across = form.get(&diameter).as_f64();
    if either(ui, "Shape", ["pipe", "box"], across.is_some()) {
        let round = form.get(&height).as_f64().unwrap_or(FIRST_DIAMETER_M);
        form.changes.extend([
            (diameter, json!(across.is_none().then_some(round))),
            (width, json!(across)),
            (height, json!(across)),
        ]);
    } else if across.is_some() {
        form.slider(ui, &diameter, spec("Diameter", 0.2..=6.0, " m", 2));
    } else {
        form.slider(ui, &width, spec("Width", 0.2..=20.0, " m", 2));
        form.slider(ui, &height, spec("Height", 0.2..=6.0, " m", 2));
    }
    form.slider(ui, &format!("{table}.roughness"), spec("Roughness", 0.009..=0.05, "", 3));
}
