//! What a flood's fields are laid over. None of it changes as the flood runs.

use crate::world::{Flow, Ground, Shared, Shores, World};

#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    /// With its simulated seconds in each second of scene time.
    pub(super) flow: Option<(&'a Shared<Flow>, f64)>,
    pub(super) ground: Option<&'a Shared<Ground>>,
    pub(super) shores: Option<&'a Shared<Shores>>,
}

impl<'a> From<&'a World> for Inputs<'a> {
    fn from(world: &'a World) -> Self {
        Self {
            flow: world.flow.as_ref().zip(world.scene.keys.flow.as_ref().map(|keys| keys.speed)),
            ground: world.ground.as_ref(),
            shores: world.shores.as_ref(),
        }
    }
}
