//! Depth of field: a thin lens on a 35 mm camera, by gathering over each pixel's circle of confusion.

use glam::{UVec2, Vec2};

use crate::camera::Lens;
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture, TextureShape};
use crate::passes::{HALF, Stage};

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

#[cfg(test)]
mod tests {
    use half::f16;

    use super::*;
    use crate::scene::Scene;
    use crate::shot::Shot;
    use crate::world::World;

    /// The pixels over which an edge goes from a tenth to nine tenths. Its bright side is at 1 m.
    fn edge_width(focus: f32, far_side_m: f32) -> usize {
        const SIZE: UVec2 = UVec2::new(64, 400);
        let scene = format!("camera = {{ fov = 27, focus = {focus}, aperture = 2 }}");
        let world = World::load(&Scene::parse(&scene).unwrap()).unwrap();
        let shot = Shot::new(&world, None)
            .unwrap()
            .with_size(SIZE.x, SIZE.y)
            .with_quality(crate::quality::Quality::Medium);
        let (mut runtime, moment) = (crate::testing::runtime(), world.at(0.0));
        let mut graph = runtime.graph();
        let stage = Stage::new(&mut graph, &mut Default::default(), &moment, &shot);
        let texel = |index| {
            if index % SIZE.x < 32 {
                [1.0, 1.0, 1.0, 1e-3]
            } else {
                [0.0, 0.0, 0.0, far_side_m / 1e3]
            }
        };
        let texels = Vec::from_iter(
            (0..SIZE.element_product()).map(|index| texel(index).map(f16::from_f32)),
        );
        let light = graph.upload_texture("light", TextureShape::flat(SIZE, HALF), &texels);
        let blurred = blur(&mut graph, &stage, light);
        graph.keep(&blurred);
        let texels: Vec<[f16; 4]> = graph.run().unwrap().read(&blurred).unwrap();
        let column =
            |x: usize| (190..210).map(|y| texels[y * 64 + x][0].to_f32()).sum::<f32>() / 20.0;
        (0..64).filter(|&x| (0.1..0.9).contains(&column(x))).count()
    }

    /// A 50 mm lens at f/2 that is focused far off spreads a point at 1 m over 1.25 mm, or 20.8 of these
    /// pixels. An edge rises from a tenth to nine tenths over 0.687 of that.
    #[test]
    fn an_edge_is_as_soft_as_a_thin_lens_makes_it() {
        assert!(edge_width(1e6, 1.0).abs_diff(14) <= 1, "{}", edge_width(1e6, 1.0));
        assert_eq!(edge_width(1.0, 1e3), 0, "a blurred background must not eat into what is sharp");
        assert!(
            edge_width(1e3, 1e3) >= 6,
            "what is blurred in front must spread over what is sharp"
        );
    }
}
