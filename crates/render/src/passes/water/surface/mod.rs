//! The surface of all water. The meshes of the ocean, lakes, floods and rivers go into one G-buffer,
//! and one pass for each mirror shades it.

mod bodies;
mod buoyancy;
mod gbuffer;
mod hulls;
mod inputs;
mod meshes;
mod mirror_images;
mod mirrors;
mod ocean;
mod shading;
mod spectrum;
#[cfg(test)]
mod tests;
mod wakes;
mod waves;

use bodies::{BodyLook, MOST_BODIES};
pub(crate) use buoyancy::Floater;
use glam::{Mat4, Vec3, Vec3Swizzles, Vec4};
pub(crate) use hulls::{Hulls, State as HullState};
use inputs::Inputs;
use meshes::{Meshes, Topology};
pub(crate) use mirror_images::MirrorImages;
use mirror_images::RecentMirrors;
use mirrors::Mirror;
pub(crate) use mirrors::MirrorSurface;
use spectrum::Spectrum;
pub use spectrum::beaufort_height;
use waves::SeaUniform;

use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, PassBuilder, Texture};
use crate::passes::land::terrain::Terrain;
use crate::passes::water::floodwater::{FloodReadback, Floodwater};
use crate::passes::water::rivers::{self, Rivers};
use crate::passes::{Amortised, Stage, binds};
use crate::world::Body;

/// Within this height of the waves, some of the lens may be under water.
const LENS_REACH_M: f32 = 0.7;
/// Crests begin to blow off at force 7.
const LEAST_SPINDRIFT_M_PER_S: f32 = 13.0;
const LEAST_SURF_M: f32 = 0.8;

#[derive(Default)]
pub(crate) struct State {
    meshes: meshes::State,
    rivers: rivers::State,
    mirrors: RecentMirrors,
    past_waves: Amortised,
}

/// The water of one frame: what `shaders/water/lib` reads.
pub(crate) struct Water<'a> {
    inputs: Inputs<'a>,
    pub terrain: &'a Terrain,
    pub floodwater: &'a Floodwater,
    pub(super) rivers: Option<Rivers>,
    bodies: Vec<BodyLook>,
    /// What the camera is in, or close over.
    nearby: Option<Body>,
    mirrors: Vec<Mirror>,
    /// Of the waves, if there are any.
    pub(crate) displacement: Option<Texture>,
    faces: Meshes,
    wireframe: Option<Meshes>,
    bindings: Bindings,
}
binds!(Water<'_>);

uniform! {
    struct WaterUniform {
        reflection_from_relative: Mat4,
        refraction_from_relative: Mat4,
        refraction_eye: Vec3,
        wake_clip_from_relative: Mat4,
        wake_eye: Vec3,
        wakes: bool,
        mirrored_from_below: bool,
        reflection: bool,
        refraction: bool,
        caustics: bool,
        mesh_spacing: f32,
        map_side: f32,
        nearby_body: i32,
        sea: SeaUniform,
        bodies: [BodyLook; MOST_BODIES],
    }
}

impl<'a> Water<'a> {
    /// Raises the waves, draws the wakes, and chooses the mirrors.
    pub(crate) fn prepare(
        graph: &mut Graph,
        stage: &Stage,
        inputs: Inputs<'a>,
        state: &mut State,
        terrain: &'a Terrain,
        floodwater: &'a Floodwater,
    ) -> Self {
        let flow = floodwater.readback.as_ref();
        let spectrum = Spectrum::of(&inputs.sea_state);
        let mut bodies = BodyLook::all(stage, &inputs, &spectrum, flow);
        let has_water = inputs.ocean.is_some() || inputs.lakes.len() + inputs.rivers.len() > 0;
        let eye = stage.main.eye;
        let is_cut_away = inputs.cut_at.is_some_and(|corner| eye.xz().abs().cmpgt(corner).any());
        let nearby = body_at_eye(&inputs, eye, flow).filter(|body| {
            let look = &bodies[body.number() as usize];
            eye.y < look.level + look.reach() + LENS_REACH_M && !is_cut_away
        });
        let may_dive = stage.shot.warming_up && (has_water || flow.is_some());
        let nearby = nearby.or(may_dive.then_some(Body::Ocean));
        let mirrors = mirrors::choose(stage, &inputs, &bodies, nearby, flow);
        for body in &mut bodies {
            body.mirror = mirrors::number_for(&mirrors, body.level);
        }
        let projector = wakes::projector(stage, &bodies[nearby.map_or(0, Body::number) as usize]);
        let patches = wakes::patches(stage, &inputs, &projector, &bodies);
        let [reflected, refracted] = state.mirrors.review(graph, stage, &mirrors);
        let settings = WaterUniform {
            reflection_from_relative: reflected.clip_from(eye),
            refraction_from_relative: refracted.clip_from(eye),
            refraction_eye: refracted.eye - eye,
            wake_clip_from_relative: projector.clip_from_relative,
            wake_eye: projector.eye,
            wakes: patches.is_some(),
            mirrored_from_below: mirrors.iter().any(|it| it.surface == MirrorSurface::FromBelow),
            reflection: stage.shot.effects.reflection,
            refraction: stage.shot.effects.refraction,
            caustics: stage.shot.effects.caustics,
            mesh_spacing: ocean::mesh_spacing(ocean::quads(stage, &bodies[0])),
            map_side: stage.quality.water.fft_side as f32,
            nearby_body: nearby.map_or(-1, |body| body.number() as i32),
            sea: SeaUniform::from(&spectrum),
            bodies: std::array::from_fn(|index| bodies.get(index).copied().unwrap_or_default()),
        };
        let mut bindings = Bindings::default();
        bindings
            .uniform(graph, "water", &settings)
            .constant("HAS_RIVERS", !inputs.rivers.is_empty())
            .constant("HAS_POLDERS", terrain.has_polders && inputs.ocean.is_some())
            .constant("ONLY_OCEAN", bodies.len() == 1)
            .constant("HAS_WATER", has_water);

        let is_rough = !spectrum.is_flat() && bodies.iter().any(|body| body.cascades != Vec4::ZERO);
        let waves = is_rough.then(|| {
            waves::simulate(
                graph,
                stage,
                inputs.sea_state.strongest_wind,
                &mut state.past_waves,
                &bindings,
            )
        });
        let wakes = patches.map(|patches| wakes::draw(graph, stage, &projector, &patches));
        bindings
            .read_or_blank("wave_displacement", waves.as_ref().map(|waves| &waves.displacement))
            .read_or_blank("wave_slopes", waves.as_ref().map(|waves| &waves.slopes))
            .read_or_blank("wakes", wakes.as_ref());

        let mut meshes = |topology| {
            Meshes::new(
                graph,
                stage,
                &inputs,
                &mut state.meshes,
                topology,
                &bodies,
                spectrum.tiles.x,
            )
        };
        let faces = meshes(Topology::Faces);
        let wireframe = stage.shot.effects.wireframe.then(|| meshes(Topology::Edges));
        let displacement = waves.map(|waves| waves.displacement);
        let buoy = (nearby == Some(Body::Ocean)).then(|| Floater::buoy(eye.xz(), Body::Ocean));
        let mut water = Self {
            terrain,
            floodwater,
            rivers: Rivers::prepare(graph, inputs.rivers, &mut state.rivers),
            inputs,
            bodies,
            nearby,
            mirrors,
            displacement,
            faces,
            wireframe,
            bindings,
        };
        let eye_lift = buoyancy::float(graph, stage, &water, buoy.as_slice(), "eye lift");
        water.bindings.read_or_blank("eye_lift", eye_lift.as_ref());
        water
    }

    /// `draw` is given each view that has to be drawn: how its water is seen, and its name.
    pub(crate) fn mirror_images(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        state: &mut State,
        draw: impl Fn(&mut Graph, MirrorSurface, &'static str, &View) -> Option<Texture>,
    ) -> Vec<MirrorImages> {
        state.mirrors.images(graph, stage, &self.mirrors, draw)
    }

    /// How far the ocean's surface can stray from its level.
    pub(crate) fn sea_reach(&self) -> f32 {
        self.bodies[0].reach()
    }

    /// The buoyancy pose of each floater, a texel each, row by row: how far it is lifted, and its slope along x and z.
    pub(crate) fn float(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        floaters: &[Floater],
    ) -> Option<Texture> {
        buoyancy::float(graph, stage, self, floaters, "buoyancy")
    }

    /// Whether the sea is high enough to throw spray on a shore.
    pub(super) fn has_surf(&self) -> bool {
        let height = self.bodies[0].wave_height.max(self.bodies[0].pattern_height);
        self.has_sea_waves() && self.terrain.cover.is_some() && height > LEAST_SURF_M
    }

    /// Whether the wind is ever strong enough to blow crests off.
    pub(super) fn has_spindrift(&self) -> bool {
        self.has_sea_waves() && self.inputs.sea_state.strongest_wind > LEAST_SPINDRIFT_M_PER_S
    }

    pub(super) fn has_moving_props(&self) -> bool {
        self.inputs.poses.iter().any(|pose| pose.speed > 0.0)
    }

    /// Whether a body is drawn as a cartoon, by its number.
    pub(super) fn is_toon(&self, body: u32) -> bool {
        self.bodies[body as usize].toon
    }

    /// Whether any ground can be under water, or wet by it.
    pub(crate) fn meets_ground(&self) -> bool {
        self.inputs.shores.is_some() || self.inputs.has_flow
    }

    fn has_sea_waves(&self) -> bool {
        self.displacement.is_some() && self.bodies[0].wave_height > 0.0
    }

    /// Declares a pass that can read the water, the flood and the terrain.
    fn pass<'graph, 'runtime>(
        &self,
        graph: &'graph mut Graph<'runtime>,
        stage: &Stage,
        view: &View,
        name: &'static str,
        shader: &'static str,
    ) -> PassBuilder<'graph, 'runtime> {
        self.offer(stage.pass(graph, view, name, shader))
    }

    fn offer<'graph, 'runtime>(
        &self,
        pass: PassBuilder<'graph, 'runtime>,
    ) -> PassBuilder<'graph, 'runtime> {
        pass.with(self).with(self.floodwater).with(self.terrain)
    }
}

/// The water that the camera is in or over.
fn body_at_eye(inputs: &Inputs, eye: Vec3, flow: Option<&FloodReadback>) -> Option<Body> {
    let still = (inputs.water_at)(eye.xz()).map(|(body, _)| body);
    match flow.and_then(|flow| flow.eye) {
        Some(probe) if still != Some(Body::Ocean) => {
            (probe.depth > 0.0).then_some(Body::Floodwater)
        }
        _ => still,
    }
}
