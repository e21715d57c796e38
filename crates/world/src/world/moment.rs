//! A world at one time: the keys, water levels and props that move. Nothing is loaded, filled or
//! meshed to make one, so it is cheap.

use std::borrow::Cow;
use std::sync::Arc;

use super::{FloodFigures, Lake, Pose, Prop, Shared, World};
use crate::scene::Keys;

/// What a frame is drawn from.
pub struct Moment<'a> {
    pub world: &'a World,
    /// Seconds of scene time.
    pub time: f64,
    /// With each track's value at that time.
    pub keys: Cow<'a, Keys>,
    /// Each at the level that its track gives it. What a flow does to them is in `flood`.
    pub lakes: Shared<Vec<Lake>>,
    pub props: Shared<Vec<Prop>>,
    /// Of each prop.
    pub poses: Vec<Pose>,
    /// Filled in by whoever runs the flow, and only when something quotes it.
    pub flood: Option<Arc<FloodFigures>>,
}

impl<'a> Moment<'a> {
    pub(super) fn new(world: &'a World, time: f64) -> Self {
        let mut keys = Cow::Borrowed(&world.scene.keys);
        if !world.scene.timeline.is_empty() {
            world.scene.timeline.apply(keys.to_mut(), time);
        }
        Self::with_keys(world, time, keys)
    }

    /// Time 0 with all water at its highest, which is what the world is built for.
    pub(super) fn at_high_water(world: &'a World) -> Self {
        Self::with_keys(world, 0.0, Cow::Borrowed(&world.scene.keys))
    }

    /// Time 0 with all water at its lowest.
    pub(super) fn at_low_water(world: &'a World) -> Self {
        let keys = world.scene.with_water_at(|[lowest, _]| lowest).keys;
        Self::with_keys(world, 0.0, Cow::Owned(keys))
    }

    fn with_keys(world: &'a World, time: f64, keys: Cow<'a, Keys>) -> Self {
        let has_moved = matches!(keys, Cow::Owned(_));
        let (lakes, props) = (world.lakes.clone(), world.props.clone());
        let mut moment = Self { world, time, keys, lakes, props, poses: Vec::new(), flood: None };
        if has_moved && world.lakes.iter().any(|lake| lake.rising.is_some()) {
            let lakes = world.lakes.iter().zip(&moment.keys.lake);
            let lowered = lakes
                .map(|(lake, keys)| lake.lowered_to(keys.level.metres().unwrap_or(lake.level)));
            moment.lakes = Shared::new(lowered.collect());
        }
        if has_moved && (world.scene.timeline.moves("prop") || world.sills.is_some()) {
            moment.props = Shared::new(moment.moved_props());
        }
        moment.poses = (0..moment.props.len()).map(|index| moment.pose(index, time)).collect();
        moment
    }
}
