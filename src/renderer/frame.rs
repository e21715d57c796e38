//! The frame, from top to bottom.

use crate::graph::Graph;
use crate::passes::post::Exposure;
use crate::passes::{Stage, noise, sky};
use crate::shot::Shot;
use crate::world::World;

pub(super) fn declare(graph: &mut Graph, world: &World, shot: &Shot) -> Exposure {
    let mut stage = Stage::new(graph, world, shot);
    noise::share(graph, &mut stage);
    sky::share(graph, &mut stage);

    let probe = sky::environment_view(&stage);
    let environment = sky::draw(graph, &stage, &probe, "environment", None);
    sky::share_environment(graph, &mut stage, environment);

    let light = sky::draw(graph, &stage, &stage.main, "light", None);
    Exposure { light, gain: stage.exposure() }
}
