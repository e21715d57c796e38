//! Carries out what keys and buttons ask for.

use std::path::{Path, PathBuf};

use super::app::{App, Opening};
use super::job::Job;
use super::keys::Action;
use super::session::Session;
use super::ui::Leaving;
use super::{files, orbit, platform};
use crate::diagnostic::{Result, tell};
use crate::scene::Document;
use crate::shot::{Aim, Shot};

impl App {
    pub(super) fn act(&mut self, action: Action) {
        if platform::act(self, &action) {
            return;
        }
        let interface = &mut self.interface;
        match action {
            Action::Help => interface.is_help_open ^= true,
            Action::Panel => interface.is_panel_open ^= true,
            Action::FullScreen => self.screen.toggle_full_screen(),
            Action::Dismiss => interface.dismiss(self.session.as_mut()),
            Action::Browse => interface.browse(None),
            Action::BrowseFor(key) => interface.browse(Some(key)),
            Action::Open(path) => match files::key_for(&path) {
                Some(key) => self.act(Action::Give(key, path)),
                None => self.ask_to_leave(Leaving::Open(path)),
            },
            Action::Make(order) => self.order = Some(order),
            Action::Cancel => self.job.iter().for_each(Job::cancel),
            Action::Quit => self.ask_to_leave(Leaving::Quit),
            Action::Discard => self.leave(),
            _ => match self.act_on_scene(&action) {
                Ok(confirmation) if confirmation.is_empty() => {}
                Ok(confirmation) => self.interface.say(confirmation),
                Err(error) => self.interface.report(Err(error)),
            },
        }
    }

    /// Gives the words that confirm it.
    fn act_on_scene(&mut self, action: &Action) -> Result<String> {
        let Some(session) = &mut self.session else { return Ok("Still loading".to_owned()) };
        Ok(match action {
            Action::Toggle(effect) => {
                let is_on = !session.shot.effects.is_on(effect);
                session.switch(effect, is_on);
                format!("{effect} {}", if is_on { "on" } else { "off" })
            }
            Action::Pause => {
                session.toggle_pause();
                (if session.is_paused { "Paused" } else { "Running" }).to_owned()
            }
            Action::KeyCamera => {
                session.key_camera()?;
                format!("Camera keyed at {} s", session.shot.time)
            }
            Action::Strike => call_strike(session).to_owned(),
            Action::NextView => {
                format!("View: {}", session.next_view()?.unwrap_or("the scene's camera"))
            }
            Action::GoToView(number) => session.go_to_view(*number).map(|_| String::new())?,
            Action::NameView(name) => session.name_view(name).map(|()| format!("View: {name}"))?,
            Action::FrameAll => {
                let size = session.pane_size(session.shot.size.as_vec2());
                let (Shot { camera, time, aim, .. }, world) = (&mut session.shot, &session.world);
                orbit::frame_all(camera, world, *time, size.x / size.y);
                *aim = Aim::Steered;
                String::new()
            }
            Action::Finish if !session.tools.line.is_empty() => {
                session.finish_line().map(|()| String::new())?
            }
            Action::Remove if session.tools.line.pop().is_some() => String::new(),
            Action::Remove if session.tools.shows_handles && !session.tools.selected.is_empty() => {
                session.remove_selected().map(|()| "Removed".to_owned())?
            }
            Action::Give(key, path) => {
                session.add_file(key, path)?;
                if matches!(*key, "town.features" | "flow.source") {
                    self.interface.turn_to_flood();
                }
                match session.tools.hydrograph {
                    Some(_) if *key == "flow.source" => "Now draw where it comes in".to_owned(),
                    _ => format!("Added {}", path.file_name().unwrap_or_default().display()),
                }
            }
            Action::Screenshot => {
                self.screenshots.ask(&session.world, &session.shot);
                String::new()
            }
            Action::Save | Action::SaveWithCamera => {
                if *action == Action::SaveWithCamera {
                    session.adopt_camera()?;
                }
                let (path, is_camera_left) = session.save()?;
                self.interface.recent = files::remember(session.document.origin());
                self.leave();
                let hint = ", but not this camera: Ctrl+Shift+S does that";
                saved(&path) + if is_camera_left { hint } else { "" }
            }
            Action::Undo if session.can_undo() => session.undo().map(|()| "Undone".to_owned())?,
            Action::Undo => "Nothing to undo".to_owned(),
            Action::Redo if session.can_redo() => session.redo().map(|()| "Redone".to_owned())?,
            Action::Redo => "Nothing to redo".to_owned(),
            _ => String::new(),
        })
    }

    /// Starts a job once the world has caught up with the edits, and tells how it went once it has
    /// ended. Says whether it did either.
    pub(super) fn poll_job(&mut self) -> bool {
        if let Some(session) = self.session.as_mut().filter(|it| !it.is_loading())
            && !platform::IN_BROWSER
            && let Some(order) = self.order.take_if(|_| self.job.is_none())
        {
            // The adapter is better spent on the job.
            session.is_paused = true;
            self.interface.report(Job::start(session, order).map(|job| self.job = Some(job)));
            return true;
        }
        let Some((outcome, job)) =
            self.job.as_mut().and_then(Job::poll).and_then(|it| Some((it, self.job.take()?)))
        else {
            return false;
        };
        if let Some((session, figures)) = self.session.as_mut().zip(job.figures()) {
            self.interface.report(session.take_figures(figures));
        }
        match outcome {
            Ok(()) => self.interface.announce(saved(&job.path)),
            Err(error) if job.is_cancelled() => self.interface.say(error),
            failure => self.interface.report(failure),
        }
        true
    }

    pub(super) fn tell_saved(&mut self, outcome: Result<PathBuf>) {
        let outcome = outcome.map(|path| self.interface.say(saved(&path)));
        self.interface.report(outcome);
    }

    fn ask_to_leave(&mut self, leaving: Leaving) {
        self.interface.question = Some(leaving);
        self.fly_camera.release_all();
        if !self.session.as_ref().is_some_and(|session| session.document.is_edited()) {
            self.leave();
        }
    }

    /// Does what the question was holding back, if there is one.
    fn leave(&mut self) {
        match self.interface.question.take() {
            Some(Leaving::Quit) => {
                let pictures = self.screenshots.finish(&mut self.renderer);
                pictures.into_iter().for_each(|outcome| self.tell_saved(outcome));
                self.is_done = true;
            }
            Some(Leaving::Open(path)) => {
                let document = platform::open(&path).and_then(Document::new);
                self.interface
                    .report(document.map(|document| self.opening = Some(Opening::start(document))));
            }
            None => {}
        }
    }
}

fn call_strike(session: &mut Session) -> &'static str {
    if session.keys().storm.is_none() {
        "Lightning needs a storm"
    } else if !session.shot.effects.lightning {
        "Lightning is off; 0 turns it on"
    } else {
        session.call_strike();
        "Lightning"
    }
}

fn saved(path: &Path) -> String {
    tell(format_args!("saved {}", path.display()));
    format!("Saved {}", path.display())
}
