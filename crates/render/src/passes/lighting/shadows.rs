//! Shadows of props and plants: two cascades of depth from the sun, about what the camera looks at.
//! The terrain's own shadows are baked with it. The orb, a flash and the brightest lamps have a map each.

use glam::{Mat4, Vec3, Vec4};

use crate::camera::{Camera, View};
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Persistent, Texture, TextureShape};
use crate::passes::atmosphere::cumulus::Cumulus;
use crate::passes::atmosphere::storm::Storm;
use crate::passes::land::gbuffer::{Solid, Target};
use crate::passes::lighting::lamps::{Caster, Lamps};
use crate::passes::{DrawnAt, Schedule, Stage, binds, lasting};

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

#[derive(Default)]
pub(crate) struct State {
    maps: Option<Persistent<Texture>>,
    layers: Vec<Layer>,
}

/// One of the maps, as it was drawn.
#[derive(Clone, Copy)]
struct Layer {
    /// None for the sun.
    lamp: Option<u32>,
    view: View,
    drawn_at: Option<DrawnAt>,
    /// Whether anything could cast a shadow in it.
    is_drawn: bool,
}

/// A lamp's number and the darkness of its shadows, unless it is the sun; its view; and what stands in that.
type Light<'a> = (Option<(u32, f32)>, View, Vec<&'a dyn Solid>);

/// What `lib/shadows.wgsl` reads.
pub(crate) struct Shadows {
    bindings: Bindings,
}
binds!(Shadows);

/// What stands in the way of light.
pub(crate) struct Casters<'a> {
    pub terrain: &'a dyn Solid,
    pub plants: &'a dyn Solid,
    pub things: [&'a dyn Solid; 3],
    pub cumulus: Option<&'a Cumulus>,
}

impl Shadows {
    pub(crate) fn draw(
        graph: &mut Graph,
        stage: &Stage,
        state: &mut State,
        casters: Casters,
        storm: &Storm,
        lamps: &Lamps,
    ) -> Self {
        let Casters { terrain, plants, things: [dams, town, props], cumulus } = casters;
        let ([near, far], is_on) = (cascades(stage), stage.shot.effects.shadows);
        let has_sun = is_on && stage.daylight.sunlight != Vec3::ZERO;
        let of_sun = [near, far].map(|view| {
            (None, view, if has_sun { vec![plants, dams, town, props] } else { Vec::new() })
        });
        let of_storm = (0..).zip(storm.lamps).filter_map(|(number, position)| {
            let forward = (far.eye - position?).try_normalize()?;
            let view =
                View::parallel(far.eye, forward, far.up.length(), FARTHEST_HILL_M, far.size.x);
            Some((Some((number, 1.0)), view, vec![terrain, plants, dams, town, props]))
        });
        let first_lamp = if stage.weather.has_storm() { 2 } else { 0 };
        let of_lamps = (lamps.casters.iter()).map(|it| {
            (
                Some((first_lamp + it.number, it.strength)),
                spot(it, far.size.x),
                vec![dams, town, props],
            )
        });
        let lights =
            Vec::from_iter(of_sun.into_iter().chain(of_storm.chain(of_lamps).filter(|_| is_on)));
        let (maps, layers) = state.draw(graph, stage, &lights);

        let (near, far, cumulus) = (&layers[0], &layers[1], cumulus.filter(|_| is_on));
        let origin = near.view.eye;
        let mut settings = ShadowsUniform {
            near_from_relative: near.view.clip_from(origin),
            far_from_relative: far.view.clip_from(origin),
            origin,
            near_texel: if near.is_drawn && far.is_drawn { near.view.pixel_angle() } else { 0.0 },
            far_texel: far.view.pixel_angle(),
            cumulus_origin: cumulus.map_or(Vec3::ZERO, |it| it.origin),
            under_cumulus: cumulus.is_some(),
            lamp_numbers: Vec4::NEG_ONE,
            ..Default::default()
        };
        for (slot, (layer, (lamp, ..))) in layers.iter().zip(&lights).skip(2).enumerate() {
            let Some((number, strength)) = lamp.filter(|_| layer.is_drawn) else { continue };
            settings.lamp_from_relative[slot] = layer.view.clip_from(origin);
            settings.lamp_numbers[slot] = number as f32;
            (settings.lamp_strengths[slot], settings.lamp_texels[slot]) =
                (strength, layer.view.pixel_angle());
        }
        let mut bindings = Bindings::default();
        bindings
            .uniform(graph, "shadows", &settings)
            .read_or_blank("shadow_maps", layers.iter().any(|it| it.is_drawn).then_some(&maps))
            .read_or_blank("cumulus_shadow", cumulus.map(|it| &it.shadow))
            .constant("HAS_CUMULUS", stage.weather.has_cumulus());
        Self { bindings }
    }
}

impl State {
    /// Draws each light's layer, unless it has one that can be reused.
    fn draw(
        &mut self,
        graph: &mut Graph,
        stage: &Stage,
        lights: &[Light],
    ) -> (Texture, Vec<Layer>) {
        graph.section("sun");
        let shape = TextureShape::flat(lights[0].1.size, FORMAT).with_layers(lights.len() as u32);
        let drawn_at = DrawnAt::of(stage);
        let mut maps = match drawn_at {
            Some(_) => lasting(graph, &mut self.maps, "shadow maps", shape),
            None => graph.texture("shadow maps", shape),
        };
        let known = if self.layers.len() == lights.len() { &self.layers[..] } else { &[] };
        let layers = (0..).zip(lights).map(|(index, &(lamp, view, ref casters))| {
            graph.section(if index < 2 { "sun" } else { "lamps" });
            let schedule = match index {
                0 => Schedule::ALWAYS,
                1 => Schedule::FAR_SHADOWS,
                _ => Schedule::of_lamp(index - 2),
            };
            let lamp = lamp.map(|(number, _)| number);
            let is_reusable = |it: &&Layer| {
                it.lamp == lamp
                    && is_alike(&it.view, &view)
                    && it.drawn_at.is_some_and(|it| it.is_reusable(stage, schedule))
            };
            known.get(index as usize).filter(is_reusable).copied().unwrap_or_else(|| {
                graph.redraw_layer(&mut maps, index);
                Target::Depth(&mut maps, index).draw(graph, stage, &view, casters);
                Layer { lamp, view, drawn_at, is_drawn: graph.is_layer_written(&maps, index) }
            })
        });
        let layers = Vec::from_iter(layers);
        if drawn_at.is_some() {
            self.layers.clone_from(&layers);
        }
        (maps, layers)
    }
}

/// Whether they see nearly the same.
fn is_alike(a: &View, b: &View) -> bool {
    const SLACK: f32 = 0.05;
    let slack = SLACK * a.up.length();
    a.eye.distance(b.eye) < slack && a.up.distance(b.up) < slack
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
    let height = (eye.y - stage.surface_below).max(0.0);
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
