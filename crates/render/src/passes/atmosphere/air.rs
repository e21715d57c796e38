//! All that lies between the eye and what it sees. The clouds are marched first, and then one pass
//! lays sky, haze, mist and cloud over a view.

use super::cumulus::{Cumulus, Overhead};
use super::mist::Mist;
use super::sky::Sky;
use super::storm::Storm;
use super::volumetrics::CloudHistory;
use super::volumetrics::march::Marched;
use crate::camera::{View, ViewKind};
use crate::graph::{Bind, Bindings, Graph, Texture, TextureShape};
use crate::passes::{HALF, Stage};

/// Of the environment map.
const MIPS: u32 = 5;

#[derive(Clone, Copy)]
pub(crate) struct Air<'a> {
    pub sky: &'a Sky,
    pub cumulus: Option<&'a Cumulus>,
    pub overhead: Option<&'a Overhead>,
    pub storm: &'a Storm<'a>,
}

/// What a view has drawn besides the sky. The environment map has none of it.
pub(crate) struct Surfaces<'a> {
    /// Their light and their depth, if there are any.
    pub lit: Option<(&'a Texture, &'a Texture)>,
    /// For the light and the shadows in haze and mist.
    pub lighting: &'a dyn Bind,
    pub mist: &'a Mist,
}

impl Air<'_> {
    /// A view's light, and the depth of its cloud. The histories are of cumulus and of the storm.
    pub(crate) fn draw(
        self,
        graph: &mut Graph,
        stage: &Stage,
        (name, view): (&'static str, &View),
        surfaces: Option<Surfaces>,
        [last_cumulus, last_storm]: [Option<&mut CloudHistory>; 2],
    ) -> (Texture, Option<Texture>) {
        let Self { sky, storm, .. } = self;
        let lit = surfaces.as_ref().and_then(|it| it.lit);
        let mut inputs = Bindings::default();
        inputs.with(sky).with(storm).read_or_blank("lit", lit.map(|(light, _)| light));
        Overhead::offer(self.overhead, graph, stage, view, &mut inputs);
        let cumulus = self.cumulus.map(|it| it.march(graph, stage, view, &inputs, last_cumulus));
        let has_cumulus = stage.weather.has_cumulus();
        Marched::offer(cumulus.as_ref(), Cumulus::RESULTS, &mut inputs);
        inputs
            .read_or_blank("cumulus_depth", cumulus.as_ref().map(|it| &it.depth))
            .constant("HAS_CIRRUS", stage.weather.has_cirrus())
            .constant("MARCHES_CUMULUS", has_cumulus)
            .constant("STORM_BEHIND_CUMULUS", has_cumulus && stage.weather.has_storm());
        let cloud = storm.march(graph, stage, view, &mut inputs, last_storm);

        let mips = if view.kind == ViewKind::Environment { MIPS } else { 1 };
        let mut light = graph.texture(name, TextureShape::flat(view.size, HALF).with_mips(mips));
        let shader = surfaces.map_or("air::environment_map", |it| {
            it.lighting.bind(&mut inputs);
            inputs.with(it.mist);
            "air::over_sky"
        });
        let mut pass = stage.pass(graph, view, "air", shader).with(&inputs).target(&mut light);
        if let Some((_, depth)) = lit {
            pass.depth_equal(depth).draw_fullscreen();
            pass = stage.pass(graph, view, "air", "air::over_surfaces").with(&inputs);
            pass = pass.target(&mut light).depth_drawn(depth);
        }
        pass.draw_fullscreen();
        storm.draw_lights(graph, stage, view, &inputs, (&mut light, lit.map(|(_, depth)| depth)));
        (light, cloud.or(cumulus).map(|it| it.depth))
    }
}
