//! The panel's tabs for the sky, the storm, the lens and the effects.

use chrono::Timelike;
use egui::{Button, Key, TextEdit, Ui, vec2};
use serde_json::Value;

use super::form::{Form, explain, row, spec};
use super::theme::section;
use crate::scene::{Date, Picture, Storm, Viewpoint};
use crate::viewer::keys::{Action, EFFECTS};
use crate::viewer::session::{Session, rounded};
use crate::world::{StormEye, Weather};

pub(super) fn sky(ui: &mut Ui, form: &mut Form, session: &Session) {
    let sun = session.sun_key();
    super::weather::presets(ui, form, &sun);
    section(ui, "Sun");
    let key = format!("{sun}.at");
    if let Ok(date) = serde_json::from_value::<Date>(form.get(&key).clone()) {
        let hours = f64::from(date.0.num_seconds_from_midnight()) / 3600.0;
        row(ui, "Date", &key, |ui| ui.strong(date.0.format("%F %R %:z").to_string()));
        if let Some(new) = form.slider_value(ui, &key, spec("Hour", 0.0..=23.99, " h", 2).or(hours))
        {
            form.set(
                &key,
                String::from(date.with_seconds((date.seconds() + (new - hours) * 3600.0).round())),
            );
        }
    } else {
        form.slider(ui, &format!("{sun}.azimuth"), spec("Bearing", 0.0..=360.0, "°", 0));
        form.slider(ui, &format!("{sun}.elevation"), spec("Elevation", -90.0..=90.0, "°", 1));
    }
    section(ui, "Air");
    let now = session.now();
    let weather = Weather::new(&now, session.shot.effects.storm);
    let clouds = weather.cloud_cover(session.shot.camera.position.as_vec3()).into();
    form.slider(ui, "sky.clouds", spec("Clouds", 0.0..=1.0, "", 2).or(clouds));
    form.slider(ui, "sky.cumulus", spec("Cumulus", 0.0..=1.0, "", 2));
    form.slider(ui, "sky.haze", spec("Haze", 0.0..=10.0, "", 1));
    form.slider(ui, "sky.mist", spec("Mist", 0.0..=2.0, "", 2));
    section(ui, "Wind and rain");
    form.slider(ui, "wind.speed", spec("Wind", 0.0..=35.0, " m/s", 1));
    form.slider(ui, "wind.from", spec("From", 0.0..=360.0, "°", 0));
    form.slider(ui, "rain.rate", spec("Rain", 0.0..=120.0, " mm/h", 0));
    if session.keys().rain.is_some() {
        form.slider(ui, "rain.haze", spec("Its haze", 0.0..=2.0, "", 2));
    }
}

/// `name` is that of the next view to be added.
pub(super) fn views(
    ui: &mut Ui,
    form: &mut Form,
    session: &mut Session,
    name: &mut String,
) -> Option<Action> {
    let mut action = None;
    section(ui, "Views");
    ui.horizontal_wrapped(|ui| {
        for (number, view) in session.keys().view.iter().enumerate() {
            let button =
                Button::new(&view.name).selected(session.shot.view.as_ref() == Some(&view.name));
            action = action.take().or(ui.add(button).clicked().then_some(Action::GoToView(number)));
        }
    });
    ui.horizontal(|ui| {
        let field =
            ui.add(TextEdit::singleline(name).hint_text("Name this view").desired_width(150.0));
        let is_entered = field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
        if (ui.button("Add").clicked() || is_entered) && !name.trim().is_empty() {
            action = Some(Action::NameView(std::mem::take(name).trim().to_owned()));
        }
        if session.shot.view.is_some() && ui.button("Remove").clicked() {
            form.set(&session.view_key(), Value::Null);
        }
    });
    let (key, camera) = (format!("{}.fov", session.view_key()), session.shot.camera);
    if let Some(fov) =
        form.slider_value(ui, &key, spec("Field", 10.0..=120.0, "°", 0).or(camera.fov.into()))
    {
        session.shot.camera.fov = (fov as f32).clamp(1.0, 170.0);
        form.set(&key, fov);
    }
    action
}

pub(super) fn lens(ui: &mut Ui, form: &mut Form, session: &Session) {
    let key = |name: &str| format!("{}.{name}", session.view_key());
    section(ui, "Focus");
    let mut has_focus = !form.get(&key("focus")).is_null();
    if ui.checkbox(&mut has_focus, "Blur what is out of focus").changed() {
        let camera = session.shot.camera;
        let ahead = session.now().pick(camera.position, camera.forward());
        let metres = ahead.map_or(100.0, |(point, _)| {
            rounded(point.distance(camera.position), 1).clamp(0.1, 1e7)
        });
        form.set(&key("focus"), has_focus.then_some(metres));
    } else if has_focus {
        form.slider(ui, &key("focus"), spec("Distance", 0.3..=5000.0, " m", 1).logarithmic());
        form.slider(
            ui,
            &key("aperture"),
            spec("f-number", 0.05..=22.0, "", 2)
                .logarithmic()
                .or(Viewpoint::DEFAULT_APERTURE.into()),
        );
    }
    section(ui, "Picture");
    form.choice(ui, "picture.style", "Style");
    form.slider(ui, "picture.exposure", spec("Exposure", -4.0..=4.0, " stops", 1));
    form.slider(
        ui,
        "picture.temperature",
        spec("White", 2500.0..=12_000.0, " K", 0).logarithmic().or(Picture::NEUTRAL_KELVIN.into()),
    );
    let mut has_compass = form.get("picture.compass") == true;
    if explain(ui.checkbox(&mut has_compass, "North arrow and scale bar"), "picture.compass")
        .changed()
    {
        form.set("picture.compass", has_compass.then_some(true));
    }
}

pub(super) fn storm(ui: &mut Ui, form: &mut Form, session: &Session) {
    let Some(storm) = &session.keys().storm else {
        if ui.add_sized([ui.available_width(), 28.0], Button::new("Add a storm")).clicked() {
            form.set("storm.seed", Storm::default().seed);
        }
        return;
    };
    let eye = StormEye::new(&session.now(), storm);
    let [radius, base, top, orb] = [eye.radius, eye.base, eye.top, eye.orb].map(f64::from);
    section(ui, "Eye");
    let radii = spec("Radius", 200.0..=50_000.0, " m", 0).logarithmic();
    form.slider(ui, "storm.radius", radii.or(radius));
    form.slider(ui, "storm.base", spec("Base", 0.0..=(top - 100.0).max(1.0), " m", 0).or(base));
    form.slider(ui, "storm.top", spec("Top", base + 100.0..=base + 15_000.0, " m", 0).or(top));
    form.slider(ui, "storm.lean", spec("Lean", 0.0..=4.0, "", 2));
    section(ui, "Cloud");
    form.slider(ui, "storm.curl", spec("Curl", -4.0..=4.0, "", 2));
    if let Some(spin) = form.slider_value(ui, "storm.spin", spec("Spin", -10.0..=10.0, "°/s", 2)) {
        form.changes.extend(session.respin(spin));
    }
    form.slider(ui, "storm.density", spec("Density", 0.001..=0.3, " /m", 3).logarithmic());
    form.slider(ui, "storm.warp", spec("Warp", 0.0..=3.0, "", 2));
    section(ui, "Orb and lightning");
    form.slider(ui, "storm.orb_height", spec("Height", base..=top, " m", 0).or(orb));
    form.color(ui, "storm.orb_color", "Colour", storm.orb_color);
    form.slider(ui, "storm.strike_rate", spec("Strikes", 0.0..=60.0, " /min", 0));
    ui.add_space(4.0);
    if ui.button("Remove the storm").clicked() {
        form.set("storm", Value::Null);
    }
}

/// Unlike a hotkey, a button here edits the scene.
pub(super) fn effects(ui: &mut Ui, form: &mut Form, session: &Session) {
    let size = vec2((ui.available_width() - ui.spacing().item_spacing.x) / 2.0, 26.0);
    for pair in EFFECTS.chunks(2) {
        ui.horizontal(|ui| {
            for (hotkey, name) in pair {
                let (key, is_on) = (format!("effects.{name}"), session.shot.effects.is_on(name));
                let button =
                    Button::new(*name).shortcut_text(*hotkey).selected(is_on).min_size(size);
                if explain(ui.add(button), &key).clicked() {
                    form.set(&key, !is_on);
                }
            }
        });
    }
}
