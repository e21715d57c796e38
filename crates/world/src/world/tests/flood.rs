//! The fill against a naive one, and the properties of both meshes, on random ground.

use std::collections::HashSet;

use glam::{DVec2, IVec2, Vec2};
use proptest::prelude::*;

use super::{alpha_at, seeded};
use crate::import::Heightmap;
use crate::world::raster::field::Field;
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::Window;
use crate::world::water::WaterMesh;
use crate::world::water::basin::Basin;
use crate::world::water::fill::{Dams, Fill, FloodFill, meet};
use crate::world::water::mesh::WaterMesher;

/// From smooth hills to pure noise, between 0 and 10 m, with a few gaps.
fn any_survey() -> impl Strategy<Value = Heightmap> {
    let values = prop::collection::vec(prop_oneof![200 => 0.0..10.0_f32, 1 => Just(f32::NAN)], 900);
    (2..150, 2..24, 2..30, values).prop_map(|(columns, rows, bumps, mut values)| {
        values[0] = 0.0;
        values[1] = 1.0;
        let size = IVec2::new(columns, rows);
        Heightmap {
            columns: columns as usize,
            rows: rows as usize,
            cell_size: DVec2::new(1.0, 2.0),
            heights: Field { size: IVec2::splat(bumps), values }.resized(size).values,
            height_step: 0.0,
            height_unit: 1.0,
            georeference: None,
        }
    })
}

/// On half metres, so that many pass exactly through samples.
fn any_walls() -> impl Strategy<Value = Vec<[DVec2; 2]>> {
    let end = (-160..160, -50..50).prop_map(|(x, z)| IVec2::new(x, z).as_dvec2() / 2.0);
    prop::collection::vec([end.clone(), end], 0..4)
}

fn flood(grid: &Grid, level: f32, walls: &[[DVec2; 2]], seed: IVec2) -> FloodFill {
    Fill::new(grid.window(), &Dams::new(grid, walls), |at| grid.height(at) <= level).flood([seed])
}

fn around(at: IVec2) -> impl Iterator<Item = IVec2> {
    Window { min: at, max: at }.padded(1).samples()
}

fn naive_flood(grid: &Grid, level: f32, walls: &[[DVec2; 2]], seed: IVec2) -> HashSet<IVec2> {
    let (mut wet, mut pending) = (HashSet::new(), vec![seed]);
    while let Some(at) = pending.pop() {
        if grid.height(at) <= level && wet.insert(at) {
            pending.extend(around(at).filter(|&next| {
                grid.window().contains(next)
                    && !walls.iter().any(|&wall| meet(wall, [grid.place(at), grid.place(next)]))
            }));
        }
    }
    wet
}

/// Every triangle faces up, none overlaps another's side, and no vertex lies within a side.
fn assert_sound(mesh: &WaterMesh) {
    let place = |index: u32| Vec2::from(mesh.vertices[index as usize].place);
    let mut sides = HashSet::new();
    for &[a, b, c] in mesh.indices.as_chunks().0 {
        let [p, q, r] =
            [a, b, c].map(|index| place(index).extend(0.0)).map(|it| it.with_y(0.0).with_z(it.y));
        assert!((q - p).cross(r - p).y > 0.0);
        assert!([(a, b), (b, c), (c, a)].into_iter().all(|side| sides.insert(side)));
    }
    for &(a, b) in sides.iter().filter(|&&(a, b)| !sides.contains(&(b, a))) {
        let is_within = |index| {
            let (to_a, to_b) = (place(a) - place(index), place(b) - place(index));
            to_a.perp_dot(to_b) == 0.0 && to_a.dot(to_b) < 0.0
        };
        assert!(!(0..mesh.vertices.len() as u32).any(is_within));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_fill_agrees_with_a_naive_one(
        survey in any_survey(), walls in any_walls(), level in 3.0..9.0_f32, seed in any::<[u8; 2]>(),
    ) {
        let grid = Grid::of_survey(&survey);
        let seed = IVec2::from(seed.map(i32::from)) % grid.window().size();
        let (flood, naive) = (flood(&grid, level, &walls, seed), naive_flood(&grid, level, &walls, seed));
        for at in grid.window().padded(1).samples() {
            assert_eq!(flood.wet.has(at), naive.contains(&at), "{at}");
        }
        assert_eq!(flood.bounds, naive.into_iter().fold(Window::EMPTY, Window::including));
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn meshes_cover_the_wet_ground_and_no_hollow(
        survey in any_survey(), level in 3.0..11.0_f32, tolerance in 0.0..0.3_f32,
    ) {
        let grid = Grid::of_survey(&survey);
        let flood = flood(&grid, level, &[], IVec2::ZERO);
        prop_assume!(flood.bounds != Window::EMPTY);
        let extent = [DVec2::NEG_INFINITY, DVec2::INFINITY];
        let basin = Basin { level, fade_depth: 4.0, tolerance, walls: Vec::new(), extent };
        let sheet = WaterMesher { grid: &grid, flood: &flood, basin: &basin };
        let (fitted, drawn) = (sheet.fitted(), sheet.drawn());
        assert_sound(&fitted);
        assert_sound(&drawn);
        for at in grid.window().samples() {
            let place = grid.place(at).as_vec2();
            let alphas = [&fitted, &drawn].map(|mesh| alpha_at(mesh, place));
            if around(at).any(|at| flood.wet.has(at)) {
                let exact = ((level - grid.height(at)) / 4.0).clamp(0.0, 1.0).max(0.0);
                assert!((alphas[0].unwrap() - exact).abs() <= tolerance + 1e-4);
                assert!(alphas[1].is_some());
            } else {
                assert!(alphas[0].is_none());
                assert!(alphas[1].is_none() || grid.height(at) > level);
            }
            let cell = Window { min: at, max: at + 1 };
            if grid.window().contains(cell.max) && flood.wet.has_any(cell) {
                for offset in [Vec2::new(0.2, 1.0), Vec2::new(0.8, 1.0)] {
                    assert!([&fitted, &drawn].iter().all(|mesh| alpha_at(mesh, place + offset).is_some()));
                }
            }
        }
    }
}
