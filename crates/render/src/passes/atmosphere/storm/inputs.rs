//! What the storm is drawn from.

use glam::Vec2;

use crate::scene;
use crate::world::{Moment, StormEye};

pub(crate) struct Inputs<'a> {
    pub(super) keys: &'a scene::Storm,
    pub(super) eye: StormEye,
    /// Degrees that it has turned by now.
    pub(super) rotation: f64,
    pub(super) haze: f32,
    /// Strikes a minute: the most that there ever are, and those at a time if they are on a track.
    pub(super) peak_strike_rate: f64,
    pub(super) strike_rate_at: Box<dyn Fn(f64) -> Option<f64> + 'a>,
    /// The elevation at which a bolt ends.
    pub(super) surface_at: Box<dyn Fn(Vec2) -> f32 + 'a>,
}

impl<'a> Inputs<'a> {
    /// None if the scene has no storm.
    pub(crate) fn of(moment: &'a Moment) -> Option<Self> {
        const STRIKE_RATE: &str = "storm.strike_rate";
        let (keys, scene) = (moment.keys.storm.as_ref()?, &moment.world.scene);
        Some(Self {
            keys,
            eye: StormEye::new(moment, keys),
            rotation: keys.phase + scene.timeline.total("storm.spin", keys.spin, moment.time),
            haze: moment.keys.sky.haze,
            peak_strike_rate: scene.span(STRIKE_RATE, keys.strike_rate.into())[1],
            strike_rate_at: Box::new(|time| scene.timeline.number(STRIKE_RATE, time)),
            surface_at: Box::new(|place| moment.surface_at(place)),
        })
    }
}
