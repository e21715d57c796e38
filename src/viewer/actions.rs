//! Carries out what keys and buttons ask for.

use std::path::Path;

use super::app::{App, Opening};
use super::keys::Action;
use super::session::Session;
use super::ui::Leaving;
use crate::diagnostic::{Result, tell};
use crate::offline::save_png;
use crate::output::unused_path;
use crate::scene::{Document, Scene};
use crate::shot::Shot;

impl App {
    pub(super) fn act(&mut self, action: Action) {
        let interface = &mut self.interface;
        match action {
            Action::Help => interface.is_help_open ^= true,
            Action::Panel => interface.is_panel_open ^= true,
            Action::FullScreen => self.screen.toggle_full_screen(),
            Action::Dismiss => interface.dismiss(),
            Action::Quit => self.ask_to_leave(Leaving::Quit),
            Action::Discard => self.leave(),
            _ => match self.act_on_scene(&action) {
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
                let name = session.next_view()?.unwrap_or("the scene's camera").to_owned();
                self.pilot.suit_speed(&session.shot.camera, &session.world);
                format!("View: {name}")
            }
            Action::Screenshot => {
                let shot = Shot { resolution: 1.0, ..session.shot.clone() };
                let path = unused_path(Path::new("eyewall.png"));
                save_png(self.renderer.render(&session.world, &shot)?, &path, None)?;
                saved(&path)
            }
            Action::Save | Action::SaveWithCamera => {
                if *action == Action::SaveWithCamera {
                    session.adopt_camera()?;
                }
                let (path, is_camera_left) = session.save()?;
                self.leave();
                let hint = ", but not this camera: Ctrl+Shift+S does that";
                saved(&path) + if is_camera_left { hint } else { "" }
            }
            Action::Undo if session.document.can_undo() => {
                session.undo().map(|()| "Undone".to_owned())?
            }
            _ => "Nothing to undo".to_owned(),
        })
    }

    pub(super) fn ask_to_leave(&mut self, leaving: Leaving) {
        self.interface.question = Some(leaving);
        self.pilot.release_all();
        if !self.session.as_ref().is_some_and(|session| session.document.is_edited()) {
            self.leave();
        }
    }

    /// Does what the question was holding back, if there is one.
    fn leave(&mut self) {
        match self.interface.question.take() {
            Some(Leaving::Quit) => self.is_done = true,
            Some(Leaving::Open(path)) => {
                let document = Scene::open(path).and_then(Document::new);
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
