//! Shadows of props and plants: two cascades of depth from the sun, about what the camera looks at.
//! The terrain's own shadows are baked with it. The orb, a flash and the brightest lamps have a map each.

use glam::{Mat4, Vec3, Vec3Swizzles, Vec4};

use super::cumulus::Cumulus;
use super::gbuffer::{Solid, Target};
use super::lamps::{Caster, Lamps};
use super::storm::Storm;
use super::{Stage, binds};
use crate::camera::{Camera, View};
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, TextureShape};

/// Depth is linear in these maps, so a step of it is still a fraction of a texel.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;
const NEAR_RADIUS_M: f32 = 24.0;
const FAR_TO_NEAR: f32 = 8.0;
/// The orb, a flash and two lamps.
const LAMP_MAPS: usize = 4;
/// Hills this far toward the orb or a flash still shade what the camera sees.
const FARTHEST_HILL_M: f32 = 3000.0;
/// A lamp with no narrower beam casts its shadows downward, over this many degrees.
const WIDEST_SPOT: f32 = 150.0;

uniform! {
    #[derive(Default)]
    struct ShadowsUniform {
        near_from_relative: Mat4,
        far_from_relative: Mat4,
        origin: Vec3,
        near_texel: f32,
        far_texel: f32,
        cumulus_origin: Vec3,
        under_cumulus: bool,
        lamp_from_relative: [Mat4; LAMP_MAPS],
        lamp_numbers: Vec4,
        lamp_strengths: Vec4,
        lamp_texels: Vec4,
    }
}

/// What `lib/shadows.wgsl` reads.
pub(crate) struct Shadows {
    bindings: Bindings,
}
binds!(Shadows);

/// What stands in the way of light.
pub(crate) struct Casters<'a> {
    pub terrain: &'a dyn Solid,
    pub plants: &'a dyn Solid,
    pub things: [&'a dyn Solid; 2],
    pub cumulus: Option<&'a Cumulus>,
}

impl Shadows {
    pub(crate) fn draw(
        graph: &mut Graph,
        stage: &Stage,
        casters: Casters,
        storm: &Storm,
        lamps: &Lamps,
    ) -> Self {
        graph.section("sun");
        let Casters { terrain, plants, things: [dams, props], cumulus } = casters;
        let ([near, far], is_on) = (cascades(stage), stage.shot.effects.shadows);
        let of_storm = (0..).zip(storm.lamps).filter_map(|(number, position)| {
            let forward = (far.eye - position?).try_normalize()?;
            let view =
                View::parallel(far.eye, forward, far.up.length(), FARTHEST_HILL_M, far.size.x);
            Some((number, 1.0, view, vec![terrain, plants, dams, props]))
        });
        let first_lamp = if stage.keys.storm.is_some() { 2 } else { 0 };
        let of_lamps = (lamps.casters.iter()).map(|it| {
            (first_lamp + it.number, it.strength, spot(it, far.size.x), vec![dams, props])
        });
        let lit = Vec::from_iter(of_storm.chain(of_lamps).filter(|_| is_on));

        let shape = TextureShape::flat(near.size, FORMAT).with_layers(2 + lit.len() as u32);
        let mut maps = graph.texture("shadow maps", shape);
        let has_sun = is_on && stage.daylight.sunlight != Vec3::ZERO;
        for (layer, view) in (0..).zip([near, far]).filter(|_| has_sun) {
            Target::Depth(&mut maps, layer).draw(graph, stage, &view, &[plants, dams, props]);
        }
        let from_origin =
            |view: &View| view.clip_from_relative * Mat4::from_translation(near.eye - view.eye);
        let cumulus = cumulus.filter(|_| is_on);
        let mut settings = ShadowsUniform {
            near_from_relative: near.clip_from_relative,
            far_from_relative: from_origin(&far),
            origin: near.eye,
            near_texel: if graph.is_written(&maps) { near.pixel_angle() } else { 0.0 },
            far_texel: far.pixel_angle(),
            cumulus_origin: cumulus.map_or(Vec3::ZERO, |it| it.origin),
            under_cumulus: cumulus.is_some(),
            lamp_numbers: Vec4::NEG_ONE,
            ..Default::default()
        };
        graph.section("lamps");
        for (slot, (number, strength, view, casters)) in lit.into_iter().enumerate() {
            Target::Depth(&mut maps, 2 + slot as u32).draw(graph, stage, &view, &casters);
            settings.lamp_from_relative[slot] = from_origin(&view);
            settings.lamp_numbers[slot] =
                if graph.is_written(&maps) { number as f32 } else { -1.0 };
            (settings.lamp_strengths[slot], settings.lamp_texels[slot]) =
                (strength, view.pixel_angle());
        }
        let mut bindings = Bindings::default();
        bindings
            .uniform(graph, "shadows", &settings)
            .read_or_blank("shadow_maps", Some(&maps).filter(|maps| graph.is_written(maps)))
            .read_or_blank("cumulus_shadow", cumulus.map(|it| &it.shadow))
            .constant("HAS_CUMULUS", Cumulus::is_wanted(stage));
        Self { bindings }
    }
}

/// Its own housing is left out, since it has a map of its own for that.
fn spot(lamp: &Caster, side: u32) -> View {
    const NEAREST: (f32, f32) = (0.3, 3.0);
    let cone = 2.0 * lamp.beam.w.max(-1.0).acos().to_degrees();
    let toward = lamp.beam.truncate().normalize_or(Vec3::NEG_Y);
    let (from, fov) = (lamp.position.as_dvec3(), (cone * 1.15).min(WIDEST_SPOT));
    let camera = Camera::looking_at(from, from + toward.as_dvec3(), fov);
    View::spot(&camera, NEAREST.0.max(NEAREST.1 * lamp.radius), side)
}

fn cascades(stage: &Stage) -> [View; 2] {
    let View { eye, forward, .. } = stage.unjittered;
    // Sizes go in doublings, so that texels stay put while the camera climbs.
    let height = (eye.y - stage.world.surface_at(eye.xz())).max(0.0);
    let near_radius = NEAR_RADIUS_M * (height / NEAR_RADIUS_M * 1.5).max(1.0).log2().floor().exp2();
    let side = stage.quality.shadow_map_side;
    [near_radius, near_radius * FAR_TO_NEAR].map(|radius| {
        View::parallel(
            eye + forward * radius * 0.8,
            -stage.daylight.toward_sun,
            radius,
            radius * 2.0 + 150.0,
            side,
        )
    })
}
