//! The cut sides of a terrain that has no surround: its rock, and its water in section.

use crate::camera::{View, ViewKind};
use crate::gpu::uniform::uniform;
use crate::graph::Graph;
use crate::passes::Stage;
use crate::passes::land::gbuffer::{Solid, Target, front_faces};
use crate::passes::land::terrain::Terrain;
use crate::passes::water::surface::Water;

uniform! {
    struct BlockUniform {
        base: f32,
        top: f32,
    }
}

pub(crate) struct Block<'a> {
    /// Its least and greatest corner, if the terrain is one.
    pub bounds: Option<[glam::Vec3; 2]>,
    pub terrain: &'a Terrain,
    pub water: &'a Water<'a>,
}

impl Solid for Block<'_> {
    fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, target: &mut Target) {
        let Some([least, greatest]) = self.bounds else { return };
        if view.kind == ViewKind::Main {
            let topology = wgpu::PrimitiveTopology::TriangleStrip;
            target
                .pass(graph, stage, view, "cut sides", ["terrain/block"; 2])
                .with(self.terrain)
                .with(self.water)
                .uniform("block", &BlockUniform { base: least.y, top: greatest.y })
                .primitive(wgpu::PrimitiveState { topology, ..front_faces(view) })
                .draw(0..4, 0..4);
        }
    }
}
