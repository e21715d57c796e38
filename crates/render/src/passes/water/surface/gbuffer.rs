//! Draws the water's meshes: into its G-buffer, or as a wireframe.

use super::{Hulls, Water};
use crate::camera::{View, ViewKind};
use crate::graph::{Bindings, Graph, Texture, TextureShape};
use crate::passes::land::gbuffer::GBuffer;
use crate::passes::water::rivers;
use crate::passes::{PACKED, Stage};

impl Water<'_> {
    /// The nearest water at each pixel of a view, as `water/lib/gbuffer.wgsl` packs it. Its depth
    /// joins the land's. Of all water, a mirror shows only rivers.
    pub(crate) fn draw_gbuffer(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        hulls: &Hulls,
        land: &mut GBuffer,
    ) -> Option<Texture> {
        let mut gbuffer = graph.texture("water surfaces", TextureShape::flat(view.size, PACKED));
        let GBuffer { packed, depth } = land;
        let mut inputs = Bindings::default();
        inputs.with(hulls).read_or_blank("gbuffer", graph.is_written(packed).then_some(&*packed));
        let is_main = view.kind == ViewKind::Main;
        if is_main {
            self.faces.draw(graph, stage, self.inputs.lakes, |pass| {
                self.offer(pass).with(&inputs).target(&mut gbuffer).depth(depth)
            });
        }
        if let Some(surface) = self.floodwater.surface.as_ref().filter(|_| is_main) {
            let pass = self.pass(graph, stage, view, "floodwater", "floodwater/mesh");
            surface.draw_faces(pass.with(&inputs).target(&mut gbuffer).depth(depth));
        }
        if let Some(rivers) = self.rivers.as_ref().filter(|_| view.kind != ViewKind::Refraction) {
            let draws = rivers.ribbons(view);
            if is_main || !draws.is_empty() {
                (self.pass(graph, stage, view, "rivers", "rivers/mesh::surface"))
                    .with(&inputs)
                    .with(rivers)
                    .primitive(rivers::topology())
                    .target(&mut gbuffer)
                    .depth(depth)
                    .draw_all(draws);
            }
        }
        graph.is_written(&gbuffer).then_some(gbuffer)
    }

    /// The rivers' currents on the water in `gbuffer`, as `rivers/lib/current_map.wgsl` packs them.
    pub(super) fn draw_currents(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        gbuffer: &Texture,
    ) -> Option<Texture> {
        let rivers = self.rivers.as_ref()?;
        let draws = rivers.ribbons(view);
        // With no river in view the map is blank, but its pipeline is kept ready.
        let size = if draws.is_empty() { glam::UVec2::ONE } else { view.size };
        let shape = TextureShape::flat(size, wgpu::TextureFormat::Rg32Uint);
        let mut currents = graph.texture("river currents", shape);
        (self.pass(graph, stage, view, "river currents", "rivers/mesh::current").with(rivers))
            .read("water_gbuffer", gbuffer)
            .primitive(rivers::topology())
            .target(&mut currents)
            .draw_all(draws);
        Some(currents)
    }

    pub(crate) fn draw_wireframe(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        depth: &Texture,
        light: &mut Texture,
    ) {
        let Some(wireframe) = &self.wireframe else { return };
        let topology = wgpu::PrimitiveTopology::LineList;
        let lines = wgpu::PrimitiveState { topology, ..Default::default() };
        wireframe.draw(graph, stage, self.inputs.lakes, |pass| {
            self.offer(pass).primitive(lines).over(light).depth_test(depth)
        });
        if let Some(surface) = &self.floodwater.surface {
            let pass = self.pass(graph, stage, &stage.main, "wireframe", "floodwater/mesh::wires");
            surface.draw_edges(pass.primitive(lines).over(light).depth_test(depth));
        }
    }
}
