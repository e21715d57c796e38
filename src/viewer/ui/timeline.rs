//! The bar of a scene that changes: its time, its tracks' values, and the water under the pointer.

use egui::{Align2, Area, Button, Context, DragValue, Id, Rect, RichText, Slider, Ui, vec2};

use super::form::diamond;
use super::theme::{ACCENT, MARGIN, card};
use crate::viewer::keys::Action;
use crate::viewer::session::{Session, rounded};

/// Points that it takes from the bottom of the window.
pub(super) const HEIGHT: f32 = 76.0;
const WIDTHS: [f32; 2] = [240.0, 620.0];
/// The bar reaches so many seconds past the last value while the panel is open, as room for the next.
const ROOM_SECONDS: f64 = 10.0;
/// Points within which a drag lands on a value's time.
const SNAP: f32 = 5.0;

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
    let area = Area::new(Id::unique("timeline")).anchor(Align2::CENTER_BOTTOM, [shift, -MARGIN]);
    let mut action = None;
    area.fade_in(false).show(context, |ui| {
        card().inner_margin(8).show(ui, |ui| {
            ui.set_width(width);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            ui.horizontal(|ui| {
                let button = Button::new(if session.is_paused { "Play" } else { "Pause" });
                action = ui.add_sized(vec2(58.0, 22.0), button).clicked().then_some(Action::Pause);
                scrubber(ui, session, left > 0.0);
            });
            ui.horizontal(|ui| {
                let mut time = session.flow.sought.unwrap_or(session.shot.time);
                let number = DragValue::new(&mut time).speed(0.02).fixed_decimals(2).suffix(" s");
                let number = number
                    .range(-1e9..=1e9)
                    .clamp_existing_to_range(false)
                    .update_while_editing(false);
                if ui.add_sized(vec2(58.0, 20.0), number).changed() {
                    session.scrub(time);
                }
                if left > 0.0 || !session.keys().track.is_empty() {
                    let button = ui.add(Button::new("Key the camera").shortcut_text("I"));
                    action = action.take().or(button.clicked().then_some(Action::KeyCamera));
                }
                flow_line(ui, session);
            });
        });
    });
    action
}

fn scrubber(ui: &mut Ui, session: &mut Session, is_editing: bool) {
    let times = session.document.scene().timeline.times();
    let start = times.first().map_or(0.0, |first| first.min(0.0));
    let room = if is_editing && session.world.flow.is_none() { ROOM_SECONDS } else { 0.0 };
    let end = (session.end().unwrap_or(0.0) + room).max(start + 1.0);
    ui.spacing_mut().slider_width = ui.available_width();
    let mut time = session.flow.sought.unwrap_or(session.shot.time).clamp(start, end);
    let slider = ui.add(Slider::new(&mut time, start..=end).show_value(false).smart_aim(false));

    // The handle stops short of each end by its own radius.
    let rail: Rect = slider.rect.shrink2(vec2(slider.rect.height() / 2.5, 0.0));
    let x_of = |time: f64| rail.left() + rail.width() * ((time - start) / (end - start)) as f32;
    for &time in &times {
        diamond(ui, egui::pos2(x_of(time), rail.bottom() + 1.0), 3.5, ACCENT, true);
    }
    if slider.changed() || slider.dragged() {
        let away = |other: &f64| (x_of(*other) - x_of(time)).abs();
        let nearest = times.iter().copied().min_by(|a, b| away(a).total_cmp(&away(b)));
        session.scrub(nearest.filter(|it| away(it) < SNAP).unwrap_or(rounded(time, 2)));
    }
}

fn flow_line(ui: &mut Ui, session: &mut Session) {
    let Some(duration) = session.world.flow.as_ref().map(|flow| flow.duration) else { return };
    let now = session.world.flow_time(session.shot.time);
    ui.strong(format!("{} of {}", clock(now), clock(duration)));
    if !session.shot.flow_events.is_empty() && ui.small_button("Undo clicks").clicked() {
        session.shot.flow_events.clear();
    }
    ui.label(match session.flow.reading {
        Some(water) if water.depth > 0.0 => {
            RichText::new(format!("{:.2} m deep, at {:.1} m/s", water.depth, water.speed))
        }
        Some(_) => RichText::new("Dry. Click to pour water, or on a dam to break it.").weak(),
        None => RichText::new("Click to pour water, or on a dam to break it.").weak(),
    });
}

/// Minutes and seconds, after hours if there are any.
fn clock(seconds: f64) -> String {
    let whole = seconds as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
