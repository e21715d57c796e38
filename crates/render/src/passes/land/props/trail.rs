//! How far each prop has moved since the last frame, for the motion vectors.

use super::{Instance, Placed, Props};
use crate::graph::{Bindings, Draw, Graph, Persistent, Texture, TextureShape};
use crate::passes::{Stage, lasting};

/// Where the props were.
#[derive(Default)]
pub(crate) struct Trail {
    instances: Vec<Instance>,
    buoyancy: Option<Persistent<Texture>>,
}

impl Props {
    /// The pixels from each point of a moving prop to where it was, as `props.wgsl` packs them. None if no prop can move.
    pub(crate) fn draw_motion(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        (trail, reprojection): (&mut Trail, &Bindings),
        depth: Option<&Texture>,
    ) -> Option<Texture> {
        let before = std::mem::replace(
            &mut trail.instances,
            self.placed.iter().map(|it| it.instance).collect(),
        );
        let (view, depth) = (&stage.main, depth.filter(|_| self.has_movers)?);

        let has_moved = |(now, before): &(&Placed, &Instance)| {
            now.instance.floater >= 0 || now.instance != **before
        };
        let moved = self
            .placed
            .iter()
            .zip(&before)
            .filter(has_moved)
            .filter(|(now, _)| view.sees(now.bounds));
        let moved = moved.filter_map(|(now, before)| {
            Some((self.level_of(stage, view, now)?.opaque(), [now.instance, *before]))
        });
        let (levels, pairs): (Vec<_>, Vec<_>) = moved.unzip();
        let draws = (0..)
            .zip(levels)
            .map(|(index, elements)| Draw { elements, instances: index..index + 1 });

        let mut last_buoyancy = self
            .buoyancy
            .as_ref()
            .map(|it| lasting(graph, &mut trail.buoyancy, "last buoyancy", it.shape));
        let shape = TextureShape::flat(view.size, wgpu::TextureFormat::R32Uint);
        let mut motion = graph.texture("prop motion", shape);
        (stage.pass(graph, view, "motion vectors", "props::motion").with(&self.bindings))
            .with(reprojection)
            .read_or_blank("last_buoyancy", last_buoyancy.as_ref())
            .vertices(&self.vertices)
            .indices(&self.indices)
            .instances(&pairs)
            .target(&mut motion)
            .depth_test(depth)
            .draw_all(draws.collect());
        if let Some((buoyancy, last)) = self.buoyancy.as_ref().zip(last_buoyancy.as_mut()) {
            graph.copy("motion vectors", buoyancy, last);
        }
        Some(motion)
    }
}
