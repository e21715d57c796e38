//! The list of keys.

use egui::{Align2, Area, Context, Frame, Grid, Id, Margin, RichText, ScrollArea, Ui, Vec2, vec2};

use super::theme::{CONTROL, MARGIN, card, section};
use crate::scene::Effects;
use crate::viewer::keys::EFFECTS;

const FLYING: [(&str, &str); 11] = [
    ("Drag", "orbit; Shift pans"),
    ("F", "frame everything"),
    ("W A S D", "fly"),
    ("Q E", "sink and rise"),
    ("Shift", "faster"),
    ("Wheel", "zoom, or set the speed"),
    ("Right-drag", "look around"),
    ("V", "next view"),
    ("I", "key the camera"),
    ("Click", "make rings on water"),
    ("L", "call lightning"),
];

const WINDOW: [(&str, &str); 11] = [
    ("P", "pause"),
    ("F1", "these keys"),
    ("F2", "panel and tools"),
    ("F11", "full screen"),
    ("F12", "save a picture"),
    ("Ctrl O", "open a file"),
    ("Ctrl Z", "undo"),
    ("Ctrl Y", "redo"),
    ("Ctrl S", "save the scene"),
    ("Ctrl Shift S", "with this camera"),
    ("Ctrl Q", "quit"),
];

pub(super) fn show(context: &Context, effects: &Effects) {
    let room = context.content_rect().size() - Vec2::splat(6.0 * MARGIN);
    let area = Area::new(Id::unique("help")).anchor(Align2::CENTER_CENTER, Vec2::ZERO);
    area.order(egui::Order::Foreground).default_size(room).fade_in(false).show(context, |ui| {
        card().inner_margin(20).show(ui, |ui| {
            let scroll = ScrollArea::both().min_scrolled_width(room.x).min_scrolled_height(room.y);
            scroll.max_width(room.x).max_height(room.y).show(ui, |ui| contents(ui, effects));
        });
    });
}

fn contents(ui: &mut Ui, effects: &Effects) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.label(RichText::new("eyewall").heading().strong());
    ui.weak("Drop a scene, a terrain, a photo, a map, a hydrograph or a model on the window to open it.");
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 26.0;
        let (first, second) = EFFECTS.split_at(EFFECTS.len().div_ceil(2));
        column(ui, "Move", &FLYING, |_| true);
        column(ui, "Effects", first, |name| effects.is_on(name));
        column(ui, "", second, |name| effects.is_on(name));
        column(ui, "Window", &WINDOW, |_| true);
    });
}

fn column(ui: &mut Ui, title: &str, rows: &[(&str, &str)], is_on: impl Fn(&str) -> bool) {
    ui.vertical(|ui| {
        section(ui, title);
        Grid::new(title).min_col_width(0.0).spacing(vec2(10.0, 6.0)).show(ui, |ui| {
            for (keys, meaning) in rows {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    keys.split(' ').for_each(|key| key_cap(ui, key));
                });
                let text = RichText::new(*meaning);
                ui.label(if is_on(meaning) { text } else { text.weak() });
                ui.end_row();
            }
        });
    });
}

fn key_cap(ui: &mut Ui, key: &str) {
    let cap = Frame::NONE.fill(CONTROL).corner_radius(4).inner_margin(Margin::symmetric(7, 0));
    cap.show(ui, |ui| ui.label(RichText::new(key).monospace().strong()));
}
