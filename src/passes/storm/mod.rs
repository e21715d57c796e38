//! The eye of a storm: a wall of raymarched cloud, the orb on its axis, and lightning.
//! `docs/storm.md` tells how the parts fit together.

mod lightning;
mod march;
mod model;
mod random;
mod strikes;
#[cfg(test)]
mod tests;
mod volumes;

use glam::{Mat4, Vec2, Vec3, Vec4};
use lightning::Flash;
use march::Effort;
use model::{DECK, Model};

use super::Stage;
use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture};

/// In model units, as is the next.
const ORB_RADIUS: f32 = 60.0;
const FLASH_RADIUS: f32 = 300.0;
const FLASH_COLOR: Vec3 = Vec3::new(0.74, 0.72, 1.0);

// Lights are given as they appear after exposure, by day and by night, so that they show in both.
// These are irradiances at a kilometre.
const ORB_LIGHT: [f32; 2] = [0.9, 2.4];
const BOLT_LIGHT: [f32; 2] = [0.5, 1.1];
const SHEET_LIGHT: [f32; 2] = [0.15, 0.3];
const GLOW_LIGHT: [f32; 2] = [5.0, 6.0];
/// The radiance of a bolt's channel.
const CHANNEL_LIGHT: [f32; 2] = [60.0, 70.0];

uniform! {
    struct StormUniform {
        unread: u32,
        origin: Vec3,
        extinction: f32,
        scale: Vec3,
        ground: f32,
        toward_sun: Vec3,
        rise: f32,
        orb: Vec3,
        lean: f32,
        flash: Vec3,
        curl: f32,
        glow: Vec3,
        warp: f32,
        orb_light: Vec3,
        seed: u32,
        flash_light: Vec3,
        mist: f32,
        glow_light: Vec3,
        turn: Vec2,
        detail_turn: Vec2,
    }
}

uniform! {
    #[derive(Default)]
    struct LightUniform {
        unread: u32,
        shadow_from_world: Mat4,
        lamps: [Vec4; 2],
        intensities: [Vec4; 2],
        deck: f32,
        deck_thickness: f32,
        shade: f32,
    }
}

/// A point light in upright space.
#[derive(Clone, Copy, Default)]
struct Lamp {
    position: Vec3,
    /// Irradiance at a kilometre.
    light: Vec3,
}

/// Bakes the storm, and shares what `storm/lib/light.wgsl` and [`draw`] read.
pub(crate) fn share(graph: &mut Graph, stage: &mut Stage) {
    stage.shared.constant("STORM_LAMPS", if stage.keys.storm.is_some() { 2_u32 } else { 0 });
    let Some(model) = shown(stage) else {
        let dark = LightUniform { lamps: [Vec4::W; 2], deck_thickness: 1.0, ..Default::default() };
        stage.shared.uniform(graph, "storm_light", &dark).read_or_blank("storm_shadow", None);
        return;
    };
    let lamps = lamps(stage, &model);
    let (storm, light) = (storm_uniform(stage, &model, lamps), light_uniform(stage, &model, lamps));
    stage.shared.uniform(graph, "storm", &storm).uniform(graph, "storm_light", &light);
    volumes::share_baked(graph, stage, &model);
    let shadow = volumes::shadow(graph, stage, &model);
    stage.shared.read("storm_shadow", &shadow);
}

/// Lays mist, cloud, the orb and any bolt over a view's light.
pub(crate) fn draw(graph: &mut Graph, stage: &Stage, view: &View, light: Texture) -> Texture {
    let Some(model) = shown(stage) else { return light };
    let mist = march::mist(graph, stage, view);
    let cloud =
        march::cloud(graph, stage, view, Effort::in_view(stage.shot.quality, view), &light, &mist);

    let mut result = graph.texture_like(&light);
    stage
        .pass(graph, view, "storm composite", "storm/composite")
        .read("light", &light)
        .read("storm_mist", &mist)
        .read("far_cloud", &cloud.far)
        .read("near_cloud", &cloud.near)
        .read("between", &cloud.between)
        .target(&mut result)
        .draw_fullscreen();
    if stage.shot.effects.orb {
        let pass = stage.pass(graph, view, "storm orb", "storm/orb");
        pass.read("light", &light)
            .read("between", &cloud.between)
            .add_to(&mut result)
            .draw_quads(1);
    }
    // The pass is declared between strikes too, so that the first one does not wait for a compiler.
    if stage.shot.effects.lightning {
        let channel = exposed(stage, CHANNEL_LIGHT);
        let mut bolt = Flash::of(stage, &model)
            .map_or(Vec::new(), |flash| flash.bolt(&model, channel * flash.brightness));
        lightning::simplify(&mut bolt, view);
        let pass = stage.pass(graph, view, "storm lightning", "storm/bolt");
        pass.read("light", &light)
            .instances(&bolt)
            .add_to(&mut result)
            .draw_quads(bolt.len() as u32);
    }
    result
}

fn shown<'a>(stage: &Stage<'a>) -> Option<Model<'a>> {
    stage
        .keys
        .storm
        .as_ref()
        .filter(|_| stage.shot.effects.storm)
        .map(|keys| Model::new(stage, keys))
}

fn exposed(stage: &Stage, [by_day, by_night]: [f32; 2]) -> f32 {
    (by_day + (by_night - by_day) * stage.daylight.night) / stage.daylight.exposure
}

/// The orb, a flash's light in the open, and its glow within the cloud.
fn lamps(stage: &Stage, model: &Model) -> [Lamp; 3] {
    let orb_light = model.keys.orb_color.linear() * exposed(stage, ORB_LIGHT);
    let orb = Lamp {
        position: model.orb(),
        light: if stage.shot.effects.orb { orb_light } else { Vec3::ZERO },
    };
    let Some(flash) = Flash::of(stage, model) else {
        return [orb, Lamp::default(), Lamp::default()];
    };
    let lamp = |position, light| Lamp {
        position,
        light: FLASH_COLOR * exposed(stage, light) * flash.brightness,
    };
    [
        orb,
        lamp(flash.lamp, if flash.foot.is_some() { BOLT_LIGHT } else { SHEET_LIGHT }),
        lamp(flash.heart, GLOW_LIGHT),
    ]
}

fn storm_uniform(stage: &Stage, model: &Model, [orb, flash, glow]: [Lamp; 3]) -> StormUniform {
    StormUniform {
        unread: 0,
        origin: model.origin,
        extinction: model.keys.density,
        scale: model.scale,
        ground: model.ground,
        toward_sun: model.model_from_upright(stage.daylight.toward_sun * model.scale).normalize(),
        rise: model.rise,
        orb: orb.position,
        lean: model.keys.lean,
        flash: model.model_from_upright(flash.position),
        curl: model.keys.curl,
        glow: model.model_from_upright(glow.position),
        warp: model.keys.warp,
        orb_light: orb.light,
        seed: model.keys.seed,
        flash_light: flash.light,
        mist: stage.keys.sky.haze,
        glow_light: glow.light,
        turn: model.turn,
        detail_turn: model.detail_turn,
    }
}

fn light_uniform(stage: &Stage, model: &Model, [orb, flash, _]: [Lamp; 3]) -> LightUniform {
    let metres_per_unit = 1.0 / model.scale.max_element();
    let ball = |lamp: Lamp, radius: f32| {
        model.world_from_upright(lamp.position).extend(radius * metres_per_unit)
    };
    LightUniform {
        unread: 0,
        shadow_from_world: model.shadow_from_world(stage.daylight.toward_sun),
        lamps: [ball(orb, ORB_RADIUS), ball(flash, FLASH_RADIUS)],
        intensities: [orb, flash]
            .map(|lamp| (lamp.light * (1000.0 * metres_per_unit).powi(2)).extend(0.0)),
        deck: model.world_from_upright(Vec3::Y * (DECK + 250.0)).y,
        deck_thickness: 400.0 / model.scale.y,
        shade: 1.0,
    }
}
