//! The panel's frame, and its tabs about the water and the frame itself.

use egui::{Align2, Area, Button, ComboBox, Context, Id, RichText, ScrollArea, Ui, vec2};
use serde_json::Value;

use super::form::{Form, dial, row};
use super::theme::{ACCENT, MARGIN, card, section};
use super::{Status, tabs};
use crate::diagnostic::Result;
use crate::quality::Quality;
use crate::scene::Color;
use crate::viewer::keys::Action;
use crate::viewer::lake_tool::lowest_level;
use crate::viewer::session::Session;

const WIDTH: f32 = 300.0;
/// How far it reaches from the window's left edge, with its frame.
pub(super) const REACH: f32 = WIDTH + 3.0 * MARGIN;
/// Points that the tabs, the footer and the margins take from the window's height.
const CHROME_HEIGHT: f32 = 132.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    Water,
    Sky,
    Storm,
    Lens,
    Effects,
    Frame,
}

#[derive(Default)]
pub(super) struct Panel {
    tab: Tab,
    is_lake_tool_on: bool,
    /// The key of the water that is being edited, such as `lake.0`.
    pub body: String,
    pub pass_times: Vec<(String, f64)>,
}

impl Panel {
    pub(super) fn has_lake_tool(&self) -> bool {
        self.is_lake_tool_on && self.tab == Tab::Water
    }

    pub(super) fn shows_pass_times(&self) -> bool {
        self.tab == Tab::Frame
    }

    pub(super) fn show(
        &mut self,
        context: &Context,
        session: &mut Session,
        status: &mut Status,
        actions: &mut Vec<Action>,
    ) -> Result<()> {
        let mut form = Form::new(session);
        let height = (context.content_rect().height() - CHROME_HEIGHT).max(40.0);
        let area =
            Area::new(Id::unique("panel")).anchor(Align2::LEFT_TOP, [MARGIN; 2]).fade_in(false);
        area.show(context, |ui| {
            card().show(ui, |ui| {
                ui.set_width(WIDTH);
                self.tab_bar(ui);
                ui.separator();
                let scroll =
                    ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink([false, true]);
                scroll.min_scrolled_height(height).max_height(height).show(ui, |ui| {
                    match self.tab {
                        Tab::Water => self.water(ui, &mut form, session),
                        Tab::Sky => tabs::sky(ui, &mut form, session),
                        Tab::Storm => tabs::storm(ui, &mut form, session),
                        Tab::Lens => tabs::lens(ui, &mut form, session),
                        Tab::Effects => tabs::effects(ui, &mut form, session),
                        Tab::Frame => self.frame(ui, session, status),
                    }
                });
                ui.separator();
                actions.extend(footer(ui, session));
            });
        });
        if self.has_lake_tool() && !context.is_pointer_over_egui() {
            context.set_cursor_icon(egui::CursorIcon::Crosshair);
        }

        let outcome = if let Some((key, value)) = form.keyframe {
            context.request_repaint();
            session.toggle_keyframe(&key, value)
        } else if form.changes.is_empty() {
            Ok(())
        } else {
            context.request_repaint();
            session.edit(&form.changes)
        };
        if !context.input(|input| input.pointer.any_down()) {
            session.document.end_gesture();
        }
        outcome
    }

    fn tab_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 0.0;
            for tab in [Tab::Water, Tab::Sky, Tab::Storm, Tab::Lens, Tab::Effects, Tab::Frame] {
                let button = Button::selectable(self.tab == tab, format!("{tab:?}"));
                if ui.add_sized([WIDTH / 6.0, 24.0], button).clicked() {
                    self.tab = tab;
                }
            }
        });
    }

    fn water(&mut self, ui: &mut Ui, form: &mut Form, session: &Session) {
        let range = session.world.ground.as_ref().map(|ground| ground.range.map(f64::from));
        if range.is_some() {
            let tool = Button::new("Lake tool").selected(self.is_lake_tool_on);
            self.is_lake_tool_on ^= ui.add_sized([WIDTH, 28.0], tool).clicked();
            if self.is_lake_tool_on {
                ui.small("Click the ground to place a lake. Drag up or down, there or on any lake, to set its level.");
            }
        }
        let (now, [low, high]) = (session.now(), range.unwrap_or([-100.0, 100.0]));
        if self.choose_body(ui, form, session) {
            let key = |name: &str| format!("{}.{name}", self.body);
            let lake = self.body.strip_prefix("lake.").and_then(|number| number.parse().ok());
            if self.body.starts_with("river") {
                form.slider(ui, &key("width"), dial("Width", 1.0..=200.0, " m", 1).logarithmic());
            } else {
                let low = lake.and_then(|lake| lowest_level(session, lake)).unwrap_or(low);
                let filled = lake.and_then(|lake| now.lakes().get(lake));
                let level = dial("Level", low..=high.max(low + 1.0), " m", 2);
                form.slider(ui, &key("level"), level.or(filled.map_or(0.0, |lake| lake.level)));
            }
            if let Some(lake) = lake.and_then(|lake| now.lakes().get(lake)) {
                row(ui, "Area", "", |ui| ui.strong(measure(lake.area, 2)));
                row(ui, "Volume", "", |ui| ui.strong(measure(lake.volume, 3)));
                row(ui, "Deepest", "", |ui| ui.strong(format!("{:.1} m", lake.max_depth)));
            }
            section(ui, "Look");
            form.choice(ui, &key("style"), "Style");
            form.color(ui, &key("color"), "Colour", Color([0x14, 0x48, 0x5a]));
            let clarity = if self.body == "ocean" { 18.0 } else { 6.0 };
            form.slider(
                ui,
                &key("clarity"),
                dial("Clarity", 0.1..=60.0, " m", 1).logarithmic().or(clarity),
            );
            form.slider(ui, &key("waves"), dial("Waves", 0.0..=4.0, "", 2));
            form.slider(ui, &key("foam"), dial("Foam", 0.0..=4.0, "", 2));
        }
        if session.keys().ocean.is_none() {
            ui.add_space(4.0);
            if ui.button("Add an ocean").clicked() {
                form.set(
                    "ocean.level",
                    (low + (high - low) * if range.is_some() { 0.1 } else { 0.5 }).round(),
                );
                self.body = "ocean".to_owned();
            }
        }
    }

    /// Says whether there is any water to choose.
    fn choose_body(&mut self, ui: &mut Ui, form: &mut Form, session: &Session) -> bool {
        let keys = session.keys();
        let numbered = |kind, count| (0..count).map(move |number| format!("{kind}.{number}"));
        let ocean = keys.ocean.iter().map(|_| "ocean".to_owned());
        let bodies: Vec<_> = numbered("lake", keys.lake.len())
            .chain(ocean)
            .chain(numbered("river", keys.river.len()))
            .collect();
        let Some(first) = bodies.first() else { return false };
        if !bodies.contains(&self.body) {
            self.body.clone_from(first);
        }
        let name = |body: &str| {
            form.get(&format!("{body}.name")).as_str().map_or(body.replace('.', " "), str::to_owned)
        };
        section(ui, "Water");
        let chooser = ui.horizontal(|ui| {
            ComboBox::from_id_salt("body")
                .width(WIDTH - 84.0)
                .truncate()
                .selected_text(name(&self.body))
                .show_ui(ui, |ui| {
                    for body in &bodies {
                        ui.selectable_value(&mut self.body, body.clone(), name(body));
                    }
                });
            ui.add_sized(ui.available_size(), Button::new("Remove")).clicked()
        });
        if chooser.inner {
            form.set(&self.body, Value::Null);
        }
        true
    }

    fn frame(&self, ui: &mut Ui, session: &mut Session, status: &mut Status) {
        let shot = &mut session.shot;
        section(ui, "Quality");
        ui.horizontal(|ui| {
            for quality in Quality::ALL {
                ui.selectable_value(&mut shot.quality, quality, quality.name());
            }
        });
        ui.checkbox(&mut status.governor.is_on, "Lower the resolution to hold the frame rate");
        row(ui, "Show", "", |ui| {
            let chooser = ComboBox::from_id_salt("show").width(ui.available_width());
            chooser.selected_text(shot.show.as_deref().unwrap_or("the picture")).show_ui(
                ui,
                |ui| {
                    ui.selectable_value(&mut shot.show, None, "the picture");
                    for name in status.renderer.texture_names() {
                        ui.selectable_value(&mut shot.show, Some(name.clone()), name);
                    }
                },
            );
        });
        section(ui, "Passes");
        let megabytes = status.renderer.gpu_bytes() as f64 / 1e6;
        ui.label(
            RichText::new(format!("{}, {megabytes:.0} MB", status.renderer.gpu().name()))
                .small()
                .weak(),
        );
        let longest = self.pass_times.iter().map(|(_, ms)| *ms).fold(1e-6, f64::max);
        ui.spacing_mut().item_spacing.y = 2.0;
        for (name, ms) in &self.pass_times {
            time_bar(ui, name, *ms, (ms / longest) as f32);
        }
    }
}

fn time_bar(ui: &mut Ui, name: &str, ms: f64, share: f32) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 17.0));
    let (painter, font, color) =
        (ui.painter(), egui::TextStyle::Small.resolve(ui.style()), ui.visuals().text_color());
    painter.rect_filled(
        rect.with_max_x(rect.lerp_inside([share, 0.0]).x),
        3,
        ACCENT.gamma_multiply(0.22),
    );
    let inside = rect.shrink2(vec2(5.0, 0.0));
    painter.text(inside.left_center(), Align2::LEFT_CENTER, name, font.clone(), color);
    painter.text(inside.right_center(), Align2::RIGHT_CENTER, format!("{ms:.2} ms"), font, color);
}

fn footer(ui: &mut Ui, session: &Session) -> Option<Action> {
    let document = &session.document;
    let buttons = ui.horizontal(|ui| {
        let button = |text, keys| {
            Button::new(text).shortcut_text(keys).min_size(vec2(WIDTH / 2.0 - 3.0, 24.0))
        };
        let undo = ui.add_enabled(document.can_undo(), button("Undo", "Ctrl+Z"));
        let save = ui.add(button("Save", "Ctrl+S").selected(document.is_edited()));
        undo.clicked().then_some(Action::Undo).or(save.clicked().then_some(Action::Save))
    });
    buttons.inner
}

/// An area or a volume, as `power` is 2 or 3, in a unit that keeps it short.
fn measure(value: f64, power: i32) -> String {
    let (mark, per_km) = (if power == 2 { '²' } else { '³' }, 1000_f64.powi(power));
    match value {
        ..1e6 => format!("{value:.0} m{mark}"),
        _ if value < per_km => format!("{:.2} million m{mark}", value / 1e6),
        _ => format!("{:.2} km{mark}", value / per_km),
    }
}
