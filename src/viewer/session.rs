//! An open scene: its document, the world last loaded from it, and the shot. It needs no window.

#[cfg(test)]
pub(super) mod tests;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use glam::{DVec3, Vec2, Vec3Swizzles};
use serde_json::json;

use super::flow_tool::FlowTool;
use super::history::FlowHistory;
use super::load::Load;
use super::tools::Tools;
use super::watch::Watch;
use crate::camera::{Camera, View};
use crate::diagnostic::{Error, Result, tell};
use crate::scene::{Change, Document, Keys, Location, Origin, Scene, Viewpoint};
use crate::shot::{Aim, Shot, Splash};
use crate::world::{Moment, ViewSetup, World};

/// How long a frame waits for an edit's world, so that a quick one shows in the same frame.
const PATIENCE: Duration = Duration::from_millis(8);

const SECONDS_BETWEEN_STRIKES: f64 = 1.0;
const STRIKE_LIFE: f64 = 5.0;
const MOST_SPLASHES: usize = 16;
/// Metres from the surface within which a moving camera stirs it, and seconds between its rings.
const SKIMMING_HEIGHT: f64 = 0.5;
const SKIMMING_SECONDS: f64 = 0.4;

pub(super) struct Session {
    pub document: Document,
    /// The last that loaded, which lags behind the document or stays when that is broken.
    pub world: World,
    pub shot: Shot,
    pub is_paused: bool,
    pub flow: FlowTool,
    pub flow_history: FlowHistory,
    pub tools: Tools,
    /// Effects set by hotkeys and flags, which are not part of the scene.
    switches: HashMap<String, bool>,
    pub load: Option<Load>,
    /// Whether the document has changed since `load` began.
    pub is_stale: bool,
    /// Whether the scene has moved the camera, which is to follow when the world arrives.
    pub is_camera_moved: bool,
    watch: Watch,
    file_error: Option<Error>,
    load_error: Option<Error>,
}

impl Session {
    pub(super) fn new(document: Document, world: World, shot: Shot) -> Self {
        let mut session = Self {
            document,
            world,
            shot,
            is_paused: false,
            flow: FlowTool::default(),
            flow_history: FlowHistory::default(),
            tools: Tools::default(),
            switches: HashMap::new(),
            load: None,
            is_stale: false,
            is_camera_moved: false,
            watch: Watch::default(),
            file_error: None,
            load_error: None,
        };
        session.world.notices.iter().for_each(|notice| tell(format_args!("warning: {notice}")));
        session.watch_files();
        session
    }

    pub(super) fn keys(&self) -> &Keys {
        &self.document.scene().keys
    }

    /// The world as it is at the present time.
    pub(super) fn now(&self) -> Moment<'_> {
        self.world.at(self.shot.time)
    }

    /// The time at which its tracks and its flow have ended, if it has any.
    pub(super) fn end(&self) -> Option<f64> {
        let scene = self.document.scene();
        // Only a world knows how long its results are.
        let played = self.world.scene.end().filter(|_| scene.keys.results().is_some());
        scene.end().into_iter().chain(played).reduce(f64::max)
    }

    /// Tracks that have ended play again from their start, and take the camera along.
    pub(super) fn toggle_pause(&mut self) {
        self.is_paused ^= true;
        let is_over = self.end().is_some_and(|end| self.shot.time >= end && end > 0.0);
        if !self.is_paused && !self.keys().track.is_empty() {
            self.scrub(if is_over { 0.0 } else { self.flow.sought.unwrap_or(self.shot.time) });
        }
    }

    /// Why the picture is not of the scene as it now stands.
    pub(super) fn error(&self) -> Option<&Error> {
        self.file_error.as_ref().or(self.load_error.as_ref())
    }

    pub(super) fn switch(&mut self, effect: &str, is_on: bool) {
        self.switches.insert(effect.to_owned(), is_on);
        self.shot.effects.set(effect, is_on);
    }

    pub(super) fn edit(&mut self, changes: &[Change]) -> Result<()> {
        let changes = &self.onto_tracks(changes);
        self.document.edit(changes)?;
        let is_edited = |effect: &str| {
            changes.iter().any(|(key, _)| key.strip_prefix("effects.") == Some(effect))
        };
        self.switches.retain(|effect, _| !is_edited(effect));
        self.flow_history.forget_redo();
        self.is_stale = true;
        Ok(())
    }

    /// As one step to undo, and to the very keys that it names.
    pub(super) fn edit_in_one_step(&mut self, changes: &[Change]) -> Result<()> {
        self.document.end_gesture();
        self.document.edit(changes)?;
        self.document.end_gesture();
        self.flow_history.forget_redo();
        self.is_stale = true;
        Ok(())
    }

    /// The changes that set the storm's spin and leave it turned as far as it is now.
    pub(super) fn respin(&self, spin: f64) -> Vec<Change> {
        let storm = self.keys().storm.clone().unwrap_or_default();
        if self.document.scene().timeline.moves("storm.spin")
            || self.document.scene().timeline.moves("storm.phase")
        {
            return vec![("storm.spin".into(), json!(spin))];
        }
        let phase = storm.phase + (storm.spin - spin) * self.shot.time;
        vec![("storm.spin".into(), json!(spin)), ("storm.phase".into(), json!(rounded(phase, 4)))]
    }

    /// The camera's, in a window of this size.
    pub(super) fn view(&self, size: Vec2) -> View {
        View::main(&self.shot.camera, size.as_uvec2(), size.x / size.y)
            .exaggerated(self.keys().exaggeration())
    }

    /// Adds a view of this name, from the present camera.
    pub(super) fn name_view(&mut self, name: &str) -> Result<()> {
        let (Camera { position, fov, .. }, views) = (self.shot.camera, &self.keys().view);
        let number = views.iter().position(|view| view.name == name).unwrap_or(views.len());
        let point = |it: DVec3| json!(it.to_array().map(|metres| rounded(metres, 2)));
        let values = [
            ("name", json!(name)),
            ("position", point(position)),
            ("look_at", point(position + self.shot.camera.forward().as_dvec3() * 100.0)),
            ("fov", json!(rounded(fov.into(), 1))),
            ("follow", json!(null)),
        ];
        self.edit_in_one_step(&values.map(|(key, value)| (format!("view.{number}.{key}"), value)))
    }

    /// The changes that would make the present camera the scene's own.
    fn camera_changes(&self) -> Result<Vec<Change>> {
        let is_on_its_way = self.shot.aim == Aim::View && self.shot.view.is_none();
        let own = self.world.view(None, self.shot.time)?.camera;
        if self.shot.camera == own
            || self.is_camera_moved
            || (is_on_its_way && self.is_view_moving())
        {
            return Ok(Vec::new());
        }
        self.camera_keys(None)
    }

    /// Makes the present camera the scene's own, as an edit that can be undone.
    pub(super) fn adopt_camera(&mut self) -> Result<()> {
        if self.document.scene().timeline.moves("camera") && self.shot.view.is_none() {
            return self.key_camera();
        }
        self.edit_in_one_step(&self.camera_changes()?)
    }

    /// Saves the scene, with the camera where it is unless the user's file has one of its own.
    /// Gives the file, and whether its camera is therefore elsewhere.
    pub(super) fn save(&mut self) -> Result<(PathBuf, bool)> {
        // The file may have gained a camera since it was last polled.
        self.follow_file();
        let (is_composed, changes) = (self.has_own_camera(), self.camera_changes()?);
        let is_camera_left = is_composed && self.document.would_change(&changes)?;
        let path = self.document.save(if is_composed { &[] } else { &changes })?;
        self.file_error = None;
        Ok((path, is_camera_left))
    }

    /// The scene as `save` would write it, for a pack or a site.
    pub(super) fn scene_to_send(&self) -> Result<Scene> {
        let changes = if self.has_own_camera() { Vec::new() } else { self.camera_changes()? };
        self.document.scene_with(&changes)
    }

    fn has_own_camera(&self) -> bool {
        let is_builtin = matches!(self.document.origin(), Origin::Builtin(_));
        (self.keys().camera.is_some() && !is_builtin)
            || self.document.scene().timeline.moves("camera")
    }

    /// Whether the view in use is in different places at different times.
    pub(super) fn is_view_moving(&self) -> bool {
        let now = self.now();
        now.view_keys(self.shot.view.as_deref()).is_ok_and(|keys| now.is_moving(&keys))
    }

    /// The number of the named view that is in use.
    fn view_number(&self) -> Option<usize> {
        self.keys().view.iter().position(|view| Some(&view.name) == self.shot.view.as_ref())
    }

    /// The table of the view in use.
    pub(super) fn view_key(&self) -> String {
        self.view_number().map_or("camera".to_owned(), |number| format!("view.{number}"))
    }

    /// The table that sets the sun now seen.
    pub(super) fn sun_key(&self) -> String {
        let own = self.view_number().filter(|&number| self.keys().view[number].sun.is_some());
        own.map_or("sun".to_owned(), |number| format!("view.{number}.sun"))
    }

    /// After the last named view comes the scene's own camera. Gives the view's name.
    pub(super) fn next_view(&mut self) -> Result<Option<&str>> {
        let next = self.view_number().map_or(0, |number| number + 1);
        self.go_to_view(next)
    }

    /// One past the last is the scene's own camera. Gives the view's name.
    pub(super) fn go_to_view(&mut self, number: usize) -> Result<Option<&str>> {
        self.shot.view = self.world.scene.keys.view.get(number).map(|view| view.name.clone());
        self.shot.camera = self.world.view(self.shot.view.as_deref(), self.shot.time)?.camera;
        self.shot.aim = Aim::View;
        Ok(self.shot.view.as_deref())
    }

    /// Runs the clock, and makes rings where the camera has touched water since it was at `from`.
    pub(super) fn advance(&mut self, seconds: f64, from: DVec3) {
        if self.is_paused || self.flow.sought.is_some() {
            return;
        }
        let shot = &mut self.shot;
        let (now, to) = (shot.time + seconds, shot.camera.position);
        (shot.time, shot.interval) = (now, seconds.max(1e-3));
        shot.splashes.retain(|splash| now - splash.time < Splash::LIFE);
        shot.called_strikes.retain(|time| now - time < STRIKE_LIFE);

        let water = (to != from).then(|| self.world.at(now).water_at(to.xz())).flatten();
        let Some((_, level)) = water else { return };
        let is_rested = shot.splashes.last().is_none_or(|last| now - last.time > SKIMMING_SECONDS);
        if (from.y > level) != (to.y > level) {
            self.splash(to.with_y(level), 3.0);
        } else if (to.y - level).abs() < SKIMMING_HEIGHT && is_rested {
            self.splash(to.with_y(level), 1.0);
        }
    }

    pub(super) fn splash(&mut self, position: DVec3, size: f32) {
        let splashes = &mut self.shot.splashes;
        splashes.drain(..splashes.len().saturating_sub(MOST_SPLASHES - 1));
        splashes.push(Splash { position, time: self.shot.time, size });
    }

    pub(super) fn call_strike(&mut self) {
        let Shot { time, called_strikes, .. } = &mut self.shot;
        if called_strikes.last().is_none_or(|last| *time - last >= SECONDS_BETWEEN_STRIKES) {
            called_strikes.push(*time);
        }
    }

    /// Looks for changes on disk, and says whether there were any.
    pub(super) fn poll_files(&mut self) -> bool {
        let has_changed = self.watch.poll();
        if has_changed {
            self.follow_file();
        }
        has_changed
    }

    fn follow_file(&mut self) {
        // A new lens is no reason to leave where the user has flown to.
        let placing = |it: &Viewpoint| Viewpoint { focus: None, aperture: None, ..it.clone() };
        let own = |session: &Self| session.keys().camera.as_ref().map(placing);
        let named =
            |session: &Self| Some(placing(&session.keys().view[session.view_number()?].viewpoint));
        let (own_before, named_before) = (own(self), named(self));
        self.file_error = self.document.follow_file().inspect_err(tell_error).err();
        if own(self) != own_before {
            self.shot.view = None;
        }
        self.is_camera_moved |= own(self) != own_before || named(self) != named_before;
        self.is_stale = true;
    }

    /// Keeps the world up with the document, one load at a time. Says whether one has ended.
    pub(super) fn poll_load(&mut self) -> bool {
        if self.load.is_none() && std::mem::take(&mut self.is_stale) {
            self.watch_files();
            self.load = Some(Load::start(self.document.scene(), Some(&self.world)));
        }
        let Some(outcome) = self.load.as_mut().and_then(|load| load.finish(PATIENCE)) else {
            return false;
        };
        self.load = None;
        let error = outcome.and_then(|world| self.adopt(world)).err();
        error.iter().filter(|&error| Some(error) != self.load_error.as_ref()).for_each(tell_error);
        self.load_error = error;
        self.watch_files();
        true
    }

    pub(super) fn is_loading(&self) -> bool {
        self.is_stale || self.load.is_some()
    }

    fn adopt(&mut self, world: World) -> Result<()> {
        self.shot.view.take_if(|name| !world.scene.keys.view.iter().any(|view| view.name == *name));
        let ViewSetup { camera, sun, .. } =
            world.view(self.shot.view.as_deref(), self.shot.time)?;
        if !self.is_stale && std::mem::take(&mut self.is_camera_moved) {
            (self.shot.camera, self.shot.aim) = (camera, Aim::View);
        }
        (self.shot.sun, self.shot.effects) = (sun, world.scene.keys.effects);
        for (effect, &is_on) in &self.switches {
            self.shot.effects.set(effect, is_on);
        }
        for notice in world.notices.iter().filter(|notice| !self.world.notices.contains(notice)) {
            tell(format_args!("warning: {notice}"));
        }
        self.world = world;
        Ok(())
    }

    /// Those that the scene names are watched even if they did not load, so that mending one is seen.
    fn watch_files(&mut self) {
        let (scene, keys) = (self.document.scene(), self.keys());
        let named = keys.paths().into_iter();
        let assets = named.map(|path| scene.locate(path)).chain(self.world.sources());
        let mut files: Vec<PathBuf> =
            assets.filter(Location::is_on_disk).map(|asset| asset.path().to_owned()).collect();
        if let Origin::File(path) = self.document.origin() {
            files.push(path.clone());
        }
        // A load that failed lists no sources, though it may have missed one, such as a glTF's buffer.
        if self.load_error.is_some() {
            files.extend(scene.inputs().paths());
        }
        self.watch.set_files(files);
    }
}

pub(super) fn tell_error(error: &Error) {
    tell(format_args!("error: {error}"));
}

/// To the decimals that are worth a place in a scene file.
pub(super) fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    // Adding 0 turns -0 into 0.
    (value * scale).round() / scale + 0.0
}
