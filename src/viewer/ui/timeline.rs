//! The bar of a scene with moving water: its time, and the water under the pointer.

use egui::{Align2, Area, Button, Context, Id, RichText, Slider, vec2};

use super::theme::{MARGIN, card};
use crate::viewer::keys::Action;
use crate::viewer::session::Session;

/// Points that it takes from the bottom of the window.
pub(super) const HEIGHT: f32 = 76.0;
const WIDEST: f32 = 620.0;

pub(super) fn show(context: &Context, session: &mut Session) -> Option<Action> {
    let keys = session.world.scene.keys.flow.as_ref()?;
    let (duration, end) = (keys.duration, keys.duration / keys.speed);
    let width = (context.content_rect().width() - 4.0 * MARGIN).clamp(120.0, WIDEST);
    let area = Area::new(Id::unique("timeline")).anchor(Align2::CENTER_BOTTOM, [0.0, -MARGIN]);
    let mut action = None;
    area.fade_in(false).show(context, |ui| {
        card().inner_margin(8).show(ui, |ui| {
            ui.set_width(width);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            ui.horizontal(|ui| {
                let button = Button::new(if session.is_paused { "Play" } else { "Pause" });
                action = ui.add_sized(vec2(58.0, 22.0), button).clicked().then_some(Action::Pause);
                ui.spacing_mut().slider_width = ui.available_width();
                let mut time = session.flow.sought.unwrap_or(session.shot.time).clamp(0.0, end);
                let slider =
                    ui.add(Slider::new(&mut time, 0.0..=end).show_value(false).smart_aim(false));
                if slider.changed() || slider.dragged() {
                    session.flow.sought = Some(time);
                }
            });
            ui.horizontal(|ui| {
                let now = session.world.flow_time(session.shot.time);
                ui.strong(format!("{} of {}", clock(now), clock(duration)));
                if !session.shot.flow_events.is_empty() && ui.small_button("Undo clicks").clicked()
                {
                    session.shot.flow_events.clear();
                }
                ui.label(match session.flow.reading {
                    Some(water) if water.depth > 0.0 => RichText::new(format!(
                        "{:.2} m deep, at {:.1} m/s",
                        water.depth, water.speed
                    )),
                    Some(_) => {
                        RichText::new("Dry. Click to pour water, or on a dam to break it.").weak()
                    }
                    None => RichText::new("Click to pour water, or on a dam to break it.").weak(),
                });
            });
        });
    });
    action
}

/// Minutes and seconds, after hours if there are any.
fn clock(seconds: f64) -> String {
    let whole = seconds as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
