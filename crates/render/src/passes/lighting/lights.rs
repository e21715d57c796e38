//! The scene's own lights: each as a lamp like those of models, and its glowing bulb.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Vec3};

use crate::graph::{Graph, Texture};
use crate::passes::Stage;
use crate::passes::lighting::illumination::Lighting;
use crate::passes::lighting::lamps::{ALL_ROUND, Lamp, Mounted};
use crate::scene::Light;
use crate::world::PlacedLight;

/// The radiant intensity of a candela, before the gain in `lib/lamps.wgsl`. Night is drawn far
/// brighter than it is, as the adapted eye remembers it, and lamps are brightened with it.
const INTENSITY_PER_CANDELA: f32 = 0.006;
/// The share of a cone that is as bright as its middle, given its soft edge in `lib/lamps.wgsl`.
const BEAM_FILL: f32 = 0.75;

/// `floater` is the number of its prop among those that float, or -1.
pub(crate) fn lamp(light: &PlacedLight, floater: i32) -> Mounted {
    let cone = light.keys.cone.filter(|&degrees| degrees < 360.0);
    let cosine = cone.map(|degrees| (degrees.to_radians() / 2.0).cos());
    let solid_angle = cosine.map_or(4.0 * PI, |cosine| TAU * (1.0 - cosine) * BEAM_FILL);
    let color = light.keys.color.unwrap_or(Light::DEFAULT_COLOR).linear().max(Vec3::splat(1e-4));
    let origin = light.mount.map_or(light.position, |mount| mount.origin);
    let lamp = Lamp {
        position: (light.position - origin).as_vec3(),
        radius: light.keys.radius,
        intensity: color * light.keys.lumens / solid_angle * INTENSITY_PER_CANDELA,
        shadow: None,
    };
    let beam = cosine.map_or(ALL_ROUND, |cosine| light.direction.extend(cosine));
    Mounted { lamp, origin: origin.as_vec3(), floater, shadow_from_world: Mat3::IDENTITY, beam }
}

pub(crate) fn draw_bulbs(
    graph: &mut Graph,
    stage: &Stage,
    lighting: &Lighting,
    depth: Option<&Texture>,
    light: &mut Texture,
) {
    let mut pass = stage.pass(graph, &stage.main, "bulbs", "bulbs").with(lighting);
    if let Some(depth) = depth {
        pass = pass.depth_test(depth);
    }
    pass.over(light).draw_quads(lighting.lamps.bulbs);
}
