//! What the water's surface is drawn from.

use glam::Vec2;

use super::spectrum::SeaState;
use crate::scene;
use crate::world::{Body, Lake, Moment, Pose, Prop, River, Shared, Shores};

pub(crate) struct Inputs<'a> {
    /// With the highest that it ever stands.
    pub(super) ocean: Option<(&'a scene::Ocean, f64)>,
    pub(super) sea_state: SeaState<'a>,
    pub(super) lakes: &'a [Lake],
    pub(super) lake_keys: &'a [scene::Lake],
    pub(super) rivers: &'a Shared<Vec<River>>,
    pub(super) river_keys: &'a [scene::River],
    pub(super) shores: Option<&'a Shared<Shores>>,
    pub(super) has_flow: bool,
    pub(super) has_town: bool,
    /// The sizes that the scene asks for, as shares of the picture's.
    pub(super) reflection_scale: Option<f32>,
    pub(super) refraction_scale: Option<f32>,
    /// The greatest x and z of a terrain that is a cut block, beyond which there is no water.
    pub(super) cut_at: Option<Vec2>,
    /// The still water over a place, and its level.
    pub(super) water_at: Box<dyn Fn(Vec2) -> Option<(Body, f64)> + 'a>,
    /// For wakes: each prop, its pose now, and a prop's pose at any time.
    pub(super) props: &'a [Prop],
    pub(super) poses: &'a [Pose],
    pub(super) pose_at: Box<dyn Fn(usize, f64) -> Pose + 'a>,
}

impl<'a> From<&'a Moment<'a>> for Inputs<'a> {
    fn from(moment @ Moment { world, keys, .. }: &'a Moment) -> Self {
        Self {
            ocean: keys.ocean.as_ref().zip(world.scene.sea_levels().map(|[_, highest]| highest)),
            sea_state: SeaState::of(moment),
            lakes: &moment.lakes,
            lake_keys: &keys.lake,
            rivers: &world.rivers,
            river_keys: &keys.river,
            shores: world.shores.as_ref(),
            has_flow: world.flow.is_some(),
            has_town: world.town.is_some(),
            reflection_scale: keys.picture.reflection_scale,
            refraction_scale: keys.picture.refraction_scale,
            cut_at: moment.cut_block().map(|[_, corner]| Vec2::new(corner.x, corner.z)),
            water_at: Box::new(|place| moment.water_at(place.as_dvec2())),
            props: &moment.props,
            poses: &moment.poses,
            pose_at: Box::new(|index, time| moment.pose(index, time)),
        }
    }
}
