//! The sky behind everything, the haze in front of it, and the light that the sky gives.

mod atmosphere;
mod daylight;

pub(crate) use daylight::{Daylight, cloud_cover};
use glam::{UVec3, Vec2, Vec3, Vec3Swizzles};

use super::{HALF, Stage};
use crate::camera::{View, ViewKind};
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture, TextureShape};

/// On a fine day, at the floor of the scene.
const HAZE_PER_M: Vec3 = Vec3::new(2.6e-5, 3.6e-5, 5.4e-5);
const CLOUD_TILE_M: f64 = 24_000.0;

uniform! {
    struct SkyUniform {
        unread: u32,
        haze_per_m: Vec3,
        rain_per_m: f32,
        high_sunlight: Vec3,
        cloud_cover: f32,
        cloud_shift: Vec2,
        cloud_tile: f32,
    }
}

/// Shares what `lib/sky.wgsl` reads.
pub(crate) fn share(graph: &mut Graph, stage: &mut Stage) {
    let source = &stage.daylight.panorama;
    let panorama = graph.baked("panorama", source.id, |graph| {
        graph.upload_texture("panorama", TextureShape::flat(source.size, HALF), &source.texels)
    });
    // Inside a storm's eye the shower is local, and at its true extinction would hide the wall.
    let rain = stage.keys.rain.filter(|_| stage.shot.effects.rain && stage.keys.storm.is_none());
    let drift = stage.keys.wind.toward().as_dvec2()
        * f64::from(stage.keys.wind.speed)
        * 2.0
        * stage.shot.time;
    let sky = SkyUniform {
        unread: 0,
        haze_per_m: HAZE_PER_M * stage.keys.sky.haze,
        rain_per_m: rain.map_or(0.0, |rain| rain_extinction_per_m(rain.rate)),
        high_sunlight: stage.daylight.high_sunlight,
        cloud_cover: stage.daylight.cloud_cover,
        cloud_shift: (-drift / CLOUD_TILE_M).fract_gl().as_vec2(),
        cloud_tile: CLOUD_TILE_M as f32,
    };
    stage
        .shared
        .uniform(graph, "sky", &sky)
        .read("panorama", &panorama)
        .constant("PHOTOGRAPHED", stage.world.panorama.is_some());
}

pub(crate) fn rain_extinction_per_m(rate_mm_per_hour: f32) -> f32 {
    0.312e-3 * rate_mm_per_hour.powf(0.67)
}

/// Puts the sky behind a view's lit surfaces, if it has any, and haze in front of them. `lit` is
/// their light and their depth.
pub(crate) fn draw(
    graph: &mut Graph,
    stage: &Stage,
    view: &View,
    name: &'static str,
    lit: Option<(&Texture, &Texture)>,
) -> Texture {
    let mips = if view.kind == ViewKind::Environment { 5 } else { 1 };
    let mut light = graph.texture(name, TextureShape::flat(view.size, HALF).with_mips(mips));
    let sky = stage.pass(graph, view, "sky and haze", "sky").target(&mut light);
    let Some((lit, depth)) = lit else {
        sky.draw_fullscreen();
        return light;
    };
    sky.depth_equal(depth).draw_fullscreen();
    stage
        .pass(graph, view, "sky and haze", "sky::haze")
        .read("lit", lit)
        .target(&mut light)
        .depth_drawn(depth)
        .draw_fullscreen();
    light
}

/// Where the environment map is taken from: by the ground under the camera, since that is what it lights.
pub(crate) fn environment_view(stage: &Stage) -> View {
    let eye = stage.main.eye.with_y(stage.world.surface_at(stage.main.eye.xz()) + 2.0);
    stage.main.environment(eye, stage.shot.quality.pick([64, 96, 192, 256]))
}

/// Shares what `lib/environment.wgsl` reads: the map, blurred down its mips, and its irradiance.
pub(crate) fn share_environment(graph: &mut Graph, stage: &mut Stage, mut environment: Texture) {
    graph.mipmaps("environment", &mut environment);
    stage.shared.read("environment", &environment);
    let mut ambient = graph.buffer("ambient", size_of::<[glam::Vec4; 4]>());
    graph
        .pass("environment", "ambient")
        .with(&stage.shared)
        .write("result", &mut ambient)
        .dispatch(UVec3::ONE);
    stage.shared.read("ambient", &ambient);
}

#[cfg(test)]
mod tests {
    #[test]
    fn heavy_rain_takes_2_7_per_kilometre() {
        assert!((super::rain_extinction_per_m(25.0) * 1000.0 - 2.7).abs() < 0.01);
    }
}
