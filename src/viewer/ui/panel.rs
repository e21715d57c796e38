//! The panel's frame, and its tab about the picture's own frame.

use std::path::PathBuf;

use egui::{Align2, Area, Button, ComboBox, Context, Id, RichText, ScrollArea, Ui, vec2};

use super::file_tab::FileTab;
use super::form::{Form, row};
use super::theme::{ACCENT, MARGIN, card, section};
use super::{Status, flood_tab, place_tab, results_tab, tabs, water_tab};
use crate::diagnostic::Result;
use crate::quality::Quality;
use crate::viewer::keys::Action;
use crate::viewer::session::Session;
use crate::viewer::tools::Tool;

pub(super) const WIDTH: f32 = 300.0;
/// How far it reaches from the window's left edge, with its frame.
pub(super) const REACH: f32 = WIDTH + 3.0 * MARGIN;
/// Points that the tabs, the footer and the margins take from the window's height.
const CHROME_HEIGHT: f32 = 157.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    File,
    #[default]
    Water,
    Flood,
    Results,
    Place,
    Sky,
    Storm,
    Lens,
    Effects,
    Frame,
}

#[derive(Default)]
pub(super) struct Panel {
    tab: Tab,
    pub files: FileTab,
    /// For the next view.
    view_name: String,
    pub pass_times: crate::graph::PassTimes,
}

impl Panel {
    pub(super) fn shows_lakes(&self) -> bool {
        self.tab == Tab::Water
    }

    pub(super) fn turn_to_flood(&mut self) {
        self.tab = Tab::Flood;
    }

    pub(super) fn shows_pass_times(&self) -> bool {
        self.tab == Tab::Frame
    }

    pub(super) fn show(
        &mut self,
        context: &Context,
        session: &mut Session,
        status: &mut Status,
        recent: &[PathBuf],
        actions: &mut Vec<Action>,
    ) -> Result<()> {
        let mut form = Form::new(session);
        let height = (context.content_rect().height() - CHROME_HEIGHT).max(40.0);
        let area =
            Area::new(Id::unique("panel")).anchor(Align2::LEFT_TOP, [MARGIN; 2]).fade_in(false);
        area.show(context, |ui| {
            card().show(ui, |ui| {
                ui.set_width(WIDTH);
                if self.tab_bar(ui) {
                    session.tools.take_up(None);
                }
                session.tools.shows_handles = matches!(self.tab, Tab::Place | Tab::Flood);
                ui.separator();
                let scroll =
                    ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink([false, true]);
                scroll.min_scrolled_height(height).max_height(height).show(ui, |ui| {
                    match self.tab {
                        Tab::File => {
                            actions.extend(self.files.show(ui, session, status.job, recent))
                        }
                        Tab::Water => water_tab::show(ui, &mut form, session),
                        Tab::Flood => actions.extend(flood_tab::show(ui, &mut form, session)),
                        Tab::Results => {
                            actions.extend(results_tab::show(ui, &mut form, session, status.job))
                        }
                        Tab::Place => actions.extend(place_tab::show(ui, &mut form, session)),
                        Tab::Sky => tabs::sky(ui, &mut form, session),
                        Tab::Storm => tabs::storm(ui, &mut form, session),
                        Tab::Lens => {
                            actions.extend(tabs::views(
                                ui,
                                &mut form,
                                session,
                                &mut self.view_name,
                            ));
                            tabs::lens(ui, &mut form, session);
                        }
                        Tab::Effects => tabs::effects(ui, &mut form, session),
                        Tab::Frame => self.frame(ui, session, status),
                    }
                });
                ui.separator();
                actions.extend(footer(ui, session));
            });
        });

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

    /// Says whether another was chosen.
    fn tab_bar(&mut self, ui: &mut Ui) -> bool {
        let before = self.tab;
        for tabs in [
            [Tab::File, Tab::Water, Tab::Flood, Tab::Results, Tab::Place],
            [Tab::Sky, Tab::Storm, Tab::Lens, Tab::Effects, Tab::Frame],
        ] {
            ui.horizontal(|ui| {
                (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 2.0);
                for tab in tabs {
                    let button = Button::selectable(self.tab == tab, format!("{tab:?}"));
                    if ui.add_sized([WIDTH / 5.0, 22.0], button).clicked() {
                        self.tab = tab;
                    }
                }
            });
        }
        self.tab != before
    }

    fn frame(&self, ui: &mut Ui, session: &mut Session, status: &mut Status) {
        let shot = &mut session.shot;
        section(ui, "Quality");
        ui.horizontal(|ui| {
            for quality in Quality::ALL {
                ui.selectable_value(&mut shot.quality, quality, quality.name());
            }
        });
        ui.checkbox(&mut status.resolution.is_on, "Lower the resolution to hold the frame rate");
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

/// A click on the tool in hand puts it down.
pub(super) fn tool_bar(ui: &mut Ui, session: &mut Session, rows: &[&[Tool]]) {
    for tools in rows {
        ui.horizontal(|ui| {
            for &tool in *tools {
                let is_held = session.tools.current() == Some(tool);
                let button = Button::new(format!("{tool:?}")).selected(is_held);
                if ui.add_sized([share_of_row(ui, tools.len()), 28.0], button).clicked() {
                    session.tools.take_up((!is_held).then_some(tool));
                }
            }
        });
    }
    if let Some(tool) = session.tools.current().filter(|tool| rows.concat().contains(tool)) {
        ui.small(tool.hint());
    }
}

/// The width of each of so many things that fill a row.
pub(super) fn share_of_row(ui: &Ui, count: usize) -> f32 {
    let gap = ui.spacing().item_spacing.x;
    (WIDTH + gap) / count as f32 - gap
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
        let buttons = [
            ("Undo", "Ctrl+Z", session.can_undo(), Action::Undo),
            ("Redo", "Ctrl+Y", session.can_redo(), Action::Redo),
            ("Save", "Ctrl+S", true, Action::Save),
        ];
        let clicks = buttons.map(|(text, keys, is_enabled, action)| {
            let button = Button::new(text).min_size(vec2(WIDTH / 3.0 - 4.0, 24.0));
            let button = button.selected(action == Action::Save && document.is_edited());
            ui.add_enabled(is_enabled, button).on_hover_text(keys).clicked().then_some(action)
        });
        clicks.into_iter().flatten().next()
    });
    buttons.inner
}
