//! A texel that is not finite spoils nothing but itself.

use glam::UVec2;
use half::f16;

use super::accumulation::Accumulation;
use super::tone_map::{HdrFrame, post_process};
use crate::graph::{Graph, Texture, TextureShape};
use crate::passes::HALF;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing;
use crate::world::World;

const SIDE: u32 = 32;
pub(super) const GREY: f32 = 0.5;
pub(super) const SPOILERS: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

pub(super) fn filled(graph: &mut Graph, texel: impl Fn(u32) -> [f32; 4]) -> Texture {
    let texels = Vec::from_iter((0..SIDE * SIDE).map(|index| texel(index).map(f16::from_f32)));
    graph.upload_texture("filled", TextureShape::flat(UVec2::splat(SIDE), HALF), &texels)
}

/// Grey, but for one pixel.
pub(super) fn frame(graph: &mut Graph, odd: f32) -> HdrFrame {
    let light = filled(graph, |index| [if index == 16 * SIDE + 16 { odd } else { GREY }; 4]);
    HdrFrame { light, gain: 1.0, is_smooth: true }
}

/// How many pixels are not grey.
pub(super) fn spoiled(mut graph: Graph, light: &Texture) -> usize {
    graph.keep(light);
    let texels: Vec<[f16; 4]> = graph.run().unwrap().read(light).unwrap();
    texels.len() - texels.iter().filter(|texel| (texel[1].to_f32() - GREY).abs() < 0.02).count()
}

pub(super) fn empty_world() -> (World, Shot) {
    let world = World::load(&Scene::parse("").unwrap()).unwrap();
    let shot = Shot::new(&world, None).unwrap().with_size(SIDE, SIDE);
    (world, shot)
}

#[test]
fn bloom_does_not_spread_it() {
    let ((world, shot), mut runtime) = (empty_world(), testing::runtime());
    for odd in SPOILERS {
        let mut graph = runtime.graph();
        let frame = frame(&mut graph, odd);
        let mut picture = graph.texture_like(&frame.light);
        post_process(
            &mut graph,
            &mut Default::default(),
            (&world.at(0.0), &shot),
            (&frame, None),
            &mut picture,
        );
        // A bilinear fetch of a neighbour may touch it.
        let count = spoiled(graph, &picture);
        assert!(count <= 9, "{odd}: {count}");
    }
}

#[test]
fn a_mean_leaves_it_out() {
    let mut runtime = testing::runtime();
    for odd in SPOILERS {
        let (mut graph, mut sum) = (runtime.graph(), Accumulation::default());
        let [first, second] = [odd, GREY].map(|value| frame(&mut graph, value));
        sum.add(&mut graph, &first, true);
        sum.add(&mut graph, &second, true);
        let mean = sum.mean(&mut graph, second);
        assert_eq!(spoiled(graph, &mean.light), 0, "{odd}");
    }
}
