//! Dams of concrete or earth. Their mesh is made again only while one is giving way.

mod mesh;
mod shape;
#[cfg(test)]
mod tests;

use glam::Vec3;
use mesh::{Material, Vertex};

use crate::camera::View;
use crate::graph::{Bake, Bindings, Buffer, Graph};
use crate::passes::land::gbuffer::{Solid, Target, front_faces};
use crate::passes::land::terrain::Terrain;
use crate::passes::{Memo, Stage};
use crate::shot::Shot;
use crate::world::{DamGap, DamWall, Ground, Moment, Shared};

#[derive(PartialEq)]
pub(crate) struct Inputs {
    walls: Shared<Vec<DamWall>>,
    ground: Shared<Ground>,
    /// What breaches have done by now, the user's among them.
    gaps: Vec<DamGap>,
}

impl Inputs {
    /// None if the scene has no dam.
    pub(crate) fn of(Moment { world, time, .. }: &Moment, shot: &Shot) -> Option<Self> {
        let ground = world.ground.clone().filter(|_| !world.dams.is_empty())?;
        Some(Self {
            walls: world.dams.clone(),
            ground,
            gaps: world.dam_gaps(*time, &shot.flow_events),
        })
    }
}

#[derive(Default)]
pub(crate) struct State {
    mesh: Memo<Inputs, Vec<Vertex>>,
    vertices: Bake<Shared<Vec<Vertex>>, Buffer>,
}

/// The scene's dams as they stand in this frame.
pub(crate) struct Dams {
    /// With their count.
    vertices: Option<(Buffer, u32)>,
    bindings: Bindings,
}

impl Dams {
    pub(crate) fn build(
        graph: &mut Graph,
        inputs: Option<Inputs>,
        state: &mut State,
        terrain: &Terrain,
    ) -> Self {
        let mesh = inputs.map(|inputs| state.mesh.get(inputs, triangles));
        let vertices = state
            .vertices
            .get_if(graph, mesh.clone(), |graph, mesh| graph.upload_buffer("dam vertices", mesh));
        let mut bindings = Bindings::default();
        bindings.with(terrain);
        Self { vertices: vertices.zip(mesh.map(|mesh| mesh.len() as u32)), bindings }
    }
}

fn triangles(Inputs { walls, ground, gaps }: &Inputs) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    walls.iter().for_each(|wall| shape::add(&mut vertices, wall, ground, gaps));
    vertices
}

/// For an engine: each material's name and colour, and the position and normal of its triangles' corners.
pub(crate) fn by_material(inputs: Option<Inputs>) -> Vec<(&'static str, Vec3, Vec<[Vec3; 2]>)> {
    const MATERIALS: [(&str, Vec3, &[Material]); 5] = [
        (
            "concrete",
            Vec3::new(0.3, 0.285, 0.25),
            &[Material::Concrete, Material::Chute, Material::Broken],
        ),
        ("road", Vec3::new(0.13, 0.125, 0.12), &[Material::Road, Material::Metal]),
        ("riprap", Vec3::new(0.2, 0.19, 0.17), &[Material::Riprap]),
        ("turf", Vec3::new(0.07, 0.11, 0.03), &[Material::Turf]),
        ("soil", Vec3::new(0.17, 0.115, 0.065), &[Material::Soil]),
    ];
    let vertices = inputs.as_ref().map_or(Vec::new(), triangles);
    let of = |materials: &[Material]| {
        let own = vertices
            .iter()
            .filter(|vertex| materials.iter().any(|&material| material as u32 == vertex.material));
        own.map(|vertex| [vertex.position, vertex.normal]).collect()
    };
    MATERIALS.map(|(name, color, materials)| (name, color, of(materials))).into()
}

impl Solid for Dams {
    fn draw(&self, graph: &mut Graph, stage: &Stage, view: &View, target: &mut Target) {
        if let Some((vertices, count)) = &self.vertices {
            target
                .pass(graph, stage, view, "dams", ["dams", "dams::depth"])
                .with(&self.bindings)
                .primitive(front_faces(view))
                .vertices(vertices)
                .draw(0..*count, 0..1);
        }
    }
}
