//! The terrain's shader functions, read back and compared with their values on the CPU.

use glam::{UVec2, Vec2};
use wgpu::TextureFormat::{Rgba8Unorm, Rgba32Float};

use super::Terrain;
use crate::graph::{Runtime, TextureShape};
use crate::passes::Stage;
use crate::passes::noise::Noise;
use crate::passes::water::floodwater::Floodwater;
use crate::passes::water::surface::Water;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing;
use crate::world::World;

fn runtime() -> Runtime {
    let library = crate::shaders::builtin().with("probe", include_str!("probe.wgsl"));
    Runtime::new(testing::runtime().gpu, library)
}

#[test]
fn every_share_of_the_cover_is_the_same_on_the_cpu_as_in_the_shader() {
    const SIDE: u32 = 64;
    const NAMES: [&str; 7] = ["forest", "sand", "rock", "snow", "dryness", "mottle", "above_trees"];
    let mut runtime = runtime();
    for water in ["[ocean]\nlevel = 20", "[[lake]]\nlevel = 20"] {
        let keys = "[terrain]\nscatter = false\ncell_size = 3\nheight_range = [0, 70]\ntree_line = 200\n\
                    snow_line = 150\n[terrain.noise]\nsamples = 129";
        let world = World::load(&Scene::parse(&format!("{keys}\n{water}")).unwrap()).unwrap();
        let (moment, shot) = (world.at(0.0), Shot::new(&world, None).unwrap());
        let mut owned = runtime.graph();
        let graph = &mut owned;
        let stage = &Stage::new(graph, &mut Default::default(), &moment, &shot);
        let noise = &Noise::bake(graph, &mut Default::default());
        let terrain = &Terrain::prepare(
            graph,
            stage,
            crate::passes::land::terrain::Inputs::of(&moment),
            &mut Default::default(),
            noise,
            0.0,
        );
        let flood = &Floodwater::drape(
            graph,
            stage,
            moment.world.into(),
            &mut Default::default(),
            terrain,
            None,
        );
        let surface = &Water::prepare(
            graph,
            stage,
            (&moment).into(),
            &mut Default::default(),
            terrain,
            flood,
        );
        let shape = TextureShape::flat(UVec2::splat(SIDE), Rgba32Float);
        let [mut materials, mut others] =
            ["materials", "others"].map(|it| graph.texture(it, shape));
        let pass =
            stage.pass(graph, &stage.main, "probe", "probe::shares").with(terrain).with(surface);
        pass.target(&mut materials).target(&mut others).draw_fullscreen();
        graph.keep(&materials);
        graph.keep(&others);
        let land = terrain.cover.clone().unwrap();
        let done = owned.run().unwrap();
        let [materials, others] = [materials, others].map(|it| done.read::<[f32; 4]>(&it).unwrap());

        // Of each share: the sum of its errors, and its least and greatest value.
        let mut totals = [(0.0, f32::MAX, f32::MIN); 7];
        for (index, (materials, others)) in (0..).zip(materials.iter().zip(&others)) {
            let uv = (UVec2::new(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32;
            let it = land.point_at((uv - Vec2::splat(0.5)) * 300.0);
            let twin =
                [it.forest, it.sand, it.rock, it.snow, it.dryness, it.mottle, it.above_trees];
            for ((total, cpu), gpu) in
                totals.iter_mut().zip(twin).zip(materials.iter().chain(others))
            {
                *total = (total.0 + (cpu - gpu).abs(), total.1.min(cpu), total.2.max(cpu));
            }
        }
        for (name, (errors, least, most)) in NAMES.into_iter().zip(totals) {
            let error = errors / (SIDE * SIDE) as f32;
            assert!(
                error < 0.03 && most - least > 0.2,
                "{water}: {name} is {error} off, from {least} to {most}"
            );
        }
    }
}

#[test]
fn a_coarse_map_has_no_steps_between_its_texels() {
    const SAMPLES: u32 = 1000;
    let mut runtime = runtime();
    let mut graph = runtime.graph();
    // Even a software driver filters this format with 8-bit weights.
    let shape = TextureShape::flat(UVec2::new(2, 1), Rgba8Unorm);
    let map = graph.upload_texture("ramp", shape, &[[0_u8; 4], [255; 4]]);
    let mut result =
        graph.texture("result", TextureShape::flat(UVec2::new(SAMPLES, 1), Rgba32Float));
    let pass = graph.pass("probe", "probe::across_a_cell").read("ramp_map", &map);
    pass.target(&mut result).draw_fullscreen();
    graph.keep(&result);
    for (index, texel) in graph.run().unwrap().read::<[f32; 4]>(&result).unwrap().iter().enumerate()
    {
        assert!(
            (texel[0] - (index as f32 + 0.5) / SAMPLES as f32).abs() < 1e-4,
            "{index}: {texel:?}"
        );
    }
}
