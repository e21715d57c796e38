//! Spray: blown off the ocean's crests, burst from its surf, and thrown from bows. Each puff keeps its
//! place and its beat, and the water under it says how much of it there is, so none is remembered.

use super::spectrum::Spectrum;
use super::{Hulls, Water};
use crate::graph::{Bindings, Graph, Texture};
use crate::passes::Stage;
use crate::passes::lighting::illumination::Lighting;
use crate::passes::water::puffs;

/// Each is twice as wide as the last, as in `water/spray.wgsl`.
const LATTICES: u32 = 4;
/// Crests begin to blow off at force 7.
const LEAST_WIND_M_PER_S: f32 = 13.0;
const LEAST_SURF_M: f32 = 0.8;
const PUFFS_A_BOW: u32 = 360;

impl Water {
    /// `lit` and `depth` are of all that spray may stand in front of.
    pub(crate) fn draw_spray(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        lighting: &Lighting,
        hulls: &Hulls,
        (lit, depth): (Option<&Texture>, &Texture),
        light: &mut Texture,
    ) {
        let (sea, side) = (&self.bodies[0], stage.quality.water.spray_side);
        if !stage.shot.effects.spray || !graph.is_written(depth) {
            return;
        }
        let on_lattices = (self.displacement.is_some() && sea.wave_height > 0.0)
            .then_some(LATTICES * side * side);
        let has_surf =
            stage.world.ground.is_some() && sea.wave_height.max(sea.pattern_height) > LEAST_SURF_M;
        let is_under_way = stage.poses.iter().any(|pose| pose.speed > 0.0);
        let mut inputs = Bindings::default();
        inputs.with(lighting).with(self).with(hulls).constant("LATTICE_SIDE", side);
        for (shader, count) in [
            ("water/spray::surf", on_lattices.filter(|_| has_surf)),
            (
                "water/spray::spindrift",
                on_lattices.filter(|_| Spectrum::strongest_wind(stage) > LEAST_WIND_M_PER_S),
            ),
            (
                "water/spray::bow",
                hulls.count.filter(|_| is_under_way).map(|count| count * PUFFS_A_BOW),
            ),
        ] {
            let Some(count) = count else { continue };
            puffs::draw(graph, stage, (shader, count), &inputs, (lit, depth), light);
        }
    }
}
