//! The G-buffer, and the solid things that are drawn into it and into depth maps.

use crate::camera::{View, ViewKind};
use crate::graph::{Graph, PassBuilder, Texture, TextureShape};
use crate::passes::{DEPTH, PACKED, Stage};

/// What one view sees of the ground and all that stands on it.
pub(crate) struct GBuffer {
    /// As `lib/gbuffer.wgsl` packs them.
    pub packed: Texture,
    pub depth: Texture,
}

/// Terrain, props or plants: what can be drawn for any view.
pub(crate) trait Solid {
    fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, target: &mut Target);
}

/// Where solid things are drawn.
pub(crate) enum Target<'a> {
    GBuffer(&'a mut GBuffer),
    /// One layer of a depth map, as for shadows.
    Depth(&'a mut Texture, u32),
}

impl GBuffer {
    pub(crate) fn draw(
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        solids: &[&dyn Solid],
    ) -> Self {
        let mut gbuffer = Self {
            packed: graph.texture("surfaces", TextureShape::flat(view.size, PACKED)),
            depth: graph.texture("depth", TextureShape::flat(view.size, DEPTH)),
        };
        Target::GBuffer(&mut gbuffer).draw(graph, stage, view, solids);
        gbuffer
    }
}

impl Target<'_> {
    pub(crate) fn draw(
        mut self,
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        solids: &[&dyn Solid],
    ) {
        solids.iter().for_each(|solid| solid.draw(graph, stage, view, &mut self));
    }

    /// Declares a pass onto it, with the first shader for a G-buffer and the second for depth.
    pub(crate) fn pass<'graph, 'runtime>(
        &mut self,
        graph: &'graph mut Graph<'runtime>,
        stage: &Stage,
        view: &View,
        name: &'static str,
        [for_gbuffer, for_depth]: [&'static str; 2],
    ) -> PassBuilder<'graph, 'runtime> {
        match self {
            Self::GBuffer(GBuffer { packed, depth }) => {
                stage.pass(graph, view, name, for_gbuffer).target(packed).depth(depth)
            }
            Self::Depth(map, layer) => {
                stage.pass(graph, view, name, for_depth).depth(map).layer(*layer)
            }
        }
    }
}

/// Culls faces that look away. A mirror turns their winding over.
pub(crate) fn front_faces(view: &View) -> wgpu::PrimitiveState {
    let hidden =
        if view.kind == ViewKind::Reflection { wgpu::Face::Front } else { wgpu::Face::Back };
    wgpu::PrimitiveState { cull_mode: Some(hidden), ..Default::default() }
}
