//! Setting and removing the values of tracks, at the viewer's present time.

use glam::DVec3;
use serde_json::{Value, json};

use super::session::{Session, rounded};
use crate::diagnostic::{Result, as_written};
use crate::scene::{Change, Position, Track};
use crate::shot::Aim;

/// Times are written to this many decimals, and one that rounds alike is the same.
const DECIMALS: i32 = 2;

/// How a key stands to the timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Keyed {
    Never,
    /// It is on a track that has no value at this time.
    Elsewhere,
    Here,
}

impl Session {
    fn track_of(&self, key: &str) -> Option<(usize, &Track)> {
        self.keys().track.iter().enumerate().find(|(_, track)| track.key.trim() == key)
    }

    /// Where in a track the present time is, or else where it would go.
    fn place_in(&self, track: &Track) -> Result<usize, usize> {
        let now = rounded(self.shot.time, DECIMALS);
        track.times.binary_search_by(|time| rounded(*time, DECIMALS).total_cmp(&now))
    }

    pub(super) fn keyed(&self, key: &str) -> Keyed {
        match self.track_of(key) {
            Some((_, track)) if self.place_in(track).is_ok() => Keyed::Here,
            Some(_) => Keyed::Elsewhere,
            None => Keyed::Never,
        }
    }

    /// The changes that give each key its value at the present time, on a new track if it has none.
    /// `restate` may put a track's other values into the form of the new one.
    fn keyframes(&self, values: &[Change], restate: impl Fn(&Value) -> Value) -> Vec<Change> {
        let (mut changes, mut count) = (Vec::new(), self.keys().track.len());
        for (key, value) in values {
            let known = self.track_of(key);
            let index = known.map_or(count, |(index, _)| index);
            let (mut times, mut values) = known.map_or_else(Default::default, |(_, it)| {
                (it.times.clone(), Vec::from_iter(it.values.iter().map(&restate)))
            });
            match known.map_or(Err(0), |(_, track)| self.place_in(track)) {
                Ok(place) => values[place] = value.clone(),
                Err(place) => {
                    times.insert(place, rounded(self.shot.time, DECIMALS));
                    values.insert(place, value.clone());
                }
            }
            if known.is_none() {
                changes.push((format!("track.{index}.key"), json!(key)));
                count += 1;
            }
            changes.extend(track_changes(index, times, values));
        }
        changes
    }

    /// An edit of a key that is on a track would show nothing, so it goes to the track. That stops
    /// the clock, or a drag would leave a value in every frame.
    pub(super) fn onto_tracks(&mut self, changes: &[Change]) -> Vec<Change> {
        let is_tracked = |(key, value): &Change| !value.is_null() && self.track_of(key).is_some();
        let (tracked, mut others): (Vec<_>, Vec<_>) = changes.iter().cloned().partition(is_tracked);
        if !tracked.is_empty() {
            self.pause_on_a_whole_time();
            others.extend(self.keyframes(&tracked, Value::clone));
        }
        let removed = changes.iter().filter(|(_, value)| value.is_null());
        others.extend(removed.flat_map(|(key, _)| self.after_removing(key)));
        others
    }

    /// The tracks on what is removed go with it, and those on later entries of its list follow them.
    fn after_removing(&self, removed: &str) -> Vec<Change> {
        let entry = removed
            .split_once('.')
            .and_then(|(list, index)| Some((list, index.parse::<usize>().ok()?)));
        let changes = self.keys().track.iter().enumerate().rev().filter_map(|(number, track)| {
            let key = track.key.trim();
            if format!("{key}.").starts_with(&format!("{removed}.")) {
                return Some((format!("track.{number}"), Value::Null));
            }
            let (list, index) = entry?;
            let (later, rest) = key.strip_prefix(list)?.strip_prefix('.')?.split_once('.')?;
            let later = later.parse::<usize>().ok().filter(|later| *later > index)?;
            Some((format!("track.{number}.key"), json!(format!("{list}.{}.{rest}", later - 1))))
        });
        changes.collect()
    }

    fn pause_on_a_whole_time(&mut self) {
        (self.is_paused, self.shot.time) = (true, rounded(self.shot.time, DECIMALS));
    }

    /// Gives a key this value at the present time, or takes away the one that it has there.
    pub(super) fn toggle_keyframe(&mut self, key: &str, value: Value) -> Result<()> {
        self.pause_on_a_whole_time();
        let here = self
            .track_of(key)
            .and_then(|(index, track)| Some((index, track, self.place_in(track).ok()?)));
        let changes = match here {
            Some((index, track, _)) if track.times.len() == 1 => {
                vec![(format!("track.{index}"), Value::Null), (key.to_owned(), value)]
            }
            Some((index, Track { times, values, .. }, place)) => {
                let (mut times, mut values) = (times.clone(), values.clone());
                times.remove(place);
                values.remove(place);
                track_changes(index, times, values).into()
            }
            None => self.keyframes(&[(key.to_owned(), value)], Value::clone),
        };
        self.edit_in_one_step(&changes)
    }

    /// The keys that would give the view in use, or else the scene's own, the present camera.
    pub(super) fn camera_keys(&self, view: Option<&str>) -> Result<Vec<Change>> {
        let (camera, now) = (self.shot.camera, self.now());
        let keys = now.view_keys(view)?;
        let mount = keys.viewpoint.follow.as_ref().and_then(|name| now.mount(name));
        let point = |it: DVec3| written(mount.map_or(it, |mount| mount.offset_from_world(it)));
        // As far off as before, so that it swings no faster from one value to the next.
        let old = keys
            .viewpoint
            .look_at
            .filter(|_| now.world.scene.timeline.moves(&keys.table) && mount.is_none());
        let old = old.and_then(|it| now.position("", it).ok());
        let reach = old.map_or(100.0, |it| it.distance(camera.position).max(100.0));
        let values = [
            ("position", point(camera.position)),
            ("look_at", point(camera.position + camera.forward().as_dvec3() * reach)),
            ("fov", json!(as_written(camera.fov))),
        ];
        Ok(values.map(|(name, value)| (format!("{}.{name}", keys.table), value)).into())
    }

    /// Puts the present camera on the tracks of the view in use.
    pub(super) fn key_camera(&mut self) -> Result<()> {
        self.pause_on_a_whole_time();
        let mut values = self.camera_keys(self.shot.view.as_deref())?;
        // The field of view needs no track unless it has one, or else the view would not keep it.
        let fov = values.pop_if(|(key, _)| self.track_of(key).is_none());
        let in_metres = |value: &Value| {
            let position = serde_json::from_value::<Position>(value.clone())
                .ok()
                .filter(|_| value.is_object());
            position.and_then(|it| self.now().position("", it).ok()).map_or(value.clone(), written)
        };
        let changes = Vec::from_iter(self.keyframes(&values, in_metres).into_iter().chain(fov));
        self.edit_in_one_step(&changes)?;
        self.is_camera_moved = true;
        Ok(())
    }

    /// Goes to a time. A camera that is on a track goes back to it.
    pub(super) fn scrub(&mut self, time: f64) {
        self.flow.sought = Some(time);
        self.rejoin_track();
    }

    pub(super) fn rejoin_track(&mut self) {
        if self.is_view_moving() {
            self.shot.aim = Aim::View;
        }
    }
}

fn track_changes(index: usize, times: Vec<f64>, values: Vec<Value>) -> [Change; 2] {
    [
        (format!("track.{index}.times"), json!(times)),
        (format!("track.{index}.values"), json!(values)),
    ]
}

fn written(point: DVec3) -> Value {
    json!(point.to_array().map(|metres| rounded(metres, 2)))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::super::session::tests::{open, settle};
    use super::*;
    use crate::scene::Scene;

    const SCENE: &str = "# Dusk\n[[track]] # the wind rises\nkey = 'wind.speed'\ntimes = [\n  0, # calm\n  8, # gale\n]\nvalues = [2, 20] # m/s\n";

    #[test]
    fn keys_are_set_and_removed_among_the_files_comments() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        fs::write(&path, SCENE).unwrap();
        let mut session = open(Scene::open(&path).unwrap());
        let saved = |session: &mut Session| {
            fs::read_to_string(session.document.save(&[]).unwrap()).unwrap()
        };

        session.shot.time = 2.503;
        session.edit(&[("wind.speed".into(), json!(7.5))]).unwrap();
        let expected = SCENE.replace("  8,", "  2.5,\n  8,").replace("2, 20", "2, 7.5, 20");
        assert_eq!((saved(&mut session), session.keyed("wind.speed")), (expected, Keyed::Here));
        session.toggle_keyframe("wind.speed", json!(7.5)).unwrap();
        assert_eq!(
            (saved(&mut session), session.keyed("wind.speed")),
            (SCENE.to_owned(), Keyed::Elsewhere)
        );

        session.shot.time = 9.0;
        session.toggle_keyframe("wind.speed", json!(20)).unwrap();
        assert_eq!(
            saved(&mut session),
            SCENE.replace("gale\n", "gale\n  9.0,\n").replace("20]", "20, 20]")
        );
        session.toggle_keyframe("sun.at", json!("2024-06-21T18:30:00+02:00")).unwrap();
        assert!(
            saved(&mut session).ends_with(
                "key = \"sun.at\"\ntimes = [9.0]\nvalues = [2024-06-21T18:30:00+02:00]\n"
            )
        );
    }

    #[test]
    fn a_camera_that_is_keyed_twice_flies_between_the_two() {
        let mut session = open(Scene::parse("").unwrap());
        for (time, x) in [(0.0, 10.0), (4.0, 50.0)] {
            (session.shot.time, session.shot.aim) = (time, Aim::Steered);
            session.shot.camera.position = DVec3::new(x, 20.0, 0.0);
            session.key_camera().unwrap();
            settle(&mut session);
        }
        let midway = session.world.view(None, 2.0).unwrap().camera;
        assert!(
            midway.position.abs_diff_eq(DVec3::new(30.0, 20.0, 0.0), 1e-9)
                && session.shot.aim == Aim::View
        );
        assert!(midway.forward().abs_diff_eq(session.shot.camera.forward(), 1e-3));
    }

    #[test]
    fn a_lake_that_is_removed_takes_its_tracks_along() {
        let track =
            |lake| format!("{{ key = 'lake.{lake}.level', times = [0], values = [{lake}] }}");
        let text = format!(
            "terrain.noise.samples = 9\nlake = [{{}}, {{}}]\ntrack = [{}, {}]",
            track(0),
            track(1)
        );
        let mut session = open(Scene::parse(&text).unwrap());
        session.edit(&[("lake.0".into(), Value::Null)]).unwrap();
        let keys = session.keys();
        assert_eq!((keys.track.len(), keys.lake[0].level.metres()), (1, Some(1.0)));
    }
}
