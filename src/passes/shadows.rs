//! Shadows of props and plants: two depth maps from the sun, about what the camera looks at.
//! The terrain's own shadows are baked with it.

use glam::{Mat4, Vec3, Vec3Swizzles};

use super::Stage;
use super::surfaces::Canvas;
use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, TextureShape};

/// Depth is linear in these maps, so a step of it is still a fraction of a texel.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;
const NEAR_RADIUS_M: f32 = 24.0;
const FAR_TO_NEAR: f32 = 8.0;

uniform! {
    #[derive(Default)]
    struct ShadowsUniform {
        unread: u32,
        near_from_relative: Mat4,
        far_from_relative: Mat4,
        origin: Vec3,
        near_texel: f32,
        far_texel: f32,
    }
}

/// Shares what `lib/shadows.wgsl` reads. `draw_casters` draws into each map.
pub(crate) fn share(
    graph: &mut Graph,
    stage: &mut Stage,
    draw_casters: impl Fn(&mut Graph, &Stage, &View, &mut Canvas),
) {
    let views = cascades(stage);
    let maps = [("near shadows", &views[0]), ("far shadows", &views[1])].map(|(name, view)| {
        let mut map = graph.texture(name, TextureShape::flat(view.size, FORMAT));
        if stage.shot.effects.shadows && stage.daylight.sunlight != Vec3::ZERO {
            draw_casters(graph, stage, view, &mut Canvas::Depth(&mut map));
        }
        graph.is_written(&map).then_some(map)
    });
    let [near, far] = views;
    let settings = ShadowsUniform {
        unread: 0,
        near_from_relative: near.clip_from_relative,
        far_from_relative: far.clip_from_relative * Mat4::from_translation(near.eye - far.eye),
        origin: near.eye,
        near_texel: if maps.iter().any(Option::is_some) { near.pixel_angle() } else { 0.0 },
        far_texel: far.pixel_angle(),
    };
    stage.shared.uniform(graph, "shadows", &settings);
    stage
        .shared
        .read_or_blank("near_shadows", maps[0].as_ref())
        .read_or_blank("far_shadows", maps[1].as_ref());
}

fn cascades(stage: &Stage) -> [View; 2] {
    let View { eye, forward, .. } = stage.main;
    // Sizes go in doublings, so that texels stay put while the camera climbs.
    let height = (eye.y - stage.world.surface_at(eye.xz())).max(0.0);
    let near_radius = NEAR_RADIUS_M * (height / NEAR_RADIUS_M * 1.5).max(1.0).log2().floor().exp2();
    let side = stage.shot.quality.pick([320, 512, 2048, 2048]);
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
