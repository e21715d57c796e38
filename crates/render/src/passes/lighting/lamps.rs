//! Lamps: each brightly glowing piece of a model becomes a point light, and the few that matter
//! most to the camera light the frame.

use glam::{Mat3, UVec2, Vec3, Vec4};
use half::f16;
use rayon::prelude::*;

use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Texture, TextureShape};
use crate::import::Model;
use crate::passes::binds;
use crate::passes::lighting::lamp_shadows;
use crate::world::Shared;

/// Of those on models, of the scene's own lights, and of both.
pub(crate) const MOST_MODEL_LAMPS: usize = 8;
pub(crate) const MOST_LIGHTS: usize = 24;
const MOST_LAMPS: usize = MOST_MODEL_LAMPS + MOST_LIGHTS;
/// A beam that every direction is well within.
pub(crate) const ALL_ROUND: Vec4 = Vec4::new(0.0, 0.0, 0.0, -3.0);
const MOST_IN_A_MODEL: usize = 64;
/// What glows no brighter than the first of these, such as a lit window, is only seen. By the
/// second it is wholly a lamp.
const LAMP_EMISSION: [f32; 2] = [1.5, 3.0];
/// Lamps within about this distance of what the camera looks at matter by their brightness alone.
const NEAR_M: f32 = 6.0;
/// Lamps get shadow maps until there are this many, or their models' triangles add up to this.
const MOST_SHADOWS: (usize, usize) = (256, 40_000_000);

/// What `lib/lamps.wgsl` reads.
pub(crate) struct Lamps {
    pub(crate) count: u32,
    /// So many of the first are the scene's own lights.
    pub(crate) bulbs: u32,
    pub(crate) casters: Vec<Caster>,
    pub(crate) bindings: Bindings,
}
binds!(Lamps);

/// A lamp in which other things cast shadows.
pub(crate) struct Caster {
    /// Among the frame's lamps.
    pub number: u32,
    pub position: Vec3,
    pub radius: f32,
    pub beam: Vec4,
    /// It falls to 0 before another lamp takes this one's place.
    pub strength: f32,
}

/// A point light, in a model's units or the world's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lamp {
    pub position: Vec3,
    pub radius: f32,
    /// Radiant intensity.
    pub intensity: Vec3,
    /// The layer of its shadow map.
    pub shadow: Option<u32>,
}

/// A lamp on its prop.
#[derive(Clone, Copy)]
pub(crate) struct Mounted {
    /// About `origin`.
    pub lamp: Lamp,
    pub origin: Vec3,
    /// The prop's number among those that float, or -1.
    pub floater: i32,
    /// Takes an offset from the lamp to its model's axes, in its own radii.
    pub shadow_from_world: Mat3,
    /// The unit vector along it, and the cosine at its edge.
    pub beam: Vec4,
}

uniform! {
    #[derive(Default)]
    pub(crate) struct LampsUniform {
        places: [Vec4; MOST_LAMPS],
        intensities: [Vec4; MOST_LAMPS],
        mounts: [Vec4; MOST_LAMPS],
        beams: [Vec4; MOST_LAMPS],
        shadow_x: [Vec4; MOST_LAMPS],
        shadow_y: [Vec4; MOST_LAMPS],
        shadow_z: [Vec4; MOST_LAMPS],
        pub count: u32,
    }
}

/// Glowing triangles that touch each other.
struct Patch {
    bounds: [Vec3; 2],
    area: f32,
    /// Emission times area.
    power: Vec3,
}

impl Patch {
    fn of(corners: [Vec3; 3], emission: Vec3) -> Self {
        let [a, b, c] = corners;
        let area = (b - a).cross(c - a).length() / 2.0;
        // The margin bridges the bars between a lantern's panes.
        let margin = area.sqrt() * 0.25;
        let bounds = [a.min(b).min(c) - margin, a.max(b).max(c) + margin];
        Self { bounds, area, power: emission * area }
    }

    fn touches(&self, other: &Self) -> bool {
        self.bounds[0].cmple(other.bounds[1]).all() && other.bounds[0].cmple(self.bounds[1]).all()
    }

    fn absorb(&mut self, other: &Self) {
        self.bounds = [self.bounds[0].min(other.bounds[0]), self.bounds[1].max(other.bounds[1])];
        self.area += other.area;
        self.power += other.power;
    }

    /// A ball of the same area, which shows a quarter of that area from any side.
    fn lamp(&self) -> Lamp {
        Lamp {
            position: self.bounds[0].midpoint(self.bounds[1]),
            radius: (self.area / (4.0 * std::f32::consts::PI)).sqrt(),
            intensity: self.power / 4.0,
            shadow: None,
        }
    }
}

/// The lamps of each model, and the shadow maps of them all.
pub(crate) struct ModelLamps {
    pub of_model: Vec<Vec<Lamp>>,
    shadows: Vec<[f16; 2]>,
}

impl ModelLamps {
    pub(crate) fn new(models: &[Shared<Model>]) -> Self {
        let mut of_model = Vec::from_iter(models.iter().map(|model| of_model(model)));
        let (mut shadowed, mut triangles) = (Vec::new(), 0);
        for (model, lamps) in models.iter().zip(&mut of_model) {
            lamps.sort_by(|a, b| b.intensity.max_element().total_cmp(&a.intensity.max_element()));
            for lamp in lamps.iter_mut().filter(|lamp| lamp.radius > 0.0) {
                let with_this = triangles + model.indices.len() / 3;
                if shadowed.len() < MOST_SHADOWS.0 && with_this <= MOST_SHADOWS.1 {
                    lamp.shadow = Some(shadowed.len() as u32);
                    shadowed.push((&**model, *lamp));
                    triangles = with_this;
                }
            }
        }
        let bake = |(model, lamp): (&Model, Lamp)| {
            let opaque = model
                .parts
                .iter()
                .filter(|it| it.casts_shadows() && it.emission.max_element() <= LAMP_EMISSION[0]);
            let triangles = opaque.flat_map(|part| model.indices_of(part).as_chunks().0);
            let corner =
                |index| Vec3::from(model.vertices[index as usize].position) - lamp.position;
            lamp_shadows::bake(triangles.map(|triangle| triangle.map(corner)), lamp.radius)
        };
        Self { of_model, shadows: shadowed.into_par_iter().flat_map_iter(bake).collect() }
    }

    pub(crate) fn has_shadows(&self) -> bool {
        !self.shadows.is_empty()
    }

    pub(crate) fn upload_shadows(graph: &mut Graph, lamps: &Shared<Self>) -> Texture {
        let size = UVec2::splat(lamp_shadows::SIDE);
        let layers = lamps.shadows.len() as u32 / size.element_product();
        let shape = TextureShape::flat(size, wgpu::TextureFormat::Rg16Float).with_layers(layers);
        graph.upload_texture("lamp shadows", shape, &lamps.shadows)
    }
}

fn of_model(model: &Model) -> Vec<Lamp> {
    let mut patches: Vec<Patch> = Vec::new();
    for part in &model.parts {
        let [seen, lamp] = LAMP_EMISSION;
        let share = ((part.emission.max_element() - seen) / (lamp - seen)).min(1.0);
        if share <= 0.0 {
            continue;
        }
        let emission = part.emission.clamp(Vec3::splat(1e-3), Vec3::splat(1e4)) * share;
        for triangle in model.indices_of(part).as_chunks::<3>().0 {
            let corners = triangle.map(|index| model.vertices[index as usize].position.into());
            let mut patch = Patch::of(corners, emission);
            while let Some(touching) = patches.iter().position(|other| other.touches(&patch)) {
                patch.absorb(&patches.swap_remove(touching));
            }
            if patches.len() < MOST_IN_A_MODEL {
                patches.push(patch);
            }
        }
    }
    patches.iter().map(Patch::lamp).collect()
}

/// Adds the `most` lamps that give most light at `focus`. Each fades out before another takes its place.
pub(crate) fn choose(
    chosen: &mut LampsUniform,
    all: impl Iterator<Item = Mounted>,
    most: usize,
    focus: Vec3,
) {
    let importance = |Mounted { lamp, origin, .. }: Mounted| {
        lamp.intensity.max_element()
            / (focus.distance_squared(origin + lamp.position) + NEAR_M * NEAR_M)
    };
    let weighed = all.map(|mounted| (importance(mounted), mounted));
    let mut ranked = Vec::from_iter(weighed.filter(|(importance, _)| importance.is_normal()));
    let by_importance = |a: &(f32, _), b: &(f32, _)| b.0.total_cmp(&a.0);
    let mut runner_up = 0.0;
    if ranked.len() > most {
        runner_up = ranked.select_nth_unstable_by(most, by_importance).1.0;
        ranked.truncate(most);
    }
    for (slot, (importance, mounted)) in (chosen.count as usize..).zip(ranked) {
        let Mounted { lamp, origin, floater, shadow_from_world: turn, beam } = mounted;
        (chosen.beams[slot], chosen.count) = (beam, chosen.count + 1);
        let fade = ((1.0 - runner_up / importance) * 3.0).min(1.0);
        chosen.places[slot] = (origin + lamp.position).extend(lamp.radius);
        chosen.intensities[slot] =
            (lamp.intensity * fade).extend(lamp.shadow.map_or(-1.0, |it| it as f32));
        [chosen.shadow_x[slot], chosen.shadow_y[slot], chosen.shadow_z[slot]] =
            [turn.x_axis, turn.y_axis, turn.z_axis].map(|axis| axis.extend(0.0));
        chosen.mounts[slot] = lamp.position.extend(floater as f32);
    }
}

/// The two chosen lamps that give most light at `focus`. Only the GPU knows where one afloat is.
pub(crate) fn casters(chosen: &LampsUniform, focus: Vec3) -> Vec<Caster> {
    const MOST_CASTERS: usize = 2;
    let importance = |slot: usize| {
        chosen.intensities[slot].truncate().max_element()
            / (focus.distance_squared(chosen.places[slot].truncate()) + NEAR_M * NEAR_M)
    };
    let is_ashore = |&slot: &usize| chosen.mounts[slot].w < 0.0 && importance(slot).is_normal();
    let mut ranked = Vec::from_iter((0..chosen.count as usize).filter(is_ashore));
    ranked.sort_by(|&a, &b| importance(b).total_cmp(&importance(a)));
    let runner_up = ranked.get(MOST_CASTERS).map_or(0.0, |&slot| importance(slot));
    let casters = ranked.into_iter().take(MOST_CASTERS).map(|slot| Caster {
        number: slot as u32,
        position: chosen.places[slot].truncate(),
        radius: chosen.places[slot].w,
        beam: chosen.beams[slot],
        strength: ((1.0 - runner_up / importance(slot)) * 3.0).min(1.0),
    });
    casters.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Location;

    fn lamps_of(name: &str) -> Vec<Lamp> {
        of_model(&crate::import::model(&Location::builtin(name), &mut Vec::new()).unwrap())
    }

    #[test]
    fn each_lantern_is_one_lamp_and_a_model_without_glow_has_none() {
        let mut lamps = lamps_of("quay.obj");
        lamps.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
        assert_eq!(lamps.len(), 4);
        for (lamp, x) in lamps.iter().zip([-21.0, -7.0, 7.0, 21.0]) {
            assert!(lamp.position.abs_diff_eq(Vec3::new(x, 3.8, 1.6), 0.05), "{lamp:?}");
        }
        assert!(lamps_of("rock_a.obj").is_empty());
    }

    #[test]
    fn no_lamp_pops_as_the_camera_passes_a_row_of_them() {
        let lamp = Lamp { position: Vec3::ZERO, radius: 0.1, intensity: Vec3::ONE, shadow: None };
        let row = (0..30_u8).map(|n| Mounted {
            lamp,
            origin: Vec3::X * f32::from(n) * 10.0,
            floater: -1,
            shadow_from_world: Mat3::IDENTITY,
            beam: ALL_ROUND,
        });
        let brightness = |step: u16| {
            let mut chosen = LampsUniform::default();
            choose(&mut chosen, row.clone(), MOST_MODEL_LAMPS, Vec3::X * f32::from(step) * 0.1);
            let slot = chosen.places.iter().position(|place| place.x == 150.0);
            slot.map_or(0.0, |slot| chosen.intensities[slot].x)
        };
        assert_eq!([0, 1500].map(brightness), [0.0, 1.0]);
        assert!((0..1500).all(|step| (brightness(step + 1) - brightness(step)).abs() < 0.05));
    }
}
