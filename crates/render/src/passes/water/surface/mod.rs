//! The ocean and the lakes. Their meshes go into a G-buffer of their own, and one pass for each
//! mirrored level shades it from that level's reflection and refraction.

mod bodies;
mod buoyancy;
mod hulls;
mod meshes;
mod mirror_images;
mod mirrors;
mod ocean;
mod spectrum;
mod spray;
#[cfg(test)]
mod tests;
mod wakes;
mod waves;

use bodies::{BodyLook, MOST_BODIES, NO_LEVEL};
pub(crate) use buoyancy::Floater;
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
pub(crate) use hulls::{Hulls, State as HullState};
use meshes::{Meshes, Topology};
pub(crate) use mirror_images::MirrorImages;
use mirror_images::RecentMirrors;
use mirrors::Mirror;
use spectrum::Spectrum;
pub use spectrum::beaufort_height;
use waves::SeaUniform;

use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Texture, TextureShape};
use crate::passes::land::gbuffer::GBuffer;
use crate::passes::land::terrain::Terrain;
use crate::passes::lighting::illumination::Lighting;
use crate::passes::water::floodwater::{Floodwater, Soundings};
use crate::passes::{DEPTH, HALF, PACKED, Recent, Stage, binds};
use crate::world::Body;

/// Within this height of the waves, some of the lens may be under water.
const LENS_REACH_M: f32 = 0.7;

#[derive(Default)]
pub(crate) struct State {
    meshes: meshes::State,
    mirrors: RecentMirrors,
    past_waves: Recent,
}

/// The water of one frame: what `shaders/water/lib` reads, with the terrain that it lies on.
pub(crate) struct Water {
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
binds!(Water);

uniform! {
    struct WaterUniform {
        reflection_from_relative: Mat4,
        refraction_from_relative: Mat4,
        refraction_eye: Vec3,
        wake_clip_from_relative: Mat4,
        wake_eye: Vec3,
        wakes: bool,
        mirrored_levels: Vec2,
        mirrored_from_below: bool,
        reflection: bool,
        refraction: bool,
        caustics: bool,
        mesh_spacing: f32,
        nearby_body: i32,
        sea: SeaUniform,
        bodies: [BodyLook; MOST_BODIES],
    }
}

/// The classes of pixel in `water/surface.wgsl`.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    FirstLevel,
    SecondLevel,
    FromBelow,
    Toon,
}

impl Class {
    fn shader(self) -> &'static str {
        match self {
            Self::FirstLevel | Self::SecondLevel => "water/surface::above",
            Self::FromBelow => "water/surface::below",
            Self::Toon => "water/surface::toon",
        }
    }
}

impl Water {
    /// Raises the waves, draws the wakes, and chooses the mirrors.
    pub(crate) fn prepare(
        graph: &mut Graph,
        stage: &Stage,
        state: &mut State,
        terrain: &Terrain,
        floodwater: &Floodwater,
    ) -> Self {
        let flow = floodwater.soundings.as_ref();
        let spectrum = Spectrum::of(stage);
        let bodies = BodyLook::all(stage, &spectrum, flow);
        let has_water =
            stage.keys.ocean.is_some() || stage.world.lakes.len() + stage.world.rivers.len() > 0;
        let eye = stage.main.eye;
        let nearby = body_at_eye(stage, flow).filter(|body| {
            let look = &bodies[body.number() as usize];
            eye.y < look.level + look.reach() + LENS_REACH_M && !stage.world.is_cut_away(eye.xz())
        });
        let may_dive = stage.shot.warming_up && (has_water || flow.is_some());
        let nearby = nearby.or(may_dive.then_some(Body::Ocean));
        let mirrors = mirrors::choose(stage, &bodies, nearby, flow);
        let projector = wakes::projector(stage, &bodies[nearby.map_or(0, Body::number) as usize]);
        let patches = wakes::patches(stage, &projector, &bodies);
        let level = |index: usize| mirrors.get(index).map_or(NO_LEVEL, |mirror| mirror.level);
        let [reflected, refracted] = state.mirrors.review(graph, stage, &mirrors);
        let settings = WaterUniform {
            reflection_from_relative: reflected.clip_from(eye),
            refraction_from_relative: refracted.clip_from(eye),
            refraction_eye: refracted.eye - eye,
            wake_clip_from_relative: projector.clip_from_relative,
            wake_eye: projector.eye,
            wakes: patches.is_some(),
            mirrored_levels: Vec2::new(level(0), level(1)),
            mirrored_from_below: mirrors.iter().any(|mirror| mirror.from_below),
            reflection: stage.shot.effects.reflection,
            refraction: stage.shot.effects.refraction,
            caustics: stage.shot.effects.caustics,
            mesh_spacing: ocean::mesh_spacing(ocean::quads(stage, &bodies[0])),
            nearby_body: nearby.map_or(-1, |body| body.number() as i32),
            sea: SeaUniform::from(&spectrum),
            bodies: std::array::from_fn(|index| bodies.get(index).copied().unwrap_or_default()),
        };
        let mut bindings = Bindings::default();
        bindings
            .with(terrain)
            .with(floodwater)
            .uniform(graph, "water", &settings)
            .constant("HAS_RIVERS", !stage.world.rivers.is_empty())
            .constant("HAS_WATER", has_water);

        let is_rough = !spectrum.is_flat() && bodies.iter().any(|body| body.cascades != Vec4::ZERO);
        let waves =
            is_rough.then(|| waves::simulate(graph, stage, &mut state.past_waves, &bindings));
        let wakes = patches.map(|patches| wakes::draw(graph, stage, &projector, &patches));
        bindings
            .read_or_blank("wave_displacement", waves.as_ref().map(|waves| &waves.displacement))
            .read_or_blank("wave_slopes", waves.as_ref().map(|waves| &waves.slopes))
            .read_or_blank("wakes", wakes.as_ref());

        let mut meshes = |topology| {
            Meshes::new(graph, stage, &mut state.meshes, topology, &bodies, spectrum.tiles.x)
        };
        let faces = meshes(Topology::Faces);
        let wireframe = stage.shot.effects.wireframe.then(|| meshes(Topology::Edges));
        let displacement = waves.map(|waves| waves.displacement);
        let buoy = (nearby == Some(Body::Ocean)).then(|| Floater::buoy(eye.xz(), Body::Ocean));
        let eye_lift = buoyancy::float(graph, stage, &bindings, buoy.as_slice(), "eye lift");
        bindings.read_or_blank("eye_lift", eye_lift.as_ref());
        Self { bodies, nearby, mirrors, displacement, faces, wireframe, bindings }
    }

    /// `draw` is given each view that has to be drawn: whether it is from below, and its name.
    pub(crate) fn mirror_images(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        state: &mut State,
        draw: impl Fn(&mut Graph, bool, &'static str, &View) -> Option<Texture>,
    ) -> Vec<MirrorImages> {
        state.mirrors.images(graph, stage, &self.mirrors, draw)
    }

    /// How far the ocean's surface can stray from its level.
    pub(crate) fn sea_reach(&self) -> f32 {
        self.bodies[0].reach()
    }

    /// A texel for each floater, row by row: how far it is lifted, and its slope along x and z.
    pub(crate) fn float(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        floaters: &[Floater],
    ) -> Option<Texture> {
        buoyancy::float(graph, stage, &self.bindings, floaters, "buoyancy")
    }

    /// The nearest water at each pixel of the main view, as `water/lib/gbuffer.wgsl` packs it. Its
    /// depth joins the land's.
    pub(crate) fn draw_gbuffer(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        floodwater: &Floodwater,
        hulls: &Hulls,
        land: &mut GBuffer,
    ) -> Option<Texture> {
        let mut gbuffer =
            graph.texture("water surfaces", TextureShape::flat(stage.main.size, PACKED));
        let GBuffer { packed, depth } = land;
        let packed = graph.is_written(packed).then_some(&*packed);
        self.faces.draw(graph, stage, |pass| {
            (pass.with(self).with(hulls))
                .read_or_blank("gbuffer", packed)
                .target(&mut gbuffer)
                .depth(depth)
        });
        if let Some(surface) = &floodwater.surface {
            let pass = stage.pass(graph, &stage.main, "floodwater", "floodwater/mesh").with(self);
            surface.draw_faces(
                pass.read_or_blank("gbuffer", packed).target(&mut gbuffer).depth(depth),
            );
        }
        graph.is_written(&gbuffer).then_some(gbuffer)
    }

    pub(crate) fn draw_wireframe(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        floodwater: &Floodwater,
        depth: &Texture,
        light: &mut Texture,
    ) {
        let Some(wireframe) = &self.wireframe else { return };
        let topology = wgpu::PrimitiveTopology::LineList;
        let lines = wgpu::PrimitiveState { topology, ..Default::default() };
        wireframe.draw(graph, stage, |pass| {
            pass.with(self).primitive(lines).over(light).depth_test(depth)
        });
        if let Some(surface) = &floodwater.surface {
            let pass = stage.pass(graph, &stage.main, "wireframe", "floodwater/mesh::wires");
            surface.draw_edges(pass.with(self).primitive(lines).over(light).depth_test(depth));
        }
    }

    /// Lays the water over the lit land. `images` are those of `self.mirrors`.
    pub(crate) fn shade(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        lighting: &Lighting,
        gbuffer: &Texture,
        land: Option<&Texture>,
        images: &[MirrorImages],
    ) -> Texture {
        let mut lit = graph.texture("lit water", TextureShape::flat(stage.main.size, HALF));
        let mut classes =
            graph.texture("water classes", TextureShape::flat(stage.main.size, DEPTH));
        stage
            .pass(graph, &stage.main, "water", "water/surface::classify")
            .with(self)
            .read("water_gbuffer", gbuffer)
            .read_or_blank("land", land)
            .target(&mut lit)
            .depth(&mut classes)
            .draw_fullscreen();

        let has =
            |toon: bool| self.bodies.iter().any(|body| body.level != NO_LEVEL && body.toon == toon);
        let passes = [
            (Class::FirstLevel, has(false), images.first()),
            (Class::SecondLevel, images.len() > 1, images.get(1)),
            (Class::FromBelow, has(false), images.first()),
            (Class::Toon, has(true), None),
        ];
        for (class, _, images) in passes.into_iter().filter(|pass| pass.1) {
            // Above the waves there is nothing to see from below, but its pipeline is kept ready.
            let is_seen = class != Class::FromBelow || self.is_below_any(stage);
            stage
                .pass(graph, &stage.main, "water", class.shader())
                .with(lighting)
                .with(self)
                .read("water_gbuffer", gbuffer)
                .read_or_blank("land", land)
                .read_or_blank("reflection", images.and_then(|it| it.reflection.as_ref()))
                .read_or_blank("refraction", images.and_then(|it| it.refraction.as_ref()))
                .target(&mut lit)
                .draw_class(&classes, is_seen.then_some(class as u32));
        }
        lit
    }

    fn is_below_any(&self, stage: &Stage) -> bool {
        self.bodies.iter().any(|body| stage.main.eye.y < body.level + body.reach())
    }

    /// Fills the part of the picture that is under water with it. `lit` is `light` without its air.
    pub(crate) fn submerge(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        lighting: &Lighting,
        gbuffer: Option<&Texture>,
        lit: Option<&Texture>,
        light: &mut Texture,
    ) {
        if self.nearby.is_none() {
            return;
        }
        let mut inputs = Bindings::default();
        inputs
            .with(lighting)
            .with(self)
            .read_or_blank("water_gbuffer", gbuffer)
            .read_or_blank("lit", lit);
        let pass = stage.pass(graph, &stage.main, "under water", "water/underwater").with(&inputs);
        pass.target(light).draw_fullscreen();
        let pass = stage.pass(graph, &stage.main, "under water", "water/underwater::meniscus");
        pass.with(&inputs).over(light).draw_fullscreen();
    }
}

/// The water that the camera is in or over.
fn body_at_eye(stage: &Stage, flow: Option<&Soundings>) -> Option<Body> {
    let still = stage.world.water_at(stage.main.eye.xz().as_dvec2()).map(|(body, _)| body);
    match flow.and_then(|flow| flow.eye) {
        Some(sounding) if still != Some(Body::Ocean) => {
            (sounding.depth > 0.0).then_some(Body::Floodwater)
        }
        _ => still,
    }
}
