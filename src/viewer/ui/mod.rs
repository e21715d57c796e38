//! What is drawn over the picture: the frame time, confirmations, errors, the help and the panel.

mod browser;
mod chart;
mod file_tab;
mod flood_tab;
mod form;
mod help;
mod item_form;
mod marks;
mod panel;
mod place_tab;
mod readouts;
mod results_tab;
mod tabs;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod water_tab;
mod weather;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Align2, Area, Context, Id, Key, Modal, RichText, Ui, vec2};
use web_time::Instant;

use super::dynamic_resolution::DynamicResolution;
use super::job::Job;
use super::keys::Action;
use super::platform::IN_BROWSER;
use super::session::{Session, tell_error};
use crate::diagnostic::{Error, Result};
use crate::renderer::Renderer;
use panel::Panel;
pub(super) use theme::context;
use theme::{ALERT, MARGIN, card, pill};
pub(super) use timeline::clock;
pub(super) use water_tab::measure;

const CONFIRMATION_LIFE: Duration = Duration::from_millis(1800);
const FAILURE_LIFE: Duration = Duration::from_secs(12);
/// Points from the top, which leave room for the status line.
const PROGRESS_DROP: f32 = 36.0;
const MOST_ERROR_LINES: usize = 14;

/// What waits on the question about unsaved edits.
pub(super) enum Leaving {
    Quit,
    Open(PathBuf),
}

/// What the interface shows of the viewer besides the scene.
pub(super) struct Status<'a> {
    pub resolution: &'a mut DynamicResolution,
    pub renderer: &'a Renderer,
    pub progress: Option<String>,
    pub job: Option<&'a Job>,
    pub error: Option<&'a Error>,
}

/// Words that go away by themselves.
struct Toast {
    text: String,
    first_shown: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Interface {
    pub is_help_open: bool,
    pub is_panel_open: bool,
    pub question: Option<Leaving>,
    pub browser: Option<browser::Browser>,
    pub recent: Vec<PathBuf>,
    /// The values under the pointer, of the texture on show.
    pub texel: Option<String>,
    /// What suited the window's size when it last changed. Ctrl with + or - zooms from there.
    zoom: f32,
    panel: Panel,
    confirmation: Option<Toast>,
    failure: Option<Toast>,
}

impl Interface {
    pub(super) fn say(&mut self, text: impl Display) {
        self.confirmation = Some(Toast { text: text.to_string(), first_shown: None });
    }

    /// Says it, and keeps it in the panel for one who was away.
    pub(super) fn announce(&mut self, text: String) {
        self.say(&text);
        self.panel.files.last_made = Some(text);
    }

    pub(super) fn turn_to_flood(&mut self) {
        self.is_panel_open = true;
        self.panel.turn_to_flood();
    }

    /// With no key, the file's own kind says what it is for.
    pub(super) fn browse(&mut self, key: Option<&'static str>) {
        let beside = self.recent.first().and_then(|path| path.parent());
        self.browser = Some(browser::Browser::in_folder(beside.unwrap_or(Path::new(".")), key));
    }

    /// Shows why something that the user asked for was not done.
    pub(super) fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            tell_error(&error);
            self.failure = Some(Toast { text: error.to_string(), first_shown: None });
        }
    }

    /// What failed before a scene opened is not about that scene.
    pub(super) fn forget_failure(&mut self) {
        self.failure = None;
    }

    /// Closes the topmost thing.
    pub(super) fn dismiss(&mut self, session: Option<&mut Session>) {
        if self.question.take().is_none()
            && self.failure.take().is_none()
            && !std::mem::take(&mut self.is_help_open)
        {
            match session.filter(|it| it.tools.current().is_some()) {
                Some(session) => session.tools.take_up(None),
                None => self.is_panel_open = false,
            }
        }
    }

    pub(super) fn is_modal(&self) -> bool {
        self.question.is_some() || self.browser.is_some()
    }

    pub(super) fn shows_lake_figures(&self) -> bool {
        self.is_panel_open && self.panel.shows_lakes()
    }

    pub(super) fn wants_pass_times(&self) -> bool {
        self.is_panel_open && self.panel.shows_pass_times()
    }

    /// Keeps a running mean, since some passes run only in some frames.
    pub(super) fn hear_pass_times(&mut self, times: crate::graph::PassTimes) {
        const NEWEST_SHARE: f64 = 0.1;
        const LEAST_MS: f64 = 1e-3;
        let means = &mut self.panel.pass_times;
        means.iter_mut().for_each(|(_, mean)| *mean *= 1.0 - NEWEST_SHARE);
        for (name, ms) in times {
            match means.iter_mut().find(|(known, _)| *known == name) {
                Some((_, mean)) => *mean += ms * NEWEST_SHARE,
                None => means.push((name, ms)),
            }
        }
        means.retain(|(_, mean)| *mean > LEAST_MS);
    }

    /// Lays out a frame, and gives the actions of the buttons that were pressed.
    pub(super) fn show(
        &mut self,
        context: &Context,
        mut session: Option<&mut Session>,
        status: &mut Status,
    ) -> Vec<Action> {
        let zoom = theme::fitting_zoom(context);
        if std::mem::replace(&mut self.zoom, zoom) != zoom {
            context.set_zoom_factor(zoom);
        }
        let mut actions = Vec::new();
        match session.as_deref_mut() {
            Some(session) if self.is_panel_open => {
                let outcome = self.panel.show(context, session, status, &self.recent, &mut actions);
                self.report(outcome);
                marks::show(context, session);
            }
            Some(Session { tools, .. }) => {
                tools.take_up(tools.current().filter(|tool| tool.acts_on_flow()));
                tools.shows_handles = false;
            }
            None => {}
        }
        let left = if self.is_panel_open { panel::REACH } else { 0.0 };
        // A page has a visitor's controls, and keeps these behind the panel.
        let has_controls = self.is_panel_open || !IN_BROWSER;
        let has_timeline = has_controls
            && session.as_deref().is_some_and(|it| timeline::is_shown(context, it, left));
        let timed = session.as_deref_mut().filter(|_| has_timeline);
        actions.extend(timed.and_then(|session| timeline::show(context, session, left)));
        let session = session.as_deref();
        if session.is_some_and(|it| it.tools.current().is_some()) && !context.is_pointer_over_egui()
        {
            context.set_cursor_icon(egui::CursorIcon::Crosshair);
        }
        let floor =
            session.filter(|_| has_timeline).map_or(0.0, |it| timeline::height(context, it));
        corner(context, "status", Align2::RIGHT_TOP, 0.0, |ui| {
            let session = session.filter(|_| has_controls);
            ui.with_layout(egui::Layout::top_down(egui::Align::Max), |ui| {
                status_line(ui, session, status);
                session.inspect(|session| readouts::show(ui, session, self.texel.as_deref()));
            });
        });
        if let Some(choice) = self.browser.as_mut().and_then(|browser| browser.show(context)) {
            self.browser = None;
            actions.extend(choice);
        }
        if let Some(session) = session.filter(|_| self.is_help_open) {
            help::show(context, &session.shot.effects);
        }

        let failure = toast(context, &mut self.failure, FAILURE_LIFE);
        let error =
            failure.or(session.and_then(Session::error).or(status.error).map(Error::to_string));
        let confirmation = toast(context, &mut self.confirmation, CONFIRMATION_LIFE);
        if let Some(error) = error {
            error_card(context, &error, left, floor);
        }
        for (name, place, text) in [
            ("confirmation", Align2::CENTER_BOTTOM, confirmation),
            ("progress", Align2::CENTER_TOP, status.progress.clone()),
        ] {
            if let Some(text) = text {
                let lift = if place == Align2::CENTER_TOP { -PROGRESS_DROP } else { floor };
                corner(context, name, place, lift, |ui| {
                    drop(pill().show(ui, |ui| ui.strong(text)))
                });
            }
        }
        if let (Some(leaving), Some(session)) = (&self.question, session) {
            actions.extend(question(context, leaving, &session.document.origin().name()));
        }
        actions
    }
}

/// Its life counts from the first frame that shows it, however slow frames are.
fn toast(context: &Context, words: &mut Option<Toast>, life: Duration) -> Option<String> {
    let age = words.as_mut()?.first_shown.get_or_insert_with(Instant::now).elapsed();
    words.take_if(|_| age >= life);
    let text = words.as_ref()?.text.clone();
    context.request_repaint_after(life - age);
    Some(text)
}

/// Something at an edge of the window that the pointer passes through.
fn corner(
    context: &Context,
    name: &str,
    place: Align2,
    floor: f32,
    contents: impl FnOnce(&mut Ui),
) {
    corner_area(name, place, floor).order(egui::Order::Foreground).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        contents(ui);
    });
}

/// It is lifted by `floor`.
fn corner_area(name: &str, place: Align2, floor: f32) -> Area {
    let area =
        Area::new(Id::unique(name)).anchor(place, -place.to_sign() * MARGIN - vec2(0.0, floor));
    area.interactable(false).fade_in(false)
}

fn status_line(ui: &mut Ui, session: Option<&Session>, status: &Status) {
    let Some(session) = session else { return };
    let pace = match (status.resolution.frame_seconds(), status.resolution.share()) {
        _ if session.is_paused => format!("paused at {:.1} s", session.shot.time),
        (None, _) => "– ms".to_owned(),
        (Some(seconds), 1.0) => format!("{:.1} ms", seconds * 1e3),
        (Some(seconds), share) => format!("{:.1} ms at {:.0}%", seconds * 1e3, share * 100.0),
    };
    pill().show(ui, |ui| {
        ui.horizontal(|ui| {
            // The corner is laid out from the right.
            ui.label(RichText::new(pace).small().strong());
            ui.label(RichText::new("F1 keys   F2 panel   Ctrl+O open  ").small().weak());
        })
    });
}

/// It keeps to the right of `left`, and in a window too narrow for that it lies under the panel.
fn error_card(context: &Context, error: &str, left: f32, floor: f32) {
    let lines: Vec<&str> = error.lines().take(MOST_ERROR_LINES).collect();
    let Some((cause, place)) = lines.split_first() else { return };
    let width = (context.content_rect().width() - left - 2.0 * MARGIN).clamp(200.0, 760.0);
    corner_area("error", Align2::RIGHT_BOTTOM, floor).order(egui::Order::Background).show(
        context,
        |ui| {
            ui.set_max_width(width);
            card().stroke((1.0, ALERT)).show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
                ui.colored_label(ALERT, *cause);
                if !place.is_empty() {
                    ui.monospace(place.join("\n"));
                }
            });
        },
    );
}

fn question(context: &Context, leaving: &Leaving, scene: &str) -> Option<Action> {
    let what = match leaving {
        Leaving::Quit => "quitting",
        Leaving::Open(_) => "opening another scene",
    };
    // These keys answer by themselves, and must not also press whichever button has the focus.
    context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    let modal =
        Modal::new(Id::unique("question")).frame(card().inner_margin(20)).show(context, |ui| {
            ui.set_max_width(380.0);
            ui.heading(format!("Save before {what}?"));
            ui.label(format!("{scene} has edits that are not saved."));
            ui.add_space(10.0);
            let answers = [
                ("Save", "Enter", Action::Save),
                ("Don't save", "N", Action::Discard),
                ("Cancel", "Esc", Action::Dismiss),
            ];
            let buttons = ui.horizontal(|ui| {
                answers.map(|(text, key, action)| {
                    let button =
                        egui::Button::new(text).shortcut_text(key).selected(action == Action::Save);
                    ui.add(button.min_size(vec2(0.0, 28.0))).clicked().then_some(action)
                })
            });
            buttons.inner.into_iter().flatten().next()
        });
    modal.inner
}
