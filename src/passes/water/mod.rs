//! The ocean and the lakes. Their meshes go into a G-buffer of their own, and one pass for each
//! mirrored level shades it from that level's reflection and refraction.

mod bodies;
mod buoyancy;
mod mirrors;
mod ocean;
mod sheets;
mod spectrum;
#[cfg(test)]
mod tests;
mod wakes;
mod waves;

pub(crate) use bodies::BodyLook;
use bodies::{MOST_BODIES, NO_LEVEL};
pub(crate) use buoyancy::{Floater, float};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};
pub(crate) use mirrors::Mirror;
use spectrum::Spectrum;

use super::{DEPTH, HALF, Stage};
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture, TextureShape};
use crate::world::Body;

/// Within this height of the waves, some of the lens may be under water.
const LENS_REACH_M: f32 = 0.7;

/// The water of one frame.
pub(crate) struct Water {
    bodies: Vec<BodyLook>,
    /// Metres across the longest waves' tile.
    largest_tile: f32,
    /// What the camera is in, or close over.
    nearby: Option<Body>,
    pub mirrors: Vec<Mirror>,
}

/// What a `Mirror`'s views saw.
#[derive(Default)]
pub(crate) struct MirrorImages {
    pub reflection: Option<Texture>,
    pub refraction: Option<Texture>,
}

uniform! {
    struct WaterUniform {
        unread: u32,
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
    }
}

/// The kinds of pixel in `water/surface.wgsl`.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    FirstLevel,
    SecondLevel,
    FromBelow,
    Toon,
}

impl Water {
    /// Raises the waves, draws the wakes, and shares what `shaders/water/lib` reads.
    pub(crate) fn share(graph: &mut Graph, stage: &mut Stage) -> Self {
        let bodies = BodyLook::all(stage);
        let table = graph.baked("bodies", bytemuck::cast_slice::<_, u8>(&bodies), |graph| {
            let mut table = bodies.clone();
            table.resize(MOST_BODIES, BodyLook::default());
            graph.upload_buffer("bodies", &table)
        });
        let spectrum = Spectrum::new(stage.keys.wind.speed);
        let has_water = stage.keys.ocean.is_some() || bodies.len() > 1;
        stage
            .shared
            .uniform(graph, "sea", &waves::SeaUniform::from(&spectrum))
            .read("bodies", &table)
            .constant("HAS_RIVERS", !stage.world.rivers.is_empty())
            .constant("HAS_WATER", has_water);

        let is_rough =
            spectrum.strength > 0.0 && bodies.iter().any(|body| body.cascades != [0.0; 4]);
        let waves = is_rough.then(|| {
            waves::simulate(graph, &stage.shared, stage.shot.quality.pick([64, 128, 256, 256]))
        });
        stage
            .shared
            .read_or_blank("wave_displacement", waves.as_ref().map(|waves| &waves.displacement));
        stage.shared.read_or_blank("wave_slopes", waves.as_ref().map(|waves| &waves.slopes));

        let eye = stage.main.eye;
        let nearby =
            stage.world.water_at(eye.xz().as_dvec2()).map(|(body, _)| body).filter(|body| {
                let look = &bodies[body.number() as usize];
                eye.y < look.level + look.reach() + LENS_REACH_M
            });
        let nearby = nearby.or((stage.shot.warming_up && has_water).then_some(Body::Ocean));
        let mirrors = mirrors::choose(stage, &bodies, nearby);
        let projector = wakes::projector(stage, &bodies[nearby.map_or(0, Body::number) as usize]);
        let disturbance = wakes::draw(graph, stage, &projector, &bodies);
        let level = |index: usize| mirrors.get(index).map_or(NO_LEVEL, |mirror| mirror.level);
        let settings = WaterUniform {
            unread: 0,
            wake_clip_from_relative: projector.clip_from_relative,
            wake_eye: projector.eye,
            wakes: disturbance.is_some(),
            mirrored_levels: Vec2::new(level(0), level(1)),
            mirrored_from_below: mirrors.iter().any(|mirror| mirror.from_below),
            reflection: stage.shot.effects.reflection,
            refraction: stage.shot.effects.refraction,
            caustics: stage.shot.effects.caustics,
            mesh_spacing: ocean::mesh_spacing(sheets::quads(stage)),
            nearby_body: nearby.map_or(-1, |body| body.number() as i32),
        };
        stage
            .shared
            .uniform(graph, "water", &settings)
            .read_or_blank("disturbance", disturbance.as_ref());
        Self { bodies, largest_tile: spectrum.tiles.x, nearby, mirrors }
    }

    /// Lays the water over the lit land. `images` are those of `self.mirrors`.
    pub(crate) fn shade(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        sheets: &Texture,
        land: Option<&Texture>,
        images: &[MirrorImages],
    ) -> Texture {
        let mut lit = graph.texture("lit water", TextureShape::flat(stage.main.size, HALF));
        let mut kinds = graph.texture("water kinds", TextureShape::flat(stage.main.size, DEPTH));
        stage
            .pass(graph, &stage.main, "water", "water/surface::sort")
            .read("water_surfaces", sheets)
            .read_or_blank("land", land)
            .target(&mut lit)
            .depth(&mut kinds)
            .draw_fullscreen();

        let has = |toon: bool| {
            self.bodies.iter().any(|body| body.level != NO_LEVEL && body.toon == u32::from(toon))
        };
        let passes = [
            (Kind::FirstLevel, Kind::FirstLevel, has(false), images.first()),
            (Kind::SecondLevel, Kind::FirstLevel, images.len() > 1, images.get(1)),
            (Kind::FromBelow, Kind::FromBelow, has(false), images.first()),
            (Kind::Toon, Kind::Toon, has(true), None),
        ];
        for (kind, look, _, images) in passes.into_iter().filter(|pass| pass.2) {
            // Above the waves there is nothing to see from below, but its pipeline is kept ready.
            let count = u32::from(kind != Kind::FromBelow || self.is_below_any(stage));
            stage
                .pass(graph, &stage.main, "water", "water/surface")
                .constant("LOOK", look as u32)
                .read("water_surfaces", sheets)
                .read_or_blank("land", land)
                .read_or_blank("reflection", images.and_then(|it| it.reflection.as_ref()))
                .read_or_blank("refraction", images.and_then(|it| it.refraction.as_ref()))
                .target(&mut lit)
                .depth_equal(&kinds)
                .draw(0..3, kind as u32..kind as u32 + count);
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
        sheets: Option<&Texture>,
        lit: Option<&Texture>,
        light: Texture,
    ) -> Texture {
        if self.nearby.is_none() {
            return light;
        }
        let mut submerged = graph.texture("under water", TextureShape::flat(stage.main.size, HALF));
        stage
            .pass(graph, &stage.main, "under water", "water/underwater")
            .read_or_blank("water_surfaces", sheets)
            .read_or_blank("lit", lit)
            .read("in_air", &light)
            .target(&mut submerged)
            .draw_fullscreen();
        submerged
    }
}
