//! The environment map: the sky and the storm from one place, for the light that they give.

use glam::{UVec3, Vec4};

use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph};
use crate::passes::atmosphere::air::Air;
use crate::passes::{Amortised, Schedule, Stage, binds};

uniform! {
    /// The first two bands of the map's spherical harmonics.
    struct AmbientUniform {
        mean: Vec4,
        along_x: Vec4,
        along_y: Vec4,
        along_z: Vec4,
    }
}

pub(crate) type State = Amortised;

/// What `lib/environment.wgsl` reads: the map, blurred down its mips, and its irradiance.
pub(crate) struct Environment {
    bindings: Bindings,
}
binds!(Environment);

impl Environment {
    pub(crate) fn capture(graph: &mut Graph, stage: &Stage, state: &mut State, air: Air) -> Self {
        graph.section("environment");
        // From the ground under the camera, since that is what it lights.
        let eye = stage.main.eye.with_y(stage.surface_below + 2.0);
        let view = &stage.main.environment(eye, stage.quality.environment_side);
        let map = state.get(graph, stage, Schedule::ENVIRONMENT, |graph| {
            let (mut map, _) = air.draw(graph, stage, ("environment", view), None, [None, None]);
            graph.mipmaps("environment", &mut map);
            map
        });

        let mut ambient = graph.uniform_buffer::<AmbientUniform>("ambient");
        let pass = graph.pass("environment", "irradiance").with(stage).with(air.storm);
        pass.read("environment", &map).write("result", &mut ambient).dispatch(UVec3::ONE);
        let mut bindings = Bindings::default();
        bindings.read("environment", &map).read("ambient", &ambient);
        Self { bindings }
    }
}
