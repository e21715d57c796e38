//! The bar of a scene that changes: its clocks, its tracks' values, and the tools for a flood.

use egui::{Align2, Area, Button, Context, DragValue, Id, Rect, RichText, Slider, Ui, vec2};

use super::chart::{self, TimeAxis};
use super::form::diamond;
use super::marks;
use super::theme::{ACCENT, ALERT, HANDLE_ASPECT, MARGIN, card};
use crate::viewer::keys::Action;
use crate::viewer::session::{Session, rounded};
use crate::viewer::tools::Tool;

const WIDTHS: [f32; 2] = [240.0, 620.0];
/// The bar reaches so many seconds past the last value while the panel is open, as room for the next.
const ROOM_SECONDS: f64 = 10.0;
/// Points within which a drag lands on a value's time.
const SNAP: f32 = 5.0;
/// Of the picture's height, what a legend and its margin take.
const LEGEND_SHARE: f32 = 0.15;

/// Points that it takes from the bottom of the window.
pub(super) fn height(context: &Context, session: &Session) -> f32 {
    let chart = if session.flow.chart.is_shown { chart::HEIGHT } else { 0.0 };
    lift(context, session) + if session.world.flow.is_some() { 103.0 + chart } else { 76.0 }
}

/// It stands above a map's legend, which is part of the picture.
fn lift(context: &Context, session: &Session) -> f32 {
    let has_legend = session.world.scene.keys.picture.map.is_some() && session.shot.effects.labels;
    if has_legend { LEGEND_SHARE * context.content_rect().height() } else { 0.0 }
}

/// `left` is what the panel takes, if that is open. A scene that never changes has it only then.
pub(super) fn is_shown(context: &Context, session: &Session, left: f32) -> bool {
    let has_room = context.content_rect().width() - left - 4.0 * MARGIN >= WIDTHS[0];
    session.world.flow.is_some() || !session.keys().track.is_empty() || (left > 0.0 && has_room)
}

pub(super) fn show(context: &Context, session: &mut Session, left: f32) -> Option<Action> {
    let window = context.content_rect().width();
    let width = (window - left - 4.0 * MARGIN).clamp(WIDTHS[0], WIDTHS[1]);
    let shift = (left + 1.5 * MARGIN - (window - width) / 2.0)
        .clamp(0.0, ((window - width) / 2.0 - MARGIN).max(0.0));
    let offset = [shift, -MARGIN - lift(context, session)];
    let area = Area::new(Id::unique("timeline")).anchor(Align2::CENTER_BOTTOM, offset);
    let mut action = None;
    area.fade_in(false).show(context, |ui| {
        card().inner_margin(8).show(ui, |ui| {
            ui.set_width(width);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            let plot = chart::begin(ui, session);
            let axis = ui.horizontal(|ui| {
                let button = Button::new(if session.is_paused { "Play" } else { "Pause" });
                action = ui.add_sized(vec2(58.0, 22.0), button).clicked().then_some(Action::Pause);
                scrubber(ui, session, left > 0.0)
            });
            plot.inspect(|plot| chart::paint(ui, session, plot, &axis.inner));
            ui.horizontal(|ui| {
                ui.weak("Scene time").on_hover_text("Seconds of the clip, as for --time");
                let mut time = session.flow.sought.unwrap_or(session.shot.time);
                let number = DragValue::new(&mut time).speed(0.02).fixed_decimals(2).suffix(" s");
                let number = number
                    .range(-1e9..=1e9)
                    .clamp_existing_to_range(false)
                    .update_while_editing(false);
                if ui.add_sized(vec2(58.0, 20.0), number).changed() {
                    session.scrub(time);
                }
                flood_clock(ui, session);
                if session.world.flow.is_none() {
                    action = action.take().or(key_camera_button(ui, session, left > 0.0));
                }
            });
            if session.world.flow.is_some() {
                ui.horizontal(|ui| {
                    action = action.take().or(key_camera_button(ui, session, left > 0.0));
                    flood_tools(ui, session);
                });
            }
        });
    });
    marks::water_at_pointer(context, session);
    action
}

fn key_camera_button(ui: &mut Ui, session: &Session, is_editing: bool) -> Option<Action> {
    let is_shown = is_editing || !session.keys().track.is_empty();
    (is_shown && ui.add(Button::new("Key the camera").shortcut_text("I")).clicked())
        .then_some(Action::KeyCamera)
}

fn scrubber(ui: &mut Ui, session: &mut Session, is_editing: bool) -> TimeAxis {
    let times = session.document.scene().timeline.times();
    let start = times.first().map_or(0.0, |first| first.min(0.0));
    let room = if is_editing && session.world.flow.is_none() { ROOM_SECONDS } else { 0.0 };
    let end = (session.end().unwrap_or(0.0) + room).max(start + 1.0);
    ui.spacing_mut().slider_width = ui.available_width();
    let mut time = session.flow.sought.unwrap_or(session.shot.time).clamp(start, end);
    let slider = ui.add(Slider::new(&mut time, start..=end).show_value(false).smart_aim(false));

    // The handle stops short of each end by half its own width.
    let rail: Rect = slider.rect.shrink2(vec2(slider.rect.height() / 2.5 * HANDLE_ASPECT, 0.0));
    let axis = TimeAxis { rail: rail.x_range(), times: [start, end] };
    let x_of = |time: f64| axis.x_of(time);
    for &time in &times {
        diamond(ui, egui::pos2(x_of(time), rail.bottom() + 1.0), 3.5, ACCENT, true);
    }
    if slider.changed() || slider.dragged() {
        let away = |other: &f64| (x_of(*other) - x_of(time)).abs();
        let nearest = times.iter().copied().min_by(|a, b| away(a).total_cmp(&away(b)));
        session.scrub(nearest.filter(|it| away(it) < SNAP).unwrap_or(rounded(time, 2)));
    }
    axis
}

fn flood_clock(ui: &mut Ui, session: &Session) {
    let Some(flow) = &session.world.flow else { return };
    let now = session.world.flow_time(session.shot.time);
    ui.weak("Flood time").on_hover_text("Simulated time, which runs at flow.speed");
    ui.strong(format!("{} of {}", clock(now), clock(flow.duration)));
    if let Some(start) = flow.start {
        ui.label(start.with_seconds(start.seconds() + now).0.format("%F %R").to_string());
    }
}

/// They change the flood, so a click does that only with one of them in hand.
fn flood_tools(ui: &mut Ui, session: &mut Session) {
    let (held, has_dam) =
        (session.tools.current(), session.world.lakes.iter().any(|it| !it.dams.is_empty()));
    let chart = &mut session.flow.chart;
    if ui.add(Button::new("Curves").selected(chart.is_shown)).clicked() {
        chart.is_wanted = Some(!chart.is_shown);
    }
    let tools = [(!session.plays_results()).then_some(Tool::Pour), has_dam.then_some(Tool::Breach)];
    for tool in tools.into_iter().flatten() {
        let button = Button::new(format!("{tool:?}")).selected(held == Some(tool));
        if ui.add(button).on_hover_text(tool.hint()).clicked() {
            session.tools.take_up(Some(tool).filter(|_| held != Some(tool)));
        }
    }
    let count = session.shot.flow_events.len();
    if count > 0 {
        let words = format!("Undo {count} click{}", if count > 1 { "s" } else { "" });
        if ui.button(RichText::new(words).color(ALERT)).clicked() {
            session.set_flow_events(Vec::new());
        }
    }
    if let Some(tool) = held.filter(|tool| tool.acts_on_flow()) {
        ui.weak(tool.hint());
    }
}

/// Minutes and seconds, after hours if there are any.
pub(in crate::viewer) fn clock(seconds: f64) -> String {
    let whole = seconds as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
