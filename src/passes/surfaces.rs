//! The G-buffer that solid things are drawn into, and the passes that light it.

use super::{DEPTH, HALF, PACKED, Stage};
use crate::camera::View;
use crate::graph::{Graph, PassBuilder, Texture, TextureShape};

/// What one view sees of the ground and all that stands on it.
pub(crate) struct Surfaces {
    /// As `lib/surface.wgsl` packs them.
    pub packed: Texture,
    pub depth: Texture,
}

impl Surfaces {
    pub(crate) fn new(graph: &mut Graph, view: &View) -> Self {
        Self {
            packed: graph.texture("surfaces", TextureShape::flat(view.size, PACKED)),
            depth: graph.texture("depth", TextureShape::flat(view.size, DEPTH)),
        }
    }
}

/// Where solid things are drawn.
pub(crate) enum Canvas<'a> {
    Surfaces(&'a mut Surfaces),
    /// A depth map, as for shadows.
    Depth(&'a mut Texture),
}

impl Canvas<'_> {
    /// Declares a pass onto this canvas, with the first shader for surfaces and the second for depth.
    pub(crate) fn pass<'graph, 'runtime>(
        &mut self,
        graph: &'graph mut Graph<'runtime>,
        stage: &Stage,
        view: &View,
        name: &'static str,
        [for_surfaces, for_depth]: [&'static str; 2],
    ) -> PassBuilder<'graph, 'runtime> {
        match self {
            Self::Surfaces(Surfaces { packed, depth }) => {
                stage.pass(graph, view, name, for_surfaces).target(packed).depth(depth)
            }
            Self::Depth(depth) => stage.pass(graph, view, name, for_depth).depth(depth),
        }
    }
}

/// Lights each pixel once, but for those that `water` says it hides. A world with nothing solid has no result.
pub(crate) fn shade(
    graph: &mut Graph,
    stage: &Stage,
    view: &View,
    name: &'static str,
    surfaces: &Surfaces,
    water: Option<&Texture>,
) -> Option<Texture> {
    if !graph.is_written(&surfaces.packed) {
        return None;
    }
    let mut lit = graph.texture(name, TextureShape::flat(view.size, HALF));
    let mut kinds = graph.texture("surface kinds", TextureShape::flat(view.size, DEPTH));
    stage
        .pass(graph, view, "shading", "shade::sort")
        .read("surfaces", &surfaces.packed)
        .read_or_blank("water_surfaces", water)
        .target(&mut lit)
        .depth(&mut kinds)
        .draw_fullscreen();
    let world = stage.world;
    // Of the kinds that `shade.wgsl` numbers.
    let is_present = [true, world.ground.is_some(), world.ground.is_some(), world.shores.is_some()];
    for (kind, _) in (0_u32..).zip(is_present).filter(|(_, is_present)| *is_present) {
        stage
            .pass(graph, view, "shading", "shade")
            .constant("SHADED", kind)
            .read("surfaces", &surfaces.packed)
            .target(&mut lit)
            .depth_equal(&kinds)
            .draw_fullscreen();
    }
    Some(lit)
}
