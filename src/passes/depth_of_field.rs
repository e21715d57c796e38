//! Depth of field: a thin lens on a 35 mm camera, by gathering over each pixel's circle of confusion.

use glam::{UVec2, Vec2};

use super::{HALF, Stage};
use crate::camera::Lens;
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture, TextureShape};

const SENSOR_HEIGHT_M: f32 = 0.024;
/// No circle's radius is more than this share of the picture's height, which is also a tile's side.
const WIDEST_BLUR: f32 = 1.0 / 32.0;

uniform! {
    struct LensUniform {
        dioptres: f32,
        pixels_per_dioptre: f32,
        widest: f32,
        taps: u32,
    }
}

/// The radius of the circle of confusion, as a share of the picture's height, for each dioptre that
/// something is out of focus.
fn blur_per_dioptre(lens: Lens, fov: f32) -> f32 {
    let focal_length = SENSOR_HEIGHT_M / 2.0 / (fov.to_radians() / 2.0).tan();
    let magnification = 1.0 / (1.0 - focal_length * lens.dioptres).max(0.1);
    0.5 * focal_length.powi(2) * lens.opening * magnification / SENSOR_HEIGHT_M
}

pub(crate) fn blur(graph: &mut Graph, stage: &Stage, light: Texture) -> Texture {
    let (view, lens) = (&stage.main, stage.shot.lens);
    if lens.opening == 0.0 {
        return light;
    }
    let height = view.size.y as f32;
    let settings = LensUniform {
        dioptres: lens.dioptres,
        pixels_per_dioptre: blur_per_dioptre(lens, stage.shot.camera.fov) * height,
        widest: WIDEST_BLUR * height,
        taps: stage.quality.lens_taps,
    };
    let tiles = (view.size.as_vec2() / settings.widest).min(Vec2::splat(512.0)).ceil().as_uvec2();
    let mut widest = graph.texture("widest blur", TextureShape::flat(tiles.max(UVec2::ONE), HALF));
    let mut blurred = graph.texture_like(&light);
    let pass = stage.pass(graph, view, "depth of field", "depth_of_field::tiles");
    pass.uniform("lens", &settings).read("light", &light).target(&mut widest).draw_fullscreen();
    let pass =
        stage.pass(graph, view, "depth of field", "depth_of_field").uniform("lens", &settings);
    pass.read("light", &light).read("widest", &widest).target(&mut blurred).draw_fullscreen();
    blurred
}
