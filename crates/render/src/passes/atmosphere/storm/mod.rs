//! The eye of a storm: a wall of raymarched cloud, the orb on its axis, and lightning.
//! `docs/storm.md` tells how the parts fit together.

mod inputs;
mod lightning;
mod model;
mod strikes;
#[cfg(test)]
mod tests;
mod volumes;

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
pub(crate) use inputs::Inputs;
use lightning::Flash;
use model::{DECK, Model, RADIUS, StormUniform};
pub(crate) use volumes::State;

use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Texture, TextureShape};
use crate::passes::atmosphere::volumetrics::{CloudHistory, Drift, march, noise};
use crate::passes::{HALF, Schedule, Stage, binds};

const MARCH: march::Kind = march::Kind(
    "storm/march",
    [
        ["storm march", "storm"],
        ["storm mirror march", "storm mirror"],
        ["storm environment march", "storm environment"],
    ],
);

/// As `storm/lib/composite.wgsl` names them.
const RESULTS: [&str; 3] = ["storm_far", "storm_near", "storm_between"];

/// In model units, as are the next two.
const MIST_RANGE: f32 = 15_000.0;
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
    #[derive(Default)]
    struct LightUniform {
        shadow_from_world: Mat4,
        lamps: [Vec4; 2],
        intensities: [Vec4; 2],
        axis: Vec2,
        sun_run: Vec2,
        per_radius: f32,
        deck: f32,
        deck_thickness: f32,
        shade: f32,
        mist_range: f32,
    }
}

/// A point light in upright space.
#[derive(Clone, Copy, Default)]
struct Lamp {
    position: Vec3,
    /// Irradiance at a kilometre.
    light: Vec3,
}

/// Offers what `storm/lib/light.wgsl` reads: the storm's shadow and its lamps. A scene with no
/// storm has one too, which neither shades nor lights.
pub(crate) struct Storm<'a> {
    cloud: Option<Cloud<'a>>,
    /// Where the orb and the flash are, if they shine.
    pub(crate) lamps: [Option<Vec3>; 2],
    bindings: Bindings,
}
binds!(Storm<'_>);

/// A storm that is drawn.
struct Cloud<'a> {
    model: Model<'a>,
    flash: Option<Flash>,
    /// Its uniforms and volumes.
    bindings: Bindings,
}
binds!(Cloud<'_>);

impl<'a> Storm<'a> {
    pub(crate) fn prepare(
        graph: &mut Graph,
        stage: &Stage,
        inputs: Option<Inputs<'a>>,
        state: &mut State,
        noise: &mut noise::State,
    ) -> Self {
        let mut bindings = Bindings::default();
        bindings.constant("STORM_LAMPS", if inputs.is_some() { 2_u32 } else { 0 });
        let Some(inputs) = inputs.filter(|_| stage.shot.effects.storm) else {
            let dark =
                LightUniform { lamps: [Vec4::W; 2], deck_thickness: 1.0, ..Default::default() };
            bindings.uniform(graph, "storm_light", &dark).read_or_blank("storm_shadow", None);
            return Self { cloud: None, lamps: [None; 2], bindings };
        };
        let model = Model::new(stage, &inputs);
        let flash = Flash::of(stage, &inputs, &model);
        let lamps = lamps(stage, &model, flash.as_ref());
        let mut volumes = volumes::baked(graph, state, noise, &model);
        volumes.uniform(graph, "storm", &storm_uniform(stage, &model, lamps));
        let shadow = state.shadow.get(graph, stage, Schedule::STORM_SHADOW, |graph| {
            volumes::shadow(graph, stage, &model, &volumes)
        });
        bindings
            .uniform(graph, "storm_light", &light_uniform(stage, &model, lamps))
            .read("storm_shadow", &shadow);
        volumes.with(&bindings);
        let lamps = [lamps[0], lamps[1]].map(|lamp| {
            (lamp.light != Vec3::ZERO).then(|| model.world_from_upright(lamp.position))
        });
        Self { cloud: Some(Cloud { model, flash, bindings: volumes }), lamps, bindings }
    }

    pub(crate) fn is_drawn(&self) -> bool {
        self.cloud.is_some()
    }

    pub(crate) fn drift(&self) -> Drift {
        self.cloud.as_ref().map_or(Drift::with_wind(Vec2::ZERO), |it| Drift {
            axis: it.model.origin.xz(),
            turn: it.model.turn,
            velocity: Vec2::ZERO,
        })
    }

    /// The brightness of its lightning in this frame.
    pub(crate) fn flash(&self) -> f32 {
        self.cloud.as_ref().and_then(|it| it.flash.as_ref()).map_or(0.0, |flash| flash.brightness)
    }

    /// Marches its mist and its cloud, and adds the results to `air`, which has the sky and the
    /// view's `lit` surfaces.
    pub(super) fn march(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        air: &mut Bindings,
        history: Option<&mut CloudHistory>,
    ) -> Option<march::Marched> {
        let mist = self.cloud.as_ref().map(|it| mist(graph, stage, view, &it.bindings));
        air.read_or_blank("storm_mist", mist.as_ref());
        let marched = self.cloud.as_ref().map(|cloud| {
            let (kind, history) =
                ((&MARCH, march::steps(stage, view)), history.zip(Some(self.drift())));
            let marched = march::cloud(graph, stage, view, kind, air.with(cloud), history);
            air.read("cloud_depth", &marched.depth);
            marched
        });
        march::Marched::offer(marched.as_ref(), RESULTS, air);
        marched
    }

    /// Adds the orb and any bolt to a view's `light`. `air` is as `march` left it.
    pub(super) fn draw_lights(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        air: &Bindings,
        (light, depth): (&mut Texture, Option<&Texture>),
    ) {
        let Some(cloud) = &self.cloud else { return };
        if stage.shot.effects.orb {
            let pass = stage.pass(graph, view, "storm orb", "storm/orb").with(air);
            pass.add_to(light).depth_ignored(depth).draw_quads(1);
        }
        // A frame that warms up has the pass, so that the first strike does not wait for a compiler.
        if stage.shot.effects.lightning && (cloud.flash.is_some() || stage.shot.warming_up) {
            let channel = exposed(stage, CHANNEL_LIGHT);
            let bolt = |flash: &Flash| flash.bolt(&cloud.model, channel * flash.brightness);
            let mut bolt = cloud.flash.as_ref().map_or(Vec::new(), bolt);
            lightning::simplify(&mut bolt, view);
            let pass = stage.pass(graph, view, "storm lightning", "storm/bolt").with(air);
            pass.instances(&bolt).add_to(light).depth_ignored(depth).draw_quads(bolt.len() as u32);
        }
    }
}

/// The mist's light and transmittance, from the eye to each of a series of distances.
fn mist(graph: &mut Graph, stage: &Stage, view: &View, storm: &Bindings) -> Texture {
    let (slices, steps_per_slice) =
        (stage.quality.storm.mist_slices, stage.quality.storm.mist_steps_per_slice);
    let size = (march::size(stage, view) / 6).clamp(UVec2::splat(12), UVec2::splat(192));
    let mut mist = graph.texture("storm mist", TextureShape::volume(size.extend(slices), HALF));
    let pass = stage.pass(graph, view, "storm mist", "storm/mist").with(storm);
    pass.constant("STEPS_PER_SLICE", steps_per_slice).write("result", &mut mist).dispatch_2d(size);
    mist
}

fn exposed(stage: &Stage, [by_day, by_night]: [f32; 2]) -> f32 {
    (by_day + (by_night - by_day) * stage.daylight.night) / stage.daylight.exposure
}

/// The orb, a flash's light in the open, and its glow within the cloud.
fn lamps(stage: &Stage, model: &Model, flash: Option<&Flash>) -> [Lamp; 3] {
    let orb_light = model.keys.orb_color.linear() * exposed(stage, ORB_LIGHT);
    let orb = Lamp {
        position: model.orb(),
        light: if stage.shot.effects.orb { orb_light } else { Vec3::ZERO },
    };
    let Some(flash) = flash else {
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
        mist: model.haze,
        glow_light: glow.light,
        turn: model.turn,
        detail_turns: model.detail_turns,
    }
}

fn light_uniform(stage: &Stage, model: &Model, [orb, flash, _]: [Lamp; 3]) -> LightUniform {
    const LOWEST_SUN_SINE: f32 = 0.01;
    let (toward_sun, per_radius) = (stage.daylight.toward_sun, model.scale.x / RADIUS);
    let metres_per_unit = 1.0 / model.scale.max_element();
    let ball = |lamp: Lamp, radius: f32| {
        model.world_from_upright(lamp.position).extend(radius * metres_per_unit)
    };
    LightUniform {
        shadow_from_world: model.shadow_from_world(toward_sun),
        lamps: [ball(orb, ORB_RADIUS), ball(flash, FLASH_RADIUS)],
        intensities: [orb, flash]
            .map(|lamp| (lamp.light * (1000.0 * metres_per_unit).powi(2)).extend(0.0)),
        axis: model.origin.xz(),
        sun_run: toward_sun.xz() / toward_sun.y.max(LOWEST_SUN_SINE) * per_radius,
        per_radius,
        deck: model.world_from_upright(Vec3::Y * (DECK - 650.0)).y,
        deck_thickness: 400.0 / model.scale.y,
        shade: 1.0,
        mist_range: MIST_RANGE / model.scale.x,
    }
}
