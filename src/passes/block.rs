//! The cut sides of a terrain that has no surround: its rock, and its water in section.

use super::Stage;
use super::gbuffer::{Solid, Target};
use super::terrain::Terrain;
use super::water::Water;
use crate::camera::{View, ViewKind};
use crate::gpu::uniform::uniform;
use crate::graph::Graph;

uniform! {
    struct BlockUniform {
        base: f32,
        top: f32,
    }
}

pub(crate) struct Block<'a> {
    pub terrain: &'a Terrain,
    pub water: &'a Water,
}

impl Solid for Block<'_> {
    fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, target: &mut Target) {
        let Some([least, greatest]) = stage.world.cut_block() else { return };
        if view.kind == ViewKind::Main {
            let topology = wgpu::PrimitiveTopology::TriangleStrip;
            target
                .pass(graph, stage, view, "cut sides", ["terrain/block"; 2])
                .with(self.terrain)
                .with(self.water)
                .uniform("block", &BlockUniform { base: least.y, top: greatest.y })
                .primitive(wgpu::PrimitiveState { topology, ..view.front_faces() })
                .draw(0..4, 0..4);
        }
    }
}
