//! A world at one time. The world itself never changes; this is all that does, and it is cheap.

use super::{Pose, World};
use crate::scene::Keys;

/// What a frame is drawn from. Passes read the keys here, and never the world's own.
pub(crate) struct Moment<'a> {
    pub world: &'a World,
    /// They may differ from those that the world was built from in any key that
    /// `scene/timing.rs` does not call fixed.
    pub keys: &'a Keys,
    /// Seconds of scene time.
    pub time: f64,
    /// Of each prop.
    pub poses: Vec<Pose>,
}

impl World {
    pub(crate) fn at(&self, time: f64) -> Moment<'_> {
        let poses = (0..self.props.len()).map(|index| self.pose(index, time)).collect();
        Moment { world: self, keys: &self.scene.keys, time, poses }
    }
}
