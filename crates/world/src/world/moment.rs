//! A world at one time. Nothing is loaded, filled or meshed to get there, so it is cheap.

use std::borrow::Cow;

use super::{Body, Pose, Shared, World};
use crate::scene::Keys;

/// What a frame is drawn from.
pub struct Moment<'a> {
    /// As `World::staged` gave it for this time.
    pub world: &'a World,
    pub keys: &'a Keys,
    /// Seconds of scene time.
    pub time: f64,
    /// Of each prop.
    pub poses: Vec<Pose>,
}

impl World {
    /// The world with its tracks' keys at their values of `time`, and its water and props to match.
    /// It shares all else. Until it is staged, water on a track stands at its highest.
    pub fn staged(&self, time: f64) -> Cow<'_, Self> {
        let timeline = &self.scene.timeline;
        if timeline.is_empty() {
            return Cow::Borrowed(self);
        }
        // The view that frames the scene holds still, so it is found before anything has moved.
        self.framing();
        let mut world = self.clone();
        timeline.apply(&mut world.scene.keys, time);
        world.match_lakes_to_keys();
        if timeline.moves("prop") || self.sills.is_some() {
            world.props = Shared::new(world.moved_props());
        }
        Cow::Owned(world)
    }

    /// The world with all its water at its lowest.
    pub(super) fn at_low_water(&self) -> Self {
        let mut world =
            Self { scene: self.scene.with_water_at(|[lowest, _]| lowest), ..self.clone() };
        world.match_lakes_to_keys();
        world
    }

    fn match_lakes_to_keys(&mut self) {
        if self.lakes.iter().any(|lake| lake.rising.is_some()) {
            let lakes = self.lakes.iter().zip(&self.scene.keys.lake);
            let lowered = lakes
                .map(|(lake, keys)| lake.lowered_to(keys.level.metres().unwrap_or(lake.level)));
            self.lakes = Shared::new(lowered.collect());
        }
    }

    /// The lowest and highest that the ocean or a lake ever stands.
    pub fn levels_of(&self, body: Body) -> Option<[f64; 2]> {
        match body {
            Body::Ocean => self.scene.sea_levels(),
            Body::Lake(index) => self.lakes.get(index).map(|lake| lake.levels),
            Body::Floodwater => None,
        }
    }

    pub fn at(&self, time: f64) -> Moment<'_> {
        let poses = (0..self.props.len()).map(|index| self.pose(index, time)).collect();
        Moment { world: self, keys: &self.scene.keys, time, poses }
    }
}
