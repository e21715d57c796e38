//! What props and their lights are drawn from.

use crate::import::Model;
use crate::scene;
use crate::world::{Moment, PlacedLight, Pose, Prop, Shared};

pub(crate) struct Inputs<'a> {
    pub(super) models: &'a Shared<Vec<Shared<Model>>>,
    /// These three are in the same order.
    pub(super) props: &'a [Prop],
    pub(super) poses: &'a [Pose],
    pub(super) keys: &'a [scene::Prop],
    pub(super) lights: Vec<PlacedLight<'a>>,
    /// Whether a flow or a track may move a prop that has no path and is not afloat.
    pub(super) may_move: bool,
}

impl<'a> From<&'a Moment<'a>> for Inputs<'a> {
    fn from(moment @ Moment { world, .. }: &'a Moment) -> Self {
        Self {
            models: &world.models,
            props: &moment.props,
            poses: &moment.poses,
            keys: &moment.keys.prop,
            lights: moment.lights().flatten().collect(),
            may_move: world.flow.is_some()
                || world.sills.is_some()
                || world.scene.timeline.moves("prop"),
        }
    }
}
