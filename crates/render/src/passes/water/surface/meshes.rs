//! The water's geometry: the ocean's tiles and the lakes' meshes.

use glam::Vec3;
use wgpu::Face;

use super::Inputs;
use super::bodies::BodyLook;
use super::ocean::{self, Tile};
use crate::graph::{Bake, Bindings, Buffer, Draw, Graph, PassBuilder};
use crate::passes::Stage;
use crate::passes::land::grid;
use crate::world::{Body, Lake, Shared, WaterMesh};

/// The mesh of each.
type Lakes = Vec<Shared<WaterMesh>>;

#[derive(Default)]
pub(super) struct State {
    lake_vertices: Bake<Lakes, Buffer>,
    faces: IndexState,
    edges: IndexState,
}

#[derive(Default)]
struct IndexState {
    lakes: Bake<(Lakes, Topology), Buffer>,
    /// By the squares along a tile's side.
    tile: Bake<(u32, Topology), Buffer>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topology {
    Faces,
    Edges,
}

/// What the camera sees of the water, as triangles or as lines.
pub(super) struct Meshes {
    topology: Topology,
    /// Vertices and indices.
    lakes: Option<(Buffer, Buffer)>,
    tile_indices: Option<Buffer>,
    tiles: Vec<Tile>,
    quads: u32,
    /// Whether the camera may be under the waves.
    may_dive: bool,
    /// Of each lake.
    levels: Vec<f32>,
}

pub(super) fn bounds(lake: &Lake, level: f32) -> [Vec3; 2] {
    lake.drawn.bounds.map(|corner| Vec3::new(corner.x, level, corner.y))
}

impl Topology {
    fn upload(self, graph: &mut Graph, triangles: Vec<u32>) -> Buffer {
        let indices = if self == Self::Edges { grid::edges(&triangles) } else { triangles };
        graph.upload_buffer("water indices", &indices)
    }
}

impl Meshes {
    /// `largest_tile` is the metres across the longest waves' tile.
    pub(super) fn new(
        graph: &mut Graph,
        stage: &Stage,
        inputs: &Inputs,
        state: &mut State,
        topology: Topology,
        bodies: &[BodyLook],
        largest_tile: f32,
    ) -> Self {
        let sea = &bodies[0];
        let levels = bodies[1..=inputs.lakes.len()].iter().map(|it| it.level).collect();
        let lakes = Lakes::from_iter(inputs.lakes.iter().map(|lake| lake.drawn.clone()));
        let lakes = Some(lakes).filter(|lakes| lakes.iter().any(|mesh| !mesh.indices.is_empty()));
        let vertices = state.lake_vertices.get_if(graph, lakes.clone(), |graph, lakes| {
            let all = lakes.iter().flat_map(|mesh| mesh.vertices.iter().copied());
            graph.upload_buffer("lake vertices", &Vec::from_iter(all))
        });
        let indices = if topology == Topology::Edges { &mut state.edges } else { &mut state.faces };
        let lake_indices = indices.lakes.get_if(
            graph,
            lakes.map(|lakes| (lakes, topology)),
            |graph, (lakes, topology)| topology.upload(graph, merged_triangles(lakes)),
        );

        let quads = inputs.ocean.map(|_| ocean::quads(stage, sea));
        let tile_indices = indices.tile.get_if(
            graph,
            quads.map(|quads| (quads, topology)),
            |graph, (quads, topology)| topology.upload(graph, grid::triangles(*quads)),
        );
        // As `displacement_at` in `water/lib/shape.wgsl` has it.
        let flat_spacing = (largest_tile / 10.0).max(sea.swell_scale * 0.3);
        let tiles = quads.map_or(Vec::new(), |quads| {
            ocean::tiles(&stage.main, sea.level, sea.reach(), flat_spacing, quads)
        });
        Self {
            topology,
            lakes: vertices.zip(lake_indices),
            tile_indices,
            tiles,
            quads: quads.unwrap_or(0),
            may_dive: stage.shot.warming_up
                || stage.main.eye.y < sea.level + sea.reach() + super::LENS_REACH_M,
            levels,
        }
    }

    /// `attach` gives each pass its inputs and targets.
    pub(super) fn draw(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        lakes: &[Lake],
        mut attach: impl for<'graph, 'runtime> FnMut(
            PassBuilder<'graph, 'runtime>,
        ) -> PassBuilder<'graph, 'runtime>,
    ) {
        let view = &stage.main;
        let (name, lake_shader, ocean_shader, per_triangle) = match self.topology {
            Topology::Edges => {
                ("wireframe", "water/meshes::lake_wires", "water/meshes::ocean_wires", 6)
            }
            Topology::Faces => ("water meshes", "water/meshes::lake", "water/meshes::ocean", 3),
        };
        if let Some((vertices, indices)) = &self.lakes {
            let mut end = 0;
            let draws = lakes.iter().enumerate().filter_map(|(index, lake)| {
                let (start, body) = (end, Body::Lake(index).number());
                end += lake.drawn.indices.len() as u32 / 3 * per_triangle;
                (lake.cells > 0 && view.sees(bounds(lake, self.levels[index])))
                    .then_some(Draw { elements: start..end, instances: body..body + 1 })
            });
            attach(stage.pass(graph, view, name, lake_shader))
                .vertices(vertices)
                .indices(indices)
                .draw_all(draws.collect());
        }
        if let Some(indices) = &self.tile_indices {
            let quads = self.quads;
            // The undersides are drawn apart, since the eye is seldom where it could see one.
            let sides = [Some(Face::Back), self.may_dive.then_some(Face::Front)];
            let is_wireframe = self.topology == Topology::Edges;
            for hidden in sides.into_iter().take(if is_wireframe { 1 } else { 2 }).flatten() {
                attach(stage.pass(graph, view, name, ocean_shader))
                    .cull(hidden)
                    .with(Bindings::default().constant("UNDERSIDES", hidden == Face::Front))
                    .constant("QUADS", quads)
                    .indices(indices)
                    .instances(&self.tiles)
                    .draw(0..quads * quads * 2 * per_triangle, 0..self.tiles.len() as u32);
            }
        }
    }
}

fn merged_triangles(meshes: &[Shared<WaterMesh>]) -> Vec<u32> {
    let (mut triangles, mut base) = (Vec::new(), 0);
    for mesh in meshes {
        triangles.extend(mesh.indices.iter().map(|index| base + index));
        base += mesh.vertices.len() as u32;
    }
    triangles
}
