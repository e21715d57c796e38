//! The water's geometry: the ocean's tiles and the lakes' meshes.

use glam::Vec3;

use super::{Water, ocean};
use crate::graph::{Draw, Graph, PassBuilder, Texture, TextureShape};
use crate::passes::surfaces::Surfaces;
use crate::passes::{PACKED, Stage, grid};
use crate::world::{Body, Lake};

/// Squares along the side of an ocean tile.
pub(super) fn quads(stage: &Stage) -> u32 {
    stage.shot.quality.pick([4, 6, 16, 24])
}

pub(super) fn bounds(lake: &Lake) -> [Vec3; 2] {
    lake.drawn.bounds.map(|corner| Vec3::new(corner.x, lake.level as f32, corner.y))
}

impl Water {
    /// The nearest water at each pixel of the main view, as `water/lib/sheet.wgsl` packs it.
    pub(crate) fn draw_sheets(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        land: &mut Surfaces,
    ) -> Option<Texture> {
        let mut sheets =
            graph.texture("water surfaces", TextureShape::flat(stage.main.size, PACKED));
        let Surfaces { packed, depth } = land;
        let packed = graph.is_written(packed).then_some(&*packed);
        self.draw_meshes(graph, stage, false, |pass| {
            pass.read_or_blank("surfaces", packed).target(&mut sheets).depth(depth)
        });
        graph.is_written(&sheets).then_some(sheets)
    }

    pub(crate) fn draw_wireframe(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        depth: &Texture,
        light: &mut Texture,
    ) {
        if stage.shot.effects.wireframe {
            let lines = wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::LineList,
                ..Default::default()
            };
            self.draw_meshes(graph, stage, true, |pass| {
                pass.primitive(lines).over(light).depth_test(depth)
            });
        }
    }

    fn draw_meshes(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        wires: bool,
        mut attach: impl for<'graph, 'runtime> FnMut(
            PassBuilder<'graph, 'runtime>,
        ) -> PassBuilder<'graph, 'runtime>,
    ) {
        let (view, lakes) = (&stage.main, &stage.world.lakes);
        let ([name, lake_shader, ocean_shader], [lake_indices, tile_indices], per_triangle) =
            match wires {
                true => (
                    ["wireframe", "water/sheets::lake_wires", "water/sheets::ocean_wires"],
                    ["lake edges", "tile edges"],
                    6,
                ),
                false => (
                    ["water meshes", "water/sheets::lake", "water/sheets::ocean"],
                    ["lake triangles", "tile triangles"],
                    3,
                ),
            };
        let upload = |graph: &mut Graph, triangles: Vec<u32>| {
            graph.upload_buffer(name, &if wires { grid::edges(&triangles) } else { triangles })
        };

        if !lakes.is_empty() {
            let vertices = graph.baked("lake vertices", lakes.id, |graph| {
                graph.upload_buffer(
                    "lake vertices",
                    &Vec::from_iter(
                        lakes.iter().flat_map(|lake| lake.drawn.vertices.iter().copied()),
                    ),
                )
            });
            let indices =
                graph.baked(lake_indices, lakes.id, |graph| upload(graph, merged_triangles(lakes)));
            let mut end = 0;
            let draws = lakes.iter().enumerate().filter_map(|(index, lake)| {
                let (start, body) = (end, Body::Lake(index).number());
                end += lake.drawn.indices.len() as u32 / 3 * per_triangle;
                view.sees(bounds(lake))
                    .then_some(Draw { elements: start..end, instances: body..body + 1 })
            });
            attach(stage.pass(graph, view, name, lake_shader))
                .vertices(&vertices)
                .indices(&indices)
                .draw_all(draws.collect());
        }
        if stage.keys.ocean.is_some() {
            let quads = quads(stage);
            let sea = &self.bodies[0];
            // As `displacement_at` in `water/lib/shape.wgsl` has it.
            let flat_spacing = (self.largest_tile / 10.0).max(sea.swell_scale * 0.3);
            let tiles = ocean::tiles(view, sea.level, sea.reach(), flat_spacing, quads);
            let indices =
                graph.baked(tile_indices, quads, |graph| upload(graph, grid::triangles(quads)));
            let has_polders = stage.world.shores.as_ref().is_some_and(|shores| {
                *graph.memo("polders", shores.id, || {
                    shores.texels.iter().any(|texel| f32::from(texel[3]) < 0.5)
                })
            });
            attach(stage.pass(graph, view, name, ocean_shader))
                .constant("QUADS", quads)
                .constant("HAS_POLDERS", has_polders)
                .indices(&indices)
                .instances(&tiles)
                .draw(0..quads * quads * 2 * per_triangle, 0..tiles.len() as u32);
        }
    }
}

fn merged_triangles(lakes: &[Lake]) -> Vec<u32> {
    let (mut triangles, mut base) = (Vec::new(), 0);
    for lake in lakes {
        triangles.extend(lake.drawn.indices.iter().map(|index| base + index));
        base += lake.drawn.vertices.len() as u32;
    }
    triangles
}
