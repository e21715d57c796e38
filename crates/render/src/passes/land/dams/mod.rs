//! Dams and flood walls of concrete or earth, and the mouths of culverts. Their mesh is made again only
//! while a dam is giving way.

mod culverts;
mod mesh;
mod shape;
#[cfg(test)]
mod tests;
mod walls;

use glam::Vec3;
use mesh::{Material, Vertex};

use crate::camera::View;
use crate::graph::{Bake, Bindings, Buffer, Graph};
use crate::passes::land::gbuffer::{Solid, Target, front_faces};
use crate::passes::land::terrain::Terrain;
use crate::passes::{Memo, Stage};
use crate::shot::Shot;
use crate::world::{DamGap, DamWall, Flow, Ground, Moment, Shared};

#[derive(PartialEq)]
pub(crate) struct Inputs {
    walls: Shared<Vec<DamWall>>,
    ground: Shared<Ground>,
    /// What breaches have done by now, the user's among them.
    gaps: Vec<DamGap>,
    /// If it has walls or culverts.
    flow: Option<Shared<Flow>>,
}

impl Inputs {
    /// None if the scene has none of these.
    pub(crate) fn of(Moment { world, time, .. }: &Moment, shot: &Shot) -> Option<Self> {
        let flow = world.flow.clone().filter(|it| !it.walls.is_empty() || !it.culverts.is_empty());
        let ground = world.ground.clone().filter(|_| !world.dams.is_empty() || flow.is_some())?;
        Some(Self {
            flow,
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

fn triangles(Inputs { walls, ground, gaps, flow }: &Inputs) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    walls.iter().for_each(|wall| shape::add(&mut vertices, wall, ground, gaps));
    if let Some(flow) = flow {
        flow.walls.iter().for_each(|wall| walls::add(&mut vertices, wall, ground));
        flow.culverts.iter().for_each(|culvert| culverts::add(&mut vertices, culvert, ground));
    }
    vertices
}

/// For an engine: each material's name and colour, and the position and normal of its triangles' corners.
pub(crate) fn by_material(inputs: Option<Inputs>) -> Vec<(&'static str, Vec3, Vec<[Vec3; 2]>)> {
    const MATERIALS: [(&str, Vec3, &[Material]); 5] = [
        (
            "concrete",
            Vec3::new(0.3, 0.285, 0.25),
            &[
                Material::Concrete,
                Material::Chute,
                Material::Broken,
                Material::Panel,
                Material::Coping,
            ],
        ),
        ("road", Vec3::new(0.13, 0.125, 0.12), &[Material::Road, Material::Metal, Material::Bore]),
        ("riprap", Vec3::new(0.2, 0.19, 0.17), &[Material::Riprap]),
        ("turf", Vec3::new(0.07, 0.11, 0.03), &[Material::Turf, Material::Bank]),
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
