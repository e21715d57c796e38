//! Shadows of props and plants: two cascades of depth from the sun, about what the camera looks at.
//! The terrain's own shadows are baked with it.

use glam::{Mat4, Vec3, Vec3Swizzles};

use super::gbuffer::{Solid, Target};
use super::{Stage, binds};
use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, TextureShape};

/// Depth is linear in these maps, so a step of it is still a fraction of a texel.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;
const NEAR_RADIUS_M: f32 = 24.0;
const FAR_TO_NEAR: f32 = 8.0;

uniform! {
    struct ShadowsUniform {
        near_from_relative: Mat4,
        far_from_relative: Mat4,
        origin: Vec3,
        near_texel: f32,
        far_texel: f32,
    }
}

/// What `lib/shadows.wgsl` reads.
pub(crate) struct Shadows {
    bindings: Bindings,
}
binds!(Shadows);

impl Shadows {
    pub(crate) fn draw(graph: &mut Graph, stage: &Stage, casters: &[&dyn Solid]) -> Self {
        graph.section("sun");
        let [near, far] = cascades(stage);
        let mut maps =
            graph.texture("shadow maps", TextureShape::flat(near.size, FORMAT).with_layers(2));
        if stage.shot.effects.shadows && stage.daylight.sunlight != Vec3::ZERO {
            for (layer, view) in (0..).zip([near, far]) {
                Target::Depth(&mut maps, layer).draw(graph, stage, &view, casters);
            }
        }
        let maps = graph.is_written(&maps).then_some(maps);
        let settings = ShadowsUniform {
            near_from_relative: near.clip_from_relative,
            far_from_relative: far.clip_from_relative * Mat4::from_translation(near.eye - far.eye),
            origin: near.eye,
            near_texel: if maps.is_some() { near.pixel_angle() } else { 0.0 },
            far_texel: far.pixel_angle(),
        };
        let mut bindings = Bindings::default();
        bindings.uniform(graph, "shadows", &settings).read_or_blank("shadow_maps", maps.as_ref());
        Self { bindings }
    }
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
